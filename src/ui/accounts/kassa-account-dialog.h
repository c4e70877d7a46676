#pragma once

#include "store/accounts/kassa-accounts.h"
#include "ui/widgets/kassa-context.h"

/* An account’s dated values with its gain, or a loan’s plan with the lender’s balances. */
#define KASSA_TYPE_ACCOUNT_DIALOG (kassa_account_dialog_get_type ())
G_DECLARE_FINAL_TYPE (KassaAccountDialog, kassa_account_dialog, KASSA, ACCOUNT_DIALOG, AdwDialog)

void kassa_account_dialog_open (KassaContext *context, const KassaAccount *account);
