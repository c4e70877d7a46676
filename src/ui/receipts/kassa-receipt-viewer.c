#include "ui/receipts/kassa-receipt-viewer.h"

#include "store/kassa-queries.h"
#include "ui/receipts/kassa-receipt-picture.h"
#include "ui/widgets/kassa-rows.h"
#include "ui/widgets/kassa-save-file.h"

#include <glib/gi18n.h>

struct _KassaReceiptViewer
{
  AdwDialog parent_instance;

  AdwToolbarView *view;
  GtkWidget *pager, *remove;
  GtkLabel *page_label;
  GtkToggleButton *zoom;

  KassaBook *book;
  KassaReceiptEntry *entry;
  KassaReceiptPicture *picture;
};

G_DEFINE_FINAL_TYPE (KassaReceiptViewer, kassa_receipt_viewer, ADW_TYPE_DIALOG)

static guint remove_signal;

static void
update_view (KassaReceiptViewer *self)
{
  int n_pages = kassa_receipt_picture_get_n_pages (self->picture);
  g_autofree char *text =
      g_strdup_printf (_ ("Page %d of %d"), kassa_receipt_picture_get_page (self->picture) + 1, n_pages);

  gtk_label_set_text (self->page_label, text);
  gtk_widget_set_visible (self->pager, n_pages > 1);
  gtk_widget_set_sensitive (GTK_WIDGET (self->zoom), n_pages > 0);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "receipt.save",
                                 kassa_receipt_entry_is_here (self->entry, self->book));
}

static void
turn_action (GtkWidget *widget, const char *name, GVariant *step)
{
  KassaReceiptViewer *self = KASSA_RECEIPT_VIEWER (widget);
  int page = kassa_receipt_picture_get_page (self->picture) + g_variant_get_int32 (step);

  if (page < 0 || page >= kassa_receipt_picture_get_n_pages (self->picture))
    return;
  /* The focus must not go away with the old page. */
  if (!gtk_widget_get_focus_child (self->pager))
    gtk_widget_grab_focus (gtk_widget_get_last_child (self->pager));
  kassa_receipt_picture_set_page (self->picture, page);
}

static gboolean
write_copy (KassaBook *book, GFile *file, gpointer entry, GError **error)
{
  g_autoptr (GBytes) contents = kassa_receipt_entry_load (entry, book, error);

  return contents
         && g_file_replace_contents (file, g_bytes_get_data (contents, NULL), g_bytes_get_size (contents),
                                     NULL, FALSE, G_FILE_CREATE_NONE, NULL, NULL, error);
}

static void
save_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  KassaReceiptViewer *self = KASSA_RECEIPT_VIEWER (widget);
  const char *dot = strrchr (self->entry->name, '.');
  g_autofree char *stem = dot ? g_strndup (self->entry->name, dot - self->entry->name) : NULL;

  kassa_save_file (kassa_context_find (self), stem ? stem : self->entry->name,
                   kassa_receipt_entry_get_suffix (self->entry, self->book), write_copy,
                   kassa_receipt_entry_ref (self->entry), kassa_receipt_entry_unref);
}

static void
on_remove_clicked (KassaReceiptViewer *self)
{
  g_autoptr (KassaReceiptViewer) held = g_object_ref (self);

  adw_dialog_close (ADW_DIALOG (held));
  g_signal_emit (held, remove_signal, 0);
}

static void
on_zoom_toggled (KassaReceiptViewer *self)
{
  kassa_receipt_picture_set_zoomed (self->picture, gtk_toggle_button_get_active (self->zoom));
}

static void
kassa_receipt_viewer_dispose (GObject *object)
{
  KassaReceiptViewer *self = KASSA_RECEIPT_VIEWER (object);

  gtk_widget_dispose_template (GTK_WIDGET (self), KASSA_TYPE_RECEIPT_VIEWER);
  g_clear_object (&self->book);
  g_clear_pointer (&self->entry, kassa_receipt_entry_unref);

  G_OBJECT_CLASS (kassa_receipt_viewer_parent_class)->dispose (object);
}

static void
kassa_receipt_viewer_class_init (KassaReceiptViewerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_receipt_viewer_dispose;
  remove_signal = g_signal_new ("remove", KASSA_TYPE_RECEIPT_VIEWER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 0);

  gtk_widget_class_install_action (widget_class, "receipt.turn", "i", turn_action);
  gtk_widget_class_install_action (widget_class, "receipt.save", NULL, save_action);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_s, GDK_CONTROL_MASK, "receipt.save", NULL);

  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/receipts/kassa-receipt-viewer.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaReceiptViewer, view);
  gtk_widget_class_bind_template_child (widget_class, KassaReceiptViewer, pager);
  gtk_widget_class_bind_template_child (widget_class, KassaReceiptViewer, remove);
  gtk_widget_class_bind_template_child (widget_class, KassaReceiptViewer, page_label);
  gtk_widget_class_bind_template_child (widget_class, KassaReceiptViewer, zoom);
  gtk_widget_class_bind_template_callback (widget_class, on_remove_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_zoom_toggled);
}

static void
kassa_receipt_viewer_init (KassaReceiptViewer *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

KassaReceiptViewer *
kassa_receipt_viewer_new (KassaBook *book, KassaReceiptEntry *entry)
{
  KassaReceiptViewer *self = g_object_new (KASSA_TYPE_RECEIPT_VIEWER, "title", entry->name, NULL);

  self->book = g_object_ref (book);
  self->entry = kassa_receipt_entry_ref (entry);
  self->picture = kassa_receipt_picture_new (book, entry, FALSE);
  adw_toolbar_view_set_content (self->view, GTK_WIDGET (self->picture));
  gtk_widget_set_visible (self->remove, !kassa_book_is_read_only (book));
  kassa_set_accessible_label (self, entry->name);
  g_signal_connect_object (self->picture, "changed", G_CALLBACK (update_view), self, G_CONNECT_SWAPPED);
  update_view (self);
  return self;
}
