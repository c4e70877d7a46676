/* Finds the day of the purchase among the dates on a receipt. */

#include "formats/common/kassa-date-parser.h"
#include "receipts/kassa-receipt-facts-private.h"

#include <langinfo.h>

#define OLDEST_DATE 20000101
/* Of the two readings of 03/04, one within this many days before today is the likely one. */
#define RECENT_DAY_COUNT 25
#define MAX_CANDIDATE_COUNT 50

#define MONTH_NAME                                                                                           \
  "(?:jan|feb|fev|m[aä]r|mrz|apr|avr|ma[iy]|mei|ju[nil]|aug|aou|sep|[o0][ck]t|n[o0]v|de[cz])[a-z]{0,6}"
#define YEAR "(?:20)?\\d\\d"
/* Every alternative has the date's three parts as groups 1 to 3. A time may touch the date on either side. */
#define DATE_PATTERN                                                                                         \
  "(?:(?<=:\\d\\d)|(?<![\\d/])(?<!\\d[.,]))(?|(20\\d\\d) ?[-./] ?(\\d\\d?) ?[-./] ?(\\d\\d?)"                \
  "|(\\d\\d?) ?[.,] ?(\\d\\d?) ?[.,] ?(" YEAR ")|(\\d\\d?) ?/ ?(\\d\\d?) ?/ ?(" YEAR                         \
  ")|(?<!\\d-)(\\d\\d?) ?- ?(\\d\\d?) ?- ?(" YEAR ")"                                                        \
  "|(\\d\\d?)(?:st|nd|rd|th)?[-./ ]{0,3}(" MONTH_NAME "|\\pL{4,10}(?= 20))[-./,' ]{0,3}(" YEAR               \
  ")(?![:,] ?\\d| 20\\d\\d)"                                                                                 \
  "|(" MONTH_NAME ")[-./ ]{0,2}(\\d\\d?)(?:st|nd|rd|th)?(?|[-/, ]{1,3}(20\\d\\d)| ?' ?(\\d\\d)))"            \
  "(?:(?=1?\\d\\d? ?: ?\\d\\d)|(?![\\d:]|[.,/-]\\d(?!\\d?:)))(\\S*\\x{fffd})?"

typedef struct
{
  KassaDate date;
  int rank;
  int count;
  gboolean clear; /* read clearly, with a known order of day and month */
} Candidate;

static KassaDate
resolve_date (const KassaParsedDate *written, KassaDateOrder order, KassaDate today)
{
  KassaDate date = kassa_parsed_date_resolve (written, order);

  return date >= OLDEST_DATE && date <= kassa_date_add_days (today, 1) ? date : 0;
}

/* 0 if `match` is no possible date. `order` is that of the receipt's country, or AUTO. */
static KassaDate
parse_match (const GMatchInfo *match, KassaDateOrder order, KassaDate today, gboolean *guessed)
{
  g_auto (GStrv) parts = g_match_info_fetch_all (match);
  gboolean named = !g_ascii_isdigit (parts[1][0]) || parts[2][strspn (parts[2], "0123456789")] != '\0';
  gboolean dotted = kassa_receipt_matches ("^\\d+ ?[.,]", parts[0]);
  g_autofree char *text = !named ? g_strjoin ("/", parts[1], parts[2], parts[3], NULL)
                          : g_ascii_isdigit (parts[1][0])
                              ? g_strjoin (" ", parts[1], g_strdelimit (parts[2], "0", 'o'), parts[3], NULL)
                              : g_strjoin (" ", parts[2], g_strdelimit (parts[1], "0", 'o'), parts[3], NULL);
  KassaParsedDate written;

  if (!kassa_parsed_date_from_text (text, &written))
    return 0;

  KassaDate day_first = resolve_date (&written, KASSA_DATE_ORDER_DMY, today);
  KassaDate month_first = resolve_date (&written, KASSA_DATE_ORDER_MDY, today);
  KassaDate recent = kassa_date_add_days (today, -RECENT_DAY_COUNT);

  if (dotted && order != KASSA_DATE_ORDER_MDY)
    return day_first;
  if (!day_first || !month_first || day_first == month_first)
    {
      *guessed =
          day_first != month_first && order == (day_first ? KASSA_DATE_ORDER_MDY : KASSA_DATE_ORDER_DMY);
      return MAX (day_first, month_first);
    }
  if (order != KASSA_DATE_ORDER_AUTO)
    return order == KASSA_DATE_ORDER_DMY ? day_first : month_first;
  if (MAX (day_first, month_first) >= recent)
    return MAX (day_first, month_first);
  *guessed = TRUE;
  return g_str_equal (nl_langinfo (D_FMT), "%m/%d/%Y") ? month_first : day_first;
}

KassaDate
kassa_receipt_parse_date (const char *folded, KassaDateOrder order, KassaDate today, int *start, int *end)
{
  g_autoptr (GMatchInfo) match = NULL;
  gboolean guessed;

  if (!g_regex_match (kassa_receipt_regex (DATE_PATTERN), folded, 0, &match))
    return 0;
  g_match_info_fetch_pos (match, 0, start, end);
  return parse_match (match, order, today, &guessed);
}

