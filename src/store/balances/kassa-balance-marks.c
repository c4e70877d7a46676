#include "store/balances/kassa-balance-marks.h"

#include "store/balances/kassa-opening.h"
#include "store/book/kassa-aliases.h"
#include "store/book/kassa-transaction-private.h"

/* What a change does to one account. A missing side has no flags and no amount. */
typedef struct
{
  const char *booking;
  const char *account;
  KassaDaySum old, new;
  int new_index;         /* -1 if there is no such side afterwards */
  gboolean changes_kind; /* the booking gains or loses a side */
} SideChange;

const KassaObservation *
kassa_balance_get_anchor (KassaTransaction *transaction, const char *account)
{
  KassaBalanceCache *cache = kassa_balance_index_get_cache (transaction);

  if (!cache->anchors)
    cache->anchors =
        g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) kassa_observation_set_free);

  KassaObservationSet *set = g_hash_table_lookup (cache->anchors, account);
  if (!set)
    g_hash_table_insert (cache->anchors, g_strdup (account),
                         set = kassa_observation_set_load (transaction->db, account));
  return kassa_observation_set_find_anchor (set, account);
}

static KassaAmount
get_included_amount (const KassaObservation *anchor, const KassaDaySum *sum)
{
  return sum->day && kassa_observation_includes (anchor, sum) ? sum->amount : 0;
}

/* Where the bookings do not explain an observation yet, a change in that interval is the missing explanation.
 */
static gboolean
explains_discrepancy (KassaDb *db, const KassaObservation *anchor, const SideChange *change,
                      KassaAmount moved)
{
  return kassa_db_get_int (
      db,
      "SELECT 1 FROM discrepancies WHERE account = ?1 AND kind IN (?2, ?3) AND (since < ?4 OR kind = ?3)"
      " AND until >= ?4 AND (?5 OR difference = ?6)",
      DB_INT (kassa_aliases_resolve_key (db, kassa_id_get_key (change->account))),
      DB_INT (KASSA_DISCREPANCY_INTERVAL), DB_INT (KASSA_DISCREPANCY_RECONCILED),
      DB_INT (change->new.day ? change->new.bank_day : change->old.bank_day),
      DB_INT (anchor->source != KASSA_SOURCE_TYPED), DB_INT (moved));
}

static gboolean
needs_mark (KassaDb *db, const KassaObservation *anchor, const SideChange *change)
{
  KassaAmount moved = get_included_amount (anchor, &change->new) - get_included_amount (anchor, &change->old);
  gboolean old_shares_day = kassa_observation_shares_day (anchor, &change->old);
  gboolean new_shares_day = kassa_observation_shares_day (anchor, &change->new);

  if (old_shares_day || new_shares_day)
    return moved != 0 || old_shares_day != new_shares_day;
  if (anchor->is_valuation)
    return FALSE;
  /* The author of a reconciliation may not know of a booking that has no mark. */
  if (anchor->source == KASSA_SOURCE_RECONCILIATION && change->new.day && change->new.day <= anchor->date
      && (!change->old.day || change->old.day > anchor->date)
      && !kassa_observation_includes (anchor, &change->new))
    return TRUE;
  /* The other side of an older payment is history, and so is whatever came from a file. */
  if (moved == 0 || (change->changes_kind && !(change->old.day && change->new.day))
      || (anchor->source == KASSA_SOURCE_TYPED
          && ((change->old.flags | change->new.flags) & KASSA_SIDE_IMPORTED)))
    return FALSE;
  return !explains_discrepancy (db, anchor, change, moved);
}

