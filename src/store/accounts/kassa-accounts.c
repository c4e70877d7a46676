#include "store/accounts/kassa-accounts.h"

#include "model/kassa-error.h"
#include "model/kassa-text.h"
#include "store/balances/kassa-balance-marks.h"
#include "store/balances/kassa-opening.h"
#include "store/book/kassa-aliases.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-feature.h"
#include "store/book/kassa-names.h"
#include "store/book/kassa-query-list.h"
#include "store/book/kassa-read-cache.h"
#include "store/book/kassa-settings.h"

#include <glib/gi18n.h>

void
kassa_account_free (KassaAccount *self)
{
  g_free (self->name);
  g_free (self->number);
  g_clear_pointer (&self->revaluations, g_array_unref);
  g_free (self);
}

/* `record` is NULL for an account that bookings name but the book does not have. */
static KassaAccount *
account_new (KassaDb *db, KassaKey key, const KassaRecord *record)
{
  KassaAccount *self = g_new0 (KassaAccount, 1);
  JsonObject *fields = record ? record->fields : NULL;
  KassaOpening opening =
      record && !record->deleted ? kassa_opening_load (db, record->id.text) : (KassaOpening){ 0 };
  const KassaCurrency *currency = kassa_currency_lookup (KASSA_GET (fields, account, currency), NULL);

  if (record)
    {
      self->id = record->id;
      self->status = record->status;
    }
  self->name = g_strdup (record ? KASSA_GET (fields, account, name) : _ ("Unknown Account"));
  self->currency = currency ? currency : kassa_settings_get_currency (db);
  self->number = g_strdup (KASSA_GET (fields, account, number));
  self->opening = opening.amount;
  self->revaluations = opening.revaluations;
  self->confirmed = opening.confirmed;
  self->orphaned = !record || record->deleted;
  self->kind = kassa_account_kind_from_string (KASSA_GET (fields, account, kind));
  self->off_budget = KASSA_GET (fields, account, off_budget);
  self->scope = kassa_scope_from_fields (fields);
  self->archived = KASSA_GET (fields, account, archived);
  self->owner = kassa_id_from_string (KASSA_GET (fields, account, owner));

  g_autoptr (KassaQuery) sums = kassa_db_query (
      db, "SELECT sum (count), sum (amount) FROM account_months WHERE account = ?", DB_INT (key));
  if (kassa_query_next (sums))
    {
      self->n_bookings = kassa_query_int (sums, 0);
      self->balance = kassa_query_int (sums, 1);
      kassa_db_add (db, &self->balance, self->opening);
    }
  self->balance_today = self->balance;
  if (record)
    self->balance_today = kassa_account_get_balance_on (db, self, kassa_date_today ());
  return self;
}

KassaAccount *
kassa_account_load (KassaDb *db, const char *id, GError **error)
{
  g_autoptr (KassaRecord) record =
      kassa_record_load (db, KASSA_RECORD_ACCOUNT, kassa_aliases_resolve (db, id).text);

  if (!record && !(record = kassa_record_require (db, KASSA_RECORD_ACCOUNT, id, error)))
    return NULL;
  return account_new (db, kassa_id_get_key (record->id.text), record);
}

KassaAccount *
kassa_account_find (KassaDb *db, const char *name, GError **error)
{
  g_autofree char *folded = kassa_text_fold (name);
  g_autofree char *ids = kassa_db_dup_text (
      db, "SELECT group_concat (id, ', ') FROM names WHERE type = 'account' AND folded = ? AND NOT deleted",
      DB_TEXT (folded));

  if (!ids)
    {
      KassaId merged = kassa_names_find_merged (db, KASSA_RECORD_ACCOUNT, name);

      return kassa_account_load (db, merged.text[0] ? merged.text : name, error);
    }
  if (kassa_id_is_valid (ids))
    return kassa_account_load (db, ids, error);
  g_set_error (error, KASSA_ERROR, KASSA_ERROR_AMBIGUOUS,
               _ ("Several accounts are named “%s”; give one of these IDs: %s"), name, ids);
  return NULL;
}

static int
compare_accounts (gconstpointer a, gconstpointer b)
{
  const KassaAccount *first = a, *second = b;
  int order = first->kind != second->kind ? (int) first->kind - (int) second->kind
                                          : g_utf8_collate (first->name, second->name);

  return order != 0 ? order : strcmp (first->id.text, second->id.text);
}

