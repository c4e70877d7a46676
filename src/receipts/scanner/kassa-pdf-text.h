#pragma once

#include "receipts/kassa-receipt-facts.h"

#include <poppler.h>

/* The KassaTextBox of the page's text layer, in points. */
GArray *kassa_pdf_read_text (PopplerPage *page);
/* Whether one image covers most of the page, so that its text layer is another program's OCR. */
gboolean kassa_pdf_is_scanned (PopplerPage *page);
/* Replaces `facts` with those of an embedded invoice. FALSE if there is none. */
gboolean kassa_pdf_read_invoice (PopplerDocument *pdf, KassaReceiptFacts *facts);
