#include "store/kassa-queries.h"
#include "ui/accounts/kassa-account-editor.h"
#include "ui/app/kassa-personal-book-dialog.h"
#include "ui/app/kassa-preferences.h"
#include "ui/app/kassa-rename-editor.h"
#include "ui/app/kassa-window-private.h"
#include "ui/backups/kassa-backup-dialogs.h"
#include "ui/bookings/kassa-booking-actions.h"
#include "ui/bookings/kassa-bookings-page.h"
#include "ui/editor/kassa-booking-editor.h"
#include "ui/editor/kassa-receipt-scan.h"
#include "ui/feeds/kassa-feeds-dialog.h"
#include "ui/import/kassa-import-action.h"
#include "ui/organize/kassa-organize-dialog.h"
#include "ui/organize/kassa-rates-dialog.h"
#include "ui/organize/kassa-rules-dialog.h"
#include "ui/organize/kassa-trash-dialog.h"
#include "ui/widgets/kassa-feedback.h"

#include <glib/gi18n.h>

static void
show_page_action (GSimpleAction *action, GVariant *name, gpointer self)
{
  if (g_str_equal (g_variant_get_string (name, NULL), "bookings"))
    kassa_context_show_bookings (KASSA_CONTEXT (self), &(KassaFilter){ 0 });
  else
    kassa_window_show_page (self, g_variant_get_string (name, NULL));
  gtk_widget_grab_focus (gtk_stack_get_visible_child (KASSA_WINDOW (self)->pages));
}

static void
search_action (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  KassaWindow *self = data;

  if (!KASSA_IS_BOOKINGS_PAGE (gtk_stack_get_visible_child (self->pages)))
    kassa_context_show_bookings (KASSA_CONTEXT (self), &(KassaFilter){ 0 });
  adw_navigation_split_view_set_show_content (self->split_view, TRUE);
  kassa_bookings_page_start_search (KASSA_BOOKINGS_PAGE (gtk_stack_get_visible_child (self->pages)));
}

static void
new_booking_action (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  GtkWidget *page = gtk_stack_get_visible_child (KASSA_WINDOW (self)->pages);

  kassa_booking_editor_open_new (self, KASSA_IS_BOOKINGS_PAGE (page)
                                           ? kassa_bookings_page_get_filter (KASSA_BOOKINGS_PAGE (page))
                                           : &(KassaFilter){ 0 });
}

static void
edit_booking_action (GSimpleAction *action, GVariant *id, gpointer self)
{
  kassa_booking_editor_open (self, g_variant_get_string (id, NULL));
}

static void
delete_booking_action (GSimpleAction *action, GVariant *id, gpointer self)
{
  kassa_booking_request_delete (self, g_variant_get_string (id, NULL));
}

static void
new_account_action (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  kassa_account_editor_open (self, NULL);
}

static void
rates_action (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  kassa_rates_dialog_open (self);
}

static void
feeds_action (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  kassa_feeds_dialog_open (self);
}

static void
open_file_action (GSimpleAction *action, GVariant *uri, gpointer self)
{
  g_autoptr (GFile) file = g_file_new_for_commandline_arg (g_variant_get_string (uri, NULL));

  kassa_import_open (self, G_OBJECT (file));
}

static void
rules_action (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  kassa_rules_dialog_open (self);
}

static void
organize_action (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  kassa_organize_dialog_open (self);
}

static void
trash_action (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  kassa_trash_dialog_open (self);
}

static void
import_action (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  kassa_import_choose_file (self);
}

static void
scan_action (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  kassa_receipt_choose_and_scan (self);
}

static void
export_action (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  kassa_export_dialog_open (self);
}

static void
backups_action (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  kassa_backups_dialog_open (self);
}

static void
preferences_action (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  kassa_preferences_open (self);
}

static void
rename_book_action (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  kassa_rename_editor_open (self);
}

static void
add_book_action (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  kassa_personal_book_dialog_open (self);
}

static guint
count_book_windows (GtkApplication *application)
{
  guint count = 0;

  for (GList *link = gtk_application_get_windows (application); link; link = link->next)
    count += KASSA_IS_WINDOW (link->data);
  return count;
}

static void
switch_book_action (GSimpleAction *action, GVariant *path, gpointer self)
{
  GtkApplication *application = gtk_window_get_application (self);
  guint n_windows = count_book_windows (application);

  g_action_group_activate_action (G_ACTION_GROUP (application), "open-path", path);
  if (count_book_windows (application) > n_windows)
    kassa_window_close (self);
}

