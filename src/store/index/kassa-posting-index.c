#include "store/index/kassa-posting-index.h"

#include "model/kassa-booking.h"
#include "model/kassa-text.h"
#include "store/balances/kassa-balance-index.h"
#include "store/book/kassa-aliases.h"
#include "store/book/kassa-feature.h"
#include "store/index/kassa-divisions.h"
#include "store/index/kassa-inbox-index.h"
#include "store/index/kassa-posting-blocks.h"
#include "store/scopes/kassa-published-expenses.h"

typedef struct
{
  KassaKey key;
  const char *currency; /* interned */
  gboolean off_budget;
} AccountTerms;

/* What the monthly sums need to know for every booking, kept for the length of a transaction. */
typedef struct
{
  GHashTable *accounts; /* KassaKey → AccountTerms */
} SumCache;

/* A booking on its way into the indexes, with `sign` 1, or out of them, with -1. */
typedef struct
{
  KassaDb *db;
  gint64 stamp;
  KassaKey key;
  KassaBooking booking;
  int sign;
  SumCache *cache;
  gboolean has_derived_split; /* the stored booking has no parts */
  int views;                  /* the KASSA_VIEW_BIT of each view that shows it */
  KassaKey other_scope;       /* its transfer's account in the other scope, or 0 */
} Update;

const KassaKeyFilter kassa_claimed_lines = { "SELECT line FROM claims WHERE line BETWEEN ?1 AND ?2" };
static const KassaKeyFilter counterparts = {
  "SELECT counterpart FROM counterparts WHERE counterpart BETWEEN ?1 AND ?2"
};

static const KassaSumStatement add_to_category_month = {
  "INSERT INTO category_months VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)"
  " ON CONFLICT DO UPDATE SET count = count + ?6, amount = amount + ?7",
  .key_count = 5,
  .sum_count = 2,
};
static const KassaSumStatement add_to_account_month = {
  "INSERT INTO account_months VALUES (?1, ?2, ?3, ?4, ?5, ?6)"
  " ON CONFLICT DO UPDATE SET count = count + ?4, amount = amount + ?5, stamp = ?6",
  .key_count = 3,
  .sum_count = 2,
};
static const KassaSumStatement add_to_debt = {
  "INSERT INTO debts VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET amount = amount + ?4",
  .key_count = 3,
  .sum_count = 1,
};
static const KassaSumStatement add_to_payee_habit = {
  "INSERT INTO payee_habits VALUES (?1, ?2, ?3, ?4, ?5, ?6)"
  " ON CONFLICT DO UPDATE SET count = count + ?5, last_day = max (last_day, ?6)",
  .key_count = 4,
  .sum_count = 1,
};

static gpointer
create_cache (KassaDb *db)
{
  SumCache *cache = g_new0 (SumCache, 1);

  cache->accounts = g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, g_free);
  return cache;
}

static void
free_cache (gpointer cache)
{
  g_hash_table_unref (((SumCache *) cache)->accounts);
  g_free (cache);
}

static const KassaStateType cache_type = { create_cache, free_cache };

static void
clear_cache (KassaTransaction *transaction)
{
  SumCache *cache = kassa_transaction_get_state (transaction, &cache_type);

  g_hash_table_remove_all (cache->accounts);
}

static const AccountTerms *
get_account_terms (const Update *update, KassaKey key)
{
  AccountTerms *terms = g_hash_table_lookup (update->cache->accounts, &key);

  if (terms)
    return terms;

  g_autoptr (KassaQuery) query = kassa_db_query (
      update->db, "SELECT coalesce (currency, ''), off_budget FROM names WHERE key = ?", DB_INT (key));
  terms = g_memdup2 (&(AccountTerms){ key, "" }, sizeof *terms);
  if (kassa_query_next (query))
    *terms = (AccountTerms){ key, g_intern_string (kassa_query_text (query, 0)), kassa_query_int (query, 1) };
  g_hash_table_insert (update->cache->accounts, &terms->key, terms);
  return terms;
}

void
kassa_index_sum_categories (KassaDb *db)
{
  kassa_db_run (db, "DELETE FROM category_months");
  kassa_db_run (
      db,
      "INSERT INTO category_months"
      " SELECT day / 100, category,"
      " coalesce (currency, ''), category = 0 AND amount > 0,"
      " views & ~(other_scope AND other_scope NOT IN off_budget), count (*), sum (amount)"
      " FROM (SELECT day, account, peer, amount, category, views, other_scope FROM postings WHERE NOT split"
      "  UNION ALL SELECT day, account, peer, amount, category, views, 0 FROM split_parts)"
      " LEFT JOIN names ON key = account WHERE " KASSA_SQL_IN_BUDGET " GROUP BY 1, 2, 3, 4, 5");
}

