/* The matcher's pass for a bill that was scheduled with an estimate, and for a mistyped amount. */

#include "store/matching/kassa-match-names.h"
#include "store/matching/kassa-matcher-private.h"

/* The larger amount as a percentage of the smaller one. */
#define MAX_ESTIMATE_PERCENT 150
#define MAX_BILL_PERCENT 300
#define MAX_TYPED_PERCENT 200
#define MAX_FREQUENT_PAYEE_PERCENT 125
#define MAX_UNNAMED_PERCENT 105
/* A booking may be typed this long after its line's date. */
#define LATE_TYPING_DAYS 2
#define MAX_LATE_PERCENT 120
/* In minor units. */
#define ROUND_AMOUNT 1000
/* Bounds the work for an account with very many lines a day. */
#define MAX_LINES_COMPARED 200

static int
compare_by_day (gconstpointer first, gconstpointer second)
{
  const KassaMatchSide *a = first, *b = second;

  return a->account != b->account ? (a->account < b->account ? -1 : 1) : a->day - b->day;
}

static gboolean
is_within (const KassaMatchSide *a, const KassaMatchSide *b, int percent)
{
  return a->amount != b->amount && (a->amount < 0) == (b->amount < 0)
         && 100 * MAX (ABS (a->amount), ABS (b->amount)) <= percent * MIN (ABS (a->amount), ABS (b->amount));
}

static gboolean
can_pair (const KassaMatchSide *a, const KassaMatchSide *b)
{
  return !b->paired && (!b->peer || b->peer == a->peer) && (a->booking || b->booking)
         && (((a->roles & KASSA_ROLE_SUBJECT) && (b->roles & KASSA_ROLE_CANDIDATE))
             || ((b->roles & KASSA_ROLE_SUBJECT) && (a->roles & KASSA_ROLE_CANDIDATE)));
}

static void
describe_probe (const KassaMatchSide *probe, KassaMatchFacts *facts)
{
  facts->payee_key = probe->payee;
  facts->payee = probe->data;
  facts->is_unlearned = !probe->linked;
}

static void
probe_free (gpointer data)
{
  KassaMatchSide *probe = data;

  kassa_match_side_clear (probe);
  g_free (probe->data);
  g_free (probe);
}

/* A probe stands for all bookings of one payee, which spares loading each. Its `linked` says whether a join
 * or an answer has linked that payee with another. */
static gboolean
may_agree (KassaMatcher *self, GHashTable *probes, KassaMatchSide *typed, KassaMatchSide *line)
{
  KassaMatchSide *probe = typed->booking ? g_hash_table_lookup (probes, &typed->payee) : typed;

  if (!probe)
    {
      probe = g_new (KassaMatchSide, 1);
      *probe = (KassaMatchSide){ .payee = typed->payee, .describe = describe_probe };
      probe->data =
          kassa_db_dup_text (self->db, "SELECT name FROM names WHERE key = ?", DB_INT (typed->payee));
      probe->linked = kassa_db_get_int (self->db, "SELECT 1 FROM payee_pairs WHERE low = ?1 OR high = ?1",
                                        DB_INT (typed->payee));
      g_hash_table_insert (probes, &probe->payee, probe);
    }
  return kassa_match_payees_agree (self->db, probe, line);
}

/* Whether a similar amount alone suggests that the line is the transfer. Money out is more likely a purchase,
 * unless an exchange rate or rounding explains the difference, or both amounts are whole. */
static gboolean
has_similar_amount (KassaMatcher *self, const KassaMatchSide *transfer, const KassaMatchSide *line)
{
  const KassaAccount *account = kassa_matcher_get_account (self, transfer->account),
                     *peer = kassa_matcher_get_account (self, transfer->peer);

  if (!account || !peer || !is_within (transfer, line, MAX_UNNAMED_PERCENT))
    return FALSE;

  KassaAmount unit = kassa_amount_get_unit (account->currency);
  return line->amount > 0 || account->currency != peer->currency
         || (transfer->amount % unit == 0
             && (line->amount % unit == 0 || ABS (transfer->amount - line->amount) < unit));
}

/* A transfer has no payee to compare, so a similar amount needs other evidence. A line whose payee usually
 * has a category is a purchase. */
static gboolean
may_be_side (KassaMatcher *self, KassaMatchSide *transfer, KassaMatchSide *line)
{
  if (line->peer || !can_pair (transfer, line))
    return line->peer == transfer->peer;
  return is_within (transfer, line, MAX_TYPED_PERCENT) && !kassa_match_is_purchase (self->db, line)
         && (has_similar_amount (self, transfer, line)
             || kassa_matcher_line_points_to (self, line, transfer->peer))
         && !kassa_matcher_line_excludes (self, line, transfer->peer);
}

static gboolean
is_frequent_payee (KassaDb *db, const KassaMatchSide *typed, const KassaMatchSide *line)
{
  return kassa_db_get_int (
      db, "SELECT 1 FROM postings WHERE day BETWEEN ? AND ? AND payee = ? AND booking NOT IN (?, ?)",
      DB_INT (kassa_date_add_days (typed->day, -KASSA_MATCH_DOUBT_DAYS)),
      DB_INT (kassa_date_add_days (typed->day, KASSA_MATCH_DOUBT_DAYS)), DB_INT (typed->payee),
      DB_INT (typed->booking), DB_INT (line->booking));
}

