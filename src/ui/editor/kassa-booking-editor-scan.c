/* Shows the picture of a scanned receipt with the form, and marks the fields that need a check. */

#include "receipts/kassa-receipt-draft.h"
#include "ui/editor/kassa-booking-editor-private.h"
#include "ui/receipts/kassa-receipt-panel.h"

#include <glib/gi18n.h>

#define SCAN_KEY "kassa-scan"
#define PANEL_WIDTH 400
#define PANEL_HEIGHT 420
#define WINDOW_MARGINS 40

typedef struct
{
  KassaReceiptEntry *entry;
  AdwBin *container; /* of the KassaReceiptPanel */
  GtkLabel *hint;
  gboolean amount_checked, date_checked; /* the user has clicked on the value */
} Scan;

static void
free_scan (gpointer data)
{
  Scan *scan = data;

  kassa_receipt_entry_unref (scan->entry);
  g_object_unref (scan->container);
  g_object_unref (scan->hint);
  g_free (scan);
}

static Scan *
get_scan (KassaBookingEditor *self)
{
  return g_object_get_data (G_OBJECT (self), SCAN_KEY);
}

static const KassaCurrency *
get_currency (KassaBookingEditor *self)
{
  return kassa_account_row_get_account (self->account)->currency;
}

/* Converts `hundredths` on the receipt to the account's minor unit. FALSE if the currencies differ. */
static gboolean
convert_amount (KassaBookingEditor *self, KassaAmount hundredths, KassaAmount *amount)
{
  KassaReceipt receipt = { .total = -hundredths, .currency = get_scan (self)->entry->unsaved->currency };

  return kassa_receipt_get_amount (&receipt, get_currency (self), amount);
}

static void
mark_row (gpointer row, GString *hint, const char *message)
{
  if (message)
    {
      gtk_widget_add_css_class (row, "warning");
      g_string_append_printf (hint, "%s%s", hint->len ? "\n" : "", message);
    }
  else
    gtk_widget_remove_css_class (row, "warning");
}

static void
update_marks (KassaBookingEditor *self)
{
  /* The rows also change while the dialog is being destroyed. */
  if (!self->book || !kassa_account_row_get_account (self->account))
    return;

  const Scan *scan = get_scan (self);
  const KassaReceipt *receipt = scan->entry->unsaved;
  KassaDate date = kassa_date_row_get_date (self->date, NULL);
  KassaAmount entered = 0, total = 0, hundredths = 0;
  gboolean attached = gtk_widget_get_visible (GTK_WIDGET (scan->container));
  KassaReceiptPanel *panel = KASSA_RECEIPT_PANEL (adw_bin_get_child (scan->container));
  gboolean foreign =
      receipt->total && receipt->currency && !convert_amount (self, ABS (receipt->total), &total);
  g_autoptr (GString) hint = g_string_new (NULL);
  g_autofree char *foreign_message =
      foreign ? g_strdup_printf (_ ("The receipt is in %s. Enter what was charged in %s."), receipt->currency,
                                 get_currency (self)->code)
              : NULL;

  if (!foreign && kassa_amount_row_get_amount (self->amount, &entered, NULL))
    hundredths = entered * 100 / kassa_amount_get_unit (get_currency (self));

  gboolean shows_total = hundredths && hundredths == ABS (receipt->total);

  mark_row (self->amount, hint,
            !attached ? NULL
            : shows_total && receipt->total_doubtful && !scan->amount_checked
                ? _ ("Check the amount: nothing else on the receipt confirms it.")
                : foreign_message);
  /* A click on another amount leaves the currency as uncertain as before. */
  if (attached && hundredths && (shows_total || scan->amount_checked)
      && (!receipt->currency || g_str_equal (receipt->currency, "$")))
    {
      g_autofree char *message =
          g_strdup_printf (_ ("Check the currency: the receipt does not confirm that it is in %s."),
                           get_currency (self)->code);

      mark_row (self->amount, hint, message);
    }
  mark_row (self->date, hint,
            attached && receipt->date_doubtful && date == receipt->date && !scan->date_checked
                ? _ ("Check the date: the receipt leaves it in doubt.")
                : NULL);
  gtk_label_set_text (scan->hint, hint->str);
  gtk_widget_set_visible (GTK_WIDGET (scan->hint), hint->len > 0);
  kassa_receipt_panel_highlight (panel, foreign ? ABS (receipt->total) : hundredths, date);
  kassa_receipt_panel_set_can_split (panel, shows_total && receipt->items->len > 0
                                                && !gtk_toggle_button_get_active (self->split_chip)
                                                && gtk_widget_get_visible (GTK_WIDGET (self->split_chip)));
}

static void
on_value_activated (KassaBookingEditor *self, const KassaReceiptValue *value)
{
  Scan *scan = get_scan (self);
  KassaAmount amount;

  if (value->date)
    {
      scan->date_checked = TRUE;
      kassa_date_row_set_date (self->date, value->date);
    }
  else if (convert_amount (self, value->amount, &amount))
    {
      scan->amount_checked = TRUE;
      kassa_amount_row_set_amount (self->amount, amount);
    }
  else
    gtk_widget_error_bell (GTK_WIDGET (self));
  update_marks (self);
}

