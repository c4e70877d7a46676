#include "formats/common/kassa-amount-parser.h"

#define MAX_WHOLE_DIGITS 15
#define MAX_WORD_BYTES 8
#define MAX_FLOAT_ERROR 1e-6

static gboolean
is_one_of (const char *word, const char *const *words)
{
  for (; *words; words++)
    if (g_ascii_strcasecmp (word, *words) == 0)
      return TRUE;
  return FALSE;
}

const KassaCurrency *
kassa_written_currency_parse (const char *text)
{
  guint n_currencies;
  const KassaCurrency *currencies = kassa_currency_list (&n_currencies);

  if (g_str_is_ascii (text) && !strchr (text, '$'))
    return g_ascii_strcasecmp (text, "euro") == 0 ? kassa_currency_lookup ("EUR", NULL)
           : g_str_equal (text, "RUR")            ? kassa_currency_lookup ("RUB", NULL)
           : strlen (text) == 3                   ? kassa_currency_lookup (text, NULL)
                                                  : NULL;
  /* Several countries write these two. */
  if (g_str_equal (text, "$") || g_str_equal (text, "¥"))
    return NULL;
  for (guint i = 0; i < n_currencies; i++)
    if (g_strcmp0 (currencies[i].symbol, text) == 0)
      return &currencies[i];
  return NULL;
}

static gboolean
is_word_character (gunichar c)
{
  return g_unichar_isalpha (c) || g_unichar_type (c) == G_UNICODE_CURRENCY_SYMBOL;
}

/* Moves past a run of letters and currency symbols. One that is too long gives an empty `word`. */
static void
read_word (const char **p, char word[MAX_WORD_BYTES])
{
  const char *start = *p;

  while (is_word_character (g_utf8_get_char (*p)))
    *p = g_utf8_next_char (*p);
  g_strlcpy (word, start, *p - start < MAX_WORD_BYTES ? *p - start + 1 : 1);
}

const KassaCurrency *
kassa_written_currency_find (const char *text)
{
  for (const char *p = text; *p != '\0';)
    {
      const char *start = p;
      char word[MAX_WORD_BYTES];

      read_word (&p, word);
      if (p == start)
        {
          p = g_utf8_next_char (p);
          continue;
        }

      /* As in "CAD$". */
      if (strlen (word) == 4 && word[3] == '$')
        word[3] = '\0';

      const KassaCurrency *currency = kassa_written_currency_parse (word);
      /* "All" and "top" are codes too. */
      if (currency && !is_one_of (word, (const char *const[]){ "all", "top", "try", "cup", "pen", NULL }))
        return currency;
    }
  return NULL;
}

static gboolean
set_sign (KassaParsedAmount *self, int sign)
{
  gboolean agrees = self->sign != -sign;

  self->sign = sign;
  return agrees;
}

static gboolean
take_word (KassaParsedAmount *self, const char *word, gboolean after_number)
{
  static const char *const vague_currencies[] = { "kr", "kč",  "ft", "lei", "fr",  "sfr", "rs", "r",
                                                  "лв", "руб", "kn", "tl",  "¥",   "円",  "zl", "rp",
                                                  "rm", "грн", "р",  "元",  "din", "ksh", "kc", NULL };
  const KassaCurrency *currency = kassa_written_currency_parse (word);

  if (currency)
    self->currency = currency;
  else if (is_one_of (word, (const char *const[]){ "dr", "db", NULL })
           || (after_number && is_one_of (word, (const char *const[]){ "s", "d", "af", NULL })))
    return set_sign (self, -1);
  else if (is_one_of (word, (const char *const[]){ "cr", NULL })
           || (after_number && is_one_of (word, (const char *const[]){ "h", "c", "bij", NULL })))
    return set_sign (self, 1);
  return currency || strchr (word, '$') || is_one_of (word, vague_currencies);
}

/* Reads what may stand before or after the digits, and stops at anything else. */
static gboolean
read_affixes (const char **p, KassaParsedAmount *self, gboolean after_number, int *parentheses)
{
  while (**p != '\0' && !g_ascii_isdigit (**p))
    {
      gunichar c = g_utf8_get_char (*p);

      if (is_word_character (c))
        {
          char word[MAX_WORD_BYTES];

          read_word (p, word);
          if (!take_word (self, word, after_number))
            return FALSE;
          if (**p == '.' && g_ascii_isalpha ((*p)[-1]))
            (*p)++;
          continue;
        }
      if (c == '+' || c == '-' || c == 0x2212 || g_unichar_type (c) == G_UNICODE_DASH_PUNCTUATION)
        {
          if (self->sign != 0)
            return FALSE;
          self->sign = c == '+' ? 1 : -1;
        }
      else if (c == (after_number ? ')' : '('))
        *parentheses += after_number ? 2 : 1;
      else if (!g_unichar_isspace (c) && c != '\'' && g_unichar_type (c) != G_UNICODE_FORMAT)
        break;
      *p = g_utf8_next_char (*p);
    }
  return TRUE;
}

