#pragma once

#include "store/db/kassa-db-value.h"

#include <sqlite3.h>

/* Runs statements without results in order on a second thread, while the caller computes the next ones. The
 * caller must call kassa_statement_queue_finish() before it uses their connection. */
typedef struct KassaStatementQueue KassaStatementQueue;

KassaStatementQueue *kassa_statement_queue_new (void);
void kassa_statement_queue_free (KassaStatementQueue *self);
/* Copies `values`, none of which may be a pointer. */
void kassa_statement_queue_push (KassaStatementQueue *self, sqlite3_stmt *statement,
                                 const KassaDbValue *values);
/* Waits until the queue is empty. Returns the result of the statement that failed, after which none was run,
 * or SQLITE_OK. */
int kassa_statement_queue_finish (KassaStatementQueue *self);

/* `destructor` is SQLITE_STATIC or SQLITE_TRANSIENT. */
int kassa_statement_bind (sqlite3_stmt *statement, const KassaDbValue *values,
                          sqlite3_destructor_type destructor);
/* Runs `statement` to its end on this thread, and resets it. */
int kassa_statement_run (sqlite3_stmt *statement, const KassaDbValue *values);
