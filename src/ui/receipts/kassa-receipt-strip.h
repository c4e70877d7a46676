#pragma once

#include "ui/receipts/kassa-receipt-entry.h"

#include <adwaita.h>

/* The thumbnails of a booking that is being edited. It changes nothing in the book, and hides while empty.
 *
 * Signals: "emptied" before the last thumbnail goes, so that the focus can move elsewhere, and "read" with
 * the KassaReceiptEntry that it has scanned. */
#define KASSA_TYPE_RECEIPT_STRIP (kassa_receipt_strip_get_type ())
G_DECLARE_FINAL_TYPE (KassaReceiptStrip, kassa_receipt_strip, KASSA, RECEIPT_STRIP, AdwBin)

/* `booking` is empty for a new one. */
KassaReceiptStrip *kassa_receipt_strip_new (KassaBook *book, const char *booking);
void kassa_receipt_strip_add (KassaReceiptStrip *self, KassaReceiptEntry *unsaved);
/* Scans a GFile or a GdkTexture, and then adds it. */
void kassa_receipt_strip_read (KassaReceiptStrip *self, GObject *source);
gboolean kassa_receipt_strip_is_reading (KassaReceiptStrip *self);
/* The KassaReceiptEntry to apply on saving, in order. */
GPtrArray *kassa_receipt_strip_dup_changes (KassaReceiptStrip *self);
