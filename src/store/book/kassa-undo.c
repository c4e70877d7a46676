#include "store/book/kassa-undo.h"

#include "store/book/kassa-transaction-private.h"

static gboolean
revert_create (KassaTransaction *transaction, KassaRecord *record, JsonObject *written, GError **error)
{
  g_autoptr (JsonObject) set = json_object_new ();

  kassa_json_set_flag (set, KASSA_FIELD_WITHDRAWN, kassa_id_is_derived (record->id.text));
  return kassa_transaction_apply (
      transaction, record, &(KassaChange){ .set = set, .seen = written, .move = KASSA_TRASH_DELETE }, error);
}

/* The server refuses a purged ID for good. */
static gboolean
revert_purge (KassaTransaction *transaction, KassaRecord *record, JsonObject *old, GError **error)
{
  KassaUndoSuccession succession = { record->id, kassa_id_new_successor (record->id.text) };

  g_array_append_val (transaction->undo->successions, succession);
  return kassa_transaction_create (transaction, record->type, succession.successor.text, old, error);
}

static gboolean
revert_entry (const KassaUndoEntry *entry, KassaTransaction *transaction, GError **error)
{
  g_autoptr (KassaRecord) record = kassa_record_load_stored (transaction->db, entry->type, entry->id.text);

  /* What someone else has deleted since stays as it is. */
  if (!record || (record->deleted && entry->move != KASSA_TRASH_DELETE))
    return TRUE;

  g_autoptr (JsonObject) written = kassa_json_parse (entry->written, -1);
  if (entry->created)
    return revert_create (transaction, record, written, error);

  g_autoptr (JsonObject) old = kassa_json_parse (entry->old, -1);
  if (entry->move == KASSA_TRASH_DELETE && kassa_record_type_has_flag (entry->type, KASSA_RECORD_PURGED))
    return revert_purge (transaction, record, old, error);

  /* An undo saw what its step wrote, so a change that came after it is displaced in a conflict, not lost. */
  g_autoptr (JsonObject) seen = kassa_json_merge (record->fields, written);
  KassaChange change = { .set = old, .seen = seen };
  if (entry->move != KASSA_TRASH_UNCHANGED)
    change.move = entry->move == KASSA_TRASH_DELETE ? KASSA_TRASH_RESTORE : KASSA_TRASH_DELETE;
  return kassa_transaction_apply (transaction, record, &change, error);
}

gboolean
kassa_undo_step_revert (const KassaUndoStep *self, KassaTransaction *transaction, GError **error)
{
  for (guint i = self->entries->len; i-- > 0;)
    if (!revert_entry (&g_array_index (self->entries, KassaUndoEntry, i), transaction, error))
      return FALSE;
  return TRUE;
}
