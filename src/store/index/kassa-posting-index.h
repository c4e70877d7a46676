#pragma once

#include "store/book/kassa-record.h"
#include "store/book/kassa-transaction.h"

/* Keeps `postings` and the sums that lists, balances, budgets and reports read. */

typedef enum
{
  KASSA_MARK_NONE,
  KASSA_MARK_CLEARED,
  KASSA_MARK_RECONCILED,
} KassaMark;

/* The SQL condition for the rows of `postings`, `parts` or `category_months` that are income or spending:
 * those of accounts in the budget, but for transfers among these. */
#define KASSA_SQL_IN_BUDGET "(account NOT IN off_budget AND (peer = 0 OR peer IN off_budget))"

/* The lines in `claims`. */
extern const KassaKeyFilter kassa_claimed_lines;

/* Adds a booking to the tables with `sign` 1, or removes it with -1. `stored` has its fields as they are
 * stored. */
void kassa_posting_index_update (KassaTransaction *transaction, const char *id, JsonObject *stored,
                                 gboolean deleted, int sign);
/* Recomputes `category_months` from the postings. */
void kassa_index_sum_categories (KassaDb *db);
