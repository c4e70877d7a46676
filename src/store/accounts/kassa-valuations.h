#pragma once

#include "store/accounts/kassa-accounts.h"

/* Dated values of investments and assets, and dated balances of loans. A valuation changes the balance from
 * its day on, and includes all bookings before that day, whenever they are entered. */

/* A balance that a person or a statement gave. The ID is that of a record of type KASSA_RECORD_BALANCE. */
typedef struct
{
  KassaId id;
  KassaDate date;
  KassaAmount amount;
  KassaAmount change; /* the gain, or the correction of a debt */
  const KassaCurrency *currency;
} KassaValuation;

/* Whether the account is a loan, an investment, an asset or off budget. */
gboolean kassa_account_takes_valuations (const KassaAccount *self);
gboolean kassa_valuation_add (KassaTransaction *transaction, const char *account, KassaAmount value,
                              KassaDate date, GError **error);
/* For a person's change to today's balance of an existing account. It is a valuation where that fits, and
 * otherwise kassa_account_confirm_balance(). */
gboolean kassa_account_change_balance (KassaTransaction *transaction, const char *id, KassaAmount balance,
                                       GError **error);
/* KassaValuation, newest first. */
GPtrArray *kassa_valuations_load (KassaDb *db, const KassaAccount *account);
GListModel *kassa_valuation_list_new (KassaBook *book, const char *account);

/* A gain is what valuations add to an account that is no debt. In an investment or asset, so is a booking
 * that has a category and is no transfer, such as a dividend or a fee. The array has KassaRevaluation. */
GArray *kassa_gains_load (KassaDb *db, const KassaAccount *account);
KassaAmount kassa_gains_sum_until (GArray *gains, KassaDate date);
/* Up to today. */
KassaAmount kassa_book_sum_gains (KassaBook *book, const KassaAccount *account);
