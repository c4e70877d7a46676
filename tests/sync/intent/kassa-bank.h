#pragma once

#include "kassa-true-month.h"

/* The statements that the banks give of a true month. */

typedef enum
{
  STATEMENT_CSV,
  STATEMENT_CSV_WITH_BALANCES,
  STATEMENT_OFX, /* with IDs and a closing balance */
  N_STATEMENT_FORMATS,
} StatementFormat;

/* The date of a day of the month, as YYYYMMDD. */
gint32 bank_get_date (int day);
/* NULL for an account that has none. */
const char *bank_get_iban (int account);
/* The name that the payment has in the statement of `account`. */
const char *bank_get_counterparty (const Payment *payment, int account);
/* The lines from `first_day` to `last_day`; NULL if there are none. */
GBytes *bank_write_statement (const TrueMonth *month, int account, int first_day, int last_day,
                              StatementFormat format);
