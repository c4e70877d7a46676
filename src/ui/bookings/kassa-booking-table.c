#include "export/kassa-tsv-bookings.h"
#include "store/book/kassa-read-task.h"
#include "store/kassa-queries.h"
#include "ui/bookings/kassa-booking-table-private.h"
#include "ui/widgets/kassa-context.h"
#include "ui/widgets/kassa-feedback.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

#define MAX_COPIED_ROWS 100000

typedef struct
{
  GArray *postings;
  guint columns;
  char *text;
} CopyJob;

G_DEFINE_FINAL_TYPE (KassaBookingTable, kassa_booking_table, ADW_TYPE_BIN)

const KassaBookingRow *
kassa_booking_table_get_cursor_row (KassaBookingTable *self)
{
  const KassaBookingRow *row =
      kassa_table_model_get_line (self->model, kassa_table_model_get_cursor (self->model), 0);

  return row && row->id.text[0] ? row : NULL;
}

KassaTableCell *
kassa_booking_table_get_cursor_cell (KassaBookingTable *self)
{
  return kassa_table_view_get_cell (KASSA_TABLE_VIEW (self->view), kassa_table_model_get_cursor (self->model),
                                    self->cursor_column == WHOLE_ROW ? KASSA_BOOKING_COLUMN_DATE
                                                                     : self->cursor_column);
}

void
kassa_booking_table_focus_cursor (KassaBookingTable *self)
{
  guint position = kassa_table_model_get_cursor (self->model);
  GtkRoot *root = gtk_widget_get_root (GTK_WIDGET (self));

  if (!root || kassa_table_model_get_row_count (self->model) == 0)
    return;
  if (self->cursor_column != WHOLE_ROW
      && !gtk_column_view_column_get_visible (self->columns[self->cursor_column]))
    self->cursor_column = WHOLE_ROW;
  self->cursor_line =
      self->cursor_column == WHOLE_ROW
          ? 0
          : MIN (self->cursor_line, kassa_table_model_get_line_count (self->model, position) - 1);
  self->shown_cursor = position;
  kassa_virtual_list_scroll_to (self->view, position);

  KassaTableCell *cell = kassa_booking_table_get_cursor_cell (self);
  if (!cell)
    return;
  kassa_table_cell_set_cursor_line (cell, self->cursor_line);
  if (self->editor)
    kassa_table_cell_show_editor (cell, GTK_WIDGET (self->editor));
  if (!self->editor)
    gtk_root_set_focus (root, self->cursor_column == WHOLE_ROW ? gtk_widget_get_parent (GTK_WIDGET (cell))
                                                               : GTK_WIDGET (cell));
  else if (!gtk_widget_get_focus_child (GTK_WIDGET (self->editor))
           || !gtk_widget_get_focus_child (GTK_WIDGET (cell)))
    gtk_entry_grab_focus_without_selecting (kassa_cell_entry_get_entry (self->editor));
  g_clear_handle_id (&self->focus_id, g_source_remove);
}

static gboolean
has_focus_in_rows (KassaBookingTable *self)
{
  GtkRoot *root = gtk_widget_get_root (GTK_WIDGET (self));
  GtkWidget *focus = root ? gtk_root_get_focus (root) : NULL;

  return focus && gtk_widget_is_ancestor (focus, GTK_WIDGET (self->view));
}

static gboolean
on_focus_idle (gpointer data)
{
  KassaBookingTable *self = data;

  self->focus_id = 0;
  if (has_focus_in_rows (self))
    kassa_booking_table_focus_cursor (self);
  return G_SOURCE_REMOVE;
}

/* For when GTK has focused some row by itself, or is about to. */
void
kassa_booking_table_queue_focus (KassaBookingTable *self)
{
  if (!self->focus_id)
    self->focus_id = g_idle_add_full (G_PRIORITY_HIGH, on_focus_idle, self, NULL);
}

/* The cursor may have moved while a dialog had the focus. A window that becomes active must not scroll. */
static void
on_focus_entered (KassaBookingTable *self)
{
  if (!has_focus_in_rows (self))
    kassa_booking_table_queue_focus (self);
}

