#include "ui/bookings/kassa-booking-actions.h"
#include "ui/bookings/kassa-booking-table-private.h"
#include "ui/editor/kassa-booking-editor.h"

static guint
get_cursor (KassaBookingTable *self)
{
  return kassa_table_model_get_cursor (self->model);
}

static gboolean
has_multiple_selection (KassaBookingTable *self)
{
  return kassa_table_model_get_selected_count (self->model) > 1;
}

static KassaSelectMode
get_select_mode (GdkModifierType modifiers, KassaSelectMode with_control)
{
  return (modifiers & GDK_SHIFT_MASK)     ? KASSA_SELECT_RANGE
         : (modifiers & GDK_CONTROL_MASK) ? with_control
                                          : KASSA_SELECT_ONLY;
}

static void
move_cursor (KassaBookingTable *self, gint64 position, KassaSelectMode mode)
{
  self->cursor_line = 0;
  kassa_table_model_move_cursor (self->model, position, mode);
  kassa_booking_table_focus_cursor (self);
}

void
kassa_booking_table_step_cursor (KassaBookingTable *self, int step, KassaSelectMode mode)
{
  gint64 line = (gint64) self->cursor_line + step, position = (gint64) get_cursor (self) + step;
  gboolean by_lines = self->cursor_column != WHOLE_ROW && mode == KASSA_SELECT_ONLY;

  if (by_lines && line >= 0 && line < kassa_table_model_get_line_count (self->model, get_cursor (self)))
    self->cursor_line = line;
  else if (position >= 0 && position < kassa_table_model_get_row_count (self->model))
    {
      kassa_table_model_move_cursor (self->model, position, mode);
      self->cursor_line =
          by_lines && step < 0 ? kassa_table_model_get_line_count (self->model, position) - 1 : 0;
    }
  kassa_booking_table_focus_cursor (self);
}

static gboolean
handle_movement_key (KassaBookingTable *self, guint key, GdkModifierType modifiers)
{
  KassaSelectMode mode = get_select_mode (modifiers, KASSA_SELECT_NOTHING);
  int forward = gtk_widget_get_direction (GTK_WIDGET (self)) == GTK_TEXT_DIR_RTL ? -1 : 1;

  if (key == GDK_KEY_Up && !modifiers && get_cursor (self) == 0 && self->cursor_line == 0 && self->new_row)
    gtk_widget_grab_focus (GTK_WIDGET (self->new_row));
  else if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    kassa_booking_table_step_cursor (self, key == GDK_KEY_Up ? -1 : 1, mode);
  else if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down)
    move_cursor (self,
                 (gint64) get_cursor (self)
                     + (gint64) kassa_virtual_list_get_page_step (self->view)
                           * (key == GDK_KEY_Page_Up ? -1 : 1),
                 mode);
  else if (key == GDK_KEY_Home || key == GDK_KEY_End)
    move_cursor (self, key == GDK_KEY_Home ? 0 : G_MAXUINT, get_select_mode (modifiers, KASSA_SELECT_ONLY));
  else if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    {
      int column = kassa_booking_table_get_next_column (self, self->cursor_column,
                                                        key == GDK_KEY_Right ? forward : -forward);

      if (column < KASSA_N_BOOKING_COLUMNS)
        self->cursor_column = column;
      kassa_booking_table_focus_cursor (self);
    }
  else
    return FALSE;
  return TRUE;
}

static void
toggle_unfolded (KassaBookingTable *self)
{
  kassa_table_model_set_unfolded (self->model, get_cursor (self),
                                  kassa_table_model_get_line_count (self->model, get_cursor (self)) == 1);
}

static void
toggle_cleared (KassaBookingTable *self, const KassaBookingRow *row)
{
  if (has_multiple_selection (self))
    gtk_widget_activate_action (GTK_WIDGET (self), "selection.clear", NULL);
  else if (self->editable)
    kassa_booking_toggle_cleared (kassa_context_find (self), row);
}

static gboolean
is_cursor_on_expander (KassaBookingTable *self, const KassaBookingRow *row)
{
  return self->cursor_column == KASSA_BOOKING_COLUMN_CATEGORY && self->cursor_line == 0 && row->split;
}

/* What cannot be edited in its cell opens the editor. */
static void
activate_cursor (KassaBookingTable *self, const KassaBookingRow *row)
{
  KassaId id = row->id;

  if (is_cursor_on_expander (self, row))
    toggle_unfolded (self);
  else if (self->cursor_column == KASSA_BOOKING_COLUMN_MARK)
    toggle_cleared (self, row);
  else if (!kassa_booking_table_start_editing (self))
    kassa_booking_editor_open (kassa_context_find (self), id.text);
}

/* `point` is in the coordinates of `widget`. */
static void
open_menu (KassaBookingTable *self, GtkWidget *widget, graphene_point_t point)
{
  const KassaBookingRow *row = kassa_booking_table_get_cursor_row (self);

  if (row)
    kassa_booking_menu_open (self->menu, has_multiple_selection (self) ? NULL : row,
                             self->editable ? KASSA_MENU_EDITABLE : 0, widget, point);
}

