#include "store/review/kassa-proposal-requests.h"

#include "store/book/kassa-conflict-log.h"
#include "store/book/kassa-outbox-entry.h"
#include "store/book/kassa-sync-state.h"
#include "store/replication/kassa-batch.h"
#include "store/replication/kassa-rebase.h"

/* A recovery queues its entries with negative sequence numbers. An attachment is useless without its file,
 * which a viewer cannot upload. */
#define SELECT_REFUSED_RECORDS                                                                               \
  "SELECT DISTINCT record FROM queue_items CROSS JOIN records ON row = record WHERE seq < 0"                 \
  " AND reason = 'read_only' AND scope = 0 AND type NOT IN ('attachment', 'conflict', 'proposal')"
/* Of the newest entries, which keeps a proposal below the size limit of a record. */
#define MAX_LISTED_KEYS 200

gboolean
kassa_proposals_have_requests (KassaDb *db)
{
  return kassa_db_get_int (db, SELECT_REFUSED_RECORDS) != 0;
}

static KassaId
derive_proposal_id (KassaDb *db, gint64 row)
{
  g_autofree char *last_key = kassa_db_dup_text (
      db, "SELECT key FROM queue_items WHERE record = ? AND seq < 0 ORDER BY seq DESC", DB_INT (row));

  return kassa_id_derive ("proposal", last_key ? last_key : "", NULL);
}

/* "before" keeps the values that the first and the last entry of a field have replaced. */
static void
add_sources (JsonObject *proposal, const char *key, JsonObject *set, JsonObject *seen, gboolean moves)
{
  JsonObject *sources = kassa_json_get_object (proposal, KASSA_KEY (proposal, sources));
  JsonObject *before = kassa_json_get_object (proposal, KASSA_KEY (proposal, before));

  if (moves)
    kassa_json_set_string (sources, KASSA_FIELD_DELETED, key);
  KASSA_JSON_FOREACH (set, name, value)
    {
      kassa_json_set_string (sources, name, key);
      if (!seen)
        continue;
      if (!json_object_has_member (before, name))
        json_object_set_array_member (before, name, json_array_new ());

      JsonArray *values = json_object_get_array_member (before, name);
      JsonNode *replaced = kassa_json_get (seen, name);
      if (json_array_get_length (values) > 1)
        json_array_remove_element (values, 1);
      json_array_add_element (values, replaced ? json_node_copy (replaced) : json_node_new (JSON_NODE_NULL));
    }
}

/* The entries after a create are empty, since the create has their effect. The history has no key for a
 * change that was made on this device, which may therefore have set any of `fields`. */
static void
add_sources_from_history (KassaDb *db, JsonObject *proposal, const char *key, JsonObject *fields)
{
  g_autofree char *printed =
      kassa_db_dup_text (db, "SELECT change FROM history WHERE entry = ?", DB_TEXT (key));
  g_autoptr (JsonObject) change = printed ? kassa_json_parse (printed, -1) : NULL;
  JsonObject *set = kassa_json_get_object (change, "new");

  add_sources (proposal, key, set ? set : fields, kassa_json_get_object (change, "old"),
               !set || kassa_json_get (change, "deleted"));
}

