#pragma once

#include "model/kassa-date.h"

/* The date in the `text` of a card line that the bank booked on `booking_date`. 0 if the text is not a card
 * payment's, or has no unambiguous date in the two weeks up to `booking_date`. */
KassaDate kassa_purchase_date_find (const char *text, KassaDate booking_date);
