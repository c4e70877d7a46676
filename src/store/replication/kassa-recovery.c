#include "store/replication/kassa-recovery.h"

#include "store/book/kassa-conflict-log.h"
#include "store/book/kassa-outbox-entry.h"
#include "store/book/kassa-settings.h"
#include "store/book/kassa-sync-state.h"
#include "store/replication/kassa-lost-entries.h"
#include "store/replication/kassa-rebase.h"

/* A record that the server once had keeps version 0 until the fresh download brings it. */
#define SCOPE "(SELECT scope FROM temp.recovered)"
#define LACKING                                                                                              \
  "on_server AND version = 0 AND scope = " SCOPE                                                             \
  " AND row NOT IN (SELECT record FROM tombstones) AND (type, id) NOT IN (SELECT type, id FROM unreadable)"
#define IS_IN_SCOPE "(SELECT scope FROM records WHERE row = record) = " SCOPE
#define UNEDITED "row NOT IN (SELECT record FROM sent_items UNION SELECT record FROM queue_items)"
#define DIVERGED_RECORDS                                                                                     \
  "SELECT DISTINCT record FROM diverged CROSS JOIN records ON row = record WHERE scope = " SCOPE

static JsonObject *
get_upload (const KassaRecord *settings)
{
  return settings ? kassa_json_get_object (settings->fields, KASSA_KEY (book, upload)) : NULL;
}

char *
kassa_recovery_print_members (KassaDb *db)
{
  return kassa_db_dup_text (
      db,
      "SELECT '\"members\":' || json_group_array (json_object ('user', id, 'version', version, 'created_at', created_at,"
      "  'removed', json (iif (server_deleted, 'true', 'false'))))"
      " FROM records WHERE type = 'member' AND on_server AND (server_deleted OR fields ->> 'role' = 'viewer')");
}

/* A pull has shown that these arrived, though their answers were lost. After a restore they would be ignored,
 * which means that someone else was first, and cancels a waiting undo. */
static void
drop_applied_creates (KassaTransaction *transaction)
{
  kassa_db_run (transaction->db,
                "DELETE FROM queue_items WHERE seq > 0 AND creates AND sealed AND NOT yields AND EXISTS"
                " (SELECT 1 FROM records, book WHERE row = record AND scope = ? AND on_server AND version > 0"
                "  AND created_by = user AND substr (records.id, 15, 1) = '5')",
                DB_INT (transaction->sync_scope));
}

void
kassa_recovery_start (KassaTransaction *transaction)
{
  KassaDb *db = transaction->db;
  g_autoptr (KassaRecord) settings = kassa_settings_load (db);

  drop_applied_creates (transaction);
  kassa_lost_entries_begin (transaction);
  kassa_sync_state_forget_versions (transaction, transaction->sync_scope);
  if (transaction->sync_scope == KASSA_SCOPE_PRIVATE)
    {
      kassa_db_run (db, "UPDATE scopes SET recovering = 1 WHERE scope = 1");
      return;
    }
  kassa_db_run (db, "UPDATE book SET recovering_from = ? WHERE stage <> 'recovering'",
                DB_TEXT (kassa_json_get_string (get_upload (settings), "id")));
  kassa_sync_state_set_stage (transaction, KASSA_STAGE_RECOVERING);
}

void
kassa_recovery_start_from_backup (KassaTransaction *transaction)
{
  KassaStage stage = kassa_sync_state_get_stage (transaction->db);

  kassa_db_run (transaction->db, "UPDATE queue_items SET restored = 1, sealed = 1");
  kassa_db_run (transaction->db, "UPDATE scopes SET recovering = 1 WHERE server_book IS NOT NULL");
  if (stage != KASSA_STAGE_LIVE && stage != KASSA_STAGE_UPLOADING)
    return;
  kassa_db_run (transaction->db, "UPDATE book SET recovering_from = NULL");
  kassa_sync_state_set_stage (transaction, KASSA_STAGE_RECOVERING);
}

static void
note_diverged (KassaDb *db, const KassaRecord *record, const char *field)
{
  kassa_db_run (db, "INSERT OR IGNORE INTO diverged VALUES (?, ?)", DB_INT (record->row), DB_TEXT (field));
}

