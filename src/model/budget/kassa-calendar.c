#include "model/budget/kassa-calendar.h"

#include "model/kassa-period.h"

#define DAYS_PER_WEEK 7
#define WEEKS_PER_YEAR 52
#define MONTHS_PER_YEAR 12
#define DAY_WEIGHT MONTHS_PER_YEAR
#define WEEK_WEIGHT (DAYS_PER_WEEK * DAY_WEIGHT)
#define MONTH_WEIGHT (DAYS_PER_WEEK * WEEKS_PER_YEAR)

struct KassaCalendar
{
  GArray *rules; /* KassaCalendarRule by `from`, of which the first is KASSA_DATE_MIN */
};

gboolean
kassa_period_length_is_valid (KassaPeriodLength length)
{
  return length.every >= 1
         && ((length.unit == KASSA_UNIT_WEEK && length.every <= WEEKS_PER_YEAR)
             || (length.unit == KASSA_UNIT_MONTH && length.every <= MONTHS_PER_YEAR));
}

gboolean
kassa_period_length_equal (KassaPeriodLength a, KassaPeriodLength b)
{
  return a.every == b.every && a.unit == b.unit;
}

int
kassa_period_length_get_weight (KassaPeriodLength length)
{
  return length.every * (length.unit == KASSA_UNIT_WEEK ? WEEK_WEIGHT : MONTH_WEIGHT);
}

KassaAmount
kassa_amount_scale_by_weight (KassaAmount amount, int from_weight, int to_weight)
{
  KassaAmount whole;

  if (from_weight == to_weight)
    return amount;
  if (__builtin_mul_overflow (amount / from_weight, to_weight, &whole) || whole >= KASSA_AMOUNT_MAX)
    return KASSA_AMOUNT_MAX;
  return MIN (whole + (amount % from_weight * to_weight + from_weight / 2) / from_weight, KASSA_AMOUNT_MAX);
}

int
kassa_budget_period_get_weight (KassaBudgetPeriod period)
{
  int nominal = kassa_period_length_get_weight (period.length);

  if (!period.truncated)
    return nominal;
  return MIN (nominal, DAY_WEIGHT * (kassa_date_days_between (period.first_day, period.last_day) + 1));
}

gboolean
kassa_budget_period_is_calendar_month (KassaBudgetPeriod period)
{
  KassaMonth month = kassa_date_get_month (period.first_day);

  return period.first_day == kassa_month_first_day (month) && period.last_day == kassa_month_last_day (month);
}

gboolean
kassa_budget_period_contains (KassaBudgetPeriod period, KassaDate date)
{
  return date >= period.first_day && date <= period.last_day;
}

static int
divide_floor (int dividend, int divisor)
{
  return dividend / divisor - (dividend % divisor < 0);
}

/* The index of the period that contains `date`, where the anchor's period has the index 0. */
static int
get_period_index (const KassaCalendarRule *rule, KassaDate date)
{
  if (rule->length.unit == KASSA_UNIT_WEEK)
    return divide_floor (kassa_date_days_between (rule->anchor, date), DAYS_PER_WEEK * rule->length.every);

  KassaMonth month = kassa_date_get_month (date);
  int month_count = kassa_months_between (kassa_date_get_month (rule->anchor), month)
                    - (date < kassa_period_first_day (month, rule->anchor % 100));
  return divide_floor (month_count, rule->length.every);
}

/* The first day of the period `index`: KASSA_DATE_MIN before the range of dates, and 0 after it. */
static KassaDate
get_period_start (const KassaCalendarRule *rule, int index)
{
  KassaMonth anchor_month = kassa_date_get_month (rule->anchor);
  int offset = index * rule->length.every;

  if (rule->length.unit == KASSA_UNIT_WEEK)
    return offset * DAYS_PER_WEEK > kassa_date_days_between (rule->anchor, KASSA_DATE_MAX)
               ? 0
               : kassa_date_add_days (rule->anchor, offset * DAYS_PER_WEEK);
  if (offset > kassa_months_between (anchor_month, kassa_date_get_month (KASSA_DATE_MAX)))
    return 0;
  if (offset < kassa_months_between (anchor_month, kassa_date_get_month (KASSA_DATE_MIN)))
    return KASSA_DATE_MIN;
  return kassa_period_first_day (kassa_month_add (anchor_month, offset), rule->anchor % 100);
}

KassaCalendarRule
kassa_calendar_rule_from_payday (int payday)
{
  return (KassaCalendarRule){ KASSA_DATE_MIN, KASSA_MONTHLY, KASSA_DATE_MIN - 1 + CLAMP (payday, 1, 31) };
}