/* `today` is only the key in the cache. */
static gpointer
read_all_accounts (KassaDb *db, KassaDate today)
{
  GPtrArray *accounts = g_ptr_array_new_with_free_func ((GDestroyNotify) kassa_account_free);
  g_autoptr (KassaQuery) keys = kassa_db_query (
      db, "SELECT key FROM names WHERE type = 'account' AND NOT deleted"
          " UNION SELECT DISTINCT account FROM account_months WHERE count > 0 AND " KASSA_SQL_HAS_ACCOUNT);

  while (kassa_query_next (keys))
    {
      KassaKey key = kassa_query_int (keys, 0);
      g_autoptr (KassaRecord) record = kassa_record_load_by_key (db, KASSA_RECORD_ACCOUNT, key);

      g_ptr_array_add (accounts, account_new (db, key, record));
    }
  g_ptr_array_sort_values (accounts, compare_accounts);
  return accounts;
}

static gpointer
copy_account (gconstpointer source, gpointer data)
{
  KassaAccount *self = g_memdup2 (source, sizeof *self);

  self->name = g_strdup (self->name);
  self->number = g_strdup (self->number);
  if (self->revaluations)
    g_array_ref (self->revaluations);
  return self;
}

GPtrArray *
kassa_accounts_load (KassaDb *db)
{
  static const KassaReadCacheType cache_type = {
    KASSA_TOPIC_RECORDS (KASSA_RECORD_BUDGET) | KASSA_TOPIC_HISTORY,
    read_all_accounts,
    (GDestroyNotify) g_ptr_array_unref,
  };
  KASSA_HOLD_SNAPSHOT (db);

  return g_ptr_array_copy (
      kassa_read_cache_get_value (kassa_read_cache_open (db, &cache_type), kassa_date_today ()), copy_account,
      NULL);
}

KassaAccountGroup
kassa_account_get_group (const KassaAccount *self)
{
  return self->archived     ? KASSA_GROUP_ARCHIVED
         : self->off_budget ? KASSA_GROUP_OFF_BUDGET
                            : KASSA_GROUP_IN_BUDGET;
}

static int
compare_groups (gconstpointer a, gconstpointer b)
{
  return (int) kassa_account_get_group (a) - (int) kassa_account_get_group (b);
}

static GPtrArray *
load_by_group (KassaDb *db)
{
  GPtrArray *accounts = kassa_accounts_load (db);

  g_ptr_array_sort_values (accounts, compare_groups);
  return accounts;
}

GListModel *
kassa_account_list_new (KassaBook *book)
{
  static const KassaListQuery query = { KASSA_TOPIC_RATES, (GDestroyNotify) kassa_account_free,
                                        load_by_group };

  return kassa_query_list_new (book, &query);
}

KassaAccountTotals
kassa_account_list_get_totals (GListModel *list, KassaBook *book)
{
  KassaDb *db = kassa_book_get_db (book);
  g_autoptr (KassaRates) rates = kassa_rates_new (db);
  KassaAccountTotals totals = { 0 };

  for (guint i = 0; i < g_list_model_get_n_items (list); i++)
    {
      g_autoptr (KassaItem) item = g_list_model_get_item (list, i);
      const KassaAccount *account = kassa_item_get_row (item);
      KassaAccountGroup group = kassa_account_get_group (account);

      totals.groups[group].n_accounts++;
      totals.groups[group].lacks_rate |=
          !kassa_rates_add (rates, &totals.groups[group].sum, account->balance_today, account->currency->code,
                            kassa_date_today ());
    }
  for (guint group = 0; group < KASSA_N_ACCOUNT_GROUPS; group++)
    kassa_db_add (db, &totals.sum, totals.groups[group].sum);
  totals.missing = kassa_rates_get_missing (rates);
  return totals;
}

KassaAccountDraft
kassa_account_to_draft (const KassaAccount *self)
{
  return (KassaAccountDraft){ self->id,     self->name,       self->currency, self->kind,
                              self->number, self->off_budget, self->owner,    .scope = self->scope };
}

gboolean
kassa_account_save (KassaTransaction *transaction, KassaAccountDraft *draft, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (JsonObject) fields = json_object_new ();
  g_autofree char *number = kassa_text_collapse_spaces (draft->number);

  if (!kassa_names_claim (db, KASSA_RECORD_ACCOUNT, draft->id.text, draft->name, fields, error))
    return FALSE;
  KASSA_SET (fields, account, currency, draft->currency->code);
  KASSA_SET (fields, account, kind, kassa_account_kind_to_string (draft->kind));
  KASSA_SET (fields, account, off_budget, draft->off_budget);
  KASSA_SET (fields, account, owner, draft->owner.text);
  KASSA_SET (fields, account, number, number);

  if (draft->id.text[0] == '\0')
    {
      draft->id = kassa_id_new ();
      kassa_json_set_flag (fields, KASSA_FIELD_PRIVATE, draft->scope == KASSA_SCOPE_PRIVATE);
      return kassa_transaction_create (transaction, KASSA_RECORD_ACCOUNT, draft->id.text, fields, error);
    }

  g_autoptr (KassaAccount) account = kassa_account_load (db, draft->id.text, error);
  if (!account)
    return FALSE;
  /* Another device may hold bookings in the old currency that this one has not seen. */
  if (account->currency != draft->currency)
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("An account’s currency cannot be changed"));
  if (account->kind == draft->kind)
    json_object_remove_member (fields, KASSA_KEY (account, kind));
  /* The opening balance of a deleted account went with its bookings. */
  if (account->orphaned)
    KASSA_UNSET (fields, account, opening);
  return kassa_names_restore (transaction, KASSA_RECORD_ACCOUNT, account->id.text, error)
         && kassa_transaction_edit (transaction, KASSA_RECORD_ACCOUNT, account->id.text, fields, NULL, error);
}

