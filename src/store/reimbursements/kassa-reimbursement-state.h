#pragma once

#include "model/kassa-booking.h"
#include "model/kassa-reimbursement.h"
#include "store/book/kassa-record.h"

/* The book stores which expenses are reimbursable and which bookings repay them. The amounts are derived, so
 * they follow later edits, deletes and joins of those bookings. */

typedef struct
{
  KassaReimbursable amounts;
  KassaRecord *booking; /* the one that counts, after joins */
  KassaRecord *mark;
} KassaMarkedExpense;

typedef struct
{
  KassaRepayment amounts;
  KassaRecord *booking;
} KassaLinkedRepayment;

typedef struct
{
  GHashTable *expenses;   /* the booking's ID → KassaMarkedExpense */
  GHashTable *repayments; /* the booking's ID → KassaLinkedRepayment */
  GArray *links;          /* KassaRepaymentLink to the `amounts` of those, oldest repayment first */
} KassaReimbursementState;

KassaReimbursementState *kassa_reimbursement_state_load (KassaDb *db);
void kassa_reimbursement_state_free (KassaReimbursementState *self);

/* The amount without transfer parts; 0 for a transfer. */
KassaAmount kassa_reimbursement_get_booking_amount (const KassaRecord *booking);
const KassaCurrency *kassa_reimbursement_get_booking_currency (KassaDb *db, const KassaRecord *booking);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaReimbursementState, kassa_reimbursement_state_free)
