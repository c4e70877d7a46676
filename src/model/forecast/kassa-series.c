/* A chain is built backwards from one payment, with one slot for each earlier date of a cadence. The
 * plausible chain with the highest score takes its payments, and the search repeats on the rest. */

#include "model/forecast/kassa-series.h"

#include "model/kassa-period.h"

/* Every week of the history, so that an older part of a series cannot outscore the whole. */
#define MAX_CHAIN_LENGTH 120
#define MAX_SERIES_COUNT 16
/* A series that ended longer ago than this, beyond its interval, is of no interest. */
#define MAX_STOPPED_DAYS 250
/* Bounds the work for a payee with many payments a day. */
#define MAX_SLOT_CANDIDATES 40
/* A group's payments are indexed by this many ranges of days at most. */
#define MAX_BUCKET_COUNT 1024
#define MONTH_COUNT ((KASSA_DATE_MAX / 10000 - KASSA_DATE_MIN / 10000 + 1) * 12)
/* A chain of varying amounts below this length is plausible only among few other payments. */
#define LONG_VARYING_LENGTH 6
#define MAX_RECENT_PAYMENTS 14
#define MAX_ANCHOR_COUNT 120
/* A chain ends when its score has dropped this far below its maximum. */
#define MAX_SCORE_DROP 26

/* The search for the payment before the newest ends with the first slot that is further away. */
#define MAX_FIRST_GAP_DAYS 70

#define SCORE_EQUAL_AMOUNT 16
#define SCORE_VARYING_AMOUNT 12
#define SCORE_PRICE_CHANGE (-3)
#define SCORE_NEWEST_PRICE_BONUS 11
#define SCORE_MISSED_SLOT (-7)

/* The larger of two amounts as a percentage of the smaller. */
#define MAX_PRICE_CHANGE_PERCENT 160
#define MAX_VARIATION_PERCENT 300
#define MAX_YEARLY_CHANGE_PERCENT 125
#define MAX_SMALL_VARIATION_PERCENT 106
#define MAX_LONG_VARIATION_PERCENT 150

/* From this many payments on, a chain of weeks may vary more in amount or in date. */
#define LONG_CHAIN_LENGTH 12
#define MAX_HABIT_INTERVAL_DAYS 14

typedef struct
{
  int every;
  KassaUnit unit;
  int interval_days, tolerance_days;
  int min_fixed_count, min_varying_count;
  int grace_days; /* after the date that follows the last payment, until the series counts as stopped */
} Cadence;

static const Cadence cadences[] = {
  { 1, KASSA_UNIT_WEEK, 7, 2, 5, 8, 17 },    { 2, KASSA_UNIT_WEEK, 14, 3, 4, 6, 18 },
  { 1, KASSA_UNIT_MONTH, 30, 5, 3, 3, 35 },  { 4, KASSA_UNIT_WEEK, 28, 3, 4, 6, 32 },
  { 2, KASSA_UNIT_MONTH, 61, 5, 3, 4, 35 },  { 3, KASSA_UNIT_MONTH, 91, 6, 3, 3, 35 },
  { 6, KASSA_UNIT_MONTH, 183, 6, 2, 3, 35 }, { 1, KASSA_UNIT_YEAR, 365, 7, 2, 2, 35 },
};

typedef struct
{
  KassaDate date;
  int day, month_index; /* since KASSA_DATE_MIN */
  KassaAmount magnitude;
  gboolean taken;
} Payment;

typedef struct
{
  Payment *payments;
  int payment_count;
  gboolean is_income;
  int known_day;
  int repeated_count; /* see count_repeated_amounts() */
  int untaken_count;
  const int *month_start_days;
  int bucket_shift;                    /* a bucket has 2^bucket_shift days, from the first payment's on */
  int bucket_starts[MAX_BUCKET_COUNT]; /* the index of the first payment in or after each bucket */
} Group;

typedef struct
{
  const Cadence *cadence;
  gboolean varies;
  int score, length;
  int indexes[MAX_CHAIN_LENGTH]; /* of its payments, newest first */
  int slots[MAX_CHAIN_LENGTH];   /* how many intervals each lies before the newest */
  int offset_sum;                /* of the days between each payment and its slot's date */
  /* Set by fit_rule(). */
  KassaRecurrence rule; /* `start` is the nominal date of the newest payment */
  int day_of_month;
  int deviation_days; /* summed over the payments */
} Chain;

