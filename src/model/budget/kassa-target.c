#include "model/budget/kassa-target.h"

#include "model/kassa-error.h"
#include "model/kassa-fields.h"
#include "model/kassa-period.h"
#include "model/kassa-text.h"

#include <glib/gi18n.h>

/* Sums saturate here, far above any valid amount and far below an overflow. */
#define SATURATION_LIMIT (G_MAXINT64 / 4)

const char *const kassa_target_kind_names[] = { "none", "date", "refill", "schedule", NULL };
const char *const kassa_priority_names[] = { "normal", "high", "low", NULL };

static KassaAmount
add_saturating (KassaAmount a, KassaAmount b)
{
  return CLAMP (a, -SATURATION_LIMIT, SATURATION_LIMIT) + CLAMP (b, -SATURATION_LIMIT, SATURATION_LIMIT);
}

/* The share of `lacking` for each of `period_count` periods, rounded up. */
static KassaAmount
divide_lacking (KassaAmount lacking, int period_count)
{
  return lacking > 0 ? MIN ((lacking + period_count - 1) / period_count, KASSA_AMOUNT_MAX) : 0;
}

gboolean
kassa_target_validate (const KassaTarget *self, GError **error)
{
  if (self->kind == KASSA_TARGET_BY_DATE && (self->amount <= 0 || !self->date))
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("A target needs a positive amount and a date"));
  if (self->kind == KASSA_TARGET_REFILL && self->amount <= 0)
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("A target needs a positive amount"));
  return (self->months >= 0 && self->months <= KASSA_TARGET_MAX_MONTHS)
         || kassa_fail (error, KASSA_ERROR_INVALID, _ ("A target repeats every 1 to %d months"),
                        KASSA_TARGET_MAX_MONTHS);
}

gboolean
kassa_target_equal (const KassaTarget *a, const KassaTarget *b)
{
  if (a->kind != b->kind || a->kind == KASSA_TARGET_NONE)
    return a->kind == b->kind;
  return a->priority == b->priority && (a->kind == KASSA_TARGET_SCHEDULE || a->amount == b->amount)
         && (a->kind != KASSA_TARGET_BY_DATE || (a->date == b->date && a->months == b->months));
}

KassaTarget
kassa_target_from_json (JsonObject *object)
{
  int kind = kassa_text_find (kassa_target_kind_names, KASSA_GET (object, target, kind));
  int priority = kassa_text_find (kassa_priority_names, KASSA_GET (object, target, priority));
  gint64 months = KASSA_GET (object, target, months);
  KassaTarget target = {
    .kind = MAX (kind, KASSA_TARGET_NONE),
    .amount = KASSA_GET (object, target, amount),
    .date = KASSA_GET (object, target, date),
    .months = (int) CLAMP (months, 0, KASSA_TARGET_MAX_MONTHS),
    .priority = MAX (priority, KASSA_PRIORITY_NORMAL),
  };

  return kassa_target_validate (&target, NULL) ? target : (KassaTarget){ KASSA_TARGET_NONE };
}

JsonObject *
kassa_target_to_json (const KassaTarget *self)
{
  JsonObject *object = json_object_new ();

  KASSA_SET (object, target, kind, kassa_target_kind_names[self->kind]);
  if (self->kind == KASSA_TARGET_BY_DATE || self->kind == KASSA_TARGET_REFILL)
    KASSA_SET (object, target, amount, self->amount);
  if (self->kind == KASSA_TARGET_BY_DATE)
    KASSA_SET (object, target, date, self->date);
  if (self->kind == KASSA_TARGET_BY_DATE && self->months > 0)
    KASSA_SET (object, target, months, self->months);
  if (self->kind != KASSA_TARGET_NONE && self->priority != KASSA_PRIORITY_NORMAL)
    KASSA_SET (object, target, priority, kassa_priority_names[self->priority]);
  return object;
}

KassaDate
kassa_target_get_next_due (const KassaTarget *self, KassaDate date)
{
  if (self->kind != KASSA_TARGET_BY_DATE || (self->date < date && self->months == 0))
    return 0;
  if (self->date >= date)
    return self->date;
  return kassa_calendar_rule_get_next_start (
      &(KassaCalendarRule){ .length = { self->months, KASSA_UNIT_MONTH }, .anchor = self->date }, date);
}

void
kassa_target_cycle_begin_period (KassaTargetCycle *self, const KassaTarget *target, KassaBudgetPeriod period,
                                 KassaAmount carried)
{
  const KassaTarget *previous = &self->target;
  gboolean is_running = self->due >= period.first_day;

  if (target->kind != previous->kind)
    self->paid = 0;
  else if (target->date != previous->date || target->months != previous->months)
    self->paid = is_running && self->paid < previous->amount ? self->paid : 0;
  else if (self->due && !is_running && target->months > 0)
    {
      /* With less than half of the amount spent, the bill is late, and its money is not the next cycle's. */
      KassaAmount unpaid = add_saturating (previous->amount, -self->paid);

      self->paid = self->paid < previous->amount / 2 ? -CLAMP (carried, 0, unpaid) : 0;
    }
  self->target = *target;
  self->due = kassa_target_get_next_due (target, period.first_day);
}

