#include "store/scopes/kassa-counterparts.h"

#include "store/accounts/kassa-accounts.h"
#include "store/balances/kassa-balance-marks.h"
#include "store/book/kassa-aliases.h"
#include "store/book/kassa-names.h"
#include "store/book/kassa-transaction-private.h"
#include "store/people/kassa-people.h"

#include <glib/gi18n.h>

/* What describes a payment rather than one of its sides. */
static const char *const text_fields[] = { KASSA_KEY (booking, payee), KASSA_KEY (booking, note),
                                           KASSA_KEY (booking, tags) };

KassaSideMask
kassa_counterparts_list_private_sides (KassaDb *db, JsonObject *fields)
{
  JsonObject *money = KASSA_GET (fields, booking, money);
  KassaSideMask mask = 0;
  const char *account;

  for (int i = 0; i < KASSA_MAX_SIDES && (account = kassa_money_get_side_account (money, i)); i++)
    if (kassa_scope_find (db, account) == KASSA_SCOPE_PRIVATE)
      mask |= KASSA_SIDE_BIT (i);
  return mask;
}

KassaId
kassa_counterparts_find_private (KassaDb *db, const char *id)
{
  g_autofree char *found = kassa_db_dup_text (
      db, "SELECT id FROM counterparts CROSS JOIN records ON key = booking WHERE counterpart = ?",
      DB_KEY (id));

  return kassa_id_from_string (found);
}

void
kassa_counterparts_set_link (JsonObject *money, const char *id, JsonObject *household)
{
  JsonObject *other = KASSA_GET (household, booking, money);

  json_object_remove_member (money, KASSA_KEY (money, counterpart));
  if (!household)
    return;

  JsonObject *link =
      kassa_json_new_strings (KASSA_KEY (counterpart, booking), id, KASSA_KEY (counterpart, account),
                              KASSA_GET (other, money, account), NULL);
  KASSA_SET (link, counterpart, amount, KASSA_GET (other, money, amount));
  KASSA_SET (money, money, counterpart, link);
}

JsonObject *
kassa_counterparts_extract (JsonObject *fields, KassaSideMask mask)
{
  KassaBooking booking = kassa_booking_view (fields);
  g_autoptr (JsonObject) changes = kassa_booking_keep_sides (fields, mask);

  /* The category of a transfer is that of the side that spends. */
  if (booking.is_transfer && mask == KASSA_SIDE_BIT (0) && booking.category)
    KASSA_SET (KASSA_GET (changes, booking, money), money, category, booking.category);
  return kassa_json_merge (fields, changes);
}

JsonObject *
kassa_counterparts_extract_bare (JsonObject *fields, KassaSideMask mask)
{
  g_autoptr (JsonObject) whole = kassa_counterparts_extract (fields, mask);
  g_autoptr (JsonObject) bare = json_object_new ();
  KassaBooking booking = kassa_booking_view (whole);

  kassa_json_set (bare, KASSA_KEY (booking, money), KASSA_GET_NODE (whole, booking, money));
  kassa_json_set (bare, KASSA_KEY (booking, position), KASSA_GET_NODE (whole, booking, position));
  for (int i = 0; i < booking.n_sides; i++)
    kassa_booking_set_side (bare, i, &booking.sides[i]);
  return kassa_json_merge (bare, NULL);
}

JsonObject *
kassa_counterparts_combine (JsonObject *private_fields, JsonObject *household_fields)
{
  KassaBooking own = kassa_booking_view (private_fields), other = kassa_booking_view (household_fields);
  JsonObject *link = KASSA_GET (KASSA_GET (private_fields, booking, money), money, counterpart);
  gboolean is_outgoing = own.sides[0].amount < 0 || KASSA_GET (link, counterpart, amount) > 0;
  const KassaBooking *from = is_outgoing ? &own : &other, *to = is_outgoing ? &other : &own;
  g_autoptr (JsonObject) changes = json_object_new ();
  JsonObject *money = kassa_json_new_strings (KASSA_KEY (money, account), from->sides[0].account,
                                              KASSA_KEY (money, to_account), to->sides[0].account,
                                              KASSA_KEY (money, category), from->category, NULL);

  other.sides[0].amount = KASSA_GET (link, counterpart, amount);
  KASSA_SET (money, money, amount, from->sides[0].amount);
  KASSA_SET (money, money, to_amount, to->sides[0].amount);
  KASSA_SET (money, money, counterpart, json_object_ref (link));
  KASSA_SET (changes, booking, money, money);
  kassa_booking_set_side (changes, 0, &from->sides[0]);
  kassa_booking_set_side (changes, 1, &to->sides[0]);
  if (from->sides[0].date == to->sides[0].date)
    KASSA_SET (changes, booking, to_date, 0);
  return kassa_json_merge (private_fields, changes);
}