static int
get_day_number (KassaDate date)
{
  return kassa_date_days_between (KASSA_DATE_MIN, date);
}

/* The day number of the start of each month from KASSA_DATE_MIN on, and of the day after the last. */
static const int *
get_month_start_days (void)
{
  static int days[MONTH_COUNT + 1];
  static gsize is_initialized;

  if (g_once_init_enter (&is_initialized))
    {
      for (int i = 0; i <= MONTH_COUNT; i++)
        days[i] = get_day_number (KASSA_DATE_MIN + i / 12 * 10000 + i % 12 * 100);
      g_once_init_leave (&is_initialized, TRUE);
    }
  return days;
}

static const Payment *
get_link (const Group *group, const Chain *chain, int position)
{
  return &group->payments[chain->indexes[position]];
}

static int
get_ratio_percent (KassaAmount first, KassaAmount second)
{
  return (int) MIN (100 * MAX (first, second) / MIN (first, second), 10000);
}

/* The date `slot` intervals before `date`. A cadence of months puts it on `day_of_month`. */
static KassaDate
get_slot_date (const Cadence *cadence, KassaDate date, int day_of_month, int slot)
{
  int months = cadence->every * (cadence->unit == KASSA_UNIT_YEAR ? 12 : 1);

  if (cadence->unit == KASSA_UNIT_WEEK)
    return kassa_date_add_days (date, -slot * cadence->interval_days);
  return kassa_period_first_day (kassa_month_add (kassa_date_get_month (date), -slot * months), day_of_month);
}

static void
fill_buckets (Group *group)
{
  int first_day = group->payments[0].day, bucket = 0;

  while ((group->payments[group->payment_count - 1].day - first_day) >> group->bucket_shift
         >= MAX_BUCKET_COUNT)
    group->bucket_shift++;
  for (int i = 0; i < group->payment_count; i++)
    while (bucket <= (group->payments[i].day - first_day) >> group->bucket_shift)
      group->bucket_starts[bucket++] = i;
}

/* The index of the first payment on or after `day`. */
static inline int
find_first_index (const Group *group, int day)
{
  if (day > group->payments[group->payment_count - 1].day)
    return group->payment_count;

  int index = group->bucket_starts[MAX (day - group->payments[0].day, 0) >> group->bucket_shift];
  while (group->payments[index].day < day)
    index++;
  return index;
}

/* G_MININT if `magnitude` cannot continue the chain. */
static int
score_amount (const Chain *chain, KassaAmount reference, KassaAmount magnitude)
{
  int percent = get_ratio_percent (reference, magnitude);

  if (chain->varies)
    return percent <= MAX_VARIATION_PERCENT ? SCORE_VARYING_AMOUNT - MIN ((percent - 100) / 12, 7) : G_MININT;
  if (magnitude == reference)
    return SCORE_EQUAL_AMOUNT;
  return percent <= MAX_PRICE_CHANGE_PERCENT ? SCORE_PRICE_CHANGE - (percent - 100) / 20 : G_MININT;
}

/* The day number of get_slot_date() for the date and the day of the month of `anchor`. */
static inline int
get_slot_day (const Group *group, const Cadence *cadence, const Payment *anchor, int slot)
{
  if (cadence->unit == KASSA_UNIT_WEEK)
    return anchor->day - slot * cadence->interval_days;

  int months = cadence->every * (cadence->unit == KASSA_UNIT_YEAR ? 12 : 1);
  const int *start = &group->month_start_days[MAX (anchor->month_index - slot * months, 0)];
  return MIN (start[0] + anchor->day - group->month_start_days[anchor->month_index], start[1] - 1);
}

static gboolean is_plausible (const Group *group, Chain *chain);

/* Whether has_plausible_amounts() can accept a chain that has at least these amounts and changes. */
static inline gboolean
can_extend_chain (const Group *group, const Chain *chain, KassaAmount minimum, KassaAmount maximum,
                  int change_count)
{
  if (!chain->varies)
    return 2 * change_count - 1 <= group->repeated_count;
  return chain->cadence->interval_days > MAX_HABIT_INTERVAL_DAYS || group->is_income
         || 100 * maximum < (MAX_LONG_VARIATION_PERCENT + 1) * minimum;
}

