#include "store/book/kassa-sync-state.h"

#include "store/book/kassa-transaction-state.h"

#include <glib/gi18n.h>

static const char *const stage_names[] = {
  [KASSA_STAGE_PRIVATE] = "private",
  [KASSA_STAGE_UPLOADING] = "uploading",
  [KASSA_STAGE_DOWNLOADING] = "downloading",
  [KASSA_STAGE_RECOVERING] = "recovering",
  [KASSA_STAGE_LIVE] = "live",
};

static const char *const role_names[] = {
  [KASSA_ROLE_OWNER] = "owner",
  [KASSA_ROLE_EDITOR] = "editor",
  [KASSA_ROLE_VIEWER] = "viewer",
};

const char *
kassa_role_to_string (KassaRole role)
{
  return role_names[role];
}

const char *
kassa_role_describe (KassaRole role)
{
  return role == KASSA_ROLE_OWNER ? _ ("Owner") : role == KASSA_ROLE_EDITOR ? _ ("Editor") : _ ("Viewer");
}

KassaRole
kassa_role_from_string (const char *text)
{
  KassaRole role = KASSA_ROLE_OWNER;

  while (role < KASSA_ROLE_VIEWER && g_strcmp0 (role_names[role], text) != 0)
    role++;
  return role;
}

void
kassa_server_copy (KassaServer *self, const KassaServer *other)
{
  g_set_str (&self->url, other->url);
  g_set_str (&self->api_key, other->api_key);
  g_set_str (&self->fingerprint, other->fingerprint);
}

void
kassa_server_clear (KassaServer *self)
{
  kassa_server_copy (self, &(KassaServer){ NULL });
}

KassaStage
kassa_sync_state_get_stage (KassaDb *db)
{
  g_autofree char *name = kassa_db_dup_text (db, "SELECT stage FROM book");
  KassaStage stage = KASSA_STAGE_LIVE;

  while (stage > KASSA_STAGE_PRIVATE && g_strcmp0 (stage_names[stage], name) != 0)
    stage--;
  return stage;
}

KassaSyncState *
kassa_sync_state_load (KassaDb *db)
{
  KassaSyncState *self = g_new0 (KassaSyncState, 1);
  g_autoptr (KassaQuery) query = kassa_db_query (
      db,
      "SELECT server, api_key, fingerprint, email, user, coalesce (role, 'owner'), ended, (SELECT server_book FROM scopes WHERE scope = 1) FROM book");

  if (kassa_query_next (query))
    {
      self->stage = kassa_sync_state_get_stage (db);
      self->server.url = g_strdup (kassa_query_text (query, 0));
      self->server.api_key = g_strdup (kassa_query_text (query, 1));
      self->server.fingerprint = g_strdup (kassa_query_text (query, 2));
      self->email = g_strdup (kassa_query_text (query, 3));
      self->user = kassa_id_from_string (kassa_query_text (query, 4));
      self->role = kassa_role_from_string (kassa_query_text (query, 5));
      self->ended = g_strdup (kassa_query_text (query, 6));
      self->private_book = kassa_id_from_string (kassa_query_text (query, 7));
    }
  return self;
}

void
kassa_sync_state_free (KassaSyncState *self)
{
  kassa_server_clear (&self->server);
  g_free (self->email);
  g_free (self->ended);
  g_free (self);
}

gboolean
kassa_sync_state_is_active (KassaDb *db)
{
  return kassa_sync_state_get_stage (db) != KASSA_STAGE_PRIVATE;
}

gboolean
kassa_sync_state_is_incomplete (KassaDb *db)
{
  KassaStage stage = kassa_sync_state_get_stage (db);

  return stage == KASSA_STAGE_DOWNLOADING || stage == KASSA_STAGE_RECOVERING;
}

gboolean
kassa_sync_state_is_recovering (KassaDb *db, KassaScope scope)
{
  return scope == KASSA_SCOPE_HOUSEHOLD
             ? kassa_sync_state_get_stage (db) == KASSA_STAGE_RECOVERING
             : kassa_db_get_int (db, "SELECT recovering FROM scopes WHERE scope = ?", DB_INT (scope)) != 0;
}