typedef struct
{
  KassaMonth month;
  KassaAmount later_sum; /* of this month and all after it */
} MonthTail;

struct KassaBalanceReader
{
  KassaDb *db;
  const KassaAccount *account;
  GArray *tails; /* MonthTail, newest first */
};

KassaBalanceReader *
kassa_balance_reader_new (KassaDb *db, const KassaAccount *account, KassaDate first_date)
{
  KassaBalanceReader self = { db, account, g_array_new (FALSE, FALSE, sizeof (MonthTail)) };
  g_autoptr (KassaQuery) months = kassa_db_query (
      db, "SELECT month, amount FROM account_months WHERE account = ? AND month >= ? ORDER BY month DESC",
      DB_KEY (account->id.text), DB_INT (kassa_date_get_month (first_date)));

  for (MonthTail tail = { 0 }; kassa_query_next (months);)
    {
      tail.month = kassa_query_int (months, 0);
      kassa_db_add (db, &tail.later_sum, kassa_query_int (months, 1));
      g_array_append_val (self.tails, tail);
    }
  return g_memdup2 (&self, sizeof self);
}

void
kassa_balance_reader_free (KassaBalanceReader *self)
{
  g_array_unref (self->tails);
  g_free (self);
}

/* `postings` is ordered by day, so the account's days spare a scan of the other accounts' rows. */
static KassaAmount
sum_rest_of_month (const KassaBalanceReader *self, KassaDate date)
{
  return kassa_db_get_int (
      self->db,
      "SELECT sum (amount) FROM postings WHERE account = ?1 AND day IN (SELECT day FROM account_days"
      "  WHERE account = ?1 AND day > ?2 AND day <= ?3 UNION ALL SELECT day FROM aliases CROSS JOIN account_days"
      "  WHERE root = ?1 AND account = key AND day > ?2 AND day <= ?3)",
      DB_KEY (self->account->id.text), DB_INT (date),
      DB_INT (kassa_month_last_day (kassa_date_get_month (date))));
}

KassaAmount
kassa_balance_reader_read (const KassaBalanceReader *self, KassaDate date)
{
  const MonthTail *tails = (gconstpointer) self->tails->data;
  KassaMonth month = kassa_date_get_month (date);
  KassaAmount balance = self->account->balance;
  guint later_count = 0;

  while (later_count < self->tails->len && tails[later_count].month > month)
    later_count++;
  if (later_count > 0)
    kassa_db_add (self->db, &balance, -tails[later_count - 1].later_sum);
  if (later_count < self->tails->len && tails[later_count].month == month
      && date < kassa_month_last_day (month))
    kassa_db_add (self->db, &balance, -sum_rest_of_month (self, date));
  kassa_db_add (self->db, &balance, -kassa_revaluations_sum_after (self->account->revaluations, date));
  return balance;
}

KassaAmount
kassa_account_get_balance_on (KassaDb *db, const KassaAccount *self, KassaDate date)
{
  g_autoptr (KassaBalanceReader) reader = kassa_balance_reader_new (db, self, date);

  return kassa_balance_reader_read (reader, date);
}

KassaAmount
kassa_account_get_initial_balance (const KassaAccount *self)
{
  return self->opening - kassa_revaluations_sum_after (self->revaluations, -1);
}

gboolean
kassa_account_confirm_balance (KassaTransaction *transaction, const char *id, KassaAmount balance,
                               KassaDate date, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (KassaAccount) account = kassa_account_load (db, id, error);

  if (!account)
    return FALSE;

  /* It has to be the newest observation to take effect. */
  KassaObservation typed = { .source = KASSA_SOURCE_TYPED,
                             .date = MAX (date, account->confirmed),
                             .amount = balance };
  kassa_db_add (db, &typed.amount, kassa_account_get_balance_on (db, account, typed.date));
  kassa_db_add (db, &typed.amount, -kassa_account_get_balance_on (db, account, date));
  typed.total = kassa_observations_sum_typed_bookings (db, account->id.text, typed.date);
  return kassa_observation_add (transaction, account->id.text, &typed, NULL, error);
}

