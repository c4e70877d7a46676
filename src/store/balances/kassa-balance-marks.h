#pragma once

#include "store/balances/kassa-observations.h"

/* An observation includes the bookings dated before it, whenever they arrive. The exception is a change that
 * a person makes knowing of it, which moves the balance. Such a side is marked with the observation's ID, and
 * the amount that the observation did include becomes a record of type "held_amount". */

/* The observation that the balance of `account` follows from, valid until the next write; or NULL. */
const KassaObservation *kassa_balance_get_anchor (KassaTransaction *transaction, const char *account);

/* Gives the booking `to` the held amounts that `from` has in the accounts of `fields`. */
gboolean kassa_balance_reassign_held_amounts (KassaTransaction *transaction, const char *from, const char *to,
                                              JsonObject *fields, GError **error);

/* Call it before a person's change to a booking. `old` is NULL for a new one. It adds the marks to `changes`,
 * which is NULL for a delete. */
gboolean kassa_balance_mark_change (KassaTransaction *transaction, const char *id, const KassaRecord *old,
                                    JsonObject *changes, GError **error);
