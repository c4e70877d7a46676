#include "store/bookings/kassa-reconcile.h"

#include "model/kassa-error.h"
#include "store/accounts/kassa-accounts.h"
#include "store/balances/kassa-observations.h"
#include "store/book/kassa-names.h"
#include "store/bookings/kassa-booking-writes.h"
#include "store/matching/kassa-joins.h"

#include <glib/gi18n.h>

/* With `effect`, what flipping the mark would add to the cleared balance. */
#define WITH_OPEN_POSTINGS                                                                                   \
  "WITH open AS MATERIALIZED (SELECT booking, day, mark, iif (mark, -amount, amount) AS effect FROM "        \
  "postings"                                                                                                 \
  " WHERE day <= ?1 AND account = ?2 AND mark < 2)"

KassaAmount
kassa_reconcile_get_cleared (KassaDb *db, const KassaBankBalance *bank)
{
  g_autoptr (KassaAccount) account = kassa_account_load (db, bank->account.text, NULL);
  KassaAmount cleared = account ? account->opening : 0;

  kassa_db_add (db, &cleared,
                kassa_db_get_int (db,
                                  "SELECT sum (amount) FROM postings WHERE day <= ? AND account = ? AND mark",
                                  DB_INT (bank->date), DB_KEY (bank->account.text)));
  return cleared;
}

static KassaAmount
get_difference (KassaDb *db, const KassaBankBalance *bank)
{
  KassaAmount difference = bank->balance;

  kassa_db_add (db, &difference, -kassa_reconcile_get_cleared (db, bank));
  return difference;
}

static GStrv
finish_ids (KassaQuery *query)
{
  g_autoptr (GStrvBuilder) ids = g_strv_builder_new ();

  while (kassa_query_next (query))
    g_strv_builder_add (ids, kassa_query_text (query, 0));
  kassa_query_release (query);
  return g_strv_builder_end (ids);
}

GStrv
kassa_reconcile_explain (KassaDb *db, const KassaBankBalance *bank)
{
  return finish_ids (kassa_db_query (
      db,
      WITH_OPEN_POSTINGS
      ","
      " one AS (SELECT booking FROM open WHERE effect = ?3 ORDER BY mark, day DESC LIMIT 1),"
      " every AS (SELECT booking FROM open WHERE NOT mark AND ?3 = (SELECT sum (effect) FROM open WHERE NOT "
      "mark)),"
      " two AS (SELECT a.booking AS first, b.booking AS second FROM open a CROSS JOIN open b"
      "   ON b.effect = ?3 - a.effect AND a.booking <> b.booking WHERE NOT a.mark LIMIT 1)"
      " SELECT id FROM records WHERE ?3 <> 0 AND key IN (SELECT booking FROM one"
      "   UNION SELECT booking FROM every WHERE NOT EXISTS (SELECT 1 FROM one)"
      "   UNION SELECT iif (which, first, second) FROM two, (SELECT 0 AS which UNION SELECT 1)"
      "   WHERE NOT EXISTS (SELECT 1 FROM one UNION SELECT 1 FROM every))",
      DB_INT (bank->date), DB_KEY (bank->account.text), DB_INT (get_difference (db, bank))));
}

/* The sides in `account`, of which a merge of accounts can leave several; or else the first side. */
static KassaSideMask
find_sides (const KassaBooking *booking, const char *account)
{
  return kassa_booking_find_side (booking, account) < 0 ? KASSA_SIDE_BIT (0)
                                                        : ~kassa_booking_get_sides_outside (booking, account);
}

