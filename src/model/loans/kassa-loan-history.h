#pragma once

#include "model/loans/kassa-loan.h"

/* Divides the payments that a loan has had into interest and principal. */

typedef enum
{
  /* Money into the loan. A period's first payments bear its interest, and that of the periods without any. */
  KASSA_LOAN_EVENT_PAYMENT,
  /* The principal of a payment that was split by hand. Its period bears no further interest. */
  KASSA_LOAN_EVENT_PRINCIPAL,
  /* A debit in the loan's own account. One that is about the size of 1 to 12 months' interest replaces the
   * computed interest of those periods. */
  KASSA_LOAN_EVENT_CHARGE,
  /* Any other change of the debt, such as a drawdown. */
  KASSA_LOAN_EVENT_OTHER,
  /* The lender's figure; `amount` is the account's balance. */
  KASSA_LOAN_EVENT_BALANCE,
} KassaLoanEventKind;

typedef struct
{
  KassaLoanEventKind kind;
  KassaDate date;     /* may be 0 for a balance that precedes all bookings */
  KassaAmount amount; /* with the account's sign, so a payment is positive */

  /* The results. */
  KassaAmount interest; /* the part of a payment that is interest */
  /* What the event changes the balance by, apart from a booking's amount: the negated interest unless the
   * lender has booked it, or a balance's correction. It is 0 for the first balance. */
  KassaAmount adjustment;
} KassaLoanEvent;

/* `events` are in order and include a balance. For those before the first balance, the initial debt is
 * solved for. */
void kassa_loan_history_compute (const KassaLoan *loan, KassaLoanEvent *events, guint event_count);
/* The most frequent day of the month among the payments, or 0 if there are none. */
int kassa_loan_history_infer_due_day (const KassaLoanEvent *events, guint event_count);
