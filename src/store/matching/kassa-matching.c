#include "store/matching/kassa-matching.h"

#include "store/attachments/kassa-attachments.h"
#include "store/book/kassa-feature.h"
#include "store/book/kassa-sync-state.h"
#include "store/book/kassa-transaction-private.h"
#include "store/matching/kassa-join-checks.h"
#include "store/matching/kassa-joins.h"
#include "store/matching/kassa-match-records.h"
#include "store/matching/kassa-matches.h"
#include "store/people/kassa-people.h"

/* As far back as format 1 offered pairs. */
#define UPGRADE_DAYS 92

/* Bookings with their roles, and the range of their dates. */
typedef struct
{
  GHashTable *roles;
  KassaDate first, last;
} Selection;

static Selection
selection_new (KassaDate first, KassaDate last)
{
  return (Selection){ g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL), first, last };
}

static void
selection_clear (Selection *self)
{
  g_hash_table_unref (self->roles);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Selection, selection_clear)

static void
select_booking (Selection *self, KassaKey key, KassaMatchRole roles)
{
  g_hash_table_insert (self->roles, g_memdup2 (&key, sizeof key), GUINT_TO_POINTER (roles));
}

static void
select_all (Selection *self, GArray *keys, KassaMatchRole roles)
{
  for (guint i = 0; i < keys->len; i++)
    select_booking (self, g_array_index (keys, KassaKey, i), roles);
}

static gboolean
relink_booking (KassaTransaction *transaction, const char *typed, const char *line, GError **error)
{
  KassaDb *db = transaction->db;
  g_autoptr (GArray) members = kassa_joins_list_members (db, typed);
  gboolean has_separated = FALSE;

  for (guint i = 0; i < members->len; i++)
    {
      g_autoptr (KassaRecord) member =
          kassa_record_load_by_key (db, KASSA_RECORD_BOOKING, g_array_index (members, KassaKey, i));

      if (!member || member->deleted || !KASSA_GET_NODE (member->fields, booking, lines))
        continue;
      if (!kassa_joins_separate (transaction, member->id.text, error))
        return FALSE;
      has_separated = TRUE;
    }
  /* Format 1 kept no record of a line that it linked, so that one cannot be given back. */
  return !has_separated || kassa_joins_join (transaction, typed, line, TRUE, error);
}

gboolean
kassa_matching_apply (KassaTransaction *transaction, const KassaPair *pair, const char *subject,
                      const char *candidate, GError **error)
{
  KassaDb *db = transaction->db;
  KassaId first = kassa_joins_find_root (db, candidate), second = kassa_joins_find_root (db, subject);
  gboolean is_subject_typed = !kassa_match_side_get_facts (pair->subject, db)->imported;

  if (g_str_equal (first.text, second.text))
    return TRUE;
  if (pair->kind == KASSA_PAIR_RELINK)
    return !pair->proven
           || relink_booking (transaction, is_subject_typed ? second.text : first.text,
                              is_subject_typed ? first.text : second.text, error);
  if (pair->proven)
    return kassa_joins_join (transaction, first.text, second.text, !pair->subject->booking, error);
  return kassa_matches_ask (
      transaction, &(KassaMatchKey){ KASSA_RECORD_BOOKING, first.text, second.text, pair->kind }, error);
}

/* A pair that cannot be saved, as when it is too large, goes to Review. */
static void
run_matcher (KassaTransaction *transaction, KassaMatchMode mode, const Selection *selection,
             gboolean against_all)
{
  KassaDb *db = transaction->db;
  g_autoptr (KassaMatcher) matcher = kassa_matcher_new (db, mode);

  kassa_matcher_add_stored (matcher, selection->roles, selection->first, selection->last);
  if (against_all)
    kassa_matcher_add_candidates (matcher, selection->roles);

  GArray *pairs = kassa_matcher_run (matcher);
  for (guint i = 0; i < pairs->len; i++)
    {
      KassaPair *pair = &g_array_index (pairs, KassaPair, i);

      /* An upgrade changes no figure. */
      pair->proven &= !transaction->bulk_load;

      const char *subject = kassa_match_side_get_facts (pair->subject, db)->id.text;
      const char *candidate = kassa_match_side_get_facts (pair->candidate, db)->id.text;
      if (kassa_matching_apply (transaction, pair, subject, candidate, NULL))
        continue;
      pair->proven = FALSE;
      kassa_matching_apply (transaction, pair, subject, candidate, NULL);
    }
}

