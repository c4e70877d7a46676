#include "sync/kassa-server-storage.h"

#include "store/attachments/kassa-removed-files.h"
#include "store/book/kassa-book-private.h"
#include "sync/kassa-book-client.h"

#include <glib/gi18n.h>

#define MAX_HASH_COUNT 500
#define WARNING_PERCENT 80

static gboolean
delete_files (KassaBook *book, KassaSession *session, const char *server_book, const GArray *hashes,
              GCancellable *cancellable, GError **error)
{
  g_autoptr (KassaBookClient) client = kassa_book_client_new (book, session, server_book, cancellable, error);
  g_autoptr (GString) members = g_string_new ("\"hashes\":[");

  if (!client)
    return FALSE;
  for (guint i = 0; i < hashes->len; i++)
    {
      g_autofree char *name =
          kassa_book_client_compute_file_name (client, g_array_index (hashes, KassaHash, i).text);

      g_string_append_printf (members, "\"%s\"%c", name, i + 1 < hashes->len ? ',' : ']');
    }

  g_autoptr (JsonObject) answer =
      kassa_book_client_call_once (client, "delete_files", members->str, cancellable, error);
  return answer != NULL;
}

/* `server_book` is NULL if this device cannot have put the files there. */
static gboolean
delete_in_scope (KassaBook *book, KassaDb *db, KassaSession *session, KassaScope scope,
                 const char *server_book, GHashTable *confirmed, GCancellable *cancellable, GError **error)
{
  for (;;)
    {
      g_auto (KassaReleasedFiles) files = kassa_released_files_load (db, scope, MAX_HASH_COUNT);

      if (files.hashes->len == 0)
        return kassa_db_check (db, error);
      g_hash_table_remove_all (confirmed);
      if ((server_book && !delete_files (book, session, server_book, files.hashes, cancellable, error))
          || !kassa_book_write (book, NULL, kassa_released_files_forget, &files, error))
        return FALSE;
      if (files.hashes->len < MAX_HASH_COUNT)
        return TRUE;
    }
}

gboolean
kassa_server_storage_delete_unused (KassaBook *book, GHashTable *confirmed, GCancellable *cancellable,
                                    GError **error)
{
  g_autoptr (KassaDb) db = kassa_book_connect (book, error);
  g_autoptr (KassaSyncState) state = db ? kassa_sync_state_load (db) : NULL;

  if (!state)
    return FALSE;
  /* An incomplete book may lack an attachment that has the same file. */
  if (state->stage == KASSA_STAGE_PRIVATE || kassa_sync_state_is_incomplete (db))
    return kassa_db_check (db, error);

  g_autoptr (KassaSession) session = kassa_session_obtain_for (state, error);
  return session
         && delete_in_scope (book, db, session, KASSA_SCOPE_HOUSEHOLD,
                             state->role == KASSA_ROLE_VIEWER ? NULL : kassa_book_get_id (book), confirmed,
                             cancellable, error)
         && delete_in_scope (book, db, session, KASSA_SCOPE_PRIVATE,
                             state->private_book.text[0] ? state->private_book.text : NULL, confirmed,
                             cancellable, error);
}

void
kassa_server_storage_measure (KassaBook *book, KassaServerStorage *storage, GCancellable *cancellable)
{
  g_autoptr (KassaDb) db = kassa_book_connect (book, NULL);
  g_autoptr (KassaSyncState) state = db ? kassa_sync_state_load (db) : NULL;
  g_autoptr (KassaSession) session =
      state && state->stage != KASSA_STAGE_PRIVATE ? kassa_session_obtain_for (state, NULL) : NULL;
  g_autoptr (JsonObject) answer =
      session ? kassa_session_call (session, "get_storage", kassa_book_get_id (book), NULL, cancellable, NULL)
              : NULL;

  if (answer)
    *storage =
        (KassaServerStorage){ kassa_json_get_int (answer, "used"), kassa_json_get_int (answer, "quota") };
}

char *
kassa_server_storage_format_warning (const KassaServerStorage *storage)
{
  if (storage->quota_bytes <= 0 || storage->used_bytes < storage->quota_bytes / 100 * WARNING_PERCENT)
    return NULL;

  g_autofree char *used = g_format_size (storage->used_bytes);
  g_autofree char *quota = g_format_size (storage->quota_bytes);
  return g_strdup_printf (
      _ ("The storage on the server is almost full: %s of %s. Remove receipts that you no longer need."),
      used, quota);
}
