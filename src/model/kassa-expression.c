#include "model/kassa-expression.h"

#include "model/kassa-error.h"

#include <glib/gi18n.h>
#include <langinfo.h>

#define MAX_LENGTH 200

__extension__ typedef __int128 Wide;

typedef struct
{
  Wide numerator;
  Wide denominator;
} Fraction;

typedef enum
{
  FAULT_NONE,
  FAULT_SYNTAX,
  FAULT_OVERFLOW,
  FAULT_DIVISION_BY_ZERO,
} Fault;

typedef struct
{
  const char *next;
  const KassaCurrency *currency;
  gboolean may_round;
  Fault fault;
} Reader;

static Fraction read_sum (Reader *reader);

static Fraction
fail_parse (Reader *reader, Fault fault)
{
  if (reader->fault == FAULT_NONE)
    reader->fault = fault;
  return (Fraction){ 0, 1 };
}

/* Terms stay within 62 bits, so that one more operation cannot overflow 128. */
static Fraction
reduce_fraction (Reader *reader, Wide numerator, Wide denominator)
{
  const Wide limit = (Wide) 1 << 62;
  Wide divisor = ABS (numerator);

  if (denominator == 0)
    return fail_parse (reader, FAULT_DIVISION_BY_ZERO);
  for (Wide rest = ABS (denominator); rest != 0;)
    {
      Wide next = divisor % rest;

      divisor = rest;
      rest = next;
    }
  if (denominator < 0)
    divisor = -divisor;

  Fraction result = { numerator / divisor, denominator / divisor };
  if (ABS (result.numerator) > limit || result.denominator > limit)
    return fail_parse (reader, FAULT_OVERFLOW);
  return result;
}

static gboolean
accept_token (Reader *reader, const char *token)
{
  /* An amount copied from right-to-left text brings marks of direction. */
  while (g_unichar_isspace (g_utf8_get_char (reader->next))
         || g_unichar_type (g_utf8_get_char (reader->next)) == G_UNICODE_FORMAT)
    reader->next = g_utf8_next_char (reader->next);
  if (g_ascii_strncasecmp (reader->next, token, strlen (token)) != 0)
    return FALSE;
  reader->next += strlen (token);
  return TRUE;
}

static gboolean
accept_minus (Reader *reader)
{
  return accept_token (reader, "-") || accept_token (reader, "\u2212");
}

static gboolean
accept_currency (Reader *reader)
{
  return accept_token (reader, reader->currency->code)
         || accept_token (reader, kassa_currency_get_symbol (reader->currency));
}

static gboolean
is_separator (gunichar c)
{
  return c == '.' || c == ',' || c == '\'' || c == 0x2019 || g_unichar_isspace (c);
}

/* Whether a number's last separator is its decimal mark. Only "1.234" leaves that to the locale. */
static gboolean
is_decimal_mark (gunichar mark, gunichar earlier_mark, Wide digits, int n_before, int n_after)
{
  if ((mark != '.' && mark != ',') || mark == earlier_mark)
    return FALSE;
  if (earlier_mark || n_after != 3 || n_before > 3 || digits < 1000)
    return TRUE;
  /* Austria groups money with spaces, but other numbers with dots. */
  return mark != g_utf8_get_char (nl_langinfo (MON_THOUSANDS_SEP))
         && mark != g_utf8_get_char (nl_langinfo (THOUSANDS_SEP));
}

