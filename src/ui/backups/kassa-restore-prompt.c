#include "ui/backups/kassa-restore-prompt.h"

#include "store/db/kassa-corruption-marker.h"
#include "store/kassa-queries.h"
#include "store/library/kassa-restore.h"
#include "ui/widgets/kassa-context.h"
#include "ui/widgets/kassa-dates.h"
#include "ui/widgets/kassa-feedback.h"

#include <glib/gi18n.h>

static void
run_restore (GTask *task, gpointer source, gpointer restore, GCancellable *cancellable)
{
  GError *error = NULL;

  if (kassa_restore_run (restore, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
on_restored (GObject *application, GAsyncResult *result, gpointer data)
{
  g_autoptr (AdwDialog) progress = data;
  const KassaRestore *restore = g_task_get_task_data (G_TASK (result));
  g_autoptr (GError) error = NULL;

  if (gtk_widget_get_root (GTK_WIDGET (progress)))
    adw_dialog_force_close (progress);
  if (g_task_propagate_boolean (G_TASK (result), &error))
    g_action_group_activate_action (G_ACTION_GROUP (application), "reopen-path",
                                    g_variant_new ("(^ays)", restore->path,
                                                   restore->kept
                                                       ? _ ("Backup restored; the replaced book is kept")
                                                       : _ ("Backup restored")));
  else
    kassa_show_error (GTK_WIDGET (gtk_application_get_active_window (GTK_APPLICATION (application))),
                      _ ("Could Not Restore the Backup"), error);
  g_application_release (G_APPLICATION (application));
}

static void
on_answered (GObject *dialog, GAsyncResult *result, gpointer data)
{
  g_autoptr (KassaRestore) restore = data;
  const char *answer = adw_alert_dialog_choose_finish (ADW_ALERT_DIALOG (dialog), result);
  GApplication *application = g_application_get_default ();

  if (g_str_equal (answer, "close"))
    return;

  AdwDialog *progress =
      g_object_new (ADW_TYPE_ALERT_DIALOG, "heading", _ ("Restoring…"), "can-close", FALSE, "extra-child",
                    g_object_new (ADW_TYPE_SPINNER, "height-request", 32, NULL), NULL);
  g_autoptr (GTask) task = g_task_new (application, NULL, on_restored, g_object_ref_sink (progress));

  restore->as_copy = g_str_equal (answer, "copy");
  adw_dialog_present (progress,
                      GTK_WIDGET (gtk_application_get_active_window (GTK_APPLICATION (application))));
  g_application_hold (application);
  g_task_set_task_data (task, g_steal_pointer (&restore), (GDestroyNotify) kassa_restore_free);
  g_task_run_in_thread (task, run_restore);
}

static AdwAlertDialog *
prompt_new (const char *heading, const char *body)
{
  AdwAlertDialog *dialog = ADW_ALERT_DIALOG (adw_alert_dialog_new (heading, body));

  adw_alert_dialog_add_response (dialog, "close", _ ("_Cancel"));
  return dialog;
}

static void
confirm_restore (AdwAlertDialog *dialog, GtkWindow *window, GFile *backup, const char *path)
{
  KassaRestore restore = { g_object_ref (backup), g_strdup (path) };
  const char *suggested = adw_alert_dialog_has_response (dialog, "restore") ? "restore" : "copy";

  adw_alert_dialog_set_response_appearance (dialog, suggested, ADW_RESPONSE_SUGGESTED);
  adw_alert_dialog_choose (dialog, GTK_WIDGET (window), NULL, on_answered,
                           g_memdup2 (&restore, sizeof restore));
}

void
kassa_restore_prompt_open (GtkWindow *window, GFile *backup, const char *label)
{
  KassaBook *book = KASSA_IS_CONTEXT (window) ? kassa_context_get_book (KASSA_CONTEXT (window)) : NULL;
  const char *path = book ? kassa_book_get_path (book) : NULL;
  gboolean shared = book && kassa_book_is_shared (book) && !kassa_corruption_marker_exists (path);
  const char *body =
      shared
          ? _ ("This book is shared, and a backup does not take back anyone’s work. You can open the backup "
               "as a separate private book.")
      : book
          ? _ ("Restoring puts this book back as it was, and keeps its present state. A separate book leaves "
               "this one as it is.")
          : _ ("Restoring carries on with the book, and with its sharing. A separate book is private.");
  AdwAlertDialog *dialog = prompt_new (label, body);

  adw_alert_dialog_add_response (dialog, "copy", _ ("_Open as Separate Book"));
  if (!shared)
    adw_alert_dialog_add_response (dialog, "restore", _ ("_Restore"));
  confirm_restore (dialog, window, backup, path);
}

void
kassa_restore_prompt_offer (GtkWindow *window, const char *path, const KassaBackup *newest)
{
  const char *heading = _ ("The Book Is Damaged");

  if (!newest)
    {
      g_autoptr (GError) error = g_error_new_literal (
          G_IO_ERROR, G_IO_ERROR_FAILED,
          _ ("Kassa leaves the file untouched, and has no backup of it. Restore a backup file of your own, or "
             "export what can still be read."));

      kassa_show_error (GTK_WIDGET (window), heading, error);
      return;
    }

  g_autoptr (GFile) backup = g_file_new_for_path (newest->path);
  g_autofree char *time = kassa_moment_format (newest->made_at);
  /* Translators: a book's name, and a time such as “Yesterday, 18:30”. */
  g_autofree char *body = g_strdup_printf (
      _ ("Kassa leaves the file of “%s” untouched. Restoring the newest backup (%s) keeps the damaged file under "
         "another name."),
      newest->book_name, time);
  AdwAlertDialog *dialog = prompt_new (heading, body);

  adw_alert_dialog_add_response (dialog, "restore", _ ("_Restore"));
  confirm_restore (dialog, window, backup, path);
}
