/* The matcher's pass for one statement line that came in two files. */

#include "store/matching/kassa-bank-id.h"
#include "store/matching/kassa-match-names.h"
#include "store/matching/kassa-matcher-private.h"

/* A pending line can take this long to be booked under the same ID. */
#define SAME_ID_DAYS 10
/* Shorter IDs are often a counter that starts again in each file. */
#define MIN_UNIQUE_ID_LENGTH 6
/* One format can have the booking date where another has the value date. */
#define MAX_SHIFT_DAYS 3
/* Fewer amounts in common can be a household's habits, or a bank's fees. */
#define MIN_PROVING_AMOUNTS 5

#define PAIR(pairs, index) (&g_array_index ((pairs), KassaPair, (index)))

/* What two files have in common, in one account. */
typedef struct
{
  KassaMatcher *matcher;
  KassaKey account;
  KassaDate first, last;   /* of the subjects */
  gboolean is_covered;     /* the subjects account for nearly all candidates of that period */
  gboolean is_same_period; /* and most of them on the same day */
  guint n_changed_ids;
  gboolean ids_changed;
  gboolean is_one_account; /* the lines in common show that two merged accounts are one at the bank */
  guint n_shifted_amounts; /* of lines that the two files date differently */
} Overlap;

/* A line that both authors have is known under one ID, and is no other line. */
static gboolean
are_lines (const KassaMatchSide *subject, const KassaMatchSide *candidate)
{
  return subject->linked && candidate->linked && (subject->roles == KASSA_ROLE_SUBJECT || !subject->booking)
         && candidate->roles == KASSA_ROLE_CANDIDATE;
}

static gboolean
accept_any (KassaMatcher *self, KassaPair *pair)
{
  pair->kind = KASSA_PAIR_LINES;
  return TRUE;
}

static int
get_gap (KassaDb *db, const KassaPair *pair)
{
  return ABS (kassa_date_days_between (kassa_match_side_get_bank_date (pair->subject, db),
                                       kassa_match_side_get_bank_date (pair->candidate, db)));
}

/* Negative if both have a distinctive bank ID and these differ, positive if they are equal, and otherwise 0.
 */
static int
compare_ids (KassaDb *db, const KassaPair *pair)
{
  const char *a = kassa_match_side_get_facts (pair->subject, db)->bank_id;
  const char *b = kassa_match_side_get_facts (pair->candidate, db)->bank_id;

  if (a && g_strcmp0 (a, b) == 0)
    return 1;
  return kassa_bank_id_is_distinctive (a) && kassa_bank_id_is_distinctive (b) ? -1 : 0;
}

static gboolean
is_in_period (const Overlap *self, KassaMatchSide *line)
{
  KassaDate date = kassa_match_side_get_bank_date (line, self->matcher->db);

  return date >= self->first && date <= self->last;
}

static gboolean
is_across_members (KassaDb *db, const KassaPair *pair)
{
  return kassa_match_side_get_facts (pair->subject, db)->stored_account
         != kassa_match_side_get_facts (pair->candidate, db)->stored_account;
}

/* Pairs the lines one to one, closest first. `has_several_days` becomes whether they are on several days. */
static guint
count_pairs (const Overlap *self, GArray *pairs, int max_gap, gboolean *has_several_days)
{
  g_autoptr (GHashTable) taken = g_hash_table_new (NULL, NULL);
  KassaDate day = 0;

  for (int gap = 0; gap <= max_gap; gap++)
    for (guint i = 0; i < pairs->len; i++)
      {
        KassaPair *pair = PAIR (pairs, i);

        if (pair->score != gap || !is_in_period (self, pair->candidate)
            || g_hash_table_contains (taken, pair->subject) || g_hash_table_contains (taken, pair->candidate))
          continue;
        g_hash_table_add (taken, pair->subject);
        g_hash_table_add (taken, pair->candidate);
        *has_several_days |=
            day && day != kassa_match_side_get_bank_date (pair->candidate, self->matcher->db);
        day = kassa_match_side_get_bank_date (pair->candidate, self->matcher->db);
      }
  return g_hash_table_size (taken) / 2;
}