/* The record that the initial balance follows from; NULL if that is the account's own field. */
static const KassaObservation *
find_initial_observation (const KassaObservationSet *set, gboolean is_debt)
{
  for (guint i = 0; i < set->observations->len; i++)
    {
      const KassaObservation *observation = &g_array_index (set->observations, KassaObservation, i);

      if (observation->serial >= 0)
        return observation->source == KASSA_SOURCE_OPENING || (observation->is_valuation && !is_debt)
                   ? NULL
                   : observation;
    }
  return NULL;
}

gboolean
kassa_account_adjust_opening (KassaTransaction *transaction, const char *id, KassaAmount change,
                              GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (KassaAccount) account = kassa_account_load (db, id, error);
  g_autoptr (KassaRecord) record =
      account ? kassa_record_require (db, KASSA_RECORD_ACCOUNT, account->id.text, error) : NULL;

  if (!record)
    return FALSE;

  const KassaObservation *anchor = kassa_balance_get_anchor (transaction, account->id.text);
  if (account->revaluations || anchor->is_valuation)
    {
      g_autoptr (KassaObservationSet) set = kassa_observation_set_load (db, account->id.text);
      const KassaObservation *first =
          find_initial_observation (set, kassa_account_kind_is_debt (account->kind));
      g_autoptr (JsonObject) changes = json_object_new ();

      if (first)
        KASSA_SET (changes, balance, amount, first->amount + change);
      if (first)
        return kassa_transaction_edit (transaction, KASSA_RECORD_BALANCE, first->id.text, changes, NULL,
                                       error);
    }
  else if (anchor->source != KASSA_SOURCE_OPENING)
    return kassa_amount_add (&change, account->balance_today, error)
           && kassa_account_confirm_balance (transaction, id, change, kassa_date_today (), error);

  g_autoptr (JsonObject) fields = json_object_new ();
  JsonObject *opening = kassa_json_merge (KASSA_GET (record->fields, account, opening), NULL);

  KASSA_SET (opening, opening, amount, KASSA_GET (opening, opening, amount) + change);
  KASSA_SET (fields, account, opening, opening);
  return kassa_transaction_edit (transaction, KASSA_RECORD_ACCOUNT, account->id.text, fields, NULL, error);
}

gboolean
kassa_accounts_get_transfer_terms (KassaDb *db, const char *from, const char *to, KassaTransferTerms *terms)
{
  g_autoptr (KassaQuery) query = kassa_db_query (
      db,
      "SELECT a.currency, a.off_budget, b.currency, b.off_budget, a.scope <> b.scope FROM names a, names b WHERE a.key = ? AND b.key = ?",
      DB_KEY (from), DB_KEY (to));

  if (!kassa_query_next (query))
    return FALSE;
  *terms = kassa_transfer_get_terms (
      kassa_currency_lookup (kassa_query_text (query, 0), NULL), kassa_query_int (query, 1),
      kassa_currency_lookup (kassa_query_text (query, 2), NULL), kassa_query_int (query, 3));
  /* The money leaves one budget for another. */
  terms->takes_category |= kassa_query_int (query, 4) && !kassa_query_int (query, 1);
  return TRUE;
}

/* Format 1 stored a typed balance, like a merge, as a new opening amount. A typed one that still waits is
 * stated as an observation, so that it is checked against what the other members have done meanwhile. */
static void
observe_waiting_balances (KassaTransaction *transaction)
{
  KassaDb *db = transaction->db;
  g_autoptr (GPtrArray) accounts = kassa_accounts_load (db);

  for (guint i = 0; i < accounts->len && !transaction->read_only; i++)
    {
      const KassaAccount *account = accounts->pdata[i];

      if (account->confirmed
          && kassa_db_get_int (
              db,
              "SELECT 1 FROM records r CROSS JOIN queue_items ON record = row"
              " WHERE r.key = ? AND NOT creates AND changes -> 'opening' NOTNULL"
              " AND NOT EXISTS (SELECT 1 FROM queue_items WHERE changes ->> 'merged_into' = ?)",
              DB_KEY (account->id.text), DB_TEXT (account->id.text)))
        kassa_account_confirm_balance (transaction, account->id.text,
                                       kassa_account_get_balance_on (db, account, account->confirmed),
                                       account->confirmed, NULL);
    }
}

const KassaFeature kassa_accounts_feature = { .after_upgrade = observe_waiting_balances };
