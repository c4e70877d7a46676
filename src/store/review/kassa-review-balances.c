/* Review's items for balances that disagree with the bookings. */

#include "store/accounts/kassa-accounts.h"
#include "store/activity/kassa-describe.h"
#include "store/balances/kassa-opening.h"
#include "store/balances/kassa-periods.h"
#include "store/bookings/kassa-booking-writes.h"
#include "store/bookings/kassa-reconcile.h"
#include "store/organize/kassa-named-record-operations.h"
#include "store/review/kassa-review-private.h"

#include <glib/gi18n.h>

#define MAX_OUTSTANDING 200
#define MAX_OUTSTANDING_NAMED 5

typedef struct
{
  KassaId id; /* of its item */
  KassaId account;
  KassaDiscrepancy discrepancy;
} AccountDiscrepancy;

/* The periods matter for an account whose balances have not shown such bookings already. */
static void
add_period_entries (KassaDb *db, GArray *entries)
{
  g_autoptr (GArray) unconfirmed = kassa_periods_list_unconfirmed (db);

  for (guint i = 0; i < unconfirmed->len; i++)
    {
      const KassaUnconfirmedDays *days = &g_array_index (unconfirmed, KassaUnconfirmedDays, i);
      AccountDiscrepancy entry = { kassa_id_derive ("unconfirmed", days->account.text, NULL),
                                   days->account,
                                   { days->period, KASSA_DISCREPANCY_OUTSTANDING, days->since,
                                     days->until } };
      AccountDiscrepancy *existing = NULL;

      for (AccountDiscrepancy *other = (AccountDiscrepancy *) entries->data;
           other && other < (AccountDiscrepancy *) entries->data + entries->len; other++)
        if (other->discrepancy.kind == KASSA_DISCREPANCY_OUTSTANDING
            && g_str_equal (other->account.text, days->account.text))
          existing = other;
      if (existing)
        existing->discrepancy.until = MAX (existing->discrepancy.until, days->until);
      else
        g_array_append_val (entries, entry);
    }
}

static GArray *
load_entries (KassaDb *db)
{
  GArray *entries = g_array_new (FALSE, FALSE, sizeof (AccountDiscrepancy));
  /* Equal balances of one day disagree with the bookings alike, and make one item. */
  g_autoptr (KassaQuery) query = kassa_db_query (
      db,
      "SELECT id, min(observation), kind, since, until, difference FROM discrepancies CROSS JOIN names ON key = account"
      " WHERE NOT deleted GROUP BY id, kind, since, until, difference ORDER BY until DESC, id, kind");

  while (kassa_query_next (query))
    {
      g_autofree char *identity = g_strjoin (" ", kassa_query_text (query, 2), kassa_query_text (query, 4),
                                             kassa_query_text (query, 5), NULL);
      AccountDiscrepancy entry = {
        kassa_id_derive ("discrepancy", kassa_query_text (query, 1), identity, NULL),
        kassa_id_from_string (kassa_query_text (query, 0)),
        { kassa_id_from_string (kassa_query_text (query, 1)), kassa_query_int (query, 2),
          kassa_query_int (query, 3), kassa_query_int (query, 4), kassa_query_int (query, 5) }
      };

      g_array_append_val (entries, entry);
    }
  add_period_entries (db, entries);
  return entries;
}

/* Leaves out a booking that has an open match, because that item asks about it. */
static GPtrArray *
load_outstanding (KassaDb *db, const AccountDiscrepancy *entry, gboolean is_statement)
{
  GPtrArray *bookings = g_ptr_array_new_with_free_func ((GDestroyNotify) kassa_record_free);
  g_autoptr (KassaQuery) keys = kassa_db_query (
      db,
      "SELECT booking, side FROM postings WHERE day BETWEEN ? AND ? AND account = ? AND NOT linked AND mark < 2"
      " AND NOT EXISTS (SELECT 1 FROM matches WHERE open = 1 AND (first = booking OR second = booking)) ORDER BY day DESC",
      DB_INT (entry->discrepancy.since), DB_INT (entry->discrepancy.until), DB_KEY (entry->account.text));

  while (bookings->len < MAX_OUTSTANDING && kassa_query_next (keys))
    {
      g_autoptr (KassaRecord) record =
          kassa_record_load_by_key (db, KASSA_RECORD_BOOKING, kassa_query_int (keys, 0));
      KassaBooking booking = kassa_booking_view (record ? record->fields : NULL);

      if (record && !KASSA_GET_NODE (record->fields, booking, outstanding)
          && !KASSA_GET_NODE (record->fields, booking, adjustment)
          && g_strcmp0 (booking.sides[kassa_query_int (keys, 1)].after, entry->discrepancy.observation.text)
                 != 0
          && (is_statement || !kassa_booking_is_imported (&booking, record->id.text)))
        g_ptr_array_add (bookings, g_steal_pointer (&record));
    }
  return bookings;
}

