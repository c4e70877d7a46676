#include "store/scopes/kassa-published-expenses.h"

#include "model/kassa-booking.h"
#include "model/kassa-error.h"
#include "store/book/kassa-aliases.h"
#include "store/book/kassa-conflict-log.h"
#include "store/book/kassa-names.h"
#include "store/book/kassa-settings.h"
#include "store/book/kassa-transaction-private.h"
#include "store/scopes/kassa-counterparts.h"

#include <glib/gi18n.h>

KassaId
kassa_published_expense_get_id (const char *id)
{
  return kassa_id_derive_companion (id, "published");
}

/* Copies the amount and the member `key` of each of `parts` that is no transfer. NULL if `parts` is NULL. */
static JsonArray *
copy_bare_parts (JsonArray *parts, const char *key)
{
  JsonArray *copies = parts ? json_array_new () : NULL;

  for (guint i = 0; i < kassa_json_array_length (parts); i++)
    {
      JsonObject *part = kassa_json_array_get_object (parts, i);

      if (KASSA_GET_NODE (part, split, account))
        continue;

      JsonObject *copy = kassa_json_new_strings (key, kassa_json_get_string (part, key), NULL);
      KASSA_SET (copy, split, amount, KASSA_GET (part, split, amount));
      json_array_add_object_element (copies, copy);
    }
  return copies;
}

/* The shared amount of `money`, with its category or its parts. */
static JsonObject *
extract_spending (JsonObject *money)
{
  JsonObject *spending =
      kassa_json_new_strings (KASSA_KEY (money, category), KASSA_GET (money, money, category), NULL);

  KASSA_SET (spending, money, amount, kassa_money_get_shared_amount (money));
  if (KASSA_GET_NODE (money, money, splits))
    KASSA_SET (spending, money, splits,
               copy_bare_parts (KASSA_GET (money, money, splits), KASSA_KEY (split, category)));
  return spending;
}

static gboolean
are_objects_equal (JsonObject *first, JsonObject *second)
{
  g_autoptr (JsonObject) difference = kassa_json_diff (first, second);

  return json_object_get_size (difference) == 0;
}

/* What of a household booking's money decides a figure. That excludes weights and the notes of parts. */
static JsonObject *
normalize_money (JsonObject *fields)
{
  KassaBooking booking = kassa_booking_view (fields);
  JsonObject *money = extract_spending (KASSA_GET (fields, booking, money));

  KASSA_SET (money, money, account, booking.sides[0].account);
  KASSA_SET (money, money, currency, booking.currency);
  KASSA_SET (money, money, payer, booking.payer);
  KASSA_SET (money, money, shares, copy_bare_parts (booking.shares, KASSA_KEY (share, person)));
  return money;
}

static gboolean
has_equal_money (JsonObject *first, JsonObject *second)
{
  g_autoptr (JsonObject) first_money = normalize_money (first), second_money = normalize_money (second);

  return are_objects_equal (first_money, second_money);
}

static gboolean
has_equal_date (JsonObject *first, JsonObject *second)
{
  return KASSA_GET (first, booking, date) == KASSA_GET (second, booking, date);
}

JsonObject *
kassa_published_expense_build (KassaDb *db, JsonObject *fields)
{
  JsonObject *own = KASSA_GET (fields, booking, money);

  if (!KASSA_GET_NODE (own, money, shares) || kassa_scope_from_fields (fields) != KASSA_SCOPE_PRIVATE
      || KASSA_GET_NODE (fields, booking, joined))
    return NULL;

  const KassaCurrency *currency =
      kassa_names_get_currency (db, kassa_id_get_key (KASSA_GET (own, money, account)));
  JsonObject *published =
      kassa_json_new_strings (KASSA_KEY (booking, payee), KASSA_GET (fields, booking, payee), NULL);
  JsonObject *money = extract_spending (own);

  KASSA_SET (money, money, payer, KASSA_GET (own, money, payer));
  KASSA_SET (money, money, shares, json_array_ref (KASSA_GET (own, money, shares)));
  if (currency != kassa_settings_get_currency (db))
    KASSA_SET (money, money, currency, currency->code);
  KASSA_SET (published, booking, money, money);
  KASSA_SET (published, booking, date, KASSA_GET (fields, booking, date));
  KASSA_SET (published, booking, position, KASSA_GET (fields, booking, position));

  KassaBooking booking = kassa_booking_view (fields);
  gint64 account_versions = kassa_counterparts_sum_account_versions (db, &booking);
  if (account_versions > 0)
    KASSA_SET (published, booking, account_versions, account_versions);
  return published;
}

