#pragma once

#include "store/budget/kassa-budget.h"

/* How a period's budget is going. */

/* The share of `assigned` that is spent, from 0 to 1, for drawing. */
double kassa_budget_status_get_fraction (KassaAmount assigned, KassaAmount spent);
/* The same share of a row's money; for a target by date, how much of it is funded. */
double kassa_budget_status_get_progress (const KassaBudgetRow *row);
gboolean kassa_budget_status_is_overspent (const KassaBudgetRow *row);
/* Overspent, or nearly used up and ahead of the calendar. `today` is in the row's period. */
gboolean kassa_budget_status_is_at_risk (const KassaBudgetRow *row, KassaDate today);
/* With or without a budget. */
gboolean kassa_budget_status_sum_spending (const KassaBudgetTotals *totals, KassaAmount *sum, GError **error);
