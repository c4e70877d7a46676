#pragma once

#include "store/accounts/kassa-accounts.h"

#include <adwaita.h>

/* A row for choosing an account. Typing a letter goes to the next account that starts with it. */
#define KASSA_TYPE_ACCOUNT_ROW (kassa_account_row_get_type ())
G_DECLARE_FINAL_TYPE (KassaAccountRow, kassa_account_row, KASSA, ACCOUNT_ROW, AdwComboRow)

/* Call it first, with one KassaAccount or more. */
void kassa_account_row_set_accounts (KassaAccountRow *self, GPtrArray *accounts);
GPtrArray *kassa_account_row_get_accounts (KassaAccountRow *self);
const KassaAccount *kassa_account_row_get_account (KassaAccountRow *self);
/* Does nothing for an unknown ID. */
void kassa_account_row_select (KassaAccountRow *self, const char *id);
