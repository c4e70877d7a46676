#include "store/bookings/kassa-bookings.h"

#include "model/kassa-booking.h"
#include "model/kassa-error.h"
#include "model/kassa-text.h"
#include "store/book/kassa-names.h"
#include "store/bookings/kassa-booking-writes.h"
#include "store/matching/kassa-joins.h"
#include "store/people/kassa-people.h"
#include "store/scopes/kassa-counterparts.h"

#include <glib/gi18n.h>

char *
kassa_bookings_join_tags (KassaDb *db, JsonArray *tags)
{
  GString *names = g_string_new (NULL);

  for (guint i = 0; i < kassa_json_array_length (tags); i++)
    {
      g_autofree char *name = kassa_names_dup (db, json_array_get_string_element (tags, i));

      if (name)
        g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "", name);
    }
  return g_string_free (names, names->len == 0);
}

static void
read_parts (KassaDb *db, const KassaBooking *booking, KassaDraft *self)
{
  for (guint i = 0; i < kassa_json_array_length (booking->splits); i++)
    {
      JsonObject *part = kassa_json_array_get_object (booking->splits, i);
      const char *category = KASSA_GET (part, split, category);
      g_autofree char *name = kassa_names_dup (db, category);

      kassa_draft_append_split (
          self, &(KassaSplit){ KASSA_GET (part, split, amount), name, (char *) KASSA_GET (part, split, note),
                               kassa_id_from_string (category),
                               kassa_id_from_string (KASSA_GET (part, split, account)) });
    }
  self->share_mode = KASSA_SHARED_WITH_NOBODY;
  for (guint i = 0; i < kassa_json_array_length (booking->shares); i++)
    {
      JsonObject *share = kassa_json_array_get_object (booking->shares, i);

      kassa_draft_add_share (self, KASSA_GET (share, share, person), KASSA_GET (share, share, weight),
                             KASSA_GET (share, share, amount));
    }
}

KassaDraft *
kassa_draft_from_fields (KassaDb *db, JsonObject *fields)
{
  KassaBooking booking = kassa_booking_view (fields);
  KassaDraft *self = g_new0 (KassaDraft, 1);

  self->date = booking.sides[0].date;
  self->account = kassa_id_from_string (booking.sides[0].account);
  self->amount = booking.sides[0].amount;
  self->to_account = kassa_id_from_string (kassa_booking_get_peer (&booking, 0));
  self->to_amount = booking.is_transfer ? booking.sides[1].amount : 0;
  self->payee = kassa_names_dup (db, booking.payee);
  self->category = kassa_names_dup (db, booking.category);
  self->tags = kassa_bookings_join_tags (db, booking.tags);
  self->note = g_strdup (booking.note);
  self->bank_text = g_strdup (booking.bank_text);
  self->payer = kassa_id_from_string (booking.payer);
  self->currency = kassa_currency_lookup (booking.currency, NULL);
  self->locked = kassa_booking_has_reconciled_side (&booking);
  read_parts (db, &booking, self);
  self->seen = kassa_draft_copy_values (self);
  self->seen_fields = json_object_ref (fields);
  return self;
}

/* Either side of a transfer between the scopes opens as that transfer. */
static KassaDraft *
load_pair (KassaDb *db, const KassaRecord *record)
{
  g_autoptr (KassaRecord) found = kassa_record_load (
      db, KASSA_RECORD_BOOKING, kassa_counterparts_find_private (db, record->id.text).text);
  const KassaRecord *own = found ? found : record;
  g_autoptr (KassaRecord) other = kassa_counterparts_load_household_side (db, own->fields);

  if (!other || other->deleted || kassa_booking_view (own->fields).splits
      || !kassa_counterparts_form_transfer (db, own->fields))
    return NULL;

  g_autoptr (JsonObject) fields = kassa_counterparts_combine (own->fields, other->fields);
  KassaDraft *self = kassa_draft_from_fields (db, fields);
  self->id = own->id;
  return self;
}

KassaDraft *
kassa_draft_load (KassaDb *db, const char *id, GError **error)
{
  g_autoptr (KassaRecord) record = kassa_joins_require_root (db, id, error);
  KassaDraft *self = record ? load_pair (db, record) : NULL;

  if (record && !self)
    {
      self = kassa_draft_from_fields (db, record->fields);
      self->id = record->id;
    }
  return self;
}

