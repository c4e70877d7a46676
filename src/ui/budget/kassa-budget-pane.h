#pragma once

#include "store/budget/kassa-budget.h"

#include <adwaita.h>

/* How many periods before the selected one the pane's history has. */
#define KASSA_BUDGET_HISTORY_COUNT 5

/* The side pane of the budget grid: a category's figures, target, note, history and bookings. */
#define KASSA_TYPE_BUDGET_PANE (kassa_budget_pane_get_type ())
G_DECLARE_FINAL_TYPE (KassaBudgetPane, kassa_budget_pane, KASSA, BUDGET_PANE, AdwBin)

/* Shows the row `row_index` of `sheets[sheet_index]`, or nothing for -1. The sheets before it are the
 * history. */
void kassa_budget_pane_show (KassaBudgetPane *self, KassaBook *book, GPtrArray *sheets, guint sheet_index,
                             int row_index);
