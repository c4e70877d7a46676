#pragma once

#include "model/budget/kassa-target.h"
#include "store/accounts/kassa-rates.h"
#include "store/budget/kassa-budget-calendar.h"
#include "store/budget/kassa-budget-request.h"
#include "store/budget/kassa-categories.h"

/* A category in one period, in the book's currency. */
typedef struct
{
  KassaCategory category; /* its ID is empty for the bookings that have none */
  /* Deleted, or no category at all: listed for its bookings, and takes no amount. */
  gboolean orphaned;
  gboolean takes_money; /* a spending category, in a period from the budget's start on */
  KassaBudgetPeriod period;
  const KassaCurrency *currency;
  KassaAmount carried; /* what the period before left, if the category rolls over */
  KassaAmount assigned;
  gboolean inherited;    /* `assigned` was entered for an earlier period, or never */
  KassaAmount moved;     /* into it, or out if negative, for this period only */
  KassaAmount available; /* the sum of carried, assigned and moved */
  KassaAmount spent;     /* positive for money out, so income is negative */
  KassaAmount left;
  KassaAmount scheduled; /* the open occurrences of schedules, signed like `spent` */
  KassaTarget target;
  KassaDate due;      /* the target's next date, or 0 */
  KassaAmount funded; /* for a target by date: saved or already paid in this cycle */
  KassaAmount needed; /* what the target asks to be assigned in this period */
  gint64 n_bookings;
  gint64 n_foreign; /* further bookings, which `spent` cannot include for want of an exchange rate */
  KassaMissingRate missing;
} KassaBudgetRow;

/* The money that no category holds at the end of a period. */
typedef struct
{
  /* What the accounts in the budget hold, less what is left in the categories, `reserved` and
   * `paid_externally`. */
  KassaAmount unassigned;
  KassaAmount reserved;        /* still to be spent in the open periods before this one */
  KassaAmount paid_externally; /* taken from the categories, but paid by a person from no account */
  /* `unassigned` once all open occurrences up to the period's end are booked. */
  KassaAmount expected;
  KassaAmount scheduled_income, scheduled_bills; /* in this period; both positive */
  KassaMissingRate missing;
} KassaBudgetFunds;

typedef struct
{
  KassaBudgetPeriod period;
  gboolean started; /* the period is not before the budget's start */
  GPtrArray *rows;  /* KassaBudgetRow in the order of categories */
  KassaBudgetFunds funds;
} KassaBudgetSheet;

void kassa_budget_row_free (KassaBudgetRow *self);
void kassa_budget_sheet_free (KassaBudgetSheet *self);
/* A KassaBudgetSheet for each period, by date; fewer at the ends of the range of dates. All have the same
 * categories. An archived or deleted one is listed if it has money or bookings in a period after the history.
 */
GPtrArray *kassa_budget_load_sheets (KassaDb *db, const KassaBudgetRequest *request);
GPtrArray *kassa_book_load_budget_sheets (KassaBook *book, const KassaBudgetRequest *request);

/* `rows` has a category's row of each period. They are valid during the call. */
typedef void (*KassaBudgetLineFunc) (const KassaBudgetRow *rows, guint row_count, gpointer data);
/* The rows of those sheets by category, which takes less memory for many periods. */
void kassa_budget_foreach_line (KassaDb *db, const KassaBudgetRequest *request, KassaBudgetLineFunc func,
                                gpointer data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaBudgetSheet, kassa_budget_sheet_free)