static gboolean
set_payee (KassaTransaction *transaction, JsonObject *changes, const char *name, GError **error)
{
  KassaId id;

  if (!kassa_names_ensure (transaction, KASSA_RECORD_PAYEE, name, NULL, &id, error))
    return FALSE;
  KASSA_SET (changes, booking, payee, id.text);
  return TRUE;
}

gboolean
kassa_bookings_set_tags (KassaTransaction *transaction, JsonObject *changes, const char *text, GError **error)
{
  g_auto (GStrv) names = g_strsplit (text ? text : "", ",", -1);
  g_autoptr (JsonArray) tags = json_array_new ();

  for (guint i = 0; names[i]; i++)
    {
      KassaId id;

      if (!kassa_names_ensure (transaction, KASSA_RECORD_TAG, names[i], NULL, &id, error))
        return FALSE;
      if (id.text[0] != '\0' && !kassa_json_array_has_string (tags, id.text))
        json_array_add_string_element (tags, id.text);
    }
  KASSA_SET (changes, booking, tags, json_array_get_length (tags) > 0 ? g_steal_pointer (&tags) : NULL);
  return TRUE;
}

gboolean
kassa_draft_write_template (KassaTransaction *transaction, const KassaDraft *self, JsonObject *changes,
                            GError **error)
{
  const KassaDraft *seen = self->seen ? self->seen : &(KassaDraft){ 0 };
  JsonObject *money = kassa_draft_build_money (transaction, self, error);

  if (!money)
    return FALSE;
  KASSA_SET (changes, booking, money, money);
  KASSA_SET (changes, booking, note, self->note);
  /* A name that was left alone keeps its record, even if that has been renamed meanwhile. */
  return (kassa_text_equal (self->payee, seen->payee) || set_payee (transaction, changes, self->payee, error))
         && (kassa_text_equal (self->tags, seen->tags)
             || kassa_bookings_set_tags (transaction, changes, self->tags, error));
}

/* As kassa_booking_find_side(), but `index` is preferred, because merged accounts can share a booking. */
static int
find_side_near (const KassaBooking *booking, const char *account, int index)
{
  return index < booking->n_sides && g_strcmp0 (booking->sides[index].account, account) == 0
             ? index
             : kassa_booking_find_side (booking, account);
}

/* A side's statement lines and marks follow its account, as when income becomes the far side of a transfer.
 * `changes` must have the field "money". */
static void
set_sides (JsonObject *changes, const KassaDraft *self)
{
  KassaBooking seen = kassa_booking_view (self->seen_fields), entered = kassa_booking_view (changes);
  KassaSide sides[KASSA_MAX_SIDES] = { 0 };
  gboolean placed = FALSE;

  for (int i = 0; i < entered.n_sides; i++)
    {
      int index = entered.sides[i].account ? find_side_near (&seen, entered.sides[i].account, i) : -1;

      if (index >= 0)
        sides[i] = seen.sides[index];
      placed |= index == 0;
    }
  /* Moved to another account, a booking still keeps its line from being imported again. */
  if (!placed && !sides[0].account)
    sides[0] = (KassaSide){ .lines = seen.sides[0].lines, .bank_id = seen.sides[0].bank_id };

  sides[0].date = self->date;
  for (int i = 0; i < MAX (2, MAX (seen.n_sides, entered.n_sides)); i++)
    {
      KassaClearing clearing = i <= entered.is_transfer ? self->clearing[i] : KASSA_CLEARING_KEEP;

      if (i > 0 && (!self->seen || self->date != self->seen->date || sides[i].date == self->date))
        sides[i].date = 0;
      if (clearing != KASSA_CLEARING_KEEP)
        sides[i].cleared = clearing == KASSA_CLEARING_SET;
      sides[i].reconciled &= clearing != KASSA_CLEARING_UNSET;
      kassa_booking_set_side (changes, i, &sides[i]);
    }
}