gboolean
kassa_reconcile_mark (KassaTransaction *transaction, const char *booking, const char *account, KassaMark mark,
                      gboolean unlock, GError **error)
{
  g_autoptr (KassaRecord) record =
      kassa_joins_require_root (kassa_transaction_get_db (transaction), booking, error);

  if (!record)
    return FALSE;

  KassaBooking view = kassa_booking_view (record->fields);
  g_autoptr (JsonObject) changes = json_object_new ();

  for (int i = 0; i < view.n_sides; i++)
    {
      if (!(find_sides (&view, account) & KASSA_SIDE_BIT (i)))
        continue;
      if (view.sides[i].reconciled && mark != KASSA_MARK_RECONCILED && !unlock)
        return kassa_fail (error, KASSA_ERROR_RECONCILED, _ ("This booking is reconciled"));
      kassa_json_set_flag (changes, kassa_side_fields[i].cleared, mark >= KASSA_MARK_CLEARED);
      kassa_json_set_flag (changes, kassa_side_fields[i].reconciled, mark == KASSA_MARK_RECONCILED);
    }
  return mark == KASSA_MARK_RECONCILED
             ? kassa_transaction_edit (transaction, KASSA_RECORD_BOOKING, record->id.text, changes, NULL,
                                       error)
             : kassa_booking_edit (transaction, record->id.text, changes, NULL, error);
}

static gboolean
flip_mark (KassaTransaction *transaction, const char *booking, const char *account, GError **error)
{
  g_autoptr (KassaRecord) record =
      kassa_joins_require_root (kassa_transaction_get_db (transaction), booking, error);

  if (!record)
    return FALSE;

  KassaBooking view = kassa_booking_view (record->fields);
  return kassa_reconcile_mark (transaction, booking, account,
                               view.sides[MAX (kassa_booking_find_side (&view, account), 0)].cleared
                                   ? KASSA_MARK_NONE
                                   : KASSA_MARK_CLEARED,
                               FALSE, error);
}

gboolean
kassa_reconcile_clear (KassaTransaction *transaction, const char *const *bookings, const char *account,
                       GError **error)
{
  for (; *bookings; bookings++)
    {
      g_autoptr (KassaRecord) record = kassa_record_require (kassa_transaction_get_db (transaction),
                                                             KASSA_RECORD_BOOKING, *bookings, error);
      if (!record)
        return FALSE;

      KassaBooking view = kassa_booking_view (record->fields);
      for (const KassaSide *side = view.sides; side < view.sides + view.n_sides; side++)
        if (side->account && !side->cleared && !side->reconciled
            && (!*account || g_str_equal (account, side->account))
            && !kassa_reconcile_mark (transaction, *bookings, side->account, KASSA_MARK_CLEARED, FALSE,
                                      error))
          return FALSE;
    }
  return TRUE;
}

gboolean
kassa_reconcile_add_adjustment (KassaTransaction *transaction, const char *id, const KassaSide *side,
                                GError **error)
{
  g_autoptr (JsonObject) fields = json_object_new ();
  JsonObject *money = kassa_json_new_strings (KASSA_KEY (money, account), side->account, NULL);
  KassaId payee;

  KASSA_SET (fields, booking, money, money);
  KASSA_SET (money, money, amount, side->amount);
  KASSA_SET (fields, booking, position, kassa_booking_next_position ());
  KASSA_SET (money, money, unshared, TRUE);
  KASSA_SET (fields, booking, adjustment, TRUE);
  kassa_booking_set_side (fields, 0, side);
  if (!kassa_names_ensure (transaction, KASSA_RECORD_PAYEE, _ ("Balance Adjustment"), NULL, &payee, error))
    return FALSE;
  KASSA_SET (fields, booking, payee, payee.text);
  KASSA_SET (fields, booking, money, kassa_json_merge (money, NULL));
  return kassa_transaction_upsert (transaction, KASSA_RECORD_BOOKING, id, fields, NULL, error);
}

