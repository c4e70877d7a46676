#include "model/budget/kassa-envelope.h"
#include "model/budget/kassa-target.h"

#define ROUND_COUNT 300

static KassaDate
pick_date (GRand *random, KassaDate from, int day_count)
{
  return kassa_date_add_days (from, g_rand_int_range (random, 0, day_count));
}

static KassaCalendarRule
pick_rule (GRand *random, KassaDate today)
{
  gboolean is_weekly = g_rand_boolean (random);
  KassaCalendarRule rule = {
    .length = { g_rand_int_range (random, 1, is_weekly ? 5 : 3),
                is_weekly ? KASSA_UNIT_WEEK : KASSA_UNIT_MONTH },
    .anchor = pick_date (random, 20250101, 1000),
    .chosen = today,
  };

  rule.from = kassa_calendar_rule_get_next_start (&rule, today);
  return rule;
}

static KassaCalendar *
pick_calendar (GRand *random)
{
  KassaCalendar *calendar = kassa_calendar_new (g_rand_int_range (random, 1, 32));

  for (int count = g_rand_int_range (random, 0, 4); count > 0; count--)
    {
      KassaCalendarRule rule = pick_rule (random, pick_date (random, 20260101, 700));

      kassa_calendar_add_rule (calendar, &rule);
    }
  return calendar;
}

static KassaBudgetPeriod
get_next_period (const KassaCalendar *calendar, KassaBudgetPeriod period)
{
  return kassa_calendar_get_offset_period (calendar, period.first_day, 1);
}

static void
test_periods_partition_the_dates (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (int round = 0; round < ROUND_COUNT; round++)
    {
      g_autoptr (KassaCalendar) calendar = pick_calendar (random);
      KassaBudgetPeriod period = kassa_calendar_get_period (calendar, 20251201);

      for (int count = 1; period.last_day < 20280601; count++)
        {
          KassaBudgetPeriod next = get_next_period (calendar, period);

          g_assert_cmpint (period.first_day, <=, period.last_day);
          g_assert_cmpint (next.first_day, ==, kassa_date_add_days (period.last_day, 1));
          g_assert_cmpint (kassa_calendar_get_period (calendar, period.last_day).first_day, ==,
                           period.first_day);
          g_assert_cmpint (kassa_calendar_count_periods (calendar, 20251201, period.last_day), ==, count);
          period = next;
        }
      g_assert_cmpint (kassa_calendar_get_offset_period (calendar, KASSA_DATE_MIN, -2).first_day, ==,
                       KASSA_DATE_MIN);
      g_assert_cmpint (kassa_calendar_get_offset_period (calendar, KASSA_DATE_MAX, 2).last_day, ==,
                       KASSA_DATE_MAX);
    }
}

static void
test_rules_commute_and_keep_closed_periods (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (2);

  for (int round = 0; round < ROUND_COUNT; round++)
    {
      int payday = g_rand_int_range (random, 1, 32);
      g_autoptr (KassaCalendar) original = kassa_calendar_new (payday);
      g_autoptr (KassaCalendar) first = kassa_calendar_new (payday);
      g_autoptr (KassaCalendar) second = kassa_calendar_new (payday);
      KassaDate today = pick_date (random, 20270101, 365);
      KassaCalendarRule rules[] = { pick_rule (random, today),
                                    pick_rule (random, pick_date (random, today, 40)) };
      KassaDate current_start =
          kassa_calendar_get_period (original, kassa_date_add_days (today, -1)).first_day;

      for (int i = 0; i < 2 && rules[0].from != rules[1].from; i++)
        {
          kassa_calendar_add_rule (first, &rules[i]);
          kassa_calendar_add_rule (second, &rules[1 - i]);
        }
      for (KassaDate date = 20261101; date < 20280401; date = kassa_date_add_days (date, 5))
        {
          KassaBudgetPeriod period = kassa_calendar_get_period (first, date);

          g_assert_cmpint (period.last_day, ==, kassa_calendar_get_period (second, date).last_day);
          if (date < current_start)
            g_assert_cmpint (period.last_day, ==, kassa_calendar_get_period (original, date).last_day);
        }
    }
}

static void
test_amounts_scale_by_length (void)
{
  int month = kassa_period_length_get_weight (KASSA_MONTHLY);
  int fortnight = kassa_period_length_get_weight ((KassaPeriodLength){ 2, KASSA_UNIT_WEEK });

  g_assert_cmpint (kassa_amount_scale_by_weight (52000, month, fortnight), ==, 24000);
  g_assert_cmpint (kassa_amount_scale_by_weight (40000, month, fortnight), ==, 18462);
  g_assert_cmpint (kassa_amount_scale_by_weight (KASSA_AMOUNT_MAX, fortnight, month), ==, KASSA_AMOUNT_MAX);
}

