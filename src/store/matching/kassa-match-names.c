#include "store/matching/kassa-match-names.h"

#define MIN_PREFIX_LENGTH 4
#define MIN_INFIX_LENGTH 5

/* Words that unrelated payees share, sorted. */
static const char *const stop_words[] = {
  "ag",      "and",  "bank",  "bv",     "card", "co",      "com",    "das", "de",  "der",     "die",
  "debit",   "for",  "from",  "fur",    "gmbh", "inc",     "karte",  "kg",  "la",  "le",      "llc",
  "ltd",     "my",   "of",    "online", "pay",  "payment", "paypal", "plc", "sa",  "se",      "sepa",
  "service", "shop", "store", "the",    "to",   "und",     "visa",   "von", "www", "zahlung",
};

static int
compare_with_stop_word (const void *word, const void *stop_word)
{
  return strcmp (word, *(const char *const *) stop_word);
}

static gboolean
is_significant (const char *word)
{
  return word[0] && word[1] && word[strspn (word, "0123456789")] != '\0'
         && !bsearch (word, stop_words, G_N_ELEMENTS (stop_words), sizeof *stop_words,
                      compare_with_stop_word);
}

static gboolean
words_agree (const char *a, const char *b)
{
  const char *shorter = strlen (a) <= strlen (b) ? a : b, *longer = shorter == a ? b : a;
  gsize length = strlen (shorter);

  return g_str_equal (a, b) || (length >= MIN_PREFIX_LENGTH && g_str_has_prefix (longer, shorter))
         || (length >= MIN_INFIX_LENGTH && strstr (longer, shorter));
}

static gboolean
has_word (GStrv words, const char *word)
{
  for (; *words; words++)
    if (words_agree (*words, word) && is_significant (*words))
      return TRUE;
  return FALSE;
}

/* More than half of the name has to be in the text, so that "Cafe Luna" is not "Cafe Roma". */
static gboolean
is_named_in (GStrv name, GStrv text)
{
  guint n_significant = 0, n_found = 0;

  for (GStrv word = name; *word; word++)
    if (is_significant (*word))
      {
        n_significant++;
        n_found += has_word (text, *word);
      }
    else if (g_ascii_isdigit (**word) && !g_strv_contains ((const char *const *) text, *word))
      n_significant++;
  return 2 * n_found > n_significant;
}

/* 1 if earlier joins and answers mostly had the payees as one, -1 if as two, and otherwise 0. */
static int
look_up_payees (KassaDb *db, KassaKey a, KassaKey b)
{
  return kassa_db_get_int (
      db, "SELECT sign (sum (iif (same, 1, -1))) FROM payee_pairs WHERE low = ? AND high = ?",
      DB_INT (MIN (a, b)), DB_INT (MAX (a, b)));
}

gboolean
kassa_match_payees_agree (KassaDb *db, KassaMatchSide *typed, KassaMatchSide *other)
{
  const KassaMatchFacts *a = kassa_match_side_get_facts (typed, db),
                        *b = kassa_match_side_get_facts (other, db);

  if (!a->payee)
    return FALSE;
  if (a->payee_key && a->payee_key == b->payee_key)
    return TRUE;

  /* "Keep Both" may mean two payments to one payee, so it never outweighs names that agree. */
  return (!a->is_unlearned && look_up_payees (db, a->payee_key, b->payee_key) > 0)
         || is_named_in (kassa_match_side_get_payee_words (typed, db), kassa_match_side_get_words (other, db))
         || is_named_in (kassa_match_side_get_payee_words (other, db),
                         kassa_match_side_get_words (typed, db));
}

static gboolean
is_mentioned (const char *text, GStrv words)
{
  g_auto (GStrv) name = kassa_match_split_words (text, NULL);

  return is_named_in (name, words);
}

KassaNameEvidence
kassa_match_compare_names (KassaDb *db, KassaMatchSide *typed, KassaMatchSide *other)
{
  const KassaMatchFacts *a = kassa_match_side_get_facts (typed, db),
                        *b = kassa_match_side_get_facts (other, db);
  GStrv other_words = kassa_match_side_get_words (other, db);

  if (kassa_match_payees_agree (db, typed, other))
    return KASSA_NAMES_AGREE;
  if (look_up_payees (db, a->payee_key, b->payee_key) < 0)
    return KASSA_NAMES_DISTINCT;
  if (other->linked && (is_mentioned (a->note, other_words) || is_mentioned (a->category, other_words)))
    return KASSA_NAMES_AGREE;
  return !a->payee || !(other->linked ? other_words[0] : b->payee) ? KASSA_NAMES_UNKNOWN : KASSA_NAMES_DIFFER;
}

gboolean
kassa_match_has_foreign_line (KassaDb *db, KassaMatchSide *typed)
{
  const KassaMatchFacts *facts = kassa_match_side_get_facts (typed, db);
  g_auto (GStrv) text = kassa_match_split_words (facts->text, NULL);

  return facts->payee && text[0] && !is_mentioned (facts->payee, text);
}

static gboolean
has_all_words (GStrv words, GStrv expected)
{
  for (GStrv word = expected; *word; word++)
    if (!g_strv_contains ((const char *const *) words, *word))
      return FALSE;
  return expected[0] != NULL;
}

static gboolean
has_payee_and_note (GStrv words, const KassaMatchFacts *facts)
{
  g_auto (GStrv) expected = kassa_match_split_words (facts->payee, facts->note);

  return (facts->note || !facts->text) && has_all_words (words, expected);
}

gboolean
kassa_match_texts_agree (KassaDb *db, KassaMatchSide *a, KassaMatchSide *b)
{
  const KassaMatchFacts *first = kassa_match_side_get_facts (a, db),
                        *second = kassa_match_side_get_facts (b, db);
  g_auto (GStrv) ours = kassa_match_split_words (first->text, NULL);
  g_auto (GStrv) theirs = kassa_match_split_words (second->text, NULL);

  return has_all_words (ours, theirs) || has_all_words (theirs, ours) || has_payee_and_note (theirs, first)
         || (second->imported && has_payee_and_note (ours, second)) || (!ours[0] && !theirs[0]);
}

gboolean
kassa_match_texts_are_equal (KassaDb *db, KassaMatchSide *a, KassaMatchSide *b)
{
  g_autofree char *ours = kassa_match_fold_words (kassa_match_side_get_facts (a, db)->text, 0);
  g_autofree char *theirs = kassa_match_fold_words (kassa_match_side_get_facts (b, db)->text, 0);

  return g_str_equal (ours, theirs);
}

gboolean
kassa_match_is_purchase (KassaDb *db, KassaMatchSide *side)
{
  return kassa_db_get_int (db, "SELECT 1 FROM payee_habits WHERE payee = ? AND category AND count > 0",
                           DB_INT (kassa_match_side_get_facts (side, db)->payee_key));
}
