#include "model/kassa-error.h"
#include "model/loans/kassa-loan-history.h"

#define SEED 16
#define RANDOM_CASE_COUNT 400
#define INSTALMENT(plan, index) (&g_array_index ((plan), KassaInstalment, (index)))
#define EVENT(events, index) (&g_array_index ((events), KassaLoanEvent, (index)))

static const KassaLoanTerms mortgage_terms = { 20270109, 36000, 100000 };
static const KassaLoan mortgage = { &mortgage_terms, 1, 1 };

static void
test_rates (void)
{
  static const char *const invalid[] = { "", "-1", "100.01", "3.12345", "three", "%" };
  KassaInterestRate rate;

  g_assert_true (kassa_interest_rate_parse (" 3,625 % ", &rate, NULL));
  g_assert_cmpint (rate, ==, 36250);
  for (KassaInterestRate value = 0; value <= 1000000; value += 3125)
    {
      g_autofree char *text = kassa_interest_rate_to_string (value);

      g_assert_true (kassa_interest_rate_parse (text, &rate, NULL));
      g_assert_cmpint (rate, ==, value);
    }
  for (guint i = 0; i < G_N_ELEMENTS (invalid); i++)
    g_assert_false (kassa_interest_rate_parse (invalid[i], &rate, NULL));

  /* 1.00 at 6% is exactly half a cent. */
  g_assert_cmpint (kassa_interest_for_month (100, 60000), ==, 1);
  g_assert_cmpint (kassa_interest_for_month (99, 60000), ==, 0);
  g_assert_cmpint (kassa_interest_for_month (-100000, 60000), ==, 0);
  g_assert_cmpint (kassa_interest_for_month (KASSA_AMOUNT_MAX - 3, 1000000), ==, (KASSA_AMOUNT_MAX - 3) / 12);
}

static void
test_known_plan (void)
{
  g_autoptr (GArray) plan =
      kassa_loan_compute_plan (&mortgage, 20000000, 202702, (KassaExtraPayments){ 0 }, NULL);

  g_assert_cmpuint (plan->len, ==, 306);
  g_assert_cmpint (kassa_loan_plan_sum_interest (plan), ==, 10588828);
  g_assert_cmpint (INSTALMENT (plan, 0)->interest, ==, 60000);
  g_assert_cmpint (INSTALMENT (plan, 1)->interest, ==, 59880);
  g_assert_cmpint (INSTALMENT (plan, 305)->date, ==, 20520701);
}

static void
test_endless_plans_are_refused (void)
{
  static const KassaLoanTerms phases[] = { { 20270101, 36000, 60000 }, { 20280101, 36000, 100000 } };
  const KassaExtraPayments none = { 0 };
  g_autoptr (GError) error = NULL;

  g_assert_null (kassa_loan_compute_plan (&(KassaLoan){ phases, 1, 1 }, 20000000, 202702, none, &error));
  g_assert_error (error, KASSA_ERROR, KASSA_ERROR_INVALID);
  g_clear_error (&error);
  g_assert_null (kassa_loan_compute_plan (&(KassaLoan){ &(KassaLoanTerms){ .payment = 1 }, 1, 1 }, 20000000,
                                          202702, none, &error));
  g_assert_error (error, KASSA_ERROR, KASSA_ERROR_LIMIT);

  g_autoptr (GArray) plan =
      kassa_loan_compute_plan (&(KassaLoan){ phases, 2, 1 }, 20000000, 202702, none, NULL);
  g_assert_cmpuint (plan->len, ==, 11 + 306);
}

static KassaLoanTerms
generate_terms (GRand *random, KassaAmount debt)
{
  KassaLoanTerms terms = { 20270101, g_rand_int_range (random, 0, 150000) };

  terms.payment = kassa_interest_for_month (debt, terms.rate) + debt / g_rand_int_range (random, 1, 500) + 1;
  return terms;
}

static void
assert_plan_repays (GArray *plan, KassaAmount debt, KassaAmount payment, KassaAmount once)
{
  for (guint i = 0; i < plan->len; i++)
    {
      const KassaInstalment *instalment = INSTALMENT (plan, i);

      g_assert_cmpint (instalment->balance, ==, debt -= instalment->principal);
      g_assert_true (i == 0 || instalment->date > instalment[-1].date);
      if (i < plan->len - 1)
        g_assert_cmpint (instalment->interest + instalment->principal, ==, payment + (i == 0 ? once : 0));
    }
  g_assert_cmpint (debt, ==, 0);
}

static void
test_plans_end_at_zero (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (SEED);

  for (int i = 0; i < RANDOM_CASE_COUNT; i++)
    {
      KassaAmount debt = g_rand_int_range (random, 1, 90000000);
      KassaLoanTerms terms = generate_terms (random, debt);
      KassaLoan loan = { &terms, 1, g_rand_int_range (random, 1, 32) };
      KassaExtraPayments extra = { g_rand_int_range (random, 0, 50000),
                                   g_rand_int_range (random, 0, 500000) };
      g_autoptr (GArray) regular =
          kassa_loan_compute_plan (&loan, debt, 202702, (KassaExtraPayments){ 0 }, NULL);
      g_autoptr (GArray) faster = kassa_loan_compute_plan (&loan, debt, 202702, extra, NULL);

      assert_plan_repays (regular, debt, terms.payment, 0);
      assert_plan_repays (faster, debt, terms.payment + extra.monthly, extra.once);
      g_assert_cmpuint (faster->len, <=, regular->len);
      g_assert_cmpint (kassa_loan_plan_sum_interest (faster), <=, kassa_loan_plan_sum_interest (regular));
    }
}