/* All that was put in has been spent, has returned to the unassigned money, or is still held. */
static void
test_envelopes_conserve_money (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (3);

  for (int round = 0; round < ROUND_COUNT; round++)
    {
      KassaEnvelope envelope = { 0 };
      KassaAmount net = 0, returned = 0;
      int first_open = g_rand_int_range (random, 0, 30);

      for (int i = 0; i < 30; i++)
        {
          KassaEnvelopeInput input = { g_rand_int_range (random, 0, 5000),
                                       g_rand_int_range (random, -900, 900),
                                       g_rand_int_range (random, -500, 6000), g_rand_boolean (random),
                                       i >= first_open };

          g_assert_true (kassa_envelope_advance (&envelope, &input, NULL));
          net += input.assigned + input.moved - input.spent;
          g_assert_cmpint (envelope.left + envelope.reserved + returned, ==, net);
          if (!input.rolls_over && (!input.is_open || envelope.left < 0 || envelope.available <= 0))
            returned += envelope.left;
        }
    }
}

/* Assigning what is needed pays each bill in full and collects exactly the amount, whenever the bill is paid.
 */
static void
test_targets_by_date_end_at_zero (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (4);

  for (int round = 0; round < ROUND_COUNT; round++)
    {
      g_autoptr (KassaCalendar) calendar = pick_calendar (random);
      KassaTarget target = { KASSA_TARGET_BY_DATE, g_rand_int_range (random, 100, 500000),
                             pick_date (random, 20260601, 200), 12 };
      int delay = g_rand_int_range (random, -60, 40), due_count = 0;
      KassaDate payment = kassa_date_add_days (target.date, delay), due = target.date;
      KassaTargetCycle cycle = { 0 };
      KassaAmount left = 0, assigned = 0;

      for (KassaBudgetPeriod period = kassa_calendar_get_period (calendar, 20260101); due_count < 4;
           period = get_next_period (calendar, period))
        {
          KassaAmount spent = kassa_budget_period_contains (period, payment) ? target.amount : 0;

          kassa_target_cycle_begin_period (&cycle, &target, period, left);

          KassaAmount needed = kassa_target_cycle_get_needed (&cycle, calendar, period, left);
          assigned += needed;
          left += needed - spent;
          kassa_target_cycle_end_period (&cycle, period, spent);
          payment += spent ? 10000 : 0;
          if (kassa_budget_period_contains (period, due))
            {
              g_assert_cmpint (assigned, ==, ++due_count * target.amount);
              g_assert_true (left == 0 || left == target.amount);
              due += 10000;
            }
        }
    }
}

static void
test_bills_are_paid_in_time (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (5);

  for (int round = 0; round < ROUND_COUNT; round++)
    {
      g_autoptr (KassaCalendar) calendar = pick_calendar (random);
      KassaBill bills[8];
      KassaAmount left = 0;
      guint paid_count = 0;

      for (guint i = 0; i < G_N_ELEMENTS (bills); i++)
        bills[i] = (KassaBill){ pick_date (random, i > 0 ? bills[i - 1].date : 20260101, 120),
                                g_rand_int_range (random, 1, 90000) };
      for (KassaBudgetPeriod period = kassa_calendar_get_period (calendar, 20260101);
           paid_count < G_N_ELEMENTS (bills); period = get_next_period (calendar, period))
        {
          left += kassa_bills_get_needed (bills + paid_count, G_N_ELEMENTS (bills) - paid_count, calendar,
                                          period, left);
          while (paid_count < G_N_ELEMENTS (bills) && bills[paid_count].date <= period.last_day)
            left -= bills[paid_count++].amount;
          g_assert_cmpint (left, >=, 0);
        }
      g_assert_cmpint (left, ==, 0);
    }
}

static void
test_funding_conserves_money_and_follows_priority (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (6);

  for (int round = 0; round < ROUND_COUNT; round++)
    {
      KassaFundingRequest requests[6];
      KassaAmount available = g_rand_int_range (random, -500, 4000), lacking = 0, granted = 0;

      for (guint i = 0; i < G_N_ELEMENTS (requests); i++)
        requests[i] =
            (KassaFundingRequest){ g_rand_int_range (random, 0, 3), pick_date (random, 20270101, 90),
                                   g_rand_int_range (random, 0, 1000) };
      kassa_funding_distribute (requests, G_N_ELEMENTS (requests), available);
      for (const KassaFundingRequest *a = requests; a < requests + G_N_ELEMENTS (requests); a++)
        {
          lacking += a->lacking;
          granted += a->granted;
          for (const KassaFundingRequest *b = requests; b < requests + G_N_ELEMENTS (requests); b++)
            if (a->granted < a->lacking
                && (a->priority == b->priority
                        ? a->due < b->due
                        : a->priority == KASSA_PRIORITY_HIGH || b->priority == KASSA_PRIORITY_LOW))
              g_assert_cmpint (b->granted, ==, 0);
        }
      g_assert_cmpint (granted, ==, CLAMP (available, 0, lacking));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/calendar/periods-partition-the-dates", test_periods_partition_the_dates);
  g_test_add_func ("/calendar/rules-commute-and-keep-closed-periods",
                   test_rules_commute_and_keep_closed_periods);
  g_test_add_func ("/calendar/amounts-scale-by-length", test_amounts_scale_by_length);
  g_test_add_func ("/envelope/conserves-money", test_envelopes_conserve_money);
  g_test_add_func ("/target/by-date-ends-at-zero", test_targets_by_date_end_at_zero);
  g_test_add_func ("/target/bills-are-paid-in-time", test_bills_are_paid_in_time);
  g_test_add_func ("/target/funding-conserves-money-and-follows-priority",
                   test_funding_conserves_money_and_follows_priority);
  return g_test_run ();
}
