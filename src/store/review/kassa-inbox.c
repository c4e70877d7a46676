#include "store/review/kassa-inbox.h"

#include "model/kassa-booking.h"
#include "model/kassa-text.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-names.h"
#include "store/book/kassa-query-list.h"
#include "store/index/kassa-posting-index.h"
#include "store/review/kassa-review-private.h"

#include <glib/gi18n.h>

/* The newest lines of a group, whose suggestions must agree. */
#define MAX_COMPARED_LINES 12

#define INBOX_TOPICS (KASSA_TOPIC_NAMES | KASSA_TOPIC_SHARING | KASSA_TOPIC_RECORDS (KASSA_RECORD_BOOKING))
#define SQL_IN_GROUP "subject = ?1 AND inflow = ?2 AND category = ?3 AND " KASSA_SQL_IN_BUDGET
#define DB_GROUP(key) DB_INT ((key)->subject), DB_INT ((key)->is_inflow), DB_INT ((key)->category)

typedef struct
{
  KassaKey booking, account, peer;
  KassaDate date;
  KassaAmount amount;
} Line;

const char *
kassa_inbox_kind_get_name (KassaInboxKind kind)
{
  return kind == KASSA_INBOX_GUESSED ? "guessed" : "uncategorized";
}

static void
clear_target (KassaInboxTarget *target)
{
  g_free (target->name);
  g_free (target->icon);
  g_free (target->color);
}

static void
free_target (gpointer target)
{
  clear_target (target);
  g_free (target);
}

void
kassa_inbox_item_free (KassaInboxItem *self)
{
  clear_target (&self->suggestion);
  g_free (self->title);
  g_free (self->text);
  g_free (self->account_name);
  g_free (self);
}

char *
kassa_inbox_target_describe (const KassaInboxTarget *self, gboolean is_inflow)
{
  if (!self->account.text[0])
    return g_strdup (self->name);
  /* Translators: %s is an account. */
  return g_strdup_printf (is_inflow ? _ ("Transfer from %s") : _ ("Transfer to %s"), self->name);
}

/* `query` has the columns id, name, icon, color and whether it is an account. */
static void
read_target (KassaQuery *query, KassaInboxTarget *target)
{
  *(kassa_query_int (query, 4) ? &target->account : &target->category) =
      kassa_id_from_string (kassa_query_text (query, 0));
  g_set_str (&target->name, kassa_query_text (query, 1));
  g_set_str (&target->icon, kassa_query_text (query, 2));
  g_set_str (&target->color, kassa_query_text (query, 3));
}

static void
set_suggestion (KassaDb *db, KassaInboxItem *item, KassaSuggestion suggestion)
{
  g_autoptr (KassaQuery) query = kassa_db_query (
      db,
      "SELECT id, name, icon, color, key = ?2 FROM names WHERE key IN (?1, ?2) AND NOT deleted ORDER BY 5",
      DB_INT (suggestion.category), DB_INT (suggestion.account));

  while (kassa_query_next (query))
    {
      read_target (query, &item->suggestion);
      item->reason = suggestion.reason;
    }
}

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  const Line *first = a, *second = b;

  if (first->date != second->date)
    return second->date - first->date;
  return (first->booking < second->booking) - (first->booking > second->booking);
}

/* A row of `inbox_groups`. */
typedef struct
{
  KassaKey account, peer;
  guint line_count;
  KassaAmount amount;
} Subgroup;

static GArray *
load_subgroups (KassaDb *db, const KassaInboxKey *key)
{
  GArray *subgroups = g_array_new (FALSE, FALSE, sizeof (Subgroup));
  g_autoptr (KassaQuery) query = kassa_db_query (
      db, "SELECT account, peer, count, amount FROM inbox_groups WHERE " SQL_IN_GROUP, DB_GROUP (key));

  while (kassa_query_next (query))
    g_array_append_vals (subgroups,
                         &(Subgroup){ kassa_query_int (query, 0), kassa_query_int (query, 1),
                                      kassa_query_int (query, 2), kassa_query_int (query, 3) },
                         1);
  return subgroups;
}

