#pragma once

#include "store/book/kassa-book.h"

/* Adds a rule that makes payments to `payee` transfers to `loan`, unless the book has one, and applies it to
 * the existing bookings. An empty `payee` does nothing. */
gboolean kassa_loan_rule_add (KassaTransaction *transaction, const char *loan, const char *payee,
                              GError **error);
