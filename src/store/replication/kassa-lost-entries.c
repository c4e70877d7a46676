#include "store/replication/kassa-lost-entries.h"

#include "store/book/kassa-transaction-state.h"
#include "store/replication/kassa-rebase.h"

typedef struct
{
  KassaId key;
  gboolean is_lost;
  gboolean is_own;
  KassaChange change; /* owns its objects */
} Entry;

static void
entry_clear (gpointer data)
{
  Entry *entry = data;

  g_clear_pointer (&entry->change.set, json_object_unref);
  g_clear_pointer (&entry->change.seen, json_object_unref);
}

gboolean
kassa_lost_entries_have_begun (KassaTransaction *transaction)
{
  return kassa_db_get_int (transaction->db, "SELECT reloads_log FROM scopes WHERE scope = ?",
                           DB_INT (transaction->sync_scope))
         != 0;
}

void
kassa_lost_entries_begin (KassaTransaction *transaction)
{
  KassaDbValue scope = DB_INT (transaction->sync_scope);

  kassa_db_run (transaction->db,
                "UPDATE pulled_entries SET former_version = iif (?, former_version, version), version = NULL"
                " WHERE scope = ?",
                DB_INT (kassa_lost_entries_have_begun (transaction)), scope);
  kassa_db_run (transaction->db, "UPDATE scopes SET reloads_log = 1 WHERE scope = ?", scope);
}

void
kassa_lost_entries_end (KassaTransaction *transaction)
{
  KassaDbValue scope = DB_INT (transaction->sync_scope);

  kassa_db_run (transaction->db, "DELETE FROM pulled_entries WHERE scope = ? AND version IS NULL", scope);
  kassa_db_run (transaction->db, "UPDATE scopes SET reloads_log = 0 WHERE scope = ?", scope);
}

static void
collect_known_entries (KassaDb *db, KassaScope scope, gint64 carried_version)
{
  kassa_db_run_script (
      db, "CREATE TEMP TABLE known_entries (key TEXT UNIQUE, record, version, is_lost, is_own,"
          "  changes, seen, deleted); CREATE INDEX temp.known_by_record ON known_entries (record, version)");
  kassa_db_run (
      db,
      "INSERT OR IGNORE INTO known_entries SELECT s.key, s.record, coalesce (p.former_version, s.version),"
      "  p.version IS NULL, 1, s.changes, s.seen, s.deleted"
      " FROM sent_items s CROSS JOIN records r ON r.row = s.record"
      " LEFT JOIN pulled_entries p ON (p.scope, p.key) = (?1, s.key)"
      " WHERE r.scope = ?1 AND r.on_server AND NOT s.creates ORDER BY s.seq",
      DB_INT (scope));
  kassa_db_run (
      db,
      "INSERT OR IGNORE INTO known_entries SELECT p.key, r.row, p.former_version, p.version IS NULL, 0,"
      "  h.change -> 'new', h.change -> 'old', h.change ->> 'deleted'"
      " FROM pulled_entries p CROSS JOIN history h ON h.entry = p.key"
      " CROSS JOIN records r INDEXED BY records_by_key ON r.key = h.record AND +r.type = h.change ->> 'type'"
      " WHERE p.scope = ?1 AND r.scope = ?1 AND r.on_server AND p.former_version"
      "  AND json_type (h.change, '$.new') = 'object' AND json_type (h.change, '$.old') = 'object'",
      DB_INT (scope));
  kassa_db_run (db,
                "DELETE FROM known_entries WHERE ?1 AND (version <= ?1"
                " OR record NOT IN (SELECT record FROM diverged))",
                DB_INT (carried_version));
  kassa_db_run (db, "DELETE FROM known_entries WHERE key IN (SELECT key FROM queue_items)"
                    " OR record IN (SELECT record FROM tombstones)");
  kassa_db_run (
      db,
      "DELETE FROM sent_items WHERE NOT creates AND key IN (SELECT key FROM known_entries WHERE is_lost)");
}

/* Oldest first. */
static GArray *
load_entries (KassaDb *db, gint64 row)
{
  GArray *entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  g_autoptr (KassaQuery) query = kassa_db_query (
      db,
      "SELECT key, is_lost, is_own, changes, seen, deleted FROM known_entries WHERE record = ? ORDER BY version, rowid",
      DB_INT (row));

  g_array_set_clear_func (entries, entry_clear);
  while (kassa_query_next (query))
    {
      Entry entry = { kassa_id_from_string (kassa_query_text (query, 0)), kassa_query_int (query, 1) != 0,
                      kassa_query_int (query, 2) != 0 };

      entry.change.set = kassa_record_parse_column (db, query, 3);
      entry.change.seen = kassa_record_parse_column (db, query, 4);
      entry.change.move = kassa_query_is_null (query, 5) ? KASSA_TRASH_UNCHANGED
                          : kassa_query_int (query, 5)   ? KASSA_TRASH_DELETE
                                                         : KASSA_TRASH_RESTORE;
      g_array_append_val (entries, entry);
    }
  return entries;
}

