#pragma once

#include "model/forecast/kassa-projection.h"
#include "store/accounts/kassa-accounts.h"

/* A yearly bill is saved up for in the periods before it. */
#define KASSA_BILL_LOOKAHEAD_DAYS 366

/* Takes what the budget expects to be spent beyond the KassaSchedulePlan in `plans` out of `projections`,
 * which has a KassaProjection for each KassaAccount in `accounts`. A category's spending is divided among the
 * accounts as it was in the last months. `plans` must reach KASSA_BILL_LOOKAHEAD_DAYS beyond the projections.
 */
void kassa_everyday_spending_apply (KassaDb *db, const GPtrArray *plans, const GPtrArray *accounts,
                                    const GPtrArray *projections);
