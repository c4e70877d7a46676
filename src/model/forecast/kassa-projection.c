#include "model/forecast/kassa-projection.h"

#include "model/budget/kassa-calendar.h"

static int
count_days (const KassaAllowance *allowance)
{
  return kassa_date_days_between (allowance->first_day, allowance->last_day) + 1;
}

static void
deduct (KassaAllowance *allowance, KassaAmount amount)
{
  allowance->amount -= MIN (allowance->amount, amount);
}

/* The index of the first of `periods` that does not end before `date`, or their number. */
static guint
find_period (const GPtrArray *periods, KassaDate date)
{
  guint low = 0, high = periods->len;

  while (low < high)
    {
      guint middle = (low + high) / 2;

      if (((KassaAllowance *) periods->pdata[middle])->last_day < date)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

/* No whole number of periods of weeks makes a month. So each period that starts between two dates of the bill
 * gives the share that the bill costs on average, from the one before `end` backwards. */
static void
deduct_average_shares (const GPtrArray *periods, guint end, const KassaScheduledAmount *bill)
{
  int bill_weight =
      kassa_period_length_get_weight ((KassaPeriodLength){ bill->interval_months, KASSA_UNIT_MONTH });

  for (guint i = end; i-- > 0;)
    {
      KassaAllowance *period = periods->pdata[i];
      int weight =
          kassa_period_length_get_weight ((KassaPeriodLength){ period->week_count, KASSA_UNIT_WEEK });

      if (period->first_day <= bill->previous_date)
        break;
      deduct (period, kassa_amount_scale_by_weight (-bill->amount, bill_weight, weight));
    }
}

static void
deduct_bill (const GPtrArray *periods, const KassaScheduledAmount *bill)
{
  guint index = find_period (periods, bill->date);
  KassaAllowance *nearest = periods->pdata[MIN (index, periods->len - 1)];
  gboolean has_period = index < periods->len && nearest->first_day <= bill->date;
  int period_days = count_days (nearest) >= 28 && count_days (nearest) <= 31 ? 30 : count_days (nearest);
  int share_count = MAX ((bill->interval_days + period_days / 2) / period_days, 1);
  gboolean fits = has_period && nearest->amount >= -bill->amount;

  if (!fits && nearest->week_count > 0 && bill->interval_months > 0
      && bill->interval_days >= count_days (nearest))
    {
      deduct_average_shares (periods, index + has_period, bill);
      return;
    }
  if (fits || (has_period && share_count == 1))
    {
      deduct (nearest, -bill->amount);
      return;
    }

  KassaDate previous_date = kassa_date_add_days (bill->date, -bill->interval_days);
  KassaAmount share = (-bill->amount + share_count - 1) / share_count;

  index += has_period;
  for (int i = 0; i < share_count && index > 0; i++)
    {
      KassaAllowance *period = periods->pdata[--index];

      if (period->last_day <= previous_date || (share_count == 1 && !has_period))
        break;
      deduct (period, share);
    }
}

void
kassa_allowances_deduct_bills (GArray *allowances, const GArray *scheduled_amounts)
{
  g_autoptr (GHashTable) by_category =
      g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, (GDestroyNotify) g_ptr_array_unref);

  for (guint i = 0; i < allowances->len; i++)
    {
      KassaAllowance *allowance = &g_array_index (allowances, KassaAllowance, i);
      GPtrArray *periods = g_hash_table_lookup (by_category, &allowance->category);

      if (!periods)
        g_hash_table_insert (by_category, &allowance->category, periods = g_ptr_array_new ());
      g_ptr_array_add (periods, allowance);
    }
  for (guint i = 0; i < scheduled_amounts->len; i++)
    {
      const KassaScheduledAmount *bill = &g_array_index (scheduled_amounts, KassaScheduledAmount, i);
      const GPtrArray *periods = g_hash_table_lookup (by_category, &bill->category);

      if (periods && bill->amount < 0)
        deduct_bill (periods, bill);
    }
}

KassaProjection *
kassa_projection_new (KassaDate first_day, KassaDate last_day, KassaAmount opening_balance)
{
  KassaProjection *self = g_new0 (KassaProjection, 1);

  self->first_day = first_day;
  self->day_count = MAX (kassa_date_days_between (first_day, last_day), 0) + 1;
  self->changes = g_new0 (KassaAmount, self->day_count);
  self->changes[0] = opening_balance;
  return self;
}

void
kassa_projection_free (KassaProjection *self)
{
  g_free (self->changes);
  g_free (self);
}

static void
add_at_index (KassaProjection *self, int index, KassaAmount amount)
{
  if (index < self->day_count)
    self->overflowed |= __builtin_add_overflow (self->changes[index], amount, &self->changes[index]);
}

static int
get_index (const KassaProjection *self, KassaDate date)
{
  return MAX (kassa_date_days_between (self->first_day, date), 0);
}

void
kassa_projection_add (KassaProjection *self, KassaDate date, KassaAmount amount)
{
  add_at_index (self, get_index (self, date), amount);
}

KassaDaySpan
kassa_projection_get_span (const KassaProjection *self, KassaDate from, KassaDate until)
{
  int first_index = get_index (self, from);

  return (KassaDaySpan){ first_index, MAX (get_index (self, until) - first_index, 0) + 1 };
}

void
kassa_projection_add_evenly (KassaProjection *self, KassaDaySpan span, KassaAmount amount)
{
  int first_index = span.first_index, day_count = span.day_count;
  KassaAmount quotient = amount / day_count, remainder = amount % day_count;

  /* After `i` days, `remainder` × `i` / `day_count` of the remainder has been added. */
  for (int i = 0, carry = 0; i < day_count; i++)
    {
      carry += (int) ABS (remainder);

      int extra = carry >= day_count;
      carry -= extra * day_count;
      add_at_index (self, first_index + i, quotient + (remainder < 0 ? -extra : extra));
    }
}

GArray *
kassa_projection_list_points (KassaProjection *self)
{
  GArray *points = g_array_sized_new (FALSE, FALSE, sizeof (KassaForecastPoint), self->day_count);
  KassaForecastPoint point = { self->first_day, 0 };

  g_array_set_size (points, self->day_count);
  for (int i = 0; i < self->day_count; i++)
    {
      self->overflowed |= __builtin_add_overflow (point.balance, self->changes[i], &point.balance);
      g_array_index (points, KassaForecastPoint, i) = point;
      point.date = kassa_date_add_days (point.date, 1);
    }
  return points;
}

KassaForecastPoint
kassa_points_find_lowest (const GArray *points)
{
  KassaForecastPoint lowest = g_array_index (points, KassaForecastPoint, 0);

  for (guint i = 1; i < points->len; i++)
    if (g_array_index (points, KassaForecastPoint, i).balance < lowest.balance)
      lowest = g_array_index (points, KassaForecastPoint, i);
  return lowest;
}