static Fraction
read_number (Reader *reader)
{
  Wide digits = 0, scale = 1;
  gunichar mark = 0, earlier_mark = 0;
  int n_before = 0, n_after = 0;

  for (;; reader->next = g_utf8_next_char (reader->next))
    {
      gunichar c = g_utf8_get_char (reader->next);

      if (g_unichar_isdigit (c))
        {
          if (n_before + ++n_after > 30)
            return fail_parse (reader, FAULT_OVERFLOW);
          digits = digits * 10 + g_unichar_digit_value (c);
          scale *= 10;
        }
      else if (c == '.' || c == ','
               || (is_separator (c) && g_unichar_isdigit (g_utf8_get_char (g_utf8_next_char (reader->next)))))
        {
          /* Groups have three digits, or two in front of the last as in India. */
          gboolean follows_group = n_before > 0 && (n_after == 3 || (n_after == 2 && c == mark));

          if (mark && (!follows_group || (earlier_mark && earlier_mark != mark)))
            return fail_parse (reader, FAULT_SYNTAX);
          earlier_mark = mark;
          mark = c;
          n_before += n_after;
          n_after = 0;
          scale = 1;
        }
      else
        break;
    }

  if (n_before + n_after == 0)
    return fail_parse (reader, FAULT_SYNTAX);
  if (mark && is_decimal_mark (mark, earlier_mark, digits, n_before, n_after))
    {
      /* Read as decimals, "1,000" would silently be one euro. */
      gboolean looks_grouped = !earlier_mark && n_after == 3 && n_before <= 3 && digits >= 1000;

      if (looks_grouped && reader->currency->digits < 3 && digits % 10 == 0)
        return fail_parse (reader, FAULT_SYNTAX);
      return reduce_fraction (reader, digits, scale);
    }
  if (mark && n_after != 3)
    return fail_parse (reader, FAULT_SYNTAX);
  return reduce_fraction (reader, digits, 1);
}

static Fraction
read_factor (Reader *reader)
{
  Fraction value;

  if (accept_minus (reader))
    {
      value = read_factor (reader);
      return (Fraction){ -value.numerator, value.denominator };
    }
  if (accept_token (reader, "+") || accept_currency (reader))
    return read_factor (reader);
  if (accept_token (reader, "("))
    {
      value = read_sum (reader);
      return accept_token (reader, ")") ? value : fail_parse (reader, FAULT_SYNTAX);
    }
  value = read_number (reader);
  accept_currency (reader);
  return value;
}

static Fraction
read_product (Reader *reader)
{
  Fraction value = read_factor (reader);

  for (;;)
    {
      gboolean divide = accept_token (reader, "/") || accept_token (reader, "÷");

      if (!divide && !accept_token (reader, "*") && !accept_token (reader, "×")
          && !accept_token (reader, "x"))
        return value;

      Fraction factor = read_factor (reader);
      if (divide)
        factor = (Fraction){ factor.denominator, factor.numerator };
      value = reduce_fraction (reader, value.numerator * factor.numerator,
                               value.denominator * factor.denominator);
      reader->may_round = TRUE;
    }
}

static Fraction
read_sum (Reader *reader)
{
  Fraction value = read_product (reader);

  for (;;)
    {
      int sign = accept_minus (reader) ? -1 : accept_token (reader, "+");

      if (sign == 0)
        return value;

      Fraction term = read_product (reader);
      value = reduce_fraction (reader,
                               value.numerator * term.denominator + sign * term.numerator * value.denominator,
                               value.denominator * term.denominator);
    }
}

gboolean
kassa_expression_evaluate (const char *text, const KassaCurrency *currency, KassaAmount *amount,
                           GError **error)
{
  Reader reader = { .next = text, .currency = currency };

  if (strlen (text) > MAX_LENGTH || !g_utf8_validate (text, -1, NULL))
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("That is not an amount"));

  Fraction value = read_sum (&reader);
  if (!accept_token (&reader, "") || *reader.next != '\0')
    fail_parse (&reader, FAULT_SYNTAX);

  Wide scaled = ABS (value.numerator) * kassa_amount_get_unit (currency);
  Wide rounded = (2 * scaled + value.denominator) / (2 * value.denominator);

  if (reader.fault == FAULT_SYNTAX)
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("“%s” is not an amount"), text);
  if (reader.fault == FAULT_DIVISION_BY_ZERO)
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("“%s” divides by zero"), text);
  if (reader.fault == FAULT_OVERFLOW || rounded > KASSA_AMOUNT_MAX)
    return kassa_fail (error, KASSA_ERROR_LIMIT, _ ("The amount “%s” is too large; the limit is 15 digits"),
                       text);
  if (!reader.may_round && scaled % value.denominator != 0)
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("The amount “%s” has more decimals than %s has"), text,
                       currency->code);

  *amount = (KassaAmount) (value.numerator < 0 ? -rounded : rounded);
  return TRUE;
}
