#include "store/replication/kassa-conflicts.h"

#include "model/kassa-booking.h"
#include "model/kassa-error.h"
#include "store/activity/kassa-describe.h"
#include "store/book/kassa-aliases.h"
#include "store/book/kassa-conflict-log.h"
#include "store/book/kassa-transaction-private.h"
#include "store/bookings/kassa-booking-writes.h"

#include <glib/gi18n.h>

/* The conflicts whose record the book has. One about a delete is over once the record is as the other
 * requested it. That of a joined booking is raised on the booking that counts for it. Format 1 merged by
 * deleting, which does not contradict the same merge as an alias. A cleared mark that stayed has displaced
 * nothing. */
#define SELECT_OPEN(columns)                                                                                               \
  "SELECT r.type, c.fields ->> 'field', r.deleted, " columns " FROM records c"                                             \
  " CROSS JOIN records r INDEXED BY records_by_key ON r.key = kassa_key (c.fields ->> 'record')"                           \
  " WHERE c.type = 'conflict' AND c.deleted = 0"                                                                           \
  " AND NOT (c.fields ->> 'field' GLOB '*cleared' AND c.fields ->> 'kept' IS TRUE) AND (c.fields ->> 'field' <> 'deleted'" \
  "  OR (r.deleted IS NOT c.fields ->> 'displaced' AND r.key NOT IN (SELECT member FROM joins)"                            \
  "   AND NOT (r.fields ->> 'alias_of' NOTNULL AND r.fields ->> 'merged_into' NOTNULL)))"

static void
conflict_free (gpointer data)
{
  KassaConflict *self = data;

  g_free (self->field);
  json_node_unref (self->kept);
  json_node_unref (self->displaced);
  g_free (self->subject);
  g_free (self->field_label);
  g_free (self->kept_text);
  g_free (self->displaced_text);
  g_free (self->kept_by);
  g_free (self->displaced_by);
  g_free (self);
}

static gboolean
is_shown (KassaQuery *open)
{
  KassaRecordType type;

  return kassa_record_type_from_name (kassa_query_text (open, 0), &type)
         && kassa_describe_field (type, kassa_query_text (open, 1))
         && !kassa_record_type_has_flag (type, KASSA_RECORD_INTERNAL) && type != KASSA_RECORD_BALANCE
         && !g_str_equal (kassa_query_text (open, 1), "bank_text")
         && !(kassa_query_int (open, 2) && kassa_record_type_has_flag (type, KASSA_RECORD_PURGED));
}

static JsonNode *
copy_value (JsonObject *fields, const char *name)
{
  JsonNode *value = kassa_json_get (fields, name);

  return value ? json_node_copy (value) : json_node_new (JSON_NODE_NULL);
}

static KassaConflict *
conflict_new (KassaDb *db, const KassaRecord *conflict, const KassaRecord *record)
{
  KassaConflict *self = g_new (KassaConflict, 1);

  self->id = conflict->id;
  self->type = record->type;
  self->record = record->id;
  self->field = g_strdup (KASSA_GET (conflict->fields, conflict, field));
  self->kept = copy_value (conflict->fields, "kept");
  self->displaced = copy_value (conflict->fields, "displaced");
  self->subject = kassa_describe_record (db, record);
  self->kept_by = kassa_describe_user (db, KASSA_GET (conflict->fields, conflict, kept_by));
  self->displaced_by = kassa_describe_user (db, KASSA_GET (conflict->fields, conflict, displaced_by));
  self->is_from_join = KASSA_GET_NODE (conflict->fields, conflict, source) != NULL;
  if (g_str_equal (self->field, KASSA_FIELD_DELETED)
      && g_strcmp0 (KASSA_GET (conflict->fields, conflict, source), record->id.text) == 0)
    {
      self->field_label = g_strdup (_ ("Another member has also moved this booking to a private account"));
      self->kept_text = g_strdup (_ ("The payment counts in both accounts"));
      self->displaced_text = g_strdup (_ ("Deleted"));
    }
  else if (self->is_from_join && g_str_equal (self->field, KASSA_FIELD_DELETED))
    {
      self->field_label = g_strdup (_ ("Someone deleted a booking that had been joined with this one"));
      self->kept_text = g_strdup (_ ("The payment counts once"));
      self->displaced_text = g_strdup (_ ("Deleted"));
    }
  else if (g_str_equal (self->field, KASSA_FIELD_DELETED))
    {
      self->field_label = g_strdup (_ ("Edited and deleted at the same time"));
      self->kept_text = g_strdup (_ ("Deleted"));
      self->displaced_text = g_strdup (_ ("Edited"));
    }
  else
    {
      self->field_label = g_strdup (kassa_describe_field (record->type, self->field));
      self->kept_text = kassa_describe_value (db, record, self->field, self->kept);
      self->displaced_text = kassa_describe_value (db, record, self->field, self->displaced);
    }
  return self;
}

