#pragma once

#include "store/book/kassa-transaction.h"

/* Verifies the joins of the bookings that have changed, and repairs those that a concurrent edit has broken.
 * It adds the KassaKey of each booking that has to be matched again to `separated`. A repair that cannot be
 * saved is left out, so that it cannot hold up sync. */
void kassa_join_checks_run (KassaTransaction *transaction, GArray *separated);

/* Raises a conflict for each booking whose amount one device changed while another gave it its statement
 * line. */
void kassa_join_checks_compare_amounts (KassaTransaction *transaction);
