/* Measures the detection of recurring payments on generated households. KASSA_FIRST_SEED and KASSA_SEED_COUNT
 * choose other households, and with --verbose each error is printed. */

#include "model/forecast/kassa-series.h"
#include "model/kassa-period.h"

#define MIN_PERCENT 95

typedef struct
{
  const char *kind;
  int every;
  KassaUnit unit;
  KassaAmount amount;
  int variation_percent;
  /* Set by add_series(). */
  gboolean is_active, is_optional;
  KassaDate next_date;
  KassaAmount base_amount;
} Truth;

typedef struct
{
  int true_count, false_count, missed_count;
} Tally;

/* The household, and the payee that is being generated. */
typedef struct
{
  GRand *random;
  KassaDate first_date, today;
  GArray *payments, *truths;
  const char *noise_kind;
  Tally *tally;
} Generator;

static int
draw_int (const Generator *self, int minimum, int maximum)
{
  return g_rand_int_range (self->random, minimum, maximum + 1);
}

static gboolean
draw_chance (const Generator *self, int percent)
{
  return draw_int (self, 0, 99) < percent;
}

/* A payment's `booking` is the number of its Truth, or 0 for noise. */
static void
add_payment (Generator *self, KassaDate date, KassaAmount amount, guint truth_number)
{
  if (date >= self->first_date && date <= self->today)
    g_array_append_vals (self->payments, &(KassaDatedPayment){ date, amount, truth_number }, 1);
}

/* Each series may shift on weekends, arrive late, skip a date, rise in price, have begun late or have
 * stopped. */
static void
add_series (Generator *self, Truth truth)
{
  KassaRecurrence rule = { kassa_date_add_days (self->first_date, -draw_int (self, 10, 375)), truth.every,
                           truth.unit,
                           .weekend =
                               truth.unit == KASSA_UNIT_WEEK ? KASSA_WEEKEND_KEEP : draw_int (self, 0, 2) };
  int interval = kassa_recurrence_get_interval_days (&rule), payment_count = 0;
  int history_days = kassa_date_days_between (self->first_date, self->today);
  int max_delay = interval < 28 ? draw_int (self, 0, 1) : draw_chance (self, 35) ? draw_int (self, 1, 4) : 0;
  KassaDate begin =
      draw_chance (self, 15) ? kassa_date_add_days (self->today, -draw_int (self, 100, 300)) : 0;
  KassaDate end = draw_chance (self, 12)
                      ? kassa_date_add_days (self->today, -interval - draw_int (self, 45, 150))
                      : KASSA_DATE_MAX;
  KassaDate rise = draw_chance (self, 40)
                       ? kassa_date_add_days (self->today, -draw_int (self, 0, history_days))
                       : KASSA_DATE_MAX;
  int rise_percent = draw_int (self, 2, 22), skip_percent = interval < 40 && draw_chance (self, 30) ? 8 : 0;

  for (int i = 0; !truth.next_date; i++)
    {
      KassaDate date =
          kassa_recurrence_shift (&rule, kassa_date_add_days (kassa_recurrence_get_nominal (&rule, i),
                                                              draw_int (self, 0, max_delay)));
      KassaAmount amount = truth.amount * (100 + (date >= rise ? rise_percent : 0)) / 100;

      if (date > self->today)
        truth.next_date = date;
      else if (date >= MAX (begin, self->first_date) && date <= end && !draw_chance (self, skip_percent))
        {
          truth.base_amount = amount;
          add_payment (
              self, date,
              amount
                  + amount * draw_int (self, -100 * truth.variation_percent, 100 * truth.variation_percent)
                        / 10000,
              self->truths->len + 1);
          payment_count++;
        }
    }
  /* A series is expected from its third payment on, and a yearly one from its second. Before that it may be
   * found. */
  truth.is_active = end == KASSA_DATE_MAX;
  truth.is_optional = payment_count < (truth.unit == KASSA_UNIT_YEAR ? 2 : 3);
  g_array_append_val (self->truths, truth);
}

