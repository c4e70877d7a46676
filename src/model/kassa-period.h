#pragma once

#include "model/kassa-date.h"

/* The day `payday`, from 1 to 31, of the month `period`. In a shorter month it is the last day. */
KassaDate kassa_period_first_day (KassaMonth period, int payday);
/* How many months `to` is after `from`. */
int kassa_months_between (KassaMonth from, KassaMonth to);
/* The span that is compared with this one: as many whole months before it if it consists of such, and
 * otherwise as many days. */
void kassa_span_before (KassaDate from, KassaDate to, KassaDate *earlier_from, KassaDate *earlier_to);
/* The day in the span before that has the position of `date` in the span from `from` to `to`. */
KassaDate kassa_span_get_earlier_date (KassaDate from, KassaDate to, KassaDate date);
