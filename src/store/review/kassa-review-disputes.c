/* Review's items for a possible duplicate that two members have settled in contradicting ways. */

#include "store/activity/kassa-describe.h"
#include "store/bookings/kassa-booking-writes.h"
#include "store/matching/kassa-joins.h"
#include "store/matching/kassa-matches.h"
#include "store/review/kassa-review-private.h"

#include <glib/gi18n.h>

/* Returns NULL, and adds nothing, if the book lacks the match or its first record. */
static KassaReviewItem *
add_item (KassaDb *db, GPtrArray *items, const char *id, const char *match_id, const char *explanation)
{
  g_autoptr (KassaRecord) match = kassa_record_load (db, KASSA_RECORD_MATCH, match_id);
  KassaMatchKey pair;

  if (!match || !kassa_matches_get_pair (match, &pair))
    return NULL;

  g_autoptr (KassaRecord) first = kassa_record_load (db, pair.type, pair.first);
  if (!first)
    return NULL;

  KassaReviewItem *item = kassa_review_add_item (items, KASSA_REVIEW_DUPLICATE, id, pair.type, pair.first,
                                                 kassa_describe_record (db, first), g_strdup (explanation));
  kassa_review_item_add_record (item, pair.second);
  return item;
}

static KassaMatchKey
get_pair (const KassaReviewItem *item)
{
  return (KassaMatchKey){ item->type, kassa_review_item_get_record (item, 0),
                          kassa_review_item_get_record (item, 1), KASSA_PAIR_LINES };
}

static gboolean
restore_record (KassaTransaction *transaction, KassaRecordType type, const char *id, GError **error)
{
  return type == KASSA_RECORD_BOOKING ? kassa_booking_restore (transaction, id, error)
                                      : kassa_transaction_restore (transaction, type, id, error);
}

#define SELECT_DELETER(key)                                                                                  \
  "(SELECT user FROM history WHERE record = " key " AND change ->> 'deleted' ORDER BY at DESC, rowid DESC)"

static void
load_deleted_pairs (KassaDb *db, guint limit, GPtrArray *items)
{
  g_autoptr (KassaQuery) matches =
      kassa_db_query (db,
                      "SELECT id FROM matches CROSS JOIN records USING (key) WHERE open = ?"
                      " AND " SELECT_DELETER ("first") " IS NOT " SELECT_DELETER ("second") " LIMIT ?",
                      DB_INT (KASSA_MATCH_BOTH_DELETED), DB_INT (limit));

  while (kassa_query_next (matches))
    {
      const char *id = kassa_query_text (matches, 0);
      KassaReviewItem *item =
          add_item (db, items, id, id,
                    _ ("This was there twice, and two people each deleted one. Now neither counts."));

      if (!item)
        continue;
      kassa_review_item_add_answer (item, "accept", _ ("Leave It"));
      kassa_review_item_add_answer (item, "keep", _ ("Restore One"));
    }
}

static gboolean
answer_deleted_pair (KassaTransaction *transaction, const KassaReviewItem *item, const char *answer,
                     GError **error)
{
  KassaMatchKey pair = get_pair (item);

  return g_str_equal (answer, "keep") ? restore_record (transaction, pair.type, pair.first, error)
                                      : kassa_matches_answer (transaction, &pair, KASSA_ANSWER_SAME, error);
}

static void
load_opposite_answers (KassaDb *db, guint limit, GPtrArray *items)
{
  g_autoptr (KassaQuery) conflicts =
      kassa_db_query (db,
                      "SELECT id, fields ->> 'record' FROM records WHERE type = 'conflict' AND deleted = 0"
                      " AND fields ->> 'type' = 'match' AND fields ->> 'field' = 'answer' LIMIT ?",
                      DB_INT (limit));

  while (kassa_query_next (conflicts))
    {
      KassaReviewItem *item = add_item (
          db, items, kassa_query_text (conflicts, 0), kassa_query_text (conflicts, 1),
          _ ("One person merged this with its possible duplicate, and another kept both. It now counts once."));

      if (!item)
        continue;
      kassa_review_item_add_answer (item, "keep", _ ("Keep Both"));
      kassa_review_item_add_answer (item, "merge", _ ("Merge"));
    }
}

static gboolean
undo_merge (KassaTransaction *transaction, const KassaMatchKey *pair, GError **error)
{
  for (int i = 0; i < 2; i++)
    {
      const char *id = i ? pair->second : pair->first;
      g_autoptr (KassaRecord) record =
          kassa_record_load (kassa_transaction_get_db (transaction), pair->type, id);

      if (record && KASSA_GET_NODE (record->fields, booking, joined))
        return kassa_joins_separate (transaction, id, error);
      if (record && record->deleted && pair->type != KASSA_RECORD_BOOKING)
        return kassa_transaction_restore (transaction, pair->type, id, error);
    }
  return TRUE;
}

static gboolean
answer_again (KassaTransaction *transaction, const KassaReviewItem *item, const char *answer, GError **error)
{
  KassaMatchKey pair = get_pair (item);
  gboolean is_same = g_str_equal (answer, "merge");

  return kassa_transaction_delete (transaction, KASSA_RECORD_CONFLICT, item->id.text, error)
         && kassa_matches_answer (transaction, &pair, is_same ? KASSA_ANSWER_SAME : KASSA_ANSWER_DISTINCT,
                                  error)
         && (is_same || undo_merge (transaction, &pair, error));
}

const KassaReviewSource kassa_review_deleted_pairs = { load_deleted_pairs, NULL, answer_deleted_pair };
const KassaReviewSource kassa_review_opposite_answers = { load_opposite_answers, NULL, answer_again };
