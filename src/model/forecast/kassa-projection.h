#pragma once

#include "model/kassa-amount.h"
#include "model/kassa-id.h"
#include "model/kassa-recurrence.h"

/* The arithmetic of a forecast: a balance for each day, from dated amounts and from amounts spread over days.
 */

/* What the budget still expects a category to spend in one period. */
typedef struct
{
  KassaKey category;
  KassaDate first_day, last_day;
  KassaAmount amount; /* positive, in the book's currency */
  int week_count;     /* the length of a period of weeks; 0 for one of months */
} KassaAllowance;

/* A part of an open occurrence that counts in the budget. */
typedef struct
{
  KassaDate date;
  KassaKey category; /* 0 for none */
  KassaId schedule;
  KassaAmount amount; /* in the book's currency; money out is negative */
  gboolean is_income;
  int interval_days;       /* the mean distance between the schedule's dates */
  int interval_months;     /* 0 for a schedule of days or weeks */
  KassaDate previous_date; /* of the schedule */
} KassaScheduledAmount;

/* Reduces each KassaAllowance by the KassaScheduledAmount that it pays for, so that no bill counts twice. A
 * bill comes out of its own period if it fits there. A larger one comes in equal shares out of the periods
 * since the schedule's previous date. The allowances of a category must be ordered by date. */
void kassa_allowances_deduct_bills (GArray *allowances, const GArray *scheduled_amounts);

typedef struct
{
  KassaDate first_day;
  int day_count;
  KassaAmount *changes; /* one for each day; the first includes the opening balance */
  gboolean overflowed;
} KassaProjection;

typedef struct
{
  KassaDate date;
  KassaAmount balance; /* at the end of that day */
} KassaForecastPoint;

KassaProjection *kassa_projection_new (KassaDate first_day, KassaDate last_day, KassaAmount opening_balance);
void kassa_projection_free (KassaProjection *self);
/* A date before the first day counts on that day, and one after the last day does not count. */
void kassa_projection_add (KassaProjection *self, KassaDate date, KassaAmount amount);

/* Days of the projections that have one first day. */
typedef struct
{
  int first_index;
  int day_count;
} KassaDaySpan;

/* The days from `from` to `until` that are not before the first day. */
KassaDaySpan kassa_projection_get_span (const KassaProjection *self, KassaDate from, KassaDate until);
/* Divides `amount` exactly among the days of `span`. */
void kassa_projection_add_evenly (KassaProjection *self, KassaDaySpan span, KassaAmount amount);
/* A KassaForecastPoint for each day. It sets `overflowed` if a balance exceeds 64 bits. */
GArray *kassa_projection_list_points (KassaProjection *self);
/* The first of the lowest among `points`, which must not be empty. */
KassaForecastPoint kassa_points_find_lowest (const GArray *points);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaProjection, kassa_projection_free)