gboolean
kassa_sync_state_is_read_only (KassaDb *db)
{
  return kassa_db_get_int (db, "SELECT role IS 'viewer' AND ended IS NULL FROM book") != 0;
}

/* A pull sets these every time, and a transaction that changes nothing costs no disk write. */
static void
note_if_changed (KassaTransaction *transaction)
{
  if (sqlite3_changes (kassa_db_get_handle (transaction->db)) > 0)
    transaction->topics |= KASSA_TOPIC_SHARING;
}

void
kassa_sync_state_set_stage (KassaTransaction *transaction, KassaStage stage)
{
  kassa_db_run (transaction->db, "UPDATE book SET stage = ?1 WHERE stage <> ?1",
                DB_TEXT (stage_names[stage]));
  note_if_changed (transaction);
  transaction->shared = stage != KASSA_STAGE_PRIVATE;
}

void
kassa_sync_state_set_server (KassaTransaction *transaction, const KassaServer *server)
{
  kassa_db_run (transaction->db, "UPDATE book SET server = ?, api_key = ?, fingerprint = ?",
                DB_TEXT (server->url), DB_TEXT (server->api_key), DB_TEXT (server->fingerprint));
  note_if_changed (transaction);
}

void
kassa_sync_state_set_user (KassaTransaction *transaction, const char *email, const char *user)
{
  kassa_db_run (transaction->db, "UPDATE book SET email = ?, user = ?", DB_TEXT (email), DB_TEXT (user));
  note_if_changed (transaction);
}

void
kassa_sync_state_set_role (KassaTransaction *transaction, KassaRole role)
{
  kassa_db_run (transaction->db, "UPDATE book SET role = ?1 WHERE role IS NOT ?1",
                DB_TEXT (role_names[role]));
  note_if_changed (transaction);
  transaction->read_only = kassa_sync_state_is_read_only (transaction->db);
}

void
kassa_sync_state_set_ended (KassaTransaction *transaction, const char *reason)
{
  kassa_db_run (transaction->db, "UPDATE book SET ended = ?1 WHERE ended IS NOT ?1", DB_TEXT (reason));
  note_if_changed (transaction);
}

void
kassa_sync_state_set_private_book (KassaTransaction *transaction, const char *id)
{
  kassa_db_run (transaction->db,
                "UPDATE scopes SET server_book = ?1 WHERE scope = 1 AND server_book IS NOT ?1", DB_TEXT (id));
  note_if_changed (transaction);
}

void
kassa_sync_state_start_download (KassaTransaction *transaction, const char *name)
{
  kassa_db_run (transaction->db, "UPDATE book SET announced_name = ?", DB_TEXT (name));
  kassa_sync_state_set_stage (transaction, KASSA_STAGE_DOWNLOADING);
}

void
kassa_sync_state_stop (KassaTransaction *transaction)
{
  /* Former members stay, deleted, so that the history can still name them. */
  kassa_db_run_script (transaction->db,
                       "UPDATE records SET deleted = 1, version = 0, on_server = 0 WHERE type = 'member';"
                       "DELETE FROM cursors WHERE type = 'member';"
                       "UPDATE book SET role = NULL, ended = NULL, "
                       " suspended_stage = iif (stage = 'private', suspended_stage, stage)");
  kassa_sync_state_set_stage (transaction, KASSA_STAGE_PRIVATE);
  transaction->shared = TRUE;
  transaction->read_only = FALSE;
  transaction->topics = ~(KassaTopics) 0;
}

gboolean
kassa_sync_state_resume (KassaTransaction *transaction)
{
  if (!kassa_db_get_int (transaction->db, "SELECT suspended_stage IS NOT NULL FROM book"))
    return FALSE;
  kassa_db_run (transaction->db, "UPDATE book SET stage = suspended_stage, suspended_stage = NULL");
  transaction->topics = ~(KassaTopics) 0;
  return TRUE;
}

#define HAS_SERVER_STATE                                                                                     \
  "(status <> 'created_locally' OR on_server OR version OR server_deleted OR server_fields NOTNULL OR type = 'member')"

