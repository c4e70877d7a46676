#include "formats/common/kassa-date-parser.h"

#include "model/kassa-text.h"

#include <unicode/udat.h>

#define MAX_DATE_BYTES 60
#define FIRST_SHORT_YEAR 1970

static void
add_month_names (GHashTable *months, const char *language)
{
  static const UDateFormatSymbolType forms[] = { UDAT_MONTHS, UDAT_SHORT_MONTHS, UDAT_STANDALONE_MONTHS };
  UErrorCode status = U_ZERO_ERROR;
  UDateFormat *format = udat_open (UDAT_NONE, UDAT_LONG, language, u"UTC", -1, NULL, 0, &status);

  for (guint form = 0; form < G_N_ELEMENTS (forms); form++)
    for (int month = 0; month < 12; month++)
      {
        UChar name[32];
        int length = udat_getSymbols (format, forms[form], month, name, G_N_ELEMENTS (name), &status);
        g_autofree char *text = U_SUCCESS (status) ? g_utf16_to_utf8 (name, length, NULL, NULL, NULL) : NULL;

        if (text)
          g_hash_table_insert (months, kassa_text_fold_for_search (g_strdelimit (text, ".", ' ')),
                               GINT_TO_POINTER (month + 1));
      }
  udat_close (format);
}

/* 0 if the word is no month. */
static int
find_month (const char *word, gsize length)
{
  static const char *const languages[] = { "ru", "uk", "el", "sk",    "id", "hu", "ro", "tr",
                                           "fi", "cs", "pl", "nb",    "da", "sv", "pt", "es",
                                           "it", "nl", "fr", "de_AT", "de", "en" };
  static GHashTable *months;

  if (g_once_init_enter_pointer (&months))
    {
      GHashTable *table = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

      for (guint i = 0; i < G_N_ELEMENTS (languages); i++)
        add_month_names (table, languages[i]);
      g_hash_table_insert (table, g_strdup ("mrz"), GINT_TO_POINTER (3));
      g_once_init_leave_pointer (&months, table);
    }

  g_autofree char *copy = g_strndup (word, length);
  g_autofree char *folded = kassa_text_fold_for_search (copy);
  return GPOINTER_TO_INT (g_hash_table_lookup (months, folded));
}

static const char *
skip_letters (const char *p)
{
  while (g_unichar_isalpha (g_utf8_get_char (p)))
    p = g_utf8_next_char (p);
  return p;
}

static gboolean
is_weekday (const char *start, const char *end)
{
  for (const char *day = "montuewedthufrisatsun"; *day != '\0'; day += 3)
    if (g_ascii_strncasecmp (start, day, 3) == 0 && (end - start == 3 || g_ascii_tolower (end[-1]) == 'y'))
      return TRUE;
  return FALSE;
}

/* "Mon, " or "Monday " */
static const char *
skip_weekday (const char *text)
{
  const char *end = skip_letters (text);

  if (end == text || end - text > 12)
    return text;
  if (*end == ',' || (*end == '.' && end[1] == ','))
    return end + strspn (end, "., ");
  return *end == ' ' && is_weekday (text, end) ? end + 1 : text;
}

static gboolean
starts_with (const char *text, const char *prefix)
{
  return strncmp (text, prefix, strlen (prefix)) == 0;
}

static gboolean
is_time_or_nothing (const char *p)
{
  p += starts_with (p, "日") ? strlen ("日") : *p == '.';
  if (*p == '\0' || ((*p == 'Z' || *p == 'z') && p[1] == '\0'))
    return TRUE;

  if (*p == ' ' && is_weekday (p + strspn (p, " "), strchr (p, '\0'))
      && *skip_letters (p + strspn (p, " ")) == '\0')
    return TRUE;

  /* The day on which a broker booked the row comes first. */
  if (starts_with (p, " as of ") || g_str_equal (p, " UTC") || g_str_equal (p, " GMT"))
    return TRUE;
  p += starts_with (p, " at ") || starts_with (p, " um ") ? strlen (" at") : 0;

  gsize gap = strspn (p, " ,Tt-+_"), n_digits = strspn (p + gap, "0123456789");
  char after = p[gap + n_digits];
  return gap > 0 && n_digits >= 1 && n_digits <= 2
         && (after == ':' || (after == '.' && gap == 1 && *p != ','));
}

