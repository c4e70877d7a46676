#pragma once

#include "store/people/kassa-people.h"

/* Settling up with a transfer between two accounts of the book, so that the payment is entered once. */

/* Takes a transfer of the same accounts and amount within a week that settles nothing yet, and otherwise adds
 * one. */
gboolean kassa_debt_settle_by_transfer (KassaTransaction *transaction, const KassaDebt *payment,
                                        const char *from_account, const char *to_account, GError **error);