/* The rows in view stay there when others are added or removed above them. */
static void
refresh_rows (KassaBookingTable *self)
{
  guint top_position = kassa_virtual_list_get_top_position (self->view);

  self->shown_cursor = kassa_table_model_map_position (self->model, self->shown_cursor);
  kassa_virtual_list_set_top_position (self->view,
                                       kassa_table_model_map_position (self->model, top_position));
  kassa_virtual_list_refresh (self->view);
}

static void
on_refreshed (KassaBookingTable *self, gboolean replaced)
{
  gboolean was_in_view = self->shown_cursor >= kassa_table_model_get_row_count (self->model)
                         || kassa_virtual_list_is_row_in_view (self->view, self->shown_cursor);
  gboolean has_focus = has_focus_in_rows (self);
  const KassaBookingRow *row = self->editor ? kassa_booking_table_get_cursor_row (self) : NULL;

  if (self->editor && (replaced || (row && !g_str_equal (row->id.text, self->edited_booking.text)))
      && !kassa_booking_table_finish_editing (self))
    kassa_booking_table_remove_editor (self);
  if (replaced)
    kassa_booking_table_update_columns (self);
  else
    refresh_rows (self);

  if (has_focus && (replaced || was_in_view || self->editor))
    kassa_booking_table_focus_cursor (self);
  else if (replaced)
    kassa_virtual_list_scroll_to (self->view, 0);
}

static gboolean
kassa_booking_table_grab_focus (GtkWidget *widget)
{
  kassa_booking_table_focus_cursor (KASSA_BOOKING_TABLE (widget));
  return has_focus_in_rows (KASSA_BOOKING_TABLE (widget));
}

/* Tab passes through the entries of the new booking, and then stops once in the rows. */
static gboolean
kassa_booking_table_focus (GtkWidget *widget, GtkDirectionType direction)
{
  KassaBookingTable *self = KASSA_BOOKING_TABLE (widget);
  GtkWidget *new_row = GTK_WIDGET (self->new_row);
  gboolean backward = direction == GTK_DIR_TAB_BACKWARD || direction == GTK_DIR_UP;

  if (has_focus_in_rows (self))
    return backward && new_row && gtk_widget_child_focus (new_row, direction);
  if (new_row && gtk_widget_get_focus_child (widget))
    return (direction != GTK_DIR_DOWN && gtk_widget_child_focus (new_row, direction))
           || (!backward && gtk_widget_grab_focus (widget));
  if (new_row && direction == GTK_DIR_TAB_FORWARD)
    return gtk_widget_child_focus (new_row, direction);
  return gtk_widget_grab_focus (widget);
}

static void
kassa_booking_table_dispose (GObject *object)
{
  KassaBookingTable *self = KASSA_BOOKING_TABLE (object);

  kassa_booking_table_remove_editor (self);
  g_clear_pointer (&self->menu, kassa_booking_menu_free);
  if (self->model)
    g_signal_handlers_disconnect_by_data (self->model, self);
  self->header = NULL;
  adw_bin_set_child (ADW_BIN (self), NULL);
  g_clear_handle_id (&self->focus_id, g_source_remove);
  g_clear_object (&self->model);
  g_clear_object (&self->rows);
  g_clear_object (&self->book);
  g_clear_object (&self->view_menu);
  g_clear_object (&self->actions);

  G_OBJECT_CLASS (kassa_booking_table_parent_class)->dispose (object);
}

static void
kassa_booking_table_class_init (KassaBookingTableClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = kassa_booking_table_dispose;
  GTK_WIDGET_CLASS (klass)->grab_focus = kassa_booking_table_grab_focus;
  GTK_WIDGET_CLASS (klass)->focus = kassa_booking_table_focus;
}

static void
kassa_booking_table_init (KassaBookingTable *self)
{
  self->cursor_column = WHOLE_ROW;
  self->header = g_object_new (GTK_TYPE_COLUMN_VIEW, "reorderable", FALSE, "accessible-role",
                               GTK_ACCESSIBLE_ROLE_GROUP, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->header), "bookings");
  kassa_set_accessible_label (self->header, _ ("Columns"));
  adw_bin_set_child (ADW_BIN (self), gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
}