void
kassa_target_cycle_end_period (KassaTargetCycle *self, KassaBudgetPeriod period, KassaAmount spent)
{
  if (self->target.kind == KASSA_TARGET_BY_DATE && period.last_day >= self->target.spending_from)
    self->paid = add_saturating (self->paid, spent);
}

/* What a target by date with a due date lacks until the end of its cycle. It is negative for a surplus. */
static KassaAmount
compute_remaining (const KassaTargetCycle *self, const KassaCalendar *calendar, KassaAmount held)
{
  KassaAmount lacking = add_saturating (-held, -self->paid);
  KassaDate last_day = kassa_calendar_get_period (calendar, self->due).last_day;

  /* A period that is longer than the interval has several due dates. */
  for (KassaDate due = self->due; due && due <= last_day;
       due = due < last_day ? kassa_target_get_next_due (&self->target, kassa_date_add_days (due, 1)) : 0)
    lacking = add_saturating (lacking, self->target.amount);
  return lacking;
}

KassaAmount
kassa_target_cycle_get_needed (const KassaTargetCycle *self, const KassaCalendar *calendar,
                               KassaBudgetPeriod period, KassaAmount held)
{
  if (self->target.kind == KASSA_TARGET_REFILL)
    return divide_lacking (add_saturating (self->target.amount, -held), 1);
  if (!self->due)
    return 0;
  return divide_lacking (compute_remaining (self, calendar, held),
                         kassa_calendar_count_periods (calendar, period.first_day, self->due));
}

KassaInheritanceLimit
kassa_target_cycle_choose_limit (const KassaTargetCycle *self, const KassaCalendar *calendar,
                                 KassaBudgetPeriod period, KassaAmount held, KassaAmount assigned)
{
  KassaAmount needed = kassa_target_cycle_get_needed (self, calendar, period, held);

  /* A goal of book format 1, which has `spending_from`, keeps the figures of its finished periods. */
  if (self->target.kind != KASSA_TARGET_BY_DATE || self->target.spending_from || needed == 0)
    return KASSA_LIMIT_NONE;
  return assigned <= needed ? KASSA_LIMIT_NEEDED : KASSA_LIMIT_REMAINING;
}

KassaAmount
kassa_target_cycle_limit_amount (const KassaTargetCycle *self, const KassaCalendar *calendar,
                                 KassaBudgetPeriod period, KassaAmount carried, KassaInheritanceLimit limit,
                                 KassaAmount inherited)
{
  if (self->target.kind != KASSA_TARGET_REFILL
      && (self->target.kind != KASSA_TARGET_BY_DATE || limit == KASSA_LIMIT_NONE))
    return inherited;

  KassaAmount maximum =
      self->target.kind == KASSA_TARGET_BY_DATE && limit == KASSA_LIMIT_REMAINING && self->due
          ? compute_remaining (self, calendar, carried)
          : kassa_target_cycle_get_needed (self, calendar, period, carried);
  return CLAMP (maximum, 0, inherited);
}

KassaAmount
kassa_bills_get_needed (const KassaBill *bills, guint bill_count, const KassaCalendar *calendar,
                        KassaBudgetPeriod period, KassaAmount held)
{
  KassaAmount lacking = -held, needed = divide_lacking (lacking, 1);

  for (guint i = 0; i < bill_count; i++)
    {
      int period_count = kassa_calendar_count_periods (calendar, period.first_day, bills[i].date);

      lacking = add_saturating (lacking, bills[i].amount);
      needed = MAX (needed, divide_lacking (lacking, MAX (period_count, 1)));
    }
  return needed;
}

static int
compare_requests (gconstpointer a, gconstpointer b)
{
  static const int ranks[] = { [KASSA_PRIORITY_HIGH] = 0,
                               [KASSA_PRIORITY_NORMAL] = 1,
                               [KASSA_PRIORITY_LOW] = 2 };
  const KassaFundingRequest *first = a, *second = b;

  if (first->priority != second->priority)
    return ranks[first->priority] - ranks[second->priority];
  return first->due && second->due ? first->due - second->due : !first->due - !second->due;
}

void
kassa_funding_distribute (KassaFundingRequest *requests, guint request_count, KassaAmount available)
{
  g_autoptr (GPtrArray) order = g_ptr_array_sized_new (request_count);

  for (guint i = 0; i < request_count; i++)
    g_ptr_array_add (order, &requests[i]);
  g_ptr_array_sort_values (order, compare_requests);
  for (guint i = 0; i < request_count; i++)
    {
      KassaFundingRequest *request = order->pdata[i];

      request->granted = CLAMP (available, 0, request->lacking);
      available -= request->granted;
    }
}
