#pragma once

#include "model/budget/kassa-calendar.h"
#include "store/book/kassa-book.h"

/* The budget's periods, its start, and its other settings. */

typedef struct
{
  KassaDate start;  /* periods before the one of this day have no budget; 0 for none */
  gboolean to_zero; /* the household means to assign all of its money; it changes no figure */
} KassaBudgetOptions;

#define KASSA_TOPIC_BUDGET_CALENDAR                                                                          \
  (KASSA_TOPIC_RECORDS (KASSA_RECORD_BOOK) | KASSA_TOPIC_RECORDS (KASSA_RECORD_BUDGET_CALENDAR))

KassaCalendar *kassa_budget_load_calendar (KassaDb *db);
/* The period that contains `date`. */
KassaBudgetPeriod kassa_budget_get_period (KassaDb *db, KassaDate date);
/* The period for an amount that another app gives for `month`. It is one month long under any calendar. */
KassaBudgetPeriod kassa_budget_get_monthly_period (KassaDb *db, KassaMonth month);
/* Changes the calendar from the first start of a new period that is not before today or `anchor`, and cancels
 * any change that has not taken effect. In a budget without amounts or moves, it applies to all dates. */
gboolean kassa_budget_set_calendar (KassaTransaction *transaction, KassaPeriodLength length, KassaDate anchor,
                                    GError **error);
/* The `from` that kassa_budget_set_calendar() would choose, or 0 if these are the current periods. */
KassaDate kassa_budget_get_calendar_change_date (KassaDb *db, KassaPeriodLength length, KassaDate anchor);

KassaBudgetOptions kassa_budget_get_options (KassaDb *db);
gboolean kassa_budget_set_options (KassaTransaction *transaction, KassaBudgetOptions options, GError **error);

/* The same by book, for callers that have no connection. */
KassaCalendar *kassa_book_load_budget_calendar (KassaBook *book);
KassaBudgetPeriod kassa_book_get_budget_period (KassaBook *book, KassaDate date);
KassaDate kassa_book_get_calendar_change_date (KassaBook *book, KassaPeriodLength length, KassaDate anchor);
KassaBudgetOptions kassa_book_get_budget_options (KassaBook *book);
