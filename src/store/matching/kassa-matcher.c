#include "store/balances/kassa-balance-index.h"
#include "store/book/kassa-names.h"
#include "store/matching/kassa-matcher-private.h"
#include "store/matching/kassa-matches.h"

/* Bounds the work for a day with very many equal amounts. */
#define MAX_NEIGHBORS 25
#define MAX_AUGMENTING_DEPTH 16

#define PAIR(pairs, index) (&g_array_index ((pairs), KassaPair, (index)))
#define SIDE(sides, index) ((KassaMatchSide *) (sides)->pdata[index])
#define SELECT_SIDES                                                                                                     \
  "SELECT amount, account, booking, day, linked, iif (other_scope, other_scope, peer), payee, side, split FROM postings" \
  " WHERE day BETWEEN ? AND ? AND " KASSA_SQL_HAS_ACCOUNT

/* The dates of the subjects in `account`. `first_line` is early enough for a line that was pending. */
typedef struct
{
  KassaKey account;
  KassaDate first_line, last_line;
  GHashTable *line_days, *typed_days; /* the days near a subject that is linked, or is not */
} Scope;

KassaMatcher *
kassa_matcher_new (KassaDb *db, KassaMatchMode mode)
{
  KassaMatcher *self = g_new0 (KassaMatcher, 1);

  self->db = db;
  self->mode = mode;
  self->sides = g_array_new (FALSE, FALSE, sizeof (KassaMatchSide));
  g_array_set_clear_func (self->sides, (GDestroyNotify) kassa_match_side_clear);
  self->subjects = g_ptr_array_new ();
  self->candidates = g_ptr_array_new ();
  self->last_lines = g_hash_table_new (g_int64_hash, g_int64_equal);
  self->pairs = g_array_new (FALSE, FALSE, sizeof (KassaPair));
  self->doubts = g_array_new (FALSE, FALSE, sizeof (KassaPair));
  return self;
}

void
kassa_matcher_free (KassaMatcher *self)
{
  g_array_unref (self->sides);
  g_ptr_array_unref (self->subjects);
  g_ptr_array_unref (self->candidates);
  g_clear_pointer (&self->accounts, g_hash_table_unref);
  g_hash_table_unref (self->last_lines);
  g_array_unref (self->pairs);
  g_array_unref (self->doubts);
  g_free (self);
}

const KassaAccount *
kassa_matcher_get_account (KassaMatcher *self, KassaKey key)
{
  if (!self->accounts)
    {
      g_autoptr (GPtrArray) all = kassa_accounts_load (self->db);

      self->accounts =
          g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, (GDestroyNotify) kassa_account_free);
      while (all->len > 0)
        {
          KassaAccount *account = g_ptr_array_steal_index_fast (all, 0);
          KassaKey account_key = kassa_id_get_key (account->id.text);

          g_hash_table_insert (self->accounts, g_memdup2 (&account_key, sizeof account_key), account);
        }
    }
  return g_hash_table_lookup (self->accounts, &key);
}

void
kassa_matcher_add (KassaMatcher *self, const KassaMatchSide *side)
{
  g_array_append_vals (self->sides, side, 1);
}

static void
add_row (KassaMatcher *self, KassaQuery *query, KassaMatchRole roles)
{
  KassaMatchSide side = {
    .amount = kassa_query_int (query, 0),
    .account = kassa_query_int (query, 1),
    .booking = kassa_query_int (query, 2),
    .day = kassa_query_int (query, 3),
    .linked = kassa_query_int (query, 4),
    .peer = kassa_query_int (query, 5),
    .payee = kassa_query_int (query, 6),
    .index = kassa_query_int (query, 7),
    .roles = roles,
  };

  side.may_transfer = !side.peer && !kassa_query_int (query, 8);
  kassa_matcher_add (self, &side);
}

void
kassa_matcher_add_stored (KassaMatcher *self, GHashTable *roles, KassaDate first, KassaDate last)
{
  g_autoptr (KassaQuery) query = kassa_db_query (self->db, SELECT_SIDES, DB_INT (first), DB_INT (last));

  while (kassa_query_next (query))
    {
      gpointer found = g_hash_table_lookup (roles, &(KassaKey){ kassa_query_int (query, 2) });

      /* A merge makes no new pairs in the other accounts. */
      if (found
          && (self->mode != KASSA_MATCH_MERGED
              || kassa_db_get_int (self->db, "SELECT 1 FROM aliases WHERE root = ?",
                                   DB_INT (kassa_query_int (query, 1)))))
        add_row (self, query, GPOINTER_TO_UINT (found));
    }
}