static JsonObject *
create_proposal_fields (KassaDb *db, const KassaRecord *record)
{
  g_autoptr (GArray) entries = kassa_outbox_entries_load (db, record);
  gboolean creates = entries->len > 0 && g_array_index (entries, KassaOutboxEntry, 0).change.creates;
  g_autoptr (JsonObject) result =
      !creates && record->server_fields ? json_object_ref (record->server_fields) : NULL;
  gboolean is_deleted = !creates && record->server_deleted;
  g_autoptr (JsonObject) fields = json_object_new ();
  JsonObject *sources = json_object_new ();
  JsonArray *keys = json_array_new ();

  json_object_set_object_member (fields, KASSA_KEY (proposal, sources), sources);
  json_object_set_object_member (fields, KASSA_KEY (proposal, before), json_object_new ());
  for (guint i = 0; i < entries->len && g_array_index (entries, KassaOutboxEntry, i).seq < 0; i++)
    {
      const KassaOutboxEntry *entry = &g_array_index (entries, KassaOutboxEntry, i);
      const KassaChange *change = &entry->change;
      g_autofree char *key =
          kassa_db_dup_text (db, "SELECT key FROM queue_items WHERE seq = ?", DB_INT (entry->seq));

      kassa_change_apply (change, record->id.text, &result, &is_deleted);
      if (!creates)
        add_sources (fields, key, change->set, change->seen, change->move != KASSA_TRASH_UNCHANGED);
      else if (result && json_object_get_size (change->set) == 0)
        add_sources_from_history (db, fields, key, result);
      if (json_array_get_length (keys) == MAX_LISTED_KEYS)
        json_array_remove_element (keys, 0);
      json_array_add_string_element (keys, key);
    }

  JsonObject *after = kassa_json_merge (creates && !is_deleted ? result : NULL, NULL);
  KASSA_JSON_FOREACH (sources, name, key)
    if (!g_str_equal (name, KASSA_FIELD_DELETED))
      kassa_json_set (after, name, kassa_json_get (result, name));
  json_object_set_object_member (fields, KASSA_KEY (proposal, after), after);
  KASSA_SET (fields, proposal, type, kassa_record_type_get_name (record->type));
  KASSA_SET (fields, proposal, record, record->id.text);
  KASSA_SET (fields, proposal, entries, keys);
  KASSA_SET (fields, proposal, creates, creates && !is_deleted);
  KASSA_SET (fields, proposal, deletes, is_deleted);
  return kassa_json_merge (fields, NULL);
}

char *
kassa_proposals_print_request (KassaDb *db, gint64 *last_row)
{
  g_autoptr (GArray) rows = kassa_query_finish_ints (
      kassa_db_query (db, SELECT_REFUSED_RECORDS " AND record > ? ORDER BY record", DB_INT (*last_row)));
  g_autoptr (GString) entries = g_string_new (NULL);
  guint entry_count = 0;

  for (guint i = 0;
       i < rows->len && entry_count < KASSA_BATCH_MAX_ENTRIES && entries->len < KASSA_BATCH_MAX_BYTES; i++)
    {
      *last_row = g_array_index (rows, gint64, i);

      KassaId id = derive_proposal_id (db, *last_row);
      g_autoptr (KassaRecord) pulled = kassa_record_load_stored (db, KASSA_RECORD_PROPOSAL, id.text);
      g_autoptr (KassaRecord) record =
          !pulled || pulled->deleted ? kassa_record_load_by_row (db, *last_row) : NULL;

      if (!record)
        continue;

      g_autoptr (JsonObject) fields = create_proposal_fields (db, record);
      g_autofree char *printed = kassa_json_print (fields);
      g_string_append_printf (
          entries, "%s{\"key\":\"%s\",\"type\":\"proposal\",\"id\":\"%s\",\"op\":\"create\",\"set\":%s}",
          entry_count++ > 0 ? "," : "", kassa_id_new ().text, id.text, printed);
    }
  return entry_count > 0 ? g_strdup_printf ("\"entries\":[%s]", entries->str) : NULL;
}

void
kassa_proposals_store_answer (KassaTransaction *transaction, JsonObject *answer)
{
  KassaDb *db = transaction->db;
  JsonArray *records = kassa_json_get_array (answer, "records");
  g_autoptr (GHashTable) deleted_ids = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < kassa_json_array_length (records); i++)
    {
      const char *id = kassa_json_get_string (kassa_json_array_get_object (records, i), "id");

      if (id)
        g_hash_table_add (deleted_ids, (gpointer) id);
    }
  if (g_hash_table_size (deleted_ids) == 0)
    return;

  g_autoptr (GArray) rows = kassa_query_finish_ints (kassa_db_query (db, SELECT_REFUSED_RECORDS));
  for (guint i = 0; i < rows->len; i++)
    {
      gint64 row = g_array_index (rows, gint64, i);
      KassaId id = derive_proposal_id (db, row);
      g_autoptr (KassaRecord) record =
          g_hash_table_contains (deleted_ids, id.text) ? kassa_record_load_by_row (db, row) : NULL;

      if (!record)
        continue;
      kassa_db_run (db, "DELETE FROM queue_items WHERE record = ? AND seq < 0", DB_INT (row));
      kassa_rebase_record (transaction, record);
      transaction->topics |= KASSA_TOPIC_OUTBOX;
    }
}
