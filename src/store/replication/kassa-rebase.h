#pragma once

#include "store/book/kassa-transaction-private.h"

/* Applies a record's outbox entries on top of the server's values. */

/* Stores the record as the server's values with its entries laid over them. */
void kassa_rebase_record (KassaTransaction *transaction, KassaRecord *record);
/* The same for values that have just come from the server. If it was not known to have the record, a delete
 * that this device thought needless is queued after all. */
void kassa_rebase_apply_pulled (KassaTransaction *transaction, KassaRecord *record, gboolean was_known);
/* For a create that the server ignored because it had the derived ID. `created` has its fields as JSON. Call
 * it once its record is stored. */
void kassa_rebase_ignored_create (KassaTransaction *transaction, gint64 row, const char *created);
