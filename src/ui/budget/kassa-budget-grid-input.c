/* The budget grid's keys, clicks and context menu. */

#include "ui/budget/kassa-budget-actions.h"
#include "ui/budget/kassa-budget-grid-private.h"

#include <glib/gi18n.h>

#define ROWS_PER_PAGE 12

/* `point` is in the grid's coordinates, or NULL for the selected cell. */
static void
show_menu (KassaBudgetGrid *self, const GdkRectangle *point)
{
  GtkWidget *cell = kassa_budget_grid_row_get_focus_target (self->selected, self->column);
  graphene_rect_t bounds;

  if (!self->menu)
    {
      g_autoptr (GMenu) model = kassa_budget_actions_create_menu ();
      g_autoptr (GMenu) order = g_menu_new ();

      kassa_budget_menu_append_item (order, _ ("Move _Up"), "grid.move(-1)");
      kassa_budget_menu_append_item (order, _ ("Move _Down"), "grid.move(1)");
      g_menu_append_section (model, NULL, G_MENU_MODEL (order));
      self->menu = gtk_popover_menu_new_from_model (G_MENU_MODEL (model));
      gtk_popover_set_has_arrow (GTK_POPOVER (self->menu), FALSE);
      gtk_widget_set_halign (self->menu, GTK_ALIGN_START);
      gtk_widget_set_parent (self->menu, GTK_WIDGET (self));
      g_signal_connect_swapped (self->menu, "closed", G_CALLBACK (gtk_widget_grab_focus), self);
    }
  if (!gtk_widget_compute_bounds (cell, GTK_WIDGET (self), &bounds))
    return;
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "grid.move", self->editable);
  gtk_popover_set_pointing_to (GTK_POPOVER (self->menu),
                               point ? point
                                     : &(GdkRectangle){ (int) bounds.origin.x, (int) bounds.origin.y,
                                                        (int) bounds.size.width, (int) bounds.size.height });
  gtk_popover_popup (GTK_POPOVER (self->menu));
}

/* The selected cell's entry, or NULL. */
static KassaBudgetEntry *
get_selected_entry (KassaBudgetGrid *self)
{
  GtkWidget *target = kassa_budget_grid_row_get_focus_target (self->selected, self->column);

  return KASSA_IS_BUDGET_ENTRY (target) ? KASSA_BUDGET_ENTRY (target) : NULL;
}

static gboolean
commit_selected (KassaBudgetGrid *self)
{
  KassaBudgetEntry *entry = get_selected_entry (self);

  return !entry || kassa_budget_entry_commit (entry);
}

static void
move_vertically (KassaBudgetGrid *self, int row_count)
{
  KassaBudgetGridRow *row = self->selected;

  for (int i = 0; i < ABS (row_count); i++)
    {
      KassaBudgetGridRow *next = kassa_budget_grid_find_neighbor (self, row, row_count < 0 ? -1 : 1);

      if (!next)
        break;
      row = next;
    }
  if (commit_selected (self))
    kassa_budget_grid_focus_cell (self, row, self->column);
}

/* Stays on the selected entry if there is no further one. */
static void
move_to_next_entry (KassaBudgetGrid *self, int step)
{
  KassaBudgetGridRow *row = self->selected;

  do
    row = kassa_budget_grid_find_neighbor (self, row, step);
  while (row && !KASSA_IS_BUDGET_ENTRY (kassa_budget_grid_row_get_focus_target (row, self->column)));
  if (commit_selected (self))
    kassa_budget_grid_focus_cell (self, row ? row : self->selected, self->column);
}

/* Whether Left or Right, as `key`, moves the cursor in the entry rather than the selection in the grid. */
static gboolean
moves_cursor (KassaBudgetEntry *entry, gboolean to_left)
{
  GtkEditable *editable = GTK_EDITABLE (entry);
  int length = gtk_entry_get_text_length (GTK_ENTRY (entry)), start, end;

  if (gtk_editable_get_selection_bounds (editable, &start, &end))
    return end - start < length;
  return gtk_editable_get_position (editable) != (to_left ? 0 : length);
}

static gboolean
move_horizontally (KassaBudgetGrid *self, gboolean to_left)
{
  KassaBudgetEntry *entry = get_selected_entry (self);
  gboolean is_backward = to_left == (gtk_widget_get_direction (GTK_WIDGET (self)) != GTK_TEXT_DIR_RTL);
  gboolean is_heading = self->column == 0 && kassa_budget_grid_row_is_group (self->selected);

  if (entry && moves_cursor (entry, to_left))
    return GDK_EVENT_PROPAGATE;
  if (!commit_selected (self))
    return GDK_EVENT_STOP;
  if (is_heading && is_backward != kassa_budget_grid_is_folded (self, self->selected))
    kassa_budget_grid_set_folded (self, self->selected, is_backward);
  else if (is_backward)
    kassa_budget_grid_focus_cell (self, self->selected, MAX (self->column, 1) - 1);
  else if (self->first_sheet + self->column < self->sheets->len)
    kassa_budget_grid_focus_cell (self, self->selected, self->column + 1);
  else
    gtk_widget_activate_action (GTK_WIDGET (self), "budget.step", "i", 1);
  return GDK_EVENT_STOP;
}

