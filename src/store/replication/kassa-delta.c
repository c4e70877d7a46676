#include "store/replication/kassa-delta.h"

#include "model/kassa-error.h"
#include "store/book/kassa-history-log.h"
#include "store/book/kassa-sync-state.h"
#include "store/index/kassa-posting-blocks.h"
#include "store/matching/kassa-matching.h"
#include "store/replication/kassa-packs.h"
#include "store/replication/kassa-rebase.h"
#include "store/replication/kassa-recovery.h"
#include "store/replication/kassa-retractions.h"
#include "store/schedules/kassa-schedules-match.h"

#include <glib/gi18n.h>

#define HISTORY_TYPE "history"
/* Most versions have one booking, and a page has 1,000. */
#define RECENT_VERSION_COUNT 500
#define NOT_AUTHENTIC N_ ("It was altered or damaged on the server, so it has not been applied.")
static const char *const server_types[] = { KASSA_PACK_TYPE, HISTORY_TYPE, KASSA_TOMBSTONE_TYPE };
#define N_PULLED_TYPES (KASSA_N_RECORD_TYPES + (int) G_N_ELEMENTS (server_types))
#define UNPULLED_OWN_VERSIONS                                                                                \
  "own_versions WHERE scope = ?1 AND version > (SELECT pulled_version FROM scopes WHERE scope = ?1)"

/* What the server says about a record, or about all bookings of a pack. */
typedef struct
{
  JsonObject *object;
  gint64 version;
  gboolean deleted;
  KassaId created_by;
  gint64 created_at;
} Envelope;

static const char *
get_pulled_type (int index)
{
  return index < KASSA_N_RECORD_TYPES ? kassa_record_type_get_name (index)
                                      : server_types[index - KASSA_N_RECORD_TYPES];
}

void
kassa_delta_select_scope (KassaTransaction *transaction, KassaScope scope)
{
  transaction->sync_scope = scope;
}

char *
kassa_delta_print_head (KassaTransaction *transaction)
{
  return kassa_db_dup_text (transaction->db,
                            "SELECT iif (head_token IS NULL, 'null', json_object ('version', "
                            "head_version, 'token', head_token)) FROM scopes WHERE scope = ?",
                            DB_INT (transaction->sync_scope));
}

void
kassa_delta_store_head (KassaTransaction *transaction, JsonObject *head)
{
  kassa_db_run (transaction->db,
                "UPDATE scopes SET head_version = ?1, head_token = ?2 WHERE head_version < ?1 AND scope = ?3",
                DB_INT (kassa_json_get_int (head, "version")),
                DB_TEXT (kassa_json_get_string (head, "token")), DB_INT (transaction->sync_scope));
}

gboolean
kassa_delta_has_version (KassaDb *db, KassaScope scope, gint64 version)
{
  return version > 0
         && kassa_db_get_int (
             db, "SELECT ?2 = pulled_version OR (?1, ?2) IN own_versions FROM scopes WHERE scope = ?1",
             DB_INT (scope), DB_INT (version));
}

gboolean
kassa_delta_is_current (KassaDb *db, KassaScope scope, gint64 head)
{
  return kassa_db_get_int (db,
                           "SELECT ?2 - pulled_version = (SELECT count (*) FROM " UNPULLED_OWN_VERSIONS
                           ") FROM scopes WHERE scope = ?1",
                           DB_INT (scope), DB_INT (head));
}

char *
kassa_delta_print_request (KassaTransaction *transaction)
{
  KassaDb *db = transaction->db;
  g_autofree char *head = kassa_delta_print_head (transaction);
  g_autofree char *own = kassa_db_dup_text (
      db, "SELECT json_group_array (version) FROM " UNPULLED_OWN_VERSIONS, DB_INT (transaction->sync_scope));
  GString *request = g_string_new (NULL);

  g_string_printf (request, "\"head\":%s,\"own\":%s,\"cursors\":{", head, own);
  for (int i = 0; i < N_PULLED_TYPES; i++)
    {
      g_autofree char *cursor = kassa_db_dup_text (
          db, "SELECT json_object ('version', version, 'id', id) FROM cursors WHERE scope = ? AND type = ?",
          DB_INT (transaction->sync_scope), DB_TEXT (get_pulled_type (i)));

      g_string_append_printf (request, "%s\"%s\":%s", i > 0 ? "," : "", get_pulled_type (i),
                              cursor ? cursor : "null");
    }
  g_string_append_c (request, '}');
  return g_string_free_and_steal (request);
}

