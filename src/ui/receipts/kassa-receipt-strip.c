#include "ui/receipts/kassa-receipt-strip.h"

#include "store/kassa-queries.h"
#include "ui/receipts/kassa-receipt-picture.h"
#include "ui/receipts/kassa-receipt-sources.h"
#include "ui/receipts/kassa-receipt-viewer.h"
#include "ui/widgets/kassa-feedback.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

#define ENTRY_KEY "kassa-receipt-entry"

struct _KassaReceiptStrip
{
  AdwBin parent_instance;

  GtkBox *thumbnails;
  GtkWidget *spinner;

  KassaBook *book;
  GPtrArray *changes;
  GQueue sources; /* the first is being read */
  GCancellable *cancellable;
};

G_DEFINE_FINAL_TYPE (KassaReceiptStrip, kassa_receipt_strip, ADW_TYPE_BIN)

static guint emptied_signal, read_signal;

static void
update_view (KassaReceiptStrip *self)
{
  gboolean reading = kassa_receipt_strip_is_reading (self);

  gtk_widget_set_visible (self->spinner, reading);
  gtk_widget_set_visible (GTK_WIDGET (self),
                          reading || gtk_widget_get_first_child (GTK_WIDGET (self->thumbnails)));
}

static KassaReceiptStrip *
get_strip (GtkWidget *thumbnail)
{
  return KASSA_RECEIPT_STRIP (gtk_widget_get_ancestor (thumbnail, KASSA_TYPE_RECEIPT_STRIP));
}

static void
remove_thumbnail (GtkWidget *thumbnail)
{
  KassaReceiptStrip *self = get_strip (thumbnail);
  KassaReceiptEntry *entry = g_object_get_data (G_OBJECT (thumbnail), ENTRY_KEY);
  GtkWidget *next = gtk_widget_get_next_sibling (thumbnail);
  GtkWidget *neighbour = next ? next : gtk_widget_get_prev_sibling (thumbnail);

  /* Removals come first, so that the same file can be attached again. */
  if (entry->unsaved)
    g_ptr_array_remove (self->changes, entry);
  else
    g_ptr_array_insert (self->changes, 0, kassa_receipt_entry_ref (entry));
  if (neighbour)
    gtk_widget_grab_focus (neighbour);
  else
    g_signal_emit (self, emptied_signal, 0);
  g_signal_handlers_disconnect_by_data (gtk_button_get_child (GTK_BUTTON (thumbnail)), thumbnail);
  gtk_box_remove (self->thumbnails, thumbnail);
  update_view (self);
}

static void
open_viewer (GtkWidget *thumbnail)
{
  KassaReceiptViewer *viewer = kassa_receipt_viewer_new (get_strip (thumbnail)->book,
                                                         g_object_get_data (G_OBJECT (thumbnail), ENTRY_KEY));

  g_signal_connect_object (viewer, "remove", G_CALLBACK (remove_thumbnail), thumbnail, G_CONNECT_SWAPPED);
  adw_dialog_present (ADW_DIALOG (viewer), thumbnail);
}

static void
name_thumbnail (GtkWidget *thumbnail, KassaReceiptPicture *picture)
{
  const KassaReceiptEntry *entry = g_object_get_data (G_OBJECT (thumbnail), ENTRY_KEY);
  g_autofree char *what = g_strdup_printf (_ ("Receipt “%s”"), entry->name);
  g_autofree char *text = g_strjoin (", ", what, kassa_receipt_picture_get_error_message (picture), NULL);

  gtk_widget_set_tooltip_text (thumbnail, text);
  kassa_set_accessible_label (thumbnail, text);
}

/* Takes `entry`. */
static void
add_thumbnail (KassaReceiptStrip *self, KassaReceiptEntry *entry)
{
  KassaReceiptPicture *picture = kassa_receipt_picture_new (self->book, entry, TRUE);
  GtkWidget *thumbnail =
      g_object_new (GTK_TYPE_BUTTON, "child", picture, "overflow", GTK_OVERFLOW_HIDDEN, NULL);

  g_object_set_data_full (G_OBJECT (thumbnail), ENTRY_KEY, entry, kassa_receipt_entry_unref);
  g_signal_connect (thumbnail, "clicked", G_CALLBACK (open_viewer), NULL);
  g_signal_connect_object (picture, "changed", G_CALLBACK (name_thumbnail), thumbnail, G_CONNECT_SWAPPED);
  name_thumbnail (thumbnail, picture);
  gtk_box_append (self->thumbnails, thumbnail);
}

