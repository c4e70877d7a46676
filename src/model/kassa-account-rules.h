#pragma once

#include "model/kassa-amount.h"

typedef enum
{
  KASSA_ACCOUNT_BANK,
  KASSA_ACCOUNT_CASH,
  KASSA_ACCOUNT_CARD,
  KASSA_ACCOUNT_SAVINGS,
  KASSA_ACCOUNT_LOAN,
  KASSA_ACCOUNT_INVESTMENT,
  KASSA_ACCOUNT_ASSET,
} KassaAccountKind;

const char *kassa_account_kind_to_string (KassaAccountKind kind);
/* What is not a known kind is a bank account. */
KassaAccountKind kassa_account_kind_from_string (const char *text);
gboolean kassa_account_kind_is_debt (KassaAccountKind kind);
/* Whether its balance is a market value, as that of an investment or an asset is. */
gboolean kassa_account_kind_is_valued (KassaAccountKind kind);
gboolean kassa_account_kind_starts_off_budget (KassaAccountKind kind);
/* The balance that a person means by `amount`, which they typed as `text`. Banks show what is owed on a card
 * or loan without a sign, so there only a leading "+" makes it a credit. */
KassaAmount kassa_account_read_balance (KassaAccountKind kind, KassaAmount amount, const char *text);

/* What a transfer between two accounts is like. */
typedef struct
{
  gboolean has_one_currency; /* and so delivers the amount that it takes */
  gboolean takes_category;   /* because it moves money into or out of the budget */
} KassaTransferTerms;

KassaTransferTerms kassa_transfer_get_terms (const KassaCurrency *from, gboolean from_off_budget,
                                             const KassaCurrency *to, gboolean to_off_budget);
