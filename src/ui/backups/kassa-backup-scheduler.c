#include "ui/backups/kassa-backup-scheduler.h"

#include "store/book/kassa-read-task.h"
#include "store/db/kassa-corruption-marker.h"
#include "ui/backups/kassa-restore-prompt.h"

#include <glib/gi18n.h>

#define CHECK_INTERVAL_S 300
#define DATA_KEY "kassa-backup-scheduler"

typedef struct
{
  guint timer;
  gboolean offered;
} Scheduler;

static void
scheduler_free (gpointer data)
{
  g_source_remove (((Scheduler *) data)->timer);
  g_free (data);
}

static void
on_failed (KassaContext *context, const GError *error)
{
  Scheduler *scheduler = g_object_get_data (G_OBJECT (context), DATA_KEY);
  const char *path = kassa_book_get_path (kassa_context_get_book (context));

  if (!kassa_error_is_corruption (error) || scheduler->offered
      || !gtk_widget_get_visible (GTK_WIDGET (context)))
    return;

  g_autoptr (KassaBackup) newest = kassa_backups_find_newest (path);
  scheduler->offered = TRUE;
  kassa_restore_prompt_offer (GTK_WINDOW (context), path, newest);
}

static void
on_kept_up (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (KassaContext) context = data;
  g_autoptr (GError) error = NULL;

  kassa_book_read_finish (result, &error);
  if (kassa_error_is_corruption (error))
    on_failed (context, error);
  else if (error && gtk_widget_get_visible (GTK_WIDGET (context)))
    {
      g_prefix_error (&error, _ ("Could not back up the book: "));
      kassa_context_show_toast (context, error->message, NULL, NULL);
    }
  g_application_release (g_application_get_default ());
}

/* A backup that has begun is finished even if the window closes, or short visits would never leave one. */
static gboolean
keep_up (gpointer context)
{
  g_application_hold (g_application_get_default ());
  kassa_book_read_async (kassa_context_get_book (context), kassa_backups_add_if_due, NULL, NULL, NULL,
                         on_kept_up, g_object_ref (context));
  return G_SOURCE_CONTINUE;
}

void
kassa_backup_scheduler_start (KassaContext *context)
{
  Scheduler *scheduler = g_new0 (Scheduler, 1);

  scheduler->timer = g_timeout_add_seconds (CHECK_INTERVAL_S, keep_up, context);
  g_object_set_data_full (G_OBJECT (context), DATA_KEY, scheduler, scheduler_free);
  g_signal_connect_object (kassa_context_get_book (context), "read-failed", G_CALLBACK (on_failed), context,
                           G_CONNECT_SWAPPED);
  keep_up (context);
}