static void
scope_free (gpointer data)
{
  Scope *scope = data;

  g_hash_table_unref (scope->line_days);
  g_hash_table_unref (scope->typed_days);
  g_free (scope);
}

static void
extend_scope (GHashTable *scopes, const KassaMatchSide *subject)
{
  Scope *scope = g_hash_table_lookup (scopes, &subject->account);

  if (!scope)
    {
      scope = g_new (Scope, 1);
      *scope = (Scope){ subject->account, KASSA_DATE_MAX, 0, g_hash_table_new (NULL, NULL),
                        g_hash_table_new (NULL, NULL) };
      g_hash_table_insert (scopes, &scope->account, scope);
    }
  if (subject->linked)
    {
      scope->first_line = MIN (scope->first_line, kassa_date_add_days (subject->day, -KASSA_MATCH_DAYS));
      scope->last_line = MAX (scope->last_line, subject->day);
    }

  /* The value says that the day's own neighbors are in the set. */
  GHashTable *days = subject->linked ? scope->line_days : scope->typed_days;
  if (g_hash_table_lookup (days, GINT_TO_POINTER (subject->day)))
    return;
  for (int offset = -KASSA_MATCH_DOUBT_DAYS; offset <= KASSA_MATCH_DOUBT_DAYS; offset++)
    {
      gpointer day = GINT_TO_POINTER (kassa_date_add_days (subject->day, offset));

      if (offset == 0 || !g_hash_table_contains (days, day))
        g_hash_table_insert (days, day, GINT_TO_POINTER (offset == 0));
    }
}

/* A side of another amount matters as a wrong amount of a subject, or as a line that the subjects' file
 * lacks. */
static gboolean
is_in_scope (const KassaMatcher *self, const Scope *scope, KassaQuery *row)
{
  KassaDate day = kassa_query_int (row, 3);

  if (!kassa_query_int (row, 4))
    return (kassa_query_int (row, 6) || kassa_query_int (row, 5))
           && (g_hash_table_contains (scope->line_days, GINT_TO_POINTER (day))
               || (self->mode == KASSA_MATCH_UNSTORED
                   && g_hash_table_contains (scope->typed_days, GINT_TO_POINTER (day))));
  return (day >= scope->first_line && day <= scope->last_line)
         || g_hash_table_contains (scope->typed_days, GINT_TO_POINTER (day));
}

/* A booking that a person has just typed can pair only with a line, or with an adjustment or a posted bill of
 * its amount. The query leaves out the rest, which halves the time of a save. */
static KassaQuery *
select_candidates (KassaMatcher *self, KassaDate first, KassaDate last)
{
  const KassaMatchSide *subject = &g_array_index (self->sides, KassaMatchSide, 0);

  if (self->mode != KASSA_MATCH_SAVED || self->sides->len > 1 || subject->linked)
    return kassa_db_query (self->db, SELECT_SIDES, DB_INT (first), DB_INT (last));
  return kassa_db_query (self->db,
                         SELECT_SIDES
                         " AND (linked OR amount = ?3 AND (mark OR EXISTS"
                         " (SELECT 1 FROM records WHERE key IN (booking, ?4) AND substr (id, 15, 1) = '5')))"
                         " AND account = ?5",
                         DB_INT (first), DB_INT (last), DB_INT (subject->amount), DB_INT (subject->booking),
                         DB_INT (subject->account));
}

