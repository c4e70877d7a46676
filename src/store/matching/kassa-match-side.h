#pragma once

#include "model/kassa-booking.h"
#include "store/book/kassa-record.h"

/* What the matcher compares: a side of a stored booking, a statement line that is not stored yet, or a side
 * of a schedule's open occurrence. */

typedef enum
{
  KASSA_ROLE_SUBJECT = 1 << 0,
  KASSA_ROLE_CANDIDATE = 1 << 1,
} KassaMatchRole;

/* Loaded only for a side that has a plausible partner. Strings are borrowed, and may be NULL. */
typedef struct
{
  KassaId id;
  KassaKey stored_account; /* before aliases are resolved */
  KassaKey payee_key;
  const char *payee, *note, *category, *text;
  const char *payee_number, *bank_id;
  const char *transfer_account; /* the name that another app's book gives the other account */
  KassaDate bank_date;
  gboolean is_unlearned;   /* its payee is known to be in no row of `payee_pairs` */
  KassaDate purchase_date; /* of a card line that the bank booked later; or 0 */
  gboolean is_cash, is_exchange;
  gboolean is_batch; /* a line that is not stored and is the total of several payments */
  gboolean has_parts;
  gboolean imported, scheduled, adjustment;
  gboolean estimated; /* its amount is the schedule's */
  gboolean has_occurrence;
  gboolean keeps_plain; /* it has parts, or a person has given it a category or shares */
  gboolean has_transfer_parts;
  gboolean is_peer_confirmed; /* it is a transfer whose other side has a statement line or is reconciled */
  int window_days;            /* of an open occurrence */
} KassaMatchFacts;

typedef struct KassaMatchSide KassaMatchSide;
typedef void (*KassaDescribeFunc) (const KassaMatchSide *side, KassaMatchFacts *facts);

struct KassaMatchSide
{
  KassaAmount amount;
  KassaKey account, peer;
  KassaKey booking; /* 0 unless it is stored */
  KassaKey payee;   /* of a stored one */
  KassaDate day;
  guint index : 3;
  guint roles : 2;
  guint linked : 1;       /* it is a statement line or stands for one */
  guint may_transfer : 1; /* it may become one side of a transfer */
  guint is_exchange : 1;  /* it is not stored, and is a leg of an exchange */
  guint paired : 1, doubted : 1;
  KassaDescribeFunc describe; /* for one that is not stored */
  gpointer data;
  struct KassaMatchDetails *details;
};

const KassaMatchFacts *kassa_match_side_get_facts (KassaMatchSide *self, KassaDb *db);
/* The folded words of its payee, and of all its texts. */
GStrv kassa_match_side_get_payee_words (KassaMatchSide *self, KassaDb *db);
GStrv kassa_match_side_get_words (KassaMatchSide *self, KassaDb *db);
/* Whether it is the side that a split's transfer part has in the other account. */
gboolean kassa_match_side_is_part (KassaMatchSide *self, KassaDb *db);
/* The bank's date if it has one, and otherwise its own. */
KassaDate kassa_match_side_get_bank_date (KassaMatchSide *self, KassaDb *db);
void kassa_match_side_clear (KassaMatchSide *self);

/* Letters and digits without case and accents, with `gap` between their runs unless it is 0. */
char *kassa_match_fold_words (const char *text, char gap);
GStrv kassa_match_split_words (const char *first, const char *second);
