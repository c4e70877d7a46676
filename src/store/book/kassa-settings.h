#pragma once

#include "store/book/kassa-book.h"

/* The book's own record, which all members share. */

KassaRecord *kassa_settings_load (KassaDb *db);
char *kassa_settings_dup_name (KassaDb *db);
/* The currency of budgets and totals. */
const KassaCurrency *kassa_settings_get_currency (KassaDb *db);
gboolean kassa_settings_edit (KassaTransaction *transaction, JsonObject *changes, GError **error);
gboolean kassa_settings_rename (KassaTransaction *transaction, const char *name, GError **error);
/* Creates a new book's record. */
gboolean kassa_settings_create (KassaTransaction *transaction, const char *name,
                                const KassaCurrency *currency, GError **error);
