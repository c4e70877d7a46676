#pragma once

#include "model/kassa-amount.h"
#include "model/kassa-id.h"

#define KASSA_MAX_WEIGHT 1000000

/* One person's part of an amount, with the amount's sign. */
typedef struct
{
  KassaId person;
  gint64 weight; /* 0 where the amount was given exactly */
  KassaAmount amount;
} KassaShare;

typedef struct
{
  guint from, to; /* indexes into the balances */
  KassaAmount amount;
} KassaPayment;

/* Divides `total` by the weights, of which one at least is positive, so that the parts add up. The cents that
 * are left go to the largest remainders, and among equal ones to the first. */
void kassa_shares_divide (KassaShare *shares, guint n_shares, KassaAmount total);
/* The KassaPayment that bring balances, which sum to zero and are positive for those who are owed, to zero.
 * They are the fewest possible for up to 16 people with a balance, and fewer than the people beyond that. */
GArray *kassa_shares_settle (const KassaAmount *balances, guint n_balances);
