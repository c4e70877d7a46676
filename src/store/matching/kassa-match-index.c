#include "store/matching/kassa-match-index.h"

#include "model/kassa-booking.h"
#include "model/kassa-text.h"
#include "store/book/kassa-transaction-private.h"

const char *const kassa_match_answer_names[] = { "none", "same", "distinct", NULL };

const KassaKeyFilter kassa_join_targets = { "SELECT target FROM joins WHERE target BETWEEN ?1 AND ?2" };

static gpointer
create_state (KassaDb *db)
{
  KassaMatchState *state = g_new0 (KassaMatchState, 1);

  state->has_own_changes = kassa_db_get_int (db, "SELECT EXISTS (SELECT 1 FROM match_queue)");
  state->has_links =
      kassa_db_get_int (db, "SELECT EXISTS (SELECT 1 FROM joins) OR EXISTS (SELECT 1 FROM claims)");
  return state;
}

static void
free_state (gpointer data)
{
  KassaMatchState *state = data;

  g_clear_pointer (&state->saved_bookings, g_array_unref);
  g_clear_pointer (&state->merged_bookings, g_array_unref);
  g_free (state);
}

KassaMatchState *
kassa_match_index_get_state (KassaTransaction *transaction)
{
  static const KassaStateType type = { create_state, free_state };

  return kassa_transaction_get_state (transaction, &type);
}

/* Whether the matcher can judge `new` otherwise than `old`. */
static gboolean
differs_for_matching (JsonObject *old, JsonObject *new)
{
  if (!old)
    return TRUE;

  KassaBooking a = kassa_booking_view (old), b = kassa_booking_view (new);
  gboolean differs = a.n_sides != b.n_sides || !a.joined_into != !b.joined_into;

  for (int i = 0; i < a.n_sides; i++)
    differs |= a.sides[i].amount != b.sides[i].amount || a.sides[i].date != b.sides[i].date
               || !a.sides[i].lines != !b.sides[i].lines
               || g_strcmp0 (a.sides[i].account, b.sides[i].account) != 0;
  return differs;
}

/* A pulled change matters only if this device has changes that its author may not have seen. */
static gboolean
needs_queue (KassaTransaction *transaction)
{
  return !transaction->bulk_load
         && (transaction->from_server ? kassa_match_index_get_state (transaction)->has_own_changes
                                      : transaction->shared);
}

static void
enqueue_record (KassaTransaction *transaction, KassaKey key, KassaDate day)
{
  kassa_db_run (
      transaction->db,
      "INSERT INTO match_queue VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET origin = origin | ?2, day = ?3",
      DB_INT (key), DB_INT (transaction->from_server ? KASSA_ORIGIN_PULLED : KASSA_ORIGIN_OWN), DB_INT (day));
  kassa_match_index_get_state (transaction)->has_own_changes = TRUE;
}

static void
index_payee_pair (KassaDb *db, KassaKey record, const char *first, const char *second, gboolean same)
{
  KassaKey a = kassa_id_get_key (first), b = kassa_id_get_key (second);

  if (a && b && a != b)
    kassa_db_run (db, "REPLACE INTO payee_pairs VALUES (?, ?, ?, ?)", DB_INT (record), DB_INT (MIN (a, b)),
                  DB_INT (MAX (a, b)), DB_INT (same));
}

static gboolean
has_other_claimant (KassaDb *db, KassaKey booking, JsonArray *claimed)
{
  for (guint i = 0; i < kassa_json_array_length (claimed); i++)
    {
      KassaKey line = kassa_id_get_key (json_array_get_string_element (claimed, i));

      if (line != booking
          && kassa_db_get_int (db,
                               "SELECT EXISTS (SELECT 1 FROM claims WHERE line = ?1 AND booking <> ?2)"
                               " OR EXISTS (SELECT 1 FROM records WHERE key = ?1)",
                               DB_INT (line), DB_INT (booking)))
        return TRUE;
    }
  return FALSE;
}

static gboolean
needs_join_check (KassaDb *db, KassaKey key, JsonObject *fields)
{
  if (KASSA_GET_NODE (fields, booking, joined)
      || kassa_db_get_int (db,
                           "SELECT EXISTS (SELECT 1 FROM joins WHERE target = ?1)"
                           " OR EXISTS (SELECT 1 FROM claims WHERE line = ?1)",
                           DB_INT (key)))
    return TRUE;
  for (int i = 0; i < KASSA_MAX_SIDES; i++)
    if (has_other_claimant (db, key, kassa_json_get_array (fields, kassa_side_fields[i].lines)))
      return TRUE;
  return has_other_claimant (db, key, KASSA_GET (fields, booking, occurrences));
}

