#include "store/keys/kassa-key-store.h"

#include "store/book/kassa-book-private.h"
#include "store/book/kassa-transaction-state.h"

void
kassa_book_key_free (KassaBookKey *self)
{
  g_free (self->secret);
  g_free (self->lineage);
  g_free (self->published_for);
  g_free (self);
}

KassaBookKey *
kassa_key_store_load (KassaDb *db, const char *server_book)
{
  g_autoptr (KassaQuery) query = kassa_db_query (
      db, "SELECT secret, lineage, version, published_for FROM book_keys WHERE server_book = ?",
      DB_TEXT (server_book));

  if (!kassa_query_next (query))
    return NULL;

  KassaBookKey key = { g_strdup (kassa_query_text (query, 0)), g_strdup (kassa_query_text (query, 1)),
                       kassa_query_int (query, 2), g_strdup (kassa_query_text (query, 3)) };
  return g_memdup2 (&key, sizeof key);
}

void
kassa_key_store_save (KassaTransaction *transaction, const char *server_book, const KassaBookKey *key)
{
  kassa_db_run (transaction->db, "REPLACE INTO book_keys VALUES (?, ?, ?, ?, ?)", DB_TEXT (server_book),
                DB_TEXT (key->secret), DB_TEXT (key->lineage), DB_INT (key->version),
                DB_TEXT (key->published_for));
  transaction->topics |= KASSA_TOPIC_SHARING;
}

void
kassa_key_store_expect_upload (KassaTransaction *transaction, const char *server_book)
{
  kassa_db_run (transaction->db,
                "UPDATE book SET stage = 'recovering', recovering_from = NULL"
                " WHERE id = ? AND stage NOT IN ('private', 'downloading')",
                DB_TEXT (server_book));
}

void
kassa_key_store_set_published (KassaTransaction *transaction, const char *server_book, const char *public_key)
{
  kassa_db_run (transaction->db,
                "UPDATE book_keys SET published_for = ?1 WHERE server_book = ?2 AND published_for IS NOT ?1",
                DB_TEXT (public_key), DB_TEXT (server_book));
}

gboolean
kassa_key_store_is_exposed (KassaDb *db)
{
  return kassa_db_get_int (
             db, "SELECT 1 FROM records WHERE type = 'member' AND deleted = 1 AND on_server"
                 " AND version > (SELECT k.version FROM book_keys k JOIN book b ON b.id = k.server_book)")
         != 0;
}

KassaEncryption
kassa_book_get_encryption (KassaBook *book)
{
  KassaDb *db = kassa_book_get_db (book);
  g_autoptr (KassaBookKey) key = kassa_key_store_load (db, kassa_book_get_id (book));

  if (!key || !key->secret)
    return key ? KASSA_ENCRYPTION_NONE : KASSA_ENCRYPTION_UNKNOWN;
  return kassa_key_store_is_exposed (db) ? KASSA_ENCRYPTION_EXPOSED : KASSA_ENCRYPTION_CURRENT;
}

gint64
kassa_key_store_get_pulled_version (KassaDb *db)
{
  return kassa_db_get_int (db, "SELECT pulled_version FROM scopes WHERE scope = ?",
                           DB_INT (KASSA_SCOPE_HOUSEHOLD));
}

char *
kassa_key_store_dup_pinned_key (KassaDb *db, const char *server, const char *email)
{
  return kassa_db_dup_text (db, "SELECT public_key FROM pinned_keys WHERE server = ? AND email = ?",
                            DB_TEXT (server), DB_TEXT (email));
}

void
kassa_key_store_pin_key (KassaTransaction *transaction, const char *server, const char *email,
                         const char *public_key)
{
  kassa_db_run (transaction->db,
                "INSERT INTO pinned_keys VALUES (?1, ?2, ?3)"
                " ON CONFLICT DO UPDATE SET public_key = ?3 WHERE public_key <> ?3",
                DB_TEXT (server), DB_TEXT (email), DB_TEXT (public_key));
}

gboolean
kassa_key_store_has_legacy_account (KassaDb *db, const char *email)
{
  return kassa_db_get_int (db, "SELECT 1 FROM legacy_accounts WHERE email = ?", DB_TEXT (email)) != 0;
}

void
kassa_key_store_forget_legacy_account (KassaTransaction *transaction, const char *email)
{
  kassa_db_run (transaction->db, "DELETE FROM legacy_accounts WHERE email = ?", DB_TEXT (email));
}
