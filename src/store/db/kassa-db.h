#pragma once

#include "store/db/kassa-sum-buffer.h"

#include <sqlite3.h>

/* One SQLite connection, for one thread at a time. Its first failure sticks: later statements do nothing
 * until kassa_db_check() has reported it, so a run of statements needs only one check. */
typedef struct KassaDb KassaDb;
typedef struct KassaQuery KassaQuery;

#define KASSA_DB_BUSY_TIMEOUT_MS 30000

#define DB_INT(value) ((KassaDbValue) { KASSA_DB_INT, (value), NULL })
#define DB_TEXT(text) ((KassaDbValue) { KASSA_DB_TEXT, 0, (text) })
#define DB_BLOB(bytes, size) ((KassaDbValue) { KASSA_DB_BLOB, (size), (bytes) })
#define DB_POINTER(pointer) ((KassaDbValue) { KASSA_DB_POINTER, 0, (pointer) })
#define DB_NULL DB_TEXT (NULL)
#define DB_KEY(id) DB_INT (kassa_id_get_key (id))
/* A KassaId, as NULL if it is empty. */
#define DB_ID(id) DB_TEXT ((id).text[0] ? (id).text : NULL)
#define DB_VALUES(...) ((const KassaDbValue[]) { __VA_OPT__ (__VA_ARGS__, ){ KASSA_DB_END } })

/* `sql` must be a literal, which keeps users' text out of it and lets its address find the prepared
 * statement. */
#define kassa_db_query(db, sql, ...) kassa_db_query_values ((db), "" sql, DB_VALUES (__VA_ARGS__))
/* A long write transaction runs these on a second thread. Any other use of the connection waits for them. */
#define kassa_db_run(db, sql, ...) kassa_db_run_values ((db), "" sql, DB_VALUES (__VA_ARGS__))
/* The first column of the first row; 0 or NULL if there is none. A write transaction caches what it finds in
 * `names` by a key, until it writes to that table. */
#define kassa_db_get_int(db, sql, ...) kassa_db_get_int_values ((db), "" sql, DB_VALUES (__VA_ARGS__))
#define kassa_db_dup_text(db, sql, ...) kassa_db_dup_text_values ((db), "" sql, DB_VALUES (__VA_ARGS__))

/* Within a transaction, defers the statement until another one uses a table of sums or commits. */
#define kassa_db_accumulate(db, statement, ...)                                                              \
  kassa_db_accumulate_values ((db), (statement), DB_VALUES (__VA_ARGS__))
void kassa_db_accumulate_values (KassaDb *self, const KassaSumStatement *statement,
                                 const KassaDbValue *values);

/* A file that is write-protected or on a full disk is opened read-only. */
KassaDb *kassa_db_open (const char *path, GError **error);
/* An empty database that SQLite moves to a file without a name once it outgrows its page cache. */
KassaDb *kassa_db_open_temporary (void);
/* A writable copy, or NULL if `source` cannot be read or does not fit in memory. */
KassaDb *kassa_db_copy_to_memory (KassaDb *source);
/* Returns a read-only connection to the content of `copy`, or NULL if memory runs out. While it is open,
 * kassa_db_open() gives that content instead of the file's; see kassa-db-image.h. */
KassaDb *kassa_db_open_as_image (KassaDb *copy);
void kassa_db_close (KassaDb *self);
gboolean kassa_db_is_read_only (KassaDb *self);
gboolean kassa_db_has_wal_frames (KassaDb *self);
/* Call it again after kassa_db_run(). */
sqlite3 *kassa_db_get_handle (KassaDb *self);
/* What sqlite3_set_clientdata() has stored. */
gpointer kassa_db_get_client_data (KassaDb *self, const char *name);
/* For kassa-key-filter.c: a table that is emptied when the write transaction ends, or NULL outside one. */
GHashTable *kassa_db_get_filter_states (KassaDb *self, GDestroyNotify free_state);
const char *kassa_db_get_path (KassaDb *self);
/* Reports and clears the first failure since the last check. */
gboolean kassa_db_check (KassaDb *self, GError **error);
/* Takes `error` as the connection's failure, unless it has one. */
void kassa_db_take_error (KassaDb *self, GError *error);
/* Adds to *sum; an overflow becomes the connection's failure. */
void kassa_db_add (KassaDb *self, gint64 *sum, gint64 amount);
void kassa_db_run_script (KassaDb *self, const char *sql);
/* Starts a write transaction. */
void kassa_db_begin_write (KassaDb *self);
void kassa_db_roll_back (KassaDb *self);
/* Shrinks the file if a quarter of it is free. Without room for that, it stays as it is. */
void kassa_db_vacuum_if_sparse (KassaDb *self);
/* In bytes. */
gint64 kassa_db_get_size (KassaDb *self);

typedef void (*KassaSqlFunc) (sqlite3_context *context, int n_arguments, sqlite3_value **arguments);
/* Adds an SQL function unless the connection has it. `name` must be a literal. */
void kassa_db_ensure_function (KassaDb *self, const char *name, int n_arguments, KassaSqlFunc func);

void kassa_db_run_values (KassaDb *self, const char *sql, const KassaDbValue *values);
gint64 kassa_db_get_int_values (KassaDb *self, const char *sql, const KassaDbValue *values);
char *kassa_db_dup_text_values (KassaDb *self, const char *sql, const KassaDbValue *values);
KassaQuery *kassa_db_query_values (KassaDb *self, const char *sql, const KassaDbValue *values);
gboolean kassa_query_next (KassaQuery *self);
gint64 kassa_query_int (KassaQuery *self, int column);
const char *kassa_query_text (KassaQuery *self, int column);
gconstpointer kassa_query_blob (KassaQuery *self, int column);
/* The size in bytes of what kassa_query_text() or kassa_query_blob() has returned. */
gsize kassa_query_size (KassaQuery *self, int column);
gboolean kassa_query_is_null (KassaQuery *self, int column);
void kassa_query_release (KassaQuery *self);
gint64 kassa_query_finish_int (KassaQuery *self);
char *kassa_query_finish_text (KassaQuery *self);
/* The first column of every row, as a GArray of gint64. */
GArray *kassa_query_finish_ints (KassaQuery *self);

/* While a snapshot is held, all reads see one state of the book. Snapshots nest. */
typedef KassaDb KassaSnapshot;
KassaSnapshot *kassa_snapshot_take (KassaDb *db);
void kassa_snapshot_release (KassaSnapshot *self);

#define KASSA_HOLD_SNAPSHOT(db) G_GNUC_UNUSED g_autoptr (KassaSnapshot) snapshot_ = kassa_snapshot_take (db)

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaDb, kassa_db_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaQuery, kassa_query_release)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaSnapshot, kassa_snapshot_release)
