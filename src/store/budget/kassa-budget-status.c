#include "store/budget/kassa-budget-status.h"

#define NEARLY_USED_UP 0.8

double
kassa_budget_status_get_fraction (KassaAmount assigned, KassaAmount spent)
{
  return assigned > 0 ? CLAMP ((double) spent / (double) assigned, 0, 1) : 0;
}

gboolean
kassa_budget_status_is_overspent (const KassaBudgetRow *row)
{
  return kassa_budget_row_is_budgeted (row) && row->left < 0;
}

double
kassa_budget_status_get_progress (const KassaBudgetRow *row)
{
  if (kassa_budget_status_is_overspent (row))
    return 1;
  if (row->target.kind == KASSA_TARGET_BY_DATE)
    return kassa_budget_status_get_fraction (row->target.amount, row->funded);
  return kassa_budget_status_get_fraction (row->available, row->spent);
}

gboolean
kassa_budget_status_is_at_risk (const KassaBudgetRow *row, KassaDate today)
{
  double used = kassa_budget_status_get_fraction (row->available, row->spent);
  double elapsed = (double) (kassa_date_days_between (row->period.first_day, today) + 1)
                   / (kassa_date_days_between (row->period.first_day, row->period.last_day) + 1);

  /* A single booking that fits is a bill that has been paid, such as the rent, and says nothing of a pace. */
  return kassa_budget_status_is_overspent (row)
         || (row->n_bookings > 1 && used >= NEARLY_USED_UP && used > elapsed);
}

gboolean
kassa_budget_status_sum_spending (const KassaBudgetTotals *totals, KassaAmount *sum, GError **error)
{
  *sum = totals->spent;
  return kassa_amount_add (sum, totals->spent_unbudgeted, error)
         && kassa_amount_add (sum, totals->spent_saved, error);
}
