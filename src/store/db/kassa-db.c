#include "store/db/kassa-db.h"

#include "model/kassa-amount.h"
#include "model/kassa-error.h"
#include "model/kassa-id.h"
#include "store/db/kassa-corruption-marker.h"
#include "store/db/kassa-db-image.h"
#include "store/db/kassa-db-locks.h"
#include "store/db/kassa-lookup-cache.h"
#include "store/db/kassa-statement-queue.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

/* The offset of the two header bytes that are 2 in WAL mode, which a database in memory does not support. */
#define JOURNAL_FORMAT_OFFSET 18
/* The statements without results that a write transaction runs before it uses a second thread. */
#define UNQUEUED_STATEMENT_COUNT 1000

typedef enum
{
  USES_SUMS = 1 << 0,
  CONTROLS_TRANSACTION = 1 << 1,
  WRITES_NAMES = 1 << 2,
  IS_UNCACHEABLE = 1 << 3, /* it depends on more than `names` and its parameters */
} Effects;

struct KassaDb
{
  char *path;
  sqlite3 *handle;
  GHashTable *queries; /* address of the SQL → KassaQuery */
  GSList *functions;   /* the names that kassa_db_ensure_function() has added */
  GError *error;
  gboolean is_unlocked; /* see open_without_locks() and open_in_memory() */
  KassaDbImage *image;
  KassaSumBuffer *sums;
  KassaStatementQueue *queue;
  GHashTable *filter_states;
  KassaLookupCache *name_lookups; /* the results that the write transaction has read from `names` */
  gboolean is_writing;            /* from kassa_db_begin_write() until that transaction ends */
  guint run_count;                /* of kassa_db_run() in that transaction */
  guint open_query_count;
  Effects seen_effects; /* of the statement that is being prepared */
  int n_snapshots;
  gboolean snapshot_began;
};

struct KassaQuery
{
  KassaDb *db;
  sqlite3_stmt *statement;
  gboolean in_use;
  Effects effects;
  KassaQuery *spare; /* the same SQL, for use inside a loop over this one */
};

static void
query_free (gpointer data)
{
  for (KassaQuery *query = data, *spare; query; query = spare)
    {
      spare = query->spare;
      sqlite3_finalize (query->statement);
      g_free (query);
    }
}

static GError *
describe_failure (sqlite3 *handle)
{
  int code = sqlite3_extended_errcode (handle);
  const char *detail = sqlite3_errmsg (handle);

  if (code == SQLITE_CONSTRAINT_DATATYPE || g_str_equal (detail, "integer overflow"))
    return g_error_new_literal (KASSA_ERROR, KASSA_ERROR_LIMIT, _ ("The total is too large"));
  switch (code & 0xff)
    {
    case SQLITE_NOTADB:
      return g_error_new_literal (KASSA_ERROR, KASSA_ERROR_NOT_A_BOOK, _ ("The file is not a Kassa book"));
    case SQLITE_CORRUPT:
      return g_error_new_literal (KASSA_ERROR, KASSA_ERROR_CORRUPT, _ ("The book’s file is damaged"));
    case SQLITE_FULL:
      return g_error_new_literal (KASSA_ERROR, KASSA_ERROR_STORAGE,
                                  _ ("The disk is full, so nothing was saved"));
    default:
      if (((code & 0xff) == SQLITE_IOERR || (code & 0xff) == SQLITE_CANTOPEN)
          && sqlite3_system_errno (handle))
        detail = g_strerror (sqlite3_system_errno (handle));
      return g_error_new (KASSA_ERROR, KASSA_ERROR_STORAGE,
                          _ ("The book’s file cannot be read or written: %s"), detail);
    }
}

static void
store_error (KassaDb *self, GError *error)
{
  if (!self->error && !self->is_unlocked && g_error_matches (error, KASSA_ERROR, KASSA_ERROR_CORRUPT))
    kassa_corruption_marker_write (self->path);
  if (self->error)
    g_error_free (error);
  else
    self->error = error;
}

static void
note_result (KassaDb *self, int result)
{
  if (result != SQLITE_OK && result != SQLITE_ROW && result != SQLITE_DONE)
    store_error (self, describe_failure (self->handle));
}

static void
finish_queue (KassaDb *self)
{
  note_result (self, kassa_statement_queue_finish (self->queue));
}

void
kassa_db_take_error (KassaDb *self, GError *error)
{
  finish_queue (self);
  store_error (self, error);
}

void
kassa_db_add (KassaDb *self, gint64 *sum, gint64 amount)
{
  GError *error = NULL;

  if (!kassa_amount_add (sum, amount, &error))
    kassa_db_take_error (self, error);
}