void
kassa_recovery_compare (KassaTransaction *transaction, const KassaRecord *record, JsonObject *fields,
                        gboolean deleted)
{
  if (!record->server_fields || record->version != 0)
    return;

  g_autoptr (JsonObject) differences = kassa_json_diff (record->server_fields, fields);

  KASSA_JSON_FOREACH (differences, name, value)
    note_diverged (transaction->db, record, name);
  if (record->server_deleted != deleted)
    note_diverged (transaction->db, record, KASSA_FIELD_DELETED);
}

/* Otherwise the book was uploaded anew, and the server's log starts there. */
static gboolean
is_same_upload (KassaTransaction *transaction)
{
  g_autoptr (KassaRecord) settings = kassa_settings_load (transaction->db);

  return transaction->sync_scope == KASSA_SCOPE_PRIVATE
         || kassa_db_get_int (transaction->db, "SELECT recovering_from = ? FROM book",
                              DB_TEXT (kassa_json_get_string (get_upload (settings), "id")));
}

/* If the server's upload follows the one that this device knew, the last version that it includes. Else 0. */
static gint64
get_carried_version (KassaTransaction *transaction)
{
  g_autoptr (KassaRecord) settings = kassa_settings_load (transaction->db);
  JsonObject *upload = get_upload (settings);

  return transaction->sync_scope == KASSA_SCOPE_HOUSEHOLD
                 && kassa_db_get_int (transaction->db, "SELECT recovering_from = ? FROM book",
                                      DB_TEXT (kassa_json_get_string (upload, "follows")))
             ? kassa_json_get_int (upload, "through")
             : 0;
}

/* A book that has moved was uploaded with the effect of the older entries, which the new server has no keys
 * for. */
static void
forget_carried_entries (KassaDb *db)
{
  g_autoptr (KassaRecord) settings = kassa_settings_load (db);
  JsonObject *upload = get_upload (settings);

  kassa_db_run (
      db,
      "DELETE FROM sent_items WHERE ?1 = (SELECT recovering_from FROM book)"
      " AND record IN (SELECT row FROM records WHERE scope = 0) AND (version <= ?2 OR record NOT IN (" DIVERGED_RECORDS
      "))",
      DB_TEXT (kassa_json_get_string (upload, "follows")), DB_INT (kassa_json_get_int (upload, "through")));
}

/* Takes the query, which lists rows. */
static void
trash_locally (KassaTransaction *transaction, KassaQuery *query)
{
  g_autoptr (GArray) rows = kassa_query_finish_ints (query);

  for (guint i = 0; i < rows->len; i++)
    {
      g_autoptr (KassaRecord) record =
          kassa_record_load_by_row (transaction->db, g_array_index (rows, gint64, i));

      if (!record)
        continue;
      g_clear_pointer (&record->server_fields, json_object_unref);
      record->server_deleted = FALSE;
      kassa_rebase_record (transaction, record);
    }
}

/* Returns the rows of other members' records that a viewer is to create. Like the viewer's own changes from
 * before, they become dead letters until someone who may write gives them back or answers their proposal. */
static GArray *
trash_what_cannot_be_created (KassaTransaction *transaction, gboolean resends_log)
{
  KassaDbValue is_viewer = DB_INT (transaction->read_only);

  trash_locally (transaction, kassa_db_query (transaction->db,
                                              "SELECT row FROM records WHERE " LACKING
                                              " AND (type = 'member' OR (" UNEDITED
                                              " AND ((type = 'proposal' AND NOT deleted)"
                                              " OR (? AND (NOT ? OR type IN ('conflict', 'proposal')"
                                              " OR (deleted AND type = 'attachment'))))))",
                                              is_viewer, DB_INT (resends_log)));
  return kassa_query_finish_ints (kassa_db_query (
      transaction->db, "SELECT row FROM records WHERE ? AND " LACKING " AND " UNEDITED, is_viewer));
}

