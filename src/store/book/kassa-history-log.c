#include "store/book/kassa-history-log.h"

void
kassa_history_note_change (KassaTransaction *transaction, const KassaRecord *record, JsonObject *old,
                           const KassaChange *change)
{
  g_autoptr (JsonObject) entry = json_object_new ();

  kassa_json_set_string (entry, "type", kassa_record_type_get_name (record->type));
  kassa_json_set_string (entry, "record", record->id.text);
  json_object_set_object_member (entry, "old", json_object_ref (old));
  json_object_set_object_member (entry, "new", json_object_ref (change->set));
  if (change->move != KASSA_TRASH_UNCHANGED)
    json_object_set_boolean_member (entry, "deleted", change->move == KASSA_TRASH_DELETE);
  /* The entry stays private when its record is shared. */
  if (kassa_record_get_scope (record) == KASSA_SCOPE_PRIVATE)
    json_object_set_boolean_member (entry, KASSA_FIELD_PRIVATE, TRUE);

  g_autofree char *printed = kassa_json_print (entry);
  kassa_db_run (transaction->db, "INSERT INTO history (record, at, change) VALUES (?, unixepoch (), ?)",
                DB_KEY (record->id.text), DB_TEXT (printed));
  transaction->topics |= KASSA_TOPIC_HISTORY;
}

void
kassa_history_store_pulled (KassaTransaction *transaction, JsonObject *sent)
{
  JsonObject *change = kassa_json_get_object (sent, "fields");

  if (!change)
    return;

  kassa_db_run (transaction->db,
                "INSERT INTO pulled_entries (scope, key, version) SELECT ?1, ?2, ?3 WHERE ?2 IS NOT NULL"
                " ON CONFLICT DO UPDATE SET version = ?3",
                DB_INT (transaction->sync_scope), DB_TEXT (kassa_json_get_string (sent, "id")),
                DB_INT (kassa_json_get_int (sent, "version")));

  /* A change made here has its row already; it comes back if the answer to its push was lost. */
  g_autoptr (JsonObject) entry = kassa_scope_assign (change, transaction->sync_scope);
  g_autofree char *printed = kassa_json_print (entry);
  kassa_db_run (
      transaction->db,
      "INSERT OR IGNORE INTO history SELECT ?1, ?2, ?3, ?4, ?5"
      " WHERE NOT EXISTS (SELECT 1 FROM sent_items WHERE key = ?1 AND NOT creates) AND NOT EXISTS"
      " (SELECT 1 FROM records r CROSS JOIN queue_items q ON record = row WHERE r.key = ?2 AND q.key = ?1)",
      DB_TEXT (kassa_json_get_string (sent, "id")), DB_KEY (kassa_json_get_string (change, "record")),
      DB_TEXT (kassa_json_get_string (sent, "created_by")), DB_INT (kassa_json_get_int (sent, "created_at")),
      DB_TEXT (printed));
  transaction->topics |= KASSA_TOPIC_HISTORY;
}
