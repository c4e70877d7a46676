#pragma once

#include "store/accounts/kassa-accounts.h"

/* Moves an account, with all that belongs to it, to `scope`. It cannot be undone, only reversed. */
gboolean kassa_account_change_scope (KassaTransaction *transaction, const char *id, KassaScope scope,
                                     GError **error);
/* kassa_account_save() that also changes the scope of an existing account. */
gboolean kassa_account_save_with_scope (KassaTransaction *transaction, KassaAccountDraft *draft,
                                        GError **error);
/* Makes a private payee, tag, category or rule the household's. */
gboolean kassa_record_share (KassaTransaction *transaction, KassaRecordType type, const char *id,
                             GError **error);
/* Removes all private records from this copy, which then has not synced that scope yet. */
void kassa_private_records_erase (KassaTransaction *transaction);