/* Each booking is matched by itself, because it may belong with the one that it was separated from. */
static void
repair_joins (KassaTransaction *transaction)
{
  g_autoptr (GArray) separated = g_array_new (FALSE, FALSE, sizeof (KassaKey));

  kassa_join_checks_run (transaction, separated);
  for (guint i = 0; i < separated->len; i++)
    {
      KassaKey key = g_array_index (separated, KassaKey, i);
      g_autoptr (KassaRecord) record = kassa_record_load_by_key (transaction->db, KASSA_RECORD_BOOKING, key);
      KassaDate date = record ? KASSA_GET (record->fields, booking, date) : KASSA_DATE_MIN;
      g_auto (Selection) selection = selection_new (kassa_date_add_days (date, -KASSA_MATCH_MAX_DAYS),
                                                    kassa_date_add_days (date, KASSA_MATCH_MAX_DAYS));

      select_booking (&selection, key, KASSA_ROLE_SUBJECT);
      run_matcher (transaction, KASSA_MATCH_CONCURRENT, &selection, TRUE);
    }
}

static gboolean
can_match (KassaTransaction *transaction)
{
  return !transaction->read_only && !transaction->discarded
         && !kassa_sync_state_is_incomplete (transaction->db);
}

void
kassa_matching_after_write (KassaTransaction *transaction)
{
  KassaMatchState *state = kassa_match_index_get_state (transaction);
  g_autoptr (GArray) saved = g_steal_pointer (&state->saved_bookings);
  g_autoptr (GArray) merged = g_steal_pointer (&state->merged_bookings);

  if (transaction->from_server || !(transaction->topics & KASSA_TOPIC_RECORDS (KASSA_RECORD_BOOKING))
      || !can_match (transaction))
    return;
  repair_joins (transaction);
  if (merged)
    {
      g_auto (Selection) selection = selection_new (KASSA_DATE_MIN, KASSA_DATE_MAX);

      select_all (&selection, merged, KASSA_ROLE_SUBJECT);
      run_matcher (transaction, KASSA_MATCH_MERGED, &selection, TRUE);
    }
  if (saved)
    {
      g_auto (Selection) selection = selection_new (state->first_saved, state->last_saved);

      select_all (&selection, saved, KASSA_ROLE_SUBJECT);
      run_matcher (transaction, KASSA_MATCH_SAVED, &selection, TRUE);
    }
  kassa_db_run (transaction->db, "DELETE FROM join_checks WHERE 1");
}

/* The queued bookings that have any of `origins`. Own ones are the subjects, unless `as_subjects` makes all
 * so. */
static Selection
select_queued (KassaDb *db, KassaOrigin origins, gboolean as_subjects)
{
  Selection selection = selection_new (KASSA_DATE_MAX, KASSA_DATE_MIN);
  g_autoptr (KassaQuery) queued = kassa_db_query (
      db, "SELECT key, origin, day FROM match_queue WHERE day AND origin & ?", DB_INT (origins));

  G_STATIC_ASSERT ((int) KASSA_ORIGIN_OWN == KASSA_ROLE_SUBJECT
                   && (int) KASSA_ORIGIN_PULLED == KASSA_ROLE_CANDIDATE);
  while (kassa_query_next (queued))
    {
      select_booking (&selection, kassa_query_int (queued, 0),
                      as_subjects ? KASSA_ROLE_SUBJECT : kassa_query_int (queued, 1));
      selection.first = MIN (selection.first, kassa_query_int (queued, 2));
      selection.last = MAX (selection.last, kassa_query_int (queued, 2));
    }
  selection.first = kassa_date_add_days (selection.first, -KASSA_MATCH_MAX_DAYS);
  selection.last = kassa_date_add_days (selection.last, KASSA_MATCH_MAX_DAYS);
  return selection;
}