static void
add_outstanding_item (KassaDb *db, const AccountDiscrepancy *entry, const KassaAccount *account,
                      const KassaRecord *balance, GPtrArray *items)
{
  gboolean is_statement = g_strcmp0 (KASSA_GET (balance->fields, balance, source), "reconciliation") != 0;
  g_autoptr (GPtrArray) bookings = load_outstanding (db, entry, is_statement);
  g_autofree char *date = kassa_date_format_editable (KASSA_GET (balance->fields, balance, date));
  guint count = bookings->len;

  if (count == 0)
    return;

  KassaReviewItem *item = kassa_review_add_item (
      items, KASSA_REVIEW_BALANCE, entry->id.text, KASSA_RECORD_ACCOUNT, account->id.text,
      g_strdup_printf (
          ngettext ("%s: the bank does not have %u booking", "%s: the bank does not have %u bookings", count),
          account->name, count),
      g_strdup_printf (
          _ ("The bank had not booked this by %s. It may be in the wrong account, mistyped, or still to come."),
          date));
  GString *listed = g_string_new (NULL);

  for (guint i = 0; i < count; i++)
    {
      g_autofree char *text =
          i < MAX_OUTSTANDING_NAMED ? kassa_describe_record (db, bookings->pdata[i]) : NULL;

      kassa_review_item_add_record (item, ((KassaRecord *) bookings->pdata[i])->id.text);
      if (i <= MAX_OUTSTANDING_NAMED)
        g_string_append_printf (listed, "%s%s", i > 0 ? "\n" : "", text ? text : "…");
    }
  kassa_review_item_add_version (item, g_strdup (_ ("Counted in Kassa")), g_string_free_and_steal (listed));
  kassa_review_item_add_answer (item, "delete", _ ("Delete"));
  kassa_review_item_add_answer (item, "accept", _ ("Still to Come"));
}

static char *
explain_discrepancy (const KassaDiscrepancy *discrepancy)
{
  g_autofree char *since = discrepancy->since ? kassa_date_format_editable (discrepancy->since) : NULL;
  g_autofree char *until = kassa_date_format_editable (discrepancy->until);

  switch (discrepancy->kind)
    {
    case KASSA_DISCREPANCY_MOVED:
      return g_strdup_printf (
          _ ("Bookings up to %s were changed after the bank gave its balance for that day."), until);
    case KASSA_DISCREPANCY_RECONCILED:
      return g_strdup_printf (_ ("A booking has changed since the account was reconciled on %s."), until);
    case KASSA_DISCREPANCY_SAME_DAY:
      return g_strdup_printf (
          _ ("The balance of %s was entered without knowing of bookings of the same day. They now count on top of it."),
          until);
    default:
      return since
                 ? g_strdup_printf (
                       _ ("The difference arose between %s and %s. A booking or a statement may be missing, or a booking may be there twice."),
                       since, until)
                 : g_strdup_printf (
                       _ ("The difference arose between the opening balance and %s. A booking or a statement may be missing, or a booking may be there twice."),
                       until);
    }
}

/* The ID of an adjustment that is the whole difference, because the bookings that it stood for have come. */
static char *
find_obsolete_adjustment (KassaDb *db, const AccountDiscrepancy *entry)
{
  return kassa_db_dup_text (
      db,
      "SELECT id FROM postings CROSS JOIN records ON key = booking WHERE day BETWEEN ? AND ?"
      " AND account = ? AND amount = ? AND fields ->> 'adjustment'",
      DB_INT (entry->discrepancy.since), DB_INT (entry->discrepancy.until), DB_KEY (entry->account.text),
      DB_INT (-entry->discrepancy.difference));
}