static void
open_menu_at_cursor (KassaBookingTable *self)
{
  kassa_booking_table_focus_cursor (self);

  GtkWidget *cell = GTK_WIDGET (kassa_booking_table_get_cursor_cell (self));
  if (cell)
    open_menu (self, cell, GRAPHENE_POINT_INIT (0, gtk_widget_get_height (cell)));
}

static gboolean
handle_control_key (KassaBookingTable *self, const KassaBookingRow *row, guint key)
{
  if (key == GDK_KEY_a)
    kassa_table_model_select_all (self->model);
  else if (key == GDK_KEY_c)
    gtk_widget_activate_action (GTK_WIDGET (self), "selection.copy", NULL);
  else if (key == GDK_KEY_space)
    kassa_table_model_move_cursor (self->model, get_cursor (self), KASSA_SELECT_TOGGLE);
  else if (key == GDK_KEY_Return)
    gtk_widget_activate_action (GTK_WIDGET (self), "selection.edit", NULL);
  else if (key == GDK_KEY_d && self->editable)
    kassa_booking_duplicate (kassa_context_find (self), row->id.text);
  else
    return FALSE;
  return TRUE;
}

static gboolean
handle_plain_key (KassaBookingTable *self, const KassaBookingRow *row, guint key)
{
  gboolean activates = key == GDK_KEY_Return || key == GDK_KEY_F2;

  if (activates && has_multiple_selection (self))
    gtk_widget_activate_action (GTK_WIDGET (self), "selection.edit", NULL);
  else if (activates)
    activate_cursor (self, row);
  else if (key == GDK_KEY_space)
    toggle_cleared (self, row);
  else if (key == GDK_KEY_Delete || key == GDK_KEY_KP_Delete)
    gtk_widget_activate_action (GTK_WIDGET (self), "selection.delete", NULL);
  else if (key == GDK_KEY_Insert && self->new_row)
    gtk_widget_grab_focus (GTK_WIDGET (self->new_row));
  else if (key == GDK_KEY_Menu)
    open_menu_at_cursor (self);
  else if (key == GDK_KEY_Escape && (has_multiple_selection (self) || self->cursor_column != WHOLE_ROW))
    {
      self->cursor_column = WHOLE_ROW;
      move_cursor (self, get_cursor (self), KASSA_SELECT_ONLY);
    }
  else
    return FALSE;
  return TRUE;
}

/* Plus and minus unfold and fold a split. Any character replaces the text of a cell that can be edited. */
static gboolean
handle_text_key (KassaBookingTable *self, const KassaBookingRow *row, guint key,
                 GtkEventControllerKey *controller)
{
  gunichar character = gdk_keyval_to_unicode (key);
  gboolean is_dead_key = key >= GDK_KEY_dead_grave && key <= GDK_KEY_dead_greek;

  if ((character == '+' || character == '-')
      && (self->cursor_column == WHOLE_ROW || is_cursor_on_expander (self, row)))
    {
      kassa_table_model_set_unfolded (self->model, get_cursor (self), character == '+');
      return TRUE;
    }
  if ((!g_unichar_isgraph (character) && !is_dead_key && key != GDK_KEY_BackSpace)
      || self->cursor_column == WHOLE_ROW)
    return FALSE;
  if (kassa_booking_table_start_editing (self))
    gtk_event_controller_key_forward (
        controller,
        GTK_WIDGET (gtk_editable_get_delegate (GTK_EDITABLE (kassa_cell_entry_get_entry (self->editor)))));
  else
    gtk_widget_error_bell (GTK_WIDGET (self));
  return TRUE;
}

static guint
normalize_key (guint key)
{
  static const guint keypad_keys[][2] = {
    { GDK_KEY_KP_Enter, GDK_KEY_Return },
    { GDK_KEY_KP_Up, GDK_KEY_Up },
    { GDK_KEY_KP_Down, GDK_KEY_Down },
    { GDK_KEY_KP_Left, GDK_KEY_Left },
    { GDK_KEY_KP_Right, GDK_KEY_Right },
    { GDK_KEY_KP_Home, GDK_KEY_Home },
    { GDK_KEY_KP_End, GDK_KEY_End },
    { GDK_KEY_KP_Page_Up, GDK_KEY_Page_Up },
    { GDK_KEY_KP_Page_Down, GDK_KEY_Page_Down },
    { GDK_KEY_KP_Insert, GDK_KEY_Insert },
  };

  for (guint i = 0; i < G_N_ELEMENTS (keypad_keys); i++)
    if (keypad_keys[i][0] == key)
      return keypad_keys[i][1];
  return gdk_keyval_to_lower (key);
}