/* For a cell without an entry. */
static void
activate_selected (KassaBudgetGrid *self)
{
  if (kassa_budget_grid_row_is_group (self->selected))
    kassa_budget_grid_set_folded (self, self->selected, !kassa_budget_grid_is_folded (self, self->selected));
  else
    gtk_widget_activate_action (GTK_WIDGET (self),
                                self->column == 0 && self->editable ? "row.edit" : "row.bookings", NULL);
}

static gboolean
handle_plain_key (KassaBudgetGrid *self, guint key)
{
  KassaBudgetEntry *entry = get_selected_entry (self);

  if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    return move_horizontally (self, key == GDK_KEY_Left);
  if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    move_vertically (self, key == GDK_KEY_Up ? -1 : 1);
  else if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down)
    move_vertically (self, key == GDK_KEY_Page_Up ? -ROWS_PER_PAGE : ROWS_PER_PAGE);
  else if (key == GDK_KEY_Menu)
    show_menu (self, NULL);
  else if (entry && key == GDK_KEY_F2)
    gtk_editable_set_position (GTK_EDITABLE (entry), -1);
  else if (entry && key == GDK_KEY_Return)
    move_to_next_entry (self, 1);
  else if (!entry && (key == GDK_KEY_Return || key == GDK_KEY_space))
    activate_selected (self);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static gboolean
on_key_pressed (KassaBudgetGrid *self, guint pressed, guint keycode, GdkModifierType state)
{
  GdkModifierType modifiers = state & gtk_accelerator_get_default_mod_mask ();
  guint key = pressed == GDK_KEY_KP_Enter ? GDK_KEY_Return : pressed;

  if (!self->selected || gtk_widget_get_focus_child (GTK_WIDGET (self)) != GTK_WIDGET (self->selected))
    return GDK_EVENT_PROPAGATE;
  if (modifiers == 0)
    return handle_plain_key (self, key);
  if (modifiers == GDK_ALT_MASK && (key == GDK_KEY_Up || key == GDK_KEY_Down))
    kassa_budget_grid_move_selected (self, key == GDK_KEY_Up ? -1 : 1);
  else if (modifiers == GDK_CONTROL_MASK && (key == GDK_KEY_Home || key == GDK_KEY_End))
    move_vertically (self, (key == GDK_KEY_Home ? -1 : 1) * (int) self->rows->len);
  else if (modifiers == GDK_SHIFT_MASK && key == GDK_KEY_Return)
    move_to_next_entry (self, -1);
  else if (modifiers == GDK_SHIFT_MASK && key == GDK_KEY_F10)
    show_menu (self, NULL);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static void
on_pressed (KassaBudgetGrid *self, int press_count, double x, double y, GtkGesture *click)
{
  guint column;
  KassaBudgetGridRow *row = kassa_budget_grid_pick_cell (self, x, y, &column);

  if (!row)
    return;

  GtkWidget *target = kassa_budget_grid_row_get_focus_target (row, column);
  GtkWidget *picked = gtk_widget_pick (GTK_WIDGET (self), x, y, GTK_PICK_DEFAULT);
  gboolean is_on_entry = gtk_widget_get_ancestor (picked, KASSA_TYPE_BUDGET_ENTRY) != NULL;

  /* The first click on an entry selects its text, and a further one positions the cursor. */
  if (is_on_entry && gtk_widget_get_focus_child (target))
    return;
  gtk_widget_grab_focus (target);
  if (gdk_event_triggers_context_menu (gtk_event_controller_get_current_event (GTK_EVENT_CONTROLLER (click))))
    show_menu (self, &(GdkRectangle){ (int) x, (int) y, 1, 1 });
  else if (press_count == 2 && !kassa_budget_grid_row_is_group (row))
    activate_selected (self);
  else if (!is_on_entry)
    return;
  gtk_gesture_set_state (click, GTK_EVENT_SEQUENCE_CLAIMED);
}

/* A heading folds on release, since a press may start a drag. */
static void
on_released (KassaBudgetGrid *self, int press_count, double x, double y, GtkGestureSingle *click)
{
  guint column;
  KassaBudgetGridRow *row = kassa_budget_grid_pick_cell (self, x, y, &column);

  if (row && row == self->selected && column == 0 && kassa_budget_grid_row_is_group (row)
      && gtk_gesture_single_get_current_button (click) == GDK_BUTTON_PRIMARY)
    activate_selected (self);
}

void
kassa_budget_grid_add_input_controllers (KassaBudgetGrid *self)
{
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkEventController *click = g_object_new (GTK_TYPE_GESTURE_CLICK, "button", 0, NULL);

  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  gtk_event_controller_set_propagation_phase (click, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), self);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_pressed), self);
  g_signal_connect_swapped (click, "released", G_CALLBACK (on_released), self);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
  gtk_widget_add_controller (GTK_WIDGET (self), click);
}
