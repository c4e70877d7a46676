#pragma once

#include "store/budget/kassa-budget.h"

/* The texts that the list, the grid and the side pane share. */

/* The month's name, or the first and last day of any other period. */
char *kassa_budget_period_format (KassaBudgetPeriod period);
/* Such as "€20.00 left"; NULL for a row that is not budgeted. */
char *kassa_budget_row_describe_left (const KassaBudgetRow *row);
/* Such as "€1,200.00 by 30 Jun"; NULL without a target. */
char *kassa_budget_row_describe_target (const KassaBudgetRow *row);
/* Such as "Needs €100.00 a month"; NULL without a target. */
char *kassa_budget_row_describe_need (const KassaBudgetRow *row);
/* The row's figures other than `left`, as short phrases. */
GStrv kassa_budget_row_list_details (const KassaBudgetRow *row, gboolean with_assigned);
/* NULL if no booking lacks an exchange rate. */
char *kassa_budget_row_describe_missing (const KassaBudgetRow *row);
/* Identifies the row's group, also for income and for rows in no group. */
const char *kassa_budget_row_get_group_key (const KassaBudgetRow *row);
const char *kassa_budget_row_get_group_title (const KassaBudgetRow *row);
