#pragma once

#include "model/kassa-amount.h"
#include "model/kassa-json.h"

#define KASSA_MAX_TRANSFER_PARTS 5
#define KASSA_MAX_SIDES (KASSA_MAX_TRANSFER_PARTS + 1)

/* A set of a booking's sides, with one bit for each index. */
typedef guint KassaSideMask;
#define KASSA_SIDE_BIT(index) (1U << (index))

/* What a booking does to one account. */
typedef struct
{
  const char *account; /* NULL if a person paid from outside the book */
  KassaAmount amount;
  KassaDate date;
  gboolean cleared;
  gboolean reconciled;
  /* The confirmed opening balance of book format 1 already includes the amount. */
  gboolean included;
  JsonArray *lines;     /* IDs of the statement lines that this side stands for, or NULL */
  KassaDate bank_date;  /* the day of those lines, which may differ from `date`; or 0 */
  const char *bank_id;  /* the bank's own ID of the line, or NULL */
  const char *after;    /* the ID of a balance that does not include this side despite its date, or NULL */
  const char *category; /* the booking's, or that of the side's transfer part; or NULL */
} KassaSide;

/* A view of a valid booking's fields. It borrows from them. */
typedef struct
{
  /* A transfer has two: the one that the money leaves, then the one that it reaches. A split has
   * its own account's, then one for each transfer part, in the order of the parts. */
  KassaSide sides[KASSA_MAX_SIDES];
  int n_sides;
  gboolean is_transfer; /* as a whole, which a split never is */
  gint64 position;      /* orders the bookings of a day */
  const char *category;
  const char *payee;
  const char *note;
  const char *bank_text;
  JsonArray *tags;
  JsonArray *splits; /* objects of "amount", "category", "account" and "note", instead of `category` */
  const char *payer;
  const char *currency;    /* the code, if it has no account and is not in the book's currency; or NULL */
  JsonArray *shares;       /* objects of "person", "amount" and "weight" */
  JsonArray *occurrences;  /* IDs of the schedules' occurrences that it stands for */
  const char *joined_into; /* the booking that counts instead of this one, or NULL */
} KassaBooking;

/* The names of the fields that each side has to itself. */
typedef struct
{
  const char *date, *cleared, *reconciled, *included, *lines, *bank_date, *bank_id, *after;
} KassaSideFields;

extern const KassaSideFields kassa_side_fields[KASSA_MAX_SIDES];

KassaBooking kassa_booking_view (JsonObject *fields);
gboolean kassa_booking_check (JsonObject *fields, GError **error);
/* The position that puts a new booking after those that its day already has. */
gint64 kassa_booking_next_position (void);
/* Writes a side's own fields into `changes`, or removes them if `side` is NULL. */
void kassa_booking_set_side (JsonObject *changes, int index, const KassaSide *side);
/* The changes that reduce a booking to the sides in `mask`, which must not be empty. Each kept account keeps
 * its amount; the money of a removed side becomes income or spending. */
JsonObject *kassa_booking_keep_sides (JsonObject *fields, KassaSideMask mask);
/* A new object with the fields that a booking and a schedule have in common. `fields` may be NULL. */
JsonObject *kassa_booking_copy_template (JsonObject *fields);

/* The index of the side in `account`, or -1. */
int kassa_booking_find_side (const KassaBooking *self, const char *account);
/* The sides that are not in `account`. */
KassaSideMask kassa_booking_get_sides_outside (const KassaBooking *self, const char *account);
/* The account that the side at `index` is a transfer with as a whole, or NULL. */
const char *kassa_booking_get_peer (const KassaBooking *self, int index);
gboolean kassa_booking_has_transfer_parts (const KassaBooking *self);
gboolean kassa_booking_has_reconciled_side (const KassaBooking *self);
/* Whether the booking with this ID came from a file, rather than from a person or a schedule. */
gboolean kassa_booking_is_imported (const KassaBooking *self, const char *id);
/* The changes that give a booking `money`. Each side's own fields follow its account. */
JsonObject *kassa_booking_replace_money (JsonObject *fields, JsonObject *money);

/* The setters of `money` replace its arrays, so it may be a shallow copy. */

/* The largest part that is no transfer absorbs the difference, and shares keep their proportions. */
void kassa_money_set_amount (JsonObject *money, KassaAmount amount);
/* For a split's side at `index`, from 1 on. The other parts absorb the difference. */
void kassa_money_set_part_side_amount (JsonObject *money, int index, KassaAmount amount);
void kassa_money_set_side_account (JsonObject *money, int index, const char *account);
/* NULL if `money` has no side at `index`. */
const char *kassa_money_get_side_account (JsonObject *money, int index);
/* The amount without the transfer parts, which is what shares divide. */
KassaAmount kassa_money_get_shared_amount (JsonObject *money);
