#include "store/balances/kassa-loan-interest.h"

#include "model/loans/kassa-loan-history.h"
#include "store/balances/kassa-loan-terms.h"

/* A booking's side in the loan's account. */
typedef struct
{
  KassaLoanEvent event;
  KassaKey booking;
  guint next_balance; /* the index of the first balance from which on all include it */
} Entry;

static KassaLoanEventKind
classify_side (const KassaRecord *record, const KassaBooking *booking, int index)
{
  if (KASSA_GET (record->fields, booking, adjustment))
    return KASSA_LOAN_EVENT_OTHER;
  if (booking->sides[index].amount > 0)
    return kassa_booking_has_transfer_parts (booking) ? KASSA_LOAN_EVENT_PRINCIPAL : KASSA_LOAN_EVENT_PAYMENT;
  return booking->n_sides == 1 ? KASSA_LOAN_EVENT_CHARGE : KASSA_LOAN_EVENT_OTHER;
}

static gboolean
includes_side (KassaDb *db, const KassaLoanBalance *balance, const char *booking, const KassaDaySum *sum)
{
  const KassaObservation *observation = balance->observation;

  if (observation->source == KASSA_SOURCE_OPENING)
    return sum->day <= observation->date;
  if (sum->after == observation->key)
    return kassa_balance_has_held_amount (db, observation->id.text, booking);
  return kassa_observation_includes (observation, sum)
         && !(balance->has_later_bookings && kassa_observation_shares_day (observation, sum));
}

static int
compare_by_next_balance (gconstpointer a, gconstpointer b)
{
  return (int) ((const Entry *) a)->next_balance - (int) ((const Entry *) b)->next_balance;
}

static GArray *
load_entries (KassaDb *db, const char *account, GArray *balances)
{
  GArray *entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  /* `postings` is ordered by day, so the account's days spare a scan of it. */
  g_autoptr (KassaQuery) sides = kassa_db_query (
      db,
      "SELECT booking, side FROM postings WHERE account = ?1 AND day IN (SELECT day FROM account_days"
      "  WHERE account IN (SELECT ?1 UNION SELECT key FROM aliases WHERE root = ?1))"
      " ORDER BY day, position, booking, side",
      DB_KEY (account));

  while (kassa_query_next (sides))
    {
      g_autoptr (KassaRecord) record =
          kassa_record_load_by_key (db, KASSA_RECORD_BOOKING, kassa_query_int (sides, 0));
      int index = kassa_query_int (sides, 1);

      if (!record)
        continue;

      KassaBooking booking = kassa_booking_view (record->fields);
      KassaDaySum sum = kassa_day_sum_from_side (record->id.text, record->fields, &booking, index);
      Entry entry = { { classify_side (record, &booking, index), sum.day, sum.amount },
                      kassa_query_int (sides, 0),
                      balances->len };

      while (entry.next_balance > 0
             && includes_side (db, &g_array_index (balances, KassaLoanBalance, entry.next_balance - 1),
                               record->id.text, &sum))
        entry.next_balance--;
      g_array_append_val (entries, entry);
    }
  g_array_sort (entries, compare_by_next_balance);
  return entries;
}

static GArray *
list_events (KassaDb *db, GArray *entries, GArray *balances)
{
  GArray *events = g_array_new (FALSE, FALSE, sizeof (KassaLoanEvent));
  KassaAmount booked = 0;

  for (guint i = 0, next_entry = 0; i <= balances->len; i++)
    {
      for (; next_entry < entries->len && g_array_index (entries, Entry, next_entry).next_balance == i;
           next_entry++)
        {
          g_array_append_val (events, g_array_index (entries, Entry, next_entry).event);
          kassa_db_add (db, &booked, g_array_index (entries, Entry, next_entry).event.amount);
        }
      if (i == balances->len)
        break;

      const KassaLoanBalance *balance = &g_array_index (balances, KassaLoanBalance, i);
      KassaLoanEvent event = { KASSA_LOAN_EVENT_BALANCE, balance->observation->date, balance->opening };

      kassa_db_add (db, &event.amount, booked);
      g_array_append_val (events, event);
    }
  return events;
}

void
kassa_loan_interest_derive (KassaDb *db, const char *account, GArray *terms, GArray *balances,
                            KassaBalanceResult *result)
{
  g_autoptr (GArray) entries = load_entries (db, account, balances);
  g_autoptr (GArray) event_array = list_events (db, entries, balances);
  g_autoptr (GArray) values = kassa_loan_terms_list_values (terms);
  KassaLoanEvent *events = &g_array_index (event_array, KassaLoanEvent, 0);
  KassaLoan loan = { &g_array_index (values, KassaLoanTerms, 0), values->len,
                     g_array_index (terms, KassaStoredTerms, terms->len - 1).due_day };
  gboolean is_off_budget = kassa_db_get_int (db, "SELECT ? IN off_budget", DB_KEY (account));

  if (!loan.due_day)
    loan.due_day = kassa_loan_history_infer_due_day (events, event_array->len);
  loan.due_day = MAX (loan.due_day, 1);
  kassa_loan_history_compute (&loan, events, event_array->len);

  for (guint i = 0, next_entry = 0; i < event_array->len; i++)
    {
      const KassaLoanEvent *event = &events[i];
      gboolean is_balance = event->kind == KASSA_LOAN_EVENT_BALANCE;
      KassaRevaluation revaluation = { event->date,
                                       is_balance ? KASSA_REVALUATION_CORRECTION : KASSA_REVALUATION_INTEREST,
                                       event->adjustment };

      if (revaluation.amount != 0)
        g_array_append_val (result->revaluations, revaluation);
      if (is_balance)
        continue;

      const Entry *entry = &g_array_index (entries, Entry, next_entry++);
      KassaLoanPayment payment = { event->date, entry->booking, event->amount, event->interest };

      if (entry->next_balance == balances->len)
        kassa_db_add (db, &result->opening, event->adjustment);
      if (is_off_budget || event->adjustment != 0)
        payment.category =
            g_array_index (terms, KassaStoredTerms, kassa_loan_get_terms (&loan, event->date) - loan.terms)
                .category;
      if (event->kind <= KASSA_LOAN_EVENT_PRINCIPAL)
        g_array_append_val (result->payments, payment);
    }
}
