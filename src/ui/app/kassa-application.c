#include "config.h"

#include "ui/app/kassa-application.h"

#include "formats/kassa-book-file.h"
#include "model/kassa-amount.h"
#include "model/kassa-error.h"
#include "store/db/kassa-corruption-marker.h"
#include "store/library/kassa-demo.h"
#include "store/library/kassa-library-copy.h"
#include "store/library/kassa-library.h"
#include "sync/kassa-address.h"
#include "sync/kassa-host.h"
#include "ui/app/kassa-shortcuts.h"
#include "ui/app/kassa-upgrade-window.h"
#include "ui/app/kassa-welcome.h"
#include "ui/app/kassa-window.h"
#include "ui/backups/kassa-backup-scheduler.h"
#include "ui/backups/kassa-restore-prompt.h"
#include "ui/import/kassa-import-action.h"
#include "ui/sharing/kassa-dialogs.h"
#include "ui/widgets/kassa-feedback.h"
#include "ui/widgets/kassa-motion-filter.h"
#include "ui/widgets/kassa-rows.h"

#include <glib-unix.h>
#include <glib/gi18n.h>

struct _KassaApplication
{
  AdwApplication parent_instance;

  char *demo_path;
};

G_DEFINE_FINAL_TYPE (KassaApplication, kassa_application, ADW_TYPE_APPLICATION)

static gboolean
is_window_of_book (GtkWindow *window, const char *path)
{
  if (KASSA_IS_UPGRADE_WINDOW (window))
    return kassa_upgrade_window_has_path (KASSA_UPGRADE_WINDOW (window), path);
  return KASSA_IS_WINDOW (window)
         && g_str_equal (path, kassa_book_get_path (kassa_context_get_book (KASSA_CONTEXT (window))));
}

/* The book's window, or that of its upgrade. With no `path` it finds the welcome window. */
static GtkWindow *
find_window (KassaApplication *self, const char *path)
{
  for (GList *link = gtk_application_get_windows (GTK_APPLICATION (self)); link; link = link->next)
    if (path ? is_window_of_book (link->data, path) : KASSA_IS_WELCOME (link->data))
      return link->data;
  return NULL;
}

static GtkWindow *
show_welcome (KassaApplication *self)
{
  GtkWindow *window = find_window (self, NULL);

  if (!window)
    window = g_object_new (KASSA_TYPE_WELCOME, "application", self, NULL);
  gtk_window_present (window);
  return window;
}

static GtkWindow *
obtain_window (KassaApplication *self)
{
  GtkWindow *window = gtk_application_get_active_window (GTK_APPLICATION (self));

  return window ? window : show_welcome (self);
}

static void
show_failure (KassaApplication *self, const GError *error, GApplicationCommandLine *command_line)
{
  if (command_line)
    g_application_command_line_printerr (command_line, "kassa: %s\n", error->message);
  kassa_show_error (GTK_WIDGET (obtain_window (self)), _ ("Could Not Open the Book"), error);
}

static void
remember_book (KassaApplication *self, KassaBook *book)
{
  if (g_strcmp0 (self->demo_path, kassa_book_get_path (book)) != 0)
    kassa_library_set_last_used (book);
}

static void
on_window_active (KassaApplication *self, GParamSpec *pspec, KassaWindow *window)
{
  if (gtk_window_is_active (GTK_WINDOW (window)))
    remember_book (self, kassa_context_get_book (KASSA_CONTEXT (window)));
}

static void
report_file_state (GtkWindow *window, KassaBook *book)
{
  g_autoptr (GError) error = NULL;

  if (!kassa_book_check_whole (book, &error))
    kassa_show_error (GTK_WIDGET (window), _ ("Recent Changes May Be Missing"), error);
  else if (!kassa_book_check_writable (book, &error))
    kassa_context_show_toast (KASSA_CONTEXT (window), error->message, NULL, NULL);
}