void
kassa_receipt_strip_add (KassaReceiptStrip *self, KassaReceiptEntry *unsaved)
{
  g_ptr_array_add (self->changes, kassa_receipt_entry_ref (unsaved));
  add_thumbnail (self, kassa_receipt_entry_ref (unsaved));
  update_view (self);
}

static void
on_read (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GError) error = NULL;
  KassaReceipt *receipt = kassa_receipt_source_read_finish (result, &error);
  g_autoptr (KassaReceiptEntry) entry = receipt ? kassa_receipt_entry_new_unsaved (receipt) : NULL;

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  KassaReceiptStrip *self = data;
  g_object_unref (g_queue_pop_head (&self->sources));
  if (entry)
    {
      kassa_receipt_strip_add (self, entry);
      g_signal_emit (self, read_signal, 0, entry);
    }
  else if (gtk_widget_get_root (GTK_WIDGET (self)))
    kassa_show_error (GTK_WIDGET (self), _ ("Could Not Attach the Receipt"), error);
  if (kassa_receipt_strip_is_reading (self))
    kassa_receipt_source_read_async (g_queue_peek_head (&self->sources), self->cancellable, on_read, self);
  update_view (self);
}

void
kassa_receipt_strip_read (KassaReceiptStrip *self, GObject *source)
{
  if (!kassa_receipt_strip_is_reading (self))
    kassa_receipt_source_read_async (source, self->cancellable, on_read, self);
  g_queue_push_tail (&self->sources, g_object_ref (source));
  update_view (self);
}

gboolean
kassa_receipt_strip_is_reading (KassaReceiptStrip *self)
{
  return !g_queue_is_empty (&self->sources);
}

GPtrArray *
kassa_receipt_strip_dup_changes (KassaReceiptStrip *self)
{
  GPtrArray *changes = g_ptr_array_new_with_free_func (kassa_receipt_entry_unref);

  for (guint i = 0; i < self->changes->len; i++)
    g_ptr_array_add (changes, kassa_receipt_entry_ref (self->changes->pdata[i]));
  return changes;
}

static void
kassa_receipt_strip_dispose (GObject *object)
{
  KassaReceiptStrip *self = KASSA_RECEIPT_STRIP (object);

  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  g_clear_object (&self->book);
  g_clear_pointer (&self->changes, g_ptr_array_unref);
  g_queue_clear_full (&self->sources, g_object_unref);

  G_OBJECT_CLASS (kassa_receipt_strip_parent_class)->dispose (object);
}

static void
kassa_receipt_strip_class_init (KassaReceiptStripClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = kassa_receipt_strip_dispose;
  emptied_signal = g_signal_new ("emptied", KASSA_TYPE_RECEIPT_STRIP, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
  read_signal = g_signal_new ("read", KASSA_TYPE_RECEIPT_STRIP, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                              G_TYPE_NONE, 1, G_TYPE_POINTER);
}

static void
kassa_receipt_strip_init (KassaReceiptStrip *self)
{
  GtkBox *row = g_object_new (GTK_TYPE_BOX, "spacing", 8, "halign", GTK_ALIGN_CENTER, NULL);

  self->changes = g_ptr_array_new_with_free_func (kassa_receipt_entry_unref);
  self->cancellable = g_cancellable_new ();
  self->thumbnails = g_object_new (GTK_TYPE_BOX, "spacing", 8, NULL);
  self->spinner = adw_spinner_new ();
  kassa_set_accessible_label (self->spinner, _ ("Reading the Receipt…"));
  gtk_widget_add_css_class (GTK_WIDGET (row), "receipts");
  gtk_box_append (row, GTK_WIDGET (self->thumbnails));
  gtk_box_append (row, self->spinner);
  adw_bin_set_child (ADW_BIN (self), g_object_new (GTK_TYPE_SCROLLED_WINDOW, "vscrollbar-policy",
                                                   GTK_POLICY_NEVER, "child", row, NULL));
}

KassaReceiptStrip *
kassa_receipt_strip_new (KassaBook *book, const char *booking)
{
  KassaReceiptStrip *self = g_object_new (KASSA_TYPE_RECEIPT_STRIP, NULL);
  g_autoptr (GPtrArray) attachments = *booking ? kassa_book_load_attachments (book, booking) : NULL;

  self->book = g_object_ref (book);
  for (guint i = 0; attachments && i < attachments->len; i++)
    add_thumbnail (self, kassa_receipt_entry_new_saved (attachments->pdata[i]));
  update_view (self);
  return self;
}
