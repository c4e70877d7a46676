/* Stores what the server has answered to a batch. */

#include "model/kassa-error.h"
#include "store/book/kassa-outbox-entry.h"
#include "store/book/kassa-sync-state.h"
#include "store/matching/kassa-match-index.h"
#include "store/replication/kassa-batch-private.h"
#include "store/replication/kassa-delta.h"
#include "store/replication/kassa-rebase.h"
#include "store/replication/kassa-retractions.h"

#include <glib/gi18n.h>

static void
reject_entry (KassaTransaction *transaction, const Sent *sent, const char *reason)
{
  KassaDb *db = transaction->db;
  g_autoptr (KassaRecord) record = kassa_record_load_by_row (db, sent->record);

  /* These reasons can pass while a copy of the entry is still on its way. Under a new key, it would then be
   * applied twice. */
  gboolean stays_sealed = g_strcmp0 (reason, "read_only") == 0 || g_strcmp0 (reason, "missing") == 0;

  kassa_db_run (db,
                "UPDATE queue_items SET sealed = ?, refusals = refusals + 1, reason = ?,"
                " changes = " KASSA_SQL_ENTRY_CHANGES " WHERE seq = ?",
                DB_INT (stays_sealed), DB_TEXT (reason), DB_INT (sent->seq));
  if (!record || sqlite3_changes (kassa_db_get_handle (db)) == 0)
    return;

  /* What was saved while the entry was away may be the correction that it needs. */
  g_autoptr (GArray) entries = kassa_outbox_entries_load (db, record);
  if (entries->len > 1)
    {
      KassaOutboxEntry *refused = &g_array_index (entries, KassaOutboxEntry, 0),
                       *next = &g_array_index (entries, KassaOutboxEntry, 1);

      if (kassa_outbox_entry_is_open (refused, record) && !next->sealed)
        {
          kassa_outbox_entry_fold (refused, &next->change);
          kassa_outbox_entry_store (refused, db, record);
          kassa_db_run (db, "DELETE FROM queue_items WHERE seq = ?", DB_INT (next->seq));
        }
    }
  kassa_rebase_record (transaction, record);
}

void
kassa_batch_refuse (const KassaBatch *self, KassaTransaction *transaction, const char *reason)
{
  for (guint i = 0; i < self->sent->len; i++)
    reject_entry (transaction, &g_array_index (self->sent, Sent, i), reason);
  transaction->topics |= KASSA_TOPIC_OUTBOX;
}

/* `sequences` is a JSON array. A recovery may have resent only a part of an entry. */
static void
move_to_sent_items (KassaDb *db, const char *sequences, gint64 version)
{
  kassa_db_run (
      db,
      "INSERT INTO sent_items SELECT seq, q.key, record, creates, iif (creates, '{}', changes), seen,"
      " deleted, ?1 FROM json_each (?2) CROSS JOIN queue_items q ON seq = value WHERE true"
      " ON CONFLICT DO UPDATE SET version = ?1",
      DB_INT (version), DB_TEXT (sequences));
  kassa_db_run (db, "DELETE FROM queue_items WHERE seq IN (SELECT value FROM json_each (?))",
                DB_TEXT (sequences));
}

/* `applied` is the version that the entry was written at, or 0 if the answer brings the record instead. */
static void
acknowledge_entry (KassaTransaction *transaction, const Sent *sent, gint64 applied, gint64 head)
{
  KassaDb *db = transaction->db;

  g_autoptr (KassaRecord) record = kassa_record_load_by_row (db, sent->record);
  g_autoptr (GArray) entries = record ? kassa_outbox_entries_load (db, record) : NULL;

  /* A change of scope drops the entry, also while it is being sent. */
  if (!entries || entries->len == 0 || g_array_index (entries, KassaOutboxEntry, 0).seq != sent->seq)
    return;
  if (applied)
    {
      kassa_change_apply (&g_array_index (entries, KassaOutboxEntry, 0).change, record->id.text,
                          &record->server_fields, &record->server_deleted);
      record->version = applied;
    }

  g_autofree char *sequences = g_strdup_printf ("[%" G_GINT64_FORMAT "]", sent->seq);
  move_to_sent_items (db, sequences, head);
  kassa_rebase_record (transaction, record);
}

