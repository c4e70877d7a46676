#include "sync/kassa-attachment-transfer.h"

#include "model/kassa-error.h"
#include "store/attachments/kassa-attachments.h"
#include "store/book/kassa-book-private.h"
#include "sync/kassa-book-client.h"
#include "sync/kassa-sync-error.h"

#include <glib/gi18n.h>

#define MAX_HASHES_ASKED 500

typedef struct
{
  KassaBook *book;
  KassaDb *db; /* a connection of its own, so that its reads keep no save waiting */
  KassaBookClient *client;
  GHashTable *confirmed;
  GCancellable *cancellable;
  KassaScope scope;
  GError *refusal; /* the first fault that concerned only one file */
} Transfer;

typedef struct
{
  const char *hash;
  guint part;
  GBytes *bytes;
  gboolean whole;
} Chunk;

/* `remote` is what the server says of the file, or NULL. */
typedef gboolean (*MoveFunc) (Transfer *self, const char *hash, JsonObject *remote, GError **error);

static JsonObject *
call_function (Transfer *self, const char *function, const char *members, GError **error)
{
  return kassa_book_client_call_once (self->client, function, members, self->cancellable, error);
}

static gboolean
fail_corrupt (GError **error)
{
  return kassa_fail (error, KASSA_ERROR_INVALID,
                     _ ("A receipt was damaged on its way and will be sent again"));
}

static gboolean
has_part (JsonObject *remote, guint part)
{
  JsonArray *parts = kassa_json_get_array (remote, "parts");

  for (guint i = 0; i < kassa_json_array_length (parts); i++)
    if (kassa_json_holds (json_array_get_element (parts, i), G_TYPE_INT64)
        && json_array_get_int_element (parts, i) == part)
      return TRUE;
  return FALSE;
}

static gboolean
send_file (Transfer *self, const char *hash, JsonObject *remote, GError **error)
{
  gint64 size = kassa_blob_store_get_size (self->db, hash);
  gboolean whole = kassa_json_get_boolean (remote, "whole");
  g_autofree char *name = kassa_book_client_compute_file_name (self->client, hash);

  for (guint part = 0; !whole && part < kassa_blob_store_count_chunks (size); part++)
    {
      if (kassa_json_get_int (remote, "size") == size && has_part (remote, part))
        continue;

      g_autoptr (GBytes) bytes = kassa_blob_store_load_chunk (self->db, hash, part);
      if (!bytes)
        break;

      gsize chunk_size;
      g_autofree guchar *chunk = g_bytes_unref_to_data (g_steal_pointer (&bytes), &chunk_size);
      kassa_book_client_xor_chunk (self->client, hash, part, chunk, chunk_size);

      g_autofree char *data = g_base64_encode (chunk, chunk_size);
      g_autofree char *members =
          g_strdup_printf ("\"hash\":\"%s\",\"size\":%" G_GINT64_FORMAT ",\"part\":%u,\"data\":\"%s\"", name,
                           size, part, data);
      g_autoptr (JsonObject) answer = call_function (self, "put_chunk", members, error);

      if (!answer)
        return FALSE;
      whole = g_strcmp0 (kassa_json_get_string (answer, "status"), "whole") == 0;
    }
  if (whole)
    g_hash_table_add (self->confirmed, kassa_book_client_compute_file_name (self->client, hash));
  return whole || fail_corrupt (error);
}

static gboolean
store_chunk (KassaTransaction *transaction, gpointer data, GError **error)
{
  Chunk *chunk = data;

  if (chunk->bytes)
    kassa_blob_store_add_chunk (transaction, chunk->hash, chunk->part, chunk->bytes);
  else
    chunk->whole = kassa_blob_store_finish (transaction, chunk->hash);
  return TRUE;
}

static gboolean
fetch_chunk (Transfer *self, const char *hash, guint part, GError **error)
{
  g_autofree char *name = kassa_book_client_compute_file_name (self->client, hash);
  g_autofree char *members = g_strdup_printf ("\"hash\":\"%s\",\"part\":%u", name, part);
  g_autoptr (JsonObject) answer = call_function (self, "get_chunk", members, error);
  const char *text = kassa_json_get_string (answer, "data");
  gsize size = 0;

  if (!answer)
    return FALSE;

  guchar *data = g_base64_decode (text ? text : "", &size);
  kassa_book_client_xor_chunk (self->client, hash, part, data, size);

  g_autoptr (GBytes) bytes = g_bytes_new_take (data, size);

  if (size == 0 || size > KASSA_CHUNK_BYTES)
    return fail_corrupt (error);
  return kassa_book_write (self->book, NULL, store_chunk, &(Chunk){ hash, part, bytes }, error);
}

