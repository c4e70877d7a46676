#pragma once

#include "store/book/kassa-outbox.h"

/* What sync does about a record that has changed its scope: it is in both server books for a while, and then
 * one of them reports it as retracted. */

#define KASSA_TOMBSTONE_TYPE "retraction"

/* For a `copy` from the server book of the scope that `record` is not in. Returns TRUE if the record is to
 * take that copy's scope and values. Otherwise, what is new in the copy has been carried over. */
gboolean kassa_retractions_compare_copy (KassaTransaction *transaction, KassaRecord *record,
                                         const KassaRemoteRecord *copy);
/* For a create that changed a record's scope and was ignored. `created` has its fields as JSON. Call it once
 * the server's record is stored. */
void kassa_retractions_note_ignored_move (KassaTransaction *transaction, gint64 row, gint64 sequence,
                                          const char *created);
/* Call it once the answer's records are stored. If they lack this one, it has been retracted since, and a
 * move that this device is making starts again. */
void kassa_retractions_note_replayed_create (KassaTransaction *transaction, gint64 row);

void kassa_tombstones_store (KassaTransaction *transaction, JsonObject *sent);
gboolean kassa_tombstones_exist (KassaDb *db, KassaScope scope);
/* Erases the records that were retracted from `scope`, and returns their number. Call it after a complete
 * pull of the other scope, which brings those that this member has moved. */
guint kassa_tombstones_apply (KassaTransaction *transaction, KassaScope scope);
