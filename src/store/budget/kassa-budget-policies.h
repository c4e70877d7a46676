#pragma once

#include "model/budget/kassa-target.h"
#include "store/book/kassa-book.h"

/* The history of targets and rollover. A change applies from a period on, so closed periods keep their
 * figures. */

typedef struct
{
  KassaDate from;
  gboolean rollover;
  KassaTarget target;
} KassaBudgetPolicy;

/* All budget_policy records. */
typedef struct KassaBudgetPolicies KassaBudgetPolicies;

KassaBudgetPolicies *kassa_budget_policies_load (KassaDb *db);
void kassa_budget_policies_free (KassaBudgetPolicies *self);
/* A new GArray of KassaBudgetPolicy by `from`, of which the first has KASSA_DATE_MIN. A NULL `category` gives
 * the history of the switch for all categories. */
GArray *kassa_budget_policies_get_history (KassaBudgetPolicies *self, const KassaRecord *category);
/* The element of `history` that applies in `period`. */
const KassaBudgetPolicy *kassa_budget_policy_find (GArray *history, KassaBudgetPeriod period);

/* The policy in the period of `date`. A NULL `category` is the switch for all categories. */
KassaBudgetPolicy kassa_budget_get_policy (KassaDb *db, const char *category, KassaDate date);
KassaBudgetPolicy kassa_book_get_budget_policy (KassaBook *book, const char *category, KassaDate date);

/* These apply from the period of `from` on. A `from` of 0 is the current period, or all periods if no closed
 * period has an amount that the change would affect. */
gboolean kassa_budget_set_rollover (KassaTransaction *transaction, const char *category, KassaDate from,
                                    gboolean rollover, GError **error);
gboolean kassa_budget_set_target (KassaTransaction *transaction, const char *category, KassaDate from,
                                  const KassaTarget *target, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaBudgetPolicies, kassa_budget_policies_free)
