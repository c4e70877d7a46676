#include "ui/budget/kassa-budget-actions.h"

#include "store/budget/kassa-budget-status.h"
#include "ui/budget/kassa-category-editor.h"
#include "ui/budget/kassa-move-editor.h"
#include "ui/widgets/kassa-feedback.h"

#include <glib/gi18n.h>

static gboolean
assign_amount (KassaTransaction *transaction, gpointer data, GError **error)
{
  const KassaAssignment *assignment = data;

  return kassa_budget_assign (transaction, assignment->category.text, assignment->period, assignment->amount,
                              error);
}

void
kassa_budget_write_assignment (GtkWidget *widget, const KassaAssignment *assignment)
{
  kassa_write_with_toast (widget, _ ("Set Budget"), NULL, assign_amount,
                          g_memdup2 (assignment, sizeof *assignment), g_free);
}

KassaFilter
kassa_budget_row_get_filter (const KassaBudgetRow *row)
{
  return (KassaFilter){
    .category = row->category.id,
    .uncategorized = !row->category.id.text[0],
    .flow = row->category.income ? KASSA_FLOW_INCOME : KASSA_FLOW_SPENDING,
    .from = row->period.first_day,
    .to = row->period.last_day,
    .as_in_budget = TRUE,
  };
}

void
kassa_budget_actions_install (GtkWidgetClass *widget_class, GtkWidgetActionActivateFunc activate)
{
  static const char *const names[] = { "row.cover",  "row.fund", "row.move",    "row.edit",
                                       "row.target", "row.note", "row.bookings" };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    gtk_widget_class_install_action (widget_class, names[i], NULL, activate);
}

void
kassa_budget_actions_activate (GtkWidget *widget, const char *name, const KassaBudgetRow *row)
{
  KassaContext *context = kassa_context_find (widget);
  KassaFilter filter = kassa_budget_row_get_filter (row);

  if (g_str_equal (name, "row.bookings"))
    kassa_context_show_bookings (context, &filter);
  else if (g_str_equal (name, "row.move"))
    kassa_move_editor_open (context, row->period, row->category.id.text, NULL, 0);
  else if (g_str_equal (name, "row.cover"))
    kassa_move_editor_open (context, row->period, NULL, row->category.id.text, -row->left);
  else if (g_str_equal (name, "row.fund"))
    kassa_budget_write_assignment (widget, &(KassaAssignment){ row->category.id, row->period, row->needed });
  else
    kassa_category_editor_open_at (context, &row->category,
                                   g_str_equal (name, "row.target") ? KASSA_CATEGORY_FIELD_TARGET
                                   : g_str_equal (name, "row.note") ? KASSA_CATEGORY_FIELD_NOTE
                                                                    : KASSA_CATEGORY_FIELD_NAME);
}

void
kassa_budget_actions_update (GtkWidget *widget, const KassaBudgetRow *row, gboolean editable)
{
  gboolean can_edit = editable && row && !row->orphaned, takes_money = can_edit && row->takes_money;

  gtk_widget_action_set_enabled (widget, "row.bookings", row != NULL);
  gtk_widget_action_set_enabled (widget, "row.edit", can_edit);
  gtk_widget_action_set_enabled (widget, "row.note", can_edit);
  gtk_widget_action_set_enabled (widget, "row.target", can_edit && !row->category.income);
  gtk_widget_action_set_enabled (widget, "row.move", takes_money);
  gtk_widget_action_set_enabled (widget, "row.cover", takes_money && kassa_budget_status_is_overspent (row));
  gtk_widget_action_set_enabled (widget, "row.fund",
                                 takes_money && row->target.kind != KASSA_TARGET_NONE
                                     && row->needed != row->assigned);
}

void
kassa_budget_menu_append_item (GMenu *menu, const char *label, const char *action)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (label, action);

  g_menu_item_set_attribute (item, "hidden-when", "s", "action-disabled");
  g_menu_append_item (menu, item);
}

GMenu *
kassa_budget_actions_create_menu (void)
{
  GMenu *menu = g_menu_new ();
  g_autoptr (GMenu) money = g_menu_new ();
  g_autoptr (GMenu) category = g_menu_new ();

  kassa_budget_menu_append_item (money, _ ("_Cover Overspending…"), "row.cover");
  kassa_budget_menu_append_item (money, _ ("_Budget What the Target Needs"), "row.fund");
  kassa_budget_menu_append_item (money, _ ("_Move Money…"), "row.move");
  kassa_budget_menu_append_item (category, _ ("Set _Target…"), "row.target");
  kassa_budget_menu_append_item (category, _ ("_Edit Category…"), "row.edit");
  kassa_budget_menu_append_item (category, _ ("_Show Bookings"), "row.bookings");
  g_menu_append_section (menu, NULL, G_MENU_MODEL (money));
  g_menu_append_section (menu, NULL, G_MENU_MODEL (category));
  return menu;
}
