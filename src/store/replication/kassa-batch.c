#include "store/book/kassa-outbox-entry.h"
#include "store/book/kassa-sync-state.h"
#include "store/replication/kassa-batch-private.h"
#include "store/replication/kassa-delta.h"
#include "store/replication/kassa-packs.h"

/* Only a record's oldest entry can leave, which keeps its changes in order and one to a batch. */
#define SELECT_SENDABLE(condition)                                                                           \
  "SELECT seq, q.key, record, type, id, version, creates, q.deleted, " KASSA_SQL_ENTRY_CHANGES               \
  ", seen, yields, " IS_PACKABLE " FROM queue_items q CROSS JOIN records ON row = record WHERE " condition   \
  " AND refusals < ? AND scope = ?"                                                                          \
  " AND seq = (SELECT min (seq) FROM queue_items WHERE record = q.record) ORDER BY seq"

/* The create of a booking without null values, which the server would remove, that the server is not known to
 * have, that is no move between scopes, and that no later entry would unpack at once.
 */
#define IS_PACKABLE                                                                                                     \
  "(type = 'booking' AND creates AND q.deleted IS NULL AND NOT (yields AND instr (changes, '" KASSA_FIELD_SCOPE_VERSION \
  "')) AND NOT instr (changes, ':null') AND NOT on_server AND NOT refusals AND NOT " HAS_OTHER_ENTRY ")"
#define MAX_PACKED_ENTRIES (KASSA_PUSH_MAX_PACKS * KASSA_PACK_MAX_BOOKINGS)

/* A record leaves its former server book once the other has it. Names go last, so that the other members no
 * longer have a booking that uses them. */
#define SELECT_RETRACTABLE                                                                                                                \
  "SELECT 0, kassa_new_id (), record, type, id, t.version FROM retractions t CROSS JOIN records ON row = record"                          \
  " WHERE t.scope = ?1 AND NOT EXISTS (SELECT 1 FROM queue_items WHERE record = row AND (creates OR changes -> 'scope_version' NOTNULL))" \
  " AND (type NOT IN " NAME_TYPES                                                                                                         \
  " OR NOT EXISTS (SELECT 1 FROM retractions o CROSS JOIN records r ON r.row = o.record"                                                  \
  "   WHERE o.scope = ?1 AND r.type NOT IN " NAME_TYPES ")) LIMIT ?2"
#define NAME_TYPES "('payee', 'tag', 'category')"

/* Room for an entry's members other than its values. */
#define ENTRY_OVERHEAD_BYTES 512

void
kassa_batch_free (KassaBatch *self)
{
  g_array_unref (self->sent);
  g_string_free (self->request, TRUE);
  g_free (self);
}

/* Returns whether the batch has room for more. The values are stored as JSON, and go out as they are. */
static gboolean
take_entries (KassaBatch *self, KassaQuery *sendable, guint max_entries)
{
  g_autoptr (KassaQuery) query = sendable;

  while (kassa_query_next (query))
    {
      const char *changes = kassa_query_text (query, 8), *seen = kassa_query_text (query, 9);
      gsize size = self->request->len + strlen (changes) + strlen (seen) + ENTRY_OVERHEAD_BYTES;
      Sent sent = { kassa_query_int (query, 0), kassa_query_int (query, 2),
                    kassa_id_from_string (kassa_query_text (query, 1)), kassa_query_int (query, 6) };

      if (self->sent->len == max_entries || (self->sent->len > 0 && size > KASSA_BATCH_MAX_BYTES))
        return FALSE;
      if (!kassa_record_type_from_name (kassa_query_text (query, 3), &sent.type))
        continue;
      gboolean purges =
          kassa_query_int (query, 7) && kassa_record_type_has_flag (sent.type, KASSA_RECORD_PURGED);

      g_string_append_printf (self->request,
                              "%s{\"key\":\"%s\",\"type\":\"%s\",\"id\":\"%s\",\"base\":%" G_GINT64_FORMAT
                              ",\"op\":\"%s\",\"set\":%s,\"seen\":%s",
                              self->sent->len > 0 ? "," : "", sent.key.text, kassa_query_text (query, 3),
                              kassa_query_text (query, 4), kassa_query_int (query, 5),
                              sent.creates ? "create" : "edit", changes, seen);
      if (!kassa_query_is_null (query, 7))
        g_string_append (self->request,
                         kassa_query_int (query, 7) ? ",\"deleted\":true" : ",\"deleted\":false");
      if (kassa_query_int (query, 10))
        g_string_append (self->request, ",\"yield\":true");
      g_string_append (self->request, purges ? ",\"purge\":true}" : "}");
      g_array_append_val (self->sent, sent);
    }
  return TRUE;
}