static gboolean
keeps_reconciled_sides (const KassaDraft *self, JsonObject *changes)
{
  g_autoptr (JsonObject) fields = kassa_json_merge (self->seen_fields, changes);
  KassaBooking before = kassa_booking_view (self->seen_fields), after = kassa_booking_view (fields);

  for (int i = 0; i < before.n_sides; i++)
    {
      const KassaSide *old = &before.sides[i];
      const KassaSide *new = &after.sides[MAX (find_side_near (&after, old->account, i), 0)];

      if (old->reconciled
          && (g_strcmp0 (new->account, old->account) != 0 || new->amount != old->amount
              || new->date != old->date || !new->reconciled))
        return FALSE;
    }
  return TRUE;
}

gboolean
kassa_draft_save (KassaTransaction *transaction, gpointer draft, GError **error)
{
  KassaDraft *self = draft;
  g_autoptr (JsonObject) changes = json_object_new ();

  if (!kassa_draft_write_template (transaction, self, changes, error))
    return FALSE;
  set_sides (changes, self);
  if (self->share_mode == KASSA_SHARED_AS_USUAL)
    kassa_people_share_as_usual (kassa_transaction_get_db (transaction), KASSA_GET (changes, booking, money),
                                 self->date);
  else
    kassa_people_mark_unshared (kassa_transaction_get_db (transaction), KASSA_GET (changes, booking, money),
                                self->date);
  if (self->locked && !keeps_reconciled_sides (self, changes))
    return kassa_fail (
        error, KASSA_ERROR_RECONCILED,
        _ ("This booking is reconciled; another amount, account or date would no longer agree with the bank"));

  if (self->seen)
    return kassa_booking_edit (transaction, self->id.text, changes, self->seen_fields, error);

  self->id = kassa_id_new ();
  KASSA_SET (changes, booking, position, kassa_booking_next_position ());
  return kassa_booking_create (transaction, self->id.text, changes, error);
}

gboolean
kassa_bookings_find_payee_habit (KassaDb *db, KassaKey payee, int sign, KassaPayeeDefaults *defaults)
{
  /* The most frequent way among those used within a year of the latest; 10000 is a year of YYYYMMDD. The
   * latest correction excludes the other categories until they are used again. */
  g_autoptr (KassaQuery) query = kassa_db_query (
      db,
      "WITH correction AS MATERIALIZED (SELECT category, day FROM corrections"
      "  WHERE payee = ?1 AND (?2 = 0 OR inflow = (?2 > 0)) ORDER BY corrected_at DESC, day DESC LIMIT 1)"
      " SELECT a.id, c.id, h.income FROM payee_habits h"
      " CROSS JOIN names a ON a.key = account AND NOT (a.deleted OR a.archived)"
      " LEFT JOIN names c ON c.key = h.category AND NOT (c.deleted OR c.archived)"
      "  AND NOT (?2 < 0 AND h.income AND c.income)"
      "  AND NOT EXISTS (SELECT 1 FROM correction k WHERE k.category <> h.category AND k.day >= h.last_day)"
      " WHERE payee = ?1 AND count > 0 ORDER BY c.id IS NULL, ?2 <> 0 AND h.income <> (?2 > 0),"
      " last_day + 10000 < (SELECT max (last_day) FROM payee_habits WHERE payee = ?1),"
      " count DESC, last_day DESC LIMIT 1",
      DB_INT (payee), DB_INT (sign));

  if (!kassa_query_next (query))
    return FALSE;
  defaults->account = kassa_id_from_string (kassa_query_text (query, 0));
  defaults->category = kassa_id_from_string (kassa_query_text (query, 1));
  defaults->income = kassa_query_int (query, 2);
  return TRUE;
}

gboolean
kassa_bookings_get_payee_defaults (KassaDb *db, const char *payee_id, KassaPayeeDefaults *defaults)
{
  return kassa_bookings_find_payee_habit (db, kassa_id_get_key (payee_id), 0, defaults);
}

GArray *
kassa_bookings_list_keys (KassaDb *db, const char *account)
{
  return kassa_query_finish_ints (
      kassa_db_query (db,
                      "SELECT booking FROM postings WHERE account = ?1"
                      " UNION SELECT booking FROM transfers WHERE account = ?1 AND to_account = ?1",
                      DB_KEY (account)));
}
