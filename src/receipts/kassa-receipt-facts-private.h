#pragma once

#include "receipts/kassa-receipt-facts.h"
#include "receipts/kassa-receipt-regex.h"

/* `folded` has the lines of `texts` or `text`, folded for search. The date needs the currency's result. */
void kassa_receipt_find_total (KassaReceiptFacts *facts, char **texts, char **folded);
void kassa_receipt_find_currency (KassaReceiptFacts *facts, const char *text, char **folded);
void kassa_receipt_find_date (KassaReceiptFacts *facts, char **folded, KassaDate today);
/* The first date in `folded`, and its byte offsets; 0 if there is none. */
KassaDate kassa_receipt_parse_date (const char *folded, KassaDateOrder order, KassaDate today, int *start,
                                    int *end);