gboolean
kassa_sync_state_has_server_records (KassaDb *db, KassaScope scope)
{
  return scope == KASSA_SCOPE_PRIVATE
             ? kassa_db_get_int (
                   db,
                   "SELECT 1 FROM records INDEXED BY private_records WHERE scope = 1 AND " HAS_SERVER_STATE)
             : kassa_db_get_int (db, "SELECT 1 FROM records WHERE scope = 0 AND " HAS_SERVER_STATE);
}

static void
forget_versions (KassaDb *db, KassaScope scope, gboolean has_server_records)
{
  kassa_db_run (db,
                "UPDATE scopes SET head_version = 0, head_token = NULL, pulled_version = 0 WHERE scope = ?",
                DB_INT (scope));
  if (has_server_records)
    kassa_db_run (db, "UPDATE records SET version = 0 WHERE scope = ? AND version <> 0", DB_INT (scope));
  kassa_db_run (db, "UPDATE retractions SET version = 0 WHERE scope = ?", DB_INT (scope));
  kassa_db_run (db, "DELETE FROM cursors WHERE scope = ?", DB_INT (scope));
  kassa_db_run (db, "DELETE FROM own_versions WHERE scope = ?", DB_INT (scope));
  kassa_db_run (db, "DELETE FROM tombstones WHERE scope = ?", DB_INT (scope));
  kassa_db_run (db, "DELETE FROM unreadable WHERE scope = ?", DB_INT (scope));
}

void
kassa_sync_state_forget_versions (KassaTransaction *transaction, KassaScope scope)
{
  forget_versions (transaction->db, scope, kassa_sync_state_has_server_records (transaction->db, scope));
}

static void
mark_records_local (KassaDb *db, KassaScope scope)
{
  kassa_db_run (
      db,
      "REPLACE INTO withheld_deletes SELECT row, server_deleted FROM records WHERE on_server AND type <> 'member' AND scope = ?",
      DB_INT (scope));
  /* Former members stay, deleted, so that the history can still name them. */
  kassa_db_run (
      db,
      "UPDATE records SET status = 'created_locally', on_server = 0,"
      " server_deleted = 0, server_fields = NULL, deleted = deleted OR type = 'member' WHERE scope = ? AND " HAS_SERVER_STATE,
      DB_INT (scope));
}

#define IN_SCOPE "(SELECT scope FROM records WHERE row = record) = ?"

void
kassa_sync_state_forget_scope (KassaTransaction *transaction, KassaScope scope)
{
  KassaDb *db = transaction->db;
  gboolean has_server_records = kassa_sync_state_has_server_records (db, scope);

  forget_versions (db, scope, has_server_records);
  kassa_db_run (db, "DELETE FROM queue_items WHERE " IN_SCOPE, DB_INT (scope));
  kassa_db_run (db, "DELETE FROM sent_items WHERE " IN_SCOPE, DB_INT (scope));
  kassa_db_run (db, "DELETE FROM diverged WHERE " IN_SCOPE, DB_INT (scope));
  kassa_db_run (db, "DELETE FROM retractions WHERE scope = ?", DB_INT (scope));
  kassa_db_run (db, "DELETE FROM pulled_entries WHERE scope = ?", DB_INT (scope));
  if (has_server_records)
    mark_records_local (db, scope);
  kassa_db_run (db, "UPDATE scopes SET server_book = NULL, recovering = 0, reloads_log = 0 WHERE scope = ?",
                DB_INT (scope));
  transaction->topics = ~(KassaTopics) 0;
}

void
kassa_sync_state_forget_household_server (KassaTransaction *transaction)
{
  kassa_sync_state_forget_scope (transaction, KASSA_SCOPE_HOUSEHOLD);
  kassa_db_run_script (
      transaction->db,
      "DELETE FROM match_queue; UPDATE book SET role = NULL, ended = NULL, suspended_stage = NULL");
  kassa_sync_state_set_stage (transaction, KASSA_STAGE_PRIVATE);
  transaction->read_only = FALSE;
}

void
kassa_sync_state_forget_server (KassaTransaction *transaction)
{
  kassa_sync_state_forget_scope (transaction, KASSA_SCOPE_PRIVATE);
  kassa_sync_state_forget_household_server (transaction);
}
