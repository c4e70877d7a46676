#pragma once

#include "store/balances/kassa-revaluations.h"

/* A loan's interest is never stored. It follows from the terms, the balances and the payments, so that all
 * devices derive the same. */

/* An observation, and the opening balance that it implies without any interest. */
typedef struct
{
  const KassaObservation *observation;
  KassaAmount opening;
  gboolean has_later_bookings; /* typed bookings of its day count on top of it */
} KassaLoanBalance;

/* Adds the interest and the corrections to `result`, and lowers its opening balance by the interest since the
 * last of `balances`. Neither `terms` (KassaStoredTerms) nor `balances` (oldest first) may be empty. */
void kassa_loan_interest_derive (KassaDb *db, const char *account, GArray *terms, GArray *balances,
                                 KassaBalanceResult *result);