/* How likely the date between `before` and `after` is that of the purchase; 0 if it is not. */
static int
rank_date (const char *before, const char *after)
{
  if (kassa_receipt_matches (
          "(\\b(bis|ab|until|till|by|before|from|seit|since|due|exp(ir\\w*|\\b)|valid|mhd)\\b|gultig|fallig|zeitraum|period"
          "|umtausch|return|effective|geb\\.|verval|echeance)\\D{0,25}$|\\d[./]\\d+[./]\\d+ ?[-–] ?$",
          before)
      || kassa_receipt_matches ("^ ?([-–]|bis|to) ?\\d+[./]\\d+[./]", after))
    return 0;
  if (kassa_receipt_matches ("(liefer|leistung|bestell|deliver|order|ship|reise|arriv|check.?in)\\D*$",
                             before))
    return 1;
  return 2 + 2 * kassa_receipt_matches ("(dat(um|e|a)|fecha|\\bvom)\\W*(time\\W*)?$", before)
         + 2 * kassa_receipt_matches ("(rechnungs|invoice|factuur|beleg) ?dat\\w+\\W*$", before)
         + (kassa_receipt_matches ("\\d ?: ?\\d\\d", before)
            || kassa_receipt_matches ("\\d ?: ?\\d\\d", after));
}

static void
add_candidate (GArray *candidates, Candidate candidate)
{
  for (guint i = 0; i < candidates->len; i++)
    {
      Candidate *known = &g_array_index (candidates, Candidate, i);

      if (known->date == candidate.date)
        {
          *known = (Candidate){ known->date, MAX (known->rank, candidate.rank), known->count + 1,
                                known->clear || candidate.clear };
          return;
        }
    }
  if (candidates->len < MAX_CANDIDATE_COUNT)
    g_array_append_val (candidates, candidate);
}

static int
get_score (const Candidate *candidate)
{
  return 2 * candidate->rank + 2 * (candidate->count > 1) + candidate->clear;
}

static int
compare_scores (gconstpointer a, gconstpointer b)
{
  return get_score (b) - get_score (a);
}

/* Appends a Candidate for each distinct date in `folded`. */
static void
collect_candidates (GArray *candidates, char **folded, KassaDateOrder order, KassaDate today)
{
  for (char **line = folded; *line; line++)
    {
      g_autoptr (GMatchInfo) match = NULL;

      for (g_regex_match (kassa_receipt_regex (DATE_PATTERN), *line, 0, &match); g_match_info_matches (match);
           g_match_info_next (match, NULL))
        {
          g_autofree char *written = g_match_info_fetch (match, 0);
          gboolean guessed = FALSE;
          int start, end;

          g_match_info_fetch_pos (match, 0, &start, &end);

          g_autofree char *before = g_strndup (*line, start);
          KassaDate date = parse_match (match, order, today, &guessed);
          int rank = rank_date (before, *line + end);

          if (date && rank > 0)
            add_candidate (candidates,
                           (Candidate){ date, rank, 1, !guessed && !strstr (written, KASSA_DOUBT) });
        }
    }
}

/* The rows of `folded` that have a time, with the separator restored in dates such as "1704/2018" and
 * "17.04 18". Restored dates are followed by KASSA_DOUBT. */
static GStrv
restore_separators (char **folded)
{
  GRegex *first_missing = kassa_receipt_regex ("(?<!\\S)(\\d\\d) ?(\\d\\d)([-./])(" YEAR ")(?![\\d.,:/-])");
  GRegex *second_missing = kassa_receipt_regex ("(?<!\\S)(\\d\\d)([-./])(\\d\\d) ?(" YEAR ")(?![\\d.,:/-])");
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  for (char **line = folded; *line; line++)
    if (kassa_receipt_matches ("\\d:\\d\\d", *line))
      {
        g_autofree char *text =
            g_regex_replace (first_missing, *line, -1, 0, "\\1\\3\\2\\3\\4" KASSA_DOUBT, 0, NULL);

        g_strv_builder_take (
            builder, g_regex_replace (second_missing, text, -1, 0, "\\1\\2\\3\\2\\4" KASSA_DOUBT, 0, NULL));
      }
  return g_strv_builder_end (builder);
}

void
kassa_receipt_find_date (KassaReceiptFacts *facts, char **folded, KassaDate today)
{
  g_autoptr (GArray) candidates = g_array_new (FALSE, FALSE, sizeof (Candidate));

  collect_candidates (candidates, folded, facts->date_order, today);
  if (candidates->len == 0)
    {
      g_auto (GStrv) restored = restore_separators (folded);

      collect_candidates (candidates, restored, facts->date_order, today);
    }
  if (candidates->len == 0)
    return;
  /* The sort is stable, so the first of equal dates wins. */
  g_array_sort (candidates, compare_scores);

  const Candidate *best = &g_array_index (candidates, Candidate, 0);
  gboolean contested = candidates->len > 1 && get_score (best) - get_score (best + 1) < 3;

  facts->date = best->date;
  facts->date_confidence = contested || !best->clear ? KASSA_CONFIDENCE_DOUBTFUL
                           : best->count > 1         ? KASSA_CONFIDENCE_CONFIRMED
                                                     : KASSA_CONFIDENCE_READ;
}