void
kassa_matcher_add_candidates (KassaMatcher *self, GHashTable *excluded)
{
  guint n_subjects = self->sides->len;
  g_autofree KassaAmount *magnitudes = g_new (KassaAmount, n_subjects);
  g_autoptr (GHashTable) amounts = g_hash_table_new (g_int64_hash, g_int64_equal);
  g_autoptr (GHashTable) scopes = g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, scope_free);
  g_autoptr (GHashTable) exchange_days = g_hash_table_new (NULL, NULL);
  KassaDate first = KASSA_DATE_MAX, last = KASSA_DATE_MIN;
  int margin = self->mode == KASSA_MATCH_SAVED ? KASSA_MATCH_DOUBT_DAYS : KASSA_MATCH_MAX_DAYS;

  if (n_subjects == 0)
    return;
  for (guint i = 0; i < n_subjects; i++)
    {
      const KassaMatchSide *subject = &g_array_index (self->sides, KassaMatchSide, i);

      magnitudes[i] = ABS (subject->amount);
      g_hash_table_add (amounts, &magnitudes[i]);
      extend_scope (scopes, subject);
      for (int offset = -KASSA_EXCHANGE_DAYS; subject->is_exchange && offset <= KASSA_EXCHANGE_DAYS; offset++)
        g_hash_table_add (exchange_days, GINT_TO_POINTER (kassa_date_add_days (subject->day, offset)));
      first = MIN (first, subject->day);
      last = MAX (last, subject->day);
    }

  g_autoptr (KassaQuery) query =
      select_candidates (self, kassa_date_add_days (first, -margin), kassa_date_add_days (last, margin));
  while (kassa_query_next (query))
    {
      const Scope *scope = g_hash_table_lookup (scopes, &(KassaKey){ kassa_query_int (query, 1) });

      if ((g_hash_table_contains (amounts, &(KassaAmount){ llabs (kassa_query_int (query, 0)) })
           || (scope && is_in_scope (self, scope, query))
           || g_hash_table_contains (exchange_days, GINT_TO_POINTER (kassa_query_int (query, 3))))
          && !(excluded && g_hash_table_contains (excluded, &(KassaKey){ kassa_query_int (query, 2) })))
        add_row (self, query, KASSA_ROLE_CANDIDATE);
    }
}

static int
compare_sides (gconstpointer first, gconstpointer second)
{
  const KassaMatchSide *a = first, *b = second;

  if (a->amount != b->amount)
    return a->amount < b->amount ? -1 : 1;
  return a->account != b->account ? (a->account < b->account ? -1 : 1) : a->day - b->day;
}

/* The index of the first candidate that is not before `search_key`. */
static guint
find_lower_bound (GPtrArray *sides, const KassaMatchSide *search_key)
{
  guint first = 0;

  for (guint end = sides->len; first < end;)
    {
      guint middle = first + (end - first) / 2;

      if (compare_sides (SIDE (sides, middle), search_key) < 0)
        first = middle + 1;
      else
        end = middle;
    }
  return first;
}

guint
kassa_matcher_count_unstored (KassaMatcher *self, const KassaMatchSide *side, const KassaMatchSide *other)
{
  KassaMatchSide from = *side, to = *side;

  from.day = kassa_date_add_days (side->day, -KASSA_MATCH_DOUBT_DAYS);
  to.day = kassa_date_add_days (side->day, KASSA_MATCH_DOUBT_DAYS);
  if (self->mode != KASSA_MATCH_UNSTORED || other->booking)
    return 0;
  return MAX (find_lower_bound (self->subjects, &to) - find_lower_bound (self->subjects, &from), 1) - 1;
}

gboolean
kassa_matcher_has_line_after (KassaMatcher *self, KassaKey account, KassaDate day)
{
  return GPOINTER_TO_INT (g_hash_table_lookup (self->last_lines, &account)) > day
         || kassa_db_get_int (self->db,
                              "SELECT 1 FROM account_days WHERE account = ?1 AND day >= ?2 AND bank_day > ?3"
                              " AND flags & ?4 AND amount <> 0",
                              DB_INT (account), DB_INT (kassa_date_add_days (day, -KASSA_MATCH_DAYS)),
                              DB_INT (day), DB_INT (KASSA_SIDE_LINKED));
}

/* A person's answer overrides the evidence, and a question that is open stays one. */
static gboolean
apply_answer (KassaMatcher *self, KassaPair *pair)
{
  KassaMatchAnswer answer;

  if (!pair->subject->booking
      || !kassa_matches_look_up (self->db, pair->subject->booking, pair->candidate->booking, &answer))
    return TRUE;
  /* Making one of the two a transfer answers the question whether they are one. */
  if (answer == KASSA_ANSWER_NONE && !pair->subject->peer != !pair->candidate->peer)
    return TRUE;
  pair->proven = answer == KASSA_ANSWER_SAME;
  pair->score = pair->proven ? KASSA_TIER (9) : pair->score;
  return answer != KASSA_ANSWER_DISTINCT;
}

/* A join makes two whole bookings one, so a transfer part can take only a booking that is nothing but that
 * part. FALSE if the pair is ruled out. */
