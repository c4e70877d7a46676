#include "model/loans/kassa-loan-history.h"

#include "model/kassa-period.h"

#define MAX_CHARGED_PERIODS 12

typedef struct
{
  const KassaLoan *loan;
  KassaLoanEvent *events;
  GHashTable *booked; /* KassaMonth → the KassaAmount of interest that the lender has booked for it */
  GArray *balances;   /* KassaAmount, before each event in the last replay */
} History;

typedef struct
{
  KassaAmount balance;
  KassaMonth charged;  /* the last period whose interest has fallen due, or 0 */
  KassaMonth observed; /* the period of the last balance, or 0 */
  KassaAmount unpaid;  /* interest that has fallen due */
  gboolean is_booked;  /* whether the lender has booked `unpaid` */
} State;

static KassaInterestRate
get_rate (const History *self, KassaMonth period)
{
  return kassa_loan_get_terms (self->loan, kassa_loan_get_due_date (self->loan, period))->rate;
}

static KassaMonth
find_period (const History *self, KassaDate date)
{
  return CLAMP (kassa_loan_find_period (self->loan, date), kassa_date_get_month (KASSA_DATE_MIN),
                kassa_date_get_month (KASSA_DATE_MAX));
}

static void
accrue_interest (const History *self, State *state, KassaMonth period)
{
  KassaMonth since = MAX (state->charged, state->observed);
  const KassaAmount *booked = g_hash_table_lookup (self->booked, GINT_TO_POINTER (period));

  if (period <= state->charged)
    return;
  if (booked || state->is_booked)
    state->unpaid = booked ? *booked : 0;
  for (int i = 0; !booked && i < (since ? MAX (kassa_months_between (since, period), 1) : 1); i++)
    if (!g_hash_table_contains (self->booked, GINT_TO_POINTER (kassa_month_add (period, -i))))
      kassa_amount_add (
          &state->unpaid,
          kassa_interest_for_month (-state->balance, get_rate (self, kassa_month_add (period, -i))), NULL);
  state->is_booked = booked != NULL;
  state->charged = period;
}

static void
apply_event (const History *self, State *state, KassaLoanEvent *event)
{
  KassaMonth period = event->date ? find_period (self, event->date) : 0;

  event->interest = event->adjustment = 0;
  if (event->kind == KASSA_LOAN_EVENT_BALANCE)
    {
      event->adjustment = event->amount - state->balance;
      state->balance = event->amount;
      state->observed = period;
      state->unpaid = period > state->charged ? 0 : state->unpaid;
      return;
    }
  if (event->kind == KASSA_LOAN_EVENT_PAYMENT)
    {
      accrue_interest (self, state, period);
      event->interest = CLAMP (state->unpaid, 0, event->amount);
      event->adjustment = state->is_booked ? 0 : -event->interest;
      state->unpaid -= event->interest;
    }
  else if (event->kind == KASSA_LOAN_EVENT_PRINCIPAL)
    *state = (State){ state->balance, MAX (state->charged, period), state->observed };
  else if (state->balance >= 0)
    state->observed = period;
  kassa_amount_add (&state->balance, event->amount + event->adjustment, NULL);
}

/* Returns the balance after the first `count` events. */
static KassaAmount
replay (const History *self, KassaAmount initial, guint count)
{
  State state = { initial };

  for (guint i = 0; i < count; i++)
    {
      g_array_index (self->balances, KassaAmount, i) = state.balance;
      apply_event (self, &state, &self->events[i]);
    }
  return state.balance;
}

/* The replayed balance grows with the initial one, and interest is between nothing and all of the payments,
 * which bounds a binary search. */
static KassaAmount
solve_initial_balance (const History *self, guint first_balance)
{
  KassaAmount target = self->events[first_balance].amount, low = target, payments = 0;

  for (guint i = 0; i < first_balance; i++)
    {
      kassa_amount_add (&low, -self->events[i].amount, NULL);
      if (self->events[i].kind == KASSA_LOAN_EVENT_PAYMENT)
        kassa_amount_add (&payments, self->events[i].amount, NULL);
    }

  KassaAmount high = low;
  kassa_amount_add (&high, payments, NULL);
  while (low < high)
    {
      KassaAmount middle = low + (high - low) / 2;

      if (replay (self, middle, first_balance) < target)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

static void
find_booked_interest (const History *self, guint event_count)
{
  for (guint i = 0; i < event_count; i++)
    {
      const KassaLoanEvent *charge = &self->events[i];

      if (charge->kind != KASSA_LOAN_EVENT_CHARGE)
        continue;

      KassaMonth period = find_period (self, charge->date);
      KassaAmount monthly =
          kassa_interest_for_month (-g_array_index (self->balances, KassaAmount, i), get_rate (self, period));
      gint64 count = monthly > 0 ? (monthly / 2 - charge->amount) / monthly : 0;

      for (int back = 0; count <= MAX_CHARGED_PERIODS && back < count; back++)
        {
          KassaAmount part = -charge->amount / count + (back == 0 ? -charge->amount % count : 0);

          g_hash_table_insert (self->booked, GINT_TO_POINTER (kassa_month_add (period, -back)),
                               g_memdup2 (&part, sizeof part));
        }
    }
}

void
kassa_loan_history_compute (const KassaLoan *loan, KassaLoanEvent *events, guint event_count)
{
  g_autoptr (GHashTable) booked = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (GArray) balances = g_array_new (FALSE, TRUE, sizeof (KassaAmount));
  const History history = { loan, events, booked, g_array_set_size (balances, event_count) };
  guint first_balance = 0;

  while (events[first_balance].kind != KASSA_LOAN_EVENT_BALANCE)
    first_balance++;
  /* The first replay only estimates the debts that the charges are compared with. */
  replay (&history, solve_initial_balance (&history, first_balance), event_count);
  find_booked_interest (&history, event_count);
  if (g_hash_table_size (booked) > 0)
    replay (&history, solve_initial_balance (&history, first_balance), event_count);
  events[first_balance].adjustment = 0;
}

int
kassa_loan_history_infer_due_day (const KassaLoanEvent *events, guint event_count)
{
  guint counts[32] = { 0 };
  int due_day = 0;

  for (guint i = 0; i < event_count; i++)
    if (events[i].kind <= KASSA_LOAN_EVENT_PRINCIPAL && ++counts[events[i].date % 100] > counts[due_day])
      due_day = events[i].date % 100;
  return due_day;
}
