#pragma once

#include "model/budget/kassa-calendar.h"
#include "store/book/kassa-book.h"

/* Sums of bookings by budget period, under any calendar. For use within this directory. */

/* The category of money that came in without one. Money that went out without one has 0. */
#define KASSA_INFLOW_KEY 1

typedef struct
{
  KassaKey category;
  guint period_index;
  const char *currency; /* interned; NULL for the book's */
  gboolean is_external; /* paid by a person from no account */
  KassaAmount spent;    /* positive for money out */
  gint64 count;
} KassaSpendingSum;

typedef void (*KassaSpendingSumFunc) (const KassaSpendingSum *sum, gpointer data);

/* The index of the element of `periods`, which are consecutive, that contains `date` or is nearest to it. */
guint kassa_budget_periods_find (GArray *periods, KassaDate date);
/* Calls `func` with the spending in `periods`: once for each category and period in a foreign currency, and
 * any number of times in the book's. Unless `exact_starts[i]` is set, spending in the book's currency may be
 * attributed to the wrong side of the start of period i, which lets the monthly sums be used instead of the
 * bookings. */
void kassa_budget_read_spending (KassaDb *db, GArray *periods, const gboolean *exact_starts,
                                 KassaSpendingSumFunc func, gpointer data);