/* Takes the packable ones among the next entries after `previous_seq`, if there are enough. If there are
 * other entries among them, it takes nothing and returns TRUE, with the last of those in `last_other_seq`. */
static gboolean
take_packs (KassaBatch *self, KassaTransaction *transaction, gint64 previous_seq, gint64 *last_other_seq)
{
  g_autoptr (KassaQuery) query =
      kassa_db_query (transaction->db, SELECT_SENDABLE ("seq > ?"), DB_INT (previous_seq),
                      DB_INT (KASSA_MAX_REFUSALS), DB_INT (transaction->sync_scope));
  KassaPackWriter *writer = kassa_pack_writer_new (self->request);
  gboolean has_others = FALSE;

  for (int i = 0; i < MAX_PACKED_ENTRIES && kassa_query_next (query); i++)
    {
      Sent sent = { kassa_query_int (query, 0), kassa_query_int (query, 2),
                    kassa_id_from_string (kassa_query_text (query, 1)), TRUE, KASSA_RECORD_BOOKING };

      if (!kassa_query_int (query, 11))
        {
          has_others = TRUE;
          *last_other_seq = sent.seq;
        }
      else if (kassa_pack_writer_add (writer, kassa_query_text (query, 4), sent.key.text,
                                      kassa_query_text (query, 8)))
        g_array_append_val (self->sent, sent);
      else
        break;
    }
  kassa_pack_writer_finish (writer);

  gboolean has_enough = self->sent->len >= kassa_packs_get_min_booking_count ();
  self->has_packs = has_enough && !has_others;
  if (!self->has_packs)
    {
      g_array_set_size (self->sent, 0);
      g_string_truncate (self->request, 0);
    }
  return has_enough && has_others;
}

/* Deletes go first, and names before the packs that use them. */
static void
take_next_entries (KassaBatch *self, KassaTransaction *transaction, guint max_entries, gboolean may_pack)
{
  KassaDb *db = transaction->db;
  KassaDbValue max_refusals = DB_INT (KASSA_MAX_REFUSALS), scope = DB_INT (transaction->sync_scope);
  gint64 last_other_seq = 0;
  gboolean precedes_packs = may_pack && !transaction->read_only
                            && !kassa_db_get_int (db, SELECT_SENDABLE ("q.deleted = 1"), max_refusals, scope)
                            && take_packs (self, transaction, G_MININT64, &last_other_seq);

  if (self->has_packs)
    return;
  g_string_append (self->request, "\"entries\":[");
  if (precedes_packs)
    take_entries (self,
                  kassa_db_query (db, SELECT_SENDABLE ("seq <= ? AND NOT " IS_PACKABLE),
                                  DB_INT (last_other_seq), max_refusals, scope),
                  max_entries);
  else if (take_entries (self, kassa_db_query (db, SELECT_SENDABLE ("q.deleted = 1"), max_refusals, scope),
                         max_entries))
    take_entries (self, kassa_db_query (db, SELECT_SENDABLE ("q.deleted IS NOT 1"), max_refusals, scope),
                  max_entries);
}

