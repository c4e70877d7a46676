#include "model/kassa-booking.h"

#include "model/kassa-error.h"
#include "model/kassa-fields.h"
#include "model/kassa-id.h"
#include "model/kassa-shares.h"

#include <glib/gi18n.h>

#define SIDE_FIELDS(prefix)                                                                                  \
  { KASSA_KEY (booking, prefix##date),       KASSA_KEY (booking, prefix##cleared),                           \
    KASSA_KEY (booking, prefix##reconciled), KASSA_KEY (booking, prefix##included),                          \
    KASSA_KEY (booking, prefix##lines),      KASSA_KEY (booking, prefix##bank_date),                         \
    KASSA_KEY (booking, prefix##bank_id),    KASSA_KEY (booking, prefix##after) }

const KassaSideFields kassa_side_fields[KASSA_MAX_SIDES] = {
  SIDE_FIELDS (),     SIDE_FIELDS (to_),  SIDE_FIELDS (to2_),
  SIDE_FIELDS (to3_), SIDE_FIELDS (to4_), SIDE_FIELDS (to5_),
};

/* The part that gives a split its side at `index`, or NULL. */
static JsonObject *
find_transfer_part (JsonArray *parts, int index)
{
  for (guint i = 0; index > 0 && i < kassa_json_array_length (parts); i++)
    if (KASSA_GET (kassa_json_array_get_object (parts, i), split, account) && --index == 0)
      return kassa_json_array_get_object (parts, i);
  return NULL;
}

static void
read_side_amounts (KassaBooking *self, JsonObject *money)
{
  self->sides[self->n_sides++] = (KassaSide){ KASSA_GET (money, money, account),
                                              KASSA_GET (money, money, amount), .category = self->category };
  if (self->is_transfer)
    self->sides[self->n_sides++] =
        (KassaSide){ KASSA_GET (money, money, to_account), KASSA_GET (money, money, to_amount),
                     .category = self->category };
  for (JsonObject *part;
       self->n_sides < KASSA_MAX_SIDES && (part = find_transfer_part (self->splits, self->n_sides));)
    self->sides[self->n_sides++] =
        (KassaSide){ KASSA_GET (part, split, account), -KASSA_GET (part, split, amount),
                     .category = KASSA_GET (part, split, category) };
}

KassaBooking
kassa_booking_view (JsonObject *fields)
{
  JsonObject *money = KASSA_GET (fields, booking, money);
  KassaBooking booking = {
    .is_transfer = KASSA_GET_NODE (money, money, to_account) != NULL,
    .position = KASSA_GET (fields, booking, position),
    .category = KASSA_GET (money, money, category),
    .payee = KASSA_GET (fields, booking, payee),
    .note = KASSA_GET (fields, booking, note),
    .bank_text = KASSA_GET (fields, booking, bank_text),
    .tags = KASSA_GET (fields, booking, tags),
    .splits = KASSA_GET (money, money, splits),
    .payer = KASSA_GET (money, money, payer),
    .currency = KASSA_GET_NODE (money, money, account) ? NULL : KASSA_GET (money, money, currency),
    .shares = KASSA_GET (money, money, shares),
    .occurrences = KASSA_GET (fields, booking, occurrences),
    .joined_into = KASSA_GET (KASSA_GET (fields, booking, joined), joined, into),
  };

  read_side_amounts (&booking, money);
  for (int i = 0; i < booking.n_sides; i++)
    {
      const KassaSideFields *names = &kassa_side_fields[i];
      KassaDate date = kassa_json_get_date (fields, names->date);

      booking.sides[i] = (KassaSide){
        .account = booking.sides[i].account,
        .amount = booking.sides[i].amount,
        .category = booking.sides[i].category,
        .date = date ? date : booking.sides[0].date,
        .cleared = kassa_json_get_boolean (fields, names->cleared),
        .reconciled = kassa_json_get_boolean (fields, names->reconciled),
        .included = kassa_json_get_boolean (fields, names->included),
        .lines = kassa_json_get_array (fields, names->lines),
        .bank_date = kassa_json_get_date (fields, names->bank_date),
        .after = kassa_json_get_string (fields, names->after),
      };
      if (booking.sides[i].lines)
        booking.sides[i].bank_id = kassa_json_get_string (fields, names->bank_id);
      if (booking.sides[i].lines && !booking.sides[i].bank_date)
        booking.sides[i].bank_date = booking.sides[i].date;
    }
  return booking;
}

static gboolean
parts_add_up (JsonArray *parts, KassaAmount total)
{
  KassaAmount sum = 0;

  for (guint i = 0; i < kassa_json_array_length (parts); i++)
    if (!kassa_amount_add (&sum, KASSA_GET (kassa_json_array_get_object (parts, i), money, amount), NULL))
      return FALSE;
  return !parts || sum == total;
}

/* Fields merge independently, so a rule may only span what is inside one of them. */
gboolean
kassa_booking_check (JsonObject *fields, GError **error)
{
  JsonObject *money = KASSA_GET (fields, booking, money);
  const char *to_account = KASSA_GET (money, money, to_account);
  JsonArray *splits = KASSA_GET (money, money, splits);

  if (!KASSA_GET_NODE (money, money, account) && (to_account || !KASSA_GET_NODE (money, money, payer)))
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("A booking needs an account, or a person who paid"));
  if (!parts_add_up (splits, KASSA_GET (money, money, amount)))
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("The parts do not add up to the booking’s amount"));
  if (!KASSA_GET_NODE (money, money, account) && find_transfer_part (splits, 1))
    return kassa_fail (error, KASSA_ERROR_INVALID,
                       _ ("Only a booking with an account can have a transfer part"));
  if (find_transfer_part (splits, KASSA_MAX_SIDES))
    return kassa_fail (error, KASSA_ERROR_LIMIT, _ ("Too many parts are transfers; the limit is %d"),
                       KASSA_MAX_TRANSFER_PARTS);
  if (!parts_add_up (KASSA_GET (money, money, shares), kassa_money_get_shared_amount (money)))
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("The shares do not add up to the booking’s amount"));
  if (KASSA_GET_NODE (money, money, shares) && !KASSA_GET_NODE (money, money, payer))
    return kassa_fail (error, KASSA_ERROR_INVALID,
                       _ ("Only what one person paid can be shared; a joint account makes no debt"));
  if (!to_account)
    return TRUE;
  if (KASSA_GET_NODE (money, money, splits) || KASSA_GET_NODE (money, money, payer))
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("A transfer cannot be split or shared"));
  if (g_strcmp0 (to_account, KASSA_GET (money, money, account)) == 0)
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("A transfer needs two different accounts"));
  if (!KASSA_GET_NODE (money, money, to_amount) || KASSA_GET (money, money, amount) > 0
      || KASSA_GET (money, money, to_amount) < 0)
    return kassa_fail (error, KASSA_ERROR_INVALID,
                       _ ("A transfer takes money out of its first account and puts it into the second"));
  return TRUE;
}

