#include "store/bookings/kassa-booking-list.h"

#include "model/kassa-text.h"
#include "store/accounts/kassa-accounts.h"
#include "store/balances/kassa-revaluations.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-names.h"
#include "store/book/kassa-settings.h"
#include "store/book/kassa-sync-state.h"

#define SLICE_US 6000
/* Months are unloaded only above both limits. */
#define MAX_LOADED_MONTHS 36
#define MAX_LOADED_POSTINGS 10000
#define RECENT_ROW_LOADS 100
#define TOPICS (KASSA_TOPIC_NAMES | KASSA_TOPIC_RECORDS (KASSA_RECORD_BOOKING) | KASSA_TOPIC_SHARING)

typedef struct
{
  KassaMonth month;
  /* What the book last said of the month, before any filter but the account. */
  gint64 stamp;
  guint known_count;
  KassaAmount end_balance;
  gboolean stale;
  /* What the model has announced. */
  guint count;
  KassaAmount sum;
  const KassaCurrency *currency; /* of a filtered list's rows, or NULL if they differ */
  GArray *postings;              /* NULL until asked for */
  GArray *newer_sums;            /* for each posting, the sum of those above it in the month */
  guint64 keep_until;            /* the value of `row_load_count` at which its rows count as out of view */
} Month;

struct _KassaBookingList
{
  GObject parent_instance;

  KassaBook *book;
  KassaFilter filter;
  char *search_text;
  KassaPostingScan *scan;
  KassaPostingScan *row_scan; /* has no filter */
  gboolean is_shared;
  gboolean filtered;
  const KassaCurrency *currency;
  GArray *revaluations;   /* of the filter's account, or NULL */
  GHashTable *currencies; /* by the KassaKey of an account */

  GPtrArray *months; /* newest first */
  guint n_items;
  GHashTable *live_items; /* KassaPosting → KassaItem, weakly */
  guint idle_id;
  guint64 row_load_count;
  guint hint_index, hint_start; /* the month that find_month() found last, and its first position */
};

enum
{
  PROP_N_ITEMS = 1,
  PROP_LOADING,
  N_PROPS,
};

static void list_model_init (GListModelInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (KassaBookingList, kassa_booking_list, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))

static GParamSpec *properties[N_PROPS];

#define POSTING(postings, index) (&g_array_index ((postings), KassaPosting, (index)))

static guint
hash_posting (gconstpointer posting)
{
  return (guint) ((const KassaPosting *) posting)->booking;
}

static gboolean
postings_equal (gconstpointer a, gconstpointer b)
{
  return kassa_posting_compare (a, b) == 0;
}

/* Wraps around, because the store has already refused totals that do not fit. */
static KassaAmount
add_amounts (KassaAmount a, KassaAmount b)
{
  return (KassaAmount) ((guint64) a + (guint64) b);
}

static void
month_unload (Month *month)
{
  g_clear_pointer (&month->postings, g_array_unref);
  g_clear_pointer (&month->newer_sums, g_array_unref);
}

static void
month_free (gpointer month)
{
  month_unload (month);
  g_free (month);
}

static void
month_take_postings (Month *month, GArray *postings)
{
  month_unload (month);
  month->postings = postings;
  month->newer_sums = g_array_sized_new (FALSE, FALSE, sizeof (KassaAmount), postings->len);
  month->sum = 0;

  KassaAmount moved = 0;
  for (guint i = 0; i < postings->len; i++)
    {
      g_array_append_val (month->newer_sums, moved);
      month->sum = add_amounts (month->sum, POSTING (postings, i)->amount);
      moved = add_amounts (moved, POSTING (postings, i)->account ? POSTING (postings, i)->amount : 0);
    }
}

static gboolean
posting_is_in_month (gpointer posting, gpointer item, gpointer month)
{
  return kassa_date_get_month (((KassaPosting *) posting)->date) == ((Month *) month)->month;
}

static gboolean
has_live_items (KassaBookingList *self, Month *month)
{
  return g_hash_table_find (self->live_items, posting_is_in_month, month) != NULL;
}

