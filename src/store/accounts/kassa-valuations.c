#include "store/accounts/kassa-valuations.h"

#include "model/kassa-error.h"
#include "store/balances/kassa-revaluations.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-query-list.h"

#include <glib/gi18n.h>

gboolean
kassa_account_takes_valuations (const KassaAccount *self)
{
  return self->off_budget || kassa_account_kind_starts_off_budget (self->kind);
}

gboolean
kassa_valuation_add (KassaTransaction *transaction, const char *account, KassaAmount value, KassaDate date,
                     GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (KassaAccount) valued = kassa_account_load (db, account, error);
  KassaObservation valuation = { .source = KASSA_SOURCE_TYPED,
                                 .date = date,
                                 .amount = value,
                                 .is_valuation = TRUE,
                                 .ends_day = date < kassa_date_today () };

  if (!valued)
    return FALSE;
  if (!kassa_account_takes_valuations (valued))
    return kassa_fail (
        error, KASSA_ERROR_INVALID,
        _ ("Only an investment, an asset, a loan or an account that is off budget has valuations"));
  if (date > kassa_date_today ())
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("The date cannot be in the future"));
  valuation.total = kassa_observations_sum_typed_bookings (db, valued->id.text, date);
  return kassa_observation_add (transaction, valued->id.text, &valuation, NULL, error);
}

/* Imported history can start with a balance that is not zero, which the first typed one then gives. */
static gboolean
lacks_opening (KassaDb *db, const KassaAccount *account)
{
  return !account->confirmed && account->opening == 0
         && kassa_db_get_int (db,
                              "SELECT 1 FROM account_days WHERE account = ? AND flags & ? AND amount <> 0",
                              DB_KEY (account->id.text), DB_INT (KASSA_SIDE_LINKED));
}

gboolean
kassa_account_change_balance (KassaTransaction *transaction, const char *id, KassaAmount balance,
                              GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (KassaAccount) account = kassa_account_load (db, id, error);
  KassaDate today = kassa_date_today ();

  if (!account)
    return FALSE;
  if (kassa_account_takes_valuations (account) && !kassa_account_kind_is_debt (account->kind)
      && account->confirmed <= today
      && (kassa_account_kind_is_valued (account->kind) || !lacks_opening (db, account)))
    return kassa_valuation_add (transaction, id, balance, today, error);
  return kassa_account_confirm_balance (transaction, id, balance, today, error);
}

static KassaAmount
sum_changes_on (const KassaAccount *account, KassaDate date)
{
  KassaAmount sum = 0;

  for (guint i = 0; account->revaluations && i < account->revaluations->len; i++)
    {
      const KassaRevaluation *row = &g_array_index (account->revaluations, KassaRevaluation, i);

      if (row->date == date
          && (row->kind == KASSA_REVALUATION_GAIN || row->kind == KASSA_REVALUATION_CORRECTION))
        kassa_amount_add (&sum, row->amount, NULL);
    }
  return sum;
}

GPtrArray *
kassa_valuations_load (KassaDb *db, const KassaAccount *account)
{
  g_autoptr (KassaObservationSet) set = kassa_observation_set_load (db, account->id.text);
  GPtrArray *valuations = g_ptr_array_new_with_free_func (g_free);
  KassaDate later_date = 0;

  for (guint i = set->observations->len; i-- > 0;)
    {
      const KassaObservation *observation = &g_array_index (set->observations, KassaObservation, i);
      KassaValuation valuation = {
        observation->id, observation->date, observation->amount,
        observation->date == later_date ? 0 : sum_changes_on (account, observation->date), account->currency
      };

      if (observation->source == KASSA_SOURCE_OPENING)
        continue;
      later_date = observation->date;
      g_ptr_array_add (valuations, g_memdup2 (&valuation, sizeof valuation));
    }
  return valuations;
}

static GPtrArray *
load_list (KassaDb *db, gconstpointer id)
{
  g_autoptr (KassaAccount) account = kassa_account_load (db, ((const KassaId *) id)->text, NULL);

  return account ? kassa_valuations_load (db, account) : g_ptr_array_new_with_free_func (g_free);
}

GListModel *
kassa_valuation_list_new (KassaBook *book, const char *account)
{
  static const KassaListQuery query = { KASSA_TOPIC_RECORDS (KASSA_RECORD_ACCOUNT)
                                            | KASSA_TOPIC_RECORDS (KASSA_RECORD_BOOKING),
                                        g_free, .load_with = load_list };
  KassaId id = kassa_id_from_string (account);

  return kassa_query_list_new_with (book, &query, &id, sizeof id);
}

static void
add_booked_gains (KassaDb *db, const KassaAccount *account, GArray *gains)
{
  /* `postings` is ordered by day, so the account's days spare a scan of it. */
  g_autoptr (KassaQuery) query = kassa_db_query (
      db,
      "WITH days AS MATERIALIZED (SELECT DISTINCT day FROM account_days"
      "  WHERE account IN (SELECT ?1 UNION SELECT key FROM aliases WHERE root = ?1))"
      " SELECT day, amount FROM postings WHERE day IN days AND account = ?1 AND NOT (split OR peer) AND category"
      " UNION ALL SELECT day, amount FROM split_parts WHERE day IN days AND account = ?1 AND NOT peer AND category",
      DB_KEY (account->id.text));

  while (kassa_query_next (query))
    {
      KassaRevaluation gain = { kassa_query_int (query, 0), KASSA_REVALUATION_GAIN,
                                kassa_query_int (query, 1) };

      g_array_append_val (gains, gain);
    }
}

GArray *
kassa_gains_load (KassaDb *db, const KassaAccount *account)
{
  GArray *gains = g_array_new (FALSE, FALSE, sizeof (KassaRevaluation));

  for (guint i = 0; account->revaluations && i < account->revaluations->len; i++)
    if (g_array_index (account->revaluations, KassaRevaluation, i).kind == KASSA_REVALUATION_GAIN)
      g_array_append_val (gains, g_array_index (account->revaluations, KassaRevaluation, i));
  if (kassa_account_kind_is_valued (account->kind))
    add_booked_gains (db, account, gains);
  return gains;
}

KassaAmount
kassa_gains_sum_until (GArray *gains, KassaDate date)
{
  return kassa_revaluations_sum_after (gains, 0) - kassa_revaluations_sum_after (gains, date);
}

KassaAmount
kassa_book_sum_gains (KassaBook *book, const KassaAccount *account)
{
  g_autoptr (GArray) gains = kassa_gains_load (kassa_book_get_db (book), account);

  return kassa_gains_sum_until (gains, kassa_date_today ());
}