static gboolean
has_lines (JsonObject *fields)
{
  for (int i = 0; i < KASSA_MAX_SIDES; i++)
    if (kassa_json_get (fields, kassa_side_fields[i].lines))
      return TRUE;
  return FALSE;
}

/* A question is about the bookings that its two have been joined to, so it depends on each along the way. */
static void
invalidate_matches (KassaDb *db, KassaKey key)
{
  if (key)
    kassa_db_run (
        db,
        "WITH RECURSIVE members (key) AS (SELECT ?1 UNION SELECT member FROM joins, members WHERE target = key)"
        " UPDATE matches SET open = NULL WHERE NOT answer AND key IN"
        " (SELECT m.key FROM members CROSS JOIN matches m ON first = members.key"
        "  UNION SELECT m.key FROM members CROSS JOIN matches m ON second = members.key)",
        DB_INT (key));
}

static void
index_booking (KassaTransaction *transaction, const KassaRecord *record, JsonObject *fields, gboolean deleted)
{
  KassaDb *db = transaction->db;
  KassaKey key = kassa_id_get_key (record->id.text);
  JsonObject *joined = KASSA_GET (fields, booking, joined);

  if (KASSA_GET_NODE (record->fields, booking, joined))
    {
      kassa_db_run (db, "DELETE FROM joins WHERE member = ?", DB_INT (key));
      kassa_db_run (db, "DELETE FROM payee_pairs WHERE record = ?", DB_INT (key));
    }
  if (!joined && KASSA_GET_NODE (record->fields, booking, joined))
    invalidate_matches (db, key);
  if (joined)
    {
      KassaKey target = kassa_id_get_key (KASSA_GET (joined, joined, into));

      kassa_db_run (db, "REPLACE INTO joins VALUES (?, ?)", DB_INT (key), DB_INT (target));
      kassa_key_filter_add (&kassa_join_targets, db, target);
    }
  if (joined && !deleted)
    index_payee_pair (db, key, KASSA_GET (joined, joined, payee), KASSA_GET (fields, booking, payee), TRUE);

  if (joined || has_lines (fields) || KASSA_GET_NODE (fields, booking, occurrences))
    kassa_match_index_get_state (transaction)->has_links = TRUE;

  /* Whoever creates a booking here has looked its lines up. */
  if (!transaction->bulk_load && kassa_match_index_get_state (transaction)->has_links
      && (record->fields || transaction->from_server) && needs_join_check (db, key, fields))
    {
      kassa_db_run (db,
                    "INSERT INTO join_checks VALUES (?1, ?2) ON CONFLICT DO UPDATE SET pulled = pulled OR ?2",
                    DB_INT (key), DB_INT (transaction->from_server));
      invalidate_matches (db, key);
    }
  if (needs_queue (transaction) && !deleted && !joined
      && (record->deleted || differs_for_matching (record->fields, fields)))
    enqueue_record (transaction, key, KASSA_GET (fields, booking, date));
}

static void
index_match (KassaDb *db, KassaKey key, JsonObject *fields, gboolean deleted)
{
  int answer = MAX (kassa_text_find (kassa_match_answer_names, KASSA_GET (fields, match, answer)), 0);
  JsonArray *payees = KASSA_GET (fields, match, payees);

  kassa_db_run (db, "DELETE FROM matches WHERE key = ?", DB_INT (key));
  kassa_db_run (db, "DELETE FROM payee_pairs WHERE record = ?", DB_INT (key));
  invalidate_matches (db, kassa_id_get_key (KASSA_GET (fields, match, first)));
  invalidate_matches (db, kassa_id_get_key (KASSA_GET (fields, match, second)));
  if (deleted)
    return;
  kassa_db_run (db, "INSERT INTO matches VALUES (?1, ?2, ?3, ?4, iif (?4, 0, NULL))", DB_INT (key),
                DB_KEY (KASSA_GET (fields, match, first)), DB_KEY (KASSA_GET (fields, match, second)),
                DB_INT (answer));
  if (answer != KASSA_ANSWER_NONE && kassa_json_array_length (payees) == 2)
    index_payee_pair (db, key, json_array_get_string_element (payees, 0),
                      json_array_get_string_element (payees, 1), answer == KASSA_ANSWER_SAME);
}

