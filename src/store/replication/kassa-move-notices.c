#include "store/replication/kassa-move-notices.h"

#include "store/book/kassa-transaction-state.h"

#define MAX_AGE_SECONDS (90 * 24 * 3600)

void
kassa_move_notice_add (KassaTransaction *transaction)
{
  kassa_db_run (
      transaction->db,
      "INSERT INTO move_notices (server, api_key, fingerprint, email, head, moved_at)"
      " SELECT server, api_key, fingerprint, email, json_object ('version', head_version, 'token', head_token),"
      "  unixepoch () FROM book, scopes"
      " WHERE scope = 0 AND stage <> 'private' AND role = 'owner' AND ended IS NULL AND head_token IS NOT NULL");
}

KassaMoveNotice *
kassa_move_notice_load_due (KassaDb *db)
{
  g_autoptr (KassaQuery) query =
      kassa_db_query (db, "SELECT row, server, api_key, fingerprint, email, head"
                          " FROM move_notices WHERE due_at <= unixepoch () ORDER BY due_at");

  if (!kassa_query_next (query))
    return NULL;

  KassaMoveNotice *self = g_new0 (KassaMoveNotice, 1);
  self->row = kassa_query_int (query, 0);
  self->server =
      (KassaServer){ g_strdup (kassa_query_text (query, 1)), g_strdup (kassa_query_text (query, 2)),
                     g_strdup (kassa_query_text (query, 3)) };
  self->email = g_strdup (kassa_query_text (query, 4));
  self->head = g_strdup (kassa_query_text (query, 5));
  return self;
}

gboolean
kassa_move_notice_settle (KassaTransaction *transaction, gpointer notice, GError **error)
{
  const KassaMoveNotice *self = notice;

  kassa_db_run (transaction->db,
                "DELETE FROM move_notices WHERE row = ? AND (? < 0 OR moved_at < unixepoch () - ?)",
                DB_INT (self->row), DB_INT (self->retry_delay), DB_INT (MAX_AGE_SECONDS));
  kassa_db_run (transaction->db, "UPDATE move_notices SET due_at = unixepoch () + ? WHERE row = ?",
                DB_INT (self->retry_delay), DB_INT (self->row));
  return TRUE;
}

void
kassa_move_notice_free (KassaMoveNotice *self)
{
  kassa_server_clear (&self->server);
  g_free (self->email);
  g_free (self->head);
  g_free (self);
}