static void
append_key (GString *keys, const char *id)
{
  KassaKey key = GINT64_TO_LE (kassa_id_get_key (id));

  if (id)
    g_string_append_len (keys, (const char *) &key, sizeof key);
}

static void
append_text (GString *text, const char *part)
{
  if (part)
    g_string_append (g_string_append_c (text, ' '), part);
}

static void
insert_posting (const Update *update, int index)
{
  const KassaBooking *booking = &update->booking;
  const KassaSide *side = &booking->sides[index];
  /* Parts and shares belong to the side in the booking's own account. */
  JsonArray *splits = index == 0 ? booking->splits : NULL, *shares = index == 0 ? booking->shares : NULL;
  KassaSplitState split = !splits                     ? KASSA_SPLIT_NONE
                          : update->has_derived_split ? KASSA_SPLIT_DERIVED
                                                      : KASSA_SPLIT_STORED;
  const char *payer = index == 0 ? booking->payer : NULL;
  g_autoptr (GString) tags = g_string_new (NULL);
  g_autoptr (GString) mentions = g_string_new (NULL);
  g_autoptr (GString) text = g_string_new (booking->note);

  for (guint i = 0; i < kassa_json_array_length (booking->tags); i++)
    append_key (tags, json_array_get_string_element (booking->tags, i));
  for (guint i = 0; i < kassa_json_array_length (booking->splits); i++)
    {
      JsonObject *part = kassa_json_array_get_object (booking->splits, i);

      if (splits)
        {
          append_key (mentions, KASSA_GET (part, split, category));
          append_key (mentions, KASSA_GET (part, split, account));
        }
      append_text (text, KASSA_GET (part, split, note));
    }
  for (guint i = 0; i < kassa_json_array_length (shares); i++)
    append_key (mentions, KASSA_GET (kassa_json_array_get_object (shares, i), share, person));
  append_key (mentions, payer);
  append_text (text, booking->bank_text);

  g_autofree char *search = kassa_text_fold_for_search (text->str);
  g_autofree char *note =
      booking->note && text->len > strlen (booking->note) ? kassa_text_fold_for_search (booking->note) : NULL;
  kassa_db_run (
      update->db, "INSERT INTO postings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      DB_INT (side->date), DB_INT (booking->position), DB_INT (update->key), DB_INT (index),
      DB_KEY (side->account), DB_INT (side->amount), DB_KEY (booking->payee),
      DB_KEY (split == KASSA_SPLIT_STORED ? NULL : side->category),
      DB_KEY (kassa_booking_get_peer (booking, index)), DB_INT (kassa_json_array_length (side->lines) > 0),
      DB_INT (side->reconciled ? KASSA_MARK_RECONCILED : side->cleared), DB_INT (split), DB_KEY (payer),
      DB_BLOB (tags->len > 0 ? tags->str : NULL, tags->len),
      DB_BLOB (mentions->len > 0 ? mentions->str : NULL, mentions->len), DB_TEXT (search),
      DB_INT (update->views), DB_INT (update->other_scope),
      DB_INT (booking->note ? strlen (note ? note : search) : 0));
}

static void
sum_category (const Update *update, int index, const char *peer, const char *category, KassaAmount amount)
{
  const KassaSide *side = &update->booking.sides[index];
  const AccountTerms *account = get_account_terms (update, kassa_id_get_key (side->account));
  gboolean is_inner_transfer =
      update->other_scope && !get_account_terms (update, update->other_scope)->off_budget;

  if (account->off_budget
      || (kassa_id_get_key (peer) && !get_account_terms (update, kassa_id_get_key (peer))->off_budget))
    return;
  kassa_db_accumulate (update->db, &add_to_category_month, DB_INT (kassa_date_get_month (side->date)),
                       DB_KEY (category), DB_TEXT (account->currency), DB_INT (!category && amount > 0),
                       DB_INT (update->views & ~(is_inner_transfer ? KASSA_VIEW_BIT (KASSA_VIEW_ALL) : 0)),
                       DB_INT (update->sign), DB_INT (update->sign * amount));
}

