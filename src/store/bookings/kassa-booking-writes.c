#include "store/bookings/kassa-booking-writes.h"

#include "store/balances/kassa-balance-marks.h"
#include "store/matching/kassa-joins.h"
#include "store/matching/kassa-match-index.h"
#include "store/scopes/kassa-counterparts.h"

#define BOTH_SIDES (KASSA_SIDE_BIT (0) | KASSA_SIDE_BIT (1))

gboolean
kassa_booking_create (KassaTransaction *transaction, const char *id, JsonObject *fields, GError **error)
{
  kassa_match_index_note_saved (transaction, id, NULL, fields);
  return kassa_balance_mark_change (transaction, id, NULL, fields, error)
         && kassa_transaction_create (transaction, KASSA_RECORD_BOOKING, id, fields, error);
}

static gboolean
edit_record (KassaTransaction *transaction, const char *id, JsonObject *changes, JsonObject *seen,
             GError **error)
{
  g_autoptr (KassaRecord) old =
      kassa_record_require (kassa_transaction_get_db (transaction), KASSA_RECORD_BOOKING, id, error);
  g_autoptr (JsonObject) effective = json_object_new ();

  if (!old)
    return FALSE;
  KASSA_JSON_FOREACH (changes, name, value)
    if (!seen || !kassa_json_equal (value, kassa_json_get (seen, name)))
      kassa_json_set (effective, name, value);

  g_autoptr (JsonObject) fields = kassa_json_merge (old->fields, effective);
  kassa_match_index_note_saved (transaction, id, old->fields, fields);
  return (KASSA_GET_NODE (old->fields, booking, joined)
          || kassa_balance_mark_change (transaction, id, old, effective, error))
         && kassa_transaction_edit (transaction, KASSA_RECORD_BOOKING, id, effective, seen, error);
}

static gboolean
delete_record (KassaTransaction *transaction, const char *id, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  KassaId root = kassa_joins_find_root (db, id);
  g_autoptr (KassaRecord) old =
      kassa_record_require (db, KASSA_RECORD_BOOKING, root.text[0] ? root.text : id, error);

  return old && kassa_balance_mark_change (transaction, root.text, old, NULL, error)
         && kassa_joins_delete_booking (transaction, root.text, error);
}

static gboolean
restore_record (KassaTransaction *transaction, const char *id, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  KassaId root = kassa_joins_find_root (db, id);
  g_autoptr (KassaRecord) old = kassa_record_load (db, KASSA_RECORD_BOOKING, root.text);
  g_autoptr (JsonObject) marks = json_object_new ();

  if (!old || !old->deleted)
    return kassa_transaction_restore (transaction, KASSA_RECORD_BOOKING, id, error);
  kassa_match_index_note_saved (transaction, root.text, NULL, old->fields);
  return kassa_balance_mark_change (transaction, root.text, old, marks, error)
         && kassa_joins_restore_booking (transaction, root.text, error)
         && kassa_transaction_edit (transaction, KASSA_RECORD_BOOKING, root.text, marks, NULL, error);
}

/* Applies to one booking of a pair what an edit changes in its half. */
static gboolean
edit_half (KassaTransaction *transaction, const KassaRecord *record, JsonObject *before, JsonObject *after,
           GError **error)
{
  g_autoptr (JsonObject) changes = kassa_json_diff (before, after);
  JsonObject *money = KASSA_GET (after, booking, money);

  if (json_object_has_member (changes, KASSA_KEY (booking, money)))
    {
      g_autoptr (JsonObject) changed = kassa_json_diff (KASSA_GET (before, booking, money), money);

      /* The half may have parts or a category that the pair does not show. */
      money = kassa_json_merge (KASSA_GET (record->fields, booking, money), changed);
      kassa_money_set_amount (money, KASSA_GET (money, money, amount));
      KASSA_SET (changes, booking, money, money);
    }
  return edit_record (transaction, record->id.text, changes, NULL, error);
}

/* `seen` is the transfer that kassa_counterparts_combine() made of the private booking `id` and its other
 * side. */