static void
add_purchases (Generator *self, const char *kind, int min_gap_days, int max_gap_days, int minimum,
               int maximum, int step)
{
  self->noise_kind = kind;
  for (KassaDate date = kassa_date_add_days (self->first_date, draw_int (self, 0, max_gap_days));
       date <= self->today; date = kassa_date_add_days (date, draw_int (self, min_gap_days, max_gap_days)))
    add_payment (self, date, -(KassaAmount) draw_int (self, minimum / step, maximum / step) * step, 0);
}

static int
compare_payments (gconstpointer first, gconstpointer second)
{
  return ((const KassaDatedPayment *) first)->date - ((const KassaDatedPayment *) second)->date;
}

/* The interval must be exact, the amount within the series' variation, and the next date within five days. */
static gboolean
is_correct (const Generator *self, const KassaSeries *series, const Truth *truth)
{
  KassaDate next_date = kassa_recurrence_shift (&series->rule, series->next_nominal);
  int interval = kassa_recurrence_get_interval_days (&series->rule);
  int date_error = ABS (kassa_date_days_between (next_date, truth->next_date));
  /* Around today, either of two consecutive dates can be the next. */
  gboolean is_near_today = kassa_date_days_between (self->today, MIN (next_date, truth->next_date)) <= 5;

  return truth->is_active && series->rule.every == truth->every && series->rule.unit == truth->unit
         && ABS (series->amount - truth->base_amount) * 100
                <= ABS (truth->base_amount) * (truth->variation_percent ? truth->variation_percent + 20 : 0)
         && (date_error <= 5 || (is_near_today && ABS (date_error - interval) <= 6));
}

static void
evaluate_payee (Generator *self)
{
  g_array_sort (self->payments, compare_payments);
  g_autoptr (GArray) found = kassa_series_detect (self->payments, self->today, self->today);

  for (guint i = 0; i < found->len; i++)
    {
      const KassaSeries *series = &g_array_index (found, KassaSeries, i);
      Truth *truth = series->last_payment.booking
                         ? &g_array_index (self->truths, Truth, series->last_payment.booking - 1)
                         : NULL;

      if (series->stopped)
        continue;
      if (truth && is_correct (self, series, truth))
        {
          self->tally->true_count++;
          truth->is_active = FALSE;
          continue;
        }
      self->tally->false_count++;
      if (g_test_verbose ())
        g_print ("false: %s, every %d %s, varies %d, count %d\n", truth ? truth->kind : self->noise_kind,
                 series->rule.every, kassa_unit_names[series->rule.unit], series->varies,
                 series->payment_count);
    }
  for (guint i = 0; i < self->truths->len; i++)
    {
      const Truth *truth = &g_array_index (self->truths, Truth, i);

      self->tally->missed_count += truth->is_active && !truth->is_optional;
      if (g_test_verbose () && truth->is_active && !truth->is_optional)
        g_print ("missed: %s, %u payments, %u series found\n", truth->kind, self->payments->len, found->len);
    }
  g_array_set_size (self->payments, 0);
  g_array_set_size (self->truths, 0);
}

static void
add_subscription (Generator *self, const char *kind)
{
  add_series (self, (Truth){ kind, 1, KASSA_UNIT_MONTH, -(draw_int (self, 1, 25) * 100 - 1) });
}

