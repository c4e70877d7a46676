#pragma once

#include "store/accounts/kassa-rates.h"
#include "store/schedules/kassa-schedules.h"

/* What the running schedules add up to, in the book's currency at today's rates. All amounts are positive. */
typedef struct
{
  const KassaCurrency *currency;
  KassaAmount yearly_cost, monthly_cost, yearly_income, monthly_income;
} KassaScheduleTotals;

/* Counts what the budget counts, so no transfer between its accounts. A schedule with only one date left is
 * no regular cost. */
KassaScheduleTotals kassa_schedule_totals_load (KassaDb *db, KassaDate today);
KassaScheduleTotals kassa_book_load_schedule_totals (KassaBook *book, KassaDate today);
/* The open KassaOccurrence of a month by date, for a calendar. Each has an ID of its own. */
GListModel *kassa_calendar_list_new (KassaBook *book, KassaMonth month);
