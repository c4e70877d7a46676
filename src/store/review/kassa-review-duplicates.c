/* Review's items for two records that may be one. */

#include "model/kassa-booking.h"
#include "store/activity/kassa-describe.h"
#include "store/book/kassa-names.h"
#include "store/matching/kassa-joins.h"
#include "store/matching/kassa-matches.h"
#include "store/review/kassa-review-private.h"

#include <glib/gi18n.h>

static char *
describe_origin (KassaDb *db, const KassaRecord *record)
{
  KassaBooking booking = kassa_booking_view (record->fields);
  g_autofree char *user = kassa_describe_user (db, record->created_by.text);

  if (record->type == KASSA_RECORD_BOOKING && KASSA_GET (record->fields, booking, adjustment))
    return g_strdup (_ ("Booked to agree with the bank"));
  if (record->type == KASSA_RECORD_BOOKING && kassa_id_is_derived (record->id.text))
    return g_strdup (kassa_booking_is_imported (&booking, record->id.text) ? _ ("Imported")
                                                                           : _ ("From a schedule"));
  /* Translators: %s is who entered it, an e-mail address or “You”. */
  return g_strdup_printf (_ ("Entered · %s"), user);
}

static char *
describe_version (KassaDb *db, const KassaRecord *record)
{
  KassaBooking booking = kassa_booking_view (record->fields);
  g_autofree char *summary = kassa_describe_record (db, record);
  g_autofree char *account = kassa_names_dup (db, booking.sides[0].account);
  g_autofree char *to_account = kassa_names_dup (db, kassa_booking_get_peer (&booking, 0));
  const char *detail = booking.bank_text ? booking.bank_text : booking.note;
  GString *text = g_string_new (summary);

  if (account)
    g_string_append_printf (text, ", %s", account);
  if (to_account)
    g_string_append_printf (text, " → %s", to_account);
  if (detail && !strstr (summary, detail))
    g_string_append_printf (text, "\n%s", detail);
  return g_string_free_and_steal (text);
}

static const char *
get_question (const KassaMatchKey *pair)
{
  switch (pair->type)
    {
    case KASSA_RECORD_SETTLEMENT:
      return _ ("Is this one repayment, recorded twice?");
    case KASSA_RECORD_BUDGET_MOVE:
      return _ ("Was this money meant to be moved only once?");
    case KASSA_RECORD_SCHEDULE:
      return _ ("Is this one bill, scheduled twice?");
    default:
      return pair->kind == KASSA_PAIR_TRANSFER ? _ ("Is this a transfer between your accounts?")
             : pair->kind == KASSA_PAIR_AMOUNT ? _ ("Is this one payment, with the bank’s amount?")
                                               : _ ("Is this one payment, booked twice?");
    }
}

static void
load_matches (KassaDb *db, guint limit, GPtrArray *items)
{
  g_autoptr (KassaQuery) open = kassa_db_query (
      db, "SELECT key FROM matches CROSS JOIN records USING (key) WHERE open = 1 ORDER BY row DESC LIMIT ?",
      DB_INT (limit));

  while (kassa_query_next (open))
    {
      g_autoptr (KassaRecord) match =
          kassa_record_load_by_key (db, KASSA_RECORD_MATCH, kassa_query_int (open, 0));
      KassaMatchKey pair;

      if (!match || !kassa_matches_get_pair (match, &pair))
        continue;

      g_autoptr (KassaRecord) first = kassa_matches_load_record (db, pair.type, pair.first);
      g_autoptr (KassaRecord) second = kassa_matches_load_record (db, pair.type, pair.second);
      if (!first || !second)
        continue;

      KassaReviewItem *item = kassa_review_add_item (items, KASSA_REVIEW_DUPLICATE, match->id.text, pair.type,
                                                     first->id.text, g_strdup (get_question (&pair)), NULL);
      gboolean is_transfer = pair.kind == KASSA_PAIR_TRANSFER;

      kassa_review_item_add_record (item, second->id.text);
      kassa_review_item_add_version (item, describe_origin (db, first), describe_version (db, first));
      kassa_review_item_add_version (item, describe_origin (db, second), describe_version (db, second));
      kassa_review_item_add_answer (item, "keep", _ ("Keep Both"));
      kassa_review_item_add_answer (item, "merge",
                                    is_transfer                         ? _ ("Make a Transfer")
                                    : pair.type == KASSA_RECORD_BOOKING ? _ ("Merge")
                                                                        : _ ("Keep Only the First"));
    }
}

static guint
count_matches (KassaDb *db)
{
  return kassa_db_get_int (db, "SELECT count (*) FROM matches WHERE open = 1");
}

static gboolean
answer_match (KassaTransaction *transaction, const KassaReviewItem *item, const char *answer, GError **error)
{
  g_autoptr (KassaRecord) match =
      kassa_record_require (kassa_transaction_get_db (transaction), KASSA_RECORD_MATCH, item->id.text, error);
  gboolean is_same = g_str_equal (answer, "merge");
  KassaMatchKey pair;

  if (!match || !kassa_matches_get_pair (match, &pair)
      || !kassa_matches_answer (transaction, &pair, is_same ? KASSA_ANSWER_SAME : KASSA_ANSWER_DISTINCT,
                                error))
    return FALSE;
  if (!is_same)
    return TRUE;
  return pair.type == KASSA_RECORD_BOOKING
             ? kassa_joins_join (transaction, pair.first, pair.second, FALSE, error)
             : kassa_transaction_delete (transaction, pair.type, pair.second, error);
}

const KassaReviewSource kassa_review_matches = { load_matches, count_matches, answer_match };
