#include "export/kassa-export-file.h"

#include "store/book/kassa-names.h"

#define BUFFER_SIZE (128 * 1024)

struct KassaExportFile
{
  KassaDb *db;
  GOutputStream *stream;
  GString *buffer;
  GHashTable *names; /* by ID */
};

/* A failure becomes the connection's, which ends the reading too. */
static void
flush_buffer (KassaExportFile *self)
{
  GError *error = NULL;

  if (!g_output_stream_write_all (self->stream, self->buffer->str, self->buffer->len, NULL, NULL, &error))
    kassa_db_take_error (self->db, error);
  g_string_truncate (self->buffer, 0);
}

void
kassa_export_file_flush_if_full (KassaExportFile *self)
{
  if (self->buffer->len >= BUFFER_SIZE)
    flush_buffer (self);
}

const char *
kassa_export_file_get_name (KassaExportFile *self, const char *id)
{
  gpointer name = NULL;

  if (id && !g_hash_table_lookup_extended (self->names, id, NULL, &name))
    g_hash_table_insert (self->names, g_strdup (id), name = kassa_names_dup (self->db, id));
  return name;
}

char *
kassa_export_file_join_names (KassaExportFile *self, const GPtrArray *ids)
{
  GString *names = NULL;

  for (guint i = 0; i < ids->len; i++)
    {
      const char *name = kassa_export_file_get_name (self, ids->pdata[i]);

      if (name)
        names = names ? g_string_append (g_string_append (names, ", "), name) : g_string_new (name);
    }
  return names ? g_string_free_and_steal (names) : NULL;
}

gboolean
kassa_export_to_file (KassaDb *db, GFile *file, KassaExportFunc func, guint *count, GError **error)
{
  KASSA_HOLD_SNAPSHOT (db);
  gboolean existed =
      g_file_query_file_type (file, G_FILE_QUERY_INFO_NOFOLLOW_SYMLINKS, NULL) != G_FILE_TYPE_UNKNOWN;
  g_autoptr (GFileOutputStream) stream =
      g_file_replace (file, NULL, FALSE, G_FILE_CREATE_PRIVATE, NULL, error);

  if (!stream)
    return FALSE;

  g_autoptr (GString) buffer = g_string_new (NULL);
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  KassaExportFile self = { db, G_OUTPUT_STREAM (stream), buffer, names };

  *count = func (&self, buffer, db);
  flush_buffer (&self);
  if (kassa_db_check (db, error) && g_output_stream_close (self.stream, NULL, error))
    return TRUE;
  /* A cancelled close discards the temporary file that was to replace `file`. */
  g_cancellable_cancel (cancellable);
  g_output_stream_close (self.stream, cancellable, NULL);
  if (!existed)
    g_file_delete (file, NULL, NULL);
  return FALSE;
}