static void
add_difference_item (KassaDb *db, const AccountDiscrepancy *entry, const KassaAccount *account,
                     GPtrArray *items)
{
  const KassaDiscrepancy *discrepancy = &entry->discrepancy;
  g_autofree char *amount =
      kassa_amount_format (ABS (discrepancy->difference), account->currency, KASSA_AMOUNT_FORMAT_SYMBOL);
  /* Translators: an account’s name and an amount. */
  const char *format = discrepancy->difference > 0
                           ? _ ("%s: the balance is %s higher than the bookings explain")
                           : _ ("%s: the balance is %s lower than the bookings explain");
  KassaReviewItem *item = kassa_review_add_item (
      items, KASSA_REVIEW_BALANCE, entry->id.text, KASSA_RECORD_ACCOUNT, account->id.text,
      g_strdup_printf (format, account->name, amount), explain_discrepancy (discrepancy));

  kassa_review_item_add_record (item, discrepancy->observation.text);
  if (discrepancy->kind == KASSA_DISCREPANCY_SAME_DAY)
    {
      kassa_review_item_add_answer (item, "include", _ ("The Balance Includes Them"));
      kassa_review_item_add_answer (item, "accept", _ ("They Came Later"));
      return;
    }
  kassa_review_item_add_answer (item, "discard", _ ("Discard the Balance"));
  kassa_review_item_add_answer (item, "accept", _ ("Leave It"));

  g_autofree char *adjustment = find_obsolete_adjustment (db, entry);
  kassa_review_item_add_answer (item, "adjust",
                                adjustment ? _ ("Remove the Adjustment") : _ ("Book the Difference"));
}

static void
load_balances (KassaDb *db, guint limit, GPtrArray *items)
{
  g_autoptr (GArray) entries = load_entries (db);

  for (guint i = 0; i < MIN (entries->len, limit); i++)
    {
      const AccountDiscrepancy *entry = &g_array_index (entries, AccountDiscrepancy, i);
      g_autoptr (KassaAccount) account = kassa_account_load (db, entry->account.text, NULL);
      g_autoptr (KassaRecord) balance =
          kassa_record_load (db, KASSA_RECORD_BALANCE, entry->discrepancy.observation.text);

      if (!balance)
        balance = kassa_record_load (db, KASSA_RECORD_PERIOD, entry->discrepancy.observation.text);
      if (account && balance && entry->discrepancy.kind == KASSA_DISCREPANCY_OUTSTANDING)
        add_outstanding_item (db, entry, account, balance, items);
      else if (account && balance)
        add_difference_item (db, entry, account, items);
    }
}

/* Deletes the side in `account`. A side that another bank has booked stays, and so does the rest of a split
 * whose transfer part it is. */
static gboolean
delete_outstanding (KassaTransaction *transaction, const char *id, const char *account, GError **error)
{
  g_autoptr (KassaRecord) record =
      kassa_record_require (kassa_transaction_get_db (transaction), KASSA_RECORD_BOOKING, id, error);

  if (!record)
    return FALSE;

  KassaBooking booking = kassa_booking_view (record->fields);
  KassaSideMask kept = kassa_booking_get_sides_outside (&booking, account);
  gboolean is_part = booking.splits && (kept & KASSA_SIDE_BIT (0));

  for (int i = 0; i < booking.n_sides && !is_part; i++)
    if (!booking.sides[i].lines)
      kept &= ~KASSA_SIDE_BIT (i);
  if (!kept)
    return kassa_booking_delete (transaction, id, error);

  g_autoptr (JsonObject) changes = kassa_booking_keep_sides (record->fields, kept);
  return kassa_booking_edit (transaction, id, changes, NULL, error);
}

static gboolean
answer_outstanding (KassaTransaction *transaction, const KassaReviewItem *item, const char *answer,
                    GError **error)
{
  g_autoptr (JsonObject) outstanding = json_object_new ();

  KASSA_SET (outstanding, booking, outstanding, TRUE);
  for (guint i = 1; i < item->records->len; i++)
    {
      const char *id = kassa_review_item_get_record (item, i);

      if (g_str_equal (answer, "delete")
              ? !delete_outstanding (transaction, id, kassa_review_item_get_record (item, 0), error)
              : !kassa_transaction_edit (transaction, KASSA_RECORD_BOOKING, id, outstanding, NULL, error))
        return FALSE;
    }
  return TRUE;
}

/* The adjustment's ID is that of the item, so two members who give this answer book it once. */
static gboolean
book_difference (KassaTransaction *transaction, const AccountDiscrepancy *entry, const KassaRecord *balance,
                 GError **error)
{
  const KassaDiscrepancy *discrepancy = &entry->discrepancy;
  KassaSide side = { KASSA_GET (balance->fields, balance, account), discrepancy->difference,
                     discrepancy->until, .cleared = TRUE };
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (KassaRecord) account = kassa_record_load (db, KASSA_RECORD_ACCOUNT, side.account);
  KassaDate confirmed =
      KASSA_GET (KASSA_GET (account ? account->fields : NULL, account, opening), opening, confirmed);

  side.reconciled = discrepancy->kind == KASSA_DISCREPANCY_RECONCILED;
  side.included = side.date <= confirmed;
  /* Where a person's edit has moved the balance, the adjustment has to move it back. */
  if (discrepancy->kind == KASSA_DISCREPANCY_MOVED
      || (side.reconciled
          && kassa_db_get_int (db, "SELECT 1 FROM held_amounts WHERE observation = ?",
                               DB_KEY (balance->id.text))))
    side.after = balance->id.text;
  return kassa_reconcile_add_adjustment (transaction, entry->id.text, &side, error);
}

