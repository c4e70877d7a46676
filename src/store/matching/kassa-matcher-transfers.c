/* The matcher's pass for two plain bookings that are the sides of one transfer. */

#include "store/matching/kassa-matcher-private.h"
#include "store/matching/kassa-transfer-detection.h"

/* Without a clue in both texts, only sides this close are a doubt. */
#define DOUBT_DAYS 3

static gboolean
can_be_transfer (const KassaMatchSide *subject, const KassaMatchSide *candidate)
{
  return subject->may_transfer && candidate->may_transfer && subject->amount != 0
         && (subject->linked || candidate->linked || !subject->booking);
}

static KassaTransferEvidence
get_evidence (KassaMatcher *self, KassaMatchSide *side)
{
  const KassaMatchFacts *facts = kassa_match_side_get_facts (side, self->db);

  return (KassaTransferEvidence){ kassa_matcher_get_account (self, side->account),
                                  side->amount,
                                  facts->text ? facts->text : facts->payee,
                                  facts->payee,
                                  facts->payee_number,
                                  facts->transfer_account,
                                  facts->is_cash };
}

gboolean
kassa_matcher_line_points_to (KassaMatcher *self, KassaMatchSide *line, KassaKey account)
{
  KassaTransferEvidence evidence = get_evidence (self, line);
  const KassaAccount *peer = kassa_matcher_get_account (self, account);

  return evidence.account && peer && kassa_transfer_evidence_fit_peer (&evidence, peer);
}

gboolean
kassa_matcher_line_excludes (KassaMatcher *self, KassaMatchSide *line, KassaKey account)
{
  KassaTransferEvidence evidence = get_evidence (self, line);
  const KassaAccount *peer = kassa_matcher_get_account (self, account), *other;
  GHashTableIter iter;

  if (!evidence.account || !peer || kassa_transfer_evidence_identify (&evidence, peer))
    return FALSE;
  g_hash_table_iter_init (&iter, self->accounts);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &other))
    if (other != evidence.account && kassa_transfer_evidence_identify (&evidence, other))
      return TRUE;
  return FALSE;
}

static gboolean
rate_transfer (KassaMatcher *self, KassaPair *pair)
{
  KassaTransferEvidence subject = get_evidence (self, pair->subject),
                        candidate = get_evidence (self, pair->candidate);
  const KassaMatchFacts *a = kassa_match_side_get_facts (pair->subject, self->db);
  const KassaMatchFacts *b = kassa_match_side_get_facts (pair->candidate, self->db);
  int gap = ABS (kassa_date_days_between (pair->subject->day, pair->candidate->day));

  if (!subject.account || !candidate.account || subject.account->orphaned || candidate.account->orphaned
      || a->adjustment || b->adjustment || (self->mode == KASSA_MATCH_SAVED && !a->imported)
      || kassa_matcher_line_excludes (self, pair->subject, pair->candidate->account)
      || kassa_matcher_line_excludes (self, pair->candidate, pair->subject->account))
    return FALSE;

  gboolean agrees = kassa_transfer_evidence_agree (&subject, &candidate);
  pair->kind = KASSA_PAIR_TRANSFER;
  pair->proven = agrees && !a->keeps_plain && !b->keeps_plain && self->mode != KASSA_MATCH_MERGED;
  pair->score = KASSA_TIER (agrees) - gap;
  return agrees
         || (gap <= DOUBT_DAYS && pair->subject->linked && pair->candidate->linked
             && kassa_transfer_evidence_are_plausible (&subject, &candidate));
}

void
kassa_matcher_pair_transfers (KassaMatcher *self)
{
  kassa_matcher_assign (
      self, kassa_matcher_list_pairs (self, TRUE, KASSA_MATCH_DAYS, can_be_transfer, rate_transfer));
}
