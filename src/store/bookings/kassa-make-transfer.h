#pragma once

#include "store/book/kassa-transaction.h"

/* Turns a plain booking into a transfer with `account`, whose side the matcher may then find. `category`,
 * which may be NULL, is for a booking without one whose money leaves or enters the budget. `made` is FALSE
 * for what cannot be a transfer: a booking that is split, shared by a person or one already, or an account in
 * another currency. */
gboolean kassa_make_transfer (KassaTransaction *transaction, const char *booking, const char *account,
                              const char *category, gboolean *made, GError **error);
