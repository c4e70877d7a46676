#include "ui/widgets/kassa-save-file.h"

#include "formats/kassa-book-file.h"
#include "store/book/kassa-read-task.h"
#include "ui/widgets/kassa-feedback.h"

#include <glib/gi18n.h>

typedef struct
{
  KassaContext *window;
  GFile *file;
  KassaSaveFunc func;
  gpointer data;
  GDestroyNotify free_data;
} Save;

static void
save_free (Save *save)
{
  if (save->free_data)
    save->free_data (save->data);
  g_clear_object (&save->file);
  g_object_unref (save->window);
  g_free (save);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Save, save_free)

static gboolean
write_file (KassaBook *book, gpointer data, GError **error)
{
  const Save *save = data;

  return kassa_file_check_overwrite (save->file, error) && save->func (book, save->file, save->data, error);
}

static void
on_saved (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (Save) save = data;
  g_autoptr (GError) error = NULL;
  g_autofree char *base = g_file_get_basename (save->file);
  g_autofree char *name = g_filename_display_name (base);
  g_autofree char *text = g_strdup_printf (_ ("Saved “%s”"), name);
  GtkWidget *window = GTK_WIDGET (save->window);

  if (kassa_book_read_finish (result, &error))
    kassa_context_show_toast (save->window, text, NULL, NULL);
  else
    kassa_show_error (gtk_widget_get_visible (window) ? window : NULL, _ ("Could Not Save the File"), error);
  g_application_release (g_application_get_default ());
}

static void
on_chosen (GObject *dialog, GAsyncResult *result, gpointer data)
{
  g_autoptr (Save) save = data;

  save->file = gtk_file_dialog_save_finish (GTK_FILE_DIALOG (dialog), result, NULL);
  if (!save->file)
    return;

  Save *running = g_steal_pointer (&save);
  /* Closing the window does not cut the file short. */
  g_application_hold (g_application_get_default ());
  kassa_context_show_toast (running->window, _ ("Saving…"), NULL, NULL);
  kassa_book_read_async (kassa_context_get_book (running->window), write_file, running, NULL, NULL, on_saved,
                         running);
}

void
kassa_save_file (KassaContext *context, const char *title, const char *suffix, KassaSaveFunc func,
                 gpointer data, GDestroyNotify free_data)
{
  g_autoptr (GtkFileDialog) dialog = gtk_file_dialog_new ();
  g_autofree char *name =
      g_strconcat (title, " ", kassa_date_to_iso (kassa_date_today ()).text, suffix, NULL);
  Save save = { g_object_ref (context), NULL, func, data, free_data };

  gtk_file_dialog_set_title (dialog, _ ("Save As"));
  gtk_file_dialog_set_initial_name (dialog, g_strdelimit (name, "/", '-'));
  gtk_file_dialog_save (dialog, GTK_WINDOW (context), NULL, on_chosen, g_memdup2 (&save, sizeof save));
}