static gboolean
was_value_replaced (KassaDb *db, const KassaRecord *record, const char *field, JsonNode *value)
{
  g_autoptr (KassaQuery) history =
      kassa_db_query (db, "SELECT change FROM history WHERE record = ?", DB_KEY (record->id.text));

  while (kassa_query_next (history))
    {
      g_autoptr (JsonObject) change = kassa_record_parse_column (db, history, 0);
      JsonObject *old = kassa_json_get_object (change, "old");

      if (old && json_object_has_member (old, field) && kassa_json_equal (kassa_json_get (old, field), value))
        return TRUE;
    }
  return FALSE;
}

/* The device that has given the record back may have known fewer of its edits. Those that it lacks stay as an
 * edit. */
static void
replace_yielding_create (KassaTransaction *transaction, const KassaRecord *record, JsonObject *given_back)
{
  KassaDb *db = transaction->db;
  g_autoptr (GArray) entries = kassa_outbox_entries_load (db, record);
  const KassaOutboxEntry *create = entries->len > 0 ? &g_array_index (entries, KassaOutboxEntry, 0) : NULL;

  if (!create || create->seq > 0 || !create->change.creates || !create->change.yields)
    return;

  gboolean deletes = create->change.move == KASSA_TRASH_DELETE;
  g_autoptr (JsonObject) differences = kassa_json_diff (given_back, create->change.set);
  g_autoptr (JsonObject) set = json_object_new ();
  g_autoptr (JsonObject) seen = json_object_new ();

  KASSA_JSON_FOREACH (differences, name, value)
    if (was_value_replaced (db, record, name, kassa_json_get (given_back, name)))
      {
        kassa_json_set (set, name, value);
        kassa_json_set (seen, name, kassa_json_get (given_back, name));
      }

  /* The edit takes the last entry's key, which names its proposal and which another device may give back. */
  g_autoptr (JsonObject) all_seen = deletes ? json_object_ref (given_back) : json_object_ref (seen);
  g_autofree char *printed_set = kassa_json_print (set), *printed_seen = kassa_json_print (all_seen);
  kassa_db_run (db,
                "DELETE FROM queue_items WHERE record = ? AND seq < 0 AND (? OR creates OR changes <> '{}')",
                DB_INT (record->row), DB_INT (json_object_get_size (set) == 0 && !deletes));
  kassa_db_run (db,
                "UPDATE queue_items SET changes = ?2, seen = ?3, deleted = nullif (?4, 0)"
                " WHERE seq = (SELECT max (seq) FROM queue_items WHERE record = ?1 AND seq < 0)",
                DB_INT (record->row), DB_TEXT (printed_set), DB_TEXT (printed_seen), DB_INT (deletes));
  if (sqlite3_changes (kassa_db_get_handle (db)) == 0 && json_object_get_size (set) > 0)
    kassa_outbox_entry_store (&(KassaOutboxEntry){ create->seq, { .set = set, .seen = seen } }, db, record);
  transaction->topics |= KASSA_TOPIC_OUTBOX;
}

void
kassa_recovery_update_viewer_entries (KassaTransaction *transaction, const KassaRecord *record,
                                      JsonObject *fields)
{
  replace_yielding_create (transaction, record, fields);
  kassa_db_run (transaction->db,
                "UPDATE queue_items SET refusals = 0 WHERE record = ? AND seq < 0 AND refusals",
                DB_INT (record->row));
  if (sqlite3_changes (kassa_db_get_handle (transaction->db)) > 0)
    transaction->topics |= KASSA_TOPIC_OUTBOX;
}

/* Negative sequence numbers put these in front of the record's pending entries. A derived ID's values also
 * follow as an edit, because another device's create may get there first. What is deleted is created deleted,
 * so that a device that has not heard of the delete cannot bring it back. */
