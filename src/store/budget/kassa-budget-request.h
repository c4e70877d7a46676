#pragma once

#include "model/kassa-date.h"

/* Which periods of the budget to compute, and how much of them. */
typedef struct
{
  KassaDate date; /* a day of the first period */
  int period_count;
  int history_count;       /* further periods before those; they get no funds */
  gboolean with_funds;     /* fills `funds` */
  gboolean skip_schedules; /* leaves `scheduled` and what follows from it at 0 */
} KassaBudgetRequest;
