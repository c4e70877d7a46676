/* Review's items for two accounts, categories or people that may be one. */

#include "store/balances/kassa-observations.h"
#include "store/book/kassa-aliases.h"
#include "store/matching/kassa-matches.h"
#include "store/organize/kassa-named-record-operations.h"
#include "store/review/kassa-review-private.h"

#include <glib/gi18n.h>

/* One device refuses a name that is in use, so these come from two. */
static void
load_equal_names (KassaDb *db, guint limit, GPtrArray *items)
{
  g_autoptr (KassaQuery) pairs = kassa_db_query (
      db,
      "SELECT a.type, a.id, b.id, a.name FROM names a CROSS JOIN names b ON b.type = a.type AND b.folded = a.folded"
      " WHERE a.type IN ('account', 'category', 'person') AND a.id < b.id AND NOT a.deleted AND NOT b.deleted"
      " AND a.currency IS b.currency AND NOT EXISTS (SELECT 1 FROM matches WHERE first = a.key AND second = b.key AND answer = ?)"
      " LIMIT ?",
      DB_INT (KASSA_ANSWER_DISTINCT), DB_INT (limit));

  for (KassaRecordType type;
       kassa_query_next (pairs) && kassa_record_type_from_name (kassa_query_text (pairs, 0), &type);)
    {
      const char *first = kassa_query_text (pairs, 1), *second = kassa_query_text (pairs, 2);
      const char *question = type == KASSA_RECORD_ACCOUNT    ? _ ("Is “%s” one account, added twice?")
                             : type == KASSA_RECORD_CATEGORY ? _ ("Is “%s” one category, added twice?")
                                                             : _ ("Is “%s” one person, added twice?");
      KassaReviewItem *item = kassa_review_add_item (
          items, KASSA_REVIEW_DUPLICATE, kassa_id_derive ("equal names", first, second, NULL).text, type,
          first, g_strdup_printf (question, kassa_query_text (pairs, 3)),
          type == KASSA_RECORD_ACCOUNT
              ? g_strdup (_ ("Merged, it has the bookings of both and the newer balance."))
              : NULL);

      kassa_review_item_add_record (item, second);
      kassa_review_item_add_answer (item, "keep", _ ("Keep Both"));
      kassa_review_item_add_answer (item, "merge", _ ("Merge"));
    }
}

static gboolean
answer_equal_names (KassaTransaction *transaction, const KassaReviewItem *item, const char *answer,
                    GError **error)
{
  KassaMatchKey pair = { item->type, kassa_review_item_get_record (item, 0),
                         kassa_review_item_get_record (item, 1) };
  g_autoptr (JsonObject) same = json_object_new ();

  if (g_str_equal (answer, "keep"))
    return kassa_matches_answer (transaction, &pair, KASSA_ANSWER_DISTINCT, error);
  KASSA_SET (same, account, same_account, item->type == KASSA_RECORD_ACCOUNT);
  return kassa_transaction_edit (transaction, item->type, pair.second, same, NULL, error)
         && (g_str_equal (kassa_aliases_resolve (kassa_transaction_get_db (transaction), pair.second).text,
                          pair.first)
             || kassa_named_record_merge (transaction, item->type, pair.second, pair.first, error));
}

/* Whether the statement starts or ends with a balance that `other` gives for another member. */
static gboolean
continues_balance (const KassaObservation *statement, const KassaObservation *other)
{
  return statement->source == KASSA_SOURCE_STATEMENT && other->amount != 0
         && !(statement->cover & other->cover)
         && (other->amount == statement->amount || other->amount == statement->amount - statement->total);
}

/* The index of the alias that the two observations suggest to be its root's bank account, or 0. */
static guint
find_same_member (const KassaObservation *a, const KassaObservation *b)
{
  return (a->cover & 1) && (continues_balance (a, b) || continues_balance (b, a))
             ? (guint) __builtin_ctzll (b->cover)
             : 0;
}

static void
add_same_account_item (KassaDb *db, const char *root, const char *alias, GPtrArray *items)
{
  KassaMatchAnswer answer;

  if (kassa_matches_look_up (db, kassa_id_get_key (root), kassa_id_get_key (alias), &answer))
    return;

  g_autoptr (KassaRecord) first = kassa_record_load_stored (db, KASSA_RECORD_ACCOUNT, root);
  g_autoptr (KassaRecord) second = kassa_record_load_stored (db, KASSA_RECORD_ACCOUNT, alias);
  if (!first || !second)
    return;

  KassaReviewItem *item = kassa_review_add_item (
      items, KASSA_REVIEW_DUPLICATE, kassa_id_derive ("same account", root, alias, NULL).text,
      KASSA_RECORD_ACCOUNT, root,
      g_strdup_printf (_ ("Were “%s” and “%s” one account at the bank?"),
                       KASSA_GET (first->fields, account, name), KASSA_GET (second->fields, account, name)),
      g_strdup (
          _ ("They were merged and their balances added up, but one’s statement has the other’s balance.")));

  kassa_review_item_add_record (item, alias);
  kassa_review_item_add_answer (item, "keep", _ ("Two Accounts"));
  kassa_review_item_add_answer (item, "merge", _ ("One Account"));
}

static void
load_same_accounts (KassaDb *db, guint limit, GPtrArray *items)
{
  g_autoptr (KassaQuery) roots = kassa_db_query (
      db,
      "SELECT id FROM names WHERE type = 'account' AND NOT deleted AND key IN (SELECT root FROM aliases) LIMIT ?",
      DB_INT (limit));

  while (kassa_query_next (roots))
    {
      g_autoptr (KassaObservationSet) set = kassa_observation_set_load (db, kassa_query_text (roots, 0));
      const KassaObservation *all = (const KassaObservation *) set->observations->data;
      guint64 suspects = 0;

      for (guint i = 0; i < set->observations->len; i++)
        for (guint j = 0; j < set->observations->len; j++)
          suspects |= kassa_observation_set_get_bit (find_same_member (&all[i], &all[j]));
      for (guint i = 1; i < set->members->len; i++)
        if (suspects & kassa_observation_set_get_bit (i))
          add_same_account_item (db, kassa_query_text (roots, 0),
                                 g_array_index (set->members, KassaId, i).text, items);
    }
}

const KassaReviewSource kassa_review_same_accounts = { load_same_accounts, NULL, answer_equal_names };
const KassaReviewSource kassa_review_names = { load_equal_names, NULL, answer_equal_names };
