#pragma once

#include "store/budget/kassa-budget.h"

#include <adwaita.h>

/* The entry for a category's amount in one period. It saves when it loses the focus, and Escape reverts it.
 */
#define KASSA_TYPE_BUDGET_ENTRY (kassa_budget_entry_get_type ())
G_DECLARE_FINAL_TYPE (KassaBudgetEntry, kassa_budget_entry, KASSA, BUDGET_ENTRY, GtkEntry)

/* Text that is being typed stays, and is saved for the row that it was typed for. */
void kassa_budget_entry_set_row (KassaBudgetEntry *self, const KassaBudgetRow *row);
/* Saves typed text. Invalid text stays in the entry, marked, and gives FALSE. */
gboolean kassa_budget_entry_commit (KassaBudgetEntry *self);
