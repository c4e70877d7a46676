#include "model/forecast/kassa-trials.h"
#include "model/kassa-period.h"

#define TODAY 20270110
#define CASE_COUNT 300
#define CATEGORY 7
#define POINT(points, index) g_array_index ((points), KassaForecastPoint, (index))

static KassaDate
get_date (int days_from_today)
{
  return kassa_date_add_days (TODAY, days_from_today);
}

static void
test_projection_conserves_money (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (int i = 0; i < CASE_COUNT; i++)
    {
      int last_index = g_rand_int_range (random, 0, 800);
      KassaAmount expected = g_rand_int_range (random, -100000, 100000);
      g_autoptr (KassaProjection) projection = kassa_projection_new (TODAY, get_date (last_index), expected);

      for (int j = 0; j < 30; j++)
        {
          KassaAmount amount = g_rand_int_range (random, -50000, 50000);
          int until = g_rand_int_range (random, -20, last_index + 1);

          if (j % 2)
            kassa_projection_add (projection, get_date (until), amount);
          else
            kassa_projection_add_evenly (
                projection,
                kassa_projection_get_span (projection, get_date (until - g_rand_int_range (random, 0, 40)),
                                           get_date (until)),
                amount);
          expected += amount;
        }
      kassa_projection_add (projection, get_date (last_index + 1), 12345);

      g_autoptr (GArray) points = kassa_projection_list_points (projection);
      KassaForecastPoint lowest = kassa_points_find_lowest (points);
      g_assert_cmpint (points->len, ==, last_index + 1);
      g_assert_cmpint (POINT (points, last_index).date, ==, get_date (last_index));
      g_assert_cmpint (POINT (points, last_index).balance, ==, expected);
      for (guint j = 0; j < points->len; j++)
        g_assert_cmpint (POINT (points, j).balance, >=,
                         lowest.balance + (POINT (points, j).date < lowest.date));
    }
}

static void
test_projection_reports_overflow (void)
{
  g_autoptr (KassaProjection) projection = kassa_projection_new (TODAY, get_date (1), G_MAXINT64);

  kassa_projection_add (projection, get_date (1), 1);
  g_array_unref (kassa_projection_list_points (projection));
  g_assert_true (projection->overflowed);
}

/* The everyday spending that remains of 24 monthly allowances, given a bill every `interval_months`. */
static KassaAmount
sum_after_deduction (KassaAmount allowance, KassaAmount bill, int interval_months)
{
  g_autoptr (GArray) allowances = g_array_new (FALSE, FALSE, sizeof (KassaAllowance));
  g_autoptr (GArray) bills = g_array_new (FALSE, FALSE, sizeof (KassaScheduledAmount));
  KassaRecurrence rule = { TODAY, interval_months, KASSA_UNIT_MONTH };
  KassaAmount sum = 0;

  for (int i = 0; i < 24; i++)
    {
      KassaMonth month = kassa_month_add (202701, i);
      KassaScheduledAmount element = { month * 100 + 1 + i, CATEGORY, .amount = -bill,
                                       .interval_days = kassa_recurrence_get_interval_days (&rule) };

      g_array_append_vals (allowances,
                           &(KassaAllowance){ CATEGORY, kassa_month_first_day (month),
                                              kassa_month_last_day (month), allowance },
                           1);
      if ((i + 1) % interval_months == 0)
        g_array_append_val (bills, element);
      element.category = CATEGORY + 1;
      g_array_append_val (bills, element);
    }
  kassa_allowances_deduct_bills (allowances, bills);
  for (guint i = 0; i < allowances->len; i++)
    {
      g_assert_cmpint (g_array_index (allowances, KassaAllowance, i).amount, >=, 0);
      sum += g_array_index (allowances, KassaAllowance, i).amount;
    }
  return sum;
}

static void
test_no_bill_counts_twice (void)
{
  static const int intervals[] = { 1, 2, 3, 6, 12 };
  g_autoptr (GRand) random = g_rand_new_with_seed (2);

  g_assert_cmpint (sum_after_deduction (9500, 114000, 12), ==, 0);
  for (int i = 0; i < CASE_COUNT; i++)
    {
      int interval = intervals[i % G_N_ELEMENTS (intervals)];
      KassaAmount allowance = g_rand_int_range (random, 1, 50000);
      KassaAmount monthly_share = g_rand_int_range (random, 1, 50000) / (1 + i % 7) + 1;

      g_assert_cmpint (sum_after_deduction (allowance, monthly_share * interval, interval), ==,
                       24 * MAX (allowance - monthly_share, 0));
    }
}

