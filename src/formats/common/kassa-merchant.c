#include "formats/common/kassa-merchant.h"

#include "formats/common/kassa-merchant-data.h"
#include "formats/common/kassa-payee.h"

#define MIN_STORE_DIGITS 3
#define MAX_STORE_DIGITS 6
#define MIN_REFERENCE_LENGTH 4
/* A processor's name of this length counts only before an asterisk. */
#define MAX_ABBREVIATION_LENGTH 4
/* Clubs and hotels have these in their names. */
#define FIRST_YEAR 1800
#define LAST_YEAR 2099

static gboolean
is_listed (const KassaNameWords *name, guint index, KassaPhraseKinds kinds)
{
  return kassa_name_words_find_phrase (name, index, kinds, NULL) != NULL;
}

/* Whether any of `marks` is between word `index`, which is not the first, and the word before it. */
static gboolean
follows_mark (const KassaNameWords *name, guint index, const char *marks)
{
  return name->words[index - 1].end + strcspn (name->words[index - 1].end, marks) < name->words[index].start;
}

static guint
count_characters (const char *start, const char *end, GAsciiType type)
{
  guint count = 0;

  for (const char *p = start; p < end; p++)
    count += (g_ascii_table[(guchar) *p] & type) != 0;
  return count;
}

static guint
count_digits (const KassaNameWord *word)
{
  return count_characters (word->start, word->end, G_ASCII_DIGIT);
}

/* The index of the first word of the shop's name in "SQ *SHOP" or "CRV*PAYPAL *SHOP". */
static guint
skip_processors (const KassaNameWords *name)
{
  guint first = 0, end;

  while (kassa_name_words_find_phrase (name, first, KASSA_PHRASE_PROCESSOR | KASSA_PHRASE_PAYMENT, &end)
         && end < name->n_words && follows_mark (name, end, "*"))
    first = end;
  return first;
}

static guint
skip_payment_words (const KassaNameWords *name, guint first)
{
  guint end;

  while (kassa_name_words_find_phrase (name, first, KASSA_PHRASE_PAYMENT, &end))
    first = end;
  return first;
}

/* Whether the words from `index` on only say which branch or order of a brand it is. */
static gboolean
is_branch_suffix (const KassaNameWords *name, guint index)
{
  return index == name->n_words || count_digits (&name->words[index]) > 0 || follows_mark (name, index, "*#")
         || (*name->words[index - 1].end == '.' && name->words[index].start == name->words[index - 1].end + 1)
         || is_listed (name, index, KASSA_PHRASE_BRANCH | KASSA_PHRASE_CITY)
         /* "S.A R.L." */
         || (index + 1 < name->n_words && name->words[index].end == name->words[index].start + 1
             && name->words[index + 1].end == name->words[index + 1].start + 1);
}

static const char *
find_known_merchant (const KassaNameWords *name, guint first)
{
  guint end;

  first = skip_payment_words (name, first);
  /* Some terminals write the store's number first. */
  first += first + 1 < name->n_words && count_digits (&name->words[first]) > MIN_STORE_DIGITS;

  const KassaPhrase *phrase =
      kassa_name_words_find_phrase (name, first, KASSA_PHRASE_CHAIN | KASSA_PHRASE_BRAND, &end);
  if (!phrase || (!(phrase->kinds & KASSA_PHRASE_CHAIN) && end == first + 1 && !is_branch_suffix (name, end)))
    return NULL;
  /* What follows a number is an address. */
  for (guint i = end; i < name->n_words && count_digits (&name->words[i]) == 0; i++)
    if (is_listed (name, i, KASSA_PHRASE_OTHER_BUSINESS))
      return NULL;
  return phrase->merchant;
}

/* Whether word `index` is a store number, a telephone number or an order's reference after the name that
 * starts at word `first`. */