static gboolean
on_key_pressed (KassaBookingTable *self, guint key, guint code, GdkModifierType modifiers,
                GtkEventControllerKey *controller)
{
  modifiers &= gtk_accelerator_get_default_mod_mask ();
  key = normalize_key (key);
  if (self->editor || (modifiers & ~(GDK_SHIFT_MASK | GDK_CONTROL_MASK)))
    return GDK_EVENT_PROPAGATE;
  if (handle_movement_key (self, key, modifiers))
    return GDK_EVENT_STOP;

  const KassaBookingRow *row = kassa_booking_table_get_cursor_row (self);
  if (!row)
    return GDK_EVENT_PROPAGATE;
  if (modifiers & GDK_CONTROL_MASK)
    return modifiers == GDK_CONTROL_MASK && handle_control_key (self, row, key);
  if (modifiers && key == GDK_KEY_F10)
    return handle_plain_key (self, row, GDK_KEY_Menu);
  return (!modifiers && handle_plain_key (self, row, key)) || handle_text_key (self, row, key, controller);
}

/* Moves the cursor to the cell at `point` of the view, and converts `point` to that cell. A selection
 * that includes the row stays if `mode` is KASSA_SELECT_NOTHING. NULL if there is no cell, or it is edited.
 */
static KassaTableCell *
move_cursor_to_point (KassaBookingTable *self, graphene_point_t *point, KassaSelectMode mode)
{
  GtkWidget *view = GTK_WIDGET (self->view),
            *picked = gtk_widget_pick (view, point->x, point->y, GTK_PICK_DEFAULT);

  if (!KASSA_IS_TABLE_CELL (picked) || !gtk_widget_compute_point (view, picked, point, point)
      || !kassa_booking_table_finish_editing (self))
    return NULL;

  KassaTableCell *cell = KASSA_TABLE_CELL (picked);
  guint position = kassa_table_cell_get_position (cell);

  if (mode == KASSA_SELECT_NOTHING && !kassa_table_model_is_selected (self->model, position))
    mode = KASSA_SELECT_ONLY;
  self->cursor_column = (int) kassa_table_cell_get_column (cell);
  self->cursor_line = kassa_table_cell_get_line_at (cell, point->y);
  kassa_table_model_move_cursor (self->model, position, mode);
  kassa_booking_table_focus_cursor (self);
  return cell;
}

static void
on_long_press (KassaBookingTable *self, double x, double y, GtkGesture *gesture)
{
  graphene_point_t point = GRAPHENE_POINT_INIT (x, y);
  KassaTableCell *cell = move_cursor_to_point (self, &point, KASSA_SELECT_NOTHING);

  if (!cell)
    return;
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  open_menu (self, GTK_WIDGET (cell), point);
}

static void
click_cell (KassaBookingTable *self, int n_presses, graphene_point_t point, GtkGesture *gesture)
{
  GdkModifierType modifiers = gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (gesture));
  KassaSelectMode mode = get_select_mode (modifiers, KASSA_SELECT_TOGGLE);
  KassaTableCell *cell = move_cursor_to_point (self, &point, mode);
  const KassaBookingRow *row = cell ? kassa_booking_table_get_cursor_row (self) : NULL;

  if (cell)
    gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  if (!row || mode != KASSA_SELECT_ONLY)
    return;

  gboolean is_toggle = is_cursor_on_expander (self, row) || self->cursor_column == KASSA_BOOKING_COLUMN_MARK;
  if (n_presses
      == (is_toggle && self->cursor_line == 0 && kassa_table_cell_is_icon_at (cell, point.x) ? 1 : 2))
    activate_cursor (self, row);
}

static gboolean
is_touch (GtkGesture *gesture)
{
  return gtk_gesture_single_get_current_sequence (GTK_GESTURE_SINGLE (gesture)) != NULL;
}

static void
on_pressed (KassaBookingTable *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  guint button = gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture));

  if (button == GDK_BUTTON_SECONDARY)
    on_long_press (self, x, y, gesture);
  else if (button == GDK_BUTTON_PRIMARY && !is_touch (gesture))
    click_cell (self, n_presses, GRAPHENE_POINT_INIT (x, y), gesture);
}

/* A touch may still become a swipe when it begins. */
static void
on_released (KassaBookingTable *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  if (is_touch (gesture))
    click_cell (self, n_presses, GRAPHENE_POINT_INIT (x, y), gesture);
}

void
kassa_booking_table_add_controllers (KassaBookingTable *self)
{
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkEventController *click = g_object_new (GTK_TYPE_GESTURE_CLICK, "button", 0, NULL);
  GtkEventController *long_press = g_object_new (GTK_TYPE_GESTURE_LONG_PRESS, "touch-only", TRUE, NULL);
  GtkEventController *const controllers[] = { keys, click, long_press };

  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), self);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_pressed), self);
  g_signal_connect_swapped (click, "released", G_CALLBACK (on_released), self);
  g_signal_connect_swapped (long_press, "pressed", G_CALLBACK (on_long_press), self);
  for (guint i = 0; i < G_N_ELEMENTS (controllers); i++)
    {
      gtk_event_controller_set_propagation_phase (controllers[i], GTK_PHASE_CAPTURE);
      gtk_widget_add_controller (GTK_WIDGET (self->view), controllers[i]);
    }
}
