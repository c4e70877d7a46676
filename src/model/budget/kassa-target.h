#pragma once

#include "model/budget/kassa-calendar.h"

#define KASSA_TARGET_MAX_MONTHS 120

typedef enum
{
  KASSA_TARGET_NONE,
  KASSA_TARGET_BY_DATE,  /* `amount` by `date`, and again every `months` unless that is 0 */
  KASSA_TARGET_REFILL,   /* each period starts with `amount` */
  KASSA_TARGET_SCHEDULE, /* the scheduled bills of the category */
} KassaTargetKind;

typedef enum
{
  KASSA_PRIORITY_NORMAL,
  KASSA_PRIORITY_HIGH,
  KASSA_PRIORITY_LOW,
} KassaPriority;

typedef struct
{
  KassaTargetKind kind;
  KassaAmount amount;
  KassaDate date;
  int months;
  KassaPriority priority;
  KassaDate spending_from; /* not stored: spending in periods that end before it does not count as paid */
} KassaTarget;

/* The upper bound of an amount in the periods that inherit it. */
typedef enum
{
  KASSA_LIMIT_NONE,
  KASSA_LIMIT_REMAINING, /* what the target lacks in total */
  KASSA_LIMIT_NEEDED,    /* what the target needs in the period */
} KassaInheritanceLimit;

/* The state of a target by date within its cycle, which ends with the period of a due date. All zero at
 * first. */
typedef struct
{
  KassaTarget target;
  KassaDate due;    /* the first due date in or after the period, or 0 */
  KassaAmount paid; /* spent in the cycle's earlier periods, less what is held for a bill that is late */
} KassaTargetCycle;

typedef struct
{
  KassaDate date;
  KassaAmount amount; /* positive for money out */
} KassaBill;

typedef struct
{
  KassaPriority priority;
  KassaDate due;       /* 0 sorts last */
  KassaAmount lacking; /* not negative */
  KassaAmount granted; /* set by kassa_funding_distribute() */
} KassaFundingRequest;

extern const char *const kassa_target_kind_names[];
extern const char *const kassa_priority_names[];

gboolean kassa_target_validate (const KassaTarget *self, GError **error);
gboolean kassa_target_equal (const KassaTarget *a, const KassaTarget *b);
/* An invalid or NULL `object` gives KASSA_TARGET_NONE. */
KassaTarget kassa_target_from_json (JsonObject *object);
JsonObject *kassa_target_to_json (const KassaTarget *self);
/* The first due date on or after `date`, or 0. */
KassaDate kassa_target_get_next_due (const KassaTarget *self, KassaDate date);

/* Call it at the start of each period, with the target that applies then and the amount carried over. */
void kassa_target_cycle_begin_period (KassaTargetCycle *self, const KassaTarget *target,
                                      KassaBudgetPeriod period, KassaAmount carried);
void kassa_target_cycle_end_period (KassaTargetCycle *self, KassaBudgetPeriod period, KassaAmount spent);
/* What each period from `period` to the due date has to be assigned. `held` is carried over plus moved. */
KassaAmount kassa_target_cycle_get_needed (const KassaTargetCycle *self, const KassaCalendar *calendar,
                                           KassaBudgetPeriod period, KassaAmount held);
/* The limit for inheriting `assigned`, which was entered for `period`. */
KassaInheritanceLimit kassa_target_cycle_choose_limit (const KassaTargetCycle *self,
                                                       const KassaCalendar *calendar,
                                                       KassaBudgetPeriod period, KassaAmount held,
                                                       KassaAmount assigned);
/* The part of `inherited` that is assigned in `period`. A refill limits it whatever `limit` is. */
KassaAmount kassa_target_cycle_limit_amount (const KassaTargetCycle *self, const KassaCalendar *calendar,
                                             KassaBudgetPeriod period, KassaAmount carried,
                                             KassaInheritanceLimit limit, KassaAmount inherited);
/* The least constant amount per period that, with `held`, pays each of `bills` in time. They are sorted by
 * date. */
KassaAmount kassa_bills_get_needed (const KassaBill *bills, guint bill_count, const KassaCalendar *calendar,
                                    KassaBudgetPeriod period, KassaAmount held);

/* Grants `available` by priority, then by due date, then by index. */
void kassa_funding_distribute (KassaFundingRequest *requests, guint request_count, KassaAmount available);
