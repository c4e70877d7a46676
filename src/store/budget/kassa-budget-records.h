#pragma once

#include "model/budget/kassa-calendar.h"
#include "store/book/kassa-book.h"
#include "store/book/kassa-view.h"

/* How amounts and moves are stored. For use within this directory. */

/* An amount that holds from `date` on. */
typedef struct
{
  KassaId id;
  KassaDate date;
  KassaAmount amount;
  int weight; /* of the period length for which it was entered */
} KassaBudgetAmount;

/* The household and each member have a budget. The connection's view selects one. */
KassaScope kassa_budget_get_scope (KassaDb *db);
/* Restricts the connection to the accounts of that budget until the end of the block. */
#define KASSA_HOLD_BUDGET_VIEW(db)                                                                           \
  KASSA_HOLD_VIEW ((db), kassa_budget_get_scope (db) == KASSA_SCOPE_PRIVATE ? KASSA_VIEW_MINE                \
                                                                            : KASSA_VIEW_HOUSEHOLD)
/* The book record, whose budget fields apply to the household until budget records replace them; or NULL. */
KassaRecord *kassa_budget_load_base_settings (KassaDb *db);

/* The ID of every budget record that two devices can both create. `subject` and `qualifier` may be NULL, and
 * `date` may be 0. */
KassaId kassa_budget_derive_id (KassaDb *db, KassaRecordType type, const char *subject, KassaDate date,
                                const char *qualifier);
/* The payday of the book record, which defines the periods before the first budget_calendar record. */
int kassa_budget_get_base_payday (KassaDb *db);
/* Invalid values give KASSA_MONTHLY. */
KassaPeriodLength kassa_budget_parse_length (gint64 every, const char *unit);
/* Sets the fields "period" and "length" of an amount or a move. */
void kassa_budget_set_period_fields (KassaDb *db, JsonObject *fields, KassaBudgetPeriod period);
/* The inverse, from the values of "period" and of the unit in "length", which may be NULL. */
KassaDate kassa_budget_parse_period_fields (const char *period, const char *unit, int base_payday);

/* KassaKey of the category as it is stored → GArray of KassaBudgetAmount, by date. It is shared, and must not
 * be modified. */
GHashTable *kassa_budget_amounts_load_all (KassaDb *db);
/* The KassaBudgetAmount of one category, without its aliases', from `from` to `to`, by date. */
GArray *kassa_budget_amounts_load (KassaDb *db, const char *category, KassaDate from, KassaDate to);
/* What `self`, which is dated in or before `period`, assigns in it. */
KassaAmount kassa_budget_amount_get_for_period (const KassaBudgetAmount *self, KassaBudgetPeriod period);
/* The date of the earliest amount or move of `category` and its aliases, or of any category for NULL; or 0.
 */
KassaDate kassa_budget_get_first_entry_date (KassaDb *db, const char *category);
