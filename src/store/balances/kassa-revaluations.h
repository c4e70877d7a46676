#pragma once

#include "store/balances/kassa-observations.h"

/* Dated changes of a balance that no booking makes. They are derived with the opening balance, which includes
 * them all, so the balance on a day is that by the bookings less the revaluations after the day. */

typedef enum
{
  KASSA_REVALUATION_INITIAL, /* the first value of an empty account, which counts as paid in */
  KASSA_REVALUATION_GAIN,
  KASSA_REVALUATION_CORRECTION, /* of a debt, by the lender's balance */
  KASSA_REVALUATION_INTEREST,
} KassaRevaluationKind;

typedef struct
{
  KassaDate date;
  KassaRevaluationKind kind;
  KassaAmount amount;
} KassaRevaluation;

/* A booking that pays into a loan with terms. */
typedef struct
{
  KassaDate date;
  KassaKey booking;
  KassaAmount amount, interest;
  KassaId category; /* for the interest; empty if the lender's own booking is what reports count */
} KassaLoanPayment;

/* All that follows from one account's observations. */
typedef struct
{
  KassaAmount opening;
  KassaDate confirmed;
  gboolean has_loan_terms;
  GArray *discrepancies; /* KassaDiscrepancy */
  GArray *revaluations;  /* KassaRevaluation */
  GArray *payments;      /* KassaLoanPayment */
} KassaBalanceResult;

/* Replaces the account's rows in `revaluations` and `loan_payments`. */
void kassa_revaluations_store (KassaDb *db, const char *account, const KassaBalanceResult *result);
/* The sum of those that are dated after `date`. */
KassaAmount kassa_revaluations_sum_after (GArray *revaluations, KassaDate date);