/* The newest `limit` Line that `key` selects. Each account's lines are read in the order of the index, so the
 * cost does not grow with the size of the group. The view has already chosen the `subgroups`. */
static GArray *
load_lines (KassaDb *db, const KassaInboxKey *key, const GArray *subgroups, guint limit)
{
  GArray *lines = g_array_new (FALSE, FALSE, sizeof (Line));

  for (guint i = 0; i < subgroups->len; i++)
    {
      const Subgroup *subgroup = &g_array_index (subgroups, Subgroup, i);
      g_autoptr (KassaQuery) query = kassa_db_query (
          db,
          "SELECT booking, day, amount FROM main.inbox_lines WHERE subject = ?1 AND inflow = ?2 AND category = ?3"
          " AND account = ?4 AND peer = ?5 AND (?6 = 0 OR booking = ?6) ORDER BY day DESC, booking DESC LIMIT ?7",
          DB_GROUP (key), DB_INT (subgroup->account), DB_INT (subgroup->peer), DB_INT (key->booking),
          DB_INT (limit));

      while (kassa_query_next (query))
        g_array_append_vals (lines,
                             &(Line){ kassa_query_int (query, 0), subgroup->account, subgroup->peer,
                                      kassa_query_int (query, 1), kassa_query_int (query, 2) },
                             1);
    }
  g_array_sort (lines, compare_lines);
  return g_array_set_size (lines, MIN (lines->len, limit));
}

static KassaId
derive_group_id (const KassaInboxKey *key)
{
  g_autofree char *text = g_strdup_printf ("%" G_GINT64_FORMAT " %d %" G_GINT64_FORMAT, key->subject,
                                           key->is_inflow, key->category);

  return kassa_id_derive ("inbox", text, NULL);
}

static void
sum_group (KassaDb *db, const GArray *subgroups, KassaInboxItem *item)
{
  item->line_count = 0;
  item->amount = 0;
  for (guint i = 0; i < subgroups->len; i++)
    {
      const Subgroup *subgroup = &g_array_index (subgroups, Subgroup, i);

      if (kassa_names_get_currency (db, subgroup->account) != item->currency)
        item->currency = NULL;
      item->line_count += subgroup->line_count;
      kassa_db_add (db, &item->amount, subgroup->amount);
    }
}

static char *
dup_title (KassaDb *db, const KassaBooking *booking, const Line *line, const char *text)
{
  char *name = booking->payee ? kassa_names_dup (db, booking->payee) : NULL;

  if (name)
    return name;
  if (!line->peer)
    return g_strdup (*text ? text : _ ("No Payee"));

  g_autofree char *peer = kassa_db_dup_text (db, "SELECT name FROM names WHERE key = ?", DB_INT (line->peer));
  return g_strdup_printf (line->amount > 0 ? _ ("Transfer from %s") : _ ("Transfer to %s"),
                          peer ? peer : _ ("(unknown)"));
}

static gboolean
has_other_suggestion (KassaSuggester *suggester, KassaKey payee, const Line *lines, guint line_count,
                      KassaSuggestion suggestion)
{
  for (const Line *line = lines; line < lines + line_count; line++)
    {
      KassaSuggestion own = kassa_suggester_predict_by_payee (
          suggester, &(KassaSuggestionInput){ payee, line->account, line->peer, line->amount });

      if ((own.reason || (suggestion.reason == KASSA_REASON_RECURRING && line->amount != lines->amount))
          && (own.category != suggestion.category || own.account != suggestion.account))
        return TRUE;
    }
  return FALSE;
}

/* A group can have lines in both scopes, while its suggestion is made for one line. */
static gboolean
discloses_category (KassaSuggester *suggester, const GArray *subgroups, KassaKey payee, KassaKey category)
{
  for (guint i = 0; category && i < subgroups->len; i++)
    if (kassa_suggester_discloses_category (
            suggester, &(KassaSuggestionInput){ payee, g_array_index (subgroups, Subgroup, i).account },
            category))
      return TRUE;
  return FALSE;
}