static GArray *
read_postings (KassaBookingList *self, const Month *month)
{
  guint month_count = 0, posting_count = 0;

  for (guint i = 0; i < self->months->len; i++)
    {
      const GArray *postings = ((Month *) self->months->pdata[i])->postings;

      month_count += postings != NULL;
      posting_count += postings ? postings->len : 0;
    }
  for (guint i = 0;
       month_count > MAX_LOADED_MONTHS && posting_count > MAX_LOADED_POSTINGS && i < self->months->len; i++)
    {
      Month *other = self->months->pdata[i];

      if (other != month && other->postings && other->keep_until <= self->row_load_count
          && !has_live_items (self, other))
        month_unload (other);
    }
  return kassa_postings_load (self->scan, month->month);
}

static void
ensure_postings (KassaBookingList *self, Month *month)
{
  if (month->postings)
    return;

  GArray *postings = read_postings (self, month);

  /* A write that has not been announced yet may have changed the count; blanks stand in until it is. */
  while (postings->len < month->count)
    {
      KassaPosting blank = { .date = kassa_month_first_day (month->month),
                             .position = G_MININT64,
                             .side = -(int) postings->len };

      g_array_append_val (postings, blank);
    }
  month_take_postings (month, g_array_set_size (postings, month->count));
}

/* Turns a position in the list into one in the month that it returns. */
static Month *
find_month (KassaBookingList *self, guint *position)
{
  if (*position < self->hint_start)
    self->hint_index = self->hint_start = 0;
  for (; self->hint_index < self->months->len; self->hint_index++)
    {
      Month *month = self->months->pdata[self->hint_index];

      if (*position - self->hint_start < month->count)
        {
          *position -= self->hint_start;
          ensure_postings (self, month);
          return month;
        }
      self->hint_start += month->count;
    }
  return NULL;
}

static Month *
find_posting (KassaBookingList *self, const KassaPosting *posting, guint *index, guint *start)
{
  *start = 0;
  for (guint i = 0; i < self->months->len; i++)
    {
      Month *month = self->months->pdata[i];

      if (month->month == kassa_date_get_month (posting->date))
        {
          ensure_postings (self, month);
          return g_array_binary_search (month->postings, posting, kassa_posting_compare, index) ? month
                                                                                                : NULL;
        }
      *start += month->count;
    }
  return NULL;
}

static KassaBookingRow *
load_row (KassaBookingList *self, const Month *month, guint index)
{
  KassaBookingRow *row = kassa_booking_row_read (self->row_scan, POSTING (month->postings, index));

  row->shared = self->is_shared;
  row->has_balance = !self->filtered && self->filter.account.text[0];
  row->balance = add_amounts (month->end_balance, -g_array_index (month->newer_sums, KassaAmount, index));
  row->balance = add_amounts (row->balance, -kassa_revaluations_sum_after (self->revaluations, row->date));
  return row;
}

static gboolean
is_item (gpointer posting, gpointer item, gpointer requested)
{
  return item == requested;
}

static void
on_item_finalized (gpointer data, GObject *item)
{
  g_hash_table_foreach_remove (KASSA_BOOKING_LIST (data)->live_items, is_item, item);
}

static void
reload_live_items (KassaBookingList *self)
{
  KASSA_HOLD_SNAPSHOT (kassa_book_get_db (self->book));
  g_autoptr (GArray) postings = g_array_new (FALSE, FALSE, sizeof (KassaPosting));
  GHashTableIter iter;

  /* A handler of "changed" may drop items, so this cannot walk the table itself. */
  g_hash_table_iter_init (&iter, self->live_items);
  for (gpointer posting; g_hash_table_iter_next (&iter, &posting, NULL);)
    g_array_append_vals (postings, posting, 1);

  for (guint i = 0; i < postings->len; i++)
    {
      KassaItem *item = g_hash_table_lookup (self->live_items, POSTING (postings, i));
      guint index, start;
      const Month *month = item ? find_posting (self, POSTING (postings, i), &index, &start) : NULL;

      if (month)
        kassa_item_take_row (item, load_row (self, month, index));
    }
}

static const KassaCurrency *
find_common_currency (KassaBookingList *self, GArray *postings)
{
  const KassaCurrency *common = NULL;

  for (guint i = 0; i < postings->len; i++)
    {
      const KassaCurrency *currency = g_hash_table_lookup (self->currencies, &POSTING (postings, i)->account);

      if (i > 0 && currency != common)
        return NULL;
      common = currency;
    }
  return common;
}