/* Returns FALSE as soon as it is certain that is_plausible() would refuse the chain. */
static gboolean
build_chain (const Group *group, int anchor_index, Chain *chain)
{
  const Payment *anchor = &group->payments[anchor_index];
  int tolerance = chain->cadence->tolerance_days, length = 1, score = 0, offset_sum = 0;
  KassaAmount reference = anchor->magnitude, minimum = reference, maximum = reference;
  int change_count = 0;

  chain->indexes[0] = anchor_index;
  chain->slots[0] = chain->score = chain->offset_sum = 0;
  chain->length = 1;
  for (int slot = 1; length < MAX_CHAIN_LENGTH && score > chain->score - MAX_SCORE_DROP; slot++)
    {
      int slot_day = get_slot_day (group, chain->cadence, anchor, slot);
      int expected_day = slot_day + offset_sum / length;
      int first = find_first_index (group, expected_day - tolerance);
      int end = MIN (first + MAX_SLOT_CANDIDATES, chain->indexes[length - 1]);
      int best_index = -1, best_score = G_MININT;

      if (expected_day + tolerance < group->payments[0].day)
        break;
      for (int i = first; i < end && group->payments[i].day <= expected_day + tolerance; i++)
        {
          const Payment *payment = &group->payments[i];
          int amount_score = payment->taken ? G_MININT : score_amount (chain, reference, payment->magnitude);

          if (amount_score != G_MININT && amount_score - ABS (payment->day - expected_day) > best_score)
            {
              best_score = amount_score - ABS (payment->day - expected_day);
              best_index = i;
            }
        }
      if (best_index < 0)
        {
          score += SCORE_MISSED_SLOT;
          if (length == 1 && slot * chain->cadence->interval_days > MAX_FIRST_GAP_DAYS)
            break;
          continue;
        }

      const Payment *payment = &group->payments[best_index];
      minimum = MIN (minimum, payment->magnitude);
      maximum = MAX (maximum, payment->magnitude);
      change_count += payment->magnitude != reference;
      /* The result is either the best chain so far or one with this payment. */
      if (!can_extend_chain (group, chain, minimum, maximum, change_count) && !is_plausible (group, chain))
        return FALSE;
      score += best_score;
      /* No later payment can confirm a new price yet. */
      if (length == 1 && !chain->varies && payment->magnitude != reference)
        score += SCORE_NEWEST_PRICE_BONUS;
      offset_sum += payment->day - slot_day;
      reference = chain->varies ? (reference + payment->magnitude) / 2 : payment->magnitude;
      chain->indexes[length] = best_index;
      chain->slots[length++] = slot;
      if (score > chain->score)
        {
          chain->score = score;
          chain->length = length;
          chain->offset_sum = offset_sum;
        }
    }
  return TRUE;
}

/* Chooses the nominal date and the weekend shift that explain the payments' dates best. Returns FALSE if all
 * deviate by more than `max_deviation_days` in total. */
static gboolean
fit_rule (const Group *group, Chain *chain, int max_deviation_days)
{
  static const int offsets[] = { 0, -1, 1, -2, 2, -3, 3 };
  KassaDate center =
      kassa_date_add_days (get_link (group, chain, 0)->date, chain->offset_sum / chain->length);
  gboolean by_week = chain->cadence->unit == KASSA_UNIT_WEEK;

  chain->deviation_days = max_deviation_days + 1;
  for (int weekend = KASSA_WEEKEND_KEEP; weekend <= (by_week ? KASSA_WEEKEND_KEEP : KASSA_WEEKEND_AFTER);
       weekend++)
    for (guint i = 0; i < G_N_ELEMENTS (offsets); i++)
      {
        KassaDate start = kassa_date_add_days (center, offsets[i]);
        KassaRecurrence rule = { start, chain->cadence->every, chain->cadence->unit, .weekend = weekend };
        gboolean is_month_end = !by_week && start == kassa_month_last_day (kassa_date_get_month (start));

        for (int day = start % 100; day <= (is_month_end ? 31 : start % 100); day++)
          {
            int deviation = 0;

            for (int j = 0; j < chain->length && deviation < chain->deviation_days; j++)
              deviation += ABS (get_day_number (kassa_recurrence_shift (
                                    &rule, get_slot_date (chain->cadence, start, day, chain->slots[j])))
                                - get_link (group, chain, j)->day);
            if (deviation < chain->deviation_days)
              {
                chain->deviation_days = deviation;
                chain->rule = rule;
                chain->day_of_month = day;
              }
          }
      }
  return chain->deviation_days <= max_deviation_days;
}

