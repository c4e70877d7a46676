#include "ui/import/kassa-import-action.h"

#include "formats/kassa-reader.h"
#include "ui/editor/kassa-receipt-scan.h"
#include "ui/import/kassa-import-dialog.h"
#include "ui/receipts/kassa-receipt-sources.h"

#include <glib/gi18n.h>

static void
on_file_chosen (GObject *dialog, GAsyncResult *result, gpointer data)
{
  g_autoptr (KassaContext) window = data;
  g_autoptr (GFile) file = gtk_file_dialog_open_finish (GTK_FILE_DIALOG (dialog), result, NULL);

  if (file && gtk_widget_get_visible (GTK_WIDGET (window)))
    kassa_import_dialog_open (window, file);
}

void
kassa_import_choose_file (KassaContext *context)
{
  g_autoptr (GtkFileDialog) dialog = gtk_file_dialog_new ();

  /* No filter, because banks name their files anything and the content decides. */
  gtk_file_dialog_set_title (dialog, _ ("Import a Statement or Another App’s File"));
  gtk_file_dialog_open (dialog, GTK_WINDOW (context), NULL, on_file_chosen, g_object_ref (context));
}

void
kassa_import_open (GtkWidget *window, GObject *source)
{
  if (G_IS_FILE (source) && !kassa_file_is_receipt (G_FILE (source)))
    kassa_import_dialog_open (KASSA_CONTEXT (window), G_FILE (source));
  else
    kassa_receipt_scan_into (window, source);
}

void
kassa_import_accept_drops (KassaContext *context)
{
  kassa_receipt_sources_accept_drops (GTK_WIDGET (context), GTK_PHASE_BUBBLE, kassa_import_open);
  kassa_receipt_sources_accept_pastes (GTK_WIDGET (context), GTK_PHASE_BUBBLE, kassa_import_open);
}
