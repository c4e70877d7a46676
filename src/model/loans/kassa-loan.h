#pragma once

#include "model/kassa-amount.h"
#include "model/kassa-date.h"

/* Loans with monthly payments. A month's interest is the debt times a twelfth of the annual rate, rounded
 * half up. Debts are positive here. */

#define KASSA_MAX_LOAN_PAYMENTS 1200

/* An annual rate in millionths: 3.6% is 36000. */
typedef gint32 KassaInterestRate;

typedef struct
{
  KassaDate from;
  KassaInterestRate rate;
  KassaAmount payment; /* 0 if unknown */
} KassaLoanTerms;

typedef struct
{
  /* At least one, oldest first. The first also applies before its `from`. */
  const KassaLoanTerms *terms;
  guint terms_count;
  int due_day; /* 1 to 31; in a shorter month it is the last day */
} KassaLoan;

typedef struct
{
  KassaDate date;
  KassaAmount interest, principal;
  KassaAmount balance; /* the debt after this payment */
} KassaInstalment;

/* Additional payments of principal. Neither is negative. */
typedef struct
{
  KassaAmount monthly;
  KassaAmount once; /* with the first payment */
} KassaExtraPayments;

/* Reads a percentage from 0 to 100 with up to four decimal places, such as "3.6", "3,6" or "3.6 %". */
gboolean kassa_interest_rate_parse (const char *text, KassaInterestRate *rate, GError **error);
/* "3.6" in any locale. */
char *kassa_interest_rate_to_string (KassaInterestRate rate);
/* The same with the locale's decimal separator. */
char *kassa_interest_rate_format (KassaInterestRate rate);
/* 0 unless `debt` is positive. */
KassaAmount kassa_interest_for_month (KassaAmount debt, KassaInterestRate rate);

const KassaLoanTerms *kassa_loan_get_terms (const KassaLoan *self, KassaDate date);
KassaDate kassa_loan_get_due_date (const KassaLoan *self, KassaMonth month);
/* The month of the due date that is nearest to `date`. */
KassaMonth kassa_loan_find_period (const KassaLoan *self, KassaDate date);
/* The KassaInstalment that repay `debt`, starting in `first`. Fails if the payment does not exceed the
 * interest, or if the plan needs more than KASSA_MAX_LOAN_PAYMENTS. */
GArray *kassa_loan_compute_plan (const KassaLoan *self, KassaAmount debt, KassaMonth first,
                                 KassaExtraPayments extra, GError **error);
KassaAmount kassa_loan_plan_sum_interest (GArray *plan);
