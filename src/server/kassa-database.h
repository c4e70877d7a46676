#pragma once

#include <gio/gio.h>
#include <libpq-fe.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PGconn, PQfinish)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PGresult, PQclear)

/* The values of $1, $2 and so on. None may be NULL. */
#define KASSA_PARAMS(...) ((const char *const[]) { __VA_ARGS__, NULL })

PGconn *kassa_database_connect (const char *url, GError **error);
gboolean kassa_database_check (PGconn *connection, const PGresult *result, GError **error);
PGresult *kassa_database_query (PGconn *connection, const char *sql, const char *const *params,
                                GError **error);
/* Runs any number of statements. */
gboolean kassa_database_run (PGconn *connection, const char *sql, GError **error);
/* Runs a query that yields one boolean. */
gboolean kassa_database_ask (PGconn *connection, const char *sql, gboolean *answer, GError **error);
gboolean kassa_result_is_ok (const PGresult *result);
gboolean kassa_result_is_true (const PGresult *result);

/* Connections for worker threads, opened on demand and replaced when they break. */
typedef struct _KassaPool KassaPool;

KassaPool *kassa_pool_new (const char *url);
void kassa_pool_free (KassaPool *self);
/* Blocks. Returns NULL if the database cannot be reached, and else a result that may be an error. */
PGresult *kassa_pool_query (KassaPool *self, const char *sql, const char *const *params);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaPool, kassa_pool_free)
