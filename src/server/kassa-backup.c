/* A backup is gzipped text: a first line, then for each table its name, its column names, its rows in
 * COPY's text format and a line "\.". It holds no SQL, and fits any version of PostgreSQL. */

#include "server/kassa-backup.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <glib/gstdio.h>

#define END_OF_ROWS "\\."

/* In the order of their creation, which satisfies the foreign keys. */
#define SELECT_TABLES(condition)                                                                             \
  "select name from (select c.oid, n.nspname, n.nspname || '.' || c.relname as name"                         \
  " from pg_class c join pg_namespace n on n.oid = c.relnamespace where c.relkind = 'r') t"                  \
  " where (nspname = 'kassa' or name = 'auth.users' " condition ")"                                          \
  " and name not in ('kassa.migrations', 'kassa.record_usage') order by name <> 'auth.users', oid"

static const struct
{
  const char *first_line;
  const char *select_tables;
} formats[] = {
  /* Sessions are left out: old ones must not come back, and current ones should last. */
  [KASSA_BACKUP_FULL] = { "Kassa server backup 1", SELECT_TABLES ("") },
  [KASSA_BACKUP_SNAPSHOT] = { "Kassa server snapshot 1",
                              SELECT_TABLES (
                                  "or name in ('gateway.signing_key', 'gateway.sessions', 'gateway.refresh_tokens'))"
                                  " and (name not in ('kassa.files', 'kassa.chunks')") },
};

static GStrv
list_tables (PGconn *connection, KassaBackupKind kind, GError **error)
{
  g_autoptr (PGresult) result = kassa_database_query (connection, formats[kind].select_tables, NULL, error);
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  for (int row = 0; row < PQntuples (result); row++)
    g_strv_builder_add (names, PQgetvalue (result, row, 0));
  return result != NULL ? g_strv_builder_end (names) : NULL;
}

static gboolean
finish_copy (PGconn *connection, GError **error)
{
  g_autoptr (PGresult) result = PQgetResult (connection);

  return kassa_database_check (connection, result, error);
}

static gboolean
write_table (PGconn *connection, const char *table, GOutputStream *stream, GError **error)
{
  g_autofree char *sql = g_strdup_printf ("copy %s to stdout (header)", table);
  char *row;
  int length;

  if (!g_output_stream_printf (stream, NULL, NULL, error, "%s\n", table)
      || !kassa_database_run (connection, sql, error))
    return FALSE;
  while ((length = PQgetCopyData (connection, &row, FALSE)) > 0)
    {
      gboolean written = g_output_stream_write_all (stream, row, length, NULL, NULL, error);

      PQfreemem (row);
      if (!written)
        return FALSE;
    }
  return finish_copy (connection, error)
         && g_output_stream_printf (stream, NULL, NULL, error, END_OF_ROWS "\n");
}

static gboolean
write_tables (PGconn *connection, KassaBackupKind kind, int fd, GError **error)
{
  g_autoptr (GOutputStream) file = g_unix_output_stream_new (fd, FALSE);
  g_autoptr (GZlibCompressor) gzip = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, 1);
  g_autoptr (GOutputStream) compressed = g_converter_output_stream_new (file, G_CONVERTER (gzip));
  g_autoptr (GOutputStream) stream = g_buffered_output_stream_new (compressed);
  g_auto (GStrv) tables = list_tables (connection, kind, error);

  if (tables == NULL
      || !kassa_database_run (
          connection, "begin isolation level repeatable read read only; set local datestyle = iso", error)
      || !g_output_stream_printf (stream, NULL, NULL, error, "%s\n", formats[kind].first_line))
    return FALSE;
  for (char **table = tables; *table != NULL; table++)
    if (!write_table (connection, *table, stream, error))
      return FALSE;
  return g_output_stream_close (stream, NULL, error) && kassa_database_run (connection, "commit", error);
}

static gboolean
fail_to_write (const char *path, GError **error)
{
  int code = errno;

  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code), "Cannot write %s: %s", path,
               g_strerror (code));
  return FALSE;
}

gboolean
kassa_backup_write (PGconn *connection, KassaBackupKind kind, const char *path, GError **error)
{
  g_autofree char *draft = g_strconcat (path, ".XXXXXX", NULL);
  g_autofd int fd = -1;

  if (g_file_test (path, G_FILE_TEST_EXISTS) && !g_file_test (path, G_FILE_TEST_IS_REGULAR))
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_REGULAR_FILE, "%s is not a regular file", path);
      return FALSE;
    }
  if ((fd = g_mkstemp_full (draft, O_WRONLY | O_CLOEXEC, 0600)) < 0)
    return fail_to_write (path, error);
  /* An earlier backup of this name stays until the new one is whole. */
  if (write_tables (connection, kind, fd, error)
      && ((fsync (fd) == 0 && g_rename (draft, path) == 0) || fail_to_write (path, error)))
    return TRUE;
  g_unlink (draft);
  return FALSE;
}

