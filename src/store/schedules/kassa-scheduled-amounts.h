#pragma once

#include "model/forecast/kassa-projection.h"
#include "store/schedules/kassa-schedules.h"

/* A KassaScheduledAmount for each part that counts in the budget, of each open occurrence from `from` to
 * `until`, by date. An amount that lacks an exchange rate is left out. */
GArray *kassa_scheduled_amounts_load (KassaDb *db, KassaDate from, KassaDate until);
GArray *kassa_book_load_scheduled_amounts (KassaBook *book, KassaDate from, KassaDate until);
/* The same for all dates of the KassaSchedulePlan from `from` on. */
GArray *kassa_schedule_plans_list_amounts (KassaDb *db, const GPtrArray *plans, KassaDate from);
