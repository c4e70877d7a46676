#include "model/kassa-period.h"

KassaDate
kassa_period_first_day (KassaMonth period, int payday)
{
  return MIN (period * 100 + CLAMP (payday, 1, 31), kassa_month_last_day (period));
}

int
kassa_months_between (KassaMonth from, KassaMonth to)
{
  return (to / 100 - from / 100) * 12 + to % 100 - from % 100;
}

/* The number of whole months from `from` to `to`, or 0 if the span does not consist of such. They start on
 * `*day`. */
static int
count_whole_months (KassaDate from, KassaDate to, int *day)
{
  KassaMonth first = kassa_date_get_month (from);
  KassaDate after = kassa_date_add_days (to, 1);

  *day = MAX (from % 100, after % 100);
  return kassa_period_first_day (first, *day) == from
                 && kassa_period_first_day (kassa_date_get_month (after), *day) == after
             ? kassa_months_between (first, kassa_date_get_month (after))
             : 0;
}

void
kassa_span_before (KassaDate from, KassaDate to, KassaDate *earlier_from, KassaDate *earlier_to)
{
  int day, month_count = count_whole_months (from, to, &day);

  *earlier_to = kassa_date_add_days (from, -1);
  *earlier_from =
      month_count > 0
          ? kassa_period_first_day (kassa_month_add (kassa_date_get_month (from), -month_count), day)
          : kassa_date_add_days (from, -kassa_date_days_between (from, to) - 1);
}

KassaDate
kassa_span_get_earlier_date (KassaDate from, KassaDate to, KassaDate date)
{
  int day, month_count = count_whole_months (from, to, &day);
  KassaDate earlier =
      month_count > 0
          ? kassa_period_first_day (kassa_month_add (kassa_date_get_month (date), -month_count), date % 100)
          : kassa_date_add_days (date, -kassa_date_days_between (from, to) - 1);
  KassaDate earlier_from, earlier_to;

  kassa_span_before (from, to, &earlier_from, &earlier_to);
  return date >= to ? earlier_to : CLAMP (earlier, earlier_from, earlier_to);
}
