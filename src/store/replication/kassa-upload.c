#include "store/replication/kassa-upload.h"

#include "store/book/kassa-settings.h"
#include "store/book/kassa-sync-state.h"
#include "store/book/kassa-transaction-private.h"
#include "store/organize/kassa-unused-names.h"

void
kassa_upload_describe (KassaTransaction *transaction)
{
  g_autoptr (KassaRecord) record = kassa_settings_load (transaction->db);

  if (!record)
    return;

  g_autoptr (JsonObject) fields = kassa_json_merge (record->fields, NULL);
  JsonObject *upload = json_object_new ();
  JsonObject *before = kassa_json_get_object (record->fields, KASSA_KEY (book, upload));
  const char *previous = kassa_json_get_string (before, "id");

  kassa_json_set_string (upload, "id", kassa_id_new ().text);
  if (previous)
    {
      kassa_json_set_string (upload, "follows", previous);
      json_object_set_int_member (
          upload, "through",
          kassa_db_get_int (transaction->db, "SELECT pulled_version FROM scopes WHERE scope = 0"));
    }
  json_object_set_object_member (fields, KASSA_KEY (book, upload), upload);
  /* A recovery uploads these. */
  if (record->server_fields)
    json_object_set_object_member (record->server_fields, KASSA_KEY (book, upload), json_object_ref (upload));
  kassa_transaction_store (transaction, record, fields, FALSE);
}

/* Fills the temporary table `used` with the keys that the household's records refer to. */
static void
withhold_unused_names (KassaTransaction *transaction)
{
  g_autoptr (GHashTable) used = kassa_names_list_used (transaction->db);
  GHashTableIter iter;
  const KassaKey *key;

  kassa_names_withhold_unused (transaction, used);
  kassa_db_run_script (transaction->db, "CREATE TEMP TABLE used (key INTEGER PRIMARY KEY)");
  g_hash_table_iter_init (&iter, used);
  while (g_hash_table_iter_next (&iter, (gpointer *) &key, NULL))
    kassa_db_run (transaction->db, "INSERT INTO used SELECT key FROM names WHERE key = ?", DB_INT (*key));
}

void
kassa_upload_start (KassaTransaction *transaction, gboolean merging)
{
  KassaDb *db = transaction->db;

  if (!kassa_sync_state_is_active (db) && transaction->shared)
    kassa_sync_state_forget_household_server (transaction);

  /* A book that moves takes along the trash that its members know, or their copies would bring it back. */
  kassa_db_run_script (
      db,
      "CREATE TEMP TABLE known AS SELECT row FROM records WHERE on_server AND type <> 'member' AND scope = 0");
  kassa_upload_describe (transaction);
  kassa_sync_state_forget_household_server (transaction);
  /* The private scope goes on queueing its changes. */
  transaction->shared = TRUE;
  /* Any other trash stays here, and its deletes follow if the records turn up. A derived ID may turn up on
   * another server because someone makes it anew, so only a booking that was deleted by hand waits for that.
   */
  kassa_db_run (
      db,
      "DELETE FROM withheld_deletes WHERE NOT EXISTS (SELECT 1 FROM records WHERE row = record AND deleted"
      "  AND row NOT IN known AND iif (?1, NOT delivered, substr (id, 15, 1) <> '5'"
      "    OR (type = 'booking' AND fields ->> '" KASSA_FIELD_WITHDRAWN "' IS NULL)))",
      DB_INT (merging));
  withhold_unused_names (transaction);
  /* Bookings go last, and the newest month first. */
  kassa_db_run_script (
      db,
      "INSERT INTO queue_items (key, record, creates, changes, seen, deleted)"
      "  SELECT kassa_new_id (), row, 1, iif (type = 'booking' AND NOT instr (fields, '" KASSA_FIELD_SCOPE_VERSION
      "'), 'null', fields),"
      "    '{}', nullif (deleted, 0) FROM records"
      "  WHERE scope = 0 AND (row IN known OR ((NOT deleted OR key IN used) AND key NOT IN (SELECT a.key FROM attachments a"
      "    CROSS JOIN records b ON b.key = a.booking WHERE b.deleted))) "
      "  ORDER BY iif (type = 'booking', substr (fields, instr (fields, '\"date\":') + 8, 7), 'name') DESC, row;"
      "DROP TABLE used; DROP TABLE known");
  /* The server ignores the create of a derived ID that it has, so the values follow as an edit. */
  if (merging)
    kassa_db_run (db, "INSERT INTO queue_items (key, record, creates, changes, seen)"
                      " SELECT kassa_new_id (), row, 0, fields, '{}' FROM records"
                      " WHERE scope = 0 AND NOT deleted AND substr (id, 15, 1) = '5'");
  kassa_sync_state_set_stage (transaction, KASSA_STAGE_UPLOADING);
  kassa_sync_state_set_role (transaction, KASSA_ROLE_OWNER);
}
