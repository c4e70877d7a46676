#include "store/replication/kassa-rebase.h"

#include "model/kassa-booking.h"
#include "store/book/kassa-conflict-log.h"
#include "store/book/kassa-outbox-entry.h"
#include "store/matching/kassa-match-index.h"

void
kassa_rebase_record (KassaTransaction *transaction, KassaRecord *record)
{
  g_autoptr (GArray) entries = kassa_outbox_entries_load (transaction->db, record);
  g_autoptr (JsonObject) fields = record->server_fields ? json_object_ref (record->server_fields) : NULL;
  gboolean deleted = record->server_deleted;
  gboolean purged = deleted && kassa_record_type_has_flag (record->type, KASSA_RECORD_PURGED);

  for (guint i = 0; i < entries->len && !purged; i++)
    kassa_change_apply (&g_array_index (entries, KassaOutboxEntry, i).change, record->id.text, &fields,
                        &deleted);

  record->status = kassa_outbox_entries_get_status (entries, record);
  if (fields)
    kassa_transaction_store (transaction, record, fields, deleted);
  else
    kassa_transaction_store (transaction, record, record->fields, TRUE);
}

void
kassa_rebase_apply_pulled (KassaTransaction *transaction, KassaRecord *record, gboolean was_known)
{
  g_autoptr (JsonObject) seen = record->deleted && !was_known ? json_object_ref (record->fields) : NULL;

  kassa_rebase_record (transaction, record);

  /* A copy of this file has sent the create, or another device has after a restore. */
  if (seen && !record->deleted
      && kassa_db_get_int (transaction->db, "SELECT 1 FROM withheld_deletes WHERE record = ?",
                           DB_INT (record->row)))
    kassa_transaction_apply (transaction, record, &(KassaChange){ .seen = seen, .move = KASSA_TRASH_DELETE },
                             NULL);
}

/* Two devices can book one date of a schedule with different amounts, if one has changed the schedule. */
static void
compare_postings (KassaTransaction *transaction, const KassaRecord *record, const char *created)
{
  if (record->deleted
      || !kassa_json_array_has_string (KASSA_GET (record->fields, booking, occurrences), record->id.text))
    return;

  g_autoptr (JsonObject) own = kassa_json_parse (created, -1);
  KassaAmount amount = kassa_booking_view (own).sides[0].amount;

  if (own && amount != kassa_booking_view (record->fields).sides[0].amount
      && amount != KASSA_GET (record->fields, booking, scheduled)
      && !KASSA_GET_NODE (record->fields, booking, lines))
    kassa_conflict_raise (transaction, record->type, record->id.text, "money",
                          KASSA_GET_NODE (own, booking, money), record->id.text, NULL);
}

/* Two devices can import one line, and only this one may have had a rule for it. */
static void
apply_own_category (KassaTransaction *transaction, const KassaRecord *record, const char *created)
{
  KassaBooking kept = kassa_booking_view (record->fields);

  if (record->type != KASSA_RECORD_BOOKING || record->deleted || kept.category || kept.splits
      || kept.n_sides != 1 || kept.joined_into || !strstr (created, "\"category\""))
    return;

  g_autoptr (JsonObject) fields = kassa_json_parse (created, -1), changes = json_object_new ();
  KassaBooking own = kassa_booking_view (fields);
  JsonObject *money = kassa_json_merge (KASSA_GET (record->fields, booking, money), NULL);

  KASSA_SET (money, money, category, own.category);
  KASSA_SET (changes, booking, money, money);
  KASSA_SET (changes, booking, payee, own.payee ? own.payee : kept.payee);
  KASSA_SET (changes, booking, tags, kassa_json_array_union (kept.tags, own.tags));
  if (own.category && own.n_sides == 1)
    kassa_transaction_edit (transaction, record->type, record->id.text, changes, NULL, NULL);
}

void
kassa_rebase_ignored_create (KassaTransaction *transaction, gint64 row, const char *created)
{
  g_autoptr (KassaRecord) record = kassa_record_load_by_row (transaction->db, row);

  if (!record || !record->server_fields || !kassa_id_is_derived (record->id.text))
    return;

  kassa_match_index_note_shared_create (transaction->db, record->id.text);
  compare_postings (transaction, record, created);

  g_autoptr (GArray) entries = kassa_outbox_entries_load (transaction->db, record);
  const KassaChange *behind = entries->len > 0 ? &g_array_index (entries, KassaOutboxEntry, 0).change : NULL;

  if (!behind)
    apply_own_category (transaction, record, created);
  if (behind && behind->move == KASSA_TRASH_DELETE)
    {
      /* The undo of a create that made nothing must not take away what someone else made. */
      if (kassa_json_get_boolean (behind->set, KASSA_FIELD_WITHDRAWN))
        {
          kassa_db_run (transaction->db, "DELETE FROM queue_items WHERE record = ?", DB_INT (row));
          kassa_rebase_record (transaction, record);
        }
    }
  /* What this device would have done, had it known of the record. */
  else if (record->deleted
           && (kassa_json_get_boolean (record->server_fields, KASSA_FIELD_WITHDRAWN)
               || kassa_record_type_has_flag (record->type, KASSA_RECORD_NAMED)))
    kassa_transaction_restore (transaction, record->type, record->id.text, NULL);
}