static void
on_split_activated (KassaBookingEditor *self)
{
  const KassaReceipt *receipt = get_scan (self)->entry->unsaved;
  g_autoptr (GArray) splits = g_array_new (FALSE, FALSE, sizeof (KassaSplit));
  g_autofree char *category = g_strdup (gtk_editable_get_text (self->category));
  KassaAmount sum = 0;

  for (guint i = 0; i < receipt->items->len; i++)
    sum += g_array_index (receipt->items, KassaReceiptItem, i).amount;

  /* The items of a refund are printed with or without a sign. */
  int sign = kassa_booking_editor_get_sign (self) * (sum < 0 ? -1 : 1);

  for (guint i = 0; i < receipt->items->len; i++)
    {
      const KassaReceiptItem *item = &g_array_index (receipt->items, KassaReceiptItem, i);
      KassaSplit split = { .category = category, .note = item->name };

      if (convert_amount (self, sign * item->amount, &split.amount))
        g_array_append_val (splits, split);
    }
  gtk_widget_grab_focus (GTK_WIDGET (self->amount));
  kassa_booking_editor_add_parts (self, &(KassaDraft){ .splits = splits });
  kassa_booking_editor_update (self);
}

/* The receipt has been removed from the booking. */
static void
on_strip_emptied (KassaBookingEditor *self)
{
  gtk_widget_set_visible (GTK_WIDGET (get_scan (self)->container), FALSE);
  update_marks (self);
}

static void
create_panel (KassaBookingEditor *self, KassaReceiptEntry *unsaved)
{
  Scan *scan = get_scan (self);
  GtkWidget *panel = GTK_WIDGET (kassa_receipt_panel_new (self->book, unsaved));

  g_clear_pointer (&scan->entry, kassa_receipt_entry_unref);
  scan->entry = kassa_receipt_entry_ref (unsaved);
  scan->amount_checked = scan->date_checked = FALSE;
  g_signal_connect_swapped (panel, "value-activated", G_CALLBACK (on_value_activated), self);
  g_signal_connect_swapped (panel, "split-activated", G_CALLBACK (on_split_activated), self);
  adw_bin_set_child (scan->container, panel);
  gtk_widget_set_visible (GTK_WIDGET (scan->container), TRUE);
}

/* Beside the form if the window is wide enough, and otherwise below it. */
static void
insert_panel (KassaBookingEditor *self, GtkWidget *form, GtkWidget *panel)
{
  AdwToolbarView *view = ADW_TOOLBAR_VIEW (gtk_widget_get_ancestor (form, ADW_TYPE_TOOLBAR_VIEW));
  GtkWidget *window = GTK_WIDGET (gtk_widget_get_root (GTK_WIDGET (self)));
  int form_width = adw_dialog_get_content_width (ADW_DIALOG (self));

  if (!window || gtk_widget_get_width (window) < form_width + PANEL_WIDTH + WINDOW_MARGINS)
    {
      gtk_widget_set_size_request (panel, -1, PANEL_HEIGHT);
      gtk_box_append (GTK_BOX (form), panel);
      return;
    }

  g_autoptr (GtkWidget) content = g_object_ref (adw_toolbar_view_get_content (view));
  GtkWidget *focus = adw_dialog_get_focus (ADW_DIALOG (self));

  adw_toolbar_view_set_content (view, NULL);
  gtk_widget_add_css_class (panel, "receipt-panel");
  adw_toolbar_view_set_content (view, g_object_new (GTK_TYPE_PANED, "start-child", content, "end-child",
                                                    panel, "position", form_width, "resize-start-child",
                                                    FALSE, "shrink-start-child", FALSE, NULL));
  adw_dialog_set_content_width (ADW_DIALOG (self), form_width + PANEL_WIDTH);
  adw_dialog_set_focus (ADW_DIALOG (self), focus);
}

void
kassa_booking_editor_show_scan (KassaBookingEditor *self, KassaReceiptEntry *unsaved, gboolean replace)
{
  if (get_scan (self))
    {
      if (replace || !gtk_widget_get_visible (GTK_WIDGET (get_scan (self)->container)))
        create_panel (self, unsaved);
      update_marks (self);
      return;
    }

  GtkWidget *form = gtk_widget_get_parent (GTK_WIDGET (self->refund_hint));
  Scan *scan = g_new0 (Scan, 1);

  scan->container = ADW_BIN (g_object_ref_sink (adw_bin_new ()));
  scan->hint = g_object_ref_sink (
      g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "margin-start", 12, NULL));
  g_object_set_data_full (G_OBJECT (self), SCAN_KEY, scan, free_scan);
  gtk_widget_add_css_class (GTK_WIDGET (scan->hint), "warning");
  gtk_box_insert_child_after (GTK_BOX (form), GTK_WIDGET (scan->hint), GTK_WIDGET (self->refund_hint));
  create_panel (self, unsaved);
  insert_panel (self, form, GTK_WIDGET (scan->container));

  g_signal_connect_swapped (self->receipts, "emptied", G_CALLBACK (on_strip_emptied), self);
  g_signal_connect_swapped (self->amount, "changed", G_CALLBACK (update_marks), self);
  g_signal_connect_swapped (self->date, "changed", G_CALLBACK (update_marks), self);
  g_signal_connect_swapped (self->account, "notify::selected", G_CALLBACK (update_marks), self);
  g_signal_connect_swapped (self->split_chip, "toggled", G_CALLBACK (update_marks), self);
  update_marks (self);
}
