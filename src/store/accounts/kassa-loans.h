#pragma once

#include "store/accounts/kassa-accounts.h"
#include "store/balances/kassa-loan-terms.h"

/* A loan's terms, its past payments and its payoff plan. */

#define KASSA_TOPIC_LOANS                                                                                    \
  (KASSA_TOPIC_RECORDS (KASSA_RECORD_ACCOUNT) | KASSA_TOPIC_RECORDS (KASSA_RECORD_BOOKING))

typedef struct
{
  GArray *terms;    /* KassaStoredTerms, oldest first; may be empty */
  GArray *payments; /* KassaInstalment that are booked, oldest first */
  KassaAmount debt; /* after all of them */
  int due_day;
  KassaMonth next_period; /* that of the first payment that is not booked */
} KassaLoanStatus;

KassaLoanStatus *kassa_loan_status_load (KassaDb *db, const KassaAccount *account);
KassaLoanStatus *kassa_book_load_loan_status (KassaBook *book, const KassaAccount *account);
void kassa_loan_status_free (KassaLoanStatus *self);
/* All zero if the loan has no terms. */
KassaStoredTerms kassa_loan_status_get_terms (const KassaLoanStatus *self, KassaDate date);
/* Whether the loan has terms, and a debt now or before its payments. */
gboolean kassa_loan_status_is_tracked (const KassaLoanStatus *self);
/* A month's interest on `debt` under the terms of `date`. */
KassaAmount kassa_loan_status_compute_interest (const KassaLoanStatus *self, KassaAmount debt,
                                                KassaDate date);
/* As kassa_loan_compute_plan(). It also fails if the loan has no monthly payment. */
GArray *kassa_loan_status_compute_plan (const KassaLoanStatus *self, KassaExtraPayments extra,
                                        GError **error);

/* Stores `terms` from their date on, instead of those with their ID unless that is empty. An empty category
 * is "Loan Interest", which is added if need be. */
gboolean kassa_loan_set_terms (KassaTransaction *transaction, const char *account,
                               const KassaStoredTerms *terms, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaLoanStatus, kassa_loan_status_free)