static void
match_concurrent_changes (KassaTransaction *transaction, KassaMatchFunc match_schedules)
{
  KassaDb *db = transaction->db;
  g_auto (Selection) concurrent = select_queued (db, KASSA_ORIGIN_OWN | KASSA_ORIGIN_PULLED, FALSE);
  KassaOrigin merge = kassa_db_get_int (db, "SELECT origin FROM match_queue WHERE key = 0");
  /* A merge on one device concerns the bookings of the other. */
  g_auto (Selection) across_merge = select_queued (db,
                                                   (merge & KASSA_ORIGIN_OWN ? KASSA_ORIGIN_PULLED : 0)
                                                       | (merge & KASSA_ORIGIN_PULLED ? KASSA_ORIGIN_OWN : 0),
                                                   TRUE);
  g_autoptr (GArray) unshared = kassa_query_finish_ints (kassa_db_query (
      db,
      "SELECT key FROM match_queue WHERE day AND EXISTS (SELECT 1 FROM match_queue, book WHERE key = kassa_key (id))"));

  kassa_match_records_run (transaction);
  kassa_join_checks_compare_amounts (transaction);
  kassa_match_index_clear_acknowledged (transaction);
  kassa_db_run (db, "UPDATE match_queue SET origin = ?", DB_INT (KASSA_ORIGIN_OWN));

  repair_joins (transaction);
  run_matcher (transaction, KASSA_MATCH_CONCURRENT, &concurrent, FALSE);
  if (merge)
    run_matcher (transaction, KASSA_MATCH_MERGED, &across_merge, TRUE);
  match_schedules (transaction, NULL);
  kassa_people_backfill_shares (transaction, unshared, NULL);
}

void
kassa_matching_after_pull (KassaTransaction *transaction, KassaMatchFunc match_schedules)
{
  KassaDb *db = transaction->db;

  transaction->from_server = FALSE;
  if (kassa_sync_state_is_incomplete (db))
    return;
  if (transaction->read_only)
    {
      kassa_db_run (db, "DELETE FROM join_checks WHERE 1");
      kassa_match_index_clear_acknowledged (transaction);
    }
  else if (kassa_db_get_int (db, "SELECT 1 FROM match_queue WHERE origin & ?", DB_INT (KASSA_ORIGIN_PULLED)))
    match_concurrent_changes (transaction, match_schedules);
  else
    kassa_match_index_clear_acknowledged (transaction);

  if (transaction->read_only || !transaction->topics)
    return;
  repair_joins (transaction);
  /* Someone may have attached to a booking while someone else joined it to another. */
  kassa_attachments_follow_merges (transaction, NULL);
}

/* The figures of a book of format 1 must stay, so this only asks. */
static void
match_after_upgrade (KassaTransaction *transaction)
{
  KassaDb *db = transaction->db;
  KassaDate first = kassa_date_add_days (kassa_date_today (), -UPGRADE_DAYS);
  g_auto (Selection) selection = selection_new (first, KASSA_DATE_MAX);
  g_autoptr (GArray) typed = kassa_query_finish_ints (
      kassa_db_query (db, "SELECT booking FROM postings WHERE day >= ? AND NOT linked", DB_INT (first)));

  kassa_db_run (
      db,
      "INSERT OR IGNORE INTO match_queue"
      " SELECT r.key, ?, iif (type = 'booking', CAST (replace (fields ->> 'date', '-', '') AS INTEGER), 0)"
      " FROM queue_items CROSS JOIN records r ON row = record"
      " WHERE type IN ('booking', 'settlement', 'budget_move', 'schedule') AND NOT r.deleted",
      DB_INT (KASSA_ORIGIN_OWN));
  if (!kassa_sync_state_is_active (db) || !can_match (transaction))
    return;

  /* Format 1 kept the answer "Keep Both" on the typed booking. */
  g_autoptr (KassaQuery) answers = kassa_db_query (
      db,
      "SELECT r.id, value FROM records r, json_each (fields, '$.distinct_from') WHERE r.type = 'booking' AND NOT deleted");
  g_autoptr (GPtrArray) ids = g_ptr_array_new_with_free_func (g_free);
  while (kassa_query_next (answers))
    for (int i = 0; i < 2; i++)
      g_ptr_array_add (ids, g_strdup (kassa_query_text (answers, i)));
  for (guint i = 0; i < ids->len; i += 2)
    kassa_matches_answer (
        transaction,
        &(KassaMatchKey){ KASSA_RECORD_BOOKING, ids->pdata[i], ids->pdata[i + 1], KASSA_PAIR_LINES },
        KASSA_ANSWER_DISTINCT, NULL);

  select_all (&selection, typed, KASSA_ROLE_SUBJECT);
  run_matcher (transaction, KASSA_MATCH_SAVED, &selection, TRUE);
}

static void
match_before_commit (KassaTransaction *transaction)
{
  kassa_matching_after_write (transaction);
  /* Each page of a download would outdate them again. */
  if (kassa_sync_state_get_stage (transaction->db) != KASSA_STAGE_DOWNLOADING)
    kassa_matches_refresh (transaction->db);
}

const KassaFeature kassa_matching_feature = {
  kassa_match_index_record,
  "DELETE FROM joins; DELETE FROM matches; DELETE FROM payee_pairs",
  match_before_commit,
  .after_upgrade = match_after_upgrade,
};