static void
keep_raw (KassaTransaction *transaction, const char *type, const char *id, JsonObject *envelope,
          JsonObject *fields, const char *reason)
{
  g_autoptr (JsonObject) sent = kassa_json_merge (envelope, NULL);

  kassa_json_set_string (sent, "type", type);
  kassa_json_set_string (sent, "id", id);
  json_object_set_object_member (sent, "fields", fields ? json_object_ref (fields) : NULL);

  g_autofree char *raw = kassa_json_print (sent);
  kassa_db_run (transaction->db, "REPLACE INTO unreadable VALUES (?, ?, ?, ?, ?)", DB_TEXT (type),
                DB_TEXT (id), DB_TEXT (raw), DB_TEXT (reason), DB_INT (transaction->sync_scope));
  transaction->has_unreadable = TRUE;
  transaction->topics |= KASSA_TOPIC_UNREADABLE;
}

static void
forget_raw (KassaTransaction *transaction, const char *type, const char *id)
{
  kassa_db_run (transaction->db, "DELETE FROM unreadable WHERE type = ? AND id = ?", DB_TEXT (type),
                DB_TEXT (id));
  if (sqlite3_changes (kassa_db_get_handle (transaction->db)) > 0)
    transaction->topics |= KASSA_TOPIC_UNREADABLE;
}

static Envelope
read_envelope (JsonObject *sent)
{
  return (Envelope){ sent, kassa_json_get_int (sent, "version"), kassa_json_get_boolean (sent, "deleted"),
                     kassa_id_from_string (kassa_json_get_string (sent, "created_by")),
                     kassa_json_get_int (sent, "created_at") };
}

static gboolean
store_fields (KassaTransaction *transaction, KassaRecordType type, const char *id, JsonObject *fields,
              const Envelope *envelope)
{
  const char *type_name = kassa_record_type_get_name (type);
  gint64 version = envelope->version;
  gboolean deleted = envelope->deleted;
  g_autoptr (GError) invalid = NULL;

  transaction->from_server = TRUE;
  if (!kassa_id_is_valid (id)
      || (transaction->sync_scope == KASSA_SCOPE_PRIVATE
          && kassa_record_type_has_flag (type, KASSA_RECORD_COMMON)))
    return FALSE;

  g_autoptr (KassaRecord) record = kassa_record_load_stored (transaction->db, type, id);
  gboolean is_in_other_scope = record && kassa_record_get_scope (record) != transaction->sync_scope;
  if (record && !is_in_other_scope && version < record->version)
    return FALSE;

  gboolean valid = fields && kassa_record_type_validate (type, fields, &invalid);
  if (!valid && !deleted)
    {
      /* The codec removes the fields of a record that fails authentication. */
      keep_raw (transaction, type_name, id, envelope->object, fields,
                invalid ? invalid->message : _ (NOT_AUTHENTIC));
      return TRUE;
    }
  if (transaction->has_unreadable)
    forget_raw (transaction, type_name, id);

  /* A tombstone has no fields, and a deleted record needs none that can be read. */
  if (!valid && (!record || is_in_other_scope))
    return FALSE;

  /* The server book decides the scope, whatever the fields say. */
  g_autoptr (JsonObject) scoped =
      kassa_scope_assign (valid ? fields : record->fields, transaction->sync_scope);
  fields = scoped;
  if (is_in_other_scope
      && !kassa_retractions_compare_copy (
          transaction, record, &(KassaRemoteRecord){ fields, deleted, version, envelope->created_by }))
    return FALSE;
  if (!record)
    record = kassa_record_new (type, id);

  gboolean news = version > record->version, was_known = record->server_fields != NULL;
  /* Unpacking gives a booking a new version and nothing else. */
  gboolean is_same = was_known && record->version > 0 && deleted == record->server_deleted
                     && json_object_equal (record->server_fields, fields);

  kassa_recovery_compare (transaction, record, fields, deleted);
  if (news && transaction->read_only && transaction->sync_scope == KASSA_SCOPE_HOUSEHOLD)
    kassa_recovery_update_viewer_entries (transaction, record, fields);
  json_object_ref (fields);
  g_clear_pointer (&record->server_fields, json_object_unref);
  record->server_fields = fields;
  record->server_deleted = deleted;
  record->version = version;
  record->created_by = envelope->created_by;
  record->created_at = envelope->created_at;
  kassa_rebase_apply_pulled (transaction, record, was_known);
  return news && !is_same && !kassa_record_type_has_flag (type, KASSA_RECORD_SERVER_OWNED);
}

gboolean
kassa_delta_store_record (KassaTransaction *transaction, JsonObject *sent)
{
  Envelope envelope = read_envelope (sent);
  KassaRecordType type;

  return kassa_record_type_from_name (kassa_json_get_string (sent, "type"), &type)
         && store_fields (transaction, type, kassa_json_get_string (sent, "id"),
                          kassa_json_get_object (sent, "fields"), &envelope);
}

