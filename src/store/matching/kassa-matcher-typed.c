/* The matcher's pass for a typed or scheduled booking and another of the same amount. */

#include "store/matching/kassa-match-names.h"
#include "store/matching/kassa-matcher-private.h"

/* From this many major units on, two unrelated payments of one amount in one week are rare. */
#define LARGE_AMOUNT_UNITS 500
/* A posted bill can be paid this late. Anything more could be the next of a weekly one. */
#define POSTED_DAYS 6
/* Banks book most payments within this time. */
#define USUAL_POSTING_DAYS 3
/* Below this many major units, a household often pays one price again within days. */
#define SMALL_AMOUNT_UNITS 10
/* More than any gap costs, and less than a tier. */
#define REPEAT_PENALTY 40

static gboolean
is_either_typed (const KassaMatchSide *subject, const KassaMatchSide *candidate)
{
  return (!subject->linked || !candidate->linked) && candidate->booking;
}

/* Whether the account has the amount in further payments around that day. */
static gboolean
is_recurring (KassaMatcher *self, const KassaMatchSide *typed, const KassaMatchSide *line)
{
  guint count = kassa_db_get_int (
      self->db,
      "SELECT count (*) FROM postings WHERE day BETWEEN ? AND ? AND account = ? AND amount = ? AND booking NOT IN (?, ?)",
      DB_INT (kassa_date_add_days (typed->day, -KASSA_MATCH_DOUBT_DAYS)),
      DB_INT (kassa_date_add_days (typed->day, KASSA_MATCH_DOUBT_DAYS)), DB_INT (typed->account),
      DB_INT (typed->amount), DB_INT (typed->booking), DB_INT (line->booking));

  return count + kassa_matcher_count_unstored (self, typed, line) > 0;
}

/* The amount's magnitude in hundredths of a major unit, or in minor units if these are coarser. */
static KassaAmount
get_cents (KassaMatcher *self, const KassaMatchSide *side)
{
  const KassaAccount *account = kassa_matcher_get_account (self, side->account);

  return ABS (side->amount) / MAX ((account ? kassa_amount_get_unit (account->currency) : 1) / 100, 1);
}

/* Prices cluster at whole amounts and just below them, and most of all at multiples of five. For the former
 * it is enough that a statement covers the days on which the booking's own line would have come. */
static gboolean
is_distinctive (KassaMatcher *self, const KassaMatchSide *typed, const KassaMatchSide *line, int gap)
{
  KassaAmount amount = get_cents (self, typed), cents = amount % 100;
  gboolean is_common = (cents == 0 || cents == 50 || cents == 90 || cents == 95 || cents == 99)
                       && amount < LARGE_AMOUNT_UNITS * (KassaAmount) 100;

  if (is_common
      && ((amount + 10) % 500 <= 10 || gap < 0
          || !kassa_matcher_has_line_after (self, typed->account,
                                            kassa_date_add_days (typed->day, USUAL_POSTING_DAYS - 1))))
    return FALSE;
  return !is_recurring (self, typed, line);
}

static gboolean
were_paired_in_run (KassaMatcher *self, KassaKey typed_payee, KassaKey line_payee)
{
  return self->paired_payees
         && g_hash_table_contains (self->paired_payees, &(KassaKey){ typed_payee ^ line_payee });
}

static gboolean
set_rating (KassaPair *pair, gboolean proven, int tier, int gap)
{
  pair->kind = KASSA_PAIR_TYPED;
  pair->proven = proven;
  /* A payment is more often typed before the bank books it than after. */
  pair->score = KASSA_TIER (tier) - 2 * ABS (gap) - (gap < 0) * (2 * USUAL_POSTING_DAYS - 1);
  return TRUE;
}

static KassaNameEvidence
compare_names (KassaMatcher *self, KassaMatchSide *typed, KassaMatchSide *other)
{
  if (typed->peer && other->peer)
    return typed->peer == other->peer ? KASSA_NAMES_AGREE : KASSA_NAMES_DISTINCT;
  if (typed->peer && kassa_matcher_line_excludes (self, other, typed->peer))
    return KASSA_NAMES_DISTINCT;

  KassaNameEvidence names = kassa_match_compare_names (self->db, typed, other);
  if (names == KASSA_NAMES_DIFFER
      && were_paired_in_run (self, kassa_match_side_get_facts (typed, self->db)->payee_key,
                             kassa_match_side_get_facts (other, self->db)->payee_key))
    return KASSA_NAMES_AGREE;
  if (!typed->peer || names == KASSA_NAMES_AGREE)
    return names;
  if (kassa_matcher_line_points_to (self, other, typed->peer))
    return KASSA_NAMES_AGREE;
  return kassa_match_is_purchase (self->db, other) ? KASSA_NAMES_DIFFER : KASSA_NAMES_UNKNOWN;
}