gboolean
kassa_published_expense_matches (KassaDb *db, JsonObject *fields, const KassaRecord *published)
{
  g_autoptr (JsonObject) expected = kassa_published_expense_build (db, fields);

  return expected && published && !published->deleted && has_equal_date (expected, published->fields)
         && has_equal_money (expected, published->fields);
}

/* Whether a member has made `published` the payment of an account, or of another payer than in `fields`. */
static gboolean
is_reassigned (JsonObject *fields, const KassaRecord *published)
{
  KassaBooking booking = kassa_booking_view (published->fields);

  return booking.sides[0].account || g_strcmp0 (booking.payer, kassa_booking_view (fields).payer) != 0;
}

/* Replaces what extract_spending() reads of `money` with `spending`. The transfer parts stay. */
static void
replace_spending (JsonObject *money, JsonObject *spending)
{
  JsonArray *old_parts = KASSA_GET (money, money, splits), *new_parts = KASSA_GET (spending, money, splits);
  g_autoptr (JsonArray) parts = json_array_new ();

  KASSA_SET (money, money, amount,
             KASSA_GET (money, money, amount) - kassa_money_get_shared_amount (money)
                 + KASSA_GET (spending, money, amount));
  for (guint i = 0; i < kassa_json_array_length (old_parts); i++)
    if (KASSA_GET_NODE (kassa_json_array_get_object (old_parts, i), split, account))
      json_array_add_object_element (parts, json_object_ref (kassa_json_array_get_object (old_parts, i)));
  if (!new_parts && json_array_get_length (parts) > 0)
    json_array_add_object_element (parts, json_object_ref (spending));
  for (guint i = 0; i < kassa_json_array_length (new_parts); i++)
    json_array_add_object_element (parts, json_object_ref (kassa_json_array_get_object (new_parts, i)));

  json_object_remove_member (money, KASSA_KEY (money, category));
  json_object_remove_member (money, KASSA_KEY (money, splits));
  if (json_array_get_length (parts) > 0)
    KASSA_SET (money, money, splits, g_steal_pointer (&parts));
  else if (KASSA_GET_NODE (spending, money, category))
    KASSA_SET (money, money, category, KASSA_GET (spending, money, category));
}

JsonObject *
kassa_published_expense_build_adoption (JsonObject *fields, const KassaRecord *published)
{
  JsonObject *changes = json_object_new (),
             *money = kassa_json_merge (KASSA_GET (fields, booking, money), NULL);
  KassaBooking other = kassa_booking_view (published && !published->deleted ? published->fields : NULL);

  KASSA_SET (changes, booking, money, money);
  json_object_remove_member (money, KASSA_KEY (money, shares));
  if (!published || !other.shares || is_reassigned (fields, published))
    return changes;

  g_autoptr (JsonObject) own_spending = extract_spending (money);
  g_autoptr (JsonObject) spending = extract_spending (KASSA_GET (published->fields, booking, money));
  KassaSide side = kassa_booking_view (fields).sides[0];

  if (!are_objects_equal (own_spending, spending))
    replace_spending (money, spending);
  KASSA_SET (money, money, shares, json_array_ref (other.shares));
  side.date = other.sides[0].date;
  kassa_booking_set_side (changes, 0, &side);
  return changes;
}

/* Raises a conflict for each value that a member gave `published`, and that the update from `before` to
 * `after` has replaced. `before` is NULL if the expense was not shared. */
static gboolean
raise_conflicts (KassaTransaction *transaction, const KassaRecord *published, JsonObject *before,
                 JsonObject *after, JsonObject *changes, GError **error)
{
  static const struct
  {
    const char *name;
    gboolean (*is_equal) (JsonObject *first, JsonObject *second);
  } fields[] = { { KASSA_KEY (booking, money), has_equal_money },
                 { KASSA_KEY (booking, date), has_equal_date } };

  for (guint i = 0; i < G_N_ELEMENTS (fields); i++)
    if (json_object_has_member (changes, fields[i].name) && !fields[i].is_equal (published->fields, before)
        && !fields[i].is_equal (published->fields, after)
        && !kassa_conflict_raise (transaction, KASSA_RECORD_BOOKING, published->id.text, fields[i].name,
                                  kassa_json_get (published->fields, fields[i].name), published->id.text,
                                  error))
      return FALSE;
  return TRUE;
}

