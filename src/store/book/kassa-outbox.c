#include "store/book/kassa-outbox.h"

#include "store/book/kassa-outbox-entry.h"

void
kassa_outbox_add_create (KassaTransaction *transaction, const KassaRecord *record, const char *fields)
{
  kassa_db_run (
      transaction->db,
      "INSERT INTO queue_items (key, record, creates, changes, seen, yields) VALUES (kassa_new_id (), ?, 1, ?, '{}', ?)",
      DB_INT (record->row), DB_TEXT (fields), DB_INT (kassa_id_is_companion (record->id.text)));
  transaction->topics |= KASSA_TOPIC_OUTBOX;
}

static void
append_entry (KassaDb *db, GArray *entries, const KassaRecord *record, const KassaChange *change)
{
  KassaOutboxEntry entry = { .change = *change };

  json_object_ref (entry.change.set);
  json_object_ref (entry.change.seen);
  kassa_outbox_entry_store (&entry, db, record);
  g_array_append_val (entries, entry);
}

/* For a record that was deleted before it left, so that the server first hears of it now. */
static void
append_whole (KassaDb *db, GArray *entries, const KassaRecord *record, JsonObject *fields)
{
  g_autoptr (JsonObject) nothing = json_object_new ();
  KassaChange change = {
    .creates = TRUE, .set = fields, .seen = nothing, .yields = kassa_id_is_companion (record->id.text)
  };

  kassa_db_run (db, "DELETE FROM withheld_deletes WHERE record = ?", DB_INT (record->row));
  append_entry (db, entries, record, &change);
  if (change.yields || kassa_id_is_derived (record->id.text))
    {
      change.creates = change.yields = FALSE;
      change.move = KASSA_TRASH_RESTORE;
      append_entry (db, entries, record, &change);
    }
}

/* Whether the record is in the trash after its first `n_entries` entries. */
static gboolean
is_deleted_after (GArray *entries, guint n_entries, const KassaRecord *record)
{
  gboolean deleted = record->server_deleted;

  for (guint i = 0; i < n_entries; i++)
    if (g_array_index (entries, KassaOutboxEntry, i).change.move != KASSA_TRASH_UNCHANGED)
      deleted = g_array_index (entries, KassaOutboxEntry, i).change.move == KASSA_TRASH_DELETE;
  return deleted;
}

static void
fold_into_last (KassaDb *db, GArray *entries, const KassaRecord *record, const KassaChange *change)
{
  KassaOutboxEntry *last = &g_array_index (entries, KassaOutboxEntry, entries->len - 1);

  kassa_outbox_entry_fold (last, change);

  /* A restore of what the server will hold as live must not undo a delete that someone makes meanwhile. */
  if (last->change.move == KASSA_TRASH_RESTORE && !is_deleted_after (entries, entries->len - 1, record))
    last->change.move = KASSA_TRASH_UNCHANGED;

  gboolean never_left =
      last->change.creates && !record->server_fields && last->change.move == KASSA_TRASH_DELETE;
  gboolean says_nothing =
      last->change.move == KASSA_TRASH_UNCHANGED && json_object_get_size (last->change.set) == 0;

  if (never_left)
    kassa_db_run (db, "INSERT OR IGNORE INTO withheld_deletes (record) VALUES (?)", DB_INT (record->row));
  if (never_left || says_nothing)
    {
      kassa_db_run (db, "DELETE FROM queue_items WHERE seq = ?", DB_INT (last->seq));
      g_array_remove_index (entries, entries->len - 1);
    }
  else
    kassa_outbox_entry_store (last, db, record);
}

KassaStatus
kassa_outbox_add_change (KassaTransaction *transaction, const KassaRecord *record, JsonObject *fields,
                         const KassaChange *change)
{
  KassaDb *db = transaction->db;
  g_autoptr (GArray) entries = kassa_outbox_entries_load (db, record);

  /* A change that cannot be folded into a dead letter would otherwise wait behind it. */
  if (entries->len > 0 && g_array_index (entries, KassaOutboxEntry, 0).refusals > 0)
    {
      g_array_index (entries, KassaOutboxEntry, 0).refusals = 0;
      kassa_db_run (db, "UPDATE queue_items SET refusals = 0 WHERE record = ?", DB_INT (record->row));
    }

  if (entries->len == 0 && !record->server_fields)
    append_whole (db, entries, record, fields);
  else if (entries->len > 0
           && kassa_outbox_entry_is_open (&g_array_index (entries, KassaOutboxEntry, entries->len - 1),
                                          record))
    fold_into_last (db, entries, record, change);
  else
    append_entry (db, entries, record, change);

  transaction->topics |= KASSA_TOPIC_OUTBOX;
  return kassa_outbox_entries_get_status (entries, record);
}

gboolean
kassa_outbox_may_have_sent (KassaDb *db, const KassaRecord *record)
{
  return record->server_fields
         || kassa_db_get_int (db, "SELECT 1 FROM queue_items WHERE record = ? AND sealed",
                              DB_INT (record->row));
}

void
kassa_outbox_forget_record (KassaTransaction *transaction, KassaRecord *record)
{
  KassaDb *db = transaction->db;

  kassa_db_run (db, "DELETE FROM queue_items WHERE record = ?", DB_INT (record->row));
  kassa_db_run (db, "DELETE FROM withheld_deletes WHERE record = ?", DB_INT (record->row));
  kassa_db_run (db, "DELETE FROM diverged WHERE record = ?", DB_INT (record->row));
  kassa_db_run (db, "DELETE FROM retractions WHERE record = ?", DB_INT (record->row));
  if (record->server_fields)
    kassa_db_run (db, "DELETE FROM sent_items WHERE record = ? AND NOT creates", DB_INT (record->row));
  g_clear_pointer (&record->server_fields, json_object_unref);
  record->server_deleted = FALSE;
  record->version = 0;
  record->status = KASSA_STATUS_CREATED_LOCALLY;
  transaction->topics |= KASSA_TOPIC_OUTBOX;
}