/* The number of different amounts among the pairs with agreeing texts and a gap in that range. */
static guint
count_amounts (KassaDb *db, GArray *pairs, int min_gap, int max_gap, gboolean across_members)
{
  g_autoptr (GHashTable) amounts = g_hash_table_new (g_int64_hash, g_int64_equal);

  for (guint i = 0; i < pairs->len; i++)
    {
      KassaPair *pair = PAIR (pairs, i);

      if (pair->score >= min_gap && pair->score <= max_gap
          && (!across_members || is_across_members (db, pair))
          && !g_hash_table_contains (amounts, &pair->subject->amount)
          && kassa_match_texts_agree (db, pair->subject, pair->candidate))
        g_hash_table_add (amounts, &pair->subject->amount);
    }
  return g_hash_table_size (amounts);
}

/* Statements that do not overlap share one day at most, so every conclusion here takes two days. */
static void
measure_overlap (Overlap *self, GArray *pairs)
{
  KassaMatcher *matcher = self->matcher;
  KassaDate changed_on = 0;
  guint n_candidates = 0;
  gboolean has_several_days = FALSE;

  for (guint i = 0; i < matcher->subjects->len; i++)
    {
      KassaMatchSide *subject = matcher->subjects->pdata[i];

      if (subject->account == self->account && subject->linked)
        {
          const KassaMatchFacts *facts = kassa_match_side_get_facts (subject, matcher->db);
          KassaDate date = facts->purchase_date ? facts->bank_date : subject->day;

          self->first = MIN (self->first, date);
          self->last = MAX (self->last, date);
        }
    }
  for (guint i = 0; i < matcher->candidates->len; i++)
    {
      KassaMatchSide *line = matcher->candidates->pdata[i];

      n_candidates += line->account == self->account && line->linked && line->roles == KASSA_ROLE_CANDIDATE
                      && is_in_period (self, line);
    }
  for (guint i = 0; i < pairs->len; i++)
    {
      KassaPair *pair = PAIR (pairs, i);

      pair->score = get_gap (matcher->db, pair);
      if (pair->score > 0 || compare_ids (matcher->db, pair) >= 0
          || !kassa_match_texts_agree (matcher->db, pair->subject, pair->candidate))
        continue;
      self->n_changed_ids++;
      self->ids_changed |= changed_on && changed_on != pair->subject->day;
      changed_on = pair->subject->day;
    }

  guint n_near = count_pairs (self, pairs, KASSA_MATCH_DAYS, &has_several_days);
  guint n_same_day = count_pairs (self, pairs, 0, &(gboolean){ FALSE });

  self->is_covered = has_several_days && 10 * n_near >= 9 * n_candidates;
  self->is_same_period = self->is_covered && n_same_day >= 2 && 2 * n_same_day >= n_candidates;
  matcher->ids_changed |= self->ids_changed;
  self->is_one_account =
      matcher->mode != KASSA_MATCH_MERGED
      || count_amounts (matcher->db, pairs, 0, 0, TRUE) >= (self->is_covered ? 2 : MIN_PROVING_AMOUNTS);
  if (n_candidates > 0 && n_near > n_same_day)
    self->n_shifted_amounts = count_amounts (matcher->db, pairs, 1, MAX_SHIFT_DAYS, FALSE);
  if (self->n_shifted_amounts <= n_same_day)
    self->n_shifted_amounts = 0;
}

static gboolean
set_rating (KassaPair *pair, gboolean proven, int tier, int gap)
{
  pair->proven = proven;
  pair->score = KASSA_TIER (tier) - gap;
  return TRUE;
}

/* Banks reuse IDs, and a recurring payment has the same text each time. */
static gboolean
rate_same_id (KassaDb *db, KassaPair *pair, int gap)
{
  gboolean is_repeat = kassa_match_texts_are_equal (db, pair->subject, pair->candidate);
  gboolean is_unique =
      strlen (kassa_match_side_get_facts (pair->subject, db)->bank_id) >= MIN_UNIQUE_ID_LENGTH;

  if (gap > SAME_ID_DAYS && (is_repeat || !is_unique))
    return FALSE;
  return set_rating (pair, gap <= KASSA_MATCH_DAYS || (gap <= SAME_ID_DAYS && is_unique && !is_repeat), 5,
                     gap);
}