static void
refresh_month (KassaBookingList *self, Month *month, guint start)
{
  guint old_count = month->count, head = 0, tail = 0;
  g_autoptr (GArray) old = g_steal_pointer (&month->postings);

  month->stale = FALSE;
  month->count = month->known_count;
  if (old || self->filtered)
    {
      month_take_postings (month, read_postings (self, month));
      month->count = month->postings->len;
      month->currency = find_common_currency (self, month->postings);
    }

  /* Nobody holds an item of a month that is not loaded, so only its count has to be announced. */
  guint shorter = MIN (old_count, month->count);
  while (head < shorter && (!old || postings_equal (POSTING (old, head), POSTING (month->postings, head))))
    head++;
  while (head + tail < shorter && old
         && postings_equal (POSTING (old, old_count - 1 - tail),
                            POSTING (month->postings, month->count - 1 - tail)))
    tail++;

  self->n_items += month->count - old_count;
  self->hint_index = self->hint_start = 0;
  if (head + tail < MAX (old_count, month->count))
    g_list_model_items_changed (G_LIST_MODEL (self), start + head, old_count - head - tail,
                                month->count - head - tail);
}

/* Returns whether months are left for another slice. */
static gboolean
refresh_stale_months (KassaBookingList *self)
{
  KASSA_HOLD_SNAPSHOT (kassa_book_get_db (self->book));
  gint64 deadline = g_get_monotonic_time () + SLICE_US;
  guint start = 0, n_items = self->n_items, i = 0;

  for (; i < self->months->len && (!self->filtered || g_get_monotonic_time () < deadline); i++)
    {
      Month *month = self->months->pdata[i];

      if (month->stale)
        refresh_month (self, month, start);
      start += month->count;
    }
  if (self->n_items != n_items)
    g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_N_ITEMS]);
  return i < self->months->len;
}

static gboolean
on_idle (gpointer data)
{
  g_autoptr (KassaBookingList) self = g_object_ref (data);

  if (refresh_stale_months (self))
    return G_SOURCE_CONTINUE;
  self->idle_id = 0;
  reload_live_items (self);
  kassa_book_check_reads (self->book);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_LOADING]);
  return G_SOURCE_REMOVE;
}

static void
note_currency (KassaBookingList *self, KassaKey account, const KassaCurrency *currency)
{
  g_hash_table_replace (self->currencies, g_memdup2 (&account, sizeof account), (gpointer) currency);
}

/* Returns the balance after the newest booking. */
static KassaAmount
read_accounts (KassaBookingList *self)
{
  g_autoptr (GPtrArray) accounts = kassa_accounts_load (kassa_book_get_db (self->book));
  const char *only = self->filter.account.text;
  KassaAmount balance = 0;
  gboolean mixed = FALSE;

  self->currency = NULL;
  g_clear_pointer (&self->revaluations, g_array_unref);
  note_currency (self, 0, kassa_settings_get_currency (kassa_book_get_db (self->book)));
  for (guint i = 0; i < accounts->len; i++)
    {
      const KassaAccount *account = accounts->pdata[i];

      note_currency (self, kassa_id_get_key (account->id.text), account->currency);
      if (*only != '\0' && !g_str_equal (only, account->id.text))
        continue;
      mixed |= self->currency && self->currency != account->currency;
      self->currency = account->currency;
      balance = add_amounts (balance, account->balance);
      if (*only != '\0' && account->revaluations)
        self->revaluations = g_array_ref (account->revaluations);
    }

  g_autoptr (KassaQuery) foreign =
      kassa_db_query (kassa_book_get_db (self->book),
                      "SELECT key, currency FROM names WHERE type = 'currency' AND ?"
                      " AND EXISTS (SELECT 1 FROM account_months WHERE account = key AND count > 0)",
                      DB_INT (*only == '\0'));
  while (kassa_query_next (foreign))
    {
      const KassaCurrency *currency = kassa_currency_lookup (kassa_query_text (foreign, 1), NULL);

      note_currency (self, kassa_query_int (foreign, 0), currency);
      mixed |= self->currency != currency;
    }
  if (mixed)
    self->currency = NULL;
  return balance;
}

/* Empties the months from `index` on that are later than `next_month`, and returns the index after them. */
static guint
clear_hidden_months (KassaBookingList *self, guint index, KassaMonth next_month)
{
  for (; index < self->months->len && ((Month *) self->months->pdata[index])->month > next_month; index++)
    {
      Month *month = self->months->pdata[index];

      month->stale |= month->stamp != 0;
      month->stamp = 0;
      month->known_count = 0;
      month->sum = 0;
    }
  return index;
}