/* The reference for kassa_trials_judge(), with one trial. */
static gboolean
trial_fits (KassaTrial trial, GArray *baseline, int until_index)
{
  g_autoptr (GArray) points = g_array_copy (baseline);
  int first = kassa_date_days_between (TODAY, trial.date);

  kassa_trials_apply (&trial, 1, points);
  for (int i = first; i <= MAX (until_index, first + KASSA_TRIAL_LOOKAHEAD_DAYS); i++)
    if (POINT (points, i).balance < 0)
      return FALSE;
  return TRUE;
}

static void
test_verdict_names_the_earliest_date (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (3);
  int until_index = 200, fitting_count = 0, delayed_count = 0;

  for (int i = 0; i < 60; i++)
    {
      g_autoptr (KassaProjection) projection = kassa_projection_new (
          TODAY, get_date (until_index + KASSA_TRIAL_LOOKAHEAD_DAYS), g_rand_int_range (random, 0, 300000));
      KassaTrial trial = { -g_rand_int_range (random, 1, 400000) / (i % 2 ? 6 : 1),
                           get_date (g_rand_int_range (random, 0, 90)), i % 2, i % 4 == 1 ? 6 : 0 };

      for (int day = 0; day < projection->day_count; day++)
        kassa_projection_add (projection, get_date (day),
                              day % 30 == 15 ? 200000 : -g_rand_int_range (random, 0, 11000));

      g_autoptr (GArray) points = kassa_projection_list_points (projection);
      KassaVerdict verdict = kassa_trials_judge (&trial, 1, points, get_date (until_index), 0);
      KassaDate expected = 0;

      g_assert_cmpint (verdict.fits, ==, trial_fits (trial, points, until_index));
      for (int day = verdict.fits ? 0 : kassa_date_days_between (TODAY, trial.date);
           day <= until_index && !expected; day++)
        {
          trial.date = get_date (day);
          expected = trial_fits (trial, points, until_index) ? trial.date : 0;
        }
      g_assert_cmpint (verdict.earliest_date, ==, expected);
      fitting_count += verdict.fits;
      delayed_count += !verdict.fits && expected;
    }
  g_assert_cmpint (fitting_count, >, 5);
  g_assert_cmpint (delayed_count, >, 5);
}

static void
test_trials_add_up (void)
{
  g_autoptr (KassaProjection) projection = kassa_projection_new (TODAY, 20271231, 0);
  g_autoptr (GArray) points = kassa_projection_list_points (projection);
  const KassaTrial trials[] = { { -1000, 20270131, 1, 3 }, { 50, 20270301, 3, 0 }, { -7, 20271231 } };

  kassa_trials_apply (trials, G_N_ELEMENTS (trials), points);
  g_assert_cmpint (POINT (points, kassa_date_days_between (TODAY, 20270228)).balance, ==, -2000);
  g_assert_cmpint (POINT (points, points->len - 1).balance, ==, -3000 + 200 - 7);
}

static void
test_yearly_amounts (void)
{
  g_assert_cmpint (
      kassa_recurrence_get_yearly_amount (&(KassaRecurrence){ TODAY, 2, KASSA_UNIT_WEEK }, -1000), ==,
      -26000);
  g_assert_cmpint (
      kassa_recurrence_get_yearly_amount (&(KassaRecurrence){ TODAY, 3, KASSA_UNIT_MONTH }, 5508), ==, 22032);
  g_assert_cmpint (kassa_recurrence_get_yearly_amount (&(KassaRecurrence){ TODAY, 2, KASSA_UNIT_YEAR }, -101),
                   ==, -51);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/projection/conserves-money", test_projection_conserves_money);
  g_test_add_func ("/projection/reports-overflow", test_projection_reports_overflow);
  g_test_add_func ("/projection/no-bill-counts-twice", test_no_bill_counts_twice);
  g_test_add_func ("/projection/yearly-amounts", test_yearly_amounts);
  g_test_add_func ("/trials/add-up", test_trials_add_up);
  g_test_add_func ("/trials/earliest-date", test_verdict_names_the_earliest_date);
  return g_test_run ();
}
