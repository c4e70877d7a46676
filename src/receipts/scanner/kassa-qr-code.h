#pragma once

#include "receipts/kassa-receipt-facts.h"

#include <gdk-pixbuf/gdk-pixbuf.h>

/* Updates `facts` with what a receipt code in the RGB `picture` says. FALSE if there is none. */
gboolean kassa_qr_code_read (GdkPixbuf *picture, KassaReceiptFacts *facts);
