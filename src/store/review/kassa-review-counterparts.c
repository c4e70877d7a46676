/* Review's items for private bookings whose counterpart in the household no longer agrees with them. */

#include "store/accounts/kassa-accounts.h"
#include "store/activity/kassa-describe.h"
#include "store/bookings/kassa-booking-writes.h"
#include "store/matching/kassa-joins.h"
#include "store/review/kassa-review-private.h"
#include "store/scopes/kassa-counterparts.h"
#include "store/scopes/kassa-published-expenses.h"

#include <glib/gi18n.h>

/* These compare the stored fields, so that a book in order costs no parsing. A join of the counterpart is no
 * disagreement. */
#define TRANSFER_DIFFERS                                                                                         \
  "other.fields ->> '$.money.amount' <> own.fields ->> '$.money.counterpart.amount'"                             \
  " OR other.fields ->> '$.money.account' IS NOT own.fields ->> '$.money.counterpart.account'"                   \
  " OR (own.fields ->> '$.money.amount' <> -(other.fields ->> '$.money.amount')"                                 \
  "   AND own.fields ->> '$.money.counterpart.differs' IS NULL AND (SELECT count (DISTINCT currency) FROM names" \
  "     WHERE key IN (c.account, kassa_key (other.fields ->> '$.money.account'))) = 1)"
#define EXPENSE_PATHS "'$.date', '$.money.category', '$.money.splits', '$.money.payer', '$.money.shares'"
/* Different JSON can still match; kassa_published_expense_matches() decides. */
#define EXPENSE_MAY_DIFFER                                                                                   \
  "other.fields ->> '$.money.account' NOTNULL"                                                               \
  " OR json_extract (other.fields, " EXPENSE_PATHS ") <> json_extract (own.fields, " EXPENSE_PATHS ")"
#define SELECT_CANDIDATES                                                                                     \
  "SELECT own.id FROM counterparts c CROSS JOIN records own INDEXED BY records_by_key ON own.key = c.booking" \
  " LEFT JOIN records other INDEXED BY records_by_key"                                                        \
  "   ON other.key = coalesce ((SELECT target FROM joins WHERE member = counterpart), counterpart)"           \
  " WHERE other.deleted IS NOT 0 OR iif (c.account, " TRANSFER_DIFFERS ", " EXPENSE_MAY_DIFFER ")"

static JsonObject *
get_link (const KassaRecord *own)
{
  return KASSA_GET (KASSA_GET (own->fields, booking, money), money, counterpart);
}

static KassaRecord *
load_counterpart (KassaDb *db, const KassaRecord *own)
{
  KassaId published = kassa_published_expense_get_id (own->id.text);

  return kassa_record_load (db, KASSA_RECORD_BOOKING,
                            kassa_joins_find_root (db, get_link (own)
                                                           ? KASSA_GET (get_link (own), counterpart, booking)
                                                           : published.text)
                                .text);
}

/* The versions of a published expense can differ in nothing but their shares or categories. */
static char *
describe_version (KassaDb *db, const KassaRecord *own, const KassaRecord *version)
{
  if (get_link (own))
    return kassa_describe_record (db, version);

  g_autofree char *date = kassa_date_format_editable (KASSA_GET (version->fields, booking, date));
  g_autofree char *money = kassa_describe_value (db, version, KASSA_KEY (booking, money),
                                                 KASSA_GET_NODE (version->fields, booking, money));
  return g_strjoin (", ", date, money, NULL);
}

static void
load_items (KassaDb *db, guint limit, GPtrArray *items)
{
  g_autoptr (KassaQuery) query = kassa_db_query (db, SELECT_CANDIDATES);
  guint first_index = items->len;

  while (items->len - first_index < limit && kassa_review_is_ready (db) && kassa_query_next (query))
    {
      g_autoptr (KassaRecord) own = kassa_record_load (db, KASSA_RECORD_BOOKING, kassa_query_text (query, 0));
      g_autoptr (KassaRecord) other = own ? load_counterpart (db, own) : NULL;
      gboolean exists = other && !other->deleted;

      if (!own || (!get_link (own) && kassa_published_expense_matches (db, own->fields, other)))
        continue;

      KassaReviewItem *item = kassa_review_add_item (
          items, KASSA_REVIEW_CONFLICT, kassa_id_derive ("counterpart differs", own->id.text, NULL).text,
          KASSA_RECORD_BOOKING, own->id.text, kassa_describe_record (db, own),
          g_strdup (
              get_link (own)
                  ? _ ("The household’s side of this private transfer has changed. Your side has kept its amount.")
                  : _ ("What the household sees of this private expense has changed. Your booking has kept its amount.")));
      kassa_review_item_add_version (item, g_strdup (_ ("Mine")), describe_version (db, own, own));
      kassa_review_item_add_version (item, g_strdup (_ ("Household")),
                                     exists ? describe_version (db, own, other) : g_strdup (_ ("Deleted")));
      if (other)
        kassa_review_item_add_record (item, other->id.text);
      if (get_link (own))
        kassa_review_item_add_answer (item, "keep", _ ("Leave Both as They Are"));
      /* That answer would publish the texts of a counterpart that has been moved to a private account. */
      if (other && kassa_record_get_scope (other) == KASSA_SCOPE_HOUSEHOLD)
        kassa_review_item_add_answer (item, "mine", _ ("Mine Is Right"));
      kassa_review_item_add_answer (item, "household", _ ("The Household’s Is Right"));
    }
}

