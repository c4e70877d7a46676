#pragma once

#include "store/budget/kassa-budget.h"

#include <adwaita.h>

/* Categories against periods, with one selected cell. Arrow keys move the selection, and Tab leaves the grid.
 * It emits "selection-changed". The "row.*" actions must be installed on an ancestor. */
#define KASSA_TYPE_BUDGET_GRID (kassa_budget_grid_get_type ())
G_DECLARE_FINAL_TYPE (KassaBudgetGrid, kassa_budget_grid, KASSA, BUDGET_GRID, GtkWidget)

/* Shows the KassaBudgetSheet from the index `first_sheet` on. A category keeps its widgets, and so the focus.
 */
void kassa_budget_grid_show (KassaBudgetGrid *self, GPtrArray *sheets, guint first_sheet, gboolean editable);
/* The index of the selected period in `sheets`. */
guint kassa_budget_grid_get_selected_sheet (KassaBudgetGrid *self);
/* The index of the selected category in each sheet's rows, or -1 if a group or nothing is selected. */
int kassa_budget_grid_get_selected_row (KassaBudgetGrid *self);
void kassa_budget_grid_select_first_period (KassaBudgetGrid *self);
