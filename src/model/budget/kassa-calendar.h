#pragma once

#include "model/kassa-amount.h"
#include "model/kassa-recurrence.h"

/* `unit` is KASSA_UNIT_WEEK or KASSA_UNIT_MONTH. */
typedef struct
{
  int every;
  KassaUnit unit;
} KassaPeriodLength;

#define KASSA_MONTHLY ((KassaPeriodLength) { 1, KASSA_UNIT_MONTH })

/* From the day `from` on, periods start on `anchor` and at each multiple of `length` before and after it. In
 * a month that lacks the anchor's day, a period starts on the last day. */
typedef struct
{
  KassaDate from;
  KassaPeriodLength length;
  KassaDate anchor;
  KassaDate chosen; /* the day on which the rule was entered, or 0 */
} KassaCalendarRule;

typedef struct
{
  KassaDate first_day, last_day;
  KassaPeriodLength length;
  gboolean truncated; /* a change of calendar makes it shorter than `length` */
  gboolean prorated;  /* truncated before it began, so it inherits only its days' share of an amount */
} KassaBudgetPeriod;

/* A sequence of rules that partitions all dates into budget periods. */
typedef struct KassaCalendar KassaCalendar;

gboolean kassa_period_length_is_valid (KassaPeriodLength length);
gboolean kassa_period_length_equal (KassaPeriodLength a, KassaPeriodLength b);
/* A duration in units of which a year has 52 weeks and 12 months exactly. */
int kassa_period_length_get_weight (KassaPeriodLength length);
/* `amount` × `to_weight` / `from_weight`, rounded half up, and at most KASSA_AMOUNT_MAX. */
KassaAmount kassa_amount_scale_by_weight (KassaAmount amount, int from_weight, int to_weight);

/* The weight of the days that the period has. */
int kassa_budget_period_get_weight (KassaBudgetPeriod period);
gboolean kassa_budget_period_is_calendar_month (KassaBudgetPeriod period);
gboolean kassa_budget_period_contains (KassaBudgetPeriod period, KassaDate date);

/* The monthly rule whose periods start on the day `payday`, from 1 to 31. */
KassaCalendarRule kassa_calendar_rule_from_payday (int payday);
/* Whether the two rules give the same periods. */
gboolean kassa_calendar_rule_equal (const KassaCalendarRule *a, const KassaCalendarRule *b);
/* The first day on or after `date` on which one of the rule's periods starts. */
KassaDate kassa_calendar_rule_get_next_start (const KassaCalendarRule *self, KassaDate date);

/* Monthly periods that start on `payday`. */
KassaCalendar *kassa_calendar_new (int payday);
void kassa_calendar_free (KassaCalendar *self);
/* It replaces a rule with the same `from`. */
void kassa_calendar_add_rule (KassaCalendar *self, const KassaCalendarRule *rule);
KassaCalendarRule kassa_calendar_get_rule (const KassaCalendar *self, KassaDate date);
/* The period that contains `date`. */
KassaBudgetPeriod kassa_calendar_get_period (const KassaCalendar *self, KassaDate date);
/* The period `offset` periods after the one that contains `date`, clamped to the range of dates. */
KassaBudgetPeriod kassa_calendar_get_offset_period (const KassaCalendar *self, KassaDate date, int offset);
/* The first period that starts in `month`, or else the one that contains it. */
KassaBudgetPeriod kassa_calendar_get_period_of_month (const KassaCalendar *self, KassaMonth month);
/* The number of periods that have a day from `from` to `to`. */
int kassa_calendar_count_periods (const KassaCalendar *self, KassaDate from, KassaDate to);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaCalendar, kassa_calendar_free)
