#include "ui/backups/kassa-backup-dialogs.h"

#include "export/kassa-csv-export.h"
#include "export/kassa-ledger-export.h"
#include "store/kassa-queries.h"
#include "ui/backups/kassa-restore-prompt.h"
#include "ui/widgets/kassa-dates.h"
#include "ui/widgets/kassa-rows.h"
#include "ui/widgets/kassa-save-file.h"

#include <glib/gi18n.h>

#define PRIVATE_SWITCH_KEY "kassa-private-switch"

typedef struct
{
  const char *title, *subtitle, *suffix;
  KassaSaveFunc write;
} Format;

static gboolean
write_csv (KassaBook *book, GFile *file, gpointer data, GError **error)
{
  return kassa_csv_export (book, file, &(guint){ 0 }, error);
}

static gboolean
write_journal (KassaBook *book, GFile *file, gpointer data, GError **error)
{
  return kassa_ledger_export (book, file, &(guint){ 0 }, error);
}

static gboolean
write_backup (KassaBook *book, GFile *file, gpointer data, GError **error)
{
  return kassa_backup_save (book, file, error);
}

static const Format csv = { N_ ("Spreadsheet (CSV)"),
                            N_ ("All bookings, in a table that Kassa can also import"), ".csv", write_csv };
static const Format journal = { N_ ("Ledger Journal"), N_ ("All bookings, for plain-text accounting"),
                                ".ledger", write_journal };
static const Format backup_file = { N_ ("Backup File"),
                                    N_ ("The whole book in one file, to keep on another disk"),
                                    KASSA_BACKUP_SUFFIX, write_backup };

typedef struct
{
  const Format *format;
  KassaView view;
} Export;

/* `book` is the worker thread's own. */
static gboolean
write_view (KassaBook *book, GFile *file, gpointer data, GError **error)
{
  const Export *export = data;

  kassa_book_set_view (book, export->view);
  return export->format->write (book, file, NULL, error);
}

static KassaContext *
close_dialog_of (GtkWidget *row)
{
  KassaContext *window = kassa_context_find (row);

  adw_dialog_close (ADW_DIALOG (gtk_widget_get_ancestor (row, ADW_TYPE_DIALOG)));
  return window;
}

static void
on_format_chosen (GtkWidget *row, const Format *format)
{
  AdwSwitchRow *with_private = g_object_get_data (
      G_OBJECT (gtk_widget_get_ancestor (row, ADW_TYPE_PREFERENCES_GROUP)), PRIVATE_SWITCH_KEY);
  Export export = { format, !with_private || adw_switch_row_get_active (with_private)
                                ? KASSA_VIEW_ALL
                                : KASSA_VIEW_HOUSEHOLD };
  KassaContext *window = close_dialog_of (row);
  g_autofree char *name = kassa_book_dup_name (kassa_context_get_book (window));

  kassa_save_file (window, name, format->suffix, write_view, g_memdup2 (&export, sizeof export), g_free);
}

static void
on_backup_chosen (GtkWidget *row, GFile *file)
{
  /* Translators: %s is a time such as “Yesterday, 18:30”. */
  g_autofree char *label =
      g_strdup_printf (_ ("Backup: %s"), adw_preferences_row_get_title (ADW_PREFERENCES_ROW (row)));
  g_autoptr (GFile) backup = g_object_ref (file);

  kassa_restore_prompt_open (GTK_WINDOW (close_dialog_of (row)), backup, label);
}

static void
on_file_chosen (GObject *dialog, GAsyncResult *result, gpointer data)
{
  g_autoptr (GtkWindow) window = data;
  g_autoptr (GFile) file = gtk_file_dialog_open_finish (GTK_FILE_DIALOG (dialog), result, NULL);

  if (file && gtk_widget_get_visible (GTK_WIDGET (window)))
    kassa_restore_prompt_open (window, file, _ ("Restore the Backup?"));
}

static void
choose_backup_file (GtkWidget *row)
{
  g_autoptr (GtkFileDialog) dialog = gtk_file_dialog_new ();
  GtkWindow *window = GTK_WINDOW (close_dialog_of (row));

  gtk_file_dialog_set_title (dialog, _ ("Restore a Backup"));
  gtk_file_dialog_open (dialog, window, NULL, on_file_chosen, g_object_ref (window));
}

