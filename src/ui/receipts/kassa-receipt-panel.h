#pragma once

#include "ui/receipts/kassa-receipt-entry.h"

#include <adwaita.h>

/* The picture of a scanned receipt, with a button on each amount and date.
 *
 * Signals: "value-activated" with the KassaReceiptValue, and "split-activated". */
#define KASSA_TYPE_RECEIPT_PANEL (kassa_receipt_panel_get_type ())
G_DECLARE_FINAL_TYPE (KassaReceiptPanel, kassa_receipt_panel, KASSA, RECEIPT_PANEL, GtkBox)

KassaReceiptPanel *kassa_receipt_panel_new (KassaBook *book, KassaReceiptEntry *unsaved);
/* Highlights the values that equal `amount`, in hundredths, or `date`. */
void kassa_receipt_panel_highlight (KassaReceiptPanel *self, KassaAmount amount, KassaDate date);
void kassa_receipt_panel_set_can_split (KassaReceiptPanel *self, gboolean can_split);
