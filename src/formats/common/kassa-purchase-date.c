#include "formats/common/kassa-purchase-date.h"

#include "model/kassa-text.h"

#define DIGITS "0123456789"
/* Within this range, a day and a month cannot be valid in both orders. */
#define MAX_DELAY_DAYS 14

typedef enum
{
  KEYWORD_NONE,
  KEYWORD_CARD,        /* marks a card payment */
  KEYWORD_BEFORE_DATE, /* also precedes dates without separators: "Kortköp 261115" */
  KEYWORD_BEFORE_MMDD, /* also precedes a month and day: "CHECKCARD 1103" */
  KEYWORD_EXCLUDING,   /* marks a card's bill or fee */
} KeywordKind;

static KeywordKind
look_up_keyword (const char *word)
{
  static const char *const keywords[] = {
    [KEYWORD_CARD] =
        ("achat authorized bancontact bea betaalautomaat betaalpas card carta cartao contactless "
         "dankort debitk debitkarte eftpos girocard karta karte kartenzahlung kartenumsatz kauf "
         "maestro mastercard pasvolgnr pos tarj tarjeta visa"),
    [KEYWORD_BEFORE_DATE] = "carte cb fact kortkjøp kortkop kortkøb korttiosto varekjøp",
    [KEYWORD_BEFORE_MMDD] = "checkcard chkcard purchase",
    [KEYWORD_EXCLUDING] =
        "abrechnung autopay cotisation gebuehr gebuhr kreditkartenabrechnung releve statement",
  };
  static GHashTable *kinds;

  if (g_once_init_enter_pointer (&kinds))
    {
      GHashTable *table = g_hash_table_new (g_str_hash, g_str_equal);

      for (guint kind = KEYWORD_CARD; kind < G_N_ELEMENTS (keywords); kind++)
        {
          /* The table takes the strings. */
          g_autofree char **words = g_strsplit (keywords[kind], " ", -1);

          for (guint i = 0; words[i]; i++)
            g_hash_table_insert (table, words[i], GUINT_TO_POINTER (kind));
        }
      g_once_init_leave_pointer (&kinds, table);
    }
  return GPOINTER_TO_UINT (g_hash_table_lookup (kinds, word));
}

/* The valid readings of one date in the text. */
typedef struct
{
  KassaDate booking_date, date;
  gboolean is_ambiguous;
} Readings;

/* `year` has two or four digits, or is -1 if the text has none. */
static void
add_reading (Readings *self, int year, int month, int day)
{
  int booking_year = self->booking_date / 10000;
  KassaDate date =
      kassa_date_from_parts (year < 0     ? booking_year - (month * 100 + day > self->booking_date % 10000)
                             : year < 100 ? year + 2000
                                          : year,
                             month, day);

  if (!date || date > self->booking_date
      || kassa_date_days_between (date, self->booking_date) > MAX_DELAY_DAYS)
    return;
  self->is_ambiguous |= self->date && self->date != date;
  self->date = date;
}

static int
parse_number (const char *digits, gsize length)
{
  int number = 0;

  for (gsize i = 0; i < length; i++)
    number = number * 10 + digits[i] - '0';
  return number;
}

/* 1 to 12 for an English month's abbreviation at `text`, and otherwise 0. */
static int
parse_month_name (const char *text)
{
  static const char names[] = "janfebmaraprmayjunjulaugsepoctnovdec";

  for (gsize i = 0; i < 12; i++)
    if (strncmp (text, names + 3 * i, 3) == 0 && !g_ascii_isalpha (text[3]))
      return i + 1;
  return 0;
}

/* "2026-11-03", "03.11.26", "03/11" or "03.11." */
static void
read_separated_date (Readings *readings, const char *text, gsize length, KeywordKind previous)
{
  char separator = text[length];
  const char *end = text + length + 3;
  gsize last_length = *end == separator ? strspn (end + 1, DIGITS) : 0;
  int first = parse_number (text, length), second = parse_number (text + length + 1, 2);
  int last = last_length == 2 || last_length == 4 ? parse_number (end + 1, last_length) : -1;

  if (length == 4 ? last_length == 2 : last_length == 2 && separator == '-')
    add_reading (readings, first, second, last);
  /* Without a year, "12.03" can be an amount or a time, and "11-03" a reference. */
  if (length == 4
      || (last < 0
          && (last_length > 0
              || !(separator == '/'
                   || (separator == '.' && (*end == '.' || previous == KEYWORD_BEFORE_DATE))))))
    return;
  add_reading (readings, last, second, first);
  if (separator != '.')
    add_reading (readings, last, first, second);
}

/* `text` starts with `length` digits. `previous` is the kind of the word directly before them. */
static void
read_date (Readings *readings, const char *text, gsize length, KeywordKind previous)
{
  const char *end = text + length;

  if ((length == 2 || length == 4) && *end != '\0' && strchr ("./-", *end) && strspn (end + 1, DIGITS) == 2)
    read_separated_date (readings, text, length, previous);
  else if (length <= 2)
    add_reading (readings, -1, parse_month_name (end + (*end == ' ' || *end == '-')),
                 parse_number (text, length));
  else if (length == 4 && previous == KEYWORD_BEFORE_MMDD)
    add_reading (readings, -1, parse_number (text, 2), parse_number (text + 2, 2));
  else if (length == 6 && previous == KEYWORD_BEFORE_DATE)
    {
      add_reading (readings, parse_number (text, 2), parse_number (text + 2, 2), parse_number (text + 4, 2));
      add_reading (readings, parse_number (text + 4, 2), parse_number (text + 2, 2), parse_number (text, 2));
    }
}

static gboolean
is_letter (char c)
{
  return g_ascii_isalpha (c) || (guchar) c >= 0x80;
}

KassaDate
kassa_purchase_date_find (const char *text, KassaDate booking_date)
{
  if (!text || !strpbrk (text, DIGITS))
    return 0;

  g_autofree char *folded = kassa_text_fold_for_search (text);
  Readings readings = { booking_date };
  KeywordKind previous = KEYWORD_NONE;
  gboolean is_card_payment = FALSE;

  for (char *p = folded, *end; *p != '\0'; p = end)
    {
      end = p + 1;
      if (g_ascii_isdigit (*p))
        {
          if (!readings.date)
            read_date (&readings, p, strspn (p, DIGITS), previous);
          end = p + strspn (p, DIGITS "./-:,");
          previous = KEYWORD_NONE;
        }
      else if (is_letter (*p))
        {
          while (is_letter (*end))
            end++;

          char next = *end;
          *end = '\0';
          previous = look_up_keyword (p);
          *end = next;
          if (previous == KEYWORD_EXCLUDING)
            return 0;
          is_card_payment |= previous != KEYWORD_NONE;
        }
    }
  return is_card_payment && !readings.is_ambiguous ? readings.date : 0;
}
