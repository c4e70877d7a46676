#pragma once

#include "model/kassa-amount.h"
#include "model/kassa-json.h"

/* An expense that is expected back is no spending, and its repayment is no income. */

typedef struct
{
  KassaAmount total;    /* the expense, positive */
  KassaAmount expected; /* at most `total` */
  gboolean written_off; /* nothing beyond `repaid` is expected any more */
  KassaAmount repaid;   /* a result; at most `total` */
} KassaReimbursable;

typedef struct
{
  KassaAmount total;     /* the incoming amount, positive */
  KassaAmount allocated; /* a result; at most `total` */
} KassaRepayment;

typedef struct
{
  KassaReimbursable *expense;
  KassaRepayment *repayment;
  KassaAmount amount; /* a result */
} KassaRepaymentLink;

/* Allocates repayments to expenses in the order of `links`: first up to what is expected, and what then
 * remains up to the whole expense. The results must start at 0. */
void kassa_repayments_allocate (KassaRepaymentLink *links, guint link_count);
KassaAmount kassa_reimbursable_get_outstanding (const KassaReimbursable *self);
/* The part of the expense that does not count as spending. */
KassaAmount kassa_reimbursable_get_excluded (const KassaReimbursable *self);

/* These return new values for the "splits" and "shares" of a booking's `money`, with `excluded` taken out of
 * them in proportion. `excluded` has the booking's sign. Transfer parts stay whole. */
JsonArray *kassa_money_reduce_parts (JsonObject *money, KassaAmount excluded);
/* NULL if `money` has no shares. */
JsonArray *kassa_money_reduce_shares (JsonObject *money, KassaAmount excluded);