/* `entries` has a `const Sent *` for each entry that was written at `version`. */
static void
acknowledge_applied_entries (KassaTransaction *transaction, GPtrArray *entries, gint64 version, gint64 head)
{
  KassaDb *db = transaction->db;
  g_autoptr (GString) sequences = g_string_new ("[");

  for (guint i = 0; i < entries->len; i++)
    {
      const Sent *sent = entries->pdata[i];

      kassa_json_append_int (i > 0 ? g_string_append_c (sequences, ',') : sequences, sent->seq);
      transaction->topics |= KASSA_TOPIC_RECORDS (sent->type);
    }
  g_string_append_c (sequences, ']');

  g_autoptr (GArray) followed = kassa_query_finish_ints (kassa_db_query (
      db, "SELECT j.key FROM json_each (?) j CROSS JOIN queue_items q ON seq = value WHERE " HAS_OTHER_ENTRY,
      DB_TEXT (sequences->str)));
  for (guint i = 0; i < followed->len; i++)
    acknowledge_entry (transaction, entries->pdata[g_array_index (followed, gint64, i)], version, head);

  /* With nothing else pending, the server now has just what the book shows. */
  kassa_db_run (
      db,
      "UPDATE records SET status = 'synced', version = ?, on_server = 1, server_deleted = deleted, server_fields = NULL"
      " WHERE row IN (SELECT record FROM json_each (?) CROSS JOIN queue_items ON seq = value)",
      DB_INT (version), DB_TEXT (sequences->str));
  move_to_sent_items (db, sequences->str, head);
}

static JsonObject *
get_result (JsonArray *results, guint index, const Sent *sent)
{
  JsonObject *result = kassa_json_array_get_object (results, index);

  return g_strcmp0 (kassa_json_get_string (result, "key"), sent->key.text) == 0 ? result : NULL;
}

/* A retraction is `stale` if someone has changed the record meanwhile. The answer then has the record, and
 * the retraction is tried again once that is merged. */
static gboolean
settle_retraction (KassaTransaction *transaction, const Sent *sent, JsonObject *result, GError **error)
{
  const char *status = kassa_json_get_string (result, "status");

  if (g_str_equal (status, "stale"))
    kassa_db_run (transaction->db, "UPDATE retractions SET version = ? WHERE record = ? AND scope = ?",
                  DB_INT (kassa_json_get_int (result, "version")), DB_INT (sent->record),
                  DB_INT (transaction->sync_scope));
  else if (g_str_equal (status, "refused"))
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("The server refused to remove what was made private"));
  else
    kassa_db_run (transaction->db, "DELETE FROM retractions WHERE record = ? AND scope = ?",
                  DB_INT (sent->record), DB_INT (transaction->sync_scope));
  return TRUE;
}

