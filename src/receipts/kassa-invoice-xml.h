#pragma once

#include "receipts/kassa-receipt-facts.h"

/* Reads a Cross Industry Invoice, as ZUGFeRD 1 and 2 and Factur-X embed it in a PDF. Returns FALSE, and
 * leaves `facts` as it was, if `xml` is none or has no total. */
gboolean kassa_invoice_xml_read (GBytes *xml, KassaReceiptFacts *facts);