static void
on_reverted (GObject *source, GAsyncResult *result, gpointer data, gboolean undone)
{
  g_autoptr (KassaWindow) self = data;
  g_autoptr (GError) error = NULL;
  KassaBook *book = KASSA_BOOK (source);

  if (!kassa_book_write_finish (book, result, &error))
    {
      kassa_show_error (GTK_WIDGET (self), undone ? _ ("Could Not Undo") : _ ("Could Not Redo"), error);
      return;
    }

  const char *label = undone ? kassa_book_get_redo_label (book) : kassa_book_get_undo_label (book);
  if (!label)
    return;

  /* Translators: %s is a step such as “Delete Booking”. */
  g_autofree char *text = g_strdup_printf (undone ? _ ("Undone: %s") : _ ("Redone: %s"), label);
  kassa_context_show_toast (KASSA_CONTEXT (self), text, undone ? _ ("_Redo") : _ ("_Undo"),
                            undone ? "win.redo" : "win.undo");
}

static void
on_undone (GObject *book, GAsyncResult *result, gpointer self)
{
  on_reverted (book, result, self, TRUE);
}

static void
on_redone (GObject *book, GAsyncResult *result, gpointer self)
{
  on_reverted (book, result, self, FALSE);
}

static void
undo_action (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  KassaBook *book = kassa_context_get_book (KASSA_CONTEXT (self));

  kassa_book_write_async (book, NULL, kassa_book_undo, book, NULL, on_undone, g_object_ref (self));
}

static void
redo_action (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  KassaBook *book = kassa_context_get_book (KASSA_CONTEXT (self));

  kassa_book_write_async (book, NULL, kassa_book_redo, book, NULL, on_redone, g_object_ref (self));
}

/* None of these is available behind a dialog, but for Undo and Redo behind one that shows toasts. */
static const GActionEntry actions[] = {
  { "show-page", show_page_action, "s" },
  { "search", search_action },
  { "new-booking", new_booking_action },
  { "edit-booking", edit_booking_action, "s" },
  { "delete-booking", delete_booking_action, "s" },
  { "new-account", new_account_action },
  { "rates", rates_action },
  { "rules", rules_action },
  { "organize", organize_action },
  { "trash", trash_action },
  { "import", import_action },
  { "feeds", feeds_action },
  { "open-file", open_file_action, "s" },
  { "scan", scan_action },
  { "export", export_action },
  { "backups", backups_action },
  { "preferences", preferences_action },
  { "rename-book", rename_book_action },
  { "add-book", add_book_action },
  { "switch-book", switch_book_action, "ay", "b''" },
  { "undo", undo_action },
  { "redo", redo_action },
};

static const char *const viewers_actions[] = { "show-page", "search", "edit-booking", "switch-book", "rates",
                                               "rules",     "export", "backups",      "preferences", NULL };

/* Disabling the actions instead would take the focus from the button that opened the dialog. */
static void
activate_if_uncovered (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gboolean reverts =
      g_strv_contains ((const char *[]){ "undo", "redo", NULL }, g_action_get_name (G_ACTION (action)));

  if (adw_application_window_get_visible_dialog (self)
      && !(reverts && kassa_window_get_toasts (self) != KASSA_WINDOW (self)->toasts))
    return;
  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    if (g_str_equal (actions[i].name, g_action_get_name (G_ACTION (action))))
      actions[i].activate (action, parameter, self);
}

static void
update_actions (KassaWindow *self)
{
  gboolean read_only = kassa_book_is_read_only (self->book);

  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    {
      GAction *action = g_action_map_lookup_action (G_ACTION_MAP (self), actions[i].name);
      gboolean idle = (actions[i].activate == undo_action && !kassa_book_get_undo_label (self->book))
                      || (actions[i].activate == redo_action && !kassa_book_get_redo_label (self->book));

      if (action)
        g_simple_action_set_enabled (
            G_SIMPLE_ACTION (action),
            !idle && (!read_only || g_strv_contains (viewers_actions, actions[i].name)));
    }
}

void
kassa_window_add_actions (KassaWindow *self)
{
  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    {
      GActionEntry entry = actions[i];

      entry.activate = activate_if_uncovered;
      g_action_map_add_action_entries (G_ACTION_MAP (self), &entry, 1, self);
    }
  kassa_import_accept_drops (KASSA_CONTEXT (self));
  /* The state puts the mark on this book in the switcher. */
  g_action_group_change_action_state (G_ACTION_GROUP (self), "switch-book",
                                      g_variant_new_bytestring (kassa_book_get_path (self->book)));
  g_signal_connect_swapped (self->book, "notify", G_CALLBACK (update_actions), self);
  g_signal_connect_swapped (self->book, "changed", G_CALLBACK (update_actions), self);
  update_actions (self);
}