/* Whether another typed booking has the same day, account and amount, and a lower key. */
static gboolean
is_repeat (KassaMatcher *self, const KassaMatchSide *typed)
{
  return typed->booking
         && kassa_db_get_int (
             self->db,
             "SELECT 1 FROM postings CROSS JOIN records ON key = booking WHERE day = ? AND account = ?"
             " AND amount = ? AND booking < ? AND substr (id, 15, 1) <> '5'",
             DB_INT (typed->day), DB_INT (typed->account), DB_INT (typed->amount), DB_INT (typed->booking));
}

static gboolean
rate_against_line (KassaMatcher *self, KassaPair *pair, KassaMatchSide *typed, KassaMatchSide *line)
{
  const KassaMatchFacts *facts = kassa_match_side_get_facts (typed, self->db);
  const KassaMatchFacts *line_facts = kassa_match_side_get_facts (line, self->db);
  /* A person types a card payment for the day of purchase, or soon after it. */
  gboolean fits_purchase = line_facts->purchase_date && !facts->scheduled
                           && ABS (kassa_date_days_between (typed->day, line_facts->purchase_date)) <= 1;
  int gap = fits_purchase
                ? typed->day != line_facts->purchase_date
                : kassa_date_days_between (typed->day, kassa_match_side_get_bank_date (line, self->db));
  int window = facts->window_days ? facts->window_days : facts->scheduled ? POSTED_DAYS : KASSA_MATCH_DAYS;
  KassaNameEvidence names = compare_names (self, typed, line);

  gboolean is_small = get_cents (self, typed) < SMALL_AMOUNT_UNITS * (KassaAmount) 100;

  if ((facts->scheduled && line_facts->has_occurrence) || ABS (gap) > KASSA_MATCH_DOUBT_DAYS)
    return FALSE;
  if (names == KASSA_NAMES_DISTINCT)
    return !typed->peer && ABS (gap) <= KASSA_MATCH_DAYS && is_distinctive (self, typed, line, gap)
           && set_rating (pair, FALSE, 0, gap);
  if (ABS (gap) > (names == KASSA_NAMES_AGREE ? window : KASSA_MATCH_DAYS))
    return ((names == KASSA_NAMES_AGREE && (gap > 0 || facts->scheduled))
            || (names != KASSA_NAMES_DIFFER && !is_small && !is_recurring (self, typed, line)))
           && set_rating (pair, FALSE, 0, gap);

  gboolean proven = names != KASSA_NAMES_DIFFER || is_distinctive (self, typed, line, gap);
  /* The line is older, and the booking's own line may be still to come. */
  if (gap < 0 && !facts->scheduled && !kassa_matcher_has_line_after (self, typed->account, typed->day))
    {
      if (gap < -1 && is_small && self->mode == KASSA_MATCH_SAVED)
        return FALSE;
      proven &= !is_recurring (self, typed, line);
    }
  /* A transfer cannot hold the category or shares that a person entered on the plain booking. */
  if (!typed->peer != !line->peer && (typed->peer ? line_facts : facts)->keeps_plain)
    proven = FALSE;
  /* A bank books equal payments to one payee in their order, so the oldest booking gets the line. */
  if (names == KASSA_NAMES_AGREE && is_small && !line_facts->purchase_date && gap >= 0
      && gap <= USUAL_POSTING_DAYS)
    gap = USUAL_POSTING_DAYS - gap;
  set_rating (pair, proven, names, gap);
  /* A possible duplicate comes last, because a line would close the question about it. */
  pair->score -= is_repeat (self, typed) ? REPEAT_PENALTY : 0;
  return TRUE;
}

/* Another app's book lists a transfer part in the other account too, and that file may have come first. */
static gboolean
is_imported_part_record (KassaMatcher *self, KassaMatchSide *part, KassaMatchSide *record)
{
  const KassaMatchFacts *facts = kassa_match_side_get_facts (record, self->db);

  return kassa_match_side_is_part (part, self->db) && kassa_match_side_get_facts (part, self->db)->imported
         && facts->imported && !facts->category && !facts->keeps_plain && !record->peer;
}