static int
count_amount_changes (const Group *group, const Chain *chain)
{
  int count = 0;

  for (int i = 1; i < chain->length; i++)
    count += get_link (group, chain, i)->magnitude != get_link (group, chain, i - 1)->magnitude;
  return count;
}

static void
get_amount_range (const Group *group, const Chain *chain, KassaAmount *minimum, KassaAmount *maximum)
{
  *minimum = *maximum = get_link (group, chain, 0)->magnitude;
  for (int i = 1; i < chain->length; i++)
    {
      *minimum = MIN (*minimum, get_link (group, chain, i)->magnitude);
      *maximum = MAX (*maximum, get_link (group, chain, i)->magnitude);
    }
}

/* The payments outside any series that resemble those of the chain, the chain's own excepted. A short chain
 * is compared with the whole history, and a long one with its own time span. Counting stops above
 * `max_count`. */
static int
count_lookalikes (const Group *group, const Chain *chain, int max_count)
{
  gboolean is_short = chain->length < (chain->varies ? LONG_VARYING_LENGTH : 9);
  int margin = chain->cadence->interval_days / 2;
  int first =
      is_short ? 0 : find_first_index (group, get_link (group, chain, chain->length - 1)->day - margin);
  int end =
      is_short ? group->payment_count : find_first_index (group, get_link (group, chain, 0)->day + margin);
  int count = 0, position = chain->length - 1;
  KassaAmount minimum, maximum;

  get_amount_range (group, chain, &minimum, &maximum);
  for (int i = first; i < end && count <= max_count; i++)
    {
      KassaAmount magnitude = group->payments[i].magnitude;

      if (i == chain->indexes[MAX (position, 0)])
        position--;
      else if (group->payments[i].taken)
        continue;
      else if (chain->varies)
        count += is_short || (magnitude * 3 >= minimum * 2 && magnitude * 2 <= maximum * 3);
      else
        count += magnitude == get_link (group, chain, MAX (position, 0))->magnitude
                 || magnitude == get_link (group, chain, MIN (position + 1, chain->length - 1))->magnitude;
    }
  return count;
}

/* The payments outside any series whose amount an earlier one has too. Their number tells whether a
 * repetition proves anything. */
static int
count_repeated_amounts (const Group *group)
{
  guint mask = (1U << g_bit_storage (2 * (gulong) group->payment_count)) - 1;
  /* A hash set with linear probing. No magnitude is 0. */
  g_autofree KassaAmount *seen = g_new0 (KassaAmount, mask + 1);
  int count = 0;

  for (const Payment *payment = group->payments; payment < group->payments + group->payment_count; payment++)
    {
      guint slot =
          (guint) (((guint64) payment->magnitude * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15)) >> 32) & mask;

      if (payment->taken)
        continue;
      while (seen[slot] && seen[slot] != payment->magnitude)
        slot = (slot + 1) & mask;
      count += seen[slot] != 0;
      seen[slot] = payment->magnitude;
    }
  return count;
}

static gboolean
has_plausible_amounts (const Group *group, const Chain *chain)
{
  KassaAmount minimum, maximum;

  /* A short chain proves little unless the payee has hardly any other payments. */
  gboolean is_exclusive = group->payment_count <= chain->length + 1;
  int change_count = count_amount_changes (group, chain);

  if (!chain->varies && chain->length == 2)
    return change_count == 0
           && (is_exclusive || (chain->cadence->unit == KASSA_UNIT_YEAR && group->repeated_count <= 2));
  if (!chain->varies)
    return chain->length >= 3 * change_count + !is_exclusive
           && (chain->length > 3 || group->repeated_count <= 20);

  get_amount_range (group, chain, &minimum, &maximum);
  int percent = get_ratio_percent (minimum, maximum);
  /* A purchase of varying size each week or two is a shopping habit. Wages vary like that too. */
  if (chain->cadence->interval_days <= MAX_HABIT_INTERVAL_DAYS)
    return group->is_income
           || percent <= (chain->length >= LONG_CHAIN_LENGTH ? MAX_LONG_VARIATION_PERCENT
                                                             : MAX_SMALL_VARIATION_PERCENT);
  return percent <= (chain->length == 2 ? MAX_YEARLY_CHANGE_PERCENT : 60 * chain->length);
}