gboolean
kassa_batch_settle (const KassaBatch *self, KassaTransaction *transaction, JsonObject *answer, guint *n_taken,
                    GError **error)
{
  JsonArray *results = kassa_json_get_array (answer, "results");
  JsonArray *records = kassa_json_get_array (answer, "records");
  JsonObject *head = kassa_json_get_object (answer, "head");
  gint64 version = kassa_json_get_int (answer, "version");
  g_autoptr (GArray) yielding = g_array_new (FALSE, FALSE, sizeof (const Sent *));
  g_autoptr (GArray) replayed_rows = g_array_new (FALSE, FALSE, sizeof (gint64));
  g_autoptr (GPtrArray) applied_entries = g_ptr_array_new ();
  g_autoptr (GPtrArray) creates = g_ptr_array_new_with_free_func (g_free);

  transaction->from_server = TRUE;

  for (guint i = 0; i < self->sent->len; i++)
    {
      const Sent *sent = &g_array_index (self->sent, Sent, i);
      JsonObject *result = get_result (results, i, sent);
      const char *status = self->has_packs && version ? "applied" : kassa_json_get_string (result, "status");
      const char *reason = kassa_json_get_string (result, "reason");
      gboolean applied = g_strcmp0 (status, "applied") == 0;

      if (!status)
        return kassa_fail (error, KASSA_ERROR_INVALID, _ ("The server’s answer does not fit what was sent"));
      if (self->retracts)
        continue;
      /* A viewer's create may have newer values, which are kept when the record in the answer is stored. */
      if (transaction->read_only && sent->creates && sent->seq < 0 && g_str_equal (status, "ignored")
          && transaction->sync_scope == KASSA_SCOPE_HOUSEHOLD)
        reject_entry (transaction, sent, "read_only");
      else if (applied || g_str_equal (status, "replayed") || g_str_equal (status, "ignored"))
        {
          /* A recovery's creates, which have negative numbers, say nothing about what the user wants. */
          if (g_str_equal (status, "ignored") && sent->creates && sent->seq > 0)
            {
              g_array_append_val (yielding, sent);
              g_ptr_array_add (creates, kassa_db_dup_text (transaction->db,
                                                           "SELECT " KASSA_SQL_ENTRY_CHANGES
                                                           " FROM queue_items WHERE seq = ?",
                                                           DB_INT (sent->seq)));
            }
          if (g_str_equal (status, "replayed") && sent->creates && sent->seq > 0)
            g_array_append_val (replayed_rows, sent->record);
          if (applied)
            g_ptr_array_add (applied_entries, (gpointer) sent);
          else
            acknowledge_entry (transaction, sent, 0, kassa_json_get_int (head, "version"));
          (*n_taken)++;
        }
      else
        reject_entry (transaction, sent, reason);
    }
  acknowledge_applied_entries (transaction, applied_entries, version, kassa_json_get_int (head, "version"));

  for (guint i = 0; i < kassa_json_array_length (records); i++)
    kassa_delta_store_record (transaction, kassa_json_array_get_object (records, i));
  for (guint i = 0; i < self->sent->len && self->retracts; i++)
    if (!settle_retraction (transaction, &g_array_index (self->sent, Sent, i),
                            kassa_json_array_get_object (results, i), error))
      return FALSE;
  for (guint i = 0; i < replayed_rows->len; i++)
    kassa_retractions_note_replayed_create (transaction, g_array_index (replayed_rows, gint64, i));
  for (guint i = 0; i < yielding->len; i++)
    {
      gint64 row = g_array_index (yielding, const Sent *, i)->record;

      if (!creates->pdata[i])
        continue;
      if (strstr (creates->pdata[i], "\"" KASSA_FIELD_SCOPE_VERSION "\":"))
        kassa_retractions_note_ignored_move (transaction, row, g_array_index (yielding, const Sent *, i)->seq,
                                             creates->pdata[i]);
      else
        kassa_rebase_ignored_create (transaction, row, creates->pdata[i]);
    }
  if (version)
    kassa_db_run (transaction->db, "INSERT OR IGNORE INTO own_versions VALUES (?, ?)",
                  DB_INT (transaction->sync_scope), DB_INT (version));
  if (kassa_delta_is_current (transaction->db, transaction->sync_scope, kassa_json_get_int (head, "version")))
    for (guint i = 0; i < self->sent->len && kassa_match_index_get_state (transaction)->has_own_changes; i++)
      kassa_match_index_clear_record (transaction->db, g_array_index (self->sent, Sent, i).record);
  if (self->ends_upload)
    kassa_sync_state_set_stage (transaction, KASSA_STAGE_LIVE);
  kassa_delta_store_head (transaction, head);
  transaction->topics |= KASSA_TOPIC_OUTBOX;
  return TRUE;
}