GPtrArray *
kassa_conflicts_load (KassaDb *db, guint limit)
{
  GPtrArray *conflicts = g_ptr_array_new_with_free_func (conflict_free);
  g_autoptr (KassaQuery) open = kassa_db_query (db, SELECT_OPEN ("c.row, r.row") " ORDER BY c.row DESC");

  while (conflicts->len < limit && kassa_query_next (open))
    {
      g_autoptr (KassaRecord) conflict = kassa_record_load_by_row (db, kassa_query_int (open, 3));
      g_autoptr (KassaRecord) record = kassa_record_load_by_row (db, kassa_query_int (open, 4));

      if (conflict && record && is_shown (open))
        g_ptr_array_add (conflicts, conflict_new (db, conflict, record));
    }
  return conflicts;
}

JsonNode *
kassa_conflict_export_value (KassaDb *db, const KassaConflict *self, JsonNode *value)
{
  g_autoptr (KassaRecord) record = kassa_record_load (db, self->type, self->record.text);

  return record ? kassa_describe_as_json (db, record, self->field, value) : json_node_copy (value);
}

guint
kassa_conflicts_count (KassaDb *db)
{
  g_autoptr (KassaQuery) open = kassa_db_query (db, SELECT_OPEN ("count (*)") " GROUP BY 1, 2, 3");
  guint count = 0;

  while (kassa_query_next (open))
    count += is_shown (open) ? kassa_query_int (open, 3) : 0;
  return count;
}

static gboolean
write_displaced_to_booking (KassaTransaction *transaction, const KassaRecord *record, JsonObject *conflict,
                            GError **error)
{
  const char *field = KASSA_GET (conflict, conflict, field), *id = record->id.text;
  g_autoptr (JsonObject) set = json_object_new ();

  if (g_str_equal (field, KASSA_FIELD_DELETED))
    return (kassa_json_get_boolean (conflict, KASSA_KEY (conflict, displaced))
                ? kassa_booking_delete
                : kassa_booking_restore) (transaction, id, error);
  kassa_json_set (set, field, KASSA_GET_NODE (conflict, conflict, displaced));

  g_autoptr (JsonObject) current =
      kassa_aliases_resolve_fields (transaction->db, record->type, record->fields);
  g_autoptr (JsonObject) resolved = kassa_aliases_resolve_fields (transaction->db, record->type, set);
  JsonObject *money = KASSA_GET (resolved, booking, money);
  g_autoptr (JsonObject) changes =
      money ? kassa_booking_replace_money (current, money) : json_object_ref (resolved);

  return kassa_booking_restore (transaction, id, error)
         && kassa_booking_edit (transaction, id, changes, NULL, error);
}

static gboolean
write_displaced (KassaTransaction *transaction, JsonObject *conflict, GError **error)
{
  const char *id = KASSA_GET (conflict, conflict, record), *field = KASSA_GET (conflict, conflict, field);
  KassaRecordType type;
  g_autoptr (KassaRecord) record = kassa_record_type_from_name (KASSA_GET (conflict, conflict, type), &type)
                                       ? kassa_record_load_stored (transaction->db, type, id)
                                       : NULL;
  g_autoptr (JsonObject) set = json_object_new ();

  if (!record || (record->deleted && kassa_record_type_has_flag (type, KASSA_RECORD_PURGED)))
    return kassa_fail (error, KASSA_ERROR_NOT_FOUND,
                       _ ("What this conflict is about has been deleted for good"));
  if (type == KASSA_RECORD_BOOKING)
    return write_displaced_to_booking (transaction, record, conflict, error);
  if (g_str_equal (field, KASSA_FIELD_DELETED))
    return kassa_transaction_restore (transaction, type, id, error);

  /* Taking a value back is an edit, and an edit belongs on a record that is not in the trash. */
  kassa_json_set (set, field, KASSA_GET_NODE (conflict, conflict, displaced));
  return kassa_transaction_apply (transaction, record,
                                  &(KassaChange){ .set = set, .move = KASSA_TRASH_RESTORE }, error);
}

gboolean
kassa_conflict_resolve (KassaTransaction *transaction, const char *id, gboolean take_displaced,
                        GError **error)
{
  g_autoptr (KassaRecord) conflict = kassa_record_require (transaction->db, KASSA_RECORD_CONFLICT, id, error);

  return conflict && (!take_displaced || write_displaced (transaction, conflict->fields, error))
         && kassa_transaction_delete (transaction, KASSA_RECORD_CONFLICT, id, error);
}
