#pragma once

#include "store/budget/kassa-budget.h"

#include <adwaita.h>

/* The Budget page's content in a wide window: as many periods as fit, and the side pane. It emits
 * "selection-changed" when the selected sheet may have changed. */
#define KASSA_TYPE_BUDGET_GRID_VIEW (kassa_budget_grid_view_get_type ())
G_DECLARE_FINAL_TYPE (KassaBudgetGridView, kassa_budget_grid_view, KASSA, BUDGET_GRID_VIEW, AdwBin)

/* Reads and shows the periods from that of `date` on. */
void kassa_budget_grid_view_load (KassaBudgetGridView *self, KassaBook *book, KassaDate date);
/* The selected period. It is valid until the next load. */
const KassaBudgetSheet *kassa_budget_grid_view_get_sheet (KassaBudgetGridView *self);
AdwOverlaySplitView *kassa_budget_grid_view_get_split_view (KassaBudgetGridView *self);
/* It takes effect with the next load. */
void kassa_budget_grid_view_select_first_period (KassaBudgetGridView *self);
