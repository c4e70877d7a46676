#pragma once

#include "store/book/kassa-names.h"

/* Renaming, archiving and merging accounts, categories, payees, tags and people. */

gboolean kassa_named_record_rename (KassaTransaction *transaction, KassaRecordType type, const char *id,
                                    const char *name, GError **error);
/* An archived record keeps its bookings, and is no longer offered for new ones. */
gboolean kassa_named_record_archive (KassaTransaction *transaction, KassaRecordType type, const char *id,
                                     gboolean archived, GError **error);
/* Makes `source` an alias of `target`. Their budgets or balances then add up. Accounts must have one
 * currency, and transfers between them stop counting. */
gboolean kassa_named_record_merge (KassaTransaction *transaction, KassaRecordType type, const char *source,
                                   const char *target, GError **error);
/* Moves a record of any type to the trash, with its aliases or joined bookings. An account takes its bookings
 * and schedules along; a transfer stays in its other account, as a plain booking. */
gboolean kassa_record_delete (KassaTransaction *transaction, KassaRecordType type, const char *id,
                              GError **error);