static guint
store_pack (KassaTransaction *transaction, JsonObject *pack, JsonObject *bookings)
{
  const char *pack_id = kassa_json_get_string (pack, "id");
  Envelope envelope = read_envelope (pack);
  guint n_news = 0;

  if (!kassa_id_is_valid (pack_id))
    return 0;
  if (!bookings)
    {
      keep_raw (transaction, KASSA_PACK_TYPE, pack_id, pack, NULL, _ (NOT_AUTHENTIC));
      return 1;
    }
  if (transaction->has_unreadable)
    forget_raw (transaction, KASSA_PACK_TYPE, pack_id);
  KASSA_JSON_FOREACH (bookings, id, fields)
    n_news +=
        store_fields (transaction, KASSA_RECORD_BOOKING, id,
                      JSON_NODE_HOLDS_OBJECT (fields) ? json_node_get_object (fields) : NULL, &envelope);
  return n_news;
}

typedef struct
{
  JsonObject *pack;
  JsonObject *stored_bookings; /* of an earlier pack, to be freed */
} ParseJob;

static gpointer
run_parse_job (gpointer data)
{
  ParseJob *job = data;

  g_clear_pointer (&job->stored_bookings, json_object_unref);
  return kassa_pack_parse_bookings (job->pack);
}

/* While one pack is stored, a thread frees the previous one and parses the next. Parsing a whole page ahead
 * would overflow the processor's cache. */
static guint
store_packs (KassaTransaction *transaction, JsonArray *packs)
{
  ParseJob job = { NULL };
  JsonObject *bookings = kassa_pack_parse_bookings (kassa_json_array_get_object (packs, 0));
  guint n_news = 0;

  for (guint i = 0; i < kassa_json_array_length (packs); i++)
    {
      job.pack = kassa_json_array_get_object (packs, i + 1);

      GThread *parser = g_thread_new ("kassa-parse", run_parse_job, &job);
      n_news += store_pack (transaction, kassa_json_array_get_object (packs, i), bookings);

      JsonObject *next_bookings = g_thread_join (parser);
      job.stored_bookings = bookings;
      bookings = next_bookings;
    }
  g_clear_pointer (&job.stored_bookings, json_object_unref);
  return n_news;
}

void
kassa_delta_retry_unreadable (KassaTransaction *transaction)
{
  g_autoptr (GPtrArray) kept = g_ptr_array_new_with_free_func ((GDestroyNotify) json_object_unref);
  g_autoptr (KassaQuery) query = kassa_db_query (
      transaction->db, "SELECT raw FROM unreadable WHERE scope = ?", DB_INT (transaction->sync_scope));

  while (kassa_query_next (query))
    g_ptr_array_add (kept, kassa_record_parse_column (transaction->db, query, 0));
  for (guint i = 0; i < kept->len; i++)
    kassa_delta_store_record (transaction, kept->pdata[i]);
}

static void
store_history_entry (KassaTransaction *transaction, JsonObject *sent)
{
  if (kassa_json_get_object (sent, "fields"))
    kassa_history_store_pulled (transaction, sent);
  else if (kassa_json_get_string (sent, "type") && kassa_id_is_valid (kassa_json_get_string (sent, "id")))
    keep_raw (transaction, kassa_json_get_string (sent, "type"), kassa_json_get_string (sent, "id"), sent,
              NULL,
              _ ("It was altered or damaged on the server, so it is left out. No figure depends on it."));
}

static guint
store_records (KassaTransaction *transaction, const char *type, JsonArray *records)
{
  guint n_news = 0;

  if (g_str_equal (type, KASSA_PACK_TYPE))
    return store_packs (transaction, records);
  for (guint i = 0; i < kassa_json_array_length (records); i++)
    if (g_str_equal (type, HISTORY_TYPE))
      store_history_entry (transaction, kassa_json_array_get_object (records, i));
    else if (g_str_equal (type, KASSA_TOMBSTONE_TYPE))
      kassa_tombstones_store (transaction, kassa_json_array_get_object (records, i));
    else
      n_news += kassa_delta_store_record (transaction, kassa_json_array_get_object (records, i));
  return n_news;
}

static JsonObject *
get_booking_delta (JsonObject *page)
{
  return kassa_json_get_object (kassa_json_get_object (page, "types"),
                                kassa_record_type_get_name (KASSA_RECORD_BOOKING));
}

char *
kassa_delta_print_recent_request (KassaTransaction *transaction, JsonObject *page)
{
  gint64 first_version =
      kassa_json_get_int (kassa_json_get_object (page, "head"), "version") - RECENT_VERSION_COUNT;

  if (kassa_sync_state_get_stage (transaction->db) != KASSA_STAGE_DOWNLOADING
      || first_version
             <= kassa_json_get_int (kassa_json_get_object (get_booking_delta (page), "cursor"), "version"))
    return NULL;

  g_autofree char *head = kassa_delta_print_head (transaction);
  return g_strdup_printf ("\"head\":%s,\"cursors\":{\"booking\":{\"version\":%" G_GINT64_FORMAT
                          ",\"id\":\"00000000-0000-0000-0000-000000000000\"}}",
                          head, first_version);
}

