#include "ui/editor/kassa-receipt-scan.h"

#include "receipts/kassa-receipt-draft.h"
#include "store/kassa-queries.h"
#include "ui/editor/kassa-booking-editor.h"
#include "ui/receipts/kassa-receipt-entry.h"
#include "ui/receipts/kassa-receipt-sources.h"
#include "ui/widgets/kassa-dates.h"
#include "ui/widgets/kassa-feedback.h"

#include <glib/gi18n.h>

#define QUEUE_KEY "kassa-receipt-queue"

typedef struct
{
  KassaContext *window;
  KassaReceiptEntry *entry;
  KassaId booking;
} Offer;

static void
offer_free (gpointer data)
{
  Offer *offer = data;

  kassa_receipt_entry_unref (offer->entry);
  g_free (offer);
}

static void
open_draft (KassaContext *context, KassaReceiptEntry *entry)
{
  KassaDraft *draft = kassa_receipt_to_draft (entry->unsaved, kassa_context_get_book (context));

  kassa_booking_editor_attach (kassa_booking_editor_open_draft (context, draft, NULL, NULL, NULL), entry);
}

static gboolean
attach_receipt (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Offer *offer = data;

  return kassa_receipt_entry_apply (offer->entry, transaction, offer->booking.text, error);
}

static void
on_answered (GObject *dialog, GAsyncResult *result, gpointer data)
{
  Offer *offer = data;
  const char *answer = adw_alert_dialog_choose_finish (ADW_ALERT_DIALOG (dialog), result);

  if (g_str_equal (answer, "attach"))
    {
      kassa_write_with_toast (offer->window, _ ("Attach Receipt"), _ ("Receipt attached"), attach_receipt,
                              offer, offer_free);
      return;
    }
  if (g_str_equal (answer, "new"))
    open_draft (offer->window, offer->entry);
  offer_free (offer);
}

static char *
describe_booking (const KassaDraft *booking, const KassaAccount *account)
{
  g_autofree char *day = kassa_day_format (booking->date, FALSE);
  g_autofree char *amount =
      account ? kassa_amount_format (booking->amount, account->currency, KASSA_AMOUNT_FORMAT_SYMBOL) : NULL;
  const char *name = booking->payee ? booking->payee : booking->category;

  return g_strjoin (" · ", name ? name : _ ("Uncategorized"), day, amount, account ? account->name : NULL,
                    NULL);
}

static void
offer_booking (KassaContext *context, KassaReceiptEntry *entry)
{
  KassaBook *book = kassa_context_get_book (context);
  KassaId id = kassa_receipt_find_booking (entry->unsaved, book);
  g_autoptr (KassaDraft) booking = id.text[0] ? kassa_book_load_draft (book, id.text, NULL) : NULL;

  if (!booking)
    {
      open_draft (context, entry);
      return;
    }

  g_autoptr (KassaAccount) account = kassa_book_load_account (book, booking->account.text, NULL);
  g_autofree char *text = describe_booking (booking, account);
  AdwAlertDialog *dialog = ADW_ALERT_DIALOG (adw_alert_dialog_new (_ ("Attach to This Booking?"), text));
  Offer offer = { context, kassa_receipt_entry_ref (entry), id };

  adw_alert_dialog_add_responses (dialog, "close", _ ("_Cancel"), "new", _ ("_New Booking"), "attach",
                                  _ ("_Attach"), NULL);
  adw_alert_dialog_set_response_appearance (dialog, "attach", ADW_RESPONSE_SUGGESTED);
  adw_alert_dialog_set_default_response (dialog, "attach");
  adw_alert_dialog_choose (dialog, GTK_WIDGET (context), NULL, on_answered, g_memdup2 (&offer, sizeof offer));
}

static void
on_read (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (AdwDialog) progress = data;
  g_autoptr (GError) error = NULL;
  KassaReceipt *receipt = kassa_receipt_source_read_finish (result, &error);
  g_autoptr (KassaReceiptEntry) entry = receipt ? kassa_receipt_entry_new_unsaved (receipt) : NULL;
  KassaContext *window = kassa_context_find (progress);

  if (!window || g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  adw_dialog_force_close (progress);
  if (entry)
    offer_booking (window, entry);
  else
    kassa_show_error (GTK_WIDGET (window), _ ("Could Not Read the Receipt"), error);
}

static gboolean
read_next (gpointer window)
{
  GPtrArray *queue = g_object_get_data (window, QUEUE_KEY);

  if (queue->len == 0 || !gtk_widget_get_visible (window)
      || adw_application_window_get_visible_dialog (window))
    return G_SOURCE_REMOVE;

  g_autoptr (GObject) source = g_ptr_array_steal_index (queue, 0);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  AdwDialog *progress =
      g_object_new (ADW_TYPE_ALERT_DIALOG, "heading", _ ("Reading the Receipt…"), "extra-child",
                    g_object_new (ADW_TYPE_SPINNER, "height-request", 32, NULL), NULL);

  adw_alert_dialog_add_response (ADW_ALERT_DIALOG (progress), "close", _ ("_Cancel"));
  g_signal_connect_object (progress, "closed", G_CALLBACK (g_cancellable_cancel), cancellable,
                           G_CONNECT_SWAPPED);
  adw_dialog_present (progress, window);
  kassa_receipt_source_read_async (source, cancellable, on_read, g_object_ref (progress));
  return G_SOURCE_REMOVE;
}

/* Not at once, because a dialog that closes may be followed by another. */
static void
read_next_soon (GObject *window)
{
  g_idle_add_full (G_PRIORITY_DEFAULT_IDLE, read_next, g_object_ref (window), g_object_unref);
}

void
kassa_receipt_scan_into (GtkWidget *window, GObject *source)
{
  GPtrArray *queue = g_object_get_data (G_OBJECT (window), QUEUE_KEY);

  if (!queue)
    {
      queue = g_ptr_array_new_with_free_func (g_object_unref);
      g_object_set_data_full (G_OBJECT (window), QUEUE_KEY, queue, (GDestroyNotify) g_ptr_array_unref);
      g_signal_connect (window, "notify::visible-dialog", G_CALLBACK (read_next_soon), NULL);
    }
  g_ptr_array_add (queue, g_object_ref (source));
  read_next_soon (G_OBJECT (window));
}

void
kassa_receipt_choose_and_scan (KassaContext *context)
{
  kassa_receipt_sources_choose (GTK_WIDGET (context), _ ("Scan a Receipt"), kassa_receipt_scan_into);
}
