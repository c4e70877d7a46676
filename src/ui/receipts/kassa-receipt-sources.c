#include "ui/receipts/kassa-receipt-sources.h"

#include "ui/widgets/kassa-feedback.h"

#include <glib/gi18n.h>

typedef struct
{
  GtkWidget *widget;
  KassaSourceFunc take;
} Taker;

static Taker *
taker_new (GtkWidget *widget, KassaSourceFunc take)
{
  return g_memdup2 (&(Taker){ widget, take }, sizeof (Taker));
}

static void
on_files_chosen (GObject *dialog, GAsyncResult *result, gpointer data)
{
  g_autofree Taker *taker = data;
  g_autoptr (GtkWidget) widget = taker->widget;
  g_autoptr (GListModel) files =
      gtk_file_dialog_open_multiple_finish (GTK_FILE_DIALOG (dialog), result, NULL);

  for (guint i = 0; files && gtk_widget_get_mapped (widget) && i < g_list_model_get_n_items (files); i++)
    {
      g_autoptr (GObject) file = g_list_model_get_item (files, i);

      taker->take (widget, file);
    }
}

void
kassa_receipt_sources_choose (GtkWidget *widget, const char *title, KassaSourceFunc take)
{
  g_autoptr (GtkFileDialog) dialog = gtk_file_dialog_new ();
  g_autoptr (GtkFileFilter) filter = gtk_file_filter_new ();

  gtk_file_filter_set_name (filter, _ ("Photos and PDFs"));
  gtk_file_filter_add_mime_type (filter, "image/*");
  gtk_file_filter_add_mime_type (filter, "application/pdf");
  gtk_file_dialog_set_default_filter (dialog, filter);
  gtk_file_dialog_set_title (dialog, title);
  gtk_file_dialog_open_multiple (dialog, GTK_WINDOW (gtk_widget_get_root (widget)), NULL, on_files_chosen,
                                 taker_new (g_object_ref (widget), take));
}

static gboolean
take_value (const Taker *taker, const GValue *value)
{
  if (G_VALUE_HOLDS (value, GDK_TYPE_TEXTURE))
    {
      taker->take (taker->widget, g_value_get_object (value));
      return TRUE;
    }

  g_autoptr (GSList) files = gdk_file_list_get_files (g_value_get_boxed (value));
  for (GSList *link = files; link; link = link->next)
    taker->take (taker->widget, link->data);
  return files != NULL;
}

static void
add_controller (GtkPropagationPhase phase, GtkEventController *controller, Taker *taker)
{
  g_object_set_data_full (G_OBJECT (controller), "taker", taker, g_free);
  gtk_event_controller_set_propagation_phase (controller, phase);
  gtk_widget_add_controller (taker->widget, controller);
}

void
kassa_receipt_sources_accept_drops (GtkWidget *widget, GtkPropagationPhase phase, KassaSourceFunc take)
{
  GtkDropTarget *target = gtk_drop_target_new (G_TYPE_INVALID, GDK_ACTION_COPY);
  Taker *taker = taker_new (widget, take);

  gtk_drop_target_set_gtypes (target, (GType[]){ GDK_TYPE_FILE_LIST, GDK_TYPE_TEXTURE }, 2);
  g_signal_connect_swapped (target, "drop", G_CALLBACK (take_value), taker);
  add_controller (phase, GTK_EVENT_CONTROLLER (target), taker);
}

static void
on_pasted (GObject *clipboard, GAsyncResult *result, gpointer data)
{
  g_autofree Taker *taker = data;
  g_autoptr (GtkWidget) widget = taker->widget;
  g_autoptr (GError) error = NULL;
  const GValue *value = gdk_clipboard_read_value_finish (GDK_CLIPBOARD (clipboard), result, &error);

  if (!gtk_widget_get_mapped (widget))
    return;
  if (value)
    take_value (taker, value);
  else
    kassa_show_error (widget, _ ("Could Not Paste"), error);
}

static gboolean
paste_receipt (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  const Taker *taker = data;
  GdkClipboard *clipboard = gtk_widget_get_clipboard (widget);
  GdkContentFormats *formats = gdk_clipboard_get_formats (clipboard);
  gboolean has_files = gdk_content_formats_contain_gtype (formats, GDK_TYPE_FILE_LIST);

  /* Spreadsheets offer a picture of the text that was copied, too. */
  if (!has_files
      && (!gdk_content_formats_contain_gtype (formats, GDK_TYPE_TEXTURE)
          || gdk_content_formats_contain_gtype (formats, G_TYPE_STRING)))
    return FALSE;
  gdk_clipboard_read_value_async (clipboard, has_files ? GDK_TYPE_FILE_LIST : GDK_TYPE_TEXTURE,
                                  G_PRIORITY_DEFAULT, NULL, on_pasted,
                                  taker_new (g_object_ref (widget), taker->take));
  return TRUE;
}

void
kassa_receipt_sources_accept_pastes (GtkWidget *widget, GtkPropagationPhase phase, KassaSourceFunc take)
{
  GtkEventController *keys = gtk_shortcut_controller_new ();
  Taker *taker = taker_new (widget, take);

  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (keys),
      gtk_shortcut_new (gtk_shortcut_trigger_parse_string ("<Control>v"),
                        gtk_callback_action_new (paste_receipt, taker, NULL)));
  add_controller (phase, keys, taker);
}

static void
read_source (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  GError *error = NULL;
  g_autoptr (GBytes) picture = GDK_IS_TEXTURE (source) ? gdk_texture_save_to_png_bytes (source) : NULL;
  KassaReceipt *receipt = picture ? kassa_receipt_scan (_ ("Picture"), picture, cancellable, &error)
                                  : kassa_receipt_scan_file (source, cancellable, &error);

  if (receipt)
    g_task_return_pointer (task, receipt, (GDestroyNotify) kassa_receipt_free);
  else
    g_task_return_error (task, error);
}

void
kassa_receipt_source_read_async (GObject *source, GCancellable *cancellable, GAsyncReadyCallback callback,
                                 gpointer data)
{
  g_autoptr (GTask) task = g_task_new (source, cancellable, callback, data);

  g_task_run_in_thread (task, read_source);
}

KassaReceipt *
kassa_receipt_source_read_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}
