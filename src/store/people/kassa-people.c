#include "store/people/kassa-people.h"

#include "model/kassa-booking.h"
#include "model/kassa-error.h"
#include "store/book/kassa-names.h"
#include "store/book/kassa-settings.h"

#include <glib/gi18n.h>

#define SHARE(shares, index) (&g_array_index ((shares), KassaShare, (index)))

gboolean
kassa_people_add (KassaTransaction *transaction, const char *name, KassaId *id, GError **error)
{
  return kassa_names_ensure (transaction, KASSA_RECORD_PERSON, name, NULL, id, error)
         && (id->text[0] != '\0' || kassa_fail (error, KASSA_ERROR_INVALID, _ ("A person needs a name")));
}

KassaId
kassa_people_get_owner (KassaDb *db, const char *account)
{
  g_autofree char *id = kassa_db_dup_text (
      db, "SELECT p.id FROM names a CROSS JOIN names p ON p.key = a.owner WHERE a.key = ?", DB_KEY (account));

  return kassa_id_from_string (id);
}

gboolean
kassa_people_check_shares (GArray *shares, GError **error)
{
  if (shares->len == 0)
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("Choose at least one person to share with"));
  for (guint i = 0; i < shares->len; i++)
    {
      gint64 weight = SHARE (shares, i)->weight;

      if (weight < 0 || weight > KASSA_MAX_WEIGHT || (weight > 0) != (SHARE (shares, 0)->weight > 0))
        return kassa_fail (error, KASSA_ERROR_INVALID,
                           _ ("Give everyone a share from 1 to %d, or everyone an amount"), KASSA_MAX_WEIGHT);
      for (guint j = 0; j < i; j++)
        if (g_str_equal (SHARE (shares, i)->person.text, SHARE (shares, j)->person.text))
          return kassa_fail (error, KASSA_ERROR_INVALID, _ ("A person can have only one share"));
    }
  return TRUE;
}

static JsonArray *
shares_to_json (GArray *shares, gboolean with_amounts)
{
  JsonArray *array = json_array_new ();

  for (guint i = 0; i < shares->len; i++)
    {
      JsonObject *share =
          kassa_json_new_strings (KASSA_KEY (share, person), SHARE (shares, i)->person.text, NULL);

      if (with_amounts)
        KASSA_SET (share, share, amount, SHARE (shares, i)->amount);
      if (SHARE (shares, i)->weight > 0)
        KASSA_SET (share, share, weight, SHARE (shares, i)->weight);
      json_array_add_object_element (array, share);
    }
  return array;
}

JsonArray *
kassa_people_divide (GArray *shares, KassaAmount amount)
{
  g_autoptr (GArray) divided = g_array_copy (shares);

  if (SHARE (divided, 0)->weight > 0)
    kassa_shares_divide (SHARE (divided, 0), divided->len, amount);
  return shares_to_json (divided, TRUE);
}

GArray *
kassa_people_load_usual_shares (KassaDb *db, KassaDate *from)
{
  g_autoptr (KassaRecord) settings = kassa_settings_load (db);
  JsonObject *usual = settings ? KASSA_GET (settings->fields, book, default_shares) : NULL;
  JsonArray *stored = KASSA_GET (usual, default_shares, shares);
  g_autoptr (GArray) shares = g_array_new (FALSE, FALSE, sizeof (KassaShare));

  for (guint i = 0; i < kassa_json_array_length (stored); i++)
    {
      JsonObject *object = kassa_json_array_get_object (stored, i);
      KassaShare share = { kassa_id_from_string (KASSA_GET (object, weight, person)),
                           CLAMP (KASSA_GET (object, weight, weight), 1, KASSA_MAX_WEIGHT) };

      g_array_append_val (shares, share);
    }
  *from = KASSA_GET (usual, default_shares, from);
  return shares->len > 0 ? g_steal_pointer (&shares) : NULL;
}

/* Refunds are shared like the expenses that they take back; income is not. */
static gboolean
is_spending (KassaDb *db, JsonObject *money)
{
  JsonArray *parts = KASSA_GET (money, money, splits);
  JsonObject *first_part = NULL;

  for (guint i = 0; i < kassa_json_array_length (parts) && !first_part; i++)
    if (!KASSA_GET (kassa_json_array_get_object (parts, i), split, account))
      first_part = kassa_json_array_get_object (parts, i);

  const char *category = KASSA_GET (first_part ? first_part : money, money, category);

  if (kassa_db_get_int (db, "SELECT ? IN off_budget", DB_KEY (KASSA_GET (money, money, account))))
    return FALSE;
  if (!category)
    return kassa_money_get_shared_amount (money) < 0;
  return !kassa_db_get_int (db, "SELECT income FROM names WHERE key = ?", DB_KEY (category));
}