static JsonObject *
build_from_stored (KassaDb *db, JsonObject *stored)
{
  g_autoptr (JsonObject) fields = kassa_aliases_resolve_fields (db, KASSA_RECORD_BOOKING, stored);

  return kassa_published_expense_build (db, fields);
}

gboolean
kassa_published_expense_withdraw (KassaTransaction *transaction, const KassaRecord *expense,
                                  const KassaRecord *published, GError **error)
{
  const char *name = KASSA_KEY (booking, note);
  JsonNode *note = kassa_json_get (published->fields, name);

  return (!note || kassa_json_equal (note, kassa_json_get (expense->fields, name))
          || kassa_conflict_raise (transaction, KASSA_RECORD_BOOKING, expense->id.text, name, note,
                                   published->id.text, error))
         && kassa_transaction_delete (transaction, KASSA_RECORD_BOOKING, published->id.text, error);
}

gboolean
kassa_published_expense_update (KassaTransaction *transaction, const KassaRecord *record, JsonObject *fields,
                                gboolean deleted, GError **error)
{
  KassaDb *db = transaction->db;

  if (!KASSA_GET (KASSA_GET (record->fields, booking, money), money, shares)
      && !KASSA_GET (KASSA_GET (fields, booking, money), money, shares))
    return TRUE;

  g_autoptr (JsonObject) before =
      record->deleted || !record->fields ? NULL : build_from_stored (db, record->fields);
  g_autoptr (JsonObject) after = deleted ? NULL : build_from_stored (db, fields);
  if (!before && !after)
    return TRUE;

  KassaId id = kassa_published_expense_get_id (record->id.text);
  g_autoptr (KassaRecord) published = kassa_record_load (db, KASSA_RECORD_BOOKING, id.text);
  gboolean is_live = published && !published->deleted;
  /* It has been moved to a private account, and may have private texts. Review asks about it. */
  if (published && kassa_record_get_scope (published) == KASSA_SCOPE_PRIVATE)
    return TRUE;
  if (!after)
    return !is_live || is_reassigned (before, published)
           || (deleted ? kassa_transaction_delete (transaction, KASSA_RECORD_BOOKING, id.text, error)
                       : kassa_published_expense_withdraw (transaction, record, published, error));

  g_autoptr (JsonObject) changes = kassa_json_diff (before, after);
  if (!before)
    kassa_json_set (changes, KASSA_KEY (booking, payee), KASSA_GET_NODE (after, booking, payee));
  if (json_object_get_size (changes) == 0)
    return TRUE;
  if (!kassa_id_get_key (kassa_booking_view (fields).payer))
    return kassa_fail (error, KASSA_ERROR_INVALID,
                       _ ("To share an expense of a private account, say whose account it is"));
  return kassa_transaction_upsert (transaction, KASSA_RECORD_BOOKING, id.text, after,
                                   published ? changes : NULL, error)
         && (!is_live || raise_conflicts (transaction, published, before, after, changes, error));
}

gboolean
kassa_published_expenses_check_account (KassaDb *db, const char *account, GError **error)
{
  g_autoptr (KassaQuery) pairs =
      kassa_db_query (db, "SELECT booking, counterpart FROM counterparts WHERE account = 0");

  while (kassa_query_next (pairs))
    {
      g_autoptr (KassaRecord) own =
          kassa_record_load_by_key (db, KASSA_RECORD_BOOKING, kassa_query_int (pairs, 0));
      g_autoptr (KassaRecord) published =
          kassa_record_load_by_key (db, KASSA_RECORD_BOOKING, kassa_query_int (pairs, 1));

      if (own && g_strcmp0 (kassa_booking_view (own->fields).sides[0].account, account) == 0
          && !kassa_published_expense_matches (db, own->fields, published))
        return kassa_fail (
            error, KASSA_ERROR_INVALID,
            _ ("The household has changed a shared expense of this account. Answer that in Review first."));
    }
  return TRUE;
}
