#pragma once

#include "ui/budget/kassa-budget-entry.h"

/* A row of the budget grid: a category, or the heading of a group. Column 0 is the name, and column i the
 * period i − 1. */
#define KASSA_TYPE_BUDGET_GRID_ROW (kassa_budget_grid_row_get_type ())
G_DECLARE_FINAL_TYPE (KassaBudgetGridRow, kassa_budget_grid_row, KASSA, BUDGET_GRID_ROW, GtkBox)

KassaBudgetGridRow *kassa_budget_grid_row_new (gboolean is_group, gboolean editable);
/* Shows the rows from `first` to before `end` of the `sheet_count` sheets, which for a category is one row.
 */
void kassa_budget_grid_row_show (KassaBudgetGridRow *self, KassaBudgetSheet *const *sheets, guint sheet_count,
                                 guint first, guint end);
void kassa_budget_grid_row_set_expanded (KassaBudgetGridRow *self, gboolean expanded);
gboolean kassa_budget_grid_row_is_group (KassaBudgetGridRow *self);
/* The `first` that it shows. */
guint kassa_budget_grid_row_get_index (KassaBudgetGridRow *self);
/* The widget that takes the focus in `column`: a KassaBudgetEntry where an amount can be typed. */
GtkWidget *kassa_budget_grid_row_get_focus_target (KassaBudgetGridRow *self, guint column);
/* The column that contains `descendant`. */
guint kassa_budget_grid_row_find_column (KassaBudgetGridRow *self, GtkWidget *descendant);

/* The width of the column of names, for the text size of `widget`. */
int kassa_budget_grid_get_name_width (GtkWidget *widget);
/* A right-aligned label for a column of figures. It has no minimum width. */
GtkLabel *kassa_budget_grid_create_figure (void);
