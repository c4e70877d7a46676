#include "model/kassa-account-rules.h"

static const char *const kind_names[] = { "bank", "cash", "card", "savings", "loan", "investment", "asset" };

const char *
kassa_account_kind_to_string (KassaAccountKind kind)
{
  return kind_names[kind];
}

KassaAccountKind
kassa_account_kind_from_string (const char *text)
{
  for (KassaAccountKind kind = 0; text && kind < G_N_ELEMENTS (kind_names); kind++)
    if (g_ascii_strcasecmp (kind_names[kind], text) == 0)
      return kind;
  return KASSA_ACCOUNT_BANK;
}

gboolean
kassa_account_kind_is_debt (KassaAccountKind kind)
{
  return kind == KASSA_ACCOUNT_CARD || kind == KASSA_ACCOUNT_LOAN;
}

gboolean
kassa_account_kind_is_valued (KassaAccountKind kind)
{
  return kind == KASSA_ACCOUNT_INVESTMENT || kind == KASSA_ACCOUNT_ASSET;
}

gboolean
kassa_account_kind_starts_off_budget (KassaAccountKind kind)
{
  return kind == KASSA_ACCOUNT_LOAN || kassa_account_kind_is_valued (kind);
}

KassaAmount
kassa_account_read_balance (KassaAccountKind kind, KassaAmount amount, const char *text)
{
  return kassa_account_kind_is_debt (kind) && amount > 0 && text[strspn (text, " ")] != '+' ? -amount
                                                                                            : amount;
}

KassaTransferTerms
kassa_transfer_get_terms (const KassaCurrency *from, gboolean from_off_budget, const KassaCurrency *to,
                          gboolean to_off_budget)
{
  return (KassaTransferTerms){ from == to, !from_off_budget != !to_off_budget };
}
