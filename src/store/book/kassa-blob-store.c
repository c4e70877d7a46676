#include "store/book/kassa-blob-store.h"

#include "model/kassa-error.h"
#include "store/book/kassa-transaction-private.h"

#include <glib/gi18n.h>

KassaHash
kassa_hash_from_string (const char *text)
{
  KassaHash hash = { "" };

  if (text && strlen (text) == sizeof hash.text - 1 && strspn (text, "0123456789abcdef") == strlen (text))
    g_strlcpy (hash.text, text, sizeof hash.text);
  return hash;
}

static KassaHash
compute_hash (GBytes *bytes)
{
  g_autofree char *text = g_compute_checksum_for_bytes (G_CHECKSUM_SHA256, bytes);

  return kassa_hash_from_string (text);
}

guint
kassa_blob_store_count_chunks (gint64 size)
{
  return (size + KASSA_CHUNK_BYTES - 1) / KASSA_CHUNK_BYTES;
}

gint64
kassa_blob_store_get_size (KassaDb *db, const char *hash)
{
  return kassa_db_get_int (db, "SELECT size FROM files WHERE hash = ?", DB_TEXT (hash));
}

static GBytes *
join_chunks (KassaDb *db, const char *hash, guint first, guint last)
{
  GByteArray *joined = g_byte_array_new ();
  g_autoptr (KassaQuery) chunks = kassa_db_query (
      db, "SELECT bytes, length (bytes) FROM chunks WHERE hash = ? AND part BETWEEN ? AND ? ORDER BY part",
      DB_TEXT (hash), DB_INT (first), DB_INT (last));

  while (kassa_query_next (chunks))
    g_byte_array_append (joined, kassa_query_blob (chunks, 0), kassa_query_int (chunks, 1));
  return g_byte_array_free_to_bytes (joined);
}

GBytes *
kassa_blob_store_load_chunk (KassaDb *db, const char *hash, guint part)
{
  g_autoptr (GBytes) bytes = join_chunks (db, hash, part, part);

  return g_bytes_get_size (bytes) > 0 ? g_steal_pointer (&bytes) : NULL;
}

GBytes *
kassa_blob_store_load (KassaDb *db, const char *hash, GError **error)
{
  g_autoptr (GBytes) bytes =
      kassa_blob_store_get_size (db, hash) ? join_chunks (db, hash, 0, G_MAXUINT) : NULL;

  if (!kassa_db_check (db, error))
    return NULL;
  if (!bytes)
    g_set_error_literal (error, KASSA_ERROR, KASSA_ERROR_INCOMPLETE,
                         _ ("This receipt has not reached this computer yet"));
  return g_steal_pointer (&bytes);
}

void
kassa_blob_store_add_chunk (KassaTransaction *transaction, const char *hash, guint part, GBytes *bytes)
{
  if (!kassa_blob_store_get_size (transaction->db, hash))
    kassa_db_run (transaction->db, "REPLACE INTO chunks VALUES (?, ?, ?)", DB_TEXT (hash), DB_INT (part),
                  DB_BLOB (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes)));
}

static void
mark_whole (KassaTransaction *transaction, const char *hash, gsize size)
{
  kassa_db_run (transaction->db, "REPLACE INTO files VALUES (?, ?)", DB_TEXT (hash), DB_INT (size));
  transaction->topics |= KASSA_TOPIC_RECORDS (KASSA_RECORD_ATTACHMENT);
}

KassaHash
kassa_blob_store_add (KassaTransaction *transaction, GBytes *bytes)
{
  KassaHash hash = compute_hash (bytes);
  gsize size = g_bytes_get_size (bytes);

  for (gsize offset = 0; offset < size; offset += KASSA_CHUNK_BYTES)
    {
      g_autoptr (GBytes) chunk =
          g_bytes_new_from_bytes (bytes, offset, MIN (size - offset, KASSA_CHUNK_BYTES));

      kassa_blob_store_add_chunk (transaction, hash.text, offset / KASSA_CHUNK_BYTES, chunk);
    }
  mark_whole (transaction, hash.text, size);
  return hash;
}

gboolean
kassa_blob_store_finish (KassaTransaction *transaction, const char *hash)
{
  g_autoptr (GBytes) bytes = join_chunks (transaction->db, hash, 0, G_MAXUINT);
  gboolean whole = g_str_equal (compute_hash (bytes).text, hash);

  if (whole)
    mark_whole (transaction, hash, g_bytes_get_size (bytes));
  else
    kassa_db_run (transaction->db,
                  "DELETE FROM chunks WHERE hash = ? AND hash NOT IN (SELECT hash FROM files)",
                  DB_TEXT (hash));
  return whole;
}

void
kassa_blob_store_copy (KassaTransaction *transaction, KassaDb *source, const char *hash)
{
  g_autoptr (GBytes) bytes =
      kassa_blob_store_get_size (source, hash) ? join_chunks (source, hash, 0, G_MAXUINT) : NULL;

  if (bytes)
    kassa_blob_store_add (transaction, bytes);
}

void
kassa_blob_store_erase_unused (KassaDb *db)
{
  kassa_db_run_script (db, "DELETE FROM files WHERE hash NOT IN"
                           "  (SELECT fields ->> 'hash' FROM records WHERE type = 'attachment');"
                           "DELETE FROM chunks WHERE hash NOT IN (SELECT hash FROM files)");
}
