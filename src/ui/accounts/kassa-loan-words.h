#pragma once

#include "store/accounts/kassa-loans.h"

/* "3.6% · €1,000.00 a month" */
char *kassa_loan_terms_describe (const KassaLoanTerms *terms, const KassaCurrency *currency);
/* The month of the last payment. `plan` must not be empty. */
char *kassa_loan_plan_format_end (GArray *plan);
/* The number of payments and the interest; and what is saved against `regular_plan`, unless that is NULL. */
char *kassa_loan_plan_describe (GArray *plan, GArray *regular_plan, const KassaCurrency *currency);
char *kassa_account_describe_loan (KassaBook *book, const KassaAccount *account);
char *kassa_account_describe_gains (KassaBook *book, const KassaAccount *account);