KassaRecord *
kassa_counterparts_load_household_side (KassaDb *db, JsonObject *fields)
{
  JsonObject *link = KASSA_GET (KASSA_GET (fields, booking, money), money, counterpart);

  if (!link || kassa_scope_from_fields (fields) != KASSA_SCOPE_PRIVATE)
    return NULL;

  g_autoptr (KassaRecord) record =
      kassa_record_load (db, KASSA_RECORD_BOOKING, KASSA_GET (link, counterpart, booking));
  KassaBooking booking = kassa_booking_view (record ? record->fields : NULL);
  return record && booking.n_sides == 1 && !booking.joined_into
                 && g_strcmp0 (booking.sides[0].account, KASSA_GET (link, counterpart, account)) == 0
             ? g_steal_pointer (&record)
             : NULL;
}

gboolean
kassa_counterparts_form_transfer (KassaDb *db, JsonObject *private_fields)
{
  JsonObject *link = KASSA_GET (KASSA_GET (private_fields, booking, money), money, counterpart);
  KassaBooking own = kassa_booking_view (private_fields);
  KassaAmount amount = own.sides[0].amount, other_amount = KASSA_GET (link, counterpart, amount);
  const char *other_account = KASSA_GET (link, counterpart, account);
  KassaTransferTerms terms = { 0 };

  if (!link || own.n_sides != 1 || own.joined_into || g_strcmp0 (own.sides[0].account, other_account) == 0)
    return FALSE;
  kassa_accounts_get_transfer_terms (db, own.sides[0].account, other_account, &terms);
  return amount == -other_amount || (!terms.has_one_currency && (amount < 0) != (other_amount < 0));
}

/* A balance treats an imported booking differently, and knows one by its ID. */
static KassaId
derive_counterpart_id (const char *id, gboolean is_imported)
{
  return is_imported ? kassa_id_derive ("counterpart", id, NULL)
                     : kassa_id_derive_companion (id, "counterpart");
}

gboolean
kassa_counterparts_have_paired_ids (const char *first, const char *second)
{
  return g_str_equal (derive_counterpart_id (first, kassa_id_is_derived (second)).text, second)
         || g_str_equal (derive_counterpart_id (second, kassa_id_is_derived (first)).text, first);
}

gint64
kassa_counterparts_sum_account_versions (KassaDb *db, const KassaBooking *booking)
{
  gint64 sum = 0;

  for (int i = 0; i < booking->n_sides; i++)
    {
      g_autoptr (KassaRecord) account =
          kassa_record_load (db, KASSA_RECORD_ACCOUNT, booking->sides[i].account);

      sum += account ? kassa_scope_get_version (account->fields) : 0;
    }
  return sum;
}

KassaId
kassa_counterparts_get_owner (KassaDb *db, const char *account)
{
  KassaId owner = kassa_people_get_owner (db, account);

  if (owner.text[0] || kassa_scope_find (db, account) != KASSA_SCOPE_PRIVATE)
    return owner;

  g_autofree char *id = kassa_db_dup_text (
      db,
      "SELECT r.id FROM records r, book WHERE type = 'person' AND deleted = 0 AND fields ->> 'member' = user");
  return kassa_id_from_string (id);
}

char *
kassa_counterparts_dup_member_name (KassaDb *db, const char *account)
{
  return kassa_db_dup_text (
      db, "SELECT coalesce ((SELECT name FROM names WHERE key = ?), email, ?) FROM book",
      DB_KEY (kassa_counterparts_get_owner (db, account).text), DB_TEXT (_ ("Private Account")));
}

