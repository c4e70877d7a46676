#include "formats/apps/kassa-sql-source.h"

#include "formats/apps/app-scripts.h"
#include "model/kassa-error.h"

#include <glib/gi18n.h>

#define SIGNATURE "SQLite format 3"
#define HEADER_BYTES 100
/* The offsets of the header's two format versions, which are 2 in WAL mode. */
#define WRITE_VERSION_OFFSET 18
#define READ_VERSION_OFFSET 19
#define STEPS_PER_CALLBACK 10000
#define BASE_BYTES ((gint64) 1024 * 1024)
#define MAX_STEPS_PER_BYTE 100
#define MAX_TEMP_BYTES_PER_BYTE 40
#define TEMP_PAGE_BYTES 4096

struct KassaSqlRow
{
  sqlite3_stmt *statement;
  GHashTable *columns;       /* name → index + 1 */
  GPtrArray *repaired_texts; /* valid copies of the row's invalid UTF-8 */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC (sqlite3_stmt, sqlite3_finalize)

gboolean
kassa_sql_source_detect (GBytes *bytes)
{
  const char *header = g_bytes_get_region (bytes, 1, 0, HEADER_BYTES);

  return header && memcmp (header, SIGNATURE, sizeof SIGNATURE) == 0;
}

static int
on_progress (void *data)
{
  KassaSqlSource *self = data;

  self->step_count += STEPS_PER_CALLBACK;
  return g_cancellable_is_cancelled (self->cancellable)
         || self->step_count > (BASE_BYTES + self->input_size) * MAX_STEPS_PER_BYTE;
}

static gboolean
check_result (KassaSqlSource *self, int result, GError **error)
{
  if (result == SQLITE_OK || result == SQLITE_DONE)
    return TRUE;
  if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return FALSE;
  if (result == SQLITE_INTERRUPT || result == SQLITE_FULL || result == SQLITE_TOOBIG)
    return kassa_fail (error, KASSA_ERROR_LIMIT,
                       _ ("The %s file takes more time or memory than the limit for its size"),
                       self->app_name);

  g_autofree char *cause = g_utf8_make_valid (sqlite3_errmsg (self->db), -1);
  return kassa_fail (error, KASSA_ERROR_INVALID,
                     _ ("The %s file is damaged, or of a version that Kassa cannot read: %s"), self->app_name,
                     cause);
}

static gboolean
execute_sql (KassaSqlSource *self, const char *sql, GError **error)
{
  return check_result (self, sqlite3_exec (self->db, sql, NULL, NULL, NULL), error);
}

static gboolean
raise_limits (KassaSqlSource *self, gsize added_size, GError **error)
{
  self->input_size += (gint64) added_size;

  g_autofree char *sql =
      g_strdup_printf ("PRAGMA temp.max_page_count = %" G_GINT64_FORMAT,
                       (BASE_BYTES + self->input_size) * MAX_TEMP_BYTES_PER_BYTE / TEMP_PAGE_BYTES);
  sqlite3_limit (self->db, SQLITE_LIMIT_LENGTH, (int) MIN (BASE_BYTES + 2 * self->input_size, G_MAXINT));
  return execute_sql (self, sql, error);
}

gboolean
kassa_sql_source_open (KassaSqlSource *self, GBytes *bytes, GError **error)
{
  gsize size = bytes ? g_bytes_get_size (bytes) : 0;

  if (!check_result (self,
                     sqlite3_open_v2 (":memory:", &self->db,
                                      SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, NULL),
                     error))
    return FALSE;
  sqlite3_db_config (self->db, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
  sqlite3_db_config (self->db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
  sqlite3_db_config (self->db, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
  sqlite3_db_config (self->db, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
  sqlite3_drop_modules (self->db, (const char *[]){ "json_each", NULL });
  sqlite3_progress_handler (self->db, STEPS_PER_CALLBACK, on_progress, self);
  if (!execute_sql (self, "PRAGMA temp_store = MEMORY; PRAGMA cell_size_check = ON", error))
    return FALSE;
  if (bytes)
    {
      self->image = g_memdup2 (g_bytes_get_data (bytes, NULL), size);
      /* An in-memory database cannot be in WAL mode. */
      self->image[WRITE_VERSION_OFFSET] = self->image[READ_VERSION_OFFSET] = 1;
      if (!check_result (self,
                         sqlite3_deserialize (self->db, "main", self->image, (gint64) size, (gint64) size,
                                              SQLITE_DESERIALIZE_READONLY),
                         error))
        return FALSE;
    }
  /* A table of the schema "fallback" is used only if the file has none of that name. */
  return raise_limits (self, size, error)
         && execute_sql (
             self, "ATTACH ':memory:' AS fallback; CREATE TEMP TABLE documents (name TEXT, content TEXT)",
             error);
}

void
kassa_sql_source_clear (KassaSqlSource *self)
{
  sqlite3_close (g_steal_pointer (&self->db));
  g_clear_pointer (&self->image, g_free);
}

gboolean
kassa_sql_source_has_table (KassaSqlSource *self, const char *name)
{
  g_autoptr (sqlite3_stmt) statement = NULL;

  return sqlite3_prepare_v2 (
             self->db, "SELECT 1 FROM main.sqlite_schema WHERE type = 'table' AND name = ? COLLATE NOCASE",
             -1, &statement, NULL)
             == SQLITE_OK
         && sqlite3_bind_text (statement, 1, name, -1, SQLITE_STATIC) == SQLITE_OK
         && sqlite3_step (statement) == SQLITE_ROW;
}

gboolean
kassa_sql_source_add_document (KassaSqlSource *self, const char *name, const char *content, gsize size,
                               GError **error)
{
  g_autoptr (sqlite3_stmt) statement = NULL;

  return raise_limits (self, size, error)
         && check_result (
             self, sqlite3_prepare_v2 (self->db, "INSERT INTO documents VALUES (?, ?)", -1, &statement, NULL),
             error)
         && check_result (self, sqlite3_bind_text (statement, 1, name, -1, SQLITE_STATIC), error)
         && check_result (self, sqlite3_bind_text (statement, 2, content, (int) size, SQLITE_STATIC), error)
         && check_result (self, sqlite3_step (statement), error);
}

gboolean
kassa_sql_source_run_script (KassaSqlSource *self, const char *name, GError **error)
{
  g_autofree char *path = g_strdup_printf ("/kassa/formats/apps/%s.sql", name);
  g_autoptr (GBytes) script =
      g_resource_lookup_data (kassa_app_scripts_get_resource (), path, G_RESOURCE_LOOKUP_FLAGS_NONE, error);

  return script && execute_sql (self, g_bytes_get_data (script, NULL), error);
}

gboolean
kassa_sql_source_query (KassaSqlSource *self, const char *sql, KassaSqlRowFunc func, gpointer data,
                        GError **error)
{
  g_autoptr (sqlite3_stmt) statement = NULL;
  g_autoptr (GHashTable) columns = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) repaired_texts = g_ptr_array_new_with_free_func (g_free);
  int result = sqlite3_prepare_v2 (self->db, sql, -1, &statement, NULL);

  if (!check_result (self, result, error))
    return FALSE;
  for (int i = 0; i < sqlite3_column_count (statement); i++)
    g_hash_table_insert (columns, g_strdup (sqlite3_column_name (statement, i)), GINT_TO_POINTER (i + 1));
  while ((result = sqlite3_step (statement)) == SQLITE_ROW)
    {
      if (!func (&(KassaSqlRow){ statement, columns, repaired_texts }, data, error))
        return FALSE;
      g_ptr_array_set_size (repaired_texts, 0);
    }
  return check_result (self, result, error);
}

static int
get_column_index (const KassaSqlRow *self, const char *column)
{
  int index = GPOINTER_TO_INT (g_hash_table_lookup (self->columns, column)) - 1;

  g_assert (index >= 0);
  return index;
}

const char *
kassa_sql_row_get_text (KassaSqlRow *self, const char *column)
{
  const char *text = (const char *) sqlite3_column_text (self->statement, get_column_index (self, column));

  if (!text || *text == '\0')
    return NULL;
  if (g_utf8_validate (text, -1, NULL))
    return text;

  char *repaired = g_utf8_make_valid (text, -1);
  g_ptr_array_add (self->repaired_texts, repaired);
  return repaired;
}

int
kassa_sql_row_get_int (KassaSqlRow *self, const char *column)
{
  gint64 value = sqlite3_column_int64 (self->statement, get_column_index (self, column));

  return (int) CLAMP (value, -G_MAXINT, G_MAXINT);
}
