#pragma once

#include "store/budget/kassa-budget-sheets.h"
#include "store/schedules/kassa-schedules.h"

/* Over a period's rows. `assigned`, `spent` and `left` cover the budgeted categories that do not save for a
 * target, since savings are not there to be spent, and `assigned` is all that is available in them. */
typedef struct
{
  KassaAmount assigned;
  KassaAmount spent;
  KassaAmount left;
  KassaAmount spent_unbudgeted;
  KassaAmount saved; /* what is left in the categories that save for a target */
  KassaAmount spent_saved;
  KassaAmount income;
  KassaAmount lacking; /* what the targets need beyond their amounts */
  gint64 n_foreign;
  KassaMissingRate missing;
} KassaBudgetTotals;

#define KASSA_TOPIC_BUDGET                                                                                   \
  (KASSA_TOPIC_RATES | KASSA_TOPIC_SCHEDULES | KASSA_TOPIC_BUDGET_CALENDAR                                   \
   | KASSA_TOPIC_RECORDS (KASSA_RECORD_BUDGET) | KASSA_TOPIC_RECORDS (KASSA_RECORD_BUDGET_MOVE)              \
   | KASSA_TOPIC_RECORDS (KASSA_RECORD_BUDGET_SETTINGS) | KASSA_TOPIC_RECORDS (KASSA_RECORD_BUDGET_POLICY))

/* Spending in a row that is not budgeted is unplanned, and never overspending. */
gboolean kassa_budget_row_is_budgeted (const KassaBudgetRow *self);
/* Whether the row holds money for later bills. */
gboolean kassa_budget_row_is_saving (const KassaBudgetRow *self);
/* What the row's target needs beyond its amount. */
KassaAmount kassa_budget_row_get_lacking (const KassaBudgetRow *self);

/* The period that contains `date`, with its funds. */
KassaBudgetSheet *kassa_budget_load_sheet (KassaDb *db, KassaDate date);
KassaBudgetSheet *kassa_book_load_budget_sheet (KassaBook *book, KassaDate date);
/* Only the KassaBudgetRow of that period. */
GPtrArray *kassa_budget_load (KassaDb *db, KassaDate date);
GListModel *kassa_budget_list_new (KassaBook *book, KassaDate date);
/* The same list, for a caller that also needs the funds. Each reload writes the rest of the sheet to
 * `summary`, which must outlive the list, with `rows` set to NULL. */
GListModel *kassa_budget_list_new_with_summary (KassaBook *book, KassaDate date, KassaBudgetSheet *summary);
/* Reloads either kind of list for the period of `date`. `summary` is the list's, or NULL. */
void kassa_budget_list_set_date (GListModel *list, KassaDate date, KassaBudgetSheet *summary);
gboolean kassa_budget_totals_add_row (KassaBudgetTotals *totals, const KassaBudgetRow *row, GError **error);
gboolean kassa_budget_list_get_totals (GListModel *list, KassaBudgetTotals *totals, GError **error);
gboolean kassa_budget_has_amounts (KassaDb *db, const char *category);

/* The amount holds from `period` on, up to the next period that was given one of its own. */
gboolean kassa_budget_assign (KassaTransaction *transaction, const char *category, KassaBudgetPeriod period,
                              KassaAmount amount, GError **error);
/* For this period only. A NULL or empty category is the unassigned money. */
gboolean kassa_budget_move (KassaTransaction *transaction, const char *from, const char *to,
                            KassaBudgetPeriod period, KassaAmount amount, GError **error);
