#pragma once

#include "formats/common/kassa-statement.h"

#define KASSA_MAX_FILE_ACCOUNTS 1000

/* A bank's file may hold many statements of one account, such as one a day. Its reader adds an account for
 * each, and this makes one of those with the same number and currency. It also applies the corrections among
 * their lines. */
gboolean kassa_statement_join_accounts (KassaStatement *self, GError **error);
