#include "ui/app/kassa-upgrade-window.h"

#include "store/book/kassa-book.h"

#include <glib/gi18n.h>

struct _KassaUpgradeWindow
{
  AdwApplicationWindow parent_instance;

  GPtrArray *files;
  char *action;
  KassaUpgradedFunc done;
};

G_DEFINE_FINAL_TYPE (KassaUpgradeWindow, kassa_upgrade_window, ADW_TYPE_APPLICATION_WINDOW)

static void
kassa_upgrade_window_finalize (GObject *object)
{
  g_ptr_array_unref (KASSA_UPGRADE_WINDOW (object)->files);
  g_free (KASSA_UPGRADE_WINDOW (object)->action);

  G_OBJECT_CLASS (kassa_upgrade_window_parent_class)->finalize (object);
}

static void
kassa_upgrade_window_class_init (KassaUpgradeWindowClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = kassa_upgrade_window_finalize;
}

static void
kassa_upgrade_window_init (KassaUpgradeWindow *self)
{
  GtkWidget *page = g_object_new (ADW_TYPE_STATUS_PAGE, "title", _ ("Upgrading the Book…"), "description",
                                  _ ("A backup is made first"), NULL);
  g_autoptr (AdwSpinnerPaintable) spinner = adw_spinner_paintable_new (page);

  self->files = g_ptr_array_new_with_free_func (g_object_unref);
  adw_status_page_set_paintable (ADW_STATUS_PAGE (page), GDK_PAINTABLE (spinner));
  adw_application_window_set_content (ADW_APPLICATION_WINDOW (self), page);
  gtk_window_set_title (GTK_WINDOW (self), _ ("Kassa"));
  gtk_window_set_default_size (GTK_WINDOW (self), 420, 360);
}

static void
upgrade_in_thread (GTask *task, gpointer source, gpointer path, GCancellable *cancellable)
{
  GError *error = NULL;
  g_autoptr (KassaBook) book = kassa_book_open (path, &error);

  /* A book that is not writable was migrated in memory, which lasts only while it is open. */
  if (book && kassa_book_check_writable (book, NULL))
    g_clear_object (&book);
  if (error)
    g_task_return_error (task, error);
  else
    g_task_return_pointer (task, g_steal_pointer (&book), g_object_unref);
}

static void
on_upgraded (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (KassaUpgradeWindow) self = data;
  g_autoptr (GError) error = NULL;
  G_GNUC_UNUSED g_autoptr (KassaBook) in_memory_book = g_task_propagate_pointer (G_TASK (result), &error);

  /* The user may have closed the window meanwhile. */
  if (gtk_window_get_application (GTK_WINDOW (self)))
    {
      gtk_window_destroy (GTK_WINDOW (self));
      self->done (self->files, self->action, error);
    }
  g_application_release (g_application_get_default ());
}

void
kassa_upgrade_window_open (GtkApplication *application, const char *path, KassaUpgradedFunc done)
{
  KassaUpgradeWindow *self = g_object_new (KASSA_TYPE_UPGRADE_WINDOW, "application", application, NULL);
  g_autoptr (GTask) task = g_task_new (NULL, NULL, on_upgraded, g_object_ref (self));

  self->done = done;
  g_ptr_array_add (self->files, g_file_new_for_path (path));
  g_application_hold (G_APPLICATION (application));
  g_task_set_task_data (task, g_strdup (path), g_free);
  g_task_run_in_thread (task, upgrade_in_thread);
  gtk_window_present (GTK_WINDOW (self));
}

gboolean
kassa_upgrade_window_has_path (KassaUpgradeWindow *self, const char *path)
{
  g_autofree char *own = kassa_book_resolve_path (g_file_peek_path (self->files->pdata[0])),
                  *other = kassa_book_resolve_path (path);

  return g_str_equal (own, other);
}

void
kassa_upgrade_window_set_action (KassaUpgradeWindow *self, const char *action)
{
  g_set_str (&self->action, action);
}

void
kassa_upgrade_window_add_file (KassaUpgradeWindow *self, GFile *file)
{
  g_ptr_array_add (self->files, g_object_ref (file));
}