/* A typed booking that took a line by its amount alone gives it up for one that names its payee. */
static gboolean
rate_relink (KassaDb *db, KassaPair *pair)
{
  for (int i = 0; i < 2; i++)
    {
      KassaMatchSide *typed = i ? pair->subject : pair->candidate,
                     *line = i ? pair->candidate : pair->subject;
      int gap = ABS (kassa_date_days_between (typed->day, line->day));

      if (gap <= KASSA_MATCH_DAYS && !typed->peer && !kassa_match_side_get_facts (typed, db)->imported
          && kassa_match_side_get_facts (line, db)->imported && kassa_match_has_foreign_line (db, typed)
          && !kassa_match_texts_agree (db, line, typed) && kassa_match_payees_agree (db, typed, line))
        {
          pair->kind = KASSA_PAIR_RELINK;
          return set_rating (pair, TRUE, 0, gap);
        }
    }
  return FALSE;
}

/* Whether one side is a batch's total, and the other has its payments. */
static gboolean
is_batch_with_details (KassaDb *db, const KassaPair *pair)
{
  const KassaMatchFacts *subject = kassa_match_side_get_facts (pair->subject, db);

  return subject->is_batch
         && subject->has_parts != kassa_match_side_get_facts (pair->candidate, db)->has_parts;
}

/* Whether the candidate could be the subject, from a reading that took other columns for its date and its
 * text. */
static gboolean
is_on_purchase_date (KassaDb *db, const KassaPair *pair)
{
  const KassaMatchFacts *candidate = kassa_match_side_get_facts (pair->candidate, db);

  return !candidate->purchase_date && !candidate->bank_id
         && kassa_match_side_get_facts (pair->subject, db)->purchase_date
                == kassa_match_side_get_bank_date (pair->candidate, db)
         && !kassa_match_texts_agree (db, pair->subject, pair->candidate);
}

static gboolean
rate_lines (const Overlap *self, KassaPair *pair)
{
  KassaDb *db = self->matcher->db;
  int gap = pair->score, ids = compare_ids (db, pair);

  if (ids > 0)
    return rate_same_id (db, pair, gap);
  /* The files overlap, and date most of their common lines differently. */
  if (self->n_shifted_amounts >= 2 && gap > 0 && gap <= MAX_SHIFT_DAYS
      && !(self->is_covered && is_in_period (self, pair->candidate))
      && kassa_match_texts_agree (db, pair->subject, pair->candidate))
    return set_rating (pair, self->is_one_account && self->n_shifted_amounts >= MIN_PROVING_AMOUNTS, 1, gap);
  if (gap > KASSA_MATCH_DAYS || !is_in_period (self, pair->candidate))
    return rate_relink (db, pair) || (is_on_purchase_date (db, pair) && set_rating (pair, FALSE, 0, gap));

  KassaDate date = kassa_match_side_get_bank_date (pair->candidate, db);
  gboolean is_inside = date > self->first && date < self->last;
  gboolean agrees = kassa_match_texts_agree (db, pair->subject, pair->candidate);

  /* A statement and a notification can give one batch different references. */
  if (ids < 0 && gap == 0 && !agrees && !self->is_same_period && is_batch_with_details (db, pair))
    return set_rating (pair, FALSE, 1, 0);
  if (ids < 0 && !self->ids_changed && !self->is_same_period)
    return gap == 0 && agrees && (is_inside || self->n_changed_ids > 1) ? set_rating (pair, FALSE, 1, 0)
                                                                        : rate_relink (db, pair);
  /* Equal lines without a bank's ID are numbered, so one line would have had one ID. */
  if (gap == 0 && !is_across_members (db, pair) && !kassa_match_side_get_facts (pair->subject, db)->bank_id
      && !kassa_match_side_get_facts (pair->candidate, db)->bank_id
      && kassa_match_texts_are_equal (db, pair->subject, pair->candidate) && !self->is_same_period)
    return FALSE;
  /* Two accounts can pay the same fee on one day. */
  if (gap == 0 && agrees)
    return set_rating (pair, self->is_one_account, 4, 0);
  /* A statement lists all payments of the days between its first and last. */
  if (agrees && self->is_covered && (is_inside || self->n_shifted_amounts >= 2))
    return set_rating (pair, self->is_one_account, 3, gap);
  if (self->is_same_period)
    return set_rating (pair, self->is_one_account, 2, gap);
  return rate_relink (db, pair)
         || ((gap == 0 || is_on_purchase_date (db, pair)) && set_rating (pair, FALSE, 0, gap));
}

