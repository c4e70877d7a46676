#pragma once

#include "store/book/kassa-transaction-state.h"

/* A random number that each change of scope writes. Copies that have the same one descend from the same move.
 */
#define KASSA_FIELD_MOVE_ID "move_id"

/* How saved changes enter the outbox. kassa-batch.h is how they leave it. */

void kassa_outbox_add_create (KassaTransaction *transaction, const KassaRecord *record, const char *fields);
/* `fields` is the record after `change`. Returns the record's new status. */
KassaStatus kassa_outbox_add_change (KassaTransaction *transaction, const KassaRecord *record,
                                     JsonObject *fields, const KassaChange *change);

/* Whether the server book of the record's scope has it, or may have. */
gboolean kassa_outbox_may_have_sent (KassaDb *db, const KassaRecord *record);
/* Drops the record's entries and all that is known of its copies on the server. The caller stores it. */
void kassa_outbox_forget_record (KassaTransaction *transaction, KassaRecord *record);

/* A record as a server book has it. `fields` is NULL if it has none. */
typedef struct
{
  JsonObject *fields;
  gboolean deleted;
  gint64 version;
  KassaId created_by; /* empty if unknown */
} KassaRemoteRecord;

KassaRemoteRecord kassa_remote_record_from_local (const KassaRecord *record);
void kassa_remote_record_clear (KassaRemoteRecord *self);

/* A retraction removes a record from the server book of the scope that it has left. */
void kassa_outbox_add_retraction (KassaTransaction *transaction, const KassaRecord *record, KassaScope scope,
                                  const KassaRemoteRecord *copy);
gboolean kassa_outbox_load_retraction (KassaDb *db, const KassaRecord *record, KassaRemoteRecord *copy);
/* Queues the edit that leads from `base` to `fields` and `deleted`, if they differ. */
void kassa_outbox_add_difference (KassaTransaction *transaction, const KassaRecord *record,
                                  const KassaRemoteRecord *base, JsonObject *fields, gboolean deleted);
/* Queues a create in the scope of `*fields` and a retraction from the scope of `record`. It replaces
 * `*fields` with a copy that counts the move, and returns the record's new status. */
KassaStatus kassa_outbox_change_scope (KassaTransaction *transaction, KassaRecord *record,
                                       JsonObject **fields, gboolean deleted);

/* Rises with each new entry. */
gint64 kassa_outbox_get_last_sequence (KassaTransaction *transaction);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (KassaRemoteRecord, kassa_remote_record_clear)
