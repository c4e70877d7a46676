#include "model/kassa-period.h"
#include "model/kassa-rate.h"
#include "model/kassa-recurrence.h"
#include "model/kassa-shares.h"

__extension__ typedef __int128 Wide;

static void
test_one_shared_by_three (void)
{
  KassaShare shares[] = { { .weight = 1 }, { .weight = 1 }, { .weight = 1 } };

  kassa_shares_divide (shares, 3, -100);
  g_assert_cmpint (shares[0].amount, ==, -34);
  g_assert_cmpint (shares[1].amount, ==, -33);
  g_assert_cmpint (shares[2].amount, ==, -33);
}

static void
test_shares_add_up_and_are_fair (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (4);

  for (int round = 0; round < 5000; round++)
    {
      KassaShare shares[8];
      guint n = g_rand_int_range (random, 1, 9);
      KassaAmount total = (KassaAmount) (g_rand_double_range (random, -1, 1) * KASSA_AMOUNT_MAX)
                          / ((KassaAmount) 1 << round % 49);
      KassaAmount sum = 0, weights = 0;

      for (guint i = 0; i < n; i++)
        weights += shares[i].weight = g_rand_int_range (random, 1, round % 2 ? 5 : KASSA_MAX_WEIGHT);
      kassa_shares_divide (shares, n, total);
      for (guint i = 0; i < n; i++)
        {
          Wide off = (Wide) shares[i].amount * weights - (Wide) total * shares[i].weight;

          g_assert_true (ABS (off) < weights);
          sum += shares[i].amount;
        }
      g_assert_cmpint (sum, ==, total);
    }
}

/* The fewest payments, by trying every way for the first open balance to go to another. */
static guint
count_fewest (KassaAmount *balances, guint n)
{
  guint fewest = n;

  if (n == 0)
    return 0;
  if (balances[0] == 0)
    return count_fewest (balances + 1, n - 1);
  for (guint i = 1; i < n; i++)
    {
      balances[i] += balances[0];
      guint count = 1 + count_fewest (balances + 1, n - 1);
      fewest = MIN (fewest, count);
      balances[i] -= balances[0];
    }
  return fewest;
}

static void
test_settling_takes_the_fewest_payments (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (5);

  for (int round = 0; round < 500; round++)
    {
      KassaAmount balances[20] = { 0 };
      guint n = round % 50 == 0 ? 20 : g_rand_int_range (random, 1, 8);

      for (guint i = 1; i < n; i++)
        balances[0] -= balances[i] = g_rand_int_range (random, -6, 7) * (n == 20 ? 1001 : 1) + (n == 20);

      g_autoptr (GArray) payments = kassa_shares_settle (balances, n);
      if (n < 20)
        g_assert_cmpuint (payments->len, ==, count_fewest (balances, n));
      g_assert_cmpuint (payments->len, <, n);
      for (guint i = 0; i < payments->len; i++)
        {
          const KassaPayment *payment = &g_array_index (payments, KassaPayment, i);

          g_assert_cmpint (payment->amount, >, 0);
          balances[payment->from] += payment->amount;
          balances[payment->to] -= payment->amount;
        }
      for (guint i = 0; i < n; i++)
        g_assert_cmpint (balances[i], ==, 0);
    }
}

static void
test_rates (void)
{
  const KassaCurrency *euro = kassa_currency_lookup ("EUR", NULL), *yen = kassa_currency_lookup ("JPY", NULL);
  KassaRate rate;
  KassaAmount amount;

  g_assert_true (kassa_rate_parse ("0,00625", yen, euro, &rate, NULL));
  g_assert_true (kassa_rate_convert (rate, -1604, &amount, NULL));
  g_assert_cmpint (amount, ==, -1003);

  g_autofree char *exact = kassa_rate_to_string (rate, yen, euro);
  g_autofree char *third = kassa_rate_to_string ((KassaRate){ 300, 100 }, euro, euro);
  g_assert_cmpstr (exact, ==, "0.00625");
  g_assert_cmpstr (third, ==, "0.333333");

  g_assert_false (kassa_rate_parse ("0", yen, euro, &rate, NULL));
  g_assert_false (kassa_rate_parse ("-1", yen, euro, &rate, NULL));
  g_assert_false (kassa_rate_parse ("1.0000000000001", yen, euro, &rate, NULL));
  g_assert_false (kassa_rate_convert ((KassaRate){ 1, KASSA_AMOUNT_MAX }, KASSA_AMOUNT_MAX, &amount, NULL));
}