gint64
kassa_booking_next_position (void)
{
  static GMutex mutex;
  static gint64 last;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);

  last = MAX (last + 1, g_get_real_time () / 1000);
  return last;
}

void
kassa_booking_set_side (JsonObject *changes, int index, const KassaSide *side)
{
  const KassaSideFields *names = &kassa_side_fields[index];

  kassa_json_set_date (changes, names->date, side ? side->date : 0);
  kassa_json_set_flag (changes, names->cleared, side && side->cleared);
  kassa_json_set_flag (changes, names->reconciled, side && side->reconciled);
  kassa_json_set_flag (changes, names->included, side && side->included);
  json_object_set_array_member (changes, names->lines,
                                side && side->lines ? json_array_ref (side->lines) : NULL);
  kassa_json_set_date (changes, names->bank_date,
                       side && side->lines && side->bank_date != side->date ? side->bank_date : 0);
  kassa_json_set_string (changes, names->bank_id, side && side->lines ? side->bank_id : NULL);
  kassa_json_set_string (changes, names->after, side ? side->after : NULL);
}

static JsonArray *
copy_parts (JsonArray *parts)
{
  JsonArray *copy = json_array_new ();

  for (guint i = 0; i < json_array_get_length (parts); i++)
    json_array_add_object_element (copy, kassa_json_merge (kassa_json_array_get_object (parts, i), NULL));
  return copy;
}

/* Gives `money` a copy of its array `name`, and returns that copy. */
static JsonArray *
detach_parts (JsonObject *money, const char *name)
{
  JsonArray *parts = copy_parts (kassa_json_get_array (money, name));

  json_object_set_array_member (money, name, parts);
  return parts;
}

static void
append_part (JsonArray *parts, const char *key, const char *id, KassaAmount amount)
{
  JsonObject *part = kassa_json_new_strings (key, id, NULL);

  KASSA_SET (part, split, amount, amount);
  json_array_add_object_element (parts, part);
}

/* The payer bears the parts that stop being transfers, so that no debt changes. */
static void
add_to_payer_share (JsonObject *money, KassaAmount amount)
{
  JsonArray *shares = detach_parts (money, KASSA_KEY (money, shares));
  const char *payer = KASSA_GET (money, money, payer);
  JsonObject *payer_share = NULL;

  for (guint i = 0; i < json_array_get_length (shares); i++)
    {
      JsonObject *share = kassa_json_array_get_object (shares, i);

      json_object_remove_member (share, KASSA_KEY (share, weight));
      if (g_strcmp0 (KASSA_GET (share, share, person), payer) == 0)
        payer_share = share;
    }
  if (payer_share)
    KASSA_SET (payer_share, share, amount, KASSA_GET (payer_share, share, amount) + amount);
  else
    append_part (shares, KASSA_KEY (share, person), payer, amount);
}