void
kassa_remote_record_clear (KassaRemoteRecord *self)
{
  g_clear_pointer (&self->fields, json_object_unref);
}

KassaRemoteRecord
kassa_remote_record_from_local (const KassaRecord *record)
{
  return (KassaRemoteRecord){ record->server_fields ? json_object_ref (record->server_fields) : NULL,
                              record->server_deleted, record->version };
}

gboolean
kassa_outbox_load_retraction (KassaDb *db, const KassaRecord *record, KassaRemoteRecord *copy)
{
  g_autoptr (KassaQuery) query = kassa_db_query (
      db, "SELECT fields, deleted, version FROM retractions WHERE record = ?", DB_INT (record->row));

  if (!kassa_query_next (query))
    return FALSE;
  *copy = (KassaRemoteRecord){ kassa_record_parse_column (db, query, 0), kassa_query_int (query, 1),
                               kassa_query_int (query, 2) };
  return TRUE;
}

void
kassa_outbox_add_retraction (KassaTransaction *transaction, const KassaRecord *record, KassaScope scope,
                             const KassaRemoteRecord *copy)
{
  g_autofree char *printed = kassa_json_print (copy->fields);

  kassa_db_run (transaction->db, "REPLACE INTO retractions VALUES (?, ?, ?, ?, ?)", DB_INT (record->row),
                DB_INT (scope), DB_INT (copy->version), DB_INT (copy->deleted), DB_TEXT (printed));
  transaction->topics |= KASSA_TOPIC_OUTBOX;
}

void
kassa_outbox_add_difference (KassaTransaction *transaction, const KassaRecord *record,
                             const KassaRemoteRecord *base, JsonObject *fields, gboolean deleted)
{
  g_autoptr (JsonObject) set = deleted ? json_object_new () : kassa_json_diff (base->fields, fields);
  KassaOutboxEntry entry = { .change = { .set = set, .seen = deleted ? fields : base->fields } };

  json_object_remove_member (set, KASSA_FIELD_PRIVATE);
  if (kassa_scope_from_fields (base->fields) != kassa_scope_from_fields (fields))
    {
      json_object_remove_member (set, KASSA_FIELD_SCOPE_VERSION);
      json_object_remove_member (set, KASSA_FIELD_MOVE_ID);
    }
  if (deleted != base->deleted)
    entry.change.move = deleted ? KASSA_TRASH_DELETE : KASSA_TRASH_RESTORE;
  if (json_object_get_size (set) > 0 || deleted != base->deleted)
    kassa_outbox_entry_store (&entry, transaction->db, record);
}

KassaStatus
kassa_outbox_change_scope (KassaTransaction *transaction, KassaRecord *record, JsonObject **fields,
                           gboolean deleted)
{
  KassaDb *db = transaction->db;
  g_auto (KassaRemoteRecord) source = kassa_remote_record_from_local (record);
  g_auto (KassaRemoteRecord) target = { NULL };
  gboolean is_in_source = kassa_outbox_may_have_sent (db, record);
  gboolean is_on_server = kassa_outbox_load_retraction (db, record, &target) || is_in_source;
  const KassaRemoteRecord *base = target.fields ? &target : &source;
  g_autoptr (JsonObject) entered = *fields;
  g_autoptr (JsonObject) nothing = json_object_new ();

  if (is_in_source && !source.fields)
    {
      g_autoptr (GArray) entries = kassa_outbox_entries_load (db, record);

      source.fields = json_object_ref (g_array_index (entries, KassaOutboxEntry, 0).change.set);
    }
  *fields = kassa_json_merge (entered, NULL);
  if (is_on_server)
    {
      json_object_set_int_member (
          *fields, KASSA_FIELD_SCOPE_VERSION,
          MAX (kassa_scope_get_version (entered), kassa_scope_get_version (target.fields)) + 1);
      json_object_set_int_member (*fields, KASSA_FIELD_MOVE_ID,
                                  kassa_id_get_key (kassa_id_new ().text) & G_MAXINT32);
    }

  kassa_outbox_forget_record (transaction, record);
  if (is_in_source)
    kassa_outbox_add_retraction (transaction, record, kassa_record_get_scope (record), &source);
  if (target.fields)
    {
      record->server_fields = json_object_ref (target.fields);
      record->server_deleted = target.deleted;
      record->version = target.version;
    }

  /* The member's other computer may make the same move first, so what was waiting follows as an edit. */
  KassaOutboxEntry create = { .change = { TRUE, *fields, nothing, .yields = is_on_server } };
  if (deleted && (!base->fields || base->deleted))
    create.change.move = KASSA_TRASH_DELETE;
  if (is_on_server || !deleted)
    kassa_outbox_entry_store (&create, db, record);
  if (base->fields)
    kassa_outbox_add_difference (transaction, record, base, *fields, deleted);
  return deleted && is_on_server ? KASSA_STATUS_PENDING_DELETE : KASSA_STATUS_CREATED_LOCALLY;
}

gint64
kassa_outbox_get_last_sequence (KassaTransaction *transaction)
{
  return kassa_db_get_int (transaction->db, "SELECT max (seq) FROM queue_items");
}
