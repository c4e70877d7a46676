#pragma once

#include "model/loans/kassa-loan.h"
#include "store/book/kassa-record.h"

/* A record of type KASSA_RECORD_LOAN_TERMS. */
typedef struct
{
  KassaId id;
  KassaLoanTerms values;
  int due_day;      /* 0 if it is inferred from the payments */
  KassaId category; /* for the interest */
} KassaStoredTerms;

/* The KassaStoredTerms of a loan and its aliases, oldest first. It is empty for another kind of account. */
GArray *kassa_loan_terms_load (KassaDb *db, const char *account);
/* The KassaLoanTerms of `stored`, in the same order. */
GArray *kassa_loan_terms_list_values (GArray *stored);