guint
kassa_delta_store_recent_bookings (KassaTransaction *transaction, JsonObject *page)
{
  kassa_delta_store_head (transaction, kassa_json_get_object (page, "head"));
  kassa_posting_blocks_defer_packing (transaction, TRUE);
  return store_records (transaction, kassa_record_type_get_name (KASSA_RECORD_BOOKING),
                        kassa_json_get_array (get_booking_delta (page), "upserts"));
}

static void
finish_pull (KassaTransaction *transaction, JsonObject *page)
{
  KassaDb *db = transaction->db;
  KassaStage stage = kassa_sync_state_get_stage (db);
  gint64 head = kassa_json_get_int (kassa_json_get_object (page, "head"), "version");
  gboolean uploaded = kassa_json_get_boolean (page, "uploaded");
  gboolean owner = kassa_role_from_string (kassa_json_get_string (page, "role")) == KASSA_ROLE_OWNER;

  /* A version outlives the pull that passes it, because its echo may come later. */
  kassa_db_run (
      db,
      "DELETE FROM own_versions WHERE scope = ?1 AND version <= (SELECT pulled_version FROM scopes WHERE scope = ?1)",
      DB_INT (transaction->sync_scope));
  kassa_db_run (db, "UPDATE scopes SET pulled_version = ?1 WHERE pulled_version <> ?1 AND scope = ?2",
                DB_INT (head), DB_INT (transaction->sync_scope));

  if (transaction->sync_scope == KASSA_SCOPE_PRIVATE)
    {
      if (kassa_sync_state_is_recovering (db, KASSA_SCOPE_PRIVATE))
        kassa_recovery_finish (transaction);
    }
  /* If the backup was made during the first upload, the owner is the one to finish it. */
  else if (stage == KASSA_STAGE_RECOVERING && (uploaded || owner))
    {
      kassa_recovery_finish (transaction);
      kassa_sync_state_set_stage (transaction, uploaded ? KASSA_STAGE_LIVE : KASSA_STAGE_UPLOADING);
    }
  else if (stage == KASSA_STAGE_DOWNLOADING && uploaded)
    kassa_sync_state_set_stage (transaction, KASSA_STAGE_LIVE);

  kassa_matching_after_pull (transaction, kassa_match_schedules_run);
}

gboolean
kassa_delta_store_cursors (KassaTransaction *transaction, JsonObject *page, GError **error)
{
  JsonObject *types = kassa_json_get_object (page, "types");

  if (!types)
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("The server’s answer does not fit what was sent"));

  if (transaction->sync_scope == KASSA_SCOPE_HOUSEHOLD)
    {
      kassa_sync_state_set_ended (transaction, NULL);
      kassa_sync_state_set_role (transaction, kassa_role_from_string (kassa_json_get_string (page, "role")));
    }
  kassa_delta_store_head (transaction, kassa_json_get_object (page, "head"));
  for (int i = 0; i < N_PULLED_TYPES; i++)
    {
      const char *type = get_pulled_type (i);
      JsonObject *cursor = kassa_json_get_object (kassa_json_get_object (types, type), "cursor");

      if (kassa_json_get_string (cursor, "id"))
        kassa_db_run (transaction->db,
                      "INSERT INTO cursors VALUES (?4, ?1, ?2, ?3)"
                      " ON CONFLICT DO UPDATE SET version = ?2, id = ?3 WHERE (version, id) <> (?2, ?3)",
                      DB_TEXT (type), DB_INT (kassa_json_get_int (cursor, "version")),
                      DB_TEXT (kassa_json_get_string (cursor, "id")), DB_INT (transaction->sync_scope));
    }
  return TRUE;
}

guint
kassa_delta_store_records (KassaTransaction *transaction, JsonObject *page)
{
  guint n_news = 0;

  for (int i = 0; i < N_PULLED_TYPES; i++)
    {
      const char *type = get_pulled_type (i);
      JsonObject *delta = kassa_json_get_object (kassa_json_get_object (page, "types"), type);

      n_news += store_records (transaction, type, kassa_json_get_array (delta, "upserts"));
      n_news += store_records (transaction, type, kassa_json_get_array (delta, "deletes"));
    }

  gboolean has_more = kassa_json_get_boolean (page, "more");
  kassa_posting_blocks_defer_packing (transaction, has_more);
  if (!has_more)
    finish_pull (transaction, page);
  return n_news;
}
