#pragma once

#include "receipts/kassa-receipt-facts.h"
#include "receipts/scanner/kassa-document.h"

/* All that was read from a photo or PDF. */
typedef struct
{
  KassaReceiptFacts facts;
  GString *text;
  GArray *values;   /* KassaReceiptValue */
  GdkPixbuf *photo; /* upright; NULL for a PDF */
} KassaReading;

/* `self` needs clearing after a failure too. */
gboolean kassa_reading_init (KassaReading *self, const KassaDocument *document, GError **error);
void kassa_reading_clear (KassaReading *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (KassaReading, kassa_reading_clear)