/* A household booking without a payee gets the name of the member whose private account is its other side. */
static gboolean
mark_household_side (KassaTransaction *transaction, JsonObject *changes, JsonObject *fields,
                     const char *private_account, GError **error)
{
  KassaId payee;

  KASSA_SET (changes, booking, private_transfer, TRUE);
  if (KASSA_GET_NODE (fields, booking, payee))
    return TRUE;

  g_autofree char *name = kassa_counterparts_dup_member_name (transaction->db, private_account);
  if (!kassa_names_ensure (transaction, KASSA_RECORD_PAYEE, name, NULL, &payee, error))
    return FALSE;
  KASSA_SET (changes, booking, payee, payee.text);
  return TRUE;
}

static void
copy_money_with_link (JsonObject *changes, JsonObject *fields, const char *id, JsonObject *household)
{
  JsonObject *money = kassa_json_merge (KASSA_GET (fields, booking, money), NULL);

  kassa_counterparts_set_link (money, id, household);
  KASSA_SET (changes, booking, money, money);
}

gboolean
kassa_counterparts_link (KassaTransaction *transaction, const KassaRecord *private_side,
                         const KassaRecord *household_side, GError **error)
{
  g_autoptr (JsonObject) link = json_object_new (), mark = json_object_new ();

  copy_money_with_link (link, private_side->fields, household_side->id.text, household_side->fields);
  return mark_household_side (transaction, mark, household_side->fields,
                              kassa_booking_view (private_side->fields).sides[0].account, error)
         && kassa_transaction_edit (transaction, KASSA_RECORD_BOOKING, household_side->id.text, mark, NULL,
                                    error)
         && kassa_transaction_edit (transaction, KASSA_RECORD_BOOKING, private_side->id.text, link, NULL,
                                    error);
}

/* Whether the record goes on as the private half of `booking`. A pulled household record that has a private
 * account already does. */
static gboolean
keeps_private_sides (KassaDb *db, const KassaRecord *record, JsonObject *fields, const KassaBooking *booking,
                     KassaSideMask private_sides)
{
  if (record->fields)
    return kassa_record_get_scope (record) == KASSA_SCOPE_PRIVATE
           || kassa_scope_from_fields (fields) == KASSA_SCOPE_PRIVATE
           || kassa_counterparts_list_private_sides (db, record->fields) != 0;
  for (int i = 0; i < booking->n_sides; i++)
    if (kassa_json_array_has_string (booking->sides[i].lines, record->id.text))
      return (private_sides & KASSA_SIDE_BIT (i)) != 0;
  return !booking->splits || (private_sides & KASSA_SIDE_BIT (0));
}

/* The bookings that were joined into `id` stay with the half that has their account. */
static gboolean
redirect_joined_bookings (KassaTransaction *transaction, const char *id, const char *other_id,
                          JsonObject *other, GError **error)
{
  KassaDb *db = transaction->db;
  KassaBooking half = kassa_booking_view (other);
  g_autoptr (GArray) members =
      kassa_query_finish_ints (kassa_db_query (db, "SELECT member FROM joins WHERE target = ?", DB_KEY (id)));

  for (guint i = 0; i < members->len; i++)
    {
      g_autoptr (KassaRecord) member =
          kassa_record_load_stored_by_key (db, KASSA_RECORD_BOOKING, g_array_index (members, KassaKey, i));
      KassaBooking booking = kassa_booking_view (member ? member->fields : NULL);

      if (!member || booking.n_sides > 1 || kassa_booking_find_side (&half, booking.sides[0].account) < 0)
        continue;

      g_autoptr (JsonObject) changes = json_object_new ();
      JsonObject *joined = kassa_json_merge (KASSA_GET (member->fields, booking, joined), NULL);
      json_object_remove_member (joined, KASSA_KEY (joined, payee));
      KASSA_SET (joined, joined, into, other_id);
      KASSA_SET (changes, booking, joined, joined);
      if (!kassa_transaction_apply (transaction, member, &(KassaChange){ .set = changes }, error))
        return FALSE;
    }
  return TRUE;
}