/* The item for `key`, whose newest lines are `lines`. NULL if the book lacks the booking. */
static KassaInboxItem *
create_item (KassaDb *db, KassaSuggester *suggester, const KassaInboxKey *key, const GArray *subgroups,
             const Line *lines, guint line_count)
{
  g_autoptr (KassaRecord) record =
      line_count > 0 ? kassa_record_load_by_key (db, KASSA_RECORD_BOOKING, lines->booking) : NULL;

  if (!record)
    return NULL;

  KassaBooking booking = kassa_booking_view (record->fields);
  g_autofree char *text = kassa_text_collapse_spaces (booking.note ? booking.note : booking.bank_text);
  KassaInboxItem *item = g_new (KassaInboxItem, 1);

  *item = (KassaInboxItem){
    .id = key->booking ? record->id : derive_group_id (key),
    .key = *key,
    .line_count = 1,
    .amount = lines->amount,
    .currency = kassa_names_get_currency (db, lines->account),
    .title = dup_title (db, &booking, lines, text),
    .booking = record->id,
    .date = lines->date,
    .account_name = kassa_db_dup_text (db, "SELECT name FROM names WHERE key = ? AND type = 'account'",
                                       DB_INT (lines->account)),
    .account = lines->account,
    .can_become_transfer = booking.n_sides == 1 && !booking.splits && booking.sides[0].account,
  };
  if (*text && !g_str_equal (text, item->title))
    item->text = g_steal_pointer (&text);
  if (!key->booking)
    sum_group (db, subgroups, item);
  if (key->category)
    {
      set_suggestion (db, item, (KassaSuggestion){ KASSA_REASON_PAYEE, key->category });
      return item;
    }

  g_autofree char *all_text = g_strjoin (" ", booking.note ? booking.note : "", booking.bank_text, NULL);
  KassaKey payee = kassa_id_get_key (booking.payee);
  KassaSuggestion suggestion = kassa_suggester_predict_target (
      suggester,
      &(KassaSuggestionInput){ payee, lines->account, lines->peer, lines->amount, lines->date, all_text });

  item->has_mixed_lines =
      has_other_suggestion (suggester, payee, lines, line_count, suggestion)
      || (!key->booking && discloses_category (suggester, subgroups, payee, suggestion.category));
  if (!item->has_mixed_lines && (item->can_become_transfer || !suggestion.account))
    set_suggestion (db, item, suggestion);
  return item;
}

static KassaInboxItem *
load_item (KassaDb *db, KassaSuggester *suggester, const KassaInboxKey *key)
{
  g_autoptr (GArray) subgroups = load_subgroups (db, key);
  g_autoptr (GArray) lines = load_lines (db, key, subgroups, MAX_COMPARED_LINES);

  return create_item (db, suggester, key, subgroups, (const Line *) lines->data, lines->len);
}

static KassaInboxKey
read_key (KassaQuery *query)
{
  return (KassaInboxKey){ kassa_query_int (query, 0), kassa_query_int (query, 1) != 0,
                          kassa_query_int (query, 2) };
}

static int
compare_items (gconstpointer a, gconstpointer b)
{
  const KassaInboxItem *first = a, *second = b;
  g_autofree char *first_title = kassa_text_fold_for_search (first->title);
  g_autofree char *second_title = kassa_text_fold_for_search (second->title);
  int order = strcmp (first_title, second_title);

  return order != 0 ? order : strcmp (first->id.text, second->id.text);
}