/* The mean distance between a payment and its date under the rule, in tenths of a day. */
static int
get_max_deviation (const Chain *chain, gboolean has_sibling)
{
  if (chain->cadence->unit == KASSA_UNIT_WEEK)
    return !chain->varies && chain->length >= LONG_CHAIN_LENGTH ? 20 : 5 + 2 * chain->cadence->every;
  if (has_sibling)
    return chain->varies ? 9 : 13;
  if (chain->cadence->interval_days > 61)
    return 26;
  return chain->length < 6 ? 15 : 20;
}

/* A long chain may have lookalikes for now, because they can belong to a second series. */
static gboolean
is_plausible (const Group *group, Chain *chain)
{
  const Cadence *cadence = chain->cadence;
  int length = chain->length, missed_count = chain->slots[length - 1] + 1 - length;

  if (length < (chain->varies ? cadence->min_varying_count : cadence->min_fixed_count)
      || missed_count * (chain->varies ? 3 : 2) > length + !chain->varies)
    return FALSE;

  if (!has_plausible_amounts (group, chain))
    return FALSE;

  gboolean allows_sibling = cadence->unit != KASSA_UNIT_WEEK
                            && length >= (chain->varies ? LONG_VARYING_LENGTH : 4)
                            && missed_count * 5 <= length;
  int max_count = allows_sibling ? 5 * length / 2 : length / 4;
  int lookalike_count = count_lookalikes (group, chain, max_count);
  return lookalike_count <= max_count
         && fit_rule (group, chain, length * get_max_deviation (chain, lookalike_count > length / 4) / 10);
}

/* Whether enough amounts repeat for has_plausible_amounts() to accept any chain of fixed amounts. At most a
 * third of its amounts differ from the one before. */
static gboolean
can_have_fixed_chain (const Group *group, const Cadence *cadence)
{
  int length = cadence->min_fixed_count;

  return group->repeated_count >= length - 1 - length / 3;
}

/* Whether is_plausible() can accept a chain of varying amounts that ends with the payment at `anchor`. */
static gboolean
can_have_varying_chain (const Group *group, const Cadence *cadence, int anchor)
{
  const Payment *payment = &group->payments[anchor];
  int min_length =
      MAX (cadence->min_varying_count, group->untaken_count > LONG_VARYING_LENGTH ? LONG_VARYING_LENGTH : 0);
  int recent_count = 0;

  /* Offsets accumulate, but over these few links to less than three tolerances. */
  if (get_slot_day (group, cadence, payment, min_length - 1) + 3 * cadence->tolerance_days
      < group->payments[0].day)
    return FALSE;
  /* Among many payments such a chain always exists, and is never plausible. */
  int first = find_first_index (group, payment->day - 3 * cadence->interval_days);
  if (group->untaken_count == group->payment_count)
    return anchor - first <= MAX_RECENT_PAYMENTS;
  for (int i = first; i < anchor && recent_count <= MAX_RECENT_PAYMENTS; i++)
    recent_count += !group->payments[i].taken;
  return recent_count <= MAX_RECENT_PAYMENTS;
}

/* Builds a chain of fixed and one of varying amounts in `chain`, and copies a better plausible one to `best`.
 */
static void
try_anchor (const Group *group, int anchor, Chain *chain, Chain *best)
{
  if (group->payments[anchor].taken)
    return;

  gboolean can_vary = can_have_varying_chain (group, chain->cadence, anchor);
  for (int varies = !can_have_fixed_chain (group, chain->cadence); varies <= can_vary; varies++)
    {
      chain->varies = varies;
      if (build_chain (group, anchor, chain) && chain->score > best->score && is_plausible (group, chain))
        *best = *chain;
    }
}

static gboolean
find_best_chain (Group *group, Chain *best)
{
  Chain chain;

  best->score = 0;
  group->repeated_count = count_repeated_amounts (group);
  for (guint i = 0; i < G_N_ELEMENTS (cadences); i++)
    {
      int oldest_day = group->known_day - cadences[i].interval_days - MAX_STOPPED_DAYS;

      chain.cadence = &cadences[i];
      for (int anchor = group->payment_count - 1; anchor >= MAX (group->payment_count - MAX_ANCHOR_COUNT, 1)
                                                  && group->payments[anchor].day >= oldest_day;
           anchor--)
        try_anchor (group, anchor, &chain, best);
    }
  return best->score > 0;
}