static gboolean
fail_to_read (GError **error)
{
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
               "It is damaged, or not a backup of this kassa-server");
  return FALSE;
}

static char *
read_line (GDataInputStream *stream, GError **error)
{
  char *line = g_data_input_stream_read_line (stream, NULL, NULL, NULL);

  if (line == NULL)
    fail_to_read (error);
  return line;
}

static gboolean
check_first_line (GDataInputStream *stream, KassaBackupKind kind, GError **error)
{
  g_autofree char *line = read_line (stream, error);

  if (line == NULL || g_str_equal (line, formats[kind].first_line))
    return line != NULL;
  if (!g_str_equal (line, formats[KASSA_BACKUP_SNAPSHOT].first_line))
    return fail_to_read (error);
  g_set_error (
      error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
      "It is the snapshot for updates of PostgreSQL. Restore the newest “.backup” file; devices then send "
      "what is newer");
  return FALSE;
}

static gboolean
begin_copy (PGconn *connection, const char *table, GDataInputStream *stream, GError **error)
{
  g_autofree char *columns = read_line (stream, error);
  g_autofree char *sql = NULL;

  if (columns == NULL)
    return FALSE;
  if (columns[strspn (columns, G_CSET_a_2_z G_CSET_DIGITS "_\t")] != '\0')
    return fail_to_read (error);
  sql = g_strdup_printf ("copy %s (%s) from stdin", table, g_strdelimit (columns, "\t", ','));
  return kassa_database_run (connection, sql, error);
}

static gboolean
restore_table (PGconn *connection, const char *table, GDataInputStream *stream, GError **error)
{
  if (!begin_copy (connection, table, stream, error))
    return FALSE;
  for (;;)
    {
      g_autofree char *row = read_line (stream, error);

      if (row == NULL)
        return FALSE;
      if (g_str_equal (row, END_OF_ROWS) || PQputCopyData (connection, row, strlen (row)) < 0
          || PQputCopyData (connection, "\n", 1) < 0)
        break;
    }
  PQputCopyEnd (connection, NULL);
  return finish_copy (connection, error);
}

/* A backup of an older schema has fewer tables. Reading to the very end is what checks gzip's checksum. */
static gboolean
restore_each_table (PGconn *connection, char **tables, GDataInputStream *stream, GError **error)
{
  for (guint table_count = 0;; table_count++)
    {
      g_autoptr (GError) read_error = NULL;
      g_autofree char *table = g_data_input_stream_read_line (stream, NULL, NULL, &read_error);

      if (table == NULL && read_error == NULL && table_count > 0)
        return TRUE;
      if (table == NULL || !g_strv_contains ((const char *const *) tables, table))
        return fail_to_read (error);
      if (!restore_table (connection, table, stream, error))
        return FALSE;
    }
}

static gboolean
restore_tables (PGconn *connection, KassaBackupKind kind, GInputStream *file, GError **error)
{
  g_autoptr (GZlibDecompressor) gzip = g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP);
  g_autoptr (GInputStream) plain = g_converter_input_stream_new (file, G_CONVERTER (gzip));
  g_autoptr (GDataInputStream) stream = g_data_input_stream_new (plain);
  g_auto (GStrv) tables = list_tables (connection, kind, error);

  if (tables == NULL)
    return FALSE;

  g_autofree char *names = g_strjoinv (", ", tables);
  g_autofree char *begin =
      g_strdup_printf ("begin; select gateway.begin_restore(); truncate kassa.record_usage, %s", names);

  return check_first_line (stream, kind, error) && kassa_database_run (connection, begin, error)
         && restore_each_table (connection, tables, stream, error)
         && kassa_database_run (
             connection,
             kind == KASSA_BACKUP_FULL
                 ? "select gateway.finish_restore(); commit"
                 : "delete from kassa.files where book not in (select id from kassa.books); commit",
             error);
}

gboolean
kassa_backup_restore (PGconn *connection, KassaBackupKind kind, const char *path, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileInputStream) stream = g_file_read (file, NULL, error);

  if (stream != NULL && restore_tables (connection, kind, G_INPUT_STREAM (stream), error))
    return TRUE;
  g_prefix_error (error, "Nothing was restored from %s. ", path);
  return FALSE;
}
