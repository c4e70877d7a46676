#include "store/matching/kassa-join-checks.h"

#include "store/book/kassa-conflict-log.h"
#include "store/matching/kassa-bank-id.h"
#include "store/matching/kassa-join-fields.h"
#include "store/matching/kassa-joins.h"
#include "store/matching/kassa-match-index.h"
#include "store/matching/kassa-matcher.h"
#include "store/matching/kassa-matches.h"

/* A repair queues the bookings that it has changed, which then pass. */
#define MAX_PASSES 8

typedef struct
{
  KassaTransaction *transaction;
  KassaDb *db;
  GArray *separated;
  gboolean pulled; /* the change was another device's, rather than the intent of the person here */
} CheckContext;

static gboolean
has_all (JsonArray *array, JsonArray *expected)
{
  g_autoptr (JsonArray) missing = kassa_json_array_difference (expected, array);

  return missing == NULL;
}

/* The index of a side of `member` that `target` does not stand for, or -1. */
static int
find_lost_side (const KassaBooking *target, const KassaBooking *member)
{
  for (int i = 0; i < member->n_sides; i++)
    {
      int index = kassa_booking_find_side (target, member->sides[i].account);

      if (index < 0 ? member->sides[i].lines || (i == 0 && !member->is_transfer)
                    : !has_all (target->sides[index].lines, member->sides[i].lines))
        return i;
    }
  return -1;
}

static void
separate_member (const CheckContext *self, const KassaRecord *member, const KassaRecord *target)
{
  KassaKey keys[] = { kassa_id_get_key (member->id.text), kassa_id_get_key (target->id.text) };

  if (kassa_joins_separate (self->transaction, member->id.text, NULL))
    g_array_append_vals (self->separated, keys, G_N_ELEMENTS (keys));
}

/* A person has taken a side away from the target, so the bank's line on that side is a booking of its own. */
static void
release_side (const CheckContext *self, const KassaRecord *member, const KassaRecord *target, int side)
{
  KassaMatchKey pair = { KASSA_RECORD_BOOKING, member->id.text, target->id.text, KASSA_PAIR_TRANSFER };
  gboolean has_other_sides = kassa_booking_view (member->fields).n_sides > 1;
  g_autoptr (JsonObject) plain =
      has_other_sides ? kassa_booking_keep_sides (member->fields, KASSA_SIDE_BIT (side)) : json_object_new ();

  if (kassa_transaction_edit (self->transaction, KASSA_RECORD_BOOKING, member->id.text, plain, NULL, NULL)
      && kassa_joins_separate (self->transaction, member->id.text, NULL))
    kassa_matches_answer (self->transaction, &pair, KASSA_ANSWER_DISTINCT, NULL);
}

static gboolean
is_edited_since_join (const KassaRecord *stored)
{
  g_autoptr (JsonObject) snapshot = kassa_join_take_snapshot (stored->fields);
  JsonObject *base =
      kassa_json_get_object (KASSA_GET (stored->fields, booking, joined), KASSA_KEY (joined, base));

  return base && !json_object_equal (snapshot, base);
}

static gboolean
is_in_cycle (KassaDb *db, const KassaRecord *member)
{
  return kassa_db_get_int (db,
                           "WITH RECURSIVE chain (key) AS (SELECT target FROM joins WHERE member = ?1"
                           " UNION SELECT target FROM joins, chain WHERE member = key)"
                           " SELECT min (key) = ?1 FROM chain WHERE ?1 IN chain",
                           DB_KEY (member->id.text));
}

static void
check_member (const CheckContext *self, KassaKey key)
{
  g_autoptr (KassaRecord) stored = kassa_record_load_stored_by_key (self->db, KASSA_RECORD_BOOKING, key);

  if (!stored || !KASSA_GET_NODE (stored->fields, booking, joined))
    return;

  g_autoptr (JsonObject) unjoined = json_object_new ();
  KASSA_UNSET (unjoined, booking, joined);
  if (!stored->deleted && is_in_cycle (self->db, stored))
    {
      kassa_transaction_edit (self->transaction, KASSA_RECORD_BOOKING, stored->id.text, unjoined, NULL, NULL);
      return;
    }

  KassaId root = kassa_joins_find_root (self->db, stored->id.text);
  g_autoptr (KassaRecord) member = kassa_record_load_by_key (self->db, KASSA_RECORD_BOOKING, key);
  g_autoptr (KassaRecord) target = kassa_record_load (self->db, KASSA_RECORD_BOOKING, root.text);
  if (!member || !target || KASSA_GET_NODE (target->fields, booking, joined))
    return;

  if (member->deleted)
    {
      /* Whoever deleted it may have meant the payment, or only a duplicate. */
      g_autoptr (JsonNode) deleted = json_node_init_boolean (json_node_alloc (), TRUE);

      if (self->pulled && !target->deleted && !kassa_json_get_boolean (member->fields, KASSA_FIELD_WITHDRAWN))
        kassa_conflict_raise (self->transaction, KASSA_RECORD_BOOKING, root.text, KASSA_FIELD_DELETED,
                              deleted, member->id.text, NULL);
      return;
    }

  KassaBooking target_view = kassa_booking_view (target->fields),
               member_view = kassa_booking_view (member->fields);
  gboolean shares_account = kassa_booking_find_side (&target_view, member_view.sides[0].account) >= 0
                            || (member_view.is_transfer
                                && kassa_booking_find_side (&target_view, member_view.sides[1].account) >= 0);
  int lost = find_lost_side (&target_view, &member_view);
  gboolean lost_account =
      lost >= 0 && kassa_booking_find_side (&target_view, member_view.sides[lost].account) < 0;

  if (!target->deleted && shares_account && is_edited_since_join (stored) && (lost < 0 || lost_account))
    kassa_joins_update (self->transaction, stored, NULL);
  else if (!target->deleted && lost_account && !self->pulled)
    release_side (self, member, target, lost);
  else if (target->deleted || lost >= 0)
    separate_member (self, member, target);
}

