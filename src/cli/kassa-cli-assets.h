#pragma once

#include "cli/kassa-cli.h"

/* The options of `account add` and `account edit` for a loan. Those that were not given are NULL. */
typedef struct
{
  const char *rate, *payment, *due_day, *category, *from;
} KassaEnteredTerms;

/* Does nothing if no option was given. The others keep the values that hold on the date. */
gboolean kassa_cli_enter_loan_terms (KassaTransaction *transaction, const char *account,
                                     const KassaEnteredTerms *entered, GError **error);
