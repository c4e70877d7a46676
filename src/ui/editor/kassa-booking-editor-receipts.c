#include "receipts/kassa-receipt-draft.h"
#include "store/kassa-queries.h"
#include "ui/editor/kassa-booking-editor-private.h"
#include "ui/receipts/kassa-receipt-sources.h"

#include <glib/gi18n.h>

static void
take_source (GtkWidget *editor, GObject *source)
{
  kassa_receipt_strip_read (KASSA_BOOKING_EDITOR (editor)->receipts, source);
}

static void
choose_files (GtkWidget *editor)
{
  kassa_receipt_sources_choose (editor, _ ("Attach a Receipt"), take_source);
}

static gboolean
is_empty (gpointer field)
{
  return *gtk_editable_get_text (field) == '\0';
}

static void
fill_amount (KassaBookingEditor *self, const KassaReceipt *receipt)
{
  KassaAmount amount;

  if (!gtk_widget_get_visible (GTK_WIDGET (self->account))
      || !kassa_receipt_get_amount (receipt, kassa_account_row_get_account (self->account)->currency,
                                    &amount))
    return;
  kassa_amount_row_set_amount (self->amount, ABS (amount));
  if (!self->chose_kind)
    {
      self->chose_kind = TRUE;
      adw_toggle_group_set_active (self->kind, amount < 0 ? KASSA_BOOKING_EXPENSE : KASSA_BOOKING_REFUND);
    }
}

/* What the user has entered stays. The date that the editor opened with counts as entered once there is an
 * amount. */
static void
fill_empty_fields (KassaBookingEditor *self, KassaReceiptEntry *entry)
{
  const KassaReceipt *receipt = entry->unsaved;

  if (!self->book || self->draft->seen || kassa_booking_editor_get_kind (self) == KASSA_BOOKING_TRANSFER)
    return;

  g_autoptr (KassaDraft) read = kassa_receipt_to_draft (receipt, self->book);
  gboolean lacks_amount = kassa_amount_row_is_empty (self->amount);

  if (read->date
      && (is_empty (self->date)
          || (lacks_amount && kassa_date_row_get_date (self->date, NULL) == self->draft->date)))
    kassa_date_row_set_date (self->date, read->date);
  if (read->payee && is_empty (self->payee))
    {
      gtk_editable_set_text (self->payee, read->payee);
      kassa_booking_editor_suggest (self);
    }
  if (lacks_amount)
    fill_amount (self, receipt);
  kassa_booking_editor_show_scan (self, entry, lacks_amount && receipt->total);
}

void
kassa_booking_editor_add_receipts (KassaBookingEditor *self)
{
  GtkWidget *view = gtk_widget_get_ancestor (self->receipt_chip, ADW_TYPE_TOOLBAR_VIEW);

  /* Outside the form, which is disabled for viewers of the book. */
  self->receipts = kassa_receipt_strip_new (self->book, self->draft->id.text);
  adw_toolbar_view_add_bottom_bar (ADW_TOOLBAR_VIEW (view), GTK_WIDGET (self->receipts));
  g_signal_connect_swapped (self->receipts, "notify::visible", G_CALLBACK (kassa_booking_editor_update),
                            self);
  g_signal_connect_swapped (self->receipts, "emptied", G_CALLBACK (gtk_widget_grab_focus),
                            self->receipt_chip);
  gtk_widget_set_visible (self->receipt_chip, TRUE);
  if (kassa_book_is_read_only (self->book))
    return;
  g_signal_connect_swapped (self->receipt_chip, "clicked", G_CALLBACK (choose_files), self);
  g_signal_connect_swapped (self->receipts, "read", G_CALLBACK (fill_empty_fields), self);
  /* Before the text fields, which would take a file as its path. */
  kassa_receipt_sources_accept_drops (GTK_WIDGET (self), GTK_PHASE_CAPTURE, take_source);
  kassa_receipt_sources_accept_pastes (GTK_WIDGET (self), GTK_PHASE_CAPTURE, take_source);
}

void
kassa_booking_editor_attach (KassaBookingEditor *self, KassaReceiptEntry *unsaved)
{
  kassa_receipt_strip_add (self->receipts, unsaved);
  /* A draft has no amount in a book whose first account is created with this booking. */
  if (self->lacks_account)
    fill_amount (self, unsaved->unsaved);
  kassa_booking_editor_show_scan (self, unsaved, FALSE);
}
