#pragma once

#include "ui/receipts/kassa-receipt-entry.h"

#include <adwaita.h>

/* Signal: "remove" when the user has asked for that and the dialog has closed. */
#define KASSA_TYPE_RECEIPT_VIEWER (kassa_receipt_viewer_get_type ())
G_DECLARE_FINAL_TYPE (KassaReceiptViewer, kassa_receipt_viewer, KASSA, RECEIPT_VIEWER, AdwDialog)

KassaReceiptViewer *kassa_receipt_viewer_new (KassaBook *book, KassaReceiptEntry *entry);