static gboolean
is_group_gap (gunichar c)
{
  return c == '\'' || c == 0x2019 || (c != '\n' && g_unichar_isspace (c));
}

static gboolean
read_number (const char **p, KassaParsedAmount *self)
{
  const char *start = *p, *end = *p, *last_mark = NULL;
  int n_marks = 0;
  gboolean grouped = FALSE;

  for (gunichar c; (c = g_utf8_get_char (end)) != 0; end = g_utf8_next_char (end))
    if (!g_ascii_isdigit (*end))
      {
        if ((c != '.' && c != ',' && !is_group_gap (c)) || !g_ascii_isdigit (*g_utf8_next_char (end)))
          break;
        grouped |= last_mark || is_group_gap (c);
        if (!is_group_gap (c))
          {
            n_marks = last_mark && *last_mark == *end ? n_marks + 1 : 1;
            last_mark = end;
          }
      }
  if (end == start)
    return FALSE;

  const char *point = n_marks == 1 ? last_mark : end;
  if (n_marks > 1)
    self->decimal_mark = *last_mark == '.' ? ',' : '.';
  else if (last_mark && !grouped && end - point == 4 && point > start && point - start <= 3 && *start != '0')
    self->unsure_mark = *point;
  else if (last_mark)
    self->decimal_mark = *point;

  /* Groups have three digits, or two in India, and the last has three. */
  int n_digits = 0, group = 0, n_groups = 0;
  for (const char *q = start; q < point; q = g_utf8_next_char (q))
    if (g_ascii_isdigit (*q))
      {
        group++;
        if ((self->magnitude > 0 || *q != '0') && ++n_digits > MAX_WHOLE_DIGITS)
          return FALSE;
        self->magnitude = self->magnitude * 10 + (*q - '0');
      }
    else
      {
        if (group > 3 || group < (n_groups++ > 0 ? 2 : 1) || *q == self->decimal_mark)
          return FALSE;
        group = 0;
      }
  if (n_groups > 0 && group != 3)
    return FALSE;

  const char *decimal = point + (point < end);
  for (int i = 0; i < 3; i++)
    self->magnitude =
        self->magnitude * 10 + (decimal < end && g_ascii_isdigit (*decimal) ? *decimal++ - '0' : 0);
  for (const char *q = end; q-- > decimal;)
    {
      if (!g_ascii_isdigit (*q))
        return FALSE;
      self->remainder = (self->remainder + (*q - '0')) / 10;
    }
  /* As in 0.30000000000000004 and 24.989999999999998. */
  if (self->remainder < MAX_FLOAT_ERROR || self->remainder > 1 - MAX_FLOAT_ERROR)
    {
      self->magnitude += self->remainder > 0.5;
      self->remainder = 0;
    }
  /* "12,-" is twelve. */
  *p = !last_mark && (*end == ',' || *end == '.') && end[1] == '-' ? end + 1 + strspn (end + 1, "-") : end;
  return TRUE;
}

gboolean
kassa_parsed_number_from_text (const char *text, KassaParsedAmount *amount)
{
  const char *p = text;
  int parentheses = 0;

  *amount = (KassaParsedAmount){ .is_bare = text[strspn (text, "'0123456789")] == '\0' };
  if (!read_affixes (&p, amount, FALSE, &parentheses) || !read_number (&p, amount)
      || !read_affixes (&p, amount, TRUE, &parentheses) || *p != '\0')
    return FALSE;
  return parentheses == 0 || (parentheses == 3 && set_sign (amount, -1));
}

gboolean
kassa_parsed_amount_from_text (const char *text, KassaParsedAmount *amount)
{
  return kassa_parsed_number_from_text (text, amount) && amount->remainder == 0;
}

KassaMilli
kassa_parsed_amount_resolve (const KassaParsedAmount *self, char decimal_mark)
{
  KassaMilli magnitude = self->magnitude;

  if (self->unsure_mark && self->unsure_mark != decimal_mark)
    magnitude *= 1000;
  return self->sign < 0 ? -magnitude : magnitude;
}