static gboolean
is_store_number (const KassaNameWords *name, guint first, guint index)
{
  const KassaNameWord *word = &name->words[index];
  guint n_digits = count_digits (word), length = word->end - word->start;

  if (n_digits == 0)
    return FALSE;
  if (follows_mark (name, index, "*"))
    return length >= MIN_REFERENCE_LENGTH && count_characters (word->start, word->end, G_ASCII_LOWER) == 0;
  if (n_digits < length || (follows_mark (name, index, "-") && count_digits (word - 1) > 0))
    return FALSE;
  if (follows_mark (name, index, "#")
      || (index > first + 1 && is_listed (name, index - 1, KASSA_PHRASE_STORE)))
    return TRUE;

  gint64 number = g_ascii_strtoll (word->start, NULL, 10);
  if (n_digits < MIN_STORE_DIGITS || (n_digits == 4 && number >= FIRST_YEAR && number <= LAST_YEAR))
    return FALSE;
  /* Card terminals write capitals. */
  return (n_digits <= MAX_STORE_DIGITS && (n_digits > MIN_STORE_DIGITS || *word->start == '0'))
         || count_characters (name->words[first].start, word->start, G_ASCII_LOWER) == 0;
}

/* Whether the name ends from word `index` on with a city that is marked as a place. Without a mark, a city
 * can be what tells two businesses or people apart. */
static gboolean
is_place_suffix (const KassaNameWords *name, guint index)
{
  guint end;

  if (!kassa_name_words_find_phrase (name, index, KASSA_PHRASE_CITY, &end))
    return FALSE;
  if (end == name->n_words)
    return follows_mark (name, index, "\\/")
           || (follows_mark (name, index, ",-") && follows_mark (name, index, " ") && index > 1);
  for (guint i = end; i < name->n_words; i++)
    if (!is_listed (name, i, KASSA_PHRASE_REGION | KASSA_PHRASE_STATE))
      return FALSE;
  return TRUE;
}

/* Whether the name ends from word `index` on with any town and a state's code, as North American terminals
 * write. */
static gboolean
is_town_and_state (const KassaNameWords *name, guint first, guint index)
{
  const KassaNameWord *town = &name->words[index], *last = &name->words[name->n_words - 1];

  return index >= first + 2 && town < last && town->start[-1] == ' ' && last->start[-1] == ' '
         && is_listed (name, name->n_words - 1, KASSA_PHRASE_STATE)
         && count_characters (last->start, last->end, G_ASCII_LOWER) == 0
         && count_characters (town->start, last->start, G_ASCII_SPACE)
                == 1U + is_listed (name, index, KASSA_PHRASE_TOWN_PREFIX);
}

/* "Shop via Mollie" */
static gboolean
is_processor_suffix (const KassaNameWords *name, guint index)
{
  const char *key = name->key->str + name->words[index].key_start;

  return (g_str_has_prefix (key, "via ") || g_str_has_prefix (key, "by "))
         && is_listed (name, index + 1, KASSA_PHRASE_PROCESSOR);
}

/* The index of the first word after the merchant's own name, which starts at word `first`. */
static guint
find_name_end (const KassaNameWords *name, guint first)
{
  gboolean is_specific = FALSE;

  for (guint i = first + 1; i < name->n_words; i++)
    {
      is_specific =
          is_specific
          || (count_digits (&name->words[i - 1]) == 0 && name->words[i - 1].end - name->words[i - 1].start > 1
              && !is_listed (name, i - 1,
                             KASSA_PHRASE_GENERIC | KASSA_PHRASE_TRANSFER_SERVICE | KASSA_PHRASE_STORE
                                 | KASSA_PHRASE_PROCESSOR));
      if (!is_specific)
        continue;
      if (is_store_number (name, first, i))
        return i - (i > first + 1 && is_listed (name, i - 1, KASSA_PHRASE_STORE));
      if (name->words[i].start[-1] == '|' || is_place_suffix (name, i) || is_town_and_state (name, first, i)
          || is_processor_suffix (name, i))
        return i;
    }
  return name->n_words;
}