/* Whether two bookings that claim one line or occurrence are the same money. */
static gboolean
are_one_payment (KassaDb *db, const KassaRecord *first, const KassaRecord *second, gboolean is_occurrence)
{
  KassaBooking a = kassa_booking_view (first->fields), b = kassa_booking_view (second->fields);
  KassaMatchAnswer answer;

  /* Someone who took a booking that format 1 had merged out of the trash meant it. */
  if (second->deleted || b.joined_into || first->row == second->row
      || KASSA_GET_NODE (first->fields, booking, merged_into)
      || KASSA_GET_NODE (second->fields, booking, merged_into)
      || (kassa_matches_look_up (db, kassa_id_get_key (first->id.text), kassa_id_get_key (second->id.text),
                                 &answer)
          && answer == KASSA_ANSWER_DISTINCT))
    return FALSE;
  for (int i = 0; i < a.n_sides; i++)
    {
      int j = kassa_booking_find_side (&b, a.sides[i].account);
      const KassaSide *mine = &a.sides[i], *theirs = &b.sides[MAX (j, 0)];

      if (j < 0)
        continue;
      if (is_occurrence)
        return !mine->lines || !theirs->lines;
      if (mine->lines && theirs->lines)
        return !kassa_bank_id_is_distinctive (mine->bank_id)
               || !kassa_bank_id_is_distinctive (theirs->bank_id)
               || g_str_equal (mine->bank_id, theirs->bank_id);
    }
  return FALSE;
}

/* Two typed bookings that have taken one line can be two payments. The one that lost the line is matched
 * again. */
static gboolean
release_line (const CheckContext *self, const char *line_id, const KassaRecord *first,
              const KassaRecord *second)
{
  g_autoptr (KassaRecord) line = kassa_record_load (self->db, KASSA_RECORD_BOOKING, line_id);
  KassaId owner = kassa_joins_find_root (self->db, line_id);
  const KassaRecord *unlinked = g_str_equal (owner.text, first->id.text) ? second : first;
  KassaBooking view = kassa_booking_view (line ? line->fields : NULL);
  const KassaSide *side = &view.sides[0];
  KassaKey key = kassa_id_get_key (unlinked->id.text);

  if (!line || kassa_id_is_derived (first->id.text) || kassa_id_is_derived (second->id.text)
      || !g_str_equal (owner.text, (unlinked == first ? second : first)->id.text)
      || !kassa_db_get_int (
          self->db,
          "SELECT 1 FROM postings CROSS JOIN records ON key = booking WHERE day BETWEEN ? AND ?"
          " AND account = ? AND amount = ? AND linked AND substr (id, 15, 1) = '5'",
          DB_INT (kassa_date_add_days (side->date, -KASSA_MATCH_DAYS)),
          DB_INT (kassa_date_add_days (side->date, KASSA_MATCH_DAYS)), DB_KEY (side->account),
          DB_INT (side->amount))
      || !kassa_joins_unlink (self->transaction, unlinked->id.text, line, NULL))
    return FALSE;
  g_array_append_val (self->separated, key);
  return TRUE;
}

static void
check_claims (const CheckContext *self, const KassaRecord *record, JsonArray *claimed, gboolean is_occurrence)
{
  for (guint i = 0; i < kassa_json_array_length (claimed); i++)
    {
      const char *id = json_array_get_string_element (claimed, i);
      g_autoptr (GArray) claimants = kassa_query_finish_ints (kassa_db_query (
          self->db, "SELECT booking FROM claims WHERE line = ?1 UNION SELECT ?1", DB_KEY (id)));

      for (guint j = 0; j < claimants->len; j++)
        {
          g_autoptr (KassaRecord) other = kassa_record_load_by_key (self->db, KASSA_RECORD_BOOKING,
                                                                    g_array_index (claimants, KassaKey, j));

          if (!other || !are_one_payment (self->db, record, other, is_occurrence))
            continue;
          if (is_occurrence || !release_line (self, id, record, other))
            kassa_joins_join (self->transaction, record->id.text, other->id.text, FALSE, NULL);
          return;
        }
    }
}