/* The server may have been given a later entry by a device that had not pulled the earlier ones. */
static void
remove_superseded_changes (GArray *entries)
{
  g_autoptr (JsonObject) superseded = json_object_new ();
  gboolean is_move_superseded = FALSE;

  for (guint i = entries->len; i-- > 0;)
    {
      Entry *entry = &g_array_index (entries, Entry, i);

      if (!entry->is_lost)
        {
          KASSA_JSON_FOREACH (entry->change.set, name, value)
            json_object_set_null_member (superseded, name);
          is_move_superseded |= entry->change.move != KASSA_TRASH_UNCHANGED;
          continue;
        }
      KASSA_JSON_FOREACH (superseded, name, value)
        json_object_remove_member (entry->change.set, name);
      if (is_move_superseded)
        entry->change.move = KASSA_TRASH_UNCHANGED;
    }
}

/* A delete names every field that its editor saw, and the history has only those that changed. The others are
 * those of the server that this device knew as they are. */
static void
complete_seen_fields (KassaDb *db, const KassaRecord *record, GArray *entries)
{
  g_autoptr (JsonObject) fields = json_object_new ();

  KASSA_JSON_FOREACH (record->server_fields, name, value)
    if (!kassa_db_get_int (db, "SELECT (?, ?) IN diverged", DB_INT (record->row), DB_TEXT (name)))
      kassa_json_set (fields, name, value);
  for (guint i = entries->len; i-- > 0;)
    {
      const Entry *entry = &g_array_index (entries, Entry, i);

      KASSA_JSON_FOREACH (entry->change.set, name, value)
        kassa_json_set (fields, name, kassa_json_get (entry->change.seen, name));
    }
  for (guint i = 0; i < entries->len; i++)
    {
      Entry *entry = &g_array_index (entries, Entry, i);

      if (!entry->is_own && entry->change.move == KASSA_TRASH_DELETE)
        {
          json_object_unref (entry->change.seen);
          entry->change.seen = kassa_json_merge (fields, NULL);
        }
      KASSA_JSON_FOREACH (entry->change.set, name, value)
        kassa_json_set (fields, name, value);
    }
}

static void
queue_entry (KassaDb *db, gint64 sequence, gint64 row, const KassaId *key, const KassaChange *change)
{
  g_autofree char *set = change ? kassa_json_print (change->set) : g_strdup ("{}");
  g_autofree char *seen = change ? kassa_json_print (change->seen) : g_strdup ("{}");

  kassa_db_run (db,
                "INSERT INTO queue_items (seq, key, record, creates, changes, seen, deleted, sealed)"
                " VALUES (?, ?, ?, 0, ?, ?, ?, 1)",
                DB_INT (sequence), DB_TEXT (key->text), DB_INT (row), DB_TEXT (set), DB_TEXT (seen),
                change && change->move != KASSA_TRASH_UNCHANGED ? DB_INT (change->move == KASSA_TRASH_DELETE)
                                                                : DB_NULL);
}

static void
queue_for_record (KassaTransaction *transaction, KassaRecord *record, gint64 *sequence)
{
  KassaDb *db = transaction->db;
  g_autoptr (GArray) entries = load_entries (db, record->row);
  /* A record that the server lacks is created with the effect of all these. They only use up their keys, so
   * that a device that knows fewer of them cannot apply them again. */
  gboolean is_lacking =
      record->version == 0
      && !kassa_db_get_int (db, "SELECT 1 FROM unreadable WHERE type = ? AND id = ?",
                            DB_TEXT (kassa_record_type_get_name (record->type)), DB_TEXT (record->id.text));

  complete_seen_fields (db, record, entries);
  remove_superseded_changes (entries);
  for (guint i = 0; i < entries->len; i++)
    {
      const Entry *entry = &g_array_index (entries, Entry, i);

      if (entry->is_lost)
        queue_entry (db, (*sequence)++, record->row, &entry->key, is_lacking ? NULL : &entry->change);
    }
  if (!is_lacking)
    kassa_rebase_record (transaction, record);
}

void
kassa_lost_entries_queue (KassaTransaction *transaction, gint64 carried_version)
{
  KassaDb *db = transaction->db;
  KassaScope scope = transaction->sync_scope;

  collect_known_entries (db, scope, carried_version);

  g_autoptr (GArray) rows = kassa_query_finish_ints (
      kassa_db_query (db, "SELECT DISTINCT record FROM known_entries WHERE is_lost"));
  /* In front of the entries that wait. */
  gint64 sequence = kassa_db_get_int (db, "SELECT min (0, coalesce ((SELECT min (seq) FROM queue_items), 0),"
                                          "  coalesce ((SELECT min (seq) FROM sent_items), 0))"
                                          " - (SELECT count (*) FROM known_entries WHERE is_lost)");

  for (guint i = 0; i < rows->len; i++)
    {
      g_autoptr (KassaRecord) record = kassa_record_load_by_row (db, g_array_index (rows, gint64, i));

      if (record && record->server_fields)
        queue_for_record (transaction, record, &sequence);
    }
  kassa_db_run (db, "DELETE FROM diverged WHERE (SELECT scope FROM records WHERE row = record) = ?",
                DB_INT (scope));
  kassa_db_run_script (db, "DROP TABLE known_entries");
}
