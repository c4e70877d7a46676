#pragma once

#include "store/book/kassa-record.h"

/* The path of all that a person changes: each change is validated, and stored with its indexes, its
 * history, its outbox entry and its undo. Get one from kassa_book_write(). */
typedef struct KassaTransaction KassaTransaction;

/* Reads through this connection see the transaction's own writes. */
KassaDb *kassa_transaction_get_db (KassaTransaction *self);

gboolean kassa_transaction_create (KassaTransaction *self, KassaRecordType type, const char *id,
                                   JsonObject *fields, GError **error);
/* `changes` has new values by field, and null to remove one. `seen` has the fields as the editor saw them, or
 * is NULL for the current ones. A field that the editor left as it saw it is not written, so that someone
 * else's change to it stays. */
gboolean kassa_transaction_edit (KassaTransaction *self, KassaRecordType type, const char *id,
                                 JsonObject *changes, JsonObject *seen, GError **error);
gboolean kassa_transaction_delete (KassaTransaction *self, KassaRecordType type, const char *id,
                                   GError **error);
gboolean kassa_transaction_restore (KassaTransaction *self, KassaRecordType type, const char *id,
                                    GError **error);
/* For a derived ID: creates the record from `derivation`, or restores it, and then writes `entered`, which
 * may be NULL, as an edit. Two people who both enter something thus get a conflict, where a second create is
 * ignored. */
gboolean kassa_transaction_upsert (KassaTransaction *self, KassaRecordType type, const char *id,
                                   JsonObject *derivation, JsonObject *entered, GError **error);
/* Whether a record with these fields could be saved. */
gboolean kassa_transaction_check_fields (KassaTransaction *self, KassaRecordType type, JsonObject *fields,
                                         GError **error);

/* Makes the transaction a dry run: it ends in success and keeps nothing. */
void kassa_transaction_discard (KassaTransaction *self);