static KassaAmount
get_median (KassaAmount first, KassaAmount second, KassaAmount third)
{
  return MAX (MIN (first, second), MIN (MAX (first, second), third));
}

static KassaRecurrence
build_rule (const Chain *chain)
{
  KassaRecurrence rule = chain->rule;

  rule.last_day = rule.unit != KASSA_UNIT_WEEK && chain->day_of_month == 31;
  /* The 29th or the 30th needs a start in a month that has that day. */
  for (int slot = 1;
       rule.unit == KASSA_UNIT_MONTH && !rule.last_day && rule.start % 100 != chain->day_of_month && slot < 3;
       slot++)
    rule.start = get_slot_date (chain->cadence, chain->rule.start, chain->day_of_month, slot);
  return rule;
}

static KassaSeries
describe_chain (const Group *group, const Chain *chain, const GArray *payments, KassaDate today)
{
  int sign = group->is_income ? 1 : -1, change_count = count_amount_changes (group, chain);
  const Payment *last = get_link (group, chain, 0);
  KassaSeries series = {
    .rule = build_rule (chain),
    .amount = sign * last->magnitude,
    /* A yearly price changes with every payment. */
    .varies =
        chain->varies && chain->cadence->unit != KASSA_UNIT_YEAR && change_count * 2 > chain->length - 1,
    .stopped = group->known_day > last->day + chain->cadence->interval_days + chain->cadence->grace_days,
    .payment_count = chain->length,
    .last_payment = g_array_index (payments, KassaDatedPayment, chain->indexes[0]),
  };

  if (series.varies && chain->length >= 3)
    series.amount = sign
                    * get_median (last->magnitude, get_link (group, chain, 1)->magnitude,
                                  get_link (group, chain, 2)->magnitude);
  for (int i = 1; i < chain->length && !series.varies && !series.change_date; i++)
    if (get_link (group, chain, i)->magnitude != last->magnitude)
      {
        series.previous_amount = sign * get_link (group, chain, i)->magnitude;
        series.change_date = get_link (group, chain, i - 1)->date;
      }

  int index = 0;
  do
    series.next_nominal = kassa_recurrence_get_nominal (&series.rule, ++index);
  while (series.next_nominal
         && (series.next_nominal <= chain->rule.start
             || kassa_recurrence_shift (&series.rule, series.next_nominal) < today));
  return series;
}

GArray *
kassa_series_detect (const GArray *payments, KassaDate known_until, KassaDate today)
{
  GArray *found = g_array_new (FALSE, FALSE, sizeof (KassaSeries));

  if (payments->len < 2)
    return found;

  g_autofree Payment *items = g_new (Payment, payments->len);
  g_autofree Chain *chains = g_new (Chain, MAX_SERIES_COUNT);
  Group group = { items,
                  (int) payments->len,
                  g_array_index (payments, KassaDatedPayment, 0).amount > 0,
                  get_day_number (known_until),
                  .untaken_count = (int) payments->len,
                  get_month_start_days () };
  int chain_count = 0;

  for (guint i = 0; i < payments->len; i++)
    {
      const KassaDatedPayment *payment = &g_array_index (payments, KassaDatedPayment, i);
      int month_index = (payment->date / 10000 - KASSA_DATE_MIN / 10000) * 12 + payment->date / 100 % 100 - 1;

      items[i] = (Payment){ payment->date, group.month_start_days[month_index] + payment->date % 100 - 1,
                            month_index, ABS (payment->amount) };
    }
  fill_buckets (&group);
  for (; chain_count < MAX_SERIES_COUNT && find_best_chain (&group, &chains[chain_count]); chain_count++)
    {
      for (int i = 0; i < chains[chain_count].length; i++)
        items[chains[chain_count].indexes[i]].taken = TRUE;
      group.untaken_count -= chains[chain_count].length;
    }

  /* A chain that leaves many lookalikes unexplained is a chance selection of them. */
  for (int i = 0; i < chain_count; i++)
    if (count_lookalikes (&group, &chains[i], chains[i].length) * 10 > chains[i].length * 4)
      {
        for (int j = 0; j < chains[i].length; j++)
          items[chains[i].indexes[j]].taken = FALSE;
        chains[i] = chains[--chain_count];
        i = -1;
      }
  for (int i = 0; i < chain_count; i++)
    {
      KassaSeries series = describe_chain (&group, &chains[i], payments, today);

      if (series.next_nominal)
        g_array_append_val (found, series);
    }
  return found;
}