/* The payments are up to three days off their due dates, and the only balance is at a random point. */
static void
test_history_reproduces_the_plan (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (SEED);

  for (int i = 0; i < RANDOM_CASE_COUNT / 4; i++)
    {
      KassaAmount debt = g_rand_int_range (random, 1, 90000000);
      KassaLoanTerms terms = generate_terms (random, debt);
      KassaLoan loan = { &terms, 1, g_rand_int_range (random, 1, 32) };
      g_autoptr (GArray) plan =
          kassa_loan_compute_plan (&loan, debt, 202702, (KassaExtraPayments){ 0 }, NULL);
      g_autoptr (GArray) events = g_array_new (FALSE, FALSE, sizeof (KassaLoanEvent));
      guint observed = g_rand_int_range (random, 0, (int) plan->len);

      for (guint j = 0; j < plan->len; j++)
        {
          const KassaInstalment *due = INSTALMENT (plan, j);
          KassaDate date = kassa_date_add_days (due->date, g_rand_int_range (random, -3, 4));
          const KassaLoanEvent pair[] = { { KASSA_LOAN_EVENT_PAYMENT, date, due->interest + due->principal },
                                          { KASSA_LOAN_EVENT_BALANCE, date, -due->balance } };

          g_array_append_vals (events, pair, j == observed ? 2 : 1);
        }
      kassa_loan_history_compute (&loan, EVENT (events, 0), events->len);
      for (guint j = 0; j < plan->len; j++)
        {
          const KassaLoanEvent *payment = EVENT (events, j + (j > observed));

          g_assert_cmpint (payment->interest, ==, INSTALMENT (plan, j)->interest);
          g_assert_cmpint (payment->adjustment, ==, -payment->interest);
        }
    }
}

/* Whatever happens between two balances, the amounts and adjustments lead from the first to the second. */
static void
test_history_conserves_money (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (SEED);

  for (int i = 0; i < RANDOM_CASE_COUNT; i++)
    {
      KassaLoanEvent events[40] = { { KASSA_LOAN_EVENT_BALANCE, 20200101, -20000000 } };
      KassaAmount balance = events[0].amount;

      for (guint j = 1; j < G_N_ELEMENTS (events); j++)
        {
          KassaLoanEventKind kind = g_rand_int_range (random, 0, KASSA_LOAN_EVENT_BALANCE + 1);
          KassaAmount size =
              g_rand_int_range (random, 1, kind == KASSA_LOAN_EVENT_BALANCE ? 20000000 : 200000);

          events[j] =
              (KassaLoanEvent){ kind,
                                kassa_date_add_days (events[j - 1].date, g_rand_int_range (random, 0, 50)),
                                kind <= KASSA_LOAN_EVENT_PRINCIPAL ? size : -size };
        }
      kassa_loan_history_compute (&mortgage, events, G_N_ELEMENTS (events));
      for (guint j = 1; j < G_N_ELEMENTS (events); j++)
        {
          gboolean is_balance = events[j].kind == KASSA_LOAN_EVENT_BALANCE;

          balance += events[j].adjustment + (is_balance ? 0 : events[j].amount);
          g_assert_true (!is_balance || balance == events[j].amount);
          g_assert_cmpint (events[j].interest, >=, 0);
          g_assert_cmpint (events[j].interest, <=,
                           events[j].kind == KASSA_LOAN_EVENT_PAYMENT ? events[j].amount : 0);
        }
    }
}

static void
test_irregular_payments (void)
{
  KassaLoanEvent events[] = {
    { KASSA_LOAN_EVENT_BALANCE, 20270109, -20000000 },
    { KASSA_LOAN_EVENT_PAYMENT, 20270130, 20000 },  /* less than the interest */
    { KASSA_LOAN_EVENT_PAYMENT, 20270202, 80000 },  /* the rest of it */
    { KASSA_LOAN_EVENT_PAYMENT, 20270210, 960000 }, /* an extra payment */
    { KASSA_LOAN_EVENT_PAYMENT, 20270401, 214000 }, /* March was missed */
    { KASSA_LOAN_EVENT_CHARGE, 20270430, -56000 },  /* the lender books May's interest */
    { KASSA_LOAN_EVENT_PAYMENT, 20270501, 100000 },
    { KASSA_LOAN_EVENT_CHARGE, 20270520, -500 }, /* a fee */
    { KASSA_LOAN_EVENT_PAYMENT, 20270601, 100000 },
  };
  const KassaAmount interest[] = { 0, 20000, 40000, 0, 114000, 0, 56000, 0, 56570 };

  kassa_loan_history_compute (&mortgage, events, G_N_ELEMENTS (events));
  for (guint i = 0; i < G_N_ELEMENTS (events); i++)
    {
      g_assert_cmpint (events[i].interest, ==, interest[i]);
      g_assert_cmpint (events[i].adjustment, ==, i == 6 ? 0 : -interest[i]);
    }
  g_assert_cmpint (kassa_loan_history_infer_due_day (events, G_N_ELEMENTS (events)), ==, 1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/loans/rates", test_rates);
  g_test_add_func ("/loans/known-plan", test_known_plan);
  g_test_add_func ("/loans/endless-plans-are-refused", test_endless_plans_are_refused);
  g_test_add_func ("/loans/plans-end-at-zero", test_plans_end_at_zero);
  g_test_add_func ("/loans/history-reproduces-the-plan", test_history_reproduces_the_plan);
  g_test_add_func ("/loans/history-conserves-money", test_history_conserves_money);
  g_test_add_func ("/loans/irregular-payments", test_irregular_payments);
  return g_test_run ();
}