static void
sql_key (sqlite3_context *context, int n_arguments, sqlite3_value **arguments)
{
  sqlite3_result_int64 (context, kassa_id_get_key ((const char *) sqlite3_value_text (arguments[0])));
}

static void
sql_new_id (sqlite3_context *context, int n_arguments, sqlite3_value **arguments)
{
  sqlite3_result_text (context, kassa_id_new ().text, -1, SQLITE_TRANSIENT);
}

static goffset
get_sibling_size (KassaDb *self, const char *suffix)
{
  g_autofree char *path = g_strconcat (self->path, suffix, NULL);
  GStatBuf status;

  return g_stat (path, &status) == 0 ? status.st_size : 0;
}

gboolean
kassa_db_has_wal_frames (KassaDb *self)
{
  return get_sibling_size (self, "-wal") > 0;
}

gboolean
kassa_db_is_read_only (KassaDb *self)
{
  return self->image || sqlite3_db_readonly (self->handle, "main") == 1;
}

/* Even a reader has to create the files "-wal" and "-shm". For a write-protected file it would create them
 * write-protected, and leave them behind. */
static gboolean
can_share_wal_index (KassaDb *self)
{
  if (kassa_db_is_read_only (self) && get_sibling_size (self, "-shm") == 0)
    return FALSE;

  int result = sqlite3_exec (self->handle, "PRAGMA schema_version", NULL, NULL, NULL) & 0xff;
  return result != SQLITE_CANTOPEN && result != SQLITE_READONLY && result != SQLITE_IOERR
         && result != SQLITE_FULL;
}

/* Reads the file and its log, and creates nothing. In exclusive mode SQLite keeps the log's index in memory.
 */