void
kassa_people_share_by_weights (KassaDb *db, JsonObject *money, GArray *shares)
{
  if (KASSA_GET_NODE (money, money, to_account) || KASSA_GET_NODE (money, money, shares)
      || KASSA_GET_NODE (money, money, unshared))
    return;
  if (!KASSA_GET_NODE (money, money, payer))
    {
      KassaId owner = kassa_people_get_owner (db, KASSA_GET (money, money, account));

      if (owner.text[0] == '\0')
        return;
      KASSA_SET (money, money, payer, owner.text);
    }

  /* Nothing of a private account is published unless its owner shares it. */
  if (shares && kassa_scope_find (db, KASSA_GET (money, money, account)) == KASSA_SCOPE_HOUSEHOLD
      && is_spending (db, money))
    KASSA_SET (money, money, shares, kassa_people_divide (shares, kassa_money_get_shared_amount (money)));
}

void
kassa_people_share_as_usual (KassaDb *db, JsonObject *money, KassaDate date)
{
  KassaDate from;
  g_autoptr (GArray) shares = kassa_people_load_usual_shares (db, &from);

  kassa_people_share_by_weights (db, money, date >= from ? shares : NULL);
}

void
kassa_people_mark_unshared (KassaDb *db, JsonObject *money, KassaDate date)
{
  g_autoptr (JsonObject) usual = kassa_json_merge (money, NULL);

  if (KASSA_GET_NODE (money, money, shares))
    return;
  kassa_people_share_as_usual (db, usual, date);
  if (KASSA_GET_NODE (usual, money, shares))
    KASSA_SET (money, money, unshared, TRUE);
}

static gboolean
backfill_booking (KassaTransaction *transaction, JsonObject *usual, KassaKey key, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (KassaRecord) record = kassa_record_load_by_key (db, KASSA_RECORD_BOOKING, key);

  if (!record || record->deleted)
    return TRUE;

  KassaBooking booking = kassa_booking_view (record->fields);
  if (booking.joined_into || booking.shares
      || booking.sides[0].date >= KASSA_GET (usual, default_shares, backfill_until)
      || !(booking.payer
           || kassa_json_array_has_string (KASSA_GET (usual, default_shares, backfill_accounts),
                                           booking.sides[0].account)))
    return TRUE;

  g_autoptr (JsonObject) changes = json_object_new ();
  JsonObject *money = kassa_json_merge (KASSA_GET (record->fields, booking, money), NULL);

  KASSA_SET (changes, booking, money, money);
  kassa_people_share_as_usual (db, money, booking.sides[0].date);
  return !KASSA_GET_NODE (money, money, shares)
         || kassa_transaction_edit (transaction, KASSA_RECORD_BOOKING, record->id.text, changes, NULL, error);
}

gboolean
kassa_people_backfill_shares (KassaTransaction *transaction, GArray *bookings, GError **error)
{
  g_autoptr (KassaRecord) settings = kassa_settings_load (kassa_transaction_get_db (transaction));
  JsonObject *usual = settings ? KASSA_GET (settings->fields, book, default_shares) : NULL;

  for (guint i = 0; KASSA_GET_NODE (usual, default_shares, backfill_until) && i < bookings->len; i++)
    if (!backfill_booking (transaction, usual, g_array_index (bookings, KassaKey, i), error))
      return FALSE;
  return TRUE;
}

/* What was left unshared while a default of book format 1 applied was meant to be, and has no mark. */
static void
set_backfill (KassaDb *db, JsonObject *usual)
{
  g_autoptr (KassaRecord) settings = kassa_settings_load (db);
  JsonObject *earlier = settings ? KASSA_GET (settings->fields, book, default_shares) : NULL;
  KassaDate until = kassa_json_get_date (
      earlier, KASSA_GET_NODE (earlier, default_shares, backfill_until) ? "backfill_until" : "from");
  JsonArray *accounts = json_array_new ();
  g_autoptr (KassaQuery) owned = kassa_db_query (
      db, "SELECT id FROM names WHERE type = 'account' AND owner AND NOT deleted AND NOT scope ORDER BY id");

  while (kassa_query_next (owned))
    json_array_add_string_element (accounts, kassa_query_text (owned, 0));
  KASSA_SET (usual, default_shares, backfill_until, until ? until : KASSA_DATE_MAX);
  KASSA_SET (usual, default_shares, backfill_accounts, accounts);
}

gboolean
kassa_people_set_usual_shares (KassaTransaction *transaction, GArray *shares, KassaDate from, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (JsonObject) changes = json_object_new ();
  KassaDate earlier_from;
  g_autoptr (GArray) earlier = kassa_people_load_usual_shares (db, &earlier_from);
  JsonObject *usual = NULL;

  if (shares && !kassa_people_check_shares (shares, error))
    return FALSE;
  if (shares)
    {
      usual = kassa_json_new_strings (KASSA_KEY (default_shares, from), kassa_date_to_iso (from).text, NULL);
      KASSA_SET (usual, money, shares, shares_to_json (shares, FALSE));
      set_backfill (db, usual);
    }
  KASSA_SET (changes, book, default_shares, usual);

  g_autoptr (GArray) bookings = kassa_query_finish_ints (
      kassa_db_query (db,
                      "SELECT booking FROM postings WHERE day >= ? AND day < ? AND peer = 0"
                      " AND (payer OR account IN (SELECT key FROM names WHERE type = 'account' AND owner))",
                      DB_INT (from), DB_INT (earlier ? earlier_from : G_MAXINT32)));
  return kassa_settings_edit (transaction, changes, error)
         && kassa_people_backfill_shares (transaction, bookings, error);
}