/* Months are only ever added to the list. One that the view hides stays, without rows. */
static void
read_months (KassaBookingList *self, gboolean names_changed)
{
  KassaAmount balance = read_accounts (self);
  g_autoptr (KassaQuery) query = kassa_db_query (
      kassa_book_get_db (self->book),
      "SELECT month, max (stamp), sum (count), sum (amount), sum (amount * " KASSA_SQL_HAS_ACCOUNT ") "
      "FROM account_months"
      " WHERE ?1 IN (0, account) AND month BETWEEN ?2 / 100 AND ?3 / 100 GROUP BY month ORDER BY month DESC",
      DB_KEY (self->filter.account.text), DB_INT (self->filter.from),
      DB_INT (self->filter.to ? self->filter.to : KASSA_DATE_MAX));

  guint i = 0;
  for (; kassa_query_next (query); i++)
    {
      i = clear_hidden_months (self, i, kassa_query_int (query, 0));

      Month *month = i < self->months->len ? self->months->pdata[i] : NULL;

      if (!month || month->month != kassa_query_int (query, 0))
        {
          month = g_new0 (Month, 1);
          month->month = kassa_query_int (query, 0);
          g_ptr_array_insert (self->months, i, month);
          self->hint_index = self->hint_start = 0;
        }
      month->stale |= month->stamp != kassa_query_int (query, 1) || (self->filtered && names_changed);
      month->stamp = kassa_query_int (query, 1);
      month->known_count = kassa_query_int (query, 2);
      month->end_balance = balance;
      if (!self->filtered)
        month->sum = kassa_query_int (query, 3);
      balance = add_amounts (balance, -kassa_query_int (query, 4));
    }
  clear_hidden_months (self, i, 0);
}

static void
on_book_changed (KassaBookingList *self, KassaTopics topics)
{
  if (!(topics & TOPICS))
    return;

  KassaDb *db = kassa_book_get_db (self->book);
  KASSA_HOLD_SNAPSHOT (db);

  g_clear_pointer (&self->scan, kassa_posting_scan_free);
  self->scan = kassa_posting_scan_new (db, &self->filter);
  g_clear_pointer (&self->row_scan, kassa_posting_scan_free);
  self->row_scan = kassa_posting_scan_new (db, &(KassaFilter){ 0 });
  self->is_shared = kassa_sync_state_is_active (db);
  read_months (self, (topics & KASSA_TOPIC_NAMES) != 0);
  if (refresh_stale_months (self) && !self->idle_id)
    {
      self->idle_id = g_idle_add (on_idle, self);
      g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_LOADING]);
    }
  reload_live_items (self);
}

static GType
get_item_type (GListModel *model)
{
  return KASSA_TYPE_ITEM;
}

static guint
get_n_items (GListModel *model)
{
  return KASSA_BOOKING_LIST (model)->n_items;
}

static gpointer
get_item (GListModel *model, guint position)
{
  KassaBookingList *self = KASSA_BOOKING_LIST (model);
  const Month *month = find_month (self, &position);

  if (!month)
    return NULL;

  const KassaPosting *posting = POSTING (month->postings, position);
  KassaItem *item = g_hash_table_lookup (self->live_items, posting);

  if (item)
    return g_object_ref (item);
  item = kassa_item_new (load_row (self, month, position), (GDestroyNotify) kassa_booking_row_free);
  g_hash_table_insert (self->live_items, g_memdup2 (posting, sizeof *posting), item);
  g_object_weak_ref (G_OBJECT (item), on_item_finalized, self);
  return item;
}

static void
list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

static void
kassa_booking_list_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  KassaBookingList *self = KASSA_BOOKING_LIST (object);

  if (id == PROP_N_ITEMS)
    g_value_set_uint (value, self->n_items);
  else
    g_value_set_boolean (value, kassa_booking_list_is_loading (self));
}

static void
forget_item (gpointer posting, gpointer item, gpointer self)
{
  g_object_weak_unref (item, on_item_finalized, self);
}