/* Presents the book's window, a new one unless the file is open already, and closes the welcome window. */
static void
show_book (KassaApplication *self, KassaBook *book)
{
  GtkWindow *window = find_window (self, kassa_book_get_path (book));
  GtkWindow *welcome = find_window (self, NULL);

  if (!window)
    {
      window = GTK_WINDOW (kassa_window_new (GTK_APPLICATION (self), book));
      g_signal_connect_swapped (window, "notify::is-active", G_CALLBACK (on_window_active), self);
      if (g_strcmp0 (self->demo_path, kassa_book_get_path (book)) != 0)
        kassa_backup_scheduler_start (KASSA_CONTEXT (window));
      report_file_state (window, book);
    }
  remember_book (self, book);
  if (welcome)
    gtk_window_destroy (welcome);
  gtk_window_present (window);
}

static void open_files (KassaApplication *self, GFile **files, int n_files, gboolean demo,
                        GApplicationCommandLine *command_line);

/* `action` is a detailed name. An upgrade passes it on to the book's window. */
static void
activate_window_action (GtkWindow *window, const char *action)
{
  g_autofree char *name = NULL;
  g_autoptr (GVariant) target = NULL;

  if (KASSA_IS_UPGRADE_WINDOW (window))
    kassa_upgrade_window_set_action (KASSA_UPGRADE_WINDOW (window), action);
  else if (KASSA_IS_WINDOW (window) && g_action_parse_detailed_name (action, &name, &target, NULL))
    g_action_group_activate_action (G_ACTION_GROUP (window), name, target);
}

static void
handle_open_error (KassaApplication *self, const char *path, const GError *error,
                   GApplicationCommandLine *command_line)
{
  g_autoptr (KassaBackup) newest =
      kassa_error_is_corruption (error) ? kassa_backups_find_newest (path) : NULL;
  g_autoptr (GFile) backup =
      g_error_matches (error, KASSA_ERROR, KASSA_ERROR_IS_BACKUP) ? g_file_new_for_path (path) : NULL;

  if (newest)
    kassa_restore_prompt_offer (obtain_window (self), path, newest);
  else if (backup)
    kassa_restore_prompt_open (obtain_window (self), backup, _ ("Restore the Backup?"));
  else
    show_failure (self, error, command_line);
}

static void
on_upgraded (GPtrArray *files, const char *action, const GError *error)
{
  KassaApplication *self = KASSA_APPLICATION (g_application_get_default ());
  g_autofree char *path = kassa_book_resolve_path (g_file_peek_path (files->pdata[0]));

  if (error)
    handle_open_error (self, path, error, NULL);
  else
    open_files (self, (GFile **) files->pdata, files->len, FALSE, NULL);
  if (action && !error)
    activate_window_action (find_window (self, path), action);
}

static void
open_path (KassaApplication *self, const char *path, GApplicationCommandLine *command_line)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (KassaBook) book = NULL;
  GtkWindow *existing = path ? find_window (self, path) : NULL;

  if (KASSA_IS_UPGRADE_WINDOW (existing))
    {
      gtk_window_present (existing);
      return;
    }
  if (path && !kassa_library_needs_copy (path) && kassa_book_needs_upgrade (path))
    {
      kassa_upgrade_window_open (GTK_APPLICATION (self), path, on_upgraded);
      return;
    }

  if (!path)
    g_set_error (&error, KASSA_ERROR, KASSA_ERROR_INVALID, _ ("A book must be a file on this computer"));
  else
    book = kassa_library_needs_copy (path) ? kassa_library_open_copy (path, &error)
                                           : kassa_book_open (path, &error);

  if (book)
    show_book (self, book);
  else
    handle_open_error (self, path, error, command_line);
}

static void
open_demo (KassaApplication *self, GApplicationCommandLine *command_line)
{
  g_autoptr (GError) error = NULL;

  if (!self->demo_path)
    self->demo_path = kassa_demo_create (&error);
  if (self->demo_path)
    open_path (self, self->demo_path, command_line);
  else
    show_failure (self, error, command_line);
}