static void
open_without_locks (KassaDb *self)
{
  g_autofree char *escaped = g_uri_escape_string (self->path, NULL, FALSE);
  g_autofree char *uri = g_strconcat (
      "file:", escaped, kassa_db_has_wal_frames (self) ? "?vfs=unix-none" : "?immutable=1", NULL);

  sqlite3_db_config (self->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
  sqlite3_close (self->handle);
  self->is_unlocked = TRUE;
  note_result (self, sqlite3_open_v2 (uri, &self->handle,
                                      SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, NULL));
  kassa_db_run_script (self, "PRAGMA locking_mode = EXCLUSIVE; PRAGMA temp_store = MEMORY");
}

static void
open_file (KassaDb *self)
{
  note_result (
      self, sqlite3_open_v2 (self->path, &self->handle, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL));
  if (self->error)
    return;
  sqlite3_busy_timeout (self->handle, KASSA_DB_BUSY_TIMEOUT_MS);
  if (!can_share_wal_index (self))
    open_without_locks (self);
}

/* `flags` are those of sqlite3_deserialize(). */
static void
open_in_memory (KassaDb *self, guchar *data, sqlite3_int64 size, guint flags)
{
  self->is_unlocked = TRUE;
  note_result (
      self, sqlite3_open_v2 (":memory:", &self->handle, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL));
  note_result (self, sqlite3_deserialize (self->handle, "main", data, size, size, flags));
  kassa_db_run_script (self, "PRAGMA temp_store = MEMORY");
}

static void
run_sum_statement (const char *sql, const KassaDbValue *values, gpointer db)
{
  kassa_db_run_values (db, sql, values);
}

static KassaDb *
allocate_db (const char *path)
{
  KassaDb *self = g_new0 (KassaDb, 1);

  kassa_db_use_own_locks ();
  self->path = g_strdup (path);
  self->queries = g_hash_table_new_full (NULL, NULL, NULL, query_free);
  self->name_lookups = kassa_lookup_cache_new ();
  self->queue = kassa_statement_queue_new ();
  self->sums = kassa_sum_buffer_new (run_sum_statement, self);
  return self;
}

/* SQLite calls this for each table that a statement reads or writes, also through views and triggers. */
static int
note_effects (void *data, int action, const char *table, const char *column, const char *schema,
              const char *view)
{
  KassaDb *self = data;

  if (action == SQLITE_TRANSACTION || action == SQLITE_SAVEPOINT)
    self->seen_effects |= CONTROLS_TRANSACTION | USES_SUMS;
  else if (kassa_sum_buffer_covers_table (table))
    self->seen_effects |= USES_SUMS;

  gboolean is_names = g_strcmp0 (table, "names") == 0;
  if (is_names && action != SQLITE_READ)
    self->seen_effects |= WRITES_NAMES;
  if (action != SQLITE_SELECT
      && !(action == SQLITE_READ && (is_names || g_strcmp0 (table, "off_budget") == 0)))
    self->seen_effects |= IS_UNCACHEABLE;
  return SQLITE_OK;
}

/* Takes `db`. */
static KassaDb *
finish_opening (KassaDb *db, GError **error)
{
  g_autoptr (KassaDb) self = db;

  if (!kassa_db_check (self, error))
    return NULL;
  /* Otherwise SQLite plans a statement again for each value of a parameter such as a limit. */
  sqlite3_db_config (self->handle, SQLITE_DBCONFIG_ENABLE_QPSG, 1, NULL);
  sqlite3_set_authorizer (self->handle, note_effects, self);
  sqlite3_create_function (self->handle, "kassa_key", 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL, sql_key,
                           NULL, NULL);
  sqlite3_create_function (self->handle, "kassa_new_id", 0, SQLITE_UTF8, NULL, sql_new_id, NULL, NULL);
  return g_steal_pointer (&self);
}

KassaDb *
kassa_db_open (const char *path, GError **error)
{
  KassaDb *self = allocate_db (path);

  self->image = kassa_db_image_lookup (path);
  if (self->image)
    {
      GBytes *bytes = kassa_db_image_get_bytes (self->image);

      open_in_memory (self, (guchar *) g_bytes_get_data (bytes, NULL),
                      (sqlite3_int64) g_bytes_get_size (bytes), SQLITE_DESERIALIZE_READONLY);
    }
  else
    open_file (self);
  return finish_opening (self, error);
}

KassaDb *
kassa_db_open_temporary (void)
{
  KassaDb *self = allocate_db ("");

  self->is_unlocked = TRUE;
  note_result (self, sqlite3_open_v2 ("", &self->handle, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL));
  return self;
}

KassaDb *
kassa_db_copy_to_memory (KassaDb *source)
{
  sqlite3_int64 size = 0, size_limit = G_MAXINT64;
  guchar *data = sqlite3_serialize (kassa_db_get_handle (source), "main", &size, 0);

  if (!data)
    return NULL;

  KassaDb *self = allocate_db (source->path);
  memset (data + JOURNAL_FORMAT_OFFSET, 1, 2);
  open_in_memory (self, data, size, SQLITE_DESERIALIZE_RESIZEABLE | SQLITE_DESERIALIZE_FREEONCLOSE);
  if (!self->error)
    sqlite3_file_control (self->handle, "main", SQLITE_FCNTL_SIZE_LIMIT, &size_limit);
  return finish_opening (self, NULL);
}

KassaDb *
kassa_db_open_as_image (KassaDb *copy)
{
  sqlite3_int64 size = 0;
  guchar *data = sqlite3_serialize (kassa_db_get_handle (copy), "main", &size, 0);
  g_autoptr (KassaDbImage) image =
      data ? kassa_db_image_register (copy->path, g_bytes_new_with_free_func (data, size, sqlite3_free, data))
           : NULL;

  return image ? kassa_db_open (copy->path, NULL) : NULL;
}

/* The last connection to close writes the log into the main file and deletes it. That must not happen to a
 * damaged file, nor while the main file would then look like a copy without its log; see kassa-wal.h. */
static gboolean
must_keep_wal (KassaDb *self)
{
  g_clear_error (&self->error);
  return self->is_unlocked || kassa_corruption_marker_exists (self->path)
         || (kassa_db_has_wal_frames (self) && kassa_db_get_int (self, "SELECT 1 FROM wal_pending"));
}

void
kassa_db_close (KassaDb *self)
{
  finish_queue (self);

  gboolean keeps_wal = self->handle && must_keep_wal (self);

  kassa_statement_queue_free (self->queue);
  kassa_lookup_cache_free (self->name_lookups);
  g_clear_pointer (&self->filter_states, g_hash_table_unref);
  kassa_sum_buffer_free (self->sums);
  g_hash_table_unref (self->queries);
  if (keeps_wal)
    sqlite3_db_config (self->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
  sqlite3_close (self->handle);
  g_clear_pointer (&self->image, kassa_db_image_unref);
  g_slist_free (self->functions);
  g_free (self->path);
  g_clear_error (&self->error);
  g_free (self);
}

sqlite3 *
kassa_db_get_handle (KassaDb *self)
{
  finish_queue (self);
  return self->handle;
}

gpointer
kassa_db_get_client_data (KassaDb *self, const char *name)
{
  return sqlite3_get_clientdata (self->handle, name);
}

GHashTable *
kassa_db_get_filter_states (KassaDb *self, GDestroyNotify free_state)
{
  if (self->is_writing && !self->filter_states)
    self->filter_states = g_hash_table_new_full (NULL, NULL, NULL, free_state);
  return self->filter_states;
}

const char *
kassa_db_get_path (KassaDb *self)
{
  return self->path;
}

static void
clear_caches (KassaDb *self)
{
  g_clear_pointer (&self->filter_states, g_hash_table_unref);
  kassa_lookup_cache_clear (self->name_lookups);
}

gboolean
kassa_db_check (KassaDb *self, GError **error)
{
  finish_queue (self);
  if (!self->error)
    return TRUE;
  clear_caches (self);
  g_propagate_error (error, g_steal_pointer (&self->error));
  return FALSE;
}

static void
end_writing (KassaDb *self)
{
  self->is_writing = FALSE;
  self->run_count = 0;
  clear_caches (self);
}

void
kassa_db_run_script (KassaDb *self, const char *sql)
{
  kassa_sum_buffer_flush (self->sums);
  finish_queue (self);
  clear_caches (self);
  if (!self->error)
    note_result (self, sqlite3_exec (self->handle, sql, NULL, NULL, NULL));
  if (self->is_writing && sqlite3_get_autocommit (self->handle))
    end_writing (self);
}

void
kassa_db_begin_write (KassaDb *self)
{
  kassa_db_run (self, "BEGIN IMMEDIATE");
  self->is_writing = TRUE;
}

void
kassa_db_roll_back (KassaDb *self)
{
  kassa_sum_buffer_discard (self->sums);
  finish_queue (self);
  end_writing (self);
  if (!sqlite3_get_autocommit (self->handle))
    note_result (self, sqlite3_exec (self->handle, "ROLLBACK", NULL, NULL, NULL));
}

/* Returns a prepared statement that is not in use, after the statements that have to precede it were issued.
 */
static KassaQuery *
obtain_query (KassaDb *self, const char *sql)
{
  KassaQuery *first = g_hash_table_lookup (self->queries, sql);
  KassaQuery *query = first;

  while (query && query->in_use)
    query = query->spare;
  if (!query)
    {
      query = g_new0 (KassaQuery, 1);
      query->db = self;
      query->spare = first;
      g_hash_table_steal (self->queries, sql);
      g_hash_table_insert (self->queries, (gpointer) sql, query);
    }
  if (!query->statement)
    finish_queue (self);
  if (!query->statement && !self->error)
    {
      self->seen_effects = 0;
      note_result (self, sqlite3_prepare_v3 (self->handle, sql, -1, SQLITE_PREPARE_PERSISTENT,
                                             &query->statement, NULL));
      query->effects = self->seen_effects;
    }
  if (query->effects & USES_SUMS)
    kassa_sum_buffer_flush (self->sums);
  if (query->effects & WRITES_NAMES)
    kassa_lookup_cache_clear (self->name_lookups);
  return query;
}

static KassaQuery *
start_query (KassaDb *self, KassaQuery *query, const KassaDbValue *values)
{
  finish_queue (self);
  query->in_use = TRUE;
  self->open_query_count++;
  if (!self->error)
    note_result (self, kassa_statement_bind (query->statement, values, SQLITE_TRANSIENT));
  return query;
}

KassaQuery *
kassa_db_query_values (KassaDb *self, const char *sql, const KassaDbValue *values)
{
  return start_query (self, obtain_query (self, sql), values);
}

/* Returns NULL unless `query` takes one number and its result can be cached. */
static const KassaLookup *
look_up_cached (KassaDb *self, KassaQuery *query, const KassaDbValue *values)
{
  if (!self->is_writing || (query->effects & IS_UNCACHEABLE) || values[0].kind != KASSA_DB_INT
      || values[1].kind != KASSA_DB_END)
    return NULL;

  const KassaLookup *cached = kassa_lookup_cache_find (self->name_lookups, query, values[0].number);
  if (cached)
    return cached;

  g_autoptr (KassaQuery) row = start_query (self, query, values);
  KassaLookup lookup = { query, values[0].number };
  if (kassa_query_next (row))
    {
      lookup.number = kassa_query_int (row, 0);
      lookup.text = kassa_query_text (row, 0);
    }
  return kassa_lookup_cache_add (self->name_lookups, &lookup);
}

gint64
kassa_db_get_int_values (KassaDb *self, const char *sql, const KassaDbValue *values)
{
  KassaQuery *query = obtain_query (self, sql);
  const KassaLookup *cached = look_up_cached (self, query, values);

  return cached ? cached->number : kassa_query_finish_int (start_query (self, query, values));
}

char *
kassa_db_dup_text_values (KassaDb *self, const char *sql, const KassaDbValue *values)
{
  KassaQuery *query = obtain_query (self, sql);
  const KassaLookup *cached = look_up_cached (self, query, values);

  return cached ? g_strdup (cached->text) : kassa_query_finish_text (start_query (self, query, values));
}

static gboolean
has_pointer (const KassaDbValue *values)
{
  while (values->kind != KASSA_DB_END && values->kind != KASSA_DB_POINTER)
    values++;
  return values->kind == KASSA_DB_POINTER;
}

void
kassa_db_run_values (KassaDb *self, const char *sql, const KassaDbValue *values)
{
  KassaQuery *query = obtain_query (self, sql);

  if (query->effects & CONTROLS_TRANSACTION)
    end_writing (self);
  if (self->is_writing && ++self->run_count > UNQUEUED_STATEMENT_COUNT && self->open_query_count == 0
      && !self->error && !has_pointer (values))
    {
      kassa_statement_queue_push (self->queue, query->statement, values);
      return;
    }
  finish_queue (self);
  if (!self->error)
    note_result (self, kassa_statement_run (query->statement, values));
}

void
kassa_db_accumulate_values (KassaDb *self, const KassaSumStatement *statement, const KassaDbValue *values)
{
  GError *error = NULL;

  if (!kassa_sum_buffer_add (self->sums, statement, values, &error))
    kassa_db_take_error (self, error);
}

gboolean
kassa_query_next (KassaQuery *self)
{
  if (self->db->error)
    return FALSE;

  int result = sqlite3_step (self->statement);
  note_result (self->db, result);
  return result == SQLITE_ROW;
}

gint64
kassa_query_int (KassaQuery *self, int column)
{
  return sqlite3_column_int64 (self->statement, column);
}

const char *
kassa_query_text (KassaQuery *self, int column)
{
  return (const char *) sqlite3_column_text (self->statement, column);
}

gconstpointer
kassa_query_blob (KassaQuery *self, int column)
{
  return sqlite3_column_blob (self->statement, column);
}

gsize
kassa_query_size (KassaQuery *self, int column)
{
  return sqlite3_column_bytes (self->statement, column);
}

gboolean
kassa_query_is_null (KassaQuery *self, int column)
{
  return sqlite3_column_type (self->statement, column) == SQLITE_NULL;
}

void
kassa_query_release (KassaQuery *self)
{
  sqlite3_reset (self->statement);
  self->in_use = FALSE;
  self->db->open_query_count--;
}

gint64
kassa_query_finish_int (KassaQuery *self)
{
  g_autoptr (KassaQuery) query = self;

  return kassa_query_next (query) ? kassa_query_int (query, 0) : 0;
}

char *
kassa_query_finish_text (KassaQuery *self)
{
  g_autoptr (KassaQuery) query = self;

  return kassa_query_next (query) ? g_strdup (kassa_query_text (query, 0)) : NULL;
}

GArray *
kassa_query_finish_ints (KassaQuery *self)
{
  g_autoptr (KassaQuery) query = self;
  GArray *numbers = g_array_new (FALSE, FALSE, sizeof (gint64));

  while (kassa_query_next (query))
    {
      gint64 number = kassa_query_int (query, 0);

      g_array_append_val (numbers, number);
    }
  return numbers;
}

KassaSnapshot *
kassa_snapshot_take (KassaDb *db)
{
  if (db->n_snapshots++ == 0)
    {
      db->snapshot_began = !db->is_writing && sqlite3_get_autocommit (db->handle);
      if (db->snapshot_began)
        kassa_db_run (db, "BEGIN");
    }
  return db;
}

void
kassa_snapshot_release (KassaSnapshot *self)
{
  if (--self->n_snapshots == 0 && self->snapshot_began)
    kassa_db_roll_back (self);
}

void
kassa_db_ensure_function (KassaDb *self, const char *name, int n_arguments, KassaSqlFunc func)
{
  if (g_slist_find (self->functions, name))
    return;
  self->functions = g_slist_prepend (self->functions, (gpointer) name);
  note_result (self, sqlite3_create_function (kassa_db_get_handle (self), name, n_arguments,
                                              SQLITE_UTF8 | SQLITE_DIRECTONLY, NULL, func, NULL, NULL));
}

gint64
kassa_db_get_size (KassaDb *self)
{
  return kassa_db_get_int (self, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size");
}

void
kassa_db_vacuum_if_sparse (KassaDb *self)
{
  if (kassa_db_get_int (
          self, "SELECT 4 * freelist_count > page_count FROM pragma_freelist_count, pragma_page_count"))
    kassa_db_run_script (self, "VACUUM");
  kassa_db_check (self, NULL);
}