static gboolean
write_money (KassaTransaction *transaction, const KassaRecord *record, JsonObject *money, GError **error)
{
  g_autoptr (JsonObject) changes = json_object_new ();

  KASSA_SET (changes, booking, money, json_object_ref (money));
  return kassa_booking_edit (transaction, record->id.text, changes, NULL, error);
}

/* What one side of a transfer has if the other has `amount`; `fallback` between two currencies. */
static KassaAmount
get_opposite_amount (KassaDb *db, const KassaRecord *own, KassaAmount amount, KassaAmount fallback)
{
  KassaTransferTerms terms = { 0 };

  kassa_accounts_get_transfer_terms (db, kassa_booking_view (own->fields).sides[0].account,
                                     KASSA_GET (get_link (own), counterpart, account), &terms);
  return terms.has_one_currency ? -amount : fallback;
}

static gboolean
restore_counterpart (KassaTransaction *transaction, const KassaRecord *own, const KassaRecord *other,
                     GError **error)
{
  g_autoptr (JsonObject) published =
      kassa_published_expense_build (kassa_transaction_get_db (transaction), own->fields);
  g_autoptr (JsonObject) money =
      kassa_json_merge (KASSA_GET (published ? published : other->fields, booking, money), NULL);
  g_autoptr (JsonObject) own_money = kassa_json_merge (KASSA_GET (own->fields, booking, money), NULL);
  g_autoptr (JsonObject) changes = json_object_new ();

  if (get_link (own))
    {
      KASSA_SET (money, money, account, KASSA_GET (get_link (own), counterpart, account));
      kassa_money_set_amount (money, get_opposite_amount (kassa_transaction_get_db (transaction), own,
                                                          KASSA_GET (own_money, money, amount),
                                                          KASSA_GET (get_link (own), counterpart, amount)));
      KASSA_SET (changes, booking, money, json_object_ref (money));
      kassa_counterparts_set_link (own_money, other->id.text, changes);
    }
  else
    {
      KASSA_SET (changes, booking, money, json_object_ref (money));
      KASSA_SET (changes, booking, date, KASSA_GET (own->fields, booking, date));
    }
  return kassa_booking_restore (transaction, other->id.text, error)
         && kassa_booking_edit (transaction, other->id.text, changes, NULL, error)
         && write_money (transaction, own, own_money, error);
}

/* With `adopts`, the private booking takes the counterpart's amount. Otherwise it only stops asking. */
static gboolean
accept_counterpart (KassaTransaction *transaction, const KassaRecord *own, const KassaRecord *other,
                    gboolean adopts, GError **error)
{
  g_autoptr (JsonObject) money = kassa_json_merge (KASSA_GET (own->fields, booking, money), NULL);
  KassaBooking counterpart = kassa_booking_view (other && !other->deleted ? other->fields : NULL);
  gboolean is_plain = other && !other->deleted && counterpart.n_sides == 1;

  if (!get_link (own))
    {
      g_autoptr (JsonObject) changes = kassa_published_expense_build_adoption (own->fields, other);

      return kassa_booking_edit (transaction, own->id.text, changes, NULL, error);
    }
  if (adopts && (!other || other->deleted))
    return kassa_booking_delete (transaction, own->id.text, error);

  kassa_counterparts_set_link (money, other ? other->id.text : NULL,
                               is_plain && counterpart.sides[0].account ? other->fields : NULL);
  if (adopts)
    kassa_money_set_amount (money, get_opposite_amount (kassa_transaction_get_db (transaction), own,
                                                        counterpart.sides[0].amount,
                                                        KASSA_GET (money, money, amount)));
  else if (KASSA_GET_NODE (money, money, counterpart))
    KASSA_SET (KASSA_GET (money, money, counterpart), counterpart, differs, TRUE);
  return write_money (transaction, own, money, error);
}

static gboolean
answer_item (KassaTransaction *transaction, const KassaReviewItem *item, const char *answer, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (KassaRecord) own =
      kassa_record_require (db, KASSA_RECORD_BOOKING, kassa_review_item_get_record (item, 0), error);
  g_autoptr (KassaRecord) other = own ? load_counterpart (db, own) : NULL;

  if (!own)
    return FALSE;
  return other && g_str_equal (answer, "mine")
             ? restore_counterpart (transaction, own, other, error)
             : accept_counterpart (transaction, own, other, g_str_equal (answer, "household"), error);
}

const KassaReviewSource kassa_review_counterparts = { load_items, NULL, answer_item };
