/* The matcher's pass for the two legs of an exchange between accounts in different currencies. */

#include "model/kassa-currency.h"
#include "store/accounts/kassa-rates.h"
#include "store/matching/kassa-match-names.h"
#include "store/matching/kassa-matcher-private.h"

/* Bounds the work for a day with very many lines. */
#define MAX_LINES_COMPARED 1000
#define MAX_PAIRS_PER_LEG 25
/* Between the rates of two exchanges on one day, with their fees. */
#define MAX_RATE_SPREAD 0.03
/* Between an exchange's rate and the book's, which can be old. */
#define MAX_RATE_ERROR 0.35

#define PAIR(pairs, index) (&g_array_index ((pairs), KassaPair, (index)))

static int
compare_days (gconstpointer a, gconstpointer b)
{
  return ((const KassaMatchSide *) a)->day - ((const KassaMatchSide *) b)->day;
}

/* Whether `text` names a currency other than those of the two accounts. A code at its end can be that of a
 * metal or a coin that Kassa does not know. */
static gboolean
names_other_currency (const char *text, const KassaAccount *a, const KassaAccount *b)
{
  for (const char *p = text; p && *p != '\0'; p++)
    {
      if ((p > text && g_ascii_isalpha (p[-1])) || strspn (p, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != 3
          || g_ascii_isalpha (p[3]))
        continue;

      char code[] = { p[0], p[1], p[2], '\0' };
      if (!g_str_equal (code, a->currency->code) && !g_str_equal (code, b->currency->code)
          && (p[3] == '\0' || kassa_currency_lookup (code, NULL)))
        return TRUE;
    }
  return FALSE;
}

/* The relative difference of two magnitudes, from 0 to 1. */
static double
get_difference (double a, double b)
{
  return ABS (ABS (a) - ABS (b)) / MAX (MAX (ABS (a), ABS (b)), G_MINDOUBLE);
}

/* Fills in `pair` as a doubt, or as proven by the bank's ID. FALSE if its sides cannot be one exchange. */
static gboolean
rate_legs (KassaMatcher *self, KassaRates *rates, KassaPair *pair)
{
  KassaMatchSide *subject = pair->subject, *candidate = pair->candidate;
  const KassaAccount *a = kassa_matcher_get_account (self, subject->account),
                     *b = kassa_matcher_get_account (self, candidate->account);

  if (candidate->paired || !a || !b || b->orphaned || a->currency == b->currency
      || (subject->amount < 0) == (candidate->amount < 0))
    return FALSE;

  const KassaMatchFacts *first = kassa_match_side_get_facts (subject, self->db),
                        *second = kassa_match_side_get_facts (candidate, self->db);
  if (!second->is_exchange && !(first->text && kassa_match_texts_are_equal (self->db, subject, candidate)))
    return FALSE;
  if (names_other_currency (first->text, a, b) || names_other_currency (second->text, a, b))
    return FALSE;

  KassaAmount values[2] = { 0 };
  gboolean has_rate =
      kassa_rates_add (rates, &values[0], subject->amount, a->currency->code, subject->day)
      && kassa_rates_add (rates, &values[1], candidate->amount, b->currency->code, subject->day);
  /* Without a rate, the closest amounts are the best guess, because many currencies are near parity. */
  double difference = has_rate ? get_difference ((double) values[0], (double) values[1])
                               : get_difference ((double) subject->amount, (double) candidate->amount);
  pair->kind = KASSA_PAIR_TRANSFER;
  pair->proven = first->bank_id && g_strcmp0 (first->bank_id, second->bank_id) == 0 && !second->keeps_plain;
  pair->score =
      KASSA_TIER (pair->proven ? 2 : !has_rate || difference <= MAX_RATE_ERROR) - (int) (difference * 90);
  return TRUE;
}

/* The rated pairs of each free leg with the `lines`, which are sorted by day, up to `max_days` away. */
static GArray *
list_pairs (KassaMatcher *self, KassaRates *rates, GPtrArray *legs, GPtrArray *lines, int max_days)
{
  GArray *pairs = g_array_new (FALSE, FALSE, sizeof (KassaPair));

  for (guint i = 0, first = 0; i < legs->len; i++)
    {
      KassaMatchSide *leg = legs->pdata[i];
      guint first_pair = pairs->len;

      while (first < lines->len
             && ((KassaMatchSide *) lines->pdata[first])->day < kassa_date_add_days (leg->day, -max_days))
        first++;
      for (guint j = first; !leg->paired && j < MIN (lines->len, first + MAX_LINES_COMPARED)
                            && pairs->len - first_pair < MAX_PAIRS_PER_LEG;
           j++)
        {
          KassaPair pair = { leg, lines->pdata[j] };

          if (pair.candidate->day > kassa_date_add_days (leg->day, max_days))
            break;
          if (rate_legs (self, rates, &pair))
            g_array_append_val (pairs, pair);
        }
    }
  return pairs;
}

/* Where one leg stands among all that could be the partner of another. */
typedef struct
{
  guint rank, count;
  double total;
} Ranking;

static Ranking
rank_leg (const KassaMatchSide *leg, GPtrArray *rivals)
{
  Ranking ranking = { .count = rivals->len };

  for (guint i = 0; i < rivals->len; i++)
    {
      const KassaMatchSide *rival = rivals->pdata[i];

      ranking.rank +=
          ABS (rival->amount) != ABS (leg->amount) ? ABS (rival->amount) < ABS (leg->amount) : rival < leg;
      ranking.total += (double) rival->amount;
    }
  return ranking;
}

static void
add_partner (GHashTable *partners, KassaMatchSide *leg, KassaMatchSide *partner)
{
  GPtrArray *sides = g_hash_table_lookup (partners, leg);

  if (!sides)
    g_hash_table_insert (partners, leg, sides = g_ptr_array_new ());
  if (sides->len <= MAX_PAIRS_PER_LEG && !g_ptr_array_find (sides, partner, NULL))
    g_ptr_array_add (sides, partner);
}

/* A day's exchanges have about one rate, so if both accounts have as many legs, these pair up by size. */
static void
prove_by_rank (KassaMatcher *self, GArray *pairs)
{
  g_autoptr (GHashTable) partners =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);

  for (guint i = 0; i < pairs->len; i++)
    {
      add_partner (partners, PAIR (pairs, i)->subject, PAIR (pairs, i)->candidate);
      add_partner (partners, PAIR (pairs, i)->candidate, PAIR (pairs, i)->subject);
    }
  for (guint i = 0; i < pairs->len; i++)
    {
      KassaPair *pair = PAIR (pairs, i);
      Ranking a = rank_leg (pair->subject, g_hash_table_lookup (partners, pair->candidate));
      Ranking b = rank_leg (pair->candidate, g_hash_table_lookup (partners, pair->subject));

      pair->proven |= a.count == b.count && a.rank == b.rank && pair->score > KASSA_TIER (0)
                      && get_difference ((double) pair->subject->amount / a.total,
                                         (double) pair->candidate->amount / b.total)
                             <= MAX_RATE_SPREAD
                      && !kassa_match_side_get_facts (pair->candidate, self->db)->keeps_plain;
    }
}

/* The sides that can still become a transfer, sorted by day. */
static GPtrArray *
select_lines (GPtrArray *sides, gboolean only_legs)
{
  GPtrArray *lines = g_ptr_array_new ();

  for (guint i = 0; i < sides->len; i++)
    {
      KassaMatchSide *side = sides->pdata[i];

      if (side->linked && side->may_transfer && side->amount != 0 && (side->is_exchange || !only_legs))
        g_ptr_array_add (lines, side);
    }
  g_ptr_array_sort_values (lines, compare_days);
  return lines;
}

void
kassa_matcher_pair_exchanges (KassaMatcher *self)
{
  g_autoptr (GPtrArray) legs = select_lines (self->subjects, TRUE);

  if (legs->len == 0)
    return;

  g_autoptr (GPtrArray) lines = select_lines (self->candidates, FALSE);
  g_autoptr (KassaRates) rates = kassa_rates_new (self->db);
  GArray *same_day = list_pairs (self, rates, legs, lines, 0);

  prove_by_rank (self, same_day);
  kassa_matcher_assign (self, same_day);
  kassa_matcher_assign (self, list_pairs (self, rates, legs, lines, KASSA_EXCHANGE_DAYS));
}
