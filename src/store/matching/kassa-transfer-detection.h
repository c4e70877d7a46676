#pragma once

#include "store/accounts/kassa-accounts.h"

/* What a payment's words say about whether it moves money between two of the household's own accounts. */
typedef struct
{
  const KassaAccount *account;
  KassaAmount amount;
  const char *text;
  const char *payee;
  const char *number; /* the other party's */
  const char *named;  /* the other account, where a book names it */
  gboolean is_cash;   /* by the bank's code */
} KassaTransferEvidence;

/* The one of `accounts` (KassaAccount) that the money surely goes to or comes from, or NULL. */
const KassaAccount *kassa_transfer_evidence_find_peer (const KassaTransferEvidence *self,
                                                       GPtrArray *accounts);
/* Whether two opposite payments of about the same day are one transfer. */
gboolean kassa_transfer_evidence_agree (const KassaTransferEvidence *a, const KassaTransferEvidence *b);

/* The same where the words leave it open. */
gboolean kassa_transfer_evidence_are_plausible (const KassaTransferEvidence *a,
                                                const KassaTransferEvidence *b);
/* Whether the payment reads like one side of a transfer that is known to have `peer` as its other account. */
gboolean kassa_transfer_evidence_fit_peer (const KassaTransferEvidence *self, const KassaAccount *peer);

/* Whether the payment has the account's number, or another app's name for it. */
gboolean kassa_transfer_evidence_identify (const KassaTransferEvidence *self, const KassaAccount *account);