static void
index_side (const Update *update, int index)
{
  const KassaSide *side = &update->booking.sides[index];
  KassaAmount amount = update->sign * side->amount;

  if (update->sign > 0)
    insert_posting (update, index);
  else
    kassa_db_run (
        update->db, "DELETE FROM postings WHERE day = ? AND position = ? AND booking = ? AND side = ?",
        DB_INT (side->date), DB_INT (update->booking.position), DB_INT (update->key), DB_INT (index));
  kassa_db_accumulate (update->db, &add_to_account_month, DB_KEY (side->account),
                       DB_INT (kassa_date_get_month (side->date)), DB_INT (update->views),
                       DB_INT (update->sign), DB_INT (amount), DB_INT (update->stamp));
  if (index > 0 || !update->booking.splits)
    sum_category (update, index, kassa_booking_get_peer (&update->booking, index), side->category,
                  side->amount);
}

static void
index_splits (const Update *update)
{
  const KassaBooking *booking = &update->booking;
  const KassaSide *side = &booking->sides[0];
  const char *payee = booking->payee ? booking->payee : kassa_booking_get_peer (booking, 0);

  if (update->sign < 0 && booking->splits)
    kassa_db_run (update->db, "DELETE FROM split_parts WHERE day = ? AND booking = ?", DB_INT (side->date),
                  DB_INT (update->key));
  for (guint i = 0; i < kassa_json_array_length (booking->splits); i++)
    {
      JsonObject *part = kassa_json_array_get_object (booking->splits, i);
      const char *category = KASSA_GET (part, split, category), *peer = KASSA_GET (part, split, account);
      KassaAmount amount = KASSA_GET (part, split, amount);

      if (update->sign > 0)
        kassa_db_run (update->db, "INSERT INTO split_parts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                      DB_INT (side->date), DB_INT (update->key), DB_INT (i), DB_KEY (side->account),
                      DB_INT (amount), DB_KEY (payee), DB_KEY (category), DB_KEY (peer),
                      DB_INT (update->views));
      sum_category (update, 0, peer, category, amount);
    }
}

static void
index_shares (const Update *update)
{
  const KassaBooking *booking = &update->booking;
  const KassaSide *side = &booking->sides[0];

  if (update->sign < 0 && booking->shares)
    kassa_db_run (update->db, "DELETE FROM shares WHERE day = ? AND booking = ?", DB_INT (side->date),
                  DB_INT (update->key));
  for (guint i = 0; i < kassa_json_array_length (booking->shares); i++)
    {
      JsonObject *share = kassa_json_array_get_object (booking->shares, i);
      const char *person = KASSA_GET (share, share, person);
      KassaAmount amount = KASSA_GET (share, share, amount);

      if (update->sign > 0)
        kassa_db_run (update->db, "INSERT INTO shares VALUES (?, ?, ?, ?, ?, ?, ?, ?)", DB_INT (side->date),
                      DB_INT (update->key), DB_INT (i), DB_KEY (side->account), DB_INT (amount),
                      DB_KEY (booking->payer), DB_KEY (person), DB_INT (update->views));
      /* A private expense makes its debt through the booking that publishes it. */
      if (update->views & KASSA_VIEW_BIT (KASSA_VIEW_HOUSEHOLD))
        kassa_db_accumulate (update->db, &add_to_debt, DB_KEY (booking->payer), DB_KEY (person),
                             DB_KEY (side->account), DB_INT (-update->sign * amount));
    }
}

static void
index_transfer (const Update *update)
{
  const KassaSide *from = &update->booking.sides[0], *to = &update->booking.sides[1];

  if (update->sign > 0)
    kassa_db_run (update->db, "INSERT INTO transfers VALUES (?, ?, ?, ?, ?, ?)", DB_KEY (from->account),
                  DB_KEY (to->account), DB_INT (from->date), DB_INT (update->key), DB_INT (-from->amount),
                  DB_INT (to->amount));
  else
    kassa_db_run (update->db,
                  "DELETE FROM transfers WHERE account = ? AND to_account = ? AND day = ? AND booking = ?",
                  DB_KEY (from->account), DB_KEY (to->account), DB_INT (from->date), DB_INT (update->key));
}

static void
index_payee_defaults (const Update *update)
{
  const KassaBooking *booking = &update->booking;

  kassa_db_accumulate (update->db, &add_to_payee_habit, DB_KEY (booking->payee), DB_KEY (booking->category),
                       DB_KEY (booking->sides[0].account), DB_INT (booking->sides[0].amount > 0),
                       DB_INT (update->sign), DB_INT (booking->sides[0].date));
}

