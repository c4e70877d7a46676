#pragma once

#include "receipts/kassa-receipt.h"
#include "store/book/kassa-book.h"
#include "store/bookings/kassa-bookings.h"

/* A new booking with what the receipt says, under the payee that the book knows the shop as, and with that
 * payee's usual account and category. What was not read is 0, NULL or empty, the date included. So is the
 * amount if no account is in the receipt's currency. */
KassaDraft *kassa_receipt_to_draft (const KassaReceipt *self, KassaBook *book);
/* The booking that the receipt most likely belongs to: of its amount, and on its day or, as banks book late,
 * up to a week after. A foreign receipt needs the same payee instead of the amount, and one without a date
 * needs both. Empty if there is none. */
KassaId kassa_receipt_find_booking (const KassaReceipt *self, KassaBook *book);
/* The total as it is booked. FALSE if the receipt has none, or one in another currency. */
gboolean kassa_receipt_get_amount (const KassaReceipt *self, const KassaCurrency *currency,
                                   KassaAmount *amount);