/* Creates the booking, or gives it the members of `fields` and makes it count again. */
static gboolean
write_booking (KassaTransaction *transaction, const char *id, JsonObject *fields, GError **error)
{
  g_autoptr (KassaRecord) record = kassa_record_load_stored (transaction->db, KASSA_RECORD_BOOKING, id);
  g_autoptr (JsonObject) changes = kassa_json_merge (fields, NULL);

  KASSA_UNSET (changes, booking, joined);
  return kassa_transaction_upsert (transaction, KASSA_RECORD_BOOKING, id, fields, record ? changes : NULL,
                                   error);
}

/* A former counterpart that has been moved to another account is a booking of its own, and may have private
 * texts, so its ID is not used again. */
static KassaId
choose_counterpart_id (KassaDb *db, const char *id, gboolean is_imported, JsonObject *fields)
{
  KassaId candidate = derive_counterpart_id (id, is_imported);

  for (;;)
    {
      g_autoptr (KassaRecord) former = kassa_record_load (db, KASSA_RECORD_BOOKING, candidate.text);
      KassaBooking booking = kassa_booking_view (former ? former->fields : NULL);

      if (!former || (former->deleted && kassa_record_get_scope (former) == KASSA_SCOPE_HOUSEHOLD)
          || g_strcmp0 (kassa_aliases_resolve (db, kassa_booking_view (fields).sides[0].account).text,
                        booking.sides[0].account)
                 == 0)
        return candidate;

      g_autofree char *seed = g_strconcat (id, candidate.text, NULL);
      candidate = derive_counterpart_id (seed, is_imported);
    }
}

gboolean
kassa_counterparts_separate (KassaTransaction *transaction, const KassaRecord *record, JsonObject **fields,
                             gboolean deleted, GError **error)
{
  KassaSideMask private_sides = kassa_counterparts_list_private_sides (transaction->db, *fields);

  if (!private_sides)
    return TRUE;

  KassaBooking booking = kassa_booking_view (*fields);
  KassaSideMask all_sides = KASSA_SIDE_BIT (booking.n_sides) - 1;
  if (private_sides == all_sides)
    return TRUE;

  g_autoptr (JsonObject) whole = g_steal_pointer (fields);
  gboolean is_private = keeps_private_sides (transaction->db, record, whole, &booking, private_sides);
  KassaSideMask own_sides = is_private ? private_sides : all_sides & ~private_sides;
  KassaSideMask other_sides = all_sides & ~own_sides;
  g_autoptr (JsonObject) own = kassa_counterparts_extract (whole, own_sides);
  g_autoptr (JsonObject) other = kassa_counterparts_extract_bare (whole, other_sides);
  JsonObject *private_half = is_private ? own : other, *household_half = is_private ? other : own;
  KassaId other_id = choose_counterpart_id (transaction->db, record->id.text,
                                            kassa_booking_is_imported (&booking, record->id.text), other);
  gint64 account_versions = kassa_counterparts_sum_account_versions (transaction->db, &booking);

  if (account_versions > 0)
    KASSA_SET (household_half, booking, account_versions, account_versions);

  /* The texts of a split stay with its account. Those that are entered for a transfer are private. */
  for (guint i = 0; i < G_N_ELEMENTS (text_fields); i++)
    if (booking.splits && (other_sides & KASSA_SIDE_BIT (0)))
      kassa_json_set (other, text_fields[i], kassa_json_get (whole, text_fields[i]));
    else if (!is_private && record->fields && !booking.splits)
      {
        kassa_json_set (other, text_fields[i], kassa_json_get (whole, text_fields[i]));
        kassa_json_set (own, text_fields[i], kassa_json_get (record->fields, text_fields[i]));
      }
  if (booking.is_transfer && !booking.joined_into)
    copy_money_with_link (private_half, private_half, is_private ? other_id.text : record->id.text,
                          household_half);

  gboolean has_other = !deleted && !booking.joined_into;
  gboolean is_written =
      (!has_other
       || (mark_household_side (transaction, household_half, household_half,
                                booking.sides[g_bit_nth_lsf (private_sides, -1)].account, error)
           && write_booking (transaction, other_id.text, other, error)
           && redirect_joined_bookings (transaction, record->id.text, other_id.text, other, error)))
      && kassa_balance_reassign_held_amounts (transaction, record->id.text, other_id.text, other, error);
  *fields = kassa_json_merge (own, NULL);
  return is_written;
}
