#include "store/replication/kassa-backlog.h"

#include "model/kassa-error.h"
#include "store/activity/kassa-describe.h"
#include "store/book/kassa-outbox-entry.h"
#include "store/book/kassa-sync-state.h"
#include "store/replication/kassa-batch.h"
#include "store/replication/kassa-conflicts.h"
#include "store/replication/kassa-packs.h"
#include "store/replication/kassa-rebase.h"

#include <glib/gi18n.h>

/* The first condition is the one that the partial index has. */
#define DEAD "refusals > 0 AND refusals >= " G_STRINGIFY (KASSA_MAX_REFUSALS)

guint
kassa_backlog_count_failed (KassaDb *db)
{
  return kassa_db_get_int (
      db,
      "SELECT count (DISTINCT record) FROM queue_items INDEXED BY refused_items, book WHERE stage <> 'private' AND " DEAD);
}

KassaBacklog
kassa_backlog_count (KassaDb *db)
{
  KASSA_HOLD_SNAPSHOT (db);

  if (!kassa_sync_state_is_active (db))
    return (KassaBacklog){ .conflicts = kassa_conflicts_count (db) };

  guint failed = kassa_backlog_count_failed (db);

  return (KassaBacklog){
    .pending =
        kassa_db_get_int (
            db, "SELECT (SELECT count (DISTINCT record) FROM queue_items)"
                " + (SELECT count (*) FROM retractions WHERE record NOT IN (SELECT record FROM queue_items))")
        - failed,
    .failed = failed,
    .conflicts = kassa_conflicts_count (db),
    .unreadable = kassa_db_get_int (db, "SELECT count (*) FROM unreadable"),
  };
}

gboolean
kassa_backlog_is_sendable (KassaDb *db)
{
  KassaStage stage = kassa_sync_state_get_stage (db);

  return stage == KASSA_STAGE_UPLOADING
         || (stage != KASSA_STAGE_RECOVERING && stage != KASSA_STAGE_PRIVATE
             && (kassa_db_get_int (
                     db,
                     "SELECT 1 FROM queue_items"
                     " WHERE record NOT IN (SELECT record FROM queue_items INDEXED BY refused_items WHERE " DEAD
                     ")")
                 || kassa_batch_has_retractions (db, KASSA_SCOPE_HOUSEHOLD)
                 || kassa_batch_has_retractions (db, KASSA_SCOPE_PRIVATE)));
}

static void
problem_free (gpointer data)
{
  KassaProblem *self = data;

  g_free (self->subject);
  g_free (self->changes);
  g_free (self->explanation);
  g_free (self);
}

static const char *
explain_refusal (const char *reason, gboolean is_proposed)
{
  if (g_strcmp0 (reason, "read_only") == 0 && is_proposed)
    return _ ("The server lost this in a restore. The owner or an editor can accept it in their Review.");
  if (g_strcmp0 (reason, "read_only") == 0)
    return _ ("You may only view this book. Ask its owner to make you an editor, then retry.");
  if (g_strcmp0 (reason, "missing") == 0)
    return _ ("The server does not have what this change is about.");
  if (g_strcmp0 (reason, "too_large") == 0)
    return _ ("This is too large for the server. Shorten it, and it will be sent again.");
  return _ ("The server could not understand this change.");
}

GPtrArray *
kassa_dead_letters_load (KassaDb *db, guint limit)
{
  GPtrArray *problems = g_ptr_array_new_with_free_func (problem_free);
  g_autoptr (KassaQuery) query = kassa_db_query (
      db,
      "SELECT record, reason, changes, seq < 0 FROM queue_items, book WHERE stage <> 'private' AND " DEAD
      " LIMIT ?",
      DB_INT (limit));

  while (kassa_query_next (query))
    {
      g_autoptr (KassaRecord) record = kassa_record_load_by_row (db, kassa_query_int (query, 0));
      g_autoptr (JsonObject) set = kassa_record_parse_column (db, query, 2);

      if (!record)
        continue;

      KassaProblem *problem = g_new (KassaProblem, 1);
      problem->id = record->id;
      problem->type = record->type;
      problem->deleted = record->deleted;
      problem->subject = kassa_describe_record (db, record);
      problem->changes = record->deleted ? g_strdup (_ ("Deleted"))
                                         : kassa_describe_changes (db, record, record->server_fields, set);
      problem->explanation = g_strdup (explain_refusal (
          kassa_query_text (query, 1), kassa_query_int (query, 3) && record->type != KASSA_RECORD_ATTACHMENT
                                           && record->type != KASSA_RECORD_CONFLICT));
      g_ptr_array_add (problems, problem);
    }
  return problems;
}

GPtrArray *
kassa_unreadable_load (KassaDb *db, guint limit)
{
  GPtrArray *problems = g_ptr_array_new_with_free_func (problem_free);
  g_autoptr (KassaQuery) query =
      kassa_db_query (db, "SELECT type, id, reason FROM unreadable LIMIT ?", DB_INT (limit));

  while (kassa_query_next (query))
    {
      KassaProblem *problem = g_new0 (KassaProblem, 1);
      KassaRecordType type;
      gboolean is_record = kassa_record_type_from_name (kassa_query_text (query, 0), &type);

      problem->id = kassa_id_from_string (kassa_query_text (query, 1));
      problem->type = is_record ? type : KASSA_RECORD_BOOK;
      problem->subject =
          g_strdup (is_record ? _ (kassa_record_type_get_info (type)->label)
                    : g_str_equal (kassa_query_text (query, 0), KASSA_PACK_TYPE) ? _ ("Up to 500 bookings")
                                                                                 : _ ("History entry"));
      problem->explanation = g_strdup (kassa_query_text (query, 2));
      g_ptr_array_add (problems, problem);
    }
  return problems;
}

static GArray *
find_dead_rows (KassaDb *db, const char *id)
{
  return kassa_query_finish_ints (
      kassa_db_query (db,
                      "SELECT record FROM queue_items CROSS JOIN records ON row = record WHERE " DEAD
                      " AND id = coalesce (?, id)",
                      DB_TEXT (id)));
}

static void
rebuild_row (KassaTransaction *transaction, gint64 row)
{
  g_autoptr (KassaRecord) record = kassa_record_load_by_row (transaction->db, row);

  if (record)
    kassa_rebase_record (transaction, record);
  transaction->topics |= KASSA_TOPIC_OUTBOX;
}

void
kassa_dead_letters_retry (KassaTransaction *transaction, const char *id)
{
  g_autoptr (GArray) rows = find_dead_rows (transaction->db, id);

  for (guint i = 0; i < rows->len; i++)
    {
      kassa_db_run (transaction->db, "UPDATE queue_items SET refusals = ? WHERE record = ? AND " DEAD,
                    DB_INT (KASSA_MAX_REFUSALS - 1), DB_INT (g_array_index (rows, gint64, i)));
      rebuild_row (transaction, g_array_index (rows, gint64, i));
    }
}

gboolean
kassa_dead_letter_discard (KassaTransaction *transaction, const char *id, GError **error)
{
  g_return_val_if_fail (id != NULL, FALSE);

  g_autoptr (GArray) rows = find_dead_rows (transaction->db, id);

  if (rows->len == 0)
    return kassa_fail (error, KASSA_ERROR_NOT_FOUND, _ ("No change to %s has failed"), id);
  kassa_db_run (transaction->db, "DELETE FROM queue_items WHERE record = ?",
                DB_INT (g_array_index (rows, gint64, 0)));
  rebuild_row (transaction, g_array_index (rows, gint64, 0));
  return TRUE;
}