static void
open_last_used (KassaApplication *self, GApplicationCommandLine *command_line)
{
  GtkWindow *window = gtk_application_get_active_window (GTK_APPLICATION (self));

  if (window)
    {
      gtk_window_present (window);
      return;
    }

  g_autofree char *path = kassa_library_dup_last_used ();
  g_autoptr (GPtrArray) others = path ? NULL : kassa_library_list ();

  if (path)
    open_path (self, path, command_line);
  else if (others->len > 0)
    open_path (self, ((KassaLibraryEntry *) others->pdata[0])->path, command_line);
  else
    show_welcome (self);
}

/* A damaged book is still to be refused as a book. */
static gboolean
is_statement (GFile *file)
{
  g_autofree char *name = g_file_get_basename (file);

  return !g_str_has_suffix (name, ".kassa") && g_file_query_exists (file, NULL) && !kassa_file_is_book (file);
}

/* Statements go to the book that was named with them, or else to the one in use. */
static void
open_files (KassaApplication *self, GFile **files, int n_files, gboolean demo,
            GApplicationCommandLine *command_line)
{
  g_autoptr (GPtrArray) statements = g_ptr_array_new ();
  const char *book_path = NULL;

  for (int i = 0; i < n_files; i++)
    if (is_statement (files[i]))
      g_ptr_array_add (statements, files[i]);
    else
      open_path (self, book_path = g_file_peek_path (files[i]), command_line);
  if (demo)
    open_demo (self, command_line);
  else if ((int) statements->len == n_files)
    open_last_used (self, command_line);

  const char *path = demo ? self->demo_path : book_path;
  g_autofree char *resolved = path && !kassa_library_needs_copy (path) ? realpath (path, NULL) : NULL;
  GtkWindow *window = path && !kassa_library_needs_copy (path)
                          ? find_window (self, resolved)
                          : gtk_application_get_active_window (GTK_APPLICATION (self));
  for (guint i = 0; window && i < statements->len; i++)
    if (KASSA_IS_UPGRADE_WINDOW (window))
      kassa_upgrade_window_add_file (KASSA_UPGRADE_WINDOW (window), statements->pdata[i]);
    else if (KASSA_IS_WELCOME (window))
      kassa_welcome_add_file (KASSA_WELCOME (window), statements->pdata[i]);
    else
      kassa_import_open (GTK_WIDGET (window), G_OBJECT (statements->pdata[i]));
}

static void
join_book (KassaApplication *self, const char *link)
{
  GtkWindow *window = gtk_application_get_active_window (GTK_APPLICATION (self));

  if (!window)
    window = show_welcome (self);
  gtk_window_present (window);
  kassa_join_dialog_open (window, link);
}

static void
on_file_chosen (GObject *dialog, GAsyncResult *result, gpointer self)
{
  g_autoptr (GFile) file = gtk_file_dialog_open_finish (GTK_FILE_DIALOG (dialog), result, NULL);

  if (file)
    open_path (self, g_file_peek_path (file), NULL);
}

static void
open_book_action (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autoptr (GtkFileDialog) dialog = gtk_file_dialog_new ();

  gtk_file_dialog_set_title (dialog, _ ("Open a Book"));
  gtk_file_dialog_open (dialog, gtk_application_get_active_window (self), NULL, on_file_chosen, self);
}

static void
new_book_action (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  show_welcome (self);
}

static void
join_book_action (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  join_book (self, NULL);
}

static void
demo_action (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  open_demo (self, NULL);
}

static void
show_scheduled_action (GSimpleAction *action, GVariant *path, gpointer self)
{
  open_path (self, g_variant_get_bytestring (path), NULL);
  activate_window_action (find_window (self, g_variant_get_bytestring (path)), "show-page::scheduled");
}

static void
open_path_action (GSimpleAction *action, GVariant *path, gpointer self)
{
  open_path (self, g_variant_get_bytestring (path), NULL);
}