/* As in 20240301;120000, or in OFX's 20240301120000[0:GMT]. A bare number of 14 digits may be a reference. */
static gboolean
is_compact_time (const char *p)
{
  gsize gap = strspn (p, " ;,T");

  return strspn (p + gap, G_CSET_DIGITS) == 6 && (gap > 0 || strchr (p, '['));
}

static gboolean
split_compact (int number, KassaParsedDate *date)
{
  if (number / 1000000 == 19 || number / 1000000 == 20)
    *date = (KassaParsedDate){ { number / 10000, number / 100 % 100, number % 100 }, KASSA_DATE_ORDER_YMD };
  /* 20122024 has no month 20. */
  if (date->order && date->parts[1] <= 12)
    return TRUE;
  *date = (KassaParsedDate){ { number / 1000000, number / 10000 % 100, number % 10000 } };
  return date->parts[2] / 100 == 20
         && (kassa_parsed_date_resolve (date, KASSA_DATE_ORDER_DMY)
             || kassa_parsed_date_resolve (date, KASSA_DATE_ORDER_MDY));
}

gboolean
kassa_parsed_date_from_text (const char *text, KassaParsedDate *date)
{
  int widths[3] = { 0 }, named = -1;

  *date = (KassaParsedDate){ 0 };
  if (strnlen (text, MAX_DATE_BYTES) == MAX_DATE_BYTES || !strpbrk (text, "0123456789"))
    return FALSE;

  /* Locales put no-break spaces into dates. */
  g_autofree char *trimmed = g_str_is_ascii (text) ? NULL : kassa_text_collapse_spaces (text);
  const char *p = skip_weekday ((trimmed ? trimmed : text) + (*text == '\''));
  for (int i = 0; i < 3; i++)
    {
      const char *end = skip_letters (p);

      if (end > p && (named >= 0 || i == 2 || !(date->parts[i] = find_month (p, end - p))))
        return FALSE;
      if (end > p)
        named = i;
      for (p = end; named != i && g_ascii_isdigit (*p) && widths[i] < 8; p++, widths[i]++)
        date->parts[i] = date->parts[i] * 10 + (*p - '0');
      if (widths[0] == 8)
        return (is_time_or_nothing (p) || is_compact_time (p)) && split_compact (date->parts[0], date);
      if (named != i && (widths[i] == 0 || widths[i] == 3 || widths[i] > 4))
        return FALSE;
      if (i == 2)
        break;

      /* "1st March" and "1 de marzo de 2024" */
      for (const char *filler = "stndrdthde"; *filler != '\0'; filler += 2)
        if (g_ascii_strncasecmp (p + (*p == ' '), filler, 2) == 0 && !g_ascii_isalnum (p[2 + (*p == ' ')]))
          p += 2 + (*p == ' ');
      date->dotted |= *p == '.';
      if (named < 0 && *p == ',')
        return FALSE;
      p += starts_with (p, "年") || starts_with (p, "月") ? strlen ("年")
                                                          : strspn (p, widths[0] == 4 ? "./- ,':" : "./- ,'");
    }

  if (widths[1] == 4 || (widths[0] == 4 ? widths[2] > 2 : widths[2] == 1))
    return FALSE;
  date->short_year = widths[0] != 4 && widths[2] == 2;
  date->order = widths[0] == 4 ? KASSA_DATE_ORDER_YMD
                : named == 0   ? KASSA_DATE_ORDER_MDY
                : named == 1   ? KASSA_DATE_ORDER_DMY
                               : KASSA_DATE_ORDER_AUTO;
  return is_time_or_nothing (p);
}

gboolean
kassa_parsed_date_matches (const char *text)
{
  KassaParsedDate date;

  return kassa_parsed_date_from_text (text, &date);
}

KassaDate
kassa_parsed_date_resolve (const KassaParsedDate *self, KassaDateOrder order)
{
  if (self->order)
    order = self->order;

  int year = self->parts[order == KASSA_DATE_ORDER_YMD ? 0 : 2];
  int month = self->parts[order == KASSA_DATE_ORDER_MDY ? 0 : 1];
  int day = self->parts[order == KASSA_DATE_ORDER_YMD ? 2 : order == KASSA_DATE_ORDER_MDY ? 1 : 0];

  if (self->short_year)
    year += year >= FIRST_SHORT_YEAR % 100 ? 1900 : 2000;
  return kassa_date_from_parts (year, month, day);
}