static gboolean
answer_difference (KassaTransaction *transaction, const AccountDiscrepancy *entry, const char *answer,
                   GError **error)
{
  const char *id = entry->discrepancy.observation.text;
  g_autoptr (KassaRecord) balance =
      kassa_record_require (kassa_transaction_get_db (transaction), KASSA_RECORD_BALANCE, id, error);
  g_autoptr (JsonObject) changes = json_object_new ();

  if (!balance)
    return FALSE;

  g_autofree char *adjustment = find_obsolete_adjustment (kassa_transaction_get_db (transaction), entry);
  if (g_str_equal (answer, "adjust"))
    return adjustment ? kassa_transaction_delete (transaction, KASSA_RECORD_BOOKING, adjustment, error)
                      : book_difference (transaction, entry, balance, error);
  if (g_str_equal (answer, "discard"))
    return kassa_transaction_delete (transaction, KASSA_RECORD_BALANCE, id, error);
  if (g_str_equal (answer, "include"))
    KASSA_SET (changes, balance, total,
               KASSA_GET (balance->fields, balance, total) - entry->discrepancy.difference);
  else
    {
      JsonArray *earlier = KASSA_GET (balance->fields, balance, accepted), *accepted = json_array_new ();

      for (guint i = 0; i < kassa_json_array_length (earlier); i++)
        json_array_add_int_element (accepted, json_array_get_int_element (earlier, i));
      json_array_add_int_element (accepted, entry->discrepancy.difference);
      KASSA_SET (changes, balance, accepted, accepted);
    }
  return kassa_transaction_edit (transaction, KASSA_RECORD_BALANCE, id, changes, NULL, error);
}

static gboolean
answer_balance (KassaTransaction *transaction, const KassaReviewItem *item, const char *answer,
                GError **error)
{
  g_autoptr (GArray) entries = load_entries (kassa_transaction_get_db (transaction));

  for (guint i = 0; i < entries->len; i++)
    {
      const AccountDiscrepancy *entry = &g_array_index (entries, AccountDiscrepancy, i);

      if (g_str_equal (entry->id.text, item->id.text))
        return entry->discrepancy.kind == KASSA_DISCREPANCY_OUTSTANDING
                   ? answer_outstanding (transaction, item, answer, error)
                   : answer_difference (transaction, entry, answer, error);
    }
  g_return_val_if_reached (FALSE);
}

static void
load_orphans (KassaDb *db, guint limit, GPtrArray *items)
{
  g_autoptr (KassaQuery) orphans =
      kassa_db_query (db,
                      "SELECT id, name FROM names WHERE type = 'account' AND deleted"
                      " AND EXISTS (SELECT 1 FROM account_months WHERE account = key AND count > 0) LIMIT ?",
                      DB_INT (limit));

  while (kassa_query_next (orphans))
    {
      const char *id = kassa_query_text (orphans, 0);
      KassaReviewItem *item = kassa_review_add_item (
          items, KASSA_REVIEW_BALANCE, kassa_id_derive ("orphan", id, NULL).text, KASSA_RECORD_ACCOUNT, id,
          g_strdup_printf (_ ("%s: the account was deleted, but has new bookings"),
                           kassa_query_text (orphans, 1)),
          g_strdup (_ ("Someone booked on it meanwhile. Those bookings count in all totals.")));

      kassa_review_item_add_answer (item, "delete", _ ("Delete the Bookings"));
      kassa_review_item_add_answer (item, "keep", _ ("Keep the Account"));
    }
}

static gboolean
answer_orphan (KassaTransaction *transaction, const KassaReviewItem *item, const char *answer, GError **error)
{
  g_autoptr (KassaAccount) account = kassa_account_load (kassa_transaction_get_db (transaction),
                                                         kassa_review_item_get_record (item, 0), error);

  if (!account)
    return FALSE;

  KassaAccountDraft draft = kassa_account_to_draft (account);
  return g_str_equal (answer, "delete")
             ? kassa_record_delete (transaction, KASSA_RECORD_ACCOUNT, account->id.text, error)
             : kassa_account_save (transaction, &draft, error);
}

const KassaReviewSource kassa_review_balances = { load_balances, NULL, answer_balance };
const KassaReviewSource kassa_review_orphans = { load_orphans, NULL, answer_orphan };