static gboolean
rate_amounts (KassaMatcher *self, KassaMatchSide *typed, KassaMatchSide *line, gboolean is_only_line,
              KassaPair *pair)
{
  const KassaMatchFacts *facts = kassa_match_side_get_facts (typed, self->db);
  const KassaMatchFacts *line_facts = kassa_match_side_get_facts (line, self->db);
  int gap = kassa_date_days_between (typed->day, kassa_match_side_get_bank_date (line, self->db));
  gboolean is_subject = (typed->roles & KASSA_ROLE_SUBJECT) && (line->roles & KASSA_ROLE_CANDIDATE);

  *pair = (KassaPair){ is_subject ? typed : line, is_subject ? line : typed, KASSA_PAIR_AMOUNT };
  pair->score = KASSA_TIER (0) - ABS (gap) - !is_within (typed, line, MAX_FREQUENT_PAYEE_PERCENT) * 20;
  /* A round amount that is far from the typed one is another transfer. */
  if (typed->peer)
    return (line->amount % ROUND_AMOUNT != 0 || is_within (typed, line, MAX_FREQUENT_PAYEE_PERCENT))
           && ABS (gap) <= KASSA_MATCH_DAYS && !(facts->scheduled && line_facts->has_occurrence);
  if (facts->scheduled)
    {
      pair->proven = facts->estimated && is_only_line && is_within (typed, line, MAX_ESTIMATE_PERCENT)
                     && (self->mode == KASSA_MATCH_UNSTORED || self->mode == KASSA_MATCH_CONCURRENT);
      return !line_facts->has_occurrence && ABS (gap) <= MAX (facts->window_days, KASSA_MATCH_DAYS);
    }
  if (gap < -LATE_TYPING_DAYS || gap > KASSA_MATCH_DAYS || !line_facts->imported || facts->adjustment
      || kassa_db_get_int (self->db, "SELECT 1 FROM matches WHERE open = 1 AND ? IN (first, second)",
                           DB_INT (typed->booking)))
    return FALSE;
  if (is_only_line && is_within (typed, line, gap < 0 ? MAX_LATE_PERCENT : MAX_TYPED_PERCENT)
      && !is_frequent_payee (self->db, typed, line))
    return TRUE;
  /* At a shop where the household often pays, the booking's own line has to be overdue. */
  return self->mode != KASSA_MATCH_SAVED && gap >= 0 && is_within (typed, line, MAX_FREQUENT_PAYEE_PERCENT)
         && kassa_matcher_has_line_after (self, typed->account,
                                          kassa_date_add_days (typed->day, KASSA_MATCH_DAYS));
}

static gboolean
may_be_same_party (KassaMatcher *self, GHashTable *probes, KassaMatchSide *typed, KassaMatchSide *line)
{
  return typed->peer ? may_be_side (self, typed, line) : may_agree (self, probes, typed, line);
}

static void
rate_typed_side (KassaMatcher *self, GHashTable *probes, KassaMatchSide *typed, KassaMatchSide **first,
                 KassaMatchSide **end, GArray *rated)
{
  guint n_agreeing = 0;

  for (KassaMatchSide **line = first; line < end; line++)
    {
      KassaPair pair;

      if (!can_pair (typed, *line) || !is_within (typed, *line, MAX_BILL_PERCENT)
          || !may_be_same_party (self, probes, typed, *line))
        continue;
      if (n_agreeing == 0)
        for (KassaMatchSide **other = first; other < end; other++)
          n_agreeing += may_be_same_party (self, probes, typed, *other);
      if (rate_amounts (self, typed, *line, n_agreeing == 1, &pair))
        g_array_append_val (rated, pair);
    }
}

void
kassa_matcher_pair_amounts (KassaMatcher *self)
{
  g_autoptr (GPtrArray) lines = g_ptr_array_new (), unlinked = g_ptr_array_new ();
  g_autoptr (GHashTable) probes = g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, probe_free);

  if (self->mode == KASSA_MATCH_MERGED)
    return;
  for (guint i = 0; i < self->sides->len; i++)
    {
      KassaMatchSide *side = &g_array_index (self->sides, KassaMatchSide, i);

      if (side->linked || (!side->paired && (side->payee || side->peer || !side->booking)))
        g_ptr_array_add (side->linked ? lines : unlinked, side);
    }
  if (lines->len == 0 || unlinked->len == 0)
    return;
  g_ptr_array_sort_values (lines, compare_by_day);
  g_ptr_array_sort_values (unlinked, compare_by_day);

  GArray *rated = g_array_new (FALSE, FALSE, sizeof (KassaPair));
  KassaMatchSide **first = (KassaMatchSide **) lines->pdata, **all_end = first + lines->len;
  for (guint i = 0; i < unlinked->len; i++)
    {
      KassaMatchSide *typed = unlinked->pdata[i], bound = *typed, **end;
      int days =
          typed->booking ? KASSA_MATCH_DAYS + 1 : kassa_match_side_get_facts (typed, self->db)->window_days;

      bound.day = kassa_date_add_days (typed->day, -KASSA_MATCH_DOUBT_DAYS);
      while (first < all_end && compare_by_day (*first, &bound) < 0)
        first++;

      KassaMatchSide **start = first;
      bound.day = kassa_date_add_days (typed->day, -days);
      while (start < all_end && compare_by_day (*start, &bound) < 0)
        start++;
      bound.day = kassa_date_add_days (typed->day, days);
      end = start;
      while (end < all_end && end - start < MAX_LINES_COMPARED && compare_by_day (*end, &bound) <= 0)
        end++;
      rate_typed_side (self, probes, typed, start, end, rated);
    }
  kassa_matcher_assign (self, rated);
}
