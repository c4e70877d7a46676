#include "formats/banks/kassa-bank-entry.h"

#include "formats/common/kassa-amount-parser.h"
#include "formats/common/kassa-date-order.h"
#include "model/kassa-error.h"

#include <glib/gi18n.h>

#define SAMPLE_BYTES (16 * 1024)

gboolean
kassa_bank_read_amount (const char *text, guint line, KassaMilli *amount, GError **error)
{
  KassaParsedAmount written;

  if (!text)
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("Line %u: the amount is missing"), line);

  gsize length = strlen (text);
  g_autofree char *whole =
      length > 1 && strchr (".,", text[length - 1]) ? g_strndup (text, length - 1) : NULL;
  if (!kassa_parsed_amount_from_text (whole ? whole : text, &written))
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("Line %u: “%s” is not an amount"), line, text);
  *amount = kassa_parsed_amount_resolve (&written, written.unsure_mark);
  return TRUE;
}

KassaDate
kassa_bank_read_day (const char *text, guint line, GError **error)
{
  gsize n_digits = text ? strspn (text, "0123456789") : 0;
  gsize length = n_digits >= 8 ? 8 : n_digits == 4 ? MIN (strspn (text, "0123456789-/."), 10) : 0;
  g_autofree char *day = length > 0 ? g_strndup (text, length) : NULL;
  KassaParsedDate written;

  /* A bank that writes the year last does not say what it writes first. */
  if (text && kassa_parsed_date_from_text (day ? day : text, &written) && !written.order && !written.dotted)
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("Line %u: the date “%s” does not start with its year"),
                       line, text);
  return kassa_date_read (day ? day : text, KASSA_DATE_ORDER_DMY, line, error);
}

const KassaCurrency *
kassa_bank_find_currency (KassaStatement *statement, const char *code)
{
  const KassaCurrency *currency = code ? kassa_currency_lookup (code, NULL) : NULL;

  if (!code || currency)
    return currency;

  GPtrArray *warnings = statement->warnings;
  g_autofree char *warning =
      g_strdup_printf (_ ("Kassa does not know the currency “%s”, and uses the account’s"), code);
  if (warnings->len == 0 || !g_str_equal (warnings->pdata[warnings->len - 1], warning))
    g_ptr_array_add (warnings, g_steal_pointer (&warning));
  return NULL;
}

void
kassa_bank_close_account (KassaStatementAccount *account)
{
  for (guint i = 0; i < account->lines->len; i++)
    account->closing.date =
        MAX (account->closing.date, g_array_index (account->lines, KassaStatementLine, i).date);
}

gboolean
kassa_bank_count_row (guint *n_rows, GCancellable *cancellable, GError **error)
{
  if (++*n_rows > KASSA_MAX_FILE_ROWS)
    return kassa_fail (error, KASSA_ERROR_LIMIT, _ ("The file has too many rows; the limit is %d"),
                       KASSA_MAX_FILE_ROWS);
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}

char *
kassa_bank_next_line (char **rest)
{
  char *line = *rest, *end = line;

  while (*end != '\0' && *end != '\r' && *end != '\n')
    end++;
  if (*line == '\0')
    return NULL;
  *rest = end + (*end != '\0') + (*end == '\r' && end[1] == '\n');
  *end = '\0';
  return line;
}

gboolean
kassa_bank_starts_with (const char *text, const char *pattern)
{
  g_autofree char *sample = g_strndup (text, strnlen (text, SAMPLE_BYTES));

  return g_regex_match_simple (
      pattern, sample, G_REGEX_RAW | G_REGEX_CASELESS | G_REGEX_MULTILINE | G_REGEX_NEWLINE_ANYCRLF, 0);
}

void
kassa_bank_append (GString *text, const char *more)
{
  if (more && *more != '\0')
    g_string_append (text->len > 0 ? g_string_append_c (text, ' ') : text, more);
}