static void
kassa_booking_list_finalize (GObject *object)
{
  KassaBookingList *self = KASSA_BOOKING_LIST (object);

  g_clear_handle_id (&self->idle_id, g_source_remove);
  g_hash_table_foreach (self->live_items, forget_item, self);
  g_hash_table_unref (self->live_items);
  g_hash_table_unref (self->currencies);
  g_ptr_array_unref (self->months);
  g_clear_pointer (&self->revaluations, g_array_unref);
  g_clear_pointer (&self->scan, kassa_posting_scan_free);
  g_clear_pointer (&self->row_scan, kassa_posting_scan_free);
  g_free (self->search_text);
  g_object_unref (self->book);

  G_OBJECT_CLASS (kassa_booking_list_parent_class)->finalize (object);
}

static void
kassa_booking_list_class_init (KassaBookingListClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GParamFlags flags = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;

  object_class->get_property = kassa_booking_list_get_property;
  object_class->finalize = kassa_booking_list_finalize;

  properties[PROP_N_ITEMS] = g_param_spec_uint ("n-items", NULL, NULL, 0, G_MAXUINT, 0, flags);
  properties[PROP_LOADING] = g_param_spec_boolean ("loading", NULL, NULL, FALSE, flags);
  g_object_class_install_properties (object_class, N_PROPS, properties);
}

static void
kassa_booking_list_init (KassaBookingList *self)
{
  self->months = g_ptr_array_new_with_free_func (month_free);
  self->currencies = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  self->live_items = g_hash_table_new_full (hash_posting, postings_equal, g_free, NULL);
}

KassaBookingList *
kassa_booking_list_new (KassaBook *book, const KassaFilter *filter)
{
  g_return_val_if_fail (KASSA_IS_BOOK (book), NULL);

  KassaBookingList *self = g_object_new (KASSA_TYPE_BOOKING_LIST, NULL);

  self->book = g_object_ref (book);
  self->search_text = kassa_text_collapse_spaces (filter->search);
  self->filter = *filter;
  self->filter.search = self->search_text;
  self->filtered = kassa_filter_is_narrow (&self->filter);
  on_book_changed (self, TOPICS);
  kassa_book_check_reads (book);
  g_signal_connect_object (book, "changed", G_CALLBACK (on_book_changed), self, G_CONNECT_SWAPPED);
  return self;
}

gboolean
kassa_booking_list_is_loading (KassaBookingList *self)
{
  return self->idle_id != 0;
}

void
kassa_booking_list_get_day (KassaBookingList *self, guint position, guint *start, guint *end)
{
  guint index = position;
  const Month *month = find_month (self, &index);

  if (!month)
    {
      *start = self->n_items;
      *end = G_MAXUINT;
      return;
    }

  KassaDate date = POSTING (month->postings, index)->date;
  guint first = index, last = index;

  while (first > 0 && POSTING (month->postings, first - 1)->date == date)
    first--;
  while (last < month->count && POSTING (month->postings, last)->date == date)
    last++;
  *start = position - index + first;
  *end = position - index + last;
}

KassaPosting
kassa_booking_list_get_posting (KassaBookingList *self, guint position)
{
  const Month *month = find_month (self, &position);

  return month ? *POSTING (month->postings, position) : (KassaPosting){ 0 };
}

KassaBookingRow *
kassa_booking_list_load_row (KassaBookingList *self, guint position)
{
  Month *month = find_month (self, &position);

  if (!month)
    return NULL;
  month->keep_until = ++self->row_load_count + RECENT_ROW_LOADS;
  return load_row (self, month, position);
}

const KassaCurrency *
kassa_booking_list_get_account_currency (KassaBookingList *self, KassaKey account)
{
  const KassaCurrency *currency = g_hash_table_lookup (self->currencies, &account);

  return currency ? currency : g_hash_table_lookup (self->currencies, &(KassaKey){ 0 });
}

const KassaFilter *
kassa_booking_list_get_filter (KassaBookingList *self)
{
  return &self->filter;
}

const KassaCurrency *
kassa_booking_list_get_sum (KassaBookingList *self, KassaAmount *sum)
{
  const KassaCurrency *common = NULL;

  *sum = 0;
  for (guint i = 0; i < self->months->len; i++)
    {
      const Month *month = self->months->pdata[i];

      *sum = add_amounts (*sum, month->sum);
      if (!self->filtered || month->count == 0)
        continue;
      if (!month->currency || (common && common != month->currency))
        return NULL;
      common = month->currency;
    }
  return common ? common : self->currency;
}
