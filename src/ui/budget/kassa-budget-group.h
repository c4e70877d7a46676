#pragma once

#include <adwaita.h>

/* A group's heading, total and categories. */
#define KASSA_TYPE_BUDGET_GROUP (kassa_budget_group_get_type ())
G_DECLARE_FINAL_TYPE (KassaBudgetGroup, kassa_budget_group, KASSA, BUDGET_GROUP, GtkBox)

/* Gives `box` a child for each group of a kassa_budget_list_new(). Call it after each reading; it keeps the
 * children for as long as the list and its groups stay the same. */
void kassa_budget_groups_fill (GtkBox *box, GListModel *list, gboolean editable);
void kassa_budget_groups_clear (GtkBox *box);
gboolean kassa_budget_groups_focus_first (GtkBox *box);
