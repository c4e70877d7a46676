#pragma once

#include "model/kassa-booking.h"
#include "store/book/kassa-transaction.h"
#include "store/bookings/kassa-postings.h"

/* Comparing an account with the balance that its bank gives for the end of a day. */
typedef struct
{
  KassaId account;
  KassaDate date;
  KassaAmount balance;
} KassaBankBalance;

/* The opening balance and the cleared bookings up to the day. The bank's balance less this is the difference.
 */
KassaAmount kassa_reconcile_get_cleared (KassaDb *db, const KassaBankBalance *bank);
/* The IDs of bookings that are not reconciled and whose cleared marks, if all were flipped, would leave no
 * difference: one, two, or all that are not cleared. Empty if there are none such. */
GStrv kassa_reconcile_explain (KassaDb *db, const KassaBankBalance *bank);
/* Marks a booking's side in one account. Taking away a reconciled mark needs `unlock`. */
gboolean kassa_reconcile_mark (KassaTransaction *transaction, const char *booking, const char *account,
                               KassaMark mark, gboolean unlock, GError **error);
/* Marks the cleared bookings up to the day as reconciled. A difference is an error, or a new booking. */
gboolean kassa_reconcile_finish (KassaTransaction *transaction, const KassaBankBalance *bank,
                                 gboolean book_difference, GError **error);
/* Marks the bookings' sides in `account`, or in any if that is empty, as cleared. Reconciled ones stay so. */
gboolean kassa_reconcile_clear (KassaTransaction *transaction, const char *const *bookings,
                                const char *account, GError **error);

/* Books a difference to the bank's balance. */
gboolean kassa_reconcile_add_adjustment (KassaTransaction *transaction, const char *id, const KassaSide *side,
                                         GError **error);

/* A KassaWriteFunc whose data is a KassaBankBalance: flips the marks that kassa_reconcile_explain() lists. */
gboolean kassa_reconcile_fix_marks (KassaTransaction *transaction, gpointer data, GError **error);
