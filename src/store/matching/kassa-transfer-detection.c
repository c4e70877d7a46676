#include "store/matching/kassa-transfer-detection.h"

#include "model/kassa-account-number.h"
#include "model/kassa-text.h"
#include "store/matching/kassa-match-side.h"

/* A shorter number turns up in references by chance. */
#define MIN_MENTIONED_LENGTH 12
#define CARD_DIGITS_SHOWN 4

#define CARDS                                                                                                \
  "kreditkarten?|credit ?card|crcard|cr card|crd|visa( card)?|master ?card|amex|american express|barclaycard"

typedef enum
{
  WORDS_WITHDRAWAL,
  WORDS_FEE,
  WORDS_PAYOFF,  /* on the paying account */
  WORDS_PAYMENT, /* on the card's */
  WORDS_TRANSFER,
  N_WORDS,
} Words;

static gboolean
has_keyword (const KassaTransferEvidence *self, Words words)
{
  static const char *const patterns[N_WORDS] = {
    [WORDS_WITHDRAWAL] =
        "\\b(atm|bankomat|gea|gaa|ga nr|saque|cajero)\\b|cash (withdrawal|machine)|geldautomat|"
        "bar(geld)?(auszahlung|abhebung|bezug)|retrait (dab|gab|distributeur|especes|carte|cb)|"
        "geldmaat|geldopname|retirada de efectivo|prelievo|kontantuttag|levantamento|wyp.{1,2}ata . bankoma",
    [WORDS_FEE] = "\\bfees?\\b|surcharge|gebue?hr|entgelt|\\bfrais\\b|comm?iss?ion|\\bkosten\\b",
    [WORDS_PAYOFF] =
        "\\b(" CARDS ")[ -]?(\\w+ )?(abrechnung|ausgleich|bill|e-?pay|auto ?pay|pmt|pymt)|"
        "(credit ?card|amex|american express) payment|(abrechnung|ausgleich|incasso) (" CARDS ")\\b|"
        "payment to .*card ending|^(amex|american express|barclaycard)\\b|debit differe|liquidacion tarjeta",
    [WORDS_PAYMENT] =
        "\\b(payment|pymt|autopay|zahlung|einzahlung|lastschrift|paiement|pago|incasso)\\b|ausgleich|einzug",
    [WORDS_TRANSFER] =
        "\\b(transfer|xfer|tfr|virement|vir|traspaso|giroconto)\\b|umbuchung|ue?bertrag|overboeking|overf.{1,2}r",
  };
  static GRegex *regexes[N_WORDS];

  if (g_once_init_enter_pointer (&regexes[words]))
    g_once_init_leave_pointer (
        &regexes[words], g_regex_new (patterns[words], G_REGEX_NO_AUTO_CAPTURE | G_REGEX_OPTIMIZE, 0, NULL));

  g_autofree char *folded = kassa_text_fold_for_search (self->text);
  return g_regex_match (regexes[words], folded, 0, NULL);
}

/* Machines give out no coins. */
static gboolean
is_withdrawal (const KassaTransferEvidence *self)
{
  return self->amount < 0 && self->account->kind != KASSA_ACCOUNT_CASH
         && (self->is_cash
             || (self->amount % kassa_amount_get_unit (self->account->currency) == 0
                 && has_keyword (self, WORDS_WITHDRAWAL)))
         && !has_keyword (self, WORDS_FEE);
}

static gboolean
is_payoff (const KassaTransferEvidence *self)
{
  return self->amount < 0 && self->account->kind != KASSA_ACCOUNT_CARD && has_keyword (self, WORDS_PAYOFF)
         && !has_keyword (self, WORDS_FEE);
}

static gboolean
is_name_of (const char *name, const KassaAccount *account)
{
  g_autofree char *ours = kassa_text_fold (name), *theirs = kassa_text_fold (account->name);

  return g_str_equal (ours, theirs);
}

/* `text` is that of the evidence, as kassa_number_compact() gives it. */
static gboolean
has_number_of (const KassaTransferEvidence *self, const char *text, const KassaAccount *account)
{
  if (self->named)
    return is_name_of (self->named, account);
  if (!account->number)
    return FALSE;

  g_autofree char *number = kassa_number_compact (account->number);
  return (strlen (number) >= MIN_MENTIONED_LENGTH && strstr (text, number))
         || (self->number && kassa_number_equal (self->number, number));
}

/* The best of a kind: a card whose last digits are in the text, then one of the same owner. NULL for a tie.
 */