char *
kassa_merchant_normalize_name (const char *name)
{
  g_auto (KassaNameWords) words;

  kassa_name_words_init (&words, name);

  guint first = skip_processors (&words);
  const char *known = find_known_merchant (&words, first);
  if (known)
    return g_strdup (known);

  guint end = find_name_end (&words, first);
  const char *start = first > 0 ? words.words[first].start : name;
  if (end == words.n_words)
    return g_strdup (start);

  const char *stop = words.words[end - 1].end;
  return g_strndup (start, stop + strspn (stop, ".)!") - start);
}

char *
kassa_merchant_dup_key (const char *name)
{
  g_auto (KassaNameWords) words;

  kassa_name_words_init (&words, name);
  return g_strdup (words.n_words > 0 ? words.key->str : name);
}

static gboolean
is_processor (const KassaNameWords *name)
{
  return is_listed (name, 0, KASSA_PHRASE_PROCESSOR) && name->words[0].key_end > MAX_ABBREVIATION_LENGTH
         && skip_processors (name) == 0;
}

static gboolean
is_payment_kind (const KassaNameWords *name)
{
  return name->n_words > 0 && skip_payment_words (name, 0) == name->n_words;
}

/* Whether `name` only names a service for payments between people: "Zelle payment". */
static gboolean
is_transfer_service (const KassaNameWords *name)
{
  gboolean has_service = FALSE;

  for (guint i = 0; i < name->n_words; i++)
    if (is_listed (name, i, KASSA_PHRASE_TRANSFER_SERVICE))
      has_service = TRUE;
    else if (!is_listed (name, i, KASSA_PHRASE_GENERIC))
      return FALSE;
  return has_service;
}

gboolean
kassa_merchant_needs_text (const char *name)
{
  g_auto (KassaNameWords) words;

  kassa_name_words_init (&words, name);
  return is_processor (&words) || is_payment_kind (&words) || is_transfer_service (&words)
         || (words.n_words == 1
             && (words.key->len <= MAX_ABBREVIATION_LENGTH || is_listed (&words, 0, KASSA_PHRASE_GENERIC)));
}

static char *
find_shop (const char *text)
{
  const GPtrArray *patterns = kassa_merchant_data_get_shop_patterns ();

  for (guint i = 0; i < patterns->len; i++)
    {
      g_autoptr (GMatchInfo) match = NULL;

      if (g_regex_match (patterns->pdata[i], text, G_REGEX_MATCH_DEFAULT, &match))
        return g_match_info_fetch (match, 1);
    }
  return NULL;
}

/* `rest` follows `name` in the text. Returns the two as one name if a founding year is between them. */
static char *
join_at_year (const char *name, const char *rest)
{
  if (!(g_str_has_prefix (rest, " 18") || g_str_has_prefix (rest, " 19"))
      || strspn (rest + 1, "0123456789") != 4 || rest[5] != ' ')
    return NULL;

  g_autofree char *town = kassa_payee_from_description (rest + 5);
  return g_strdup_printf ("%s%.6s%.*s", name, rest, (int) strcspn (town, " "), town);
}

static char *
join_with_person (const char *service, const char *rest)
{
  g_autofree char *person = kassa_payee_from_description (rest);

  return g_strjoin (" ", service, person, NULL);
}

char *
kassa_merchant_find_in_text (const char *name, const char *text)
{
  const char *start = text ? strstr (text, name) : NULL;
  g_autofree char *merchant = NULL;
  g_auto (KassaNameWords) words;

  kassa_name_words_init (&words, name);
  if (text && is_processor (&words))
    merchant = find_shop (text);
  else if (start && is_transfer_service (&words))
    merchant = join_with_person (name, start + strlen (name));
  else if (start && is_payment_kind (&words))
    merchant = kassa_payee_from_description (start + strlen (name));
  else if (start)
    merchant = join_at_year (name, start + strlen (name));
  return merchant && *g_strstrip (merchant) != '\0' ? g_steal_pointer (&merchant) : NULL;
}
