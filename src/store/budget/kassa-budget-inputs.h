#pragma once

#include "store/accounts/kassa-rates.h"
#include "store/budget/kassa-budget-policies.h"
#include "store/budget/kassa-budget-request.h"
#include "store/budget/kassa-categories.h"

/* The records and sums from which a request's sheets are computed, by category and period. For use within
 * this directory. */

typedef struct
{
  KassaAmount moved;
  KassaAmount spent;
  KassaAmount spent_externally; /* the part of `spent` that came from no account */
  KassaAmount scheduled;
  gint64 booking_count, unconverted_count;
} KassaBudgetCell;

typedef struct
{
  KassaCategory category; /* first, for kassa_categories_sort() */
  KassaKey key;
  gboolean orphaned;
  GArray *policies;       /* KassaBudgetPolicy */
  GPtrArray *amounts;     /* a GArray of KassaBudgetAmount for the category and each alias */
  KassaDate first_entry;  /* of its amounts and moves, or 0 */
  GArray *bills;          /* KassaBill, by date */
  KassaBudgetCell *cells; /* one for each period */
  KassaMissingRate missing;
} KassaBudgetLine;

typedef struct
{
  KassaCalendar *calendar;
  KassaDate today;
  KassaDate start;         /* the first day of the budget's first period */
  GArray *periods;         /* consecutive KassaBudgetPeriod, from the earliest that affects the request */
  guint first_requested;   /* the index of the first period that gets a sheet */
  guint first_displayed;   /* the index of the period of the request's date */
  GArray *global_policies; /* KassaBudgetPolicy of the switch for all categories */
  GPtrArray *lines;        /* KassaBudgetLine in the order of categories */
  GArray *scheduled;       /* KassaScheduledAmount, by date; overdue ones are dated today */
} KassaBudgetInputs;

/* `keys` has the KassaKey of each category that can have a budget. */
KassaBudgetInputs *kassa_budget_inputs_load (KassaDb *db, const KassaBudgetRequest *request, GArray *keys);
void kassa_budget_inputs_free (KassaBudgetInputs *self);
gboolean kassa_budget_inputs_takes_money (const KassaBudgetInputs *self, const KassaBudgetLine *line,
                                          KassaBudgetPeriod period);
/* Whether what `line` has left in `period` passes to the next. */
gboolean kassa_budget_inputs_rolls_over (const KassaBudgetInputs *self, const KassaBudgetLine *line,
                                         KassaBudgetPeriod period);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaBudgetInputs, kassa_budget_inputs_free)