static gboolean
restrict_part_pair (KassaMatcher *self, KassaPair *pair)
{
  gboolean is_subject_part = kassa_match_side_is_part (pair->subject, self->db);
  KassaMatchSide *other = is_subject_part ? pair->candidate : pair->subject;

  if (!is_subject_part && !kassa_match_side_is_part (pair->candidate, self->db))
    return TRUE;

  const KassaMatchFacts *facts = kassa_match_side_get_facts (other, self->db);
  pair->proven &= facts->imported;
  return !facts->has_transfer_parts && !facts->is_peer_confirmed;
}

GArray *
kassa_matcher_list_pairs (KassaMatcher *self, gboolean opposite, int max_days,
                          gboolean (*is_comparable) (const KassaMatchSide *subject,
                                                     const KassaMatchSide *candidate),
                          KassaRateFunc rate)
{
  GArray *rated = g_array_new (FALSE, FALSE, sizeof (KassaPair));
  GPtrArray *candidates = self->candidates;

  /* Among equal subjects, each starts at the candidate of its own rank, so that all of them find a partner.
   */
  for (guint i = 0, rank = 0; i < self->subjects->len; i++)
    {
      KassaMatchSide *subject = SIDE (self->subjects, i);
      KassaMatchSide search_key = { opposite ? -subject->amount : subject->amount,
                                    opposite ? G_MININT64 : subject->account };

      rank = i > 0 && compare_sides (SIDE (self->subjects, i - 1), subject) == 0 ? rank + 1 : 0;
      for (guint start = subject->paired ? candidates->len : find_lower_bound (candidates, &search_key);
           start < candidates->len && SIDE (candidates, start)->amount == search_key.amount
           && (opposite || SIDE (candidates, start)->account == subject->account);)
        {
          KassaMatchSide at_day = { search_key.amount, SIDE (candidates, start)->account,
                                    .day = subject->day };
          guint center = find_lower_bound (candidates, &at_day) + rank;

          at_day.day = G_MAXINT32;

          guint end = find_lower_bound (candidates, &at_day);
          center = MIN (center, end);
          for (guint j = MAX (center, start + MAX_NEIGHBORS) - MAX_NEIGHBORS;
               j < MIN (end, center + MAX_NEIGHBORS); j++)
            {
              KassaPair pair = { subject, SIDE (candidates, j) };

              if (!pair.candidate->paired && pair.candidate != subject
                  && !(subject->booking && subject->booking == pair.candidate->booking)
                  && (pair.candidate->account != subject->account) == opposite
                  && is_comparable (subject, pair.candidate)
                  && ABS (kassa_date_days_between (subject->day, pair.candidate->day)) <= max_days
                  && rate (self, &pair))
                g_array_append_val (rated, pair);
            }
          start = end;
        }
    }
  return rated;
}

static int
compare_scores (gconstpointer a, gconstpointer b)
{
  return ((const KassaPair *) b)->score - ((const KassaPair *) a)->score;
}

/* One tier's pairs while they are assigned. */
typedef struct
{
  GHashTable *by_subject; /* KassaMatchSide → GPtrArray of KassaPair, best first */
  GHashTable *chosen;     /* KassaMatchSide → its KassaPair */
  GHashTable *visited;
} Assignment;

static void
choose_pair (Assignment *self, KassaPair *pair)
{
  g_hash_table_insert (self->chosen, pair->subject, pair);
  g_hash_table_insert (self->chosen, pair->candidate, pair);
}

/* Finds a candidate for `subject`, if need be by moving other subjects to their next best. */
static gboolean
find_augmenting_path (Assignment *self, KassaMatchSide *subject, int depth)
{
  GPtrArray *pairs = g_hash_table_lookup (self->by_subject, subject);

  for (guint i = 0; depth < MAX_AUGMENTING_DEPTH && i < pairs->len; i++)
    {
      KassaPair *pair = pairs->pdata[i], *competitor = g_hash_table_lookup (self->chosen, pair->candidate);

      if (g_hash_table_add (self->visited, pair->candidate)
          && (!competitor
              || (competitor->candidate == pair->candidate
                  && find_augmenting_path (self, competitor->subject, depth + 1))))
        {
          choose_pair (self, pair);
          return TRUE;
        }
    }
  return FALSE;
}

