#pragma once

#include "model/kassa-amount.h"
#include "model/kassa-json.h"

typedef enum
{
  KASSA_UNIT_DAY,
  KASSA_UNIT_WEEK,
  KASSA_UNIT_MONTH,
  KASSA_UNIT_YEAR,
} KassaUnit;

typedef enum
{
  KASSA_WEEKEND_KEEP,
  KASSA_WEEKEND_BEFORE,
  KASSA_WEEKEND_AFTER,
} KassaWeekend;

/* When something recurs. Every date is counted from `start`, so that a short month or a weekend shifts only
 * one. */
typedef struct
{
  KassaDate start;
  int every;
  KassaUnit unit;
  gboolean last_day; /* of the month, for months and years */
  KassaWeekend weekend;
  KassaDate end; /* the last nominal date allowed, or 0 */
} KassaRecurrence;

extern const char *const kassa_unit_names[];
extern const char *const kassa_weekend_names[];

gboolean kassa_recurrence_from_json (JsonObject *object, KassaRecurrence *self, GError **error);
JsonObject *kassa_recurrence_to_json (const KassaRecurrence *self);
/* The date of the occurrence with this index, from 0, before any weekend shift; 0 past the end. */
KassaDate kassa_recurrence_get_nominal (const KassaRecurrence *self, int index);
/* The day on which an occurrence is booked. */
KassaDate kassa_recurrence_shift (const KassaRecurrence *self, KassaDate nominal);
/* The first day of the day, week, month or year that an occurrence belongs to. That stays the same when the
 * schedule is moved within it. */
KassaDate kassa_recurrence_get_slot (const KassaRecurrence *self, KassaDate nominal);
/* The mean number of days between two dates. */
int kassa_recurrence_get_interval_days (const KassaRecurrence *self);
/* What `amount` on each date adds up to in a year of 365 days or 52 weeks, rounded half away from zero. */
KassaAmount kassa_recurrence_get_yearly_amount (const KassaRecurrence *self, KassaAmount amount);
/* Such as "Every 2 weeks". */
char *kassa_recurrence_describe (const KassaRecurrence *self);