static JsonObject *
remove_transfer_parts (JsonObject *original, const KassaBooking *booking, KassaSideMask kept)
{
  JsonObject *money = kassa_json_merge (original, NULL);
  JsonArray *parts = detach_parts (money, KASSA_KEY (money, splits));

  for (int i = KASSA_MAX_SIDES - 1; i > 0; i--)
    if (i < booking->n_sides && !(kept & KASSA_SIDE_BIT (i)))
      json_object_remove_member (find_transfer_part (parts, i), KASSA_KEY (split, account));
  if (booking->shares)
    add_to_payer_share (money,
                        kassa_money_get_shared_amount (money) - kassa_money_get_shared_amount (original));
  return money;
}

/* The first kept side becomes the booking's own, and the others its transfer parts. */
static JsonObject *
build_money_from_sides (const KassaBooking *booking, KassaSideMask kept)
{
  int first = g_bit_nth_lsf (kept, -1);
  JsonObject *money =
      kassa_json_new_strings (KASSA_KEY (money, account), booking->sides[first].account, NULL);
  g_autoptr (JsonArray) parts = json_array_new ();
  KassaAmount total = booking->sides[first].amount;

  KASSA_SET (money, money, amount, total);
  for (int i = first + 1; i < booking->n_sides; i++)
    if (kept & KASSA_SIDE_BIT (i))
      {
        append_part (parts, KASSA_KEY (split, account), booking->sides[i].account, -booking->sides[i].amount);
        total += booking->sides[i].amount;
      }
  if (json_array_get_length (parts) > 0)
    {
      append_part (parts, KASSA_KEY (split, category), NULL, total);
      KASSA_SET (money, money, splits, g_steal_pointer (&parts));
    }
  return money;
}

JsonObject *
kassa_booking_keep_sides (JsonObject *fields, KassaSideMask mask)
{
  KassaBooking booking = kassa_booking_view (fields);
  JsonObject *changes = json_object_new ();
  int kept_count = 0;

  KASSA_SET (changes, booking, money,
             booking.splits && (mask & KASSA_SIDE_BIT (0))
                 ? remove_transfer_parts (KASSA_GET (fields, booking, money), &booking, mask)
                 : build_money_from_sides (&booking, mask));
  for (int i = 0; i < booking.n_sides; i++)
    if (mask & KASSA_SIDE_BIT (i))
      kassa_booking_set_side (changes, kept_count++, &booking.sides[i]);
  for (int i = kept_count; i < booking.n_sides; i++)
    kassa_booking_set_side (changes, i, NULL);
  return changes;
}

JsonObject *
kassa_booking_copy_template (JsonObject *fields)
{
  static const char *const names[] = { "money", "payee", "note", "tags" };
  JsonObject *template = json_object_new ();

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    kassa_json_set (template, names[i], kassa_json_get (fields, names[i]));
  return template;
}

int
kassa_booking_find_side (const KassaBooking *self, const char *account)
{
  for (int i = 0; i < self->n_sides; i++)
    if (g_strcmp0 (self->sides[i].account, account) == 0)
      return i;
  return -1;
}

KassaSideMask
kassa_booking_get_sides_outside (const KassaBooking *self, const char *account)
{
  KassaSideMask mask = 0;

  for (int i = 0; i < self->n_sides; i++)
    if (g_strcmp0 (self->sides[i].account, account) != 0)
      mask |= KASSA_SIDE_BIT (i);
  return mask;
}

const char *
kassa_booking_get_peer (const KassaBooking *self, int index)
{
  return index > 0 ? self->sides[0].account : self->is_transfer ? self->sides[1].account : NULL;
}

gboolean
kassa_booking_has_transfer_parts (const KassaBooking *self)
{
  return self->n_sides > 1 && !self->is_transfer;
}

gboolean
kassa_booking_has_reconciled_side (const KassaBooking *self)
{
  for (int i = 0; i < self->n_sides; i++)
    if (self->sides[i].reconciled)
      return TRUE;
  return FALSE;
}

gboolean
kassa_booking_is_imported (const KassaBooking *self, const char *id)
{
  return kassa_id_is_derived (id) && !kassa_json_array_has_string (self->occurrences, id);
}