static gboolean
edit_pair (KassaTransaction *transaction, const char *id, JsonObject *changes, JsonObject *seen,
           GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (KassaRecord) own = kassa_record_require (db, KASSA_RECORD_BOOKING, id, error);
  g_autoptr (KassaRecord) other = own ? kassa_counterparts_load_household_side (db, own->fields) : NULL;
  g_autoptr (JsonObject) entered = kassa_json_merge (seen, changes);
  KassaSideMask old_side = kassa_counterparts_list_private_sides (db, seen),
                side = kassa_counterparts_list_private_sides (db, entered);

  if (!own)
    return FALSE;
  if (!other || other->deleted || !kassa_booking_view (entered).is_transfer || side == 0
      || side == BOTH_SIDES)
    {
      JsonObject *money = kassa_json_merge (KASSA_GET (entered, booking, money), NULL);

      kassa_counterparts_set_link (money, NULL, NULL);
      KASSA_SET (entered, booking, money, money);

      g_autoptr (JsonObject) unlinked = kassa_json_diff (own->fields, entered);
      KassaBooking booking = kassa_booking_view (entered),
                   other_side = kassa_booking_view (other ? other->fields : NULL);
      /* A line of the household's statement stays, unless the booking itself now stands for it. */
      gboolean keeps_other = !other || other->deleted
                             || (other_side.sides[0].lines
                                 && kassa_booking_find_side (&booking, other_side.sides[0].account) < 0);
      /* The account has changed its scope, and another computer has yet to join the pair. */
      if (!keeps_other && side == old_side && (side == 0 || side == BOTH_SIDES)
          && kassa_booking_find_side (&booking, other_side.sides[0].account) >= 0)
        return edit_record (transaction, id, unlinked, NULL, error)
               && kassa_joins_join_counterpart (transaction, id, other->id.text, error);
      return (keeps_other || delete_record (transaction, other->id.text, error))
             && edit_record (transaction, id, unlinked, NULL, error);
    }

  g_autoptr (JsonObject) own_before = kassa_counterparts_extract (seen, old_side),
                         own_after = kassa_counterparts_extract (entered, side);
  g_autoptr (JsonObject) other_before = kassa_counterparts_extract_bare (seen, BOTH_SIDES & ~old_side);
  g_autoptr (JsonObject) other_after = kassa_counterparts_extract_bare (entered, BOTH_SIDES & ~side);
  kassa_counterparts_set_link (KASSA_GET (own_before, booking, money), other->id.text, other_before);
  kassa_counterparts_set_link (KASSA_GET (own_after, booking, money), other->id.text, other_after);
  return edit_half (transaction, other, other_before, other_after, error)
         && edit_half (transaction, own, own_before, own_after, error);
}

gboolean
kassa_booking_edit (KassaTransaction *transaction, const char *id, JsonObject *changes, JsonObject *seen,
                    GError **error)
{
  JsonObject *money = KASSA_GET (seen, booking, money);

  return KASSA_GET_NODE (money, money, counterpart) && KASSA_GET_NODE (money, money, to_account)
                 && kassa_scope_from_fields (seen) == KASSA_SCOPE_PRIVATE
             ? edit_pair (transaction, id, changes, seen, error)
             : edit_record (transaction, id, changes, seen, error);
}

/* The other side of a transfer between the scopes, unless a statement has confirmed it; or NULL. */
static KassaRecord *
load_other_side (KassaDb *db, const char *id)
{
  g_autoptr (KassaRecord) record =
      kassa_record_load (db, KASSA_RECORD_BOOKING, kassa_joins_find_root (db, id).text);
  g_autoptr (KassaRecord) other = record ? kassa_counterparts_load_household_side (db, record->fields) : NULL;

  if (record && !other && kassa_booking_view (record->fields).sides[0].account)
    other = kassa_record_load (db, KASSA_RECORD_BOOKING,
                               kassa_counterparts_find_private (db, record->id.text).text);
  return other && !KASSA_GET_NODE (other->fields, booking, lines) ? g_steal_pointer (&other) : NULL;
}

gboolean
kassa_booking_delete (KassaTransaction *transaction, const char *id, GError **error)
{
  g_autoptr (KassaRecord) other = load_other_side (kassa_transaction_get_db (transaction), id);

  return delete_record (transaction, id, error)
         && (!other || other->deleted || delete_record (transaction, other->id.text, error));
}

gboolean
kassa_booking_restore (KassaTransaction *transaction, const char *id, GError **error)
{
  g_autoptr (KassaRecord) other = load_other_side (kassa_transaction_get_db (transaction), id);

  return restore_record (transaction, id, error)
         && (!other || !other->deleted || restore_record (transaction, other->id.text, error));
}
