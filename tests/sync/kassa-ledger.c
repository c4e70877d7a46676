#include "kassa-ledger.h"

#include "store/book/kassa-record.h"

typedef enum
{
  BY_CREATE,
  BY_EDIT,
  BY_DISCARD,
} Cause;

typedef struct
{
  const char *field;
  JsonNode *old;
  JsonNode *new;
  Cause cause;
} Write;

/* All that happened to one record. */
typedef struct
{
  KassaRecordType type;
  KassaId id;
  GArray *writes;
  GArray *applied;
  GArray *displaced;
  GPtrArray *seen_by_deletes;
  guint creators, movers, restorers; /* a bit for each device */
  gboolean last_move_deletes;
  gboolean discarded;
} WriteLog;

struct KassaLedger
{
  GHashTable *write_logs;
  gboolean repeats;
};

static void
write_clear (gpointer data)
{
  g_clear_pointer (&((Write *) data)->old, json_node_unref);
  g_clear_pointer (&((Write *) data)->new, json_node_unref);
}

static GArray *
writes_new (void)
{
  GArray *writes = g_array_new (FALSE, FALSE, sizeof (Write));

  g_array_set_clear_func (writes, write_clear);
  return writes;
}

static void
add_write (GArray *writes, const char *field, JsonNode *old, JsonNode *new, Cause cause)
{
  Write write = { g_intern_string (field), old ? json_node_copy (old) : NULL,
                  new ? json_node_copy (new) : NULL, cause };

  g_array_append_val (writes, write);
}

static void
write_log_free (gpointer data)
{
  WriteLog *write_log = data;

  g_array_unref (write_log->writes);
  g_array_unref (write_log->applied);
  g_array_unref (write_log->displaced);
  g_ptr_array_unref (write_log->seen_by_deletes);
  g_free (write_log);
}

static WriteLog *
get_write_log (KassaLedger *self, const char *id)
{
  WriteLog *write_log = g_hash_table_lookup (self->write_logs, id);

  if (write_log)
    return write_log;
  write_log = g_new0 (WriteLog, 1);
  write_log->id = kassa_id_from_string (id);
  write_log->writes = writes_new ();
  write_log->applied = writes_new ();
  write_log->displaced = writes_new ();
  write_log->seen_by_deletes = g_ptr_array_new_with_free_func ((GDestroyNotify) json_object_unref);
  g_hash_table_insert (self->write_logs, write_log->id.text, write_log);
  return write_log;
}

KassaLedger *
kassa_ledger_new (void)
{
  KassaLedger *self = g_new0 (KassaLedger, 1);

  self->write_logs = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, write_log_free);
  return self;
}

void
kassa_ledger_free (KassaLedger *self)
{
  g_hash_table_unref (self->write_logs);
  g_free (self);
}

void
kassa_ledger_allow_repeats (KassaLedger *self)
{
  self->repeats = TRUE;
}

#define FOREACH_FIELD(type, field)                                                                           \
  for (const KassaField *(field) = kassa_record_type_get_info (type)->fields; (field)->name; (field)++)

static void
note_change (KassaLedger *self, guint device, const KassaRecord *before, const KassaRecord *after,
             Cause cause)
{
  WriteLog *write_log = get_write_log (self, after->id.text);

  write_log->type = after->type;
  write_log->discarded |= cause == BY_DISCARD;
  FOREACH_FIELD (after->type, field)
  {
    JsonNode *old = kassa_json_get (before ? before->fields : NULL, field->name);
    JsonNode *new = kassa_json_get (after->fields, field->name);

    /* What the server never had goes to the trash whole. */
    if (!kassa_json_equal (old, new) || (cause == BY_DISCARD && !after->server_fields))
      add_write (write_log->writes, field->name, old, new, cause);
  }
  if (!before)
    write_log->creators |= 1 << device;
  else if (before->deleted != after->deleted && cause != BY_DISCARD)
    {
      write_log->movers |= 1 << device;
      write_log->last_move_deletes = after->deleted;
      if (after->deleted)
        g_ptr_array_add (write_log->seen_by_deletes, json_object_ref (after->fields));
      else
        write_log->restorers |= 1 << device;
    }
}

static void
note_changes (KassaLedger *self, guint device, GHashTable *before, GHashTable *after, gboolean discards)
{
  GHashTableIter iter;
  KassaRecord *new;

  g_hash_table_iter_init (&iter, after);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &new))
    {
      const KassaRecord *old = g_hash_table_lookup (before, new->id.text);

      if (!old || old->deleted != new->deleted || !json_object_equal (old->fields, new->fields)
          || (discards && old->status != new->status))
        note_change (self, device, old, new, discards ? BY_DISCARD : old ? BY_EDIT : BY_CREATE);
    }
}

void
kassa_ledger_note_save (KassaLedger *self, guint device, GHashTable *before, GHashTable *after)
{
  note_changes (self, device, before, after, FALSE);
}

void
kassa_ledger_note_discard (KassaLedger *self, GHashTable *before, GHashTable *after)
{
  note_changes (self, 0, before, after, TRUE);
}

void
kassa_ledger_note_applied (KassaLedger *self, const char *change)
{
  g_autoptr (JsonObject) fields = kassa_json_parse (change, -1);
  WriteLog *write_log = get_write_log (self, kassa_json_get_string (fields, "record"));

  KASSA_JSON_FOREACH (kassa_json_get_object (fields, "new"), name, value)
    add_write (write_log->applied, name, NULL, value, BY_EDIT);
}