static int
compare_accounts (gconstpointer first, gconstpointer second)
{
  KassaKey a = ((const KassaPair *) first)->subject->account,
           b = ((const KassaPair *) second)->subject->account;

  return (a > b) - (a < b);
}

void
kassa_matcher_pair_lines (KassaMatcher *self)
{
  if (self->mode == KASSA_MATCH_SAVED)
    return;

  g_autoptr (GArray) all =
      kassa_matcher_list_pairs (self, FALSE, KASSA_MATCH_MAX_DAYS, are_lines, accept_any);
  GArray *rated = g_array_new (FALSE, FALSE, sizeof (KassaPair));

  g_array_sort (all, compare_accounts);
  for (guint next = 0; next < all->len;)
    {
      g_autoptr (GArray) pairs = g_array_new (FALSE, FALSE, sizeof (KassaPair));
      Overlap overlap = { self, PAIR (all, next)->subject->account, KASSA_DATE_MAX };

      while (next < all->len && PAIR (all, next)->subject->account == overlap.account)
        g_array_append_vals (pairs, PAIR (all, next++), 1);
      measure_overlap (&overlap, pairs);
      for (guint i = 0; i < pairs->len; i++)
        if (rate_lines (&overlap, PAIR (pairs, i)))
          g_array_append_vals (rated, PAIR (pairs, i), 1);
    }
  kassa_matcher_assign (self, rated);
}

static const char *
get_unique_id (KassaDb *db, KassaMatchSide *side)
{
  const char *id =
      side->linked && !side->paired && !side->peer ? kassa_match_side_get_facts (side, db)->bank_id : NULL;

  return id && strlen (id) >= MIN_UNIQUE_ID_LENGTH ? id : NULL;
}

/* A hotel or a petrol station reserves one amount and then charges another under the same ID. */
void
kassa_matcher_pair_changed_lines (KassaMatcher *self)
{
  g_autoptr (GHashTable) by_id = g_hash_table_new (g_str_hash, g_str_equal);
  GArray *rated = g_array_new (FALSE, FALSE, sizeof (KassaPair));
  gboolean has_lines = FALSE;

  for (guint i = 0; i < self->candidates->len && !has_lines; i++)
    has_lines = ((KassaMatchSide *) self->candidates->pdata[i])->linked
                && !((KassaMatchSide *) self->candidates->pdata[i])->paired;
  for (guint i = 0; has_lines && self->mode != KASSA_MATCH_SAVED && i < self->subjects->len; i++)
    {
      const char *id = get_unique_id (self->db, self->subjects->pdata[i]);

      if (id)
        g_hash_table_insert (by_id, (gpointer) id, self->subjects->pdata[i]);
    }
  for (guint i = 0; g_hash_table_size (by_id) > 0 && i < self->candidates->len; i++)
    {
      KassaMatchSide *line = self->candidates->pdata[i];
      const char *id = line->roles == KASSA_ROLE_CANDIDATE ? get_unique_id (self->db, line) : NULL;
      KassaPair pair = { id ? g_hash_table_lookup (by_id, id) : NULL, line, KASSA_PAIR_AMOUNT };

      if (pair.subject && pair.subject->account == line->account && pair.subject->amount != line->amount
          && (pair.subject->amount < 0) == (line->amount < 0) && get_gap (self->db, &pair) <= KASSA_MATCH_DAYS
          && kassa_match_payees_agree (self->db, line, pair.subject))
        g_array_append_val (rated, pair);
    }
  kassa_matcher_assign (self, rated);
}