/* Two people can make the same purchase, so only a bill that both know to be one is proven. */
static gboolean
rate_both_typed (KassaMatcher *self, KassaPair *pair, KassaMatchSide *a, KassaMatchSide *b)
{
  const KassaMatchFacts *first = kassa_match_side_get_facts (a, self->db),
                        *second = kassa_match_side_get_facts (b, self->db);
  int gap = ABS (kassa_date_days_between (a->day, b->day));
  gboolean is_bill = first->scheduled || second->scheduled;

  if (gap > MAX (KASSA_MATCH_DAYS, first->window_days))
    return FALSE;

  KassaNameEvidence names = !a->peer != !b->peer ? KASSA_NAMES_UNKNOWN : compare_names (self, a, b);
  /* A transfer in another app's book is one that this book may have. */
  if (first->transfer_account || is_imported_part_record (self, a, b) || is_imported_part_record (self, b, a))
    return set_rating (pair, TRUE, names, gap);
  if (is_bill && !(first->has_occurrence && second->has_occurrence) && names == KASSA_NAMES_AGREE)
    return set_rating (pair, TRUE, names, gap);
  if (self->mode == KASSA_MATCH_SAVED || self->mode == KASSA_MATCH_UNSTORED || names < KASSA_NAMES_UNKNOWN)
    return FALSE;
  if (self->mode == KASSA_MATCH_MERGED && (names != KASSA_NAMES_AGREE || gap > 0))
    return FALSE;
  /* A small price that the account pays often is a habit, unless both have it on one day. */
  if (gap > 0 && get_cents (self, a) < SMALL_AMOUNT_UNITS * (KassaAmount) 100 && is_recurring (self, a, b))
    return FALSE;
  return gap <= ((is_bill || (a->peer && b->peer)) && !(first->scheduled && second->scheduled)
                     ? KASSA_MATCH_DAYS
                     : 1)
         && set_rating (pair, FALSE, names - 1, gap);
}

static gboolean
rate_sides (KassaMatcher *self, KassaPair *pair)
{
  KassaMatchSide *typed = pair->subject->linked ? pair->candidate : pair->subject;
  KassaMatchSide *other = typed == pair->subject ? pair->candidate : pair->subject;
  const KassaMatchFacts *facts = kassa_match_side_get_facts (typed, self->db);
  const KassaMatchFacts *other_facts = kassa_match_side_get_facts (other, self->db);

  /* An adjustment stands in for a booking that was missing. */
  if (facts->adjustment || other_facts->adjustment)
    return !facts->window_days
           && set_rating (pair, FALSE, 0, kassa_date_days_between (typed->day, other->day));
  if (other->linked && (other_facts->imported || facts->scheduled || (typed->peer && other->peer)))
    return rate_against_line (self, pair, typed, other);
  return rate_both_typed (self, pair, typed, other);
}

static gboolean
rate_typed (KassaMatcher *self, KassaPair *pair)
{
  if (!rate_sides (self, pair))
    return FALSE;

  const KassaMatchFacts *subject = kassa_match_side_get_facts (pair->subject, self->db);
  if (self->mode == KASSA_MATCH_MERGED)
    pair->proven = FALSE;
  /* Whoever saves a split does not have the lines of its parts' accounts in view. */
  if (self->mode != KASSA_MATCH_SAVED || subject->imported
      || kassa_match_side_is_part (pair->subject, self->db))
    return TRUE;

  gboolean is_doubt = pair->proven || subject->scheduled
                      || (pair->candidate->linked && !is_recurring (self, pair->subject, pair->candidate)
                          && compare_names (self, pair->subject, pair->candidate) >= KASSA_NAMES_UNKNOWN);
  pair->proven = FALSE;
  return is_doubt;
}

/* Returns the set of the payees of the pairs from `first` on, each pair as the XOR of its two keys. */
static GHashTable *
collect_paired_payees (KassaMatcher *self, guint first)
{
  GHashTable *payees = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);

  for (guint i = first; i < self->pairs->len; i++)
    {
      KassaPair *pair = &g_array_index (self->pairs, KassaPair, i);
      KassaKey a = kassa_match_side_get_facts (pair->subject, self->db)->payee_key;
      KassaKey b = kassa_match_side_get_facts (pair->candidate, self->db)->payee_key;

      if (a && b)
        g_hash_table_add (payees, g_memdup2 (&(KassaKey){ a ^ b }, sizeof (KassaKey)));
    }
  return payees;
}

void
kassa_matcher_pair_typed (KassaMatcher *self)
{
  guint first_pair = self->pairs->len, first_doubt = self->doubts->len;

  kassa_matcher_assign (
      self, kassa_matcher_list_pairs (self, FALSE, KASSA_MATCH_MAX_DAYS, is_either_typed, rate_typed));
  if (self->doubts->len == first_doubt || self->pairs->len == first_pair)
    return;

  /* The pairs that are proven show which names are one payee, which can settle a doubt. */
  g_autoptr (GHashTable) payees = self->paired_payees = collect_paired_payees (self, first_pair);
  g_array_set_size (self->doubts, first_doubt);
  kassa_matcher_assign (
      self, kassa_matcher_list_pairs (self, FALSE, KASSA_MATCH_MAX_DAYS, is_either_typed, rate_typed));
  self->paired_payees = NULL;
}
