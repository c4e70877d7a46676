#pragma once

#include "store/book/kassa-transaction.h"
#include "store/matching/kassa-matcher.h"

/* When the matcher runs, and what is written for its pairs. */

/* Joins a proven pair, and opens a question for any other. `subject` is the ID of the subject's booking. */
gboolean kassa_matching_apply (KassaTransaction *transaction, const KassaPair *pair, const char *subject,
                               const char *candidate, GError **error);
/* At the end of each transaction: for the bookings that it saved or merged. */
void kassa_matching_after_write (KassaTransaction *transaction);
typedef gboolean (*KassaMatchFunc) (KassaTransaction *transaction, GError **error);
/* At the end of a complete pull: compares what it brought with the changes that this device made meanwhile.
 * Of two devices, the one that pushes later does this. `match_schedules` runs once the bookings are joined.
 */
void kassa_matching_after_pull (KassaTransaction *transaction, KassaMatchFunc match_schedules);
