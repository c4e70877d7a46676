#include "model/kassa-amount.h"

#include "model/kassa-error.h"

#include <glib/gi18n.h>
#include <langinfo.h>

#define MINUS_SIGN "\u2212"
#define NO_BREAK_SPACE "\u00a0"
#define LEFT_TO_RIGHT_ISOLATE 0x2066
#define POP_ISOLATE 0x2069

static gboolean isolates_amounts;

KassaAmount
kassa_amount_get_unit (const KassaCurrency *currency)
{
  KassaAmount unit = 1;

  for (int i = 0; i < currency->digits; i++)
    unit *= 10;
  return unit;
}

gboolean
kassa_amount_add (KassaAmount *sum, KassaAmount amount, GError **error)
{
  if (__builtin_add_overflow (*sum, amount, sum))
    return kassa_fail (error, KASSA_ERROR_LIMIT, _ ("The total is too large"));
  return TRUE;
}

gboolean
kassa_amount_parse (const char *text, const KassaCurrency *currency, KassaAmount *amount, GError **error)
{
  static const char digits[] = "0123456789";
  const char *whole = text + strspn (text, " ");
  gboolean negative = *whole == '-' || g_str_has_prefix (whole, MINUS_SIGN);

  if (negative || *whole == '+')
    whole = g_utf8_next_char (whole);

  gsize n_whole = strspn (whole, digits);
  const char *fraction = whole + n_whole + (whole[n_whole] == '.' || whole[n_whole] == ',');
  gsize n_fraction = strspn (fraction, digits);
  const char *rest = fraction + n_fraction;
  gsize precision = currency->digits;

  if (n_whole + n_fraction == 0 || rest[strspn (rest, " ")] != '\0')
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("“%s” is not an amount"), text);
  if (n_fraction == 3 && precision < 3 && n_whole >= 1 && n_whole <= 3 && *whole != '0')
    return kassa_fail (error, KASSA_ERROR_AMBIGUOUS,
                       _ ("The amount “%s” has either a thousands separator or more decimals than %s has; "
                          "write it without"),
                       text, currency->code);
  if (n_fraction > precision && strspn (fraction + precision, "0") < n_fraction - precision)
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("The amount “%s” has more decimals than %s has"), text,
                       currency->code);

  KassaAmount value = 0;
  for (gsize i = 0; i < n_whole + precision; i++)
    {
      int digit = i < n_whole ? whole[i] : i - n_whole < n_fraction ? fraction[i - n_whole] : '0';

      value = value * 10 + (digit - '0');
      if (value > KASSA_AMOUNT_MAX)
        return kassa_fail (error, KASSA_ERROR_LIMIT,
                           _ ("The amount “%s” is too large; the limit is 15 digits"), text);
    }
  *amount = negative ? -value : value;
  return TRUE;
}

#define MAX_DIGIT_COUNT 30

/* Writes more than `precision` digits in front of `end`, and returns the first. */
static char *
write_digits (char *end, KassaAmount amount, int precision)
{
  char *digits = end;

  for (guint64 rest = amount < 0 ? -(guint64) amount : (guint64) amount;
       rest > 0 || end - digits <= precision; rest /= 10)
    *--digits = (char) ('0' + rest % 10);
  return digits;
}

/* `grouping` is as in struct lconv: sizes from the right, of which the last repeats. */
static void
append_magnitude (GString *out, KassaAmount amount, int precision, const char *point, const char *separator,
                  const char *grouping)
{
  char buffer[MAX_DIGIT_COUNT], *const end = buffer + sizeof buffer;
  const char *digits = write_digits (end, amount, precision);
  int n_whole = (int) (end - digits) - precision;
  gssize start = out->len;

  g_string_append_len (out, digits, n_whole);
  while (*grouping > 0 && *grouping < n_whole)
    {
      n_whole -= *grouping;
      g_string_insert (out, start + n_whole, separator);
      if (grouping[1] != '\0')
        grouping++;
    }
  if (precision > 0)
    {
      g_string_append (out, point);
      g_string_append_len (out, end - precision, precision);
    }
}

char *
kassa_amount_to_string (KassaAmount amount, const KassaCurrency *currency)
{
  char buffer[MAX_DIGIT_COUNT + sizeof "-."], *const end = buffer + sizeof buffer;
  char *start = write_digits (end, amount, currency->digits);

  if (currency->digits > 0)
    {
      memmove (start - 1, start, end - start - currency->digits);
      end[-1 - currency->digits] = '.';
      start--;
    }
  if (amount < 0)
    *--start = '-';
  return g_strndup (start, end - start);
}

void
kassa_amount_set_right_to_left (gboolean right_to_left)
{
  isolates_amounts = right_to_left;
}

char *
kassa_amount_format (KassaAmount amount, const KassaCurrency *currency, KassaAmountFormat format)
{
  gboolean editable = (format & KASSA_AMOUNT_FORMAT_EDITABLE) != 0;
  gboolean with_symbol = (format & KASSA_AMOUNT_FORMAT_SYMBOL) != 0;
  gboolean symbol_first = *nl_langinfo (P_CS_PRECEDES) != 0;
  const char *symbol = kassa_currency_get_symbol (currency);
  gboolean spaced = *nl_langinfo (P_SEP_BY_SPACE) == 1 || symbol == kassa_currency_get_name (currency);
  const char *point = nl_langinfo (MON_DECIMAL_POINT);
  GString *out = g_string_new (NULL);

  if (amount < 0)
    g_string_append (out, editable ? "-" : MINUS_SIGN);
  else if (amount > 0 && (format & KASSA_AMOUNT_FORMAT_PLUS))
    g_string_append_c (out, '+');

  if (with_symbol && symbol_first)
    g_string_append_printf (out, "%s%s", symbol, spaced ? NO_BREAK_SPACE : "");
  append_magnitude (out, amount, currency->digits, *point ? point : ".", nl_langinfo (MON_THOUSANDS_SEP),
                    editable ? "" : nl_langinfo (MON_GROUPING));
  if (with_symbol && !symbol_first)
    g_string_append_printf (out, "%s%s", spaced ? NO_BREAK_SPACE : "", symbol);
  if (isolates_amounts && !editable)
    g_string_append_unichar (g_string_prepend_unichar (out, LEFT_TO_RIGHT_ISOLATE), POP_ISOLATE);
  return g_string_free_and_steal (out);
}
