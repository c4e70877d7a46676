#pragma once

#include "store/bookings/kassa-postings.h"
#include "store/budget/kassa-budget.h"

#include <adwaita.h>

/* The "row.*" actions on one category in one period, for the list and the grid. */

typedef struct
{
  KassaId category;
  KassaBudgetPeriod period;
  KassaAmount amount;
} KassaAssignment;

void kassa_budget_write_assignment (GtkWidget *widget, const KassaAssignment *assignment);
/* The bookings that the row counts as spent or received. */
KassaFilter kassa_budget_row_get_filter (const KassaBudgetRow *row);

/* `activate` must find the row and call kassa_budget_actions_activate(). */
void kassa_budget_actions_install (GtkWidgetClass *widget_class, GtkWidgetActionActivateFunc activate);
void kassa_budget_actions_activate (GtkWidget *widget, const char *name, const KassaBudgetRow *row);
/* Enables those that apply to `row`, which may be NULL. */
void kassa_budget_actions_update (GtkWidget *widget, const KassaBudgetRow *row, gboolean editable);
/* An item is hidden while its action is disabled. */
void kassa_budget_menu_append_item (GMenu *menu, const char *label, const char *action);
GMenu *kassa_budget_actions_create_menu (void);
