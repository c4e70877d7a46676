#pragma once

#include "store/book/kassa-transaction.h"

#define KASSA_BATCH_MAX_ENTRIES 500
#define KASSA_BATCH_MAX_BYTES 1000000

/* Entries of the outbox on their way to the server. */
typedef struct KassaBatch KassaBatch;

/* Takes the next entries and seals them. NULL if there is nothing to send. With `may_pack`, many new bookings
 * make a batch of packs, to which `max_entries` does not apply. */
KassaBatch *kassa_batch_seal (KassaTransaction *transaction, guint max_entries, gboolean may_pack);
/* The batch of packs to follow `previous`, which has packs and has not been settled. NULL if there is none.
 */
KassaBatch *kassa_batch_seal_next_packs (KassaTransaction *transaction, const KassaBatch *previous);
/* Whether a record is ready to be removed from the server book of `scope`. */
gboolean kassa_batch_has_retractions (KassaDb *db, KassaScope scope);
void kassa_batch_free (KassaBatch *self);
guint kassa_batch_get_size (const KassaBatch *self);
gboolean kassa_batch_has_packs (const KassaBatch *self);
/* The request for sync_push, as the members of a JSON object. */
const char *kassa_batch_get_request (const KassaBatch *self);
/* Stores the server's answer. Adds the number of entries that it took to `*n_taken`. */
gboolean kassa_batch_settle (const KassaBatch *self, KassaTransaction *transaction, JsonObject *answer,
                             guint *n_taken, GError **error);
/* Counts a refusal against each entry. */
void kassa_batch_refuse (const KassaBatch *self, KassaTransaction *transaction, const char *reason);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaBatch, kassa_batch_free)