static void
take_retractions (KassaBatch *self, KassaTransaction *transaction, guint max_entries)
{
  g_autoptr (KassaQuery) query = kassa_db_query (transaction->db, SELECT_RETRACTABLE,
                                                 DB_INT (transaction->sync_scope), DB_INT (max_entries));

  while (kassa_query_next (query))
    {
      Sent sent = { 0, kassa_query_int (query, 2), kassa_id_from_string (kassa_query_text (query, 1)) };

      g_string_append_printf (self->request,
                              "%s{\"key\":\"%s\",\"type\":\"%s\",\"id\":\"%s\",\"base\":%" G_GINT64_FORMAT
                              ",\"op\":\"retract\"}",
                              self->sent->len > 0 ? "," : "", sent.key.text, kassa_query_text (query, 3),
                              kassa_query_text (query, 4), kassa_query_int (query, 5));
      g_array_append_val (self->sent, sent);
    }
  self->retracts = self->sent->len > 0;
}

gboolean
kassa_batch_has_retractions (KassaDb *db, KassaScope scope)
{
  g_autoptr (KassaQuery) query = kassa_db_query (db, SELECT_RETRACTABLE, DB_INT (scope), DB_INT (1));

  return !kassa_sync_state_is_read_only (db) && kassa_query_next (query);
}

static KassaBatch *
create_batch (void)
{
  KassaBatch *self = g_new0 (KassaBatch, 1);

  self->sent = g_array_new (FALSE, FALSE, sizeof (Sent));
  self->request = g_string_new (NULL);
  return self;
}

static void
seal_entries (const KassaBatch *self, KassaDb *db)
{
  for (guint i = 0; i < self->sent->len; i++)
    kassa_db_run (db, "UPDATE queue_items SET sealed = 1 WHERE seq = ? AND NOT sealed",
                  DB_INT (g_array_index (self->sent, Sent, i).seq));
}

static void
append_head (KassaBatch *self, KassaTransaction *transaction)
{
  g_autofree char *head = kassa_delta_print_head (transaction);

  g_string_append_printf (self->request, "%s,\"head\":%s", self->has_packs ? "" : "]", head);
}

KassaBatch *
kassa_batch_seal (KassaTransaction *transaction, guint max_entries, gboolean may_pack)
{
  KassaDb *db = transaction->db;
  KassaScope scope = transaction->sync_scope;
  KassaStage stage = kassa_sync_state_get_stage (db);

  /* A recovery has older entries to put in front. */
  if (stage == KASSA_STAGE_PRIVATE || kassa_sync_state_is_recovering (db, scope))
    return NULL;

  g_autoptr (KassaBatch) self = create_batch ();

  take_next_entries (self, transaction, max_entries, may_pack);
  seal_entries (self, db);
  if (self->sent->len == 0 && !transaction->read_only)
    take_retractions (self, transaction, max_entries);
  self->ends_upload =
      self->sent->len == 0 && scope == KASSA_SCOPE_HOUSEHOLD && stage == KASSA_STAGE_UPLOADING;
  append_head (self, transaction);
  if (self->ends_upload)
    g_string_append (self->request, ",\"uploaded\":true");
  return self->sent->len > 0 || self->ends_upload ? g_steal_pointer (&self) : NULL;
}

KassaBatch *
kassa_batch_seal_next_packs (KassaTransaction *transaction, const KassaBatch *previous)
{
  g_autoptr (KassaBatch) self = create_batch ();
  gint64 last_other_seq = 0;

  take_packs (self, transaction, g_array_index (previous->sent, Sent, previous->sent->len - 1).seq,
              &last_other_seq);
  seal_entries (self, transaction->db);
  append_head (self, transaction);
  return self->has_packs ? g_steal_pointer (&self) : NULL;
}

guint
kassa_batch_get_size (const KassaBatch *self)
{
  return self->sent->len;
}

gboolean
kassa_batch_has_packs (const KassaBatch *self)
{
  return self->has_packs;
}

const char *
kassa_batch_get_request (const KassaBatch *self)
{
  return self->request->str;
}