void
kassa_match_index_record (KassaTransaction *transaction, const KassaRecord *record, JsonObject *fields,
                          gboolean deleted)
{
  KassaRecordType type = record->type;
  KassaKey key = kassa_id_get_key (record->id.text);
  gboolean is_matched =
      type == KASSA_RECORD_SETTLEMENT || type == KASSA_RECORD_BUDGET_MOVE || type == KASSA_RECORD_SCHEDULE;

  if (type == KASSA_RECORD_BOOKING)
    index_booking (transaction, record, fields, deleted);
  else if (type == KASSA_RECORD_MATCH)
    index_match (transaction->db, key, fields, deleted);
  else if (needs_queue (transaction) && !deleted
           && (type == KASSA_RECORD_BOOK
                   ? !kassa_json_equal (KASSA_GET_NODE (record->fields, book, default_shares),
                                        KASSA_GET_NODE (fields, book, default_shares))
                   : is_matched && (!record->fields || record->deleted)))
    enqueue_record (transaction, key, 0);

  if ((is_matched || type == KASSA_RECORD_BOOKING) && record->fields)
    kassa_db_run (transaction->db,
                  "UPDATE matches SET open = NULL WHERE NOT answer AND (first = ?1 OR second = ?1)",
                  DB_INT (key));
}

void
kassa_match_index_note_saved (KassaTransaction *transaction, const char *id, JsonObject *old, JsonObject *new)
{
  KassaMatchState *state = kassa_match_index_get_state (transaction);
  KassaKey key = kassa_id_get_key (id);
  KassaBooking booking = kassa_booking_view (new);

  if (!differs_for_matching (old, new))
    return;
  if (!state->saved_bookings)
    {
      state->saved_bookings = g_array_new (FALSE, FALSE, sizeof (KassaKey));
      state->first_saved = state->last_saved = booking.sides[0].date;
    }
  g_array_append_val (state->saved_bookings, key);
  for (int i = 0; i < booking.n_sides; i++)
    {
      state->first_saved = MIN (state->first_saved, booking.sides[i].date);
      state->last_saved = MAX (state->last_saved, booking.sides[i].date);
    }
}

void
kassa_match_index_note_account_merge (KassaTransaction *transaction, GArray *bookings)
{
  KassaMatchState *state = kassa_match_index_get_state (transaction);
  kassa_db_run (transaction->db, "UPDATE matches SET open = NULL WHERE NOT answer");
  if (needs_queue (transaction))
    enqueue_record (transaction, 0, 0);
  if (transaction->from_server || transaction->bulk_load)
    return;
  if (!state->merged_bookings)
    state->merged_bookings = g_array_new (FALSE, FALSE, sizeof (KassaKey));
  g_array_append_vals (state->merged_bookings, bookings->data, bookings->len);
}

void
kassa_match_index_note_shared_create (KassaDb *db, const char *id)
{
  kassa_db_run (db, "UPDATE match_queue SET origin = origin | ? WHERE key = ?", DB_INT (KASSA_ORIGIN_PULLED),
                DB_KEY (id));
}

void
kassa_match_index_clear_acknowledged (KassaTransaction *transaction)
{
  if (!kassa_match_index_get_state (transaction)->has_own_changes)
    return;
  kassa_db_run (
      transaction->db,
      "DELETE FROM match_queue WHERE NOT origin & ? OR iif (key = 0, NOT EXISTS (SELECT 1 FROM queue_items),"
      " NOT EXISTS (SELECT 1 FROM records r CROSS JOIN queue_items ON record = row WHERE r.key = match_queue.key))"
      " AND (key IN (SELECT key FROM records WHERE key = match_queue.key AND scope = 1)) = ?",
      DB_INT (KASSA_ORIGIN_OWN), DB_INT (transaction->sync_scope));
}

void
kassa_match_index_clear_record (KassaDb *db, gint64 row)
{
  kassa_db_run (db,
                "DELETE FROM match_queue WHERE key = (SELECT key FROM records WHERE row = ?1) AND origin = ?2"
                " AND NOT EXISTS (SELECT 1 FROM queue_items WHERE record = ?1)",
                DB_INT (row), DB_INT (KASSA_ORIGIN_OWN));
}