/* The bookings that are not cleared are those that the bank's balance is known to leave out. */
static gboolean
add_observation (KassaTransaction *transaction, const KassaBankBalance *bank, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  KassaObservation values = { .source = KASSA_SOURCE_RECONCILIATION,
                              .date = bank->date,
                              .amount = bank->balance };
  g_auto (GStrv) outstanding = finish_ids (
      kassa_db_query (db, WITH_OPEN_POSTINGS " SELECT id FROM open CROSS JOIN records ON key = booking",
                      DB_INT (bank->date), DB_KEY (bank->account.text)));
  KassaId id;

  values.total =
      kassa_db_get_int (db,
                        "SELECT sum (amount) FROM account_days WHERE day <= ?2 AND flags & ?3"
                        " AND account IN (SELECT ?1 UNION SELECT key FROM aliases WHERE root = ?1)",
                        DB_KEY (bank->account.text), DB_INT (bank->date), DB_INT (KASSA_SIDE_RECONCILED));
  if (!kassa_observation_add (transaction, bank->account.text, &values, &id, error))
    return FALSE;

  for (guint i = 0; outstanding[i]; i++)
    {
      g_autoptr (KassaRecord) record = kassa_record_require (db, KASSA_RECORD_BOOKING, outstanding[i], error);

      if (!record)
        return FALSE;

      KassaBooking view = kassa_booking_view (record->fields);
      g_autoptr (JsonObject) mark = json_object_new ();
      for (int j = 0; j < view.n_sides; j++)
        if ((find_sides (&view, bank->account.text) & KASSA_SIDE_BIT (j)) && !view.sides[j].reconciled)
          kassa_json_set_string (mark, kassa_side_fields[j].after, id.text);
      if (!kassa_transaction_edit (transaction, KASSA_RECORD_BOOKING, outstanding[i], mark, NULL, error))
        return FALSE;
    }
  return TRUE;
}

/* The reconciliation is still recorded, so that a later change to its bookings is noticed. Its marks replace
 * those of the newer observation, which is therefore stated again. */
static gboolean
record_past_reconciliation (KassaTransaction *transaction, const KassaBankBalance *bank,
                            KassaAmount balance_today, GError **error)
{
  if (!add_observation (transaction, bank, error))
    return FALSE;

  g_autoptr (KassaAccount) account =
      kassa_account_load (kassa_transaction_get_db (transaction), bank->account.text, error);
  return account
         && (account->balance_today == balance_today
             || kassa_account_confirm_balance (transaction, bank->account.text, balance_today,
                                               kassa_date_today (), error));
}

gboolean
kassa_reconcile_finish (KassaTransaction *transaction, const KassaBankBalance *bank, gboolean book_difference,
                        GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (KassaAccount) account = kassa_account_load (db, bank->account.text, error);
  KassaAmount difference = get_difference (db, bank);

  if (!account)
    return FALSE;
  if (difference != 0 && !book_difference)
    {
      g_autofree char *text = kassa_amount_format (difference, account->currency,
                                                   KASSA_AMOUNT_FORMAT_SYMBOL | KASSA_AMOUNT_FORMAT_PLUS);

      return kassa_fail (error, KASSA_ERROR_INVALID,
                         _ ("The bank’s balance differs from the cleared bookings by %s"), text);
    }

  KassaSide adjustment = { bank->account.text, difference, bank->date, .cleared = TRUE };
  KassaAmount balance = account->balance_today;
  kassa_db_add (db, &balance, bank->date <= kassa_date_today () ? difference : 0);
  if (difference != 0
      && !kassa_reconcile_add_adjustment (transaction, kassa_id_new ().text, &adjustment, error))
    return FALSE;

  g_auto (GStrv) cleared = finish_ids (kassa_db_query (
      db, WITH_OPEN_POSTINGS " SELECT id FROM open CROSS JOIN records ON key = booking WHERE mark",
      DB_INT (bank->date), DB_KEY (bank->account.text)));
  for (guint i = 0; cleared[i]; i++)
    if (!kassa_reconcile_mark (transaction, cleared[i], bank->account.text, KASSA_MARK_RECONCILED, FALSE,
                               error))
      return FALSE;

  if (account->confirmed <= bank->date)
    return add_observation (transaction, bank, error);

  return record_past_reconciliation (transaction, bank, balance, error);
}

gboolean
kassa_reconcile_fix_marks (KassaTransaction *transaction, gpointer data, GError **error)
{
  const KassaBankBalance *bank = data;
  g_auto (GStrv) ids = kassa_reconcile_explain (kassa_transaction_get_db (transaction), bank);

  for (guint i = 0; ids[i]; i++)
    if (!flip_mark (transaction, ids[i], bank->account.text, error))
      return FALSE;
  return TRUE;
}