JsonObject *
kassa_booking_replace_money (JsonObject *fields, JsonObject *money)
{
  KassaBooking old = kassa_booking_view (fields);
  JsonObject *changes = json_object_new ();

  KASSA_SET (changes, booking, money, json_object_ref (money));

  KassaBooking new = kassa_booking_view (changes);
  if (new.n_sides == 1 && old.n_sides == 1)
    return changes;
  for (int i = 0; i < MAX (old.n_sides, new.n_sides); i++)
    {
      int index = i < new.n_sides ? kassa_booking_find_side (&old, new.sides[i].account) : -1;
      KassaSide added = { .date = i == 0 ? old.sides[0].date : 0 };

      kassa_booking_set_side (changes, i, index >= 0 ? &old.sides[index] : &added);
    }
  return changes;
}

/* The largest part other than `excluded`, preferring those that are no transfers; or NULL. */
static JsonObject *
find_largest_part (JsonArray *parts, JsonObject *excluded)
{
  JsonObject *largest = NULL;

  for (guint i = 0; i < json_array_get_length (parts); i++)
    {
      JsonObject *part = kassa_json_array_get_object (parts, i);
      int order = !KASSA_GET (part, split, account) - !KASSA_GET (largest, split, account);

      if (part != excluded
          && (!largest || order > 0
              || (order == 0
                  && ABS (KASSA_GET (part, split, amount)) > ABS (KASSA_GET (largest, split, amount)))))
        largest = part;
    }
  return largest;
}

static void
add_to_part (JsonObject *part, KassaAmount difference)
{
  if (part)
    KASSA_SET (part, split, amount, KASSA_GET (part, split, amount) + difference);
}

/* FALSE if the shares are exact amounts. */
static gboolean
divide_by_weights (JsonArray *shares, KassaAmount amount)
{
  guint count = json_array_get_length (shares);
  g_autofree KassaShare *divided = g_new0 (KassaShare, count);

  for (guint i = 0; i < count; i++)
    {
      divided[i].weight = KASSA_GET (kassa_json_array_get_object (shares, i), share, weight);
      if (divided[i].weight <= 0)
        return FALSE;
    }
  if (count > 0)
    kassa_shares_divide (divided, count, amount);
  for (guint i = 0; i < count; i++)
    KASSA_SET (kassa_json_array_get_object (shares, i), share, amount, divided[i].amount);
  return TRUE;
}

static void
fit_parts (JsonObject *money, const char *name, KassaAmount total)
{
  JsonArray *parts = kassa_json_get_array (money, name);
  KassaAmount difference = total;

  for (guint i = 0; i < kassa_json_array_length (parts); i++)
    difference -= KASSA_GET (kassa_json_array_get_object (parts, i), split, amount);
  if (!parts || difference == 0)
    return;
  parts = detach_parts (money, name);
  if (!divide_by_weights (parts, total))
    add_to_part (find_largest_part (parts, NULL), difference);
}

void
kassa_money_set_amount (JsonObject *money, KassaAmount amount)
{
  KASSA_SET (money, money, amount, amount);
  fit_parts (money, KASSA_KEY (money, splits), amount);
  fit_parts (money, KASSA_KEY (money, shares), kassa_money_get_shared_amount (money));
}

void
kassa_money_set_part_side_amount (JsonObject *money, int index, KassaAmount amount)
{
  JsonArray *parts = detach_parts (money, KASSA_KEY (money, splits));
  JsonObject *part = find_transfer_part (parts, index), *other = find_largest_part (parts, part);
  KassaAmount difference = -amount - KASSA_GET (part, split, amount);

  add_to_part (part, difference);
  add_to_part (other, -difference);
  kassa_money_set_amount (money, KASSA_GET (money, money, amount) + (other ? 0 : difference));
}

const char *
kassa_money_get_side_account (JsonObject *money, int index)
{
  if (index == 0)
    return KASSA_GET (money, money, account);
  return index == 1 && KASSA_GET_NODE (money, money, to_account)
             ? KASSA_GET (money, money, to_account)
             : KASSA_GET (find_transfer_part (KASSA_GET (money, money, splits), index), split, account);
}

void
kassa_money_set_side_account (JsonObject *money, int index, const char *account)
{
  if (index == 0)
    KASSA_SET (money, money, account, account);
  else if (index == 1 && KASSA_GET_NODE (money, money, to_account))
    KASSA_SET (money, money, to_account, account);
  else
    KASSA_SET (find_transfer_part (detach_parts (money, KASSA_KEY (money, splits)), index), split, account,
               account);
}

KassaAmount
kassa_money_get_shared_amount (JsonObject *money)
{
  JsonArray *parts = KASSA_GET (money, money, splits);
  KassaAmount amount = KASSA_GET (money, money, amount);
  JsonObject *part;

  for (int i = 1; i < KASSA_MAX_SIDES && (part = find_transfer_part (parts, i)); i++)
    amount -= KASSA_GET (part, split, amount);
  return amount;
}