static gboolean
mark_side (KassaTransaction *transaction, const SideChange *change, JsonObject *changes, GError **error)
{
  KassaDb *db = transaction->db;
  KassaDate earliest = MIN (change->old.day ? MIN (change->old.day, change->old.bank_day) : G_MAXINT32,
                            change->new.day ? MIN (change->new.day, change->new.bank_day) : G_MAXINT32);

  if (kassa_db_get_int (db, "SELECT confirmed < ? FROM openings WHERE account = ?", DB_INT (earliest),
                        DB_KEY (change->account)))
    return TRUE;

  const KassaObservation *anchor = kassa_balance_get_anchor (transaction, change->account);
  if (anchor && anchor->source == KASSA_SOURCE_OPENING && change->changes_kind && !change->old.day
      && change->new.day < anchor->date)
    kassa_json_set_flag (changes, kassa_side_fields[change->new_index].included, TRUE);
  if (!anchor || anchor->source == KASSA_SOURCE_OPENING)
    return TRUE;

  gboolean was_marked = change->old.after == anchor->key
                        || kassa_balance_has_held_amount (db, anchor->id.text, change->booking);
  if (!was_marked && !needs_mark (db, anchor, change))
    return TRUE;
  if (change->new_index >= 0)
    kassa_json_set_string (changes, kassa_side_fields[change->new_index].after, anchor->id.text);

  KassaAmount held = get_included_amount (anchor, &change->old);
  if (was_marked || held == 0)
    return TRUE;

  g_autoptr (JsonObject) fields = kassa_json_new_strings (
      KASSA_KEY (held_amount, balance), anchor->id.text, KASSA_KEY (held_amount, booking), change->booking,
      KASSA_KEY (held_amount, account), change->account, NULL);
  KASSA_SET (fields, held_amount, amount, held);
  KASSA_SET (fields, held_amount, same_day, kassa_observation_shares_day (anchor, &change->old));
  return kassa_transaction_upsert (
      transaction, KASSA_RECORD_HELD_AMOUNT,
      kassa_balance_derive_held_amount_id (anchor->id.text, change->booking).text, fields, fields, error);
}

gboolean
kassa_balance_mark_change (KassaTransaction *transaction, const char *id, const KassaRecord *old,
                           JsonObject *changes, GError **error)
{
  JsonObject *old_fields = old && !old->deleted ? old->fields : NULL;
  g_autoptr (JsonObject) new_fields = changes ? kassa_json_merge (old ? old->fields : NULL, changes) : NULL;
  g_autoptr (KassaRecord) stored =
      old && old->resolved ? kassa_record_load_stored (transaction->db, KASSA_RECORD_BOOKING, id) : NULL;
  KassaBooking before = kassa_booking_view (old_fields), after = kassa_booking_view (new_fields);
  KassaBooking raw = stored ? kassa_booking_view (stored->fields) : before;

  for (int i = 0; i < before.n_sides + after.n_sides; i++)
    {
      const char *account =
          i < before.n_sides ? before.sides[i].account : after.sides[i - before.n_sides].account;
      int old_index = kassa_booking_find_side (&before, account);
      SideChange change = { id, old_index >= 0 ? raw.sides[old_index].account : account,
                            .new_index = kassa_booking_find_side (&after, account),
                            .changes_kind = old_fields && new_fields && before.n_sides != after.n_sides };

      if (!account || (i >= before.n_sides && old_index >= 0))
        continue;
      if (old_index >= 0)
        change.old = kassa_day_sum_from_side (id, old_fields, &before, old_index);
      if (change.new_index >= 0)
        change.new = kassa_day_sum_from_side (id, new_fields, &after, change.new_index);
      if (!mark_side (transaction, &change, changes, error))
        return FALSE;
    }
  return TRUE;
}

gboolean
kassa_balance_reassign_held_amounts (KassaTransaction *transaction, const char *from, const char *to,
                                     JsonObject *fields, GError **error)
{
  KassaBooking booking = kassa_booking_view (fields);
  g_autoptr (GArray) rows = kassa_query_finish_ints (kassa_db_query (
      transaction->db,
      "SELECT row FROM records WHERE type = 'held_amount' AND deleted = 0 AND fields ->> 'booking' = ?",
      DB_TEXT (from)));

  for (guint i = 0; i < rows->len; i++)
    {
      g_autoptr (KassaRecord) record =
          kassa_record_load_by_row (transaction->db, g_array_index (rows, gint64, i));

      if (!record || kassa_booking_find_side (&booking, KASSA_GET (record->fields, held_amount, account)) < 0)
        continue;

      g_autoptr (JsonObject) moved = kassa_json_merge (record->fields, NULL);
      KASSA_SET (moved, held_amount, booking, to);
      json_object_remove_member (moved, KASSA_FIELD_PRIVATE);
      if (!kassa_transaction_delete (transaction, KASSA_RECORD_HELD_AMOUNT, record->id.text, error)
          || !kassa_transaction_upsert (
              transaction, KASSA_RECORD_HELD_AMOUNT,
              kassa_balance_derive_held_amount_id (KASSA_GET (moved, held_amount, balance), to).text, moved,
              NULL, error))
        return FALSE;
    }
  return TRUE;
}