GPtrArray *
kassa_inbox_load_groups (KassaDb *db, KassaInboxKind kind, guint limit)
{
  KASSA_HOLD_SNAPSHOT (db);
  GPtrArray *items = g_ptr_array_new_with_free_func ((GDestroyNotify) kassa_inbox_item_free);

  if (!kassa_review_is_ready (db))
    return items;

  g_autoptr (KassaSuggester) suggester = kassa_suggester_new (db);
  g_autoptr (KassaQuery) query = kassa_db_query (
      db,
      "SELECT subject, inflow, category FROM inbox_groups WHERE (category <> 0) = ? AND " KASSA_SQL_IN_BUDGET
      " GROUP BY 1, 2, 3 ORDER BY sum (count) DESC, 1, 2, 3 LIMIT ?",
      DB_INT (kind == KASSA_INBOX_GUESSED), DB_INT (limit));
  while (kassa_query_next (query))
    {
      KassaInboxKey key = read_key (query);
      KassaInboxItem *item = load_item (db, suggester, &key);

      if (item)
        g_ptr_array_add (items, item);
    }
  g_ptr_array_sort_values (items, compare_items);
  return items;
}

static gboolean
find_key (KassaDb *db, const char *id, KassaInboxKey *key)
{
  g_autoptr (KassaQuery) groups = kassa_db_query (db, "SELECT subject, inflow, category FROM inbox_groups");

  while (kassa_query_next (groups))
    {
      *key = read_key (groups);
      if (g_str_equal (derive_group_id (key).text, id))
        return TRUE;
    }

  g_autoptr (KassaQuery) line = kassa_db_query (
      db, "SELECT subject, inflow, category FROM inbox_lines WHERE booking = ? AND " KASSA_SQL_IN_BUDGET,
      DB_KEY (id));
  if (!kassa_query_next (line))
    return FALSE;
  *key = read_key (line);
  key->booking = kassa_id_get_key (id);
  return TRUE;
}

KassaInboxItem *
kassa_inbox_find_item (KassaDb *db, const char *id)
{
  g_autoptr (KassaSuggester) suggester = kassa_suggester_new (db);
  KassaInboxKey key;

  return find_key (db, id, &key) ? load_item (db, suggester, &key) : NULL;
}

GArray *
kassa_inbox_list_bookings (KassaDb *db, const KassaInboxKey *key)
{
  g_autoptr (GArray) subgroups = load_subgroups (db, key);
  g_autoptr (GArray) lines = load_lines (db, key, subgroups, G_MAXINT);
  GArray *ids = g_array_new (FALSE, FALSE, sizeof (KassaId));

  for (guint i = 0; i < lines->len; i++)
    {
      g_autofree char *text =
          kassa_db_dup_text (db, "SELECT id FROM records WHERE key = ? AND +type = 'booking'",
                             DB_INT (g_array_index (lines, Line, i).booking));
      KassaId id = kassa_id_from_string (text);

      if (text)
        g_array_append_val (ids, id);
    }
  return ids;
}

KassaInboxCounts
kassa_inbox_count_items (KassaBook *book)
{
  KassaDb *db = kassa_book_get_db (book);
  KassaInboxCounts counts = { 0 };

  if (!kassa_review_is_ready (db))
    return counts;

  g_autoptr (KassaQuery) query = kassa_db_query (
      db, "SELECT sum (category = 0), sum (iif (category, 0, count)), sum (category <> 0),"
          " sum (iif (category, count, 0)) FROM (SELECT category, sum (count) AS count FROM inbox_groups"
          " WHERE " KASSA_SQL_IN_BUDGET " GROUP BY subject, inflow, category)");
  if (kassa_query_next (query))
    for (int kind = 0; kind < KASSA_N_INBOX_KINDS; kind++)
      {
        counts.group_counts[kind] = kassa_query_int (query, 2 * kind);
        counts.line_counts[kind] = kassa_query_int (query, 2 * kind + 1);
      }
  return counts;
}

char *
kassa_inbox_counts_describe (const KassaInboxCounts *self)
{
  guint uncategorized_count = self->line_counts[KASSA_INBOX_UNCATEGORIZED];
  guint count = uncategorized_count + self->line_counts[KASSA_INBOX_GUESSED];

  if (count == 0)
    return NULL;
  if (count == uncategorized_count)
    return g_strdup_printf (ngettext ("%'u booking needs a category", "%'u bookings need a category", count),
                            count);
  if (uncategorized_count == 0)
    return g_strdup_printf (ngettext ("%'u booking to review", "%'u bookings to review", count), count);
  return g_strdup_printf (ngettext ("%'u booking to review, %'u without a category",
                                    "%'u bookings to review, %'u without a category", count),
                          count, uncategorized_count);
}