static void
test_span_before (void)
{
  static const KassaDate cases[][4] = {
    { 20270301, 20270331, 20270201, 20270228 },
    { 20270101, 20271231, 20260101, 20261231 },
    { 20270225, 20270324, 20270125, 20270224 },
    { 20270310, 20270319, 20270228, 20270309 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      KassaDate from, to;

      kassa_span_before (cases[i][0], cases[i][1], &from, &to);
      g_assert_cmpint (from, ==, cases[i][2]);
      g_assert_cmpint (to, ==, cases[i][3]);
    }
}

static void
assert_books_on (KassaRecurrence rule, const KassaDate *expected, int n_expected)
{
  for (int i = 0; i < n_expected; i++)
    {
      KassaDate nominal = kassa_recurrence_get_nominal (&rule, i);

      g_assert_cmpint (nominal ? kassa_recurrence_shift (&rule, nominal) : 0, ==, expected[i]);
    }
}

static void
test_recurrence (void)
{
  assert_books_on ((KassaRecurrence){ 20270131, 1, KASSA_UNIT_MONTH },
                   (KassaDate[]){ 20270131, 20270228, 20270331 }, 3);
  assert_books_on ((KassaRecurrence){ 20280131, 1, KASSA_UNIT_MONTH },
                   (KassaDate[]){ 20280131, 20280229, 20280331 }, 3);
  assert_books_on ((KassaRecurrence){ 20270228, 2, KASSA_UNIT_MONTH, .last_day = TRUE },
                   (KassaDate[]){ 20270228, 20270430 }, 2);
  assert_books_on ((KassaRecurrence){ 20280229, 1, KASSA_UNIT_YEAR },
                   (KassaDate[]){ 20280229, 20290228, 20300228, 20310228, 20320229 }, 5);
  /* Clocks in Europe change on 28 March. */
  assert_books_on ((KassaRecurrence){ 20270321, 1, KASSA_UNIT_WEEK, .end = 20270404 },
                   (KassaDate[]){ 20270321, 20270328, 20270404, 0 }, 4);
  assert_books_on ((KassaRecurrence){ 20270501, 1, KASSA_UNIT_MONTH, .weekend = KASSA_WEEKEND_BEFORE },
                   (KassaDate[]){ 20270430, 20270601, 20270701, 20270730 }, 4);
  assert_books_on ((KassaRecurrence){ 20270101, 1, KASSA_UNIT_DAY, .weekend = KASSA_WEEKEND_AFTER },
                   (KassaDate[]){ 20270101, 20270104, 20270104, 20270104 }, 4);
}

static void
test_occurrences_have_slots_of_their_own (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (6);

  for (int round = 0; round < 300; round++)
    {
      KassaRecurrence rule = { kassa_date_add_days (20270101, g_rand_int_range (random, 0, 1500)),
                               g_rand_int_range (random, 1, 4), round % 4, g_rand_boolean (random) };
      KassaDate last_slot = 0;

      for (int i = 0; i < 30; i++)
        {
          KassaDate slot = kassa_recurrence_get_slot (&rule, kassa_recurrence_get_nominal (&rule, i));

          g_assert_cmpint (slot, >, last_slot);
          last_slot = slot;
        }
    }
}

int
main (int argc, char **argv)
{
  g_setenv ("TZ", "Europe/Vienna", TRUE);
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/arithmetic/one-shared-by-three", test_one_shared_by_three);
  g_test_add_func ("/arithmetic/shares-add-up-and-are-fair", test_shares_add_up_and_are_fair);
  g_test_add_func ("/arithmetic/settling-takes-the-fewest-payments", test_settling_takes_the_fewest_payments);
  g_test_add_func ("/arithmetic/rates", test_rates);
  g_test_add_func ("/arithmetic/span-before", test_span_before);
  g_test_add_func ("/arithmetic/recurrence", test_recurrence);
  g_test_add_func ("/arithmetic/occurrences-have-slots-of-their-own",
                   test_occurrences_have_slots_of_their_own);
  return g_test_run ();
}