static const KassaAccount *
choose_account (const KassaTransferEvidence *self, GPtrArray *accounts, KassaAccountKind kind)
{
  const KassaAccount *best = NULL;
  int best_rating = 0;

  for (guint i = 0; i < accounts->len; i++)
    {
      const KassaAccount *account = accounts->pdata[i];
      gsize length = account->number ? strlen (account->number) : 0;

      if (account->kind != kind || account->archived || account->currency != self->account->currency)
        continue;

      int rating = 1 + g_str_equal (account->owner.text, self->account->owner.text)
                   + 2
                         * (self->text && length >= CARD_DIGITS_SHOWN
                            && strstr (self->text, account->number + length - CARD_DIGITS_SHOWN));
      if (rating >= best_rating)
        best = rating > best_rating ? account : NULL;
      best_rating = MAX (best_rating, rating);
    }
  return best;
}

const KassaAccount *
kassa_transfer_evidence_find_peer (const KassaTransferEvidence *self, GPtrArray *accounts)
{
  g_autofree char *text = kassa_number_compact (self->text);
  const KassaAccount *peer;

  for (guint i = 0; i < accounts->len; i++)
    if ((peer = accounts->pdata[i]) != self->account && peer->currency == self->account->currency
        && has_number_of (self, text, peer))
      return peer;
  if ((peer = choose_account (self, accounts, KASSA_ACCOUNT_CASH)) && is_withdrawal (self))
    return peer;
  return (peer = choose_account (self, accounts, KASSA_ACCOUNT_CARD)) && is_payoff (self) ? peer : NULL;
}

static gboolean
points_to (const KassaTransferEvidence *self, const KassaAccount *account)
{
  g_autofree char *text = kassa_number_compact (self->text);

  return has_number_of (self, text, account) || (self->payee && is_name_of (self->payee, account));
}

gboolean
kassa_transfer_evidence_identify (const KassaTransferEvidence *self, const KassaAccount *account)
{
  g_autofree char *text = kassa_number_compact (self->text);

  return has_number_of (self, text, account);
}

static gboolean
rules_out (const KassaTransferEvidence *self, const KassaAccount *account)
{
  return self->named || (kassa_number_is_iban (self->number) && kassa_number_is_iban (account->number));
}

static gboolean
mentions_account (const KassaTransferEvidence *self, const KassaAccount *account)
{
  g_autofree char *text = kassa_match_fold_words (self->text, ' '),
                  *name = kassa_match_fold_words (account->name, ' ');
  g_autofree char *padded_text = g_strconcat (" ", text, " ", NULL),
                  *padded_name = g_strconcat (" ", name, " ", NULL);

  return *name != '\0' && strstr (padded_text, padded_name);
}

static gboolean
suggests_transfer (const KassaTransferEvidence *self, const KassaAccount *account)
{
  return has_keyword (self, WORDS_TRANSFER) || mentions_account (self, account);
}

gboolean
kassa_transfer_evidence_fit_peer (const KassaTransferEvidence *self, const KassaAccount *peer)
{
  return points_to (self, peer)
         || (!rules_out (self, peer)
             && (suggests_transfer (self, peer)
                 || (peer->kind == KASSA_ACCOUNT_CASH && is_withdrawal (self))))
         || (peer->kind == KASSA_ACCOUNT_CARD && is_payoff (self))
         || (self->account->kind == KASSA_ACCOUNT_CARD && self->amount > 0
             && has_keyword (self, WORDS_PAYMENT));
}

gboolean
kassa_transfer_evidence_are_plausible (const KassaTransferEvidence *a, const KassaTransferEvidence *b)
{
  g_autofree char *first = kassa_text_fold (a->payee), *second = kassa_text_fold (b->payee);

  return a->account->currency == b->account->currency && !rules_out (a, b->account)
         && !rules_out (b, a->account)
         && (suggests_transfer (a, b->account) || suggests_transfer (b, a->account)
             || g_str_equal (first, second) || a->account->kind == KASSA_ACCOUNT_SAVINGS
             || b->account->kind == KASSA_ACCOUNT_SAVINGS
             || a->amount % (100 * kassa_amount_get_unit (a->account->currency)) == 0);
}

gboolean
kassa_transfer_evidence_agree (const KassaTransferEvidence *a, const KassaTransferEvidence *b)
{
  const KassaTransferEvidence *from = a->amount < 0 ? a : b, *to = from == a ? b : a;

  if (a->account == b->account || a->account->currency != b->account->currency)
    return FALSE;
  if (points_to (a, b->account))
    return TRUE;
  if (!a->named && points_to (b, a->account))
    return !rules_out (a, b->account);
  if (to->account->kind == KASSA_ACCOUNT_CASH && is_withdrawal (from))
    return TRUE;
  /* A card is paid through its issuer's IBAN. */
  if (to->account->kind == KASSA_ACCOUNT_CARD && from->account->kind != KASSA_ACCOUNT_CARD && !a->named
      && (is_payoff (from) || has_keyword (to, WORDS_PAYMENT)))
    return TRUE;
  return !rules_out (a, b->account) && !rules_out (b, a->account) && suggests_transfer (a, b->account)
         && suggests_transfer (b, a->account);
}
