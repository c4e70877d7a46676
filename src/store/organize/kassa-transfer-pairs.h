#pragma once

#include "store/book/kassa-transaction.h"

/* A transfer between the scopes is a pair of bookings, and is one booking again once both accounts are in one
 * scope. The two records sync separately, so each pull checks the pairs of the bookings that it has changed.
 */

/* Joins the booking `id` with the counterpart that it links to, if both are in one scope. */
gboolean kassa_transfer_pairs_join (KassaTransaction *transaction, const char *id, GError **error);