gboolean
kassa_calendar_rule_equal (const KassaCalendarRule *a, const KassaCalendarRule *b)
{
  return kassa_period_length_equal (a->length, b->length)
         && get_period_start (a, get_period_index (a, b->anchor)) == b->anchor
         && (a->length.unit == KASSA_UNIT_WEEK || a->anchor % 100 == b->anchor % 100);
}

KassaDate
kassa_calendar_rule_get_next_start (const KassaCalendarRule *self, KassaDate date)
{
  int index = get_period_index (self, date);
  KassaDate start = get_period_start (self, index) == date ? date : get_period_start (self, index + 1);

  return start ? start : KASSA_DATE_MAX;
}

KassaCalendar *
kassa_calendar_new (int payday)
{
  KassaCalendar *self = g_new (KassaCalendar, 1);
  KassaCalendarRule rule = kassa_calendar_rule_from_payday (payday);

  self->rules = g_array_new (FALSE, FALSE, sizeof rule);
  g_array_append_val (self->rules, rule);
  return self;
}

void
kassa_calendar_free (KassaCalendar *self)
{
  g_array_unref (self->rules);
  g_free (self);
}

static KassaCalendarRule *
get_rule_at (const KassaCalendar *self, guint index)
{
  return &g_array_index (self->rules, KassaCalendarRule, index);
}

static guint
find_rule_index (const KassaCalendar *self, KassaDate date)
{
  guint index = self->rules->len - 1;

  while (index > 0 && get_rule_at (self, index)->from > date)
    index--;
  return index;
}

static KassaDate
get_rule_last_day (const KassaCalendar *self, guint index)
{
  return index + 1 < self->rules->len ? kassa_date_add_days (get_rule_at (self, index + 1)->from, -1)
                                      : KASSA_DATE_MAX;
}

void
kassa_calendar_add_rule (KassaCalendar *self, const KassaCalendarRule *rule)
{
  guint index = find_rule_index (self, rule->from);

  if (get_rule_at (self, index)->from == rule->from)
    *get_rule_at (self, index) = *rule;
  else
    g_array_insert_vals (self->rules, index + 1, rule, 1);
}

KassaCalendarRule
kassa_calendar_get_rule (const KassaCalendar *self, KassaDate date)
{
  return *get_rule_at (self, find_rule_index (self, date));
}

KassaBudgetPeriod
kassa_calendar_get_period (const KassaCalendar *self, KassaDate date)
{
  guint rule_index = find_rule_index (self, date);
  const KassaCalendarRule *rule = get_rule_at (self, rule_index);
  int index = get_period_index (rule, date);
  KassaDate start = get_period_start (rule, index), next_start = get_period_start (rule, index + 1);
  KassaDate end = next_start ? kassa_date_add_days (next_start, -1) : KASSA_DATE_MAX;
  KassaBudgetPeriod period = { MAX (start, rule->from), MIN (end, get_rule_last_day (self, rule_index)),
                               rule->length };

  period.truncated = period.first_day != start || period.last_day != end;
  period.prorated = period.last_day != end && get_rule_at (self, rule_index + 1)->chosen < period.first_day;
  return period;
}

KassaBudgetPeriod
kassa_calendar_get_offset_period (const KassaCalendar *self, KassaDate date, int offset)
{
  KassaBudgetPeriod period = kassa_calendar_get_period (self, date);

  for (int i = 0; i < ABS (offset); i++)
    period = kassa_calendar_get_period (self, offset > 0 ? kassa_date_add_days (period.last_day, 1)
                                                         : kassa_date_add_days (period.first_day, -1));
  return period;
}

KassaBudgetPeriod
kassa_calendar_get_period_of_month (const KassaCalendar *self, KassaMonth month)
{
  KassaDate first_day = kassa_month_first_day (month);
  KassaBudgetPeriod period = kassa_calendar_get_period (self, first_day);

  if (period.first_day == first_day || period.last_day >= kassa_month_last_day (month))
    return period;
  return kassa_calendar_get_offset_period (self, first_day, 1);
}

int
kassa_calendar_count_periods (const KassaCalendar *self, KassaDate from, KassaDate to)
{
  int count = 0;

  for (guint i = find_rule_index (self, from); from <= to && i <= find_rule_index (self, to); i++)
    {
      const KassaCalendarRule *rule = get_rule_at (self, i);

      count += get_period_index (rule, MIN (to, get_rule_last_day (self, i)))
               - get_period_index (rule, MAX (from, rule->from)) + 1;
    }
  return count;
}
