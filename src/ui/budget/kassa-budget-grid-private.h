#pragma once

#include "ui/budget/kassa-budget-grid-row.h"
#include "ui/budget/kassa-budget-grid.h"

struct _KassaBudgetGrid
{
  GtkWidget parent_instance;

  GPtrArray *sheets;
  guint first_sheet;
  gboolean editable;
  GHashTable *rows_by_key;   /* a category's ID or a group's key → KassaBudgetGridRow */
  GPtrArray *rows;           /* the same in their order */
  guint max_row_count;       /* grows in idle tasks after the first frame */
  GHashTable *folded_groups; /* a set of keys */
  KassaBudgetGridRow *selected;
  guint column;
  guint period_column; /* the last `column` other than 0 */
  GtkWidget *menu;
  KassaBudgetGridRow *dragged;
};

/* The first of the KassaBudgetRow that `row` shows. */
const KassaBudgetRow *kassa_budget_grid_get_data (KassaBudgetGrid *self, KassaBudgetGridRow *row);
/* The visible row before (`step` is -1) or after (1) `row`, or NULL. */
KassaBudgetGridRow *kassa_budget_grid_find_neighbor (KassaBudgetGrid *self, KassaBudgetGridRow *row,
                                                     int step);
/* Of the group that `row` heads or is in. */
gboolean kassa_budget_grid_is_folded (KassaBudgetGrid *self, KassaBudgetGridRow *row);
void kassa_budget_grid_set_folded (KassaBudgetGrid *self, KassaBudgetGridRow *row, gboolean folded);
gboolean kassa_budget_grid_focus_cell (KassaBudgetGrid *self, KassaBudgetGridRow *row, guint column);
/* The row at a point in the grid's coordinates, or NULL. `column` is set to the point's. */
KassaBudgetGridRow *kassa_budget_grid_pick_cell (KassaBudgetGrid *self, double x, double y, guint *column);

/* kassa-budget-grid-input.c */
void kassa_budget_grid_add_input_controllers (KassaBudgetGrid *self);

/* kassa-budget-grid-reorder.c */
void kassa_budget_grid_add_drag_controllers (KassaBudgetGrid *self);
/* Moves the selected category or group up (`step` is -1) or down (1). */
void kassa_budget_grid_move_selected (KassaBudgetGrid *self, int step);