/* For a file that has been replaced. The parameter has its path and the text of a toast. */
static void
reopen_path_action (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  const char *path, *toast;

  g_variant_get (parameter, "(^&ay&s)", &path, &toast);

  GtkWindow *window = find_window (self, path);
  if (window)
    gtk_window_destroy (window);
  open_path (self, path, NULL);
  window = find_window (self, path);
  if (KASSA_IS_WINDOW (window))
    kassa_context_show_toast (KASSA_CONTEXT (window), toast, NULL, NULL);
}

static void
shortcuts_action (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  kassa_present_dialog (kassa_shortcuts_dialog_new (), GTK_WIDGET (gtk_application_get_active_window (self)));
}

static void
about_action (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  AdwDialog *dialog =
      g_object_new (ADW_TYPE_ABOUT_DIALOG, "application-name", _ ("Kassa"), "application-icon", APP_ID,
                    "version", PACKAGE_VERSION, "developer-name", _ ("The Kassa Project"), "license-type",
                    GTK_LICENSE_GPL_3_0, "translator-credits", _ ("translator-credits"), NULL);

  adw_dialog_present (dialog, GTK_WIDGET (gtk_application_get_active_window (self)));
}

/* The application ends with its last window, and a window waits for its book's writes. */
static gboolean
close_windows (gpointer self)
{
  g_autoptr (GList) windows = g_list_copy (gtk_application_get_windows (self));

  for (GList *link = windows; link; link = link->next)
    if (KASSA_IS_WINDOW (link->data))
      kassa_window_close (link->data);
    else
      gtk_window_destroy (link->data);
  return G_SOURCE_CONTINUE;
}

static void
quit_action (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  close_windows (self);
}

/* Initialization leaves two sources that each restyle every window: GTK's idle source for the changed icon
 * theme, and libadwaita's timeout that enables transitions after 250 ms. They cost nothing before a window
 * exists. */
static void
dispatch_pending_restyles (void)
{
  GSource *timeout = g_main_context_find_source_by_user_data (
      NULL, adw_style_manager_get_for_display (gdk_display_get_default ()));

  if (timeout)
    g_source_set_ready_time (timeout, 0);
  while (g_main_context_iteration (NULL, FALSE))
    continue;
}

static gboolean
remove_source (gpointer data)
{
  return G_SOURCE_REMOVE;
}

/* Without animations, closing finalizes a dialog at once. If a key or a screen reader has activated its Close
 * button, nothing holds a reference, and the toolkit then uses the freed object. */
static gboolean
retain_closed_dialog (GSignalInvocationHint *hint, guint value_count, const GValue *values, gpointer data)
{
  g_idle_add_full (G_PRIORITY_HIGH, remove_source, g_value_dup_object (values), g_object_unref);
  return TRUE;
}

static void
install_dialog_hook (void)
{
  g_autoptr (GTypeClass) dialog_class = g_type_class_ref (ADW_TYPE_DIALOG);

  g_signal_add_emission_hook (g_signal_lookup ("closed", ADW_TYPE_DIALOG), 0, retain_closed_dialog, NULL,
                              NULL);
}

static void
kassa_application_startup (GApplication *application)
{
  static const GActionEntry actions[] = {
    { "new-book", new_book_action },
    { "join-book", join_book_action },
    { "open-book", open_book_action },
    { "demo", demo_action },
    { "shortcuts", shortcuts_action },
    { "about", about_action },
    { "quit", quit_action },
    { "show-scheduled", show_scheduled_action, "ay" },
    { "open-path", open_path_action, "ay" },
    { "reopen-path", reopen_path_action, "(ays)" },
  };
  KassaApplication *self = KASSA_APPLICATION (application);

  /* Without it, GTK loads the icon theme to look for this icon, and libadwaita makes it load the theme again.
   */
  gtk_window_set_default_icon_name (APP_ID);
  G_APPLICATION_CLASS (kassa_application_parent_class)->startup (application);

  kassa_amount_set_right_to_left (gtk_widget_get_default_direction () == GTK_TEXT_DIR_RTL);
  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  kassa_shortcuts_install (GTK_APPLICATION (self));
  kassa_motion_filter_install ();
  install_dialog_hook ();
  dispatch_pending_restyles ();
  g_unix_signal_add (SIGHUP, close_windows, self);
  g_unix_signal_add (SIGINT, close_windows, self);
  g_unix_signal_add (SIGTERM, close_windows, self);
}

