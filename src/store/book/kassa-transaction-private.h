#pragma once

#include "store/book/kassa-transaction-state.h"
#include "store/book/kassa-transaction.h"

/* Begins a write transaction; a failure is the connection's. */
void kassa_transaction_begin (KassaTransaction *self, KassaDb *db);
/* Runs the features' `before_commit` and commits, unless the transaction is discarded. */
void kassa_transaction_end (KassaTransaction *self);

/* Refuses a viewer. */
gboolean kassa_transaction_check_writable (KassaTransaction *self, GError **error);
/* A change made on this device. `record` has its stored references, and is brought up to date. */
gboolean kassa_transaction_apply (KassaTransaction *self, KassaRecord *record, const KassaChange *change,
                                  GError **error);
/* Stores `record` with these values as what the book shows, and keeps the indexes in step. */
void kassa_transaction_store (KassaTransaction *self, KassaRecord *record, JsonObject *fields,
                              gboolean deleted);

/* Validates and stores a new record. Its creation time is the caller's. */
gboolean kassa_transaction_insert (KassaTransaction *self, KassaRecord *record, JsonObject *fields,
                                   gboolean deleted, GError **error);
/* Removes a record from this copy with its history, and tells nobody. */
void kassa_transaction_erase (KassaTransaction *self, KassaRecord *record);
/* Empties the features' index tables and fills them from the records. */
void kassa_transaction_reindex (KassaTransaction *self);
/* A KassaUpgradeFunc: reindexes a book of an older format, and runs the features' `after_upgrade`. */
void kassa_transaction_upgrade_book (KassaDb *db);
