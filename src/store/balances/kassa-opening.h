#pragma once

#include "store/balances/kassa-revaluations.h"

/* An account's opening balance follows from its newest observation. The others are checked against the
 * bookings between them. */

typedef enum
{
  /* The bookings from `since` to `until` do not lead from one observation to the next. */
  KASSA_DISCREPANCY_INTERVAL,
  /* Edits since the bank's newest balance have moved the account away from it. */
  KASSA_DISCREPANCY_MOVED,
  /* A reconciled booking has changed. */
  KASSA_DISCREPANCY_RECONCILED,
  /* Typed bookings of a typed balance's own day, of which its author did not know. They count on top of it.
   */
  KASSA_DISCREPANCY_SAME_DAY,
  /* Typed bookings from `since` to `until` that the bank does not have. */
  KASSA_DISCREPANCY_OUTSTANDING,
} KassaDiscrepancyKind;

typedef struct
{
  KassaId observation; /* the account's ID for its own opening balance */
  KassaDiscrepancyKind kind;
  KassaDate since, until;
  KassaAmount difference; /* the observation less the bookings */
} KassaDiscrepancy;

typedef struct
{
  KassaAmount amount;
  KassaDate confirmed;  /* the date of the newest observation, or 0 */
  GArray *revaluations; /* KassaRevaluation that `amount` includes, or NULL; the caller owns it */
} KassaOpening;

KassaOpening kassa_opening_load (KassaDb *db, const char *account);
/* Fills the cache for the accounts that the transaction has outdated. */
void kassa_openings_refresh (KassaDb *db);