static void
kassa_application_shutdown (GApplication *application)
{
  KassaApplication *self = KASSA_APPLICATION (application);

  kassa_book_checkpoint_all ();
  if (self->demo_path)
    kassa_demo_remove (self->demo_path);
  g_clear_pointer (&self->demo_path, g_free);
  g_settings_sync ();
  kassa_host_stop ();

  G_APPLICATION_CLASS (kassa_application_parent_class)->shutdown (application);
}

static void
kassa_application_activate (GApplication *application)
{
  open_last_used (KASSA_APPLICATION (application), NULL);
}

static void
kassa_application_open (GApplication *application, GFile **files, int n_files, const char *hint)
{
  open_files (KASSA_APPLICATION (application), files, n_files, FALSE, NULL);
}

static int
kassa_application_command_line (GApplication *application, GApplicationCommandLine *command_line)
{
  KassaApplication *self = KASSA_APPLICATION (application);
  GVariantDict *options = g_application_command_line_get_options_dict (command_line);
  g_autofree const char **arguments = NULL;
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_object_unref);

  g_variant_dict_lookup (options, G_OPTION_REMAINING, "^a&ay", &arguments);
  for (guint i = 0; arguments && arguments[i]; i++)
    if (g_strcmp0 (g_uri_peek_scheme (arguments[i]), KASSA_INVITATION_SCHEME) == 0)
      join_book (self, arguments[i]);
    else
      g_ptr_array_add (files, g_application_command_line_create_file_for_arg (command_line, arguments[i]));

  gboolean demo = g_variant_dict_contains (options, "demo");
  if (demo || files->len > 0 || !arguments)
    open_files (self, (GFile **) files->pdata, files->len, demo, command_line);

  if (g_variant_dict_contains (options, "new-booking"))
    activate_window_action (gtk_application_get_active_window (GTK_APPLICATION (self)), "new-booking");
  return EXIT_SUCCESS;
}

static int
kassa_application_handle_local_options (GApplication *application, GVariantDict *options)
{
  if (!g_variant_dict_contains (options, "version"))
    return -1;
  g_print ("kassa %s\n", PACKAGE_VERSION);
  return EXIT_SUCCESS;
}

static void
kassa_application_class_init (KassaApplicationClass *klass)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS (klass);

  application_class->startup = kassa_application_startup;
  application_class->shutdown = kassa_application_shutdown;
  application_class->activate = kassa_application_activate;
  application_class->open = kassa_application_open;
  application_class->command_line = kassa_application_command_line;
  application_class->handle_local_options = kassa_application_handle_local_options;
}

static void
kassa_application_init (KassaApplication *self)
{
  static const GOptionEntry options[] = {
    { "demo", 0, 0, G_OPTION_ARG_NONE, NULL, N_ ("Open a throwaway sample household") },
    { "new-booking", 0, 0, G_OPTION_ARG_NONE, NULL, N_ ("Start a new booking") },
    { "version", 0, 0, G_OPTION_ARG_NONE, NULL, N_ ("Print the version") },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL, NULL, N_ ("[FILE…]") },
    { NULL },
  };

  g_application_add_main_option_entries (G_APPLICATION (self), options);
}

KassaApplication *
kassa_application_new (void)
{
  return g_object_new (KASSA_TYPE_APPLICATION, "application-id", APP_ID, "resource-base-path", "/kassa/ui",
                       "flags", G_APPLICATION_HANDLES_OPEN | G_APPLICATION_HANDLES_COMMAND_LINE, NULL);
}