static void
assign_tier (KassaMatcher *self, KassaPair *first, KassaPair *end)
{
  g_autoptr (GHashTable) by_subject =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);
  g_autoptr (GHashTable) chosen = g_hash_table_new (NULL, NULL), visited = g_hash_table_new (NULL, NULL);
  Assignment assignment = { by_subject, chosen, visited };

  for (KassaPair *pair = first; pair < end; pair++)
    {
      if (pair->subject->paired || pair->candidate->paired)
        continue;
      if (!g_hash_table_contains (by_subject, pair->subject))
        g_hash_table_insert (by_subject, pair->subject, g_ptr_array_new ());
      g_ptr_array_add (g_hash_table_lookup (by_subject, pair->subject), pair);
      if (!g_hash_table_contains (chosen, pair->subject) && !g_hash_table_contains (chosen, pair->candidate))
        choose_pair (&assignment, pair);
    }
  /* A candidate from which no path led on stays visited until another path has changed the assignment. */
  for (KassaPair *pair = first; pair < end; pair++)
    if (g_hash_table_contains (by_subject, pair->subject) && !g_hash_table_contains (chosen, pair->subject)
        && find_augmenting_path (&assignment, pair->subject, 0))
      g_hash_table_remove_all (visited);

  for (KassaPair *pair = first; pair < end; pair++)
    if (g_hash_table_lookup (chosen, pair->subject) == pair
        && g_hash_table_lookup (chosen, pair->candidate) == pair)
      {
        pair->subject->paired = pair->candidate->paired = TRUE;
        g_array_append_vals (self->pairs, pair, 1);
      }
}

void
kassa_matcher_assign (KassaMatcher *self, GArray *rated)
{
  g_autoptr (GArray) all = rated;
  g_autoptr (GArray) proven = g_array_new (FALSE, FALSE, sizeof (KassaPair));

  for (guint i = 0; i < all->len; i++)
    if (restrict_part_pair (self, PAIR (all, i)) && apply_answer (self, PAIR (all, i)))
      g_array_append_vals (PAIR (all, i)->proven ? proven : self->doubts, PAIR (all, i), 1);
  g_array_sort (proven, compare_scores);
  for (guint first = 0, end = 0; first < proven->len; first = end)
    {
      while (end < proven->len && PAIR (proven, end)->score / 100 == PAIR (proven, first)->score / 100)
        end++;
      assign_tier (self, PAIR (proven, first), PAIR (proven, first) + (end - first));
    }
}

static void
add_doubts (KassaMatcher *self)
{
  g_array_sort (self->doubts, compare_scores);
  for (guint i = 0; i < self->doubts->len; i++)
    {
      KassaPair *pair = PAIR (self->doubts, i);
      /* Two typed bookings stay in doubt when only one of them has found its line. */
      gboolean are_typed = pair->subject->booking && !pair->subject->linked && !pair->candidate->linked;

      if (pair->subject->paired + pair->candidate->paired > are_typed || pair->subject->doubted
          || pair->candidate->doubted)
        continue;
      pair->subject->doubted = pair->candidate->doubted = TRUE;
      g_array_append_vals (self->pairs, pair, 1);
    }
}

GArray *
kassa_matcher_run (KassaMatcher *self)
{
  for (guint i = 0; i < self->sides->len; i++)
    {
      KassaMatchSide *side = &g_array_index (self->sides, KassaMatchSide, i);

      if (side->roles & KASSA_ROLE_SUBJECT)
        g_ptr_array_add (self->subjects, side);
      if (side->roles & KASSA_ROLE_CANDIDATE)
        g_ptr_array_add (self->candidates, side);
      if (side->linked && !side->booking
          && side->day > GPOINTER_TO_INT (g_hash_table_lookup (self->last_lines, &side->account)))
        g_hash_table_insert (self->last_lines, &side->account, GINT_TO_POINTER (side->day));
    }
  if (self->subjects->len == 0 || self->candidates->len == 0)
    return self->pairs;

  g_ptr_array_sort_values (self->subjects, compare_sides);
  g_ptr_array_sort_values (self->candidates, compare_sides);
  kassa_matcher_pair_lines (self);
  kassa_matcher_pair_typed (self);
  kassa_matcher_pair_transfers (self);
  kassa_matcher_pair_exchanges (self);
  kassa_matcher_pair_amounts (self);
  kassa_matcher_pair_changed_lines (self);
  add_doubts (self);
  return self->pairs;
}

gboolean
kassa_matcher_found_changed_ids (KassaMatcher *self)
{
  return self->ids_changed;
}
