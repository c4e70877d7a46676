#pragma once

#include "store/balances/kassa-balance-index.h"

/* What a person or a bank said that an account held at the end of a day. */

/* A typed booking normally reaches the bank within this time. */
#define KASSA_POSTING_DAYS 7
/* Half of the bits of a `cover`, so that two members can each merge this many offline. */
#define KASSA_MAX_MERGED_ACCOUNTS 32

typedef enum
{
  /* The account's own field "opening", which is the balance before all bookings. */
  KASSA_SOURCE_OPENING,
  KASSA_SOURCE_TYPED,
  KASSA_SOURCE_STATEMENT,
  KASSA_SOURCE_RECONCILIATION,
} KassaBalanceSource;

typedef struct
{
  KassaId id;
  KassaKey key;
  KassaKey later_key; /* marks the lines of `date` that the bank booked after the observation */
  KassaBalanceSource source;
  gboolean is_valuation; /* a typed balance that moves no earlier one, and that no earlier booking moves */
  gboolean ends_day;     /* a valuation of a past day, which includes all bookings of that day */
  KassaDate date;
  KassaAmount amount;
  gint64 serial;              /* orders those of one date */
  KassaId follows;            /* the newest that its author knew */
  KassaAmount follows_amount; /* and its amount at that time */
  guint64 cover;              /* a bit for each of the set's members that `amount` includes */
  /* Of a statement, the sum of its lines from `first_date` on. Of a typed balance, the sum of that day's
   * typed bookings. Of a reconciliation, the sum of the reconciled bookings. */
  KassaAmount total;
  KassaDate first_date;
  KassaDate run_start; /* the first date of the statements that lead up to this one without a gap */
  JsonArray *accepted; /* the differences that a person has accepted, or NULL */
} KassaObservation;

/* Those of an account and its aliases. */
typedef struct
{
  GArray *members;      /* KassaId */
  GArray *observations; /* KassaObservation, oldest first */
} KassaObservationSet;

KassaObservationSet *kassa_observation_set_load (KassaDb *db, const char *account);
void kassa_observation_set_free (KassaObservationSet *self);
/* The bit of the member with this index. */
guint64 kassa_observation_set_get_bit (guint index);
/* The newest observation that covers only members in `members`; NULL if there is none. */
const KassaObservation *kassa_observation_set_find_newest (const KassaObservationSet *self, guint64 members,
                                                           guint64 excluded_cover);
/* The observation that the balance of one member follows from; NULL for a deleted account. */
const KassaObservation *kassa_observation_set_find_anchor (const KassaObservationSet *self,
                                                           const char *member);

/* Whether the observation includes these sides, going by their dates and not by `after`. */
gboolean kassa_observation_includes (const KassaObservation *self, const KassaDaySum *sum);
/* Whether they are typed bookings of the very day of a typed balance, whose order only a mark can tell. */
gboolean kassa_observation_shares_day (const KassaObservation *self, const KassaDaySum *sum);
KassaId kassa_observation_derive_later_id (const KassaObservation *self);
/* See kassa-balance-marks.h. */
KassaId kassa_balance_derive_held_amount_id (const char *observation, const char *booking);
gboolean kassa_balance_has_held_amount (KassaDb *db, const char *observation, const char *booking);

/* The `total` of a typed balance on `date`. */
KassaAmount kassa_observations_sum_typed_bookings (KassaDb *db, const char *account, KassaDate date);
/* Stores the source, date, amount, total and first date of `values`. `id`, which may be NULL, gets the ID. */
gboolean kassa_observation_add (KassaTransaction *transaction, const char *account,
                                const KassaObservation *values, KassaId *id, GError **error);
/* For a bank's correction of a line on `date`. Adds `amount` to the statements' balances from `date` to
 * `until` or, if that is 0, to those whose period has `date`. `only`, which may be NULL, limits that to the
 * balance with this ID. */
gboolean kassa_observations_adjust_statements (KassaTransaction *transaction, const char *account,
                                               const char *only, KassaDate date, KassaDate until,
                                               KassaAmount amount, GError **error);
/* Deletes those of the account and its aliases. */
gboolean kassa_observations_delete (KassaTransaction *transaction, const char *account, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaObservationSet, kassa_observation_set_free)
