#include "store/book/kassa-outbox-entry.h"

static void
entry_clear (gpointer data)
{
  KassaOutboxEntry *self = data;

  json_object_unref (self->change.set);
  json_object_unref (self->change.seen);
}

GArray *
kassa_outbox_entries_load (KassaDb *db, const KassaRecord *record)
{
  GArray *entries = g_array_new (FALSE, FALSE, sizeof (KassaOutboxEntry));

  g_array_set_clear_func (entries, entry_clear);
  if (!record->row)
    return entries;

  g_autoptr (KassaQuery) query =
      kassa_db_query (db,
                      "SELECT seq, creates, " KASSA_SQL_ENTRY_CHANGES ", seen, deleted, sealed, "
                      "refusals, yields FROM queue_items WHERE record = ? ORDER BY seq",
                      DB_INT (record->row));
  while (kassa_query_next (query))
    {
      KassaOutboxEntry entry = {
        .seq = kassa_query_int (query, 0),
        .change.creates = kassa_query_int (query, 1),
        .change.set = kassa_record_parse_column (db, query, 2),
        .change.seen = kassa_record_parse_column (db, query, 3),
        .change.yields = kassa_query_int (query, 7),
        .sealed = kassa_query_int (query, 5),
        .refusals = kassa_query_int (query, 6),
      };

      if (!kassa_query_is_null (query, 4))
        entry.change.move = kassa_query_int (query, 4) ? KASSA_TRASH_DELETE : KASSA_TRASH_RESTORE;
      g_array_append_val (entries, entry);
    }
  return entries;
}

KassaStatus
kassa_outbox_entries_get_status (GArray *entries, const KassaRecord *record)
{
  gboolean deletes = FALSE;

  if (entries->len == 0)
    return record->server_fields ? KASSA_STATUS_SYNCED : KASSA_STATUS_CREATED_LOCALLY;

  for (guint i = 0; i < entries->len; i++)
    {
      KassaTrashMove move = g_array_index (entries, KassaOutboxEntry, i).change.move;

      deletes = move == KASSA_TRASH_UNCHANGED ? deletes : move == KASSA_TRASH_DELETE;
    }

  const KassaOutboxEntry *first = &g_array_index (entries, KassaOutboxEntry, 0);
  if (first->refusals >= KASSA_MAX_REFUSALS)
    return deletes ? KASSA_STATUS_DELETE_FAILED : KASSA_STATUS_UPSERT_FAILED;
  if (deletes)
    return KASSA_STATUS_PENDING_DELETE;
  return first->change.creates ? KASSA_STATUS_CREATED_LOCALLY : KASSA_STATUS_UPDATED_LOCALLY;
}

static gboolean
is_ignorable_create (const KassaChange *change, const char *id)
{
  return change->creates && (change->yields || kassa_id_is_derived (id));
}

gboolean
kassa_outbox_entry_is_open (const KassaOutboxEntry *self, const KassaRecord *record)
{
  /* The server ignores a create of a derived ID that it has, and would ignore what was folded into it too. */
  return !self->sealed && !is_ignorable_create (&self->change, record->id.text);
}

void
kassa_outbox_entry_fold (KassaOutboxEntry *self, const KassaChange *later)
{
  KassaChange *change = &self->change;
  JsonObject *seen = json_object_new ();

  /* Each field keeps the value that was seen first. */
  KASSA_JSON_FOREACH (later->seen, name, value)
    if (!change->creates && !json_object_has_member (change->set, name))
      kassa_json_set (seen, name, value);
  KASSA_JSON_FOREACH (change->set, name, value)
    if (!change->creates)
      kassa_json_set (seen, name, kassa_json_get (change->seen, name));
  json_object_unref (change->seen);
  change->seen = seen;

  KASSA_JSON_FOREACH (later->set, name, value)
    kassa_json_set (change->set, name, value);
  if (later->move != KASSA_TRASH_UNCHANGED)
    change->move = later->move;
}

void
kassa_outbox_entry_store (KassaOutboxEntry *self, KassaDb *db, const KassaRecord *record)
{
  const KassaChange *change = &self->change;
  g_autofree char *set = kassa_json_print (change->set);
  g_autofree char *seen = kassa_json_print (change->seen);

  self->sealed = FALSE;
  self->refusals = 0;
  kassa_db_run (db,
                "REPLACE INTO queue_items (seq, key, record, creates, changes, seen, deleted, yields)"
                " VALUES (?, kassa_new_id (), ?, ?, ?, ?, ?, ?)",
                self->seq ? DB_INT (self->seq) : DB_NULL, DB_INT (record->row), DB_INT (change->creates),
                DB_TEXT (set), DB_TEXT (seen),
                change->move == KASSA_TRASH_UNCHANGED ? DB_NULL : DB_INT (change->move == KASSA_TRASH_DELETE),
                DB_INT (change->yields));
}

void
kassa_change_apply (const KassaChange *change, const char *id, JsonObject **fields, gboolean *deleted)
{
  /* A move replaces a copy from before the record left this scope. */
  if (change->yields && *fields && kassa_scope_get_version (*fields) < kassa_scope_get_version (change->set))
    g_clear_pointer (fields, json_object_unref);
  if (*fields ? is_ignorable_create (change, id) : !change->creates)
    return;

  g_autoptr (JsonObject) base = *fields;
  *fields = kassa_json_merge (base, change->set);
  if (change->move != KASSA_TRASH_UNCHANGED)
    *deleted = change->move == KASSA_TRASH_DELETE;
}