/* A plain booking that won a conflict against a transfer can be left with its own line on the second side. */
static void
restore_own_side (const CheckContext *self, const KassaRecord *record)
{
  g_autoptr (JsonObject) changes = json_object_new ();

  kassa_booking_set_side (changes, 1, NULL);
  for (int i = 0; i < 3 && !KASSA_GET_NODE (record->fields, booking, lines); i++)
    {
      const KassaSideFields *to = &kassa_side_fields[0], *from = &kassa_side_fields[1];

      kassa_json_set (changes, (const char *[]){ to->lines, to->bank_id, to->bank_date }[i],
                      kassa_json_get (record->fields,
                                      (const char *[]){ from->lines, from->bank_id, from->bank_date }[i]));
    }
  kassa_transaction_edit (self->transaction, KASSA_RECORD_BOOKING, record->id.text, changes, NULL, NULL);
}

static void
check_joins (const CheckContext *self, KassaKey key)
{
  check_member (self, key);

  g_autoptr (KassaRecord) changed = kassa_record_load_by_key (self->db, KASSA_RECORD_BOOKING, key);
  g_autoptr (GArray) members = changed ? kassa_joins_list_members (self->db, changed->id.text) : NULL;
  for (guint i = 0; members && i < members->len; i++)
    check_member (self, g_array_index (members, KassaKey, i));
}

static void
check_all_claims (const CheckContext *self, KassaKey key)
{
  g_autoptr (KassaRecord) record = kassa_record_load_by_key (self->db, KASSA_RECORD_BOOKING, key);

  if (!record || record->deleted || KASSA_GET_NODE (record->fields, booking, joined))
    return;

  KassaBooking booking = kassa_booking_view (record->fields);
  if (booking.n_sides == 1 && KASSA_GET_NODE (record->fields, booking, to_lines))
    restore_own_side (self, record);
  for (int i = 0; i < booking.n_sides; i++)
    check_claims (self, record, booking.sides[i].lines, FALSE);
  check_claims (self, record, booking.occurrences, TRUE);
}

void
kassa_join_checks_run (KassaTransaction *transaction, GArray *separated)
{
  CheckContext check = { transaction, kassa_transaction_get_db (transaction), separated };

  for (int pass = 0; pass < MAX_PASSES && kassa_db_get_int (check.db, "SELECT 1 FROM join_checks"); pass++)
    {
      g_autoptr (GArray) keys = kassa_query_finish_ints (
          kassa_db_query (check.db, "SELECT booking FROM join_checks ORDER BY NOT pulled"));

      check.pulled = pass > 0 || kassa_db_get_int (check.db, "SELECT 1 FROM join_checks WHERE pulled");
      kassa_db_run (check.db, "DELETE FROM join_checks");
      /* A line that the first loop frees can settle a claim in the second. */
      for (guint i = 0; i < keys->len; i++)
        check_joins (&check, g_array_index (keys, KassaKey, i));
      for (guint i = 0; i < keys->len; i++)
        check_all_claims (&check, g_array_index (keys, KassaKey, i));
    }
  kassa_db_run (check.db, "DELETE FROM join_checks WHERE 1");
}

void
kassa_join_checks_compare_amounts (KassaTransaction *transaction)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (GArray) members = kassa_query_finish_ints (
      kassa_db_query (db, "SELECT member FROM match_queue CROSS JOIN joins ON target = key WHERE origin = ?",
                      DB_INT (KASSA_ORIGIN_OWN | KASSA_ORIGIN_PULLED)));

  for (guint i = 0; i < members->len; i++)
    {
      g_autoptr (KassaRecord) member =
          kassa_record_load_by_key (db, KASSA_RECORD_BOOKING, g_array_index (members, KassaKey, i));
      KassaBooking line = kassa_booking_view (member ? member->fields : NULL);
      g_autoptr (KassaRecord) target =
          line.joined_into ? kassa_record_load (db, KASSA_RECORD_BOOKING, line.joined_into) : NULL;
      KassaBooking booking = kassa_booking_view (target ? target->fields : NULL);

      if (!member || !target || member->deleted || !line.sides[0].lines || booking.is_transfer
          || kassa_booking_find_side (&booking, line.sides[0].account) != 0
          || booking.sides[0].amount == line.sides[0].amount
          || booking.sides[0].bank_date != line.sides[0].bank_date)
        continue;

      g_autoptr (JsonObject) money = kassa_json_merge (KASSA_GET (target->fields, booking, money), NULL);
      g_autoptr (JsonNode) displaced = json_node_init_object (json_node_alloc (), money);
      kassa_money_set_amount (money, line.sides[0].amount);
      kassa_conflict_raise (transaction, KASSA_RECORD_BOOKING, target->id.text, "money", displaced,
                            member->id.text, NULL);
    }
}
