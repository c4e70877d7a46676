#include "model/kassa-error.h"
#include "store/kassa-queries.h"
#include "ui/bookings/kassa-booking-table-private.h"
#include "ui/widgets/kassa-feedback.h"

#include <glib/gi18n.h>

void
kassa_booking_table_remove_editor (KassaBookingTable *self)
{
  g_autoptr (GtkWidget) editor = (GtkWidget *) g_steal_pointer (&self->editor);
  GtkWidget *cell = editor ? gtk_widget_get_parent (editor) : NULL;

  if (cell && gtk_widget_get_focus_child (cell) && gtk_widget_get_root (cell))
    gtk_root_set_focus (gtk_widget_get_root (cell), cell);
  if (cell)
    gtk_widget_unparent (editor);
  g_clear_pointer (&self->text_before_edit, g_free);
  g_clear_handle_id (&self->editor_focus_id, g_source_remove);
}

/* The booking is read only now, so that the write includes what was saved while the editor was open. */
static gboolean
save_text (KassaBookingTable *self, const char *text, GError **error)
{
  g_autoptr (KassaDraft) draft = kassa_book_load_draft (self->book, self->edited_booking.text, error);
  g_autofree char *current = draft ? kassa_draft_dup_cell_text (draft, self->book, self->edited_cell) : NULL;

  if (!draft)
    return FALSE;
  if (!current)
    return kassa_fail (error, KASSA_ERROR_INVALID,
                       _ ("The booking has changed meanwhile; open it to edit this"));
  if (!kassa_draft_set_cell_text (draft, self->book, self->edited_cell, text, error))
    return FALSE;
  kassa_write_with_toast (self, _ ("Edit Booking"), NULL, kassa_draft_save, g_steal_pointer (&draft),
                          (GDestroyNotify) kassa_draft_free);
  return TRUE;
}

gboolean
kassa_booking_table_finish_editing (KassaBookingTable *self)
{
  const char *text = self->editor ? kassa_cell_entry_get_text (self->editor) : NULL;
  g_autoptr (GError) error = NULL;

  if (text && !g_str_equal (text, self->text_before_edit) && !save_text (self, text, &error))
    {
      kassa_booking_table_focus_cursor (self);
      kassa_cell_entry_refuse (self->editor, error->message);
      return FALSE;
    }
  kassa_booking_table_remove_editor (self);
  return TRUE;
}

static void
on_editor_activated (KassaBookingTable *self)
{
  if (kassa_booking_table_finish_editing (self))
    kassa_booking_table_step_cursor (self, 1, KASSA_SELECT_ONLY);
}

/* Stays on the cell if the row has no further one to edit. */
static void
edit_next_cell (KassaBookingTable *self, int step)
{
  int edited_column = self->cursor_column;

  do
    self->cursor_column = kassa_booking_table_get_next_column (self, self->cursor_column, step);
  while (self->cursor_column != WHOLE_ROW && self->cursor_column < KASSA_N_BOOKING_COLUMNS
         && !kassa_booking_table_start_editing (self));
  if (!self->editor)
    self->cursor_column = edited_column;
}

static gboolean
on_editor_key (KassaBookingTable *self, guint key, guint code, GdkModifierType modifiers)
{
  switch (key)
    {
    case GDK_KEY_Escape:
      kassa_booking_table_remove_editor (self);
      return GDK_EVENT_STOP;
    case GDK_KEY_Tab:
    case GDK_KEY_ISO_Left_Tab:
      if (kassa_booking_table_finish_editing (self))
        edit_next_cell (self, (modifiers & GDK_SHIFT_MASK) ? -1 : 1);
      return GDK_EVENT_STOP;
    case GDK_KEY_Up:
    case GDK_KEY_Down:
      if (kassa_booking_table_finish_editing (self))
        kassa_booking_table_step_cursor (self, key == GDK_KEY_Up ? -1 : 1, KASSA_SELECT_ONLY);
      return GDK_EVENT_STOP;
    default:
      /* The scrolled window would scroll for these. */
      return key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down;
    }
}

/* The editor keeps the window's focus while another window is active or its context menu is open. */
static gboolean
check_editor_focus (gpointer data)
{
  KassaBookingTable *self = data;
  GtkRoot *root = gtk_widget_get_root (GTK_WIDGET (self));
  GtkWidget *focus = root ? gtk_root_get_focus (root) : NULL;
  const char *text = kassa_cell_entry_get_text (self->editor);
  g_autoptr (GError) error = NULL;

  self->editor_focus_id = 0;
  if (!root || (focus && gtk_widget_is_ancestor (focus, GTK_WIDGET (self->editor))))
    return G_SOURCE_REMOVE;
  if (!g_str_equal (text, self->text_before_edit) && !save_text (self, text, &error))
    kassa_show_error (GTK_WIDGET (root), _ ("Nothing Was Changed"), error);
  kassa_booking_table_remove_editor (self);
  return G_SOURCE_REMOVE;
}

static void
on_editor_left (KassaBookingTable *self)
{
  if (self->editor && !self->editor_focus_id)
    self->editor_focus_id = g_idle_add_full (G_PRIORITY_HIGH, check_editor_focus, self, NULL);
}

static void
create_editor (KassaBookingTable *self, KassaBookingColumn column)
{
  GtkEventController *keys = gtk_event_controller_key_new (), *focus = gtk_event_controller_focus_new ();

  self->editor =
      g_object_ref_sink (kassa_cell_entry_new (self->book, column, kassa_booking_column_get_title (column)));
  kassa_cell_entry_set_text (self->editor, self->text_before_edit);
  g_signal_connect_swapped (kassa_cell_entry_get_entry (self->editor), "activate",
                            G_CALLBACK (on_editor_activated), self);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_editor_key), self);
  g_signal_connect_swapped (focus, "leave", G_CALLBACK (on_editor_left), self);
  gtk_widget_add_controller (GTK_WIDGET (self->editor), keys);
  gtk_widget_add_controller (GTK_WIDGET (self->editor), focus);
}

gboolean
kassa_booking_table_start_editing (KassaBookingTable *self)
{
  const KassaBookingRow *row = kassa_booking_table_get_cursor_row (self);

  if (!row || !self->editable || self->editor || self->cursor_column == WHOLE_ROW)
    return FALSE;

  g_autoptr (KassaDraft) draft = kassa_book_load_draft (self->book, row->id.text, NULL);

  self->edited_booking = row->id;
  self->edited_cell = (KassaDraftCell){ self->cursor_column, row->side, self->cursor_line };
  self->text_before_edit = draft ? kassa_draft_dup_cell_text (draft, self->book, self->edited_cell) : NULL;
  if (!self->text_before_edit)
    return FALSE;
  kassa_table_model_move_cursor (self->model, kassa_table_model_get_cursor (self->model), KASSA_SELECT_ONLY);
  create_editor (self, self->cursor_column);
  kassa_booking_table_focus_cursor (self);
  gtk_editable_select_region (GTK_EDITABLE (kassa_cell_entry_get_entry (self->editor)), 0, -1);
  return TRUE;
}
