#pragma once

#include "store/accounts/kassa-accounts.h"
#include <adwaita.h>

/* Sums up a loan, an investment or an asset above its bookings. It hides for other accounts. */
#define KASSA_TYPE_ACCOUNT_BAR (kassa_account_bar_get_type ())
G_DECLARE_FINAL_TYPE (KassaAccountBar, kassa_account_bar, KASSA, ACCOUNT_BAR, AdwBin)

/* `account` may be NULL. */
void kassa_account_bar_show (KassaAccountBar *self, KassaBook *book, const KassaAccount *account);