static GObject *
add_row (AdwPreferencesGroup *group, const char *title, const char *subtitle, const char *icon)
{
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "activatable", TRUE, "title",
                                 title, "subtitle", subtitle, NULL);

  adw_action_row_add_suffix (ADW_ACTION_ROW (row),
                             g_object_new (GTK_TYPE_IMAGE, "icon-name", icon, "accessible-role",
                                           GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
  adw_preferences_group_add (group, row);
  return G_OBJECT (row);
}

static void
add_format (AdwPreferencesGroup *group, const Format *format)
{
  g_signal_connect (add_row (group, _ (format->title), _ (format->subtitle), "document-save-symbolic"),
                    "activated", G_CALLBACK (on_format_chosen), (gpointer) format);
}

static void
add_private_switch (AdwPreferencesGroup *group, KassaBook *book, gboolean is_active)
{
  if (!kassa_book_has_private_accounts (book))
    return;

  GtkWidget *row =
      g_object_new (ADW_TYPE_SWITCH_ROW, "title", _ ("Include Private Accounts"), "subtitle",
                    _ ("Anyone who gets the file can then read them"), "active", is_active, NULL);
  g_object_set_data (G_OBJECT (group), PRIVATE_SWITCH_KEY, row);
  adw_preferences_group_add (group, row);
}

static void
add_backup (AdwPreferencesGroup *group, const KassaBackup *backup)
{
  const char *const kinds[] = { _ ("Automatic"), _ ("Before an upgrade"), _ ("Before a restore") };
  g_autofree char *time = kassa_moment_format (backup->made_at);
  g_autofree char *size = g_format_size (backup->size);
  g_autofree char *subtitle = g_strjoin (" · ", kinds[backup->kind], size, NULL);
  GObject *row = add_row (group, time, subtitle, "go-next-symbolic");
  GFile *file = g_file_new_for_path (backup->path);

  g_object_set_data_full (row, "backup", file, g_object_unref);
  g_signal_connect (row, "activated", G_CALLBACK (on_backup_chosen), file);
}

static AdwPreferencesGroup *
add_group (GtkWidget *page, const char *title, const char *description)
{
  AdwPreferencesGroup *group =
      g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", title, "description", description, NULL);

  adw_preferences_page_add (ADW_PREFERENCES_PAGE (page), group);
  return group;
}

static void
present_dialog (KassaContext *context, const char *title, GtkWidget *page)
{
  GtkWidget *view = g_object_new (ADW_TYPE_TOOLBAR_VIEW, "content", page, NULL);

  adw_toolbar_view_add_top_bar (ADW_TOOLBAR_VIEW (view), adw_header_bar_new ());
  kassa_present_dialog (
      g_object_new (ADW_TYPE_DIALOG, "title", title, "content-width", 460, "child", view, NULL),
      GTK_WIDGET (context));
}

void
kassa_export_dialog_open (KassaContext *context)
{
  GtkWidget *page = adw_preferences_page_new ();
  AdwPreferencesGroup *group = add_group (page, "", NULL);
  KassaBook *book = kassa_context_get_book (context);

  add_private_switch (group, book, kassa_book_get_view (book) != KASSA_VIEW_HOUSEHOLD);
  add_format (group, &csv);
  add_format (group, &journal);
  add_format (group, &backup_file);
  present_dialog (context, _ ("Export"), page);
}

void
kassa_backups_dialog_open (KassaContext *context)
{
  g_autoptr (GPtrArray) backups = kassa_backups_list (kassa_book_get_path (kassa_context_get_book (context)));
  GtkWidget *page = adw_preferences_page_new ();
  AdwPreferencesGroup *files = add_group (page, "", NULL);
  AdwPreferencesGroup *kept = add_group (
      page, _ ("On This Computer"),
      backups->len > 0 ? _ ("Kassa backs up the book by itself. Choose a backup to restore or open it.")
                       : _ ("There are no backups yet. Save a backup file to have one now."));

  add_private_switch (files, kassa_context_get_book (context), TRUE);
  add_format (files, &backup_file);
  g_signal_connect (add_row (files, _ ("Restore From a File"), _ ("A backup file that you have saved"),
                             "document-open-symbolic"),
                    "activated", G_CALLBACK (choose_backup_file), NULL);
  for (guint i = 0; i < backups->len; i++)
    add_backup (kept, backups->pdata[i]);
  present_dialog (context, _ ("Backups"), page);
}