static void
index_unknown_state (const Update *update)
{
  if (update->sign > 0)
    kassa_db_run (update->db, "INSERT INTO unknown_states VALUES (?)", DB_INT (update->key));
  else
    kassa_db_run (update->db, "DELETE FROM unknown_states WHERE booking = ?", DB_INT (update->key));
}

static void
index_claims (const Update *update, JsonArray *claimed)
{
  for (guint i = 0; i < kassa_json_array_length (claimed); i++)
    {
      KassaKey line = kassa_id_get_key (json_array_get_string_element (claimed, i));

      if (line == update->key)
        continue;
      kassa_key_filter_add (&kassa_claimed_lines, update->db, line);
      if (update->sign > 0)
        kassa_db_run (update->db, "INSERT OR IGNORE INTO claims VALUES (?, ?)", DB_INT (line),
                      DB_INT (update->key));
      else
        kassa_db_run (update->db, "DELETE FROM claims WHERE line = ? AND booking = ?", DB_INT (line),
                      DB_INT (update->key));
    }
}

static void
choose_views (KassaTransaction *transaction, Update *update, JsonObject *fields)
{
  update->views = KASSA_VIEW_BIT (KASSA_VIEW_ALL) | KASSA_VIEW_BIT (KASSA_VIEW_HOUSEHOLD);
  if (kassa_scope_from_fields (fields) == KASSA_SCOPE_PRIVATE)
    {
      JsonObject *link = KASSA_GET (KASSA_GET (fields, booking, money), money, counterpart);

      update->views = KASSA_VIEW_BIT (KASSA_VIEW_ALL) | KASSA_VIEW_BIT (KASSA_VIEW_MINE);
      update->other_scope = kassa_id_get_key (KASSA_GET (link, counterpart, account));
    }
  else if (transaction->has_private_records
           && kassa_key_filter_may_contain (&counterparts, update->db, update->key))
    {
      g_autoptr (KassaQuery) link = kassa_db_query (
          update->db, "SELECT account FROM counterparts WHERE counterpart = ?", DB_INT (update->key));

      /* A published expense that a member has moved into an account is part of that account's balance. */
      if (kassa_query_next (link) && !(update->other_scope = kassa_query_int (link, 0))
          && !update->booking.sides[0].account)
        update->views = KASSA_VIEW_BIT (KASSA_VIEW_HOUSEHOLD);
    }
  if (update->booking.n_sides > 1 || update->booking.splits)
    update->other_scope = 0;
}

/* See KASSA_SQL_HAS_ACCOUNT. */
static void
substitute_currency_for_account (Update *update)
{
  const char *code = update->booking.currency;
  const KassaCurrency *currency = code ? kassa_currency_lookup (code, NULL) : NULL;

  if (!currency)
    return;
  update->booking.sides[0].account = currency->code;
  kassa_db_run (
      update->db,
      "INSERT OR IGNORE INTO names (key, type, id, deleted, name, folded, search, currency, archived, income,"
      " off_budget, owner) VALUES (?1, 'currency', '', 1, '', '', '', ?2, 0, 0, 0, 0)",
      DB_KEY (currency->code), DB_TEXT (currency->code));
}

static void
delete_unused_currency_row (const Update *update)
{
  kassa_db_run (update->db,
                "DELETE FROM names WHERE key = ?1 AND type = 'currency'"
                " AND NOT EXISTS (SELECT 1 FROM account_months WHERE account = ?1 AND count > 0)",
                DB_KEY (update->booking.sides[0].account));
}

static void index_counterpart (KassaTransaction *transaction, const char *id, JsonObject *fields, int sign);