static GPtrArray *
load_listed_groups (KassaDb *db, gconstpointer kind)
{
  return kassa_inbox_load_groups (db, *(const KassaInboxKind *) kind, KASSA_INBOX_MAX_LISTED);
}

GListModel *
kassa_inbox_group_list_new (KassaBook *book, KassaInboxKind kind)
{
  static const KassaListQuery query = { INBOX_TOPICS, (GDestroyNotify) kassa_inbox_item_free,
                                        .load_with = load_listed_groups };

  return kassa_query_list_new_with (book, &query, &kind, sizeof kind);
}

static GPtrArray *
load_listed_lines (KassaDb *db, gconstpointer group_key)
{
  GPtrArray *items = g_ptr_array_new_with_free_func ((GDestroyNotify) kassa_inbox_item_free);
  g_autoptr (KassaSuggester) suggester = kassa_suggester_new (db);
  g_autoptr (GArray) subgroups = load_subgroups (db, group_key);
  g_autoptr (GArray) lines = load_lines (db, group_key, subgroups, KASSA_INBOX_MAX_LISTED);
  KassaInboxKey key = *(const KassaInboxKey *) group_key;

  for (guint i = 0; i < lines->len; i++)
    {
      const Line *line = &g_array_index (lines, Line, i);

      key.booking = line->booking;

      KassaInboxItem *item = create_item (db, suggester, &key, subgroups, line, 1);
      if (item)
        g_ptr_array_add (items, item);
    }
  return items;
}

GListModel *
kassa_inbox_line_list_new (KassaBook *book, const KassaInboxKey *key)
{
  static const KassaListQuery query = { INBOX_TOPICS, (GDestroyNotify) kassa_inbox_item_free,
                                        .load_with = load_listed_lines };

  return kassa_query_list_new_with (book, &query, key, sizeof *key);
}

GPtrArray *
kassa_inbox_complete_target (KassaBook *book, const KassaInboxItem *item, const char *text)
{
  KassaDb *db = kassa_book_get_db (book);
  GPtrArray *targets = g_ptr_array_new_with_free_func (free_target);
  g_autofree char *search = kassa_text_fold_for_search (text);
  g_autofree char *transfer_label = kassa_inbox_target_describe (
      &(KassaInboxTarget){ .account = { "-" }, .name = "" }, item->key.is_inflow);
  g_autofree char *transfer_search = kassa_text_fold_for_search (transfer_label);
  g_autoptr (KassaQuery) query = kassa_db_query (
      db,
      "WITH usage AS MATERIALIZED (SELECT category, sum (count) AS count FROM category_months GROUP BY 1)"
      " SELECT id, name, icon, color, type = 'account', search = ?1 FROM names LEFT JOIN usage ON category = key"
      " WHERE NOT (deleted OR archived) AND (type = 'category' AND instr (search, ?1)"
      "  OR type = 'account' AND ?2 AND key <> ?3 AND currency = (SELECT currency FROM names WHERE key = ?3)"
      "   AND (instr (search, ?1) OR instr (?4 || ' ' || search, ?1) = 1))"
      " ORDER BY 6 DESC, instr (search, ?1) = 1 DESC, instr (search, ' ' || ?1) > 0 AND ?1 <> '' DESC, 5,"
      " income = ?5 DESC, iif (?1 = '', 0, count) DESC, search",
      DB_TEXT (search), DB_INT (item->can_become_transfer), DB_INT (item->account), DB_TEXT (transfer_search),
      DB_INT (item->key.is_inflow));

  while (kassa_query_next (query))
    {
      KassaInboxTarget *target = g_new0 (KassaInboxTarget, 1);

      read_target (query, target);
      g_ptr_array_add (targets, target);
    }
  return targets;
}
