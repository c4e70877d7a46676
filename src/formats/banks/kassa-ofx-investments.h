#pragma once

#include "formats/common/kassa-element.h"
#include "formats/common/kassa-statement.h"

/* The aggregates of an OFX investment statement that each describe one transaction. */
#define KASSA_OFX_INVESTMENT_NAMES                                                                           \
  "BUYDEBT", "BUYMF", "BUYOPT", "BUYOTHER", "BUYSTOCK", "CLOSUREOPT", "INCOME", "INVEXPENSE", "JRNLFUND",    \
      "JRNLSEC", "MARGININTEREST", "REINVEST", "RETOFCAP", "SELLDEBT", "SELLMF", "SELLOPT", "SELLOTHER",     \
      "SELLSTOCK", "SPLIT", "TRANSFER"

/* The element within `transaction` that has its INVTRAN, amount and currency. */
const KassaElement *kassa_ofx_investment_get_details (const KassaElement *transaction);
/* Reads an amount and rounds it to two decimals, because brokers write more. */
gboolean kassa_ofx_investment_read_amount (const char *text, guint line, KassaMilli *amount, GError **error);
/* Sets the `amount` of `line` to the cash that `transaction` moves. If that is not 0, it also sets the date,
 * text and payee, and sets `note` to the security's ID. */
gboolean kassa_ofx_investment_read (const KassaElement *transaction, KassaStatement *statement,
                                    KassaStatementLine *line, GError **error);
