#pragma once

#include "store/budget/kassa-budget.h"

/* Commands that set the amounts of many categories in the period that contains `date`. */

typedef struct
{
  KassaAmount assigned; /* added to the amounts of targets */
  KassaAmount lacking;  /* what they still need */
  int lacking_count;    /* the number of those targets */
} KassaFundingResult;

/* Gives each category what it spent in the last finished period before, or with `use_average` in those of
 * three months, as far as the book has bookings. Targets get what they need. A missing exchange rate is an
 * error. */
gboolean kassa_budget_fill (KassaTransaction *transaction, KassaDate date, gboolean use_average,
                            GError **error);
/* Gives the targets what they need, in priority order, as far as the unassigned money goes. An inherited
 * amount that exceeds the need is lowered to it first. */
gboolean kassa_budget_fund_targets (KassaTransaction *transaction, KassaDate date, KassaFundingResult *result,
                                    GError **error);
