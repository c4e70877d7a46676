#pragma once

#include "store/book/kassa-transaction.h"

/* A private expense with shares is published as a household booking without an account. Only the private
 * booking knows of the pair. */

/* The ID of the household booking that publishes the private booking `id`. */
KassaId kassa_published_expense_get_id (const char *id);
/* The fields that a private booking publishes, or NULL if it has no shares. */
JsonObject *kassa_published_expense_build (KassaDb *db, JsonObject *fields);
/* Whether `published`, which may be NULL, has the date and the money that the private `fields` publish. */
gboolean kassa_published_expense_matches (KassaDb *db, JsonObject *fields, const KassaRecord *published);
/* The changes after which the private `fields` agree with `published`, which may be NULL. They remove the
 * shares if `published` is deleted or no longer an expense of the same payer. */
JsonObject *kassa_published_expense_build_adoption (JsonObject *fields, const KassaRecord *published);
/* For the write path. Passes on what `fields` changes in the published expense. */
gboolean kassa_published_expense_update (KassaTransaction *transaction, const KassaRecord *record,
                                         JsonObject *fields, gboolean deleted, GError **error);
/* Fails if a published expense of the private `account` does not match its booking. */
gboolean kassa_published_expenses_check_account (KassaDb *db, const char *account, GError **error);
/* Deletes `published`. A note that a member has given it becomes a conflict on `expense`. */
gboolean kassa_published_expense_withdraw (KassaTransaction *transaction, const KassaRecord *expense,
                                           const KassaRecord *published, GError **error);
