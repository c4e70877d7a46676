#pragma once

#include <gio/gio.h>
#include <sqlite3.h>

/* Another app's file as an in-memory SQLite database, which the scripts in the directory sql query. The
 * file's tables are read-only, its views and triggers never run, and the work is limited in proportion to its
 * size. Start with `app_name` and `cancellable`, and all else zero. */
typedef struct
{
  const char *app_name; /* for error messages */
  GCancellable *cancellable;
  sqlite3 *db;
  guint8 *image;
  gint64 input_size, step_count;
} KassaSqlSource;

/* The current row of a query. Its strings are valid UTF-8, and last until the next row. */
typedef struct KassaSqlRow KassaSqlRow;
typedef gboolean (*KassaSqlRowFunc) (KassaSqlRow *row, gpointer data, GError **error);

gboolean kassa_sql_source_detect (GBytes *bytes);
/* `bytes` is an SQLite file, or NULL for an empty database. */
gboolean kassa_sql_source_open (KassaSqlSource *self, GBytes *bytes, GError **error);
void kassa_sql_source_clear (KassaSqlSource *self);
gboolean kassa_sql_source_has_table (KassaSqlSource *self, const char *name);
/* Adds a row to the table documents (name, content), for a script that reads JSON. */
gboolean kassa_sql_source_add_document (KassaSqlSource *self, const char *name, const char *content,
                                        gsize size, GError **error);
/* Runs sql/`name`.sql. */
gboolean kassa_sql_source_run_script (KassaSqlSource *self, const char *name, GError **error);
gboolean kassa_sql_source_query (KassaSqlSource *self, const char *sql, KassaSqlRowFunc func, gpointer data,
                                 GError **error);

/* `column` is a name in the query's result. NULL or 0 for a NULL value, and NULL for empty text. */
const char *kassa_sql_row_get_text (KassaSqlRow *self, const char *column);
int kassa_sql_row_get_int (KassaSqlRow *self, const char *column);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (KassaSqlSource, kassa_sql_source_clear)