static void
create_lacking_records (KassaDb *db)
{
  gint64 lowest =
      kassa_db_get_int (db, "SELECT min (seq) FROM (SELECT 0 AS seq UNION ALL SELECT min (seq) FROM"
                            " queue_items UNION ALL SELECT min (seq) FROM sent_items)");

  kassa_db_run (db, "DELETE FROM sent_items WHERE record IN (SELECT row FROM records WHERE " LACKING ")");
  kassa_db_run (
      db,
      "INSERT INTO queue_items (seq, key, record, creates, changes, seen, deleted)"
      " SELECT ? - 2 * row - creates, kassa_new_id (), row, creates, coalesce (server_fields, fields),"
      "   iif (server_deleted AND NOT creates, coalesce (server_fields, fields), '{}'),"
      "   nullif (server_deleted, 0)"
      " FROM records, (SELECT 1 AS creates UNION SELECT 0)"
      " WHERE " LACKING " AND (creates OR substr (id, 15, 1) = '5')",
      DB_INT (lowest));
  kassa_db_run (db, "UPDATE records SET on_server = 0, server_fields = NULL, server_deleted = 0,"
                    " status = iif (deleted, 'pending_delete', 'created_locally') WHERE " LACKING);
}

/* This device's own edits that a new upload lacks. A field that is as this device last knew it is left out:
 * someone may have sent a later value already. */
static void
resend_edits (KassaTransaction *transaction)
{
  KassaDb *db = transaction->db;
  g_autoptr (GArray) rows = kassa_query_finish_ints (kassa_db_query (db, DIVERGED_RECORDS));

  kassa_db_run (
      db, "INSERT OR IGNORE INTO queue_items (seq, key, record, creates, changes, seen, deleted, sealed)"
          " SELECT seq, key, record, 0, lost, seen, moved, 1 FROM (SELECT *,"
          "   (SELECT json_group_object (c.key, s.changes -> c.fullkey) FROM json_each (s.changes) c"
          "     WHERE (s.record, c.key) IN diverged) AS lost,"
          "   iif ((record, '" KASSA_FIELD_DELETED "') IN diverged, deleted, NULL) AS moved"
          "   FROM sent_items s WHERE NOT creates AND record IN (" DIVERGED_RECORDS "))"
          " WHERE lost <> '{}' OR moved IS NOT NULL");
  kassa_db_run (db, "DELETE FROM diverged WHERE record IN (" DIVERGED_RECORDS ")");
  for (guint i = 0; i < rows->len; i++)
    {
      g_autoptr (KassaRecord) record = kassa_record_load_by_row (db, g_array_index (rows, gint64, i));

      if (record)
        kassa_rebase_record (transaction, record);
    }
}

/* A later restore must not take them for lost. */
static void
forget_entries_of_other_logs (KassaDb *db)
{
  kassa_db_run (db, "DELETE FROM sent_items WHERE NOT creates AND " IS_IN_SCOPE " AND (" SCOPE
                    ", key) NOT IN (SELECT scope, key FROM pulled_entries WHERE version)"
                    " AND seq NOT IN (SELECT seq FROM queue_items)");
}

/* Leaves in a restored entry only what still follows from `fields`. It keeps its key, so that the server
 * ignores it if it was sent after the backup was made. Returns whether anything is left. */
static gboolean
trim_restored_entry (KassaDb *db, KassaOutboxEntry *entry, JsonObject *fields)
{
  KassaChange *change = &entry->change;
  g_autoptr (JsonObject) expected = kassa_json_merge (change->seen, change->set);
  g_autoptr (JsonObject) set = g_steal_pointer (&change->set);

  change->set = json_object_new ();
  KASSA_JSON_FOREACH (set, name, value)
    if (kassa_json_equal (kassa_json_get (change->seen, name), kassa_json_get (fields, name)))
      kassa_json_set (change->set, name, value);

  /* A delete names all that it saw, and gives way to any edit since. */
  g_autoptr (JsonObject) found = kassa_json_merge (fields, change->set);
  if (change->move == KASSA_TRASH_DELETE && !json_object_equal (expected, found))
    change->move = KASSA_TRASH_UNCHANGED;

  g_autofree char *printed = kassa_json_print (change->set);
  kassa_db_run (db, "UPDATE queue_items SET changes = ?, deleted = iif (?, NULL, deleted) WHERE seq = ?",
                DB_TEXT (printed), DB_INT (change->move == KASSA_TRASH_UNCHANGED), DB_INT (entry->seq));
  return change->move != KASSA_TRASH_UNCHANGED || json_object_get_size (change->set) > 0;
}

