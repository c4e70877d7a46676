#pragma once

#include "store/book/kassa-transaction.h"

/* A person's changes to bookings. Unlike the plain functions of a transaction, these move a confirmed
 * balance, take joined bookings along and look for duplicates. They may add to `fields` and `changes`. */

gboolean kassa_booking_create (KassaTransaction *transaction, const char *id, JsonObject *fields,
                               GError **error);
/* `seen` is as for kassa_transaction_edit(). */
gboolean kassa_booking_edit (KassaTransaction *transaction, const char *id, JsonObject *changes,
                             JsonObject *seen, GError **error);
gboolean kassa_booking_delete (KassaTransaction *transaction, const char *id, GError **error);
gboolean kassa_booking_restore (KassaTransaction *transaction, const char *id, GError **error);