typedef enum
{
  WROTE,
  OVERWROTE,
  DISCARDED,
} Relation;

static guint
count_writes (GArray *writes, Relation relation, const char *field, JsonNode *value)
{
  guint n = 0;

  for (guint i = 0; i < writes->len; i++)
    {
      const Write *write = &g_array_index (writes, Write, i);

      n += g_str_equal (write->field, field) && (write->cause == BY_DISCARD) == (relation == DISCARDED)
           && kassa_json_equal (relation == WROTE ? write->new : write->old, value);
    }
  return n;
}

static void
assert_condition (gboolean holds, const WriteLog *write_log, const char *field, JsonNode *value,
                  const char *warning_text)
{
  if (!holds)
    g_error ("%s %s: %s = %s %s", kassa_record_type_get_name (write_log->type), write_log->id.text, field,
             value ? json_to_string (value, FALSE) : "null", warning_text);
}

static gboolean
has_concurrent_creators (const WriteLog *write_log)
{
  return (write_log->creators & (write_log->creators - 1)) != 0;
}

static void
audit_write (KassaLedger *self, const WriteLog *write_log, const Write *write, const KassaRecord *record,
             KassaRecordOutcomes *record_outcomes)
{
  const char *field = write->field;
  JsonNode *value = write->new;
  guint n_written = count_writes (write_log->writes, WROTE, field, value);
  guint n_replaced = count_writes (write_log->writes, OVERWROTE, field, value);
  gboolean unique = value && n_written == 1;

  assert_condition (self->repeats || count_writes (write_log->applied, WROTE, field, value) <= n_written,
                    write_log, field, value, "was applied more often than it was saved");
  if (kassa_json_equal (value, kassa_json_get (record->fields, field)))
    {
      assert_condition (self->repeats || write_log->discarded || !unique || n_replaced == 0, write_log, field,
                        value, "came back after it was replaced");
      record_outcomes->applied++;
    }
  else if (count_writes (write_log->displaced, WROTE, field, value))
    record_outcomes->displaced++;
  else if (n_replaced)
    record_outcomes->replaced++;
  else if (count_writes (write_log->writes, DISCARDED, field, value))
    record_outcomes->discarded++;
  else if (write->cause == BY_CREATE && has_concurrent_creators (write_log))
    record_outcomes->yielded++;
  else
    assert_condition (self->repeats && !unique, write_log, field, value, "was lost");
}

static gboolean
was_seen_by_a_delete (const WriteLog *write_log, const KassaRecord *record)
{
  for (guint i = 0; i < write_log->seen_by_deletes->len; i++)
    {
      gboolean same = TRUE;

      FOREACH_FIELD (write_log->type, field)
      same &= kassa_json_equal (kassa_json_get (write_log->seen_by_deletes->pdata[i], field->name),
                                kassa_json_get (record->fields, field->name));
      if (same)
        return TRUE;
    }
  return FALSE;
}

static void
audit_trash (KassaLedger *self, const WriteLog *write_log, const KassaRecord *record)
{
  gboolean deleted = !record || record->deleted;
  gboolean one_mover = write_log->movers && !(write_log->movers & (write_log->movers - 1));

  if (write_log->discarded)
    return;
  assert_condition (!deleted || write_log->seen_by_deletes->len > 0, write_log, "deleted", NULL,
                    "without a delete");
  /* Creating a derived ID again can bring it back. */
  if (has_concurrent_creators (write_log))
    return;
  assert_condition (deleted || write_log->seen_by_deletes->len == 0 || write_log->restorers, write_log,
                    "deleted", NULL, "was lost");
  if (self->repeats)
    return;
  assert_condition (!one_mover || deleted == write_log->last_move_deletes, write_log, "deleted", NULL,
                    "is not the last word");
  assert_condition (!record || !deleted || was_seen_by_a_delete (write_log, record)
                        || count_writes (write_log->displaced, OVERWROTE, "deleted", NULL),
                    write_log, "deleted", NULL, "hid an edit without a conflict");
}

static void
note_conflict (gpointer id, gpointer value, gpointer self)
{
  const KassaRecord *record = value;

  if (record->type == KASSA_RECORD_CONFLICT)
    add_write (get_write_log (self, kassa_json_get_string (record->fields, "record"))->displaced,
               kassa_json_get_string (record->fields, "field"), NULL,
               kassa_json_get (record->fields, "displaced"), BY_EDIT);
}

void
kassa_ledger_audit (KassaLedger *self, GHashTable *records, KassaRecordOutcomes *record_outcomes)
{
  GHashTableIter iter;
  WriteLog *write_log;

  g_hash_table_foreach (records, note_conflict, self);
  g_hash_table_iter_init (&iter, self->write_logs);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &write_log))
    {
      const KassaRecord *record = g_hash_table_lookup (records, write_log->id.text);

      if (write_log->writes->len == 0)
        continue;
      audit_trash (self, write_log, record);
      for (guint i = 0; i < write_log->writes->len; i++)
        {
          const Write *write = &g_array_index (write_log->writes, Write, i);

          if (write->cause != BY_DISCARD && record)
            audit_write (self, write_log, write, record, record_outcomes);
          else if (write->cause != BY_DISCARD)
            record_outcomes->deleted++;
        }
    }
}