static void
drop_overtaken_changes (KassaTransaction *transaction, KassaRecord *record)
{
  KassaDb *db = transaction->db;
  g_autoptr (GArray) entries = kassa_outbox_entries_load (db, record);
  g_autoptr (JsonObject) fields = json_object_ref (record->server_fields);
  gboolean deleted = record->server_deleted;

  for (guint i = 0; i < entries->len; i++)
    {
      KassaOutboxEntry *entry = &g_array_index (entries, KassaOutboxEntry, i);

      if (kassa_db_get_int (db, "SELECT restored FROM queue_items WHERE seq = ?", DB_INT (entry->seq))
          && (entry->change.creates || !trim_restored_entry (db, entry, fields)))
        kassa_db_run (db, "DELETE FROM queue_items WHERE seq = ?", DB_INT (entry->seq));
      else
        kassa_change_apply (&entry->change, record->id.text, &fields, &deleted);
    }
  kassa_rebase_record (transaction, record);
}

static void
settle_restored_entries (KassaTransaction *transaction)
{
  KassaDb *db = transaction->db;
  g_autoptr (GArray) rows = kassa_query_finish_ints (kassa_db_query (
      db,
      "SELECT DISTINCT record FROM queue_items CROSS JOIN records ON row = record WHERE restored AND scope = " SCOPE));

  for (guint i = 0; i < rows->len; i++)
    {
      g_autoptr (KassaRecord) record = kassa_record_load_by_row (db, g_array_index (rows, gint64, i));

      if (record && record->server_fields)
        drop_overtaken_changes (transaction, record);
    }
  kassa_db_run (db, "UPDATE queue_items SET restored = 0 WHERE restored AND " IS_IN_SCOPE);
}

/* Those from before the book was shared have no entry yet. */
static void
queue_private_records (KassaDb *db)
{
  kassa_db_run_script (
      db,
      "INSERT INTO queue_items (key, record, creates, changes, seen, yields)"
      " SELECT kassa_new_id (), row, 1, fields, '{}', 1 FROM records INDEXED BY private_records WHERE scope = 1 AND NOT on_server AND NOT deleted"
      " AND row NOT IN (SELECT record FROM queue_items) ORDER BY type <> 'account', type = 'booking', row;"
      "UPDATE scopes SET recovering = 0");
}

void
kassa_recovery_finish (KassaTransaction *transaction)
{
  KassaDb *db = transaction->db;

  kassa_db_run (db, "CREATE TEMP TABLE IF NOT EXISTS recovered (id INTEGER PRIMARY KEY, scope INTEGER)");
  kassa_db_run (db, "REPLACE INTO recovered VALUES (1, ?)", DB_INT (transaction->sync_scope));

  gboolean has_whole_log = kassa_lost_entries_have_begun (transaction);
  gint64 carried_version = get_carried_version (transaction);
  gboolean resends_log = has_whole_log && (carried_version > 0 || is_same_upload (transaction));
  g_autoptr (GArray) yielding_rows = NULL;

  if (transaction->sync_scope == KASSA_SCOPE_HOUSEHOLD)
    {
      forget_carried_entries (db);
      yielding_rows = trash_what_cannot_be_created (transaction, resends_log);
    }
  else
    queue_private_records (db);

  if (resends_log)
    kassa_lost_entries_queue (transaction, carried_version);
  if (kassa_sync_state_has_server_records (db, transaction->sync_scope))
    create_lacking_records (db);
  for (guint i = 0; yielding_rows && i < yielding_rows->len; i++)
    kassa_db_run (db, "UPDATE queue_items SET yields = 1 WHERE record = ? AND creates",
                  DB_INT (g_array_index (yielding_rows, gint64, i)));
  resend_edits (transaction);
  if (has_whole_log)
    forget_entries_of_other_logs (db);
  kassa_lost_entries_end (transaction);
  settle_restored_entries (transaction);
  transaction->topics = ~(KassaTopics) 0;
}