static void
update_booking (KassaTransaction *transaction, const char *id, JsonObject *stored, gboolean deleted, int sign)
{
  g_autoptr (JsonObject) fields =
      transaction->has_aliases ? kassa_aliases_resolve_fields (transaction->db, KASSA_RECORD_BOOKING, stored)
                               : json_object_ref (stored);
  Update update = { transaction->db,
                    transaction->stamp,
                    kassa_id_get_key (id),
                    kassa_booking_view (fields),
                    sign,
                    kassa_transaction_get_state (transaction, &cache_type) };
  const KassaBooking *booking = &update.booking;

  if (booking->joined_into)
    return;
  for (int i = 0; i < booking->n_sides; i++)
    index_claims (&update, booking->sides[i].lines);
  index_claims (&update, booking->occurrences);
  if (deleted)
    return;

  kassa_balance_index_booking (transaction, id, stored, booking, fields != stored, sign);
  if (booking->is_transfer)
    index_transfer (&update);
  else if (booking->payee)
    index_payee_defaults (&update);
  /* A transfer between two accounts that have been merged moves nothing. */
  if (booking->is_transfer && g_strcmp0 (booking->sides[0].account, booking->sides[1].account) == 0)
    return;

  const KassaBooking undivided = *booking;
  g_autoptr (JsonObject) divided = kassa_divisions_apply (transaction, update.key, fields);
  if (divided)
    update.booking = kassa_booking_view (divided);
  update.has_derived_split = !undivided.splits;
  choose_views (transaction, &update, fields);
  index_counterpart (transaction, id, fields, sign);
  substitute_currency_for_account (&update);
  for (int i = 0; i < booking->n_sides; i++)
    {
      kassa_posting_blocks_invalidate (transaction, kassa_date_get_month (booking->sides[i].date));
      index_side (&update, i);
    }
  if (KASSA_GET (stored, booking, unknown_state))
    index_unknown_state (&update);
  if (!update.other_scope && (update.views & KASSA_VIEW_BIT (KASSA_VIEW_ALL)))
    kassa_inbox_index_update (update.db, update.key, fields, booking->is_transfer ? &undivided : booking,
                              sign);
  index_splits (&update);
  index_shares (&update);
  if (sign < 0 && booking->currency)
    delete_unused_currency_row (&update);
}

/* A private booking decides how its counterpart is shown, which is therefore indexed again. */
static void
index_counterpart (KassaTransaction *transaction, const char *id, JsonObject *fields, int sign)
{
  KassaDb *db = transaction->db;
  JsonObject *money = KASSA_GET (fields, booking, money), *link = KASSA_GET (money, money, counterpart);

  if (kassa_scope_from_fields (fields) != KASSA_SCOPE_PRIVATE
      || !(link || KASSA_GET_NODE (money, money, shares)))
    return;

  KassaId other_id = link ? kassa_id_from_string (KASSA_GET (link, counterpart, booking))
                          : kassa_published_expense_get_id (id);
  g_autoptr (KassaRecord) other = kassa_record_load_stored (db, KASSA_RECORD_BOOKING, other_id.text);
  KassaBooking booking = kassa_booking_view (other ? other->fields : NULL);
  gboolean is_indexed =
      other
      && kassa_db_get_int (db,
                           "SELECT views & ? FROM postings WHERE day = ? AND position = ? AND booking = ?",
                           DB_INT (KASSA_VIEW_BIT (KASSA_VIEW_HOUSEHOLD)), DB_INT (booking.sides[0].date),
                           DB_INT (booking.position), DB_KEY (other_id.text));

  if (is_indexed)
    update_booking (transaction, other_id.text, other->fields, FALSE, -1);
  kassa_key_filter_add (&counterparts, db, kassa_id_get_key (other_id.text));
  if (sign > 0)
    kassa_db_run (db, "REPLACE INTO counterparts VALUES (?, ?, ?)", DB_KEY (other_id.text), DB_KEY (id),
                  DB_KEY (link ? KASSA_GET (money, money, account) : NULL));
  else
    kassa_db_run (db, "DELETE FROM counterparts WHERE counterpart = ? AND booking = ?",
                  DB_KEY (other_id.text), DB_KEY (id));
  if (is_indexed)
    update_booking (transaction, other_id.text, other->fields, FALSE, 1);
}

void
kassa_posting_index_update (KassaTransaction *transaction, const char *id, JsonObject *stored,
                            gboolean deleted, int sign)
{
  /* The caller is changing accounts. */
  clear_cache (transaction);
  update_booking (transaction, id, stored, deleted, sign);
}

static void
index_record (KassaTransaction *transaction, const KassaRecord *record, JsonObject *fields, gboolean deleted)
{
  if (record->type == KASSA_RECORD_ACCOUNT)
    clear_cache (transaction);
  if (record->type != KASSA_RECORD_BOOKING)
    return;
  if (record->fields)
    update_booking (transaction, record->id.text, record->fields, record->deleted, -1);
  update_booking (transaction, record->id.text, fields, deleted, 1);
}

const KassaFeature kassa_posting_index_feature = {
  index_record,
  "DELETE FROM postings; DELETE FROM split_parts; DELETE FROM shares; DELETE FROM debts; DELETE FROM transfers;"
  "DELETE FROM account_months; DELETE FROM category_months; DELETE FROM payee_habits; DELETE FROM claims;"
  "DELETE FROM counterparts; DELETE FROM unknown_states; DELETE FROM inbox_lines; DELETE FROM inbox_groups; DELETE FROM corrections",
};