static gboolean
fetch_file (Transfer *self, const char *hash, JsonObject *remote, GError **error)
{
  gint64 size = kassa_json_get_int (remote, "size");
  Chunk end = { hash };

  /* The server rings once it has all of it. */
  if (!kassa_json_get_boolean (remote, "whole"))
    return TRUE;
  if (size <= 0 || size > KASSA_FILE_MAX_BYTES)
    return fail_corrupt (error);

  for (guint part = 0; part < kassa_blob_store_count_chunks (size); part++)
    {
      g_autoptr (GBytes) known = kassa_blob_store_load_chunk (self->db, hash, part);

      if (!known && !fetch_chunk (self, hash, part, error))
        return FALSE;
    }
  g_hash_table_add (self->confirmed, kassa_book_client_compute_file_name (self->client, hash));
  return kassa_book_write (self->book, NULL, store_chunk, &end, error) && (end.whole || fail_corrupt (error));
}

static gboolean
concerns_one_file (const GError *error)
{
  return g_error_matches (error, KASSA_ERROR, KASSA_ERROR_INVALID)
         || g_error_matches (error, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_QUOTA)
         || g_error_matches (error, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_TOO_LARGE)
         || g_error_matches (error, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_BAD_REQUEST);
}

static gboolean
move_some (Transfer *self, const KassaHash *hashes, guint count, MoveFunc move, GError **error)
{
  g_autoptr (GString) members = g_string_new ("\"hashes\":[");
  g_auto (GStrv) names = g_new0 (char *, count + 1);

  for (guint i = 0; i < count; i++)
    {
      names[i] = kassa_book_client_compute_file_name (self->client, hashes[i].text);
      g_string_append_printf (members, "\"%s\"%c", names[i], i + 1 < count ? ',' : ']');
    }

  g_autoptr (JsonObject) answer = call_function (self, "find_files", members->str, error);
  JsonObject *files = kassa_json_get_object (answer, "files");

  for (guint i = 0; answer && i < count; i++)
    {
      g_autoptr (GError) cause = NULL;

      /* Each further file would be sent only to be refused. */
      if (move == send_file && g_error_matches (self->refusal, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_QUOTA))
        break;
      if (move (self, hashes[i].text, kassa_json_get_object (files, names[i]), &cause))
        continue;
      if (!concerns_one_file (cause))
        {
          g_propagate_error (error, g_steal_pointer (&cause));
          return FALSE;
        }
      if (!self->refusal)
        self->refusal = g_steal_pointer (&cause);
    }
  return answer != NULL;
}

static gboolean
move_all (Transfer *self, gboolean sending, GError **error)
{
  g_autoptr (GArray) listed = kassa_attachments_list_files (self->db, self->scope, sending);
  KassaHash *hashes = (KassaHash *) listed->data;
  guint count = 0;

  for (guint i = 0; i < listed->len; i++)
    {
      g_autofree char *name = kassa_book_client_compute_file_name (self->client, hashes[i].text);

      if (!sending || !g_hash_table_contains (self->confirmed, name))
        hashes[count++] = hashes[i];
    }
  for (guint i = 0; i < count; i += MAX_HASHES_ASKED)
    if (!move_some (self, hashes + i, MIN (count - i, MAX_HASHES_ASKED), sending ? send_file : fetch_file,
                    error))
      return FALSE;
  return kassa_db_check (self->db, error);
}

gboolean
kassa_attachment_transfer_run (KassaBook *book, GHashTable *confirmed, GCancellable *cancellable,
                               GError **error)
{
  g_autoptr (KassaDb) db = kassa_book_connect (book, error);
  g_autoptr (KassaSyncState) sharing = db ? kassa_sync_state_load (db) : NULL;

  if (!sharing || sharing->stage == KASSA_STAGE_PRIVATE)
    return db && kassa_db_check (db, error);

  g_autoptr (KassaSession) session = kassa_session_obtain_for (sharing, error);
  const char *server_books[KASSA_N_SCOPES] = { kassa_book_get_id (book), sharing->private_book.text };
  Transfer self = { book, db, NULL, confirmed, cancellable };
  gboolean moved = session != NULL;

  for (; moved && self.scope < KASSA_N_SCOPES && server_books[self.scope][0]; self.scope++)
    {
      g_autoptr (KassaBookClient) client =
          kassa_book_client_new (book, session, server_books[self.scope], cancellable, error);

      self.client = client;
      moved = client && (sharing->role == KASSA_ROLE_VIEWER || move_all (&self, TRUE, error))
              && move_all (&self, FALSE, error);
    }

  g_autoptr (GError) refusal = self.refusal;

  if (!moved || !refusal)
    return moved;
  g_propagate_error (error, g_steal_pointer (&refusal));
  return FALSE;
}