KassaBookingTable *
kassa_booking_table_new (KassaBook *book, KassaSortedBookings *rows)
{
  KassaBookingTable *self = g_object_new (KASSA_TYPE_BOOKING_TABLE, NULL);
  GtkBox *box = GTK_BOX (adw_bin_get_child (ADW_BIN (self)));
  GtkEventController *focus = gtk_event_controller_focus_new ();

  self->book = g_object_ref (book);
  self->rows = g_object_ref (rows);
  self->editable = !kassa_book_is_read_only (book);
  self->model = kassa_table_model_new (book, rows);
  self->menu = kassa_booking_menu_new (GTK_WIDGET (self), NULL);
  /* The scrolled window keeps the columns' widths from becoming the table's minimum. */
  gtk_box_append (box, g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_EXTERNAL,
                                     "vscrollbar-policy", GTK_POLICY_NEVER, "child", self->header, NULL));
  kassa_booking_table_add_columns (self);
  if (self->editable)
    {
      self->new_row = kassa_new_booking_row_new (book, self->titles);
      gtk_box_append (box, GTK_WIDGET (self->new_row));
    }

  self->view = kassa_table_view_new (self->model, self->titles);
  kassa_set_accessible_label (self->view, _ ("Bookings"));
  g_signal_connect_swapped (focus, "enter", G_CALLBACK (on_focus_entered), self);
  gtk_widget_add_controller (GTK_WIDGET (self->view), focus);
  kassa_booking_table_add_controllers (self);
  gtk_box_append (box, g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER,
                                     "vexpand", TRUE, "child", self->view, NULL));

  kassa_booking_table_update_columns (self);
  g_signal_connect_swapped (self->model, "refreshed", G_CALLBACK (on_refreshed), self);
  return self;
}

KassaTableModel *
kassa_booking_table_get_model (KassaBookingTable *self)
{
  return self->model;
}

GMenuModel *
kassa_booking_table_get_view_menu (KassaBookingTable *self)
{
  return self->view_menu;
}

GActionGroup *
kassa_booking_table_get_actions (KassaBookingTable *self)
{
  return G_ACTION_GROUP (self->actions);
}

gboolean
kassa_booking_table_focus_first (KassaBookingTable *self)
{
  kassa_table_model_move_cursor (self->model, 0, KASSA_SELECT_ONLY);
  self->cursor_column = WHOLE_ROW;
  return gtk_widget_grab_focus (GTK_WIDGET (self));
}

static void
copy_job_free (gpointer data)
{
  CopyJob *job = data;

  g_array_unref (job->postings);
  g_free (job->text);
  g_free (job);
}

static gboolean
run_copy_job (KassaBook *book, gpointer data, GError **error)
{
  CopyJob *job = data;

  job->text = kassa_tsv_format_bookings (book, job->postings, job->columns);
  return TRUE;
}

static void
on_rows_formatted (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GtkWidget) widget = data;
  g_autoptr (GError) error = NULL;
  const CopyJob *job = kassa_book_read_finish (result, &error);
  guint count = job ? job->postings->len : 0;
  g_autofree char *toast =
      g_strdup_printf (ngettext ("%'u booking copied", "%'u bookings copied", count), count);

  if (job)
    gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), job->text);
  if (kassa_context_find (widget))
    kassa_context_show_toast (kassa_context_find (widget), job ? toast : error->message, NULL, NULL);
}

void
kassa_booking_table_copy (KassaBookingTable *self)
{
  if (kassa_table_model_get_selected_count (self->model) > MAX_COPIED_ROWS)
    {
      g_autofree char *message = g_strdup_printf (
          _ ("At most %'u bookings can be copied; export the book for more"), MAX_COPIED_ROWS);

      kassa_context_show_toast (kassa_context_find (self), message, NULL, NULL);
      return;
    }

  CopyJob *job = g_new0 (CopyJob, 1);

  job->postings = kassa_table_model_list_selected_postings (self->model);
  for (KassaBookingColumn column = 0; column < KASSA_N_BOOKING_COLUMNS; column++)
    job->columns |= gtk_column_view_column_get_visible (self->columns[column]) ? 1U << column : 0;
  kassa_book_read_async (self->book, run_copy_job, job, copy_job_free, NULL, on_rows_formatted,
                         g_object_ref (self));
}