static void
generate_bills (Generator *self)
{
  const struct
  {
    Truth truth;
    int max_count;
  } kinds[] = {
    { { "rent", 1, KASSA_UNIT_MONTH, -90000 }, 2 },
    { { "salary", 1, KASSA_UNIT_MONTH, 250000 }, 1 },
    { { "varying salary", 1, KASSA_UNIT_MONTH, 250000, 10 }, 1 },
    { { "wages", 2, KASSA_UNIT_WEEK, 120000, 12 }, 1 },
    { { "subscription", 1, KASSA_UNIT_MONTH, -1200 }, 6 },
    { { "foreign subscription", 1, KASSA_UNIT_MONTH, -1200, 2 }, 1 },
    { { "utility", 1, KASSA_UNIT_MONTH, -8000, 30 }, 3 },
    { { "water", 3, KASSA_UNIT_MONTH, -12000, 20 }, 1 },
    { { "quarterly fee", 3, KASSA_UNIT_MONTH, -5500 }, 2 },
    { { "half-yearly insurance", 6, KASSA_UNIT_MONTH, -25000 }, 1 },
    { { "yearly insurance", 1, KASSA_UNIT_YEAR, -40000 }, 4 },
    { { "weekly lesson", 1, KASSA_UNIT_WEEK, -2500 }, 1 },
    { { "cleaner", 2, KASSA_UNIT_WEEK, -6000 }, 1 },
    { { "prepaid phone", 4, KASSA_UNIT_WEEK, -1000 }, 1 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++)
    for (int count = draw_int (self, 0, kinds[i].max_count); count > 0; count--)
      {
        Truth truth = kinds[i].truth;

        truth.amount = truth.amount * draw_int (self, 500, 1500) / 1000;
        add_series (self, truth);
        evaluate_payee (self);
      }

  for (int count = draw_int (self, 2, 4); count > 0; count--)
    add_subscription (self, "app store");
  if (draw_chance (self, 50))
    add_purchases (self, "app purchase", 5, 120, 99, 1999, 50);
  evaluate_payee (self);

  if (draw_chance (self, 70))
    add_subscription (self, "shop membership");
  else
    add_series (self, (Truth){ "yearly shop membership", 1, KASSA_UNIT_YEAR, -8990 });
  add_purchases (self, "online order", 1, draw_int (self, 10, 50), 500, 12000, 1);
  evaluate_payee (self);

  add_series (self,
              (Truth){ "power at one supplier", 1, KASSA_UNIT_MONTH, -draw_int (self, 4000, 9000), 15 });
  add_series (self,
              (Truth){ "gas at one supplier", 1, KASSA_UNIT_MONTH, -draw_int (self, 12000, 20000), 15 });
  evaluate_payee (self);
}

static void
generate_noise (Generator *self)
{
  const struct
  {
    const char *kind;
    int max_count, min_gap_days, max_gap_days, minimum, maximum, step;
  } kinds[] = {
    { "weekly groceries", 2, 7, 7, 4000, 14000, 1 },
    { "groceries", 3, 1, 9, 500, 9000, 1 },
    { "fuel", 2, 10, 20, 4000, 8000, 1 },
    { "coffee", 2, 1, 6, 350, 350, 1 },
    { "lunch", 2, 1, 12, 700, 1100, 100 },
    { "haircut", 2, 24, 50, 2800, 2800, 1 },
    { "cash machine", 2, 5, 40, 5000, 15000, 5000 },
    { "restaurant", 8, 7, 120, 2500, 9000, 10 },
    { "pharmacy", 4, 3, 70, 400, 4000, 1 },
    { "rare shop", 40, 20, 700, 1000, 20000, 1 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++)
    for (int count = draw_int (self, kinds[i].max_count / 2, kinds[i].max_count); count > 0; count--)
      {
        add_purchases (self, kinds[i].kind, kinds[i].min_gap_days, kinds[i].max_gap_days, kinds[i].minimum,
                       kinds[i].maximum, kinds[i].step);
        evaluate_payee (self);
      }
}

static guint32
get_setting (const char *variable, guint32 default_value)
{
  return g_getenv (variable) ? (guint32) g_ascii_strtoull (g_getenv (variable), NULL, 10) : default_value;
}

static void
test_precision_and_recall (void)
{
  guint32 first_seed = get_setting ("KASSA_FIRST_SEED", 1), seed_count = get_setting ("KASSA_SEED_COUNT", 60);
  g_autoptr (GArray) payments = g_array_new (FALSE, FALSE, sizeof (KassaDatedPayment));
  g_autoptr (GArray) truths = g_array_new (FALSE, FALSE, sizeof (Truth));
  Tally tally = { 0 };

  for (guint32 seed = first_seed; seed < first_seed + seed_count; seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      Generator generator = { random, .payments = payments, .truths = truths, .tally = &tally };

      generator.today = kassa_date_add_days (20270101, draw_int (&generator, 0, 1460));
      generator.first_date = kassa_date_add_days (
          generator.today, -draw_int (&generator, 180, 30 * KASSA_SERIES_HISTORY_MONTHS));
      generate_bills (&generator);
      generate_noise (&generator);
    }
  g_test_message ("%d correct, %d false, %d missed: precision %.1f%%, recall %.1f%%", tally.true_count,
                  tally.false_count, tally.missed_count,
                  100.0 * tally.true_count / (tally.true_count + tally.false_count),
                  100.0 * tally.true_count / (tally.true_count + tally.missed_count));
  g_assert_cmpint (100 * tally.true_count, >=, MIN_PERCENT * (tally.true_count + tally.false_count));
  g_assert_cmpint (100 * tally.true_count, >=, MIN_PERCENT * (tally.true_count + tally.missed_count));
}

/* The only series in `count` payments by `rule`, of which the last `raised_count` cost 12.99 instead of 9.99.
 */
static KassaSeries
detect_single_series (KassaRecurrence rule, int count, int raised_count, KassaDate today)
{
  g_autoptr (GArray) payments = g_array_new (FALSE, FALSE, sizeof (KassaDatedPayment));

  for (int i = 0; i < count; i++)
    g_array_append_vals (
        payments,
        &(KassaDatedPayment){ kassa_recurrence_shift (&rule, kassa_recurrence_get_nominal (&rule, i)),
                              i < count - raised_count ? -999 : -1299 },
        1);

  g_autoptr (GArray) found = kassa_series_detect (payments, today, today);
  g_assert_cmpuint (found->len, ==, 1);
  return g_array_index (found, KassaSeries, 0);
}

static void
test_series_details (void)
{
  KassaRecurrence rule = { 20260101, 1, KASSA_UNIT_MONTH, .weekend = KASSA_WEEKEND_BEFORE };
  KassaSeries series = detect_single_series (rule, 11, 2, 20261110);

  g_assert_cmpint (series.next_nominal, ==, 20261201);
  g_assert_cmpint (series.rule.weekend, ==, KASSA_WEEKEND_BEFORE);
  g_assert_cmpint (series.amount, ==, -1299);
  g_assert_cmpint (series.previous_amount, ==, -999);
  g_assert_cmpint (series.change_date, ==, 20261001);
  g_assert_false (series.stopped);
  g_assert_true (detect_single_series (rule, 11, 0, 20270110).stopped);

  rule = (KassaRecurrence){ 20260830, 1, KASSA_UNIT_MONTH };
  g_assert_cmpint (detect_single_series (rule, 7, 0, 20270305).next_nominal, ==, 20270330);
  rule.last_day = TRUE;
  g_assert_cmpint (detect_single_series (rule, 7, 0, 20270305).next_nominal, ==, 20270331);
}

static void
test_long_weekly_series (void)
{
  for (int variation = 0; variation <= 100; variation += 100)
    {
      g_autoptr (GArray) payments = g_array_new (FALSE, FALSE, sizeof (KassaDatedPayment));

      /* Holidays delay the two fixed payments before the newest by four days. */
      for (int week = 110; week >= 0; week--)
        {
          KassaDatedPayment payment = {
            kassa_date_add_days (20270107, (variation == 0 && (week == 1 || week == 2) ? 4 : 0) - 7 * week),
            -1700 - week % 3 * variation
          };

          g_array_append_val (payments, payment);
        }

      g_autoptr (GArray) found = kassa_series_detect (payments, 20270112, 20270112);
      g_assert_cmpuint (found->len, ==, 1);
      g_assert_false (g_array_index (found, KassaSeries, 0).stopped);
      g_assert_cmpint (g_array_index (found, KassaSeries, 0).next_nominal, ==, 20270114);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/series/details", test_series_details);
  g_test_add_func ("/series/long-weekly-series", test_long_weekly_series);
  g_test_add_func ("/series/precision-and-recall", test_precision_and_recall);
  return g_test_run ();
}
