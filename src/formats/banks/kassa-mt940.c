#include "formats/banks/kassa-bank-entry.h"
#include "formats/banks/kassa-bank-readers.h"
#include "formats/common/kassa-payee.h"
#include "model/kassa-error.h"

#include <glib/gi18n.h>

#define REFERENCE_LENGTH 16
#define DIGITS "0123456789"

typedef struct
{
  KassaStatement *statement;
  GCancellable *cancellable;
  guint n_rows;

  char tag[4]; /* of the field being gathered; empty between statements */
  guint tag_line;
  GString *value;

  const char *number; /* from the last field 25 */
  KassaStatementAccount *account;
  guint account_line;

  KassaStatementLine entry; /* waits for its field 86 while it has a date */
  GString *narrative;
  char *details;     /* the second line of its field 61 */
  const char *payee; /* from the first line of its field 61, or NULL; owned by the statement */
} Mt940;

static int
read_pair (const char *digits)
{
  return (digits[0] - '0') * 10 + digits[1] - '0';
}

/* Interest is reckoned in months of 30 days, so banks write 30 February. */
static KassaDate
make_date (int year, const char *month_and_day)
{
  KassaDate first = kassa_date_from_parts (year, read_pair (month_and_day), 1);
  int day = read_pair (month_and_day + 2);

  return first && day >= 1 && day <= 31
             ? MIN (first + day - 1, kassa_month_last_day (kassa_date_get_month (first)))
             : 0;
}

/* YYMMDD */
static KassaDate
read_date (const char **p)
{
  const char *start = *p;

  if (strspn (start, DIGITS) < 6)
    return 0;
  *p += 6;
  return make_date (read_pair (start) + (read_pair (start) < 70 ? 2000 : 1900), start + 2);
}

/* An entry date has no year, and is in the one that puts it next to the value date. */
static KassaDate
read_entry_date (const char **p, KassaDate value_date)
{
  const char *start = *p;

  *p += strspn (start, DIGITS) == 4 ? 4 : 0;
  if (*p == start || g_str_has_prefix (start, "0000"))
    return value_date;

  int months_later = read_pair (start) - kassa_date_get_month (value_date) % 100;
  return make_date (value_date / 10000 + (months_later < -6) - (months_later > 6), start);
}

/* -1 for D, 1 for C, and 0 for anything else. */
static int
read_mark (const char **p)
{
  int sign = (g_ascii_toupper (**p) == 'C') - (g_ascii_toupper (**p) == 'D');

  *p += sign != 0;
  return sign;
}

static gboolean
read_amount (const Mt940 *self, const char **p, int sign, KassaMilli *amount, GError **error)
{
  *p += strspn (*p, " ");

  g_autofree char *text = g_strndup (*p, strspn (*p, DIGITS ",."));
  *p += strlen (text);
  if (!kassa_bank_read_amount (*text != '\0' ? text : NULL, self->tag_line, amount, error))
    return FALSE;
  *amount *= sign;
  return TRUE;
}

static gboolean
fail_field (const Mt940 *self, GError **error)
{
  g_autofree char *start = g_strndup (self->value->str, strcspn (self->value->str, "\n"));

  return kassa_fail (error, KASSA_ERROR_INVALID, _ ("Line %u: “%s” is not what MT940 has in field :%s:"),
                     self->tag_line, start, self->tag);
}

/* "BANK/ACCOUNT" or an IBAN, perhaps with a currency after it. */
static void
read_number (Mt940 *self)
{
  g_autofree char *text = g_strndup (self->value->str, strcspn (self->value->str, "\n"));
  gsize length = strlen (g_strstrip (text));

  if (length > 3 && !g_ascii_isalpha (text[length - 4]) && kassa_currency_lookup (text + length - 3, NULL))
    text[length - 3] = '\0';

  const char *slash = strchr (g_strchomp (text), '/'), *own = slash ? slash + 1 : text;
  gsize n_digits = strlen (own);
  /* A German bank code and account number, written as their IBAN ends. */
  g_autofree char *padded =
      slash && slash - text == 8 && strspn (text, DIGITS) == 8 && n_digits <= 10
          ? g_strdup_printf ("%.9s%.*s%s", text, (int) (10 - n_digits), "0000000000", own)
          : NULL;
  gboolean after_bic =
      slash && n_digits > 0 && (slash == text || (g_ascii_isalpha (*text) && slash - text <= 12));

  self->number = kassa_statement_keep (self->statement,
                                       padded      ? padded
                                       : after_bic ? own
                                                   : text,
                                       KASSA_MAX_NAME_LENGTH);
}

static void
end_entry (Mt940 *self)
{
  g_auto (KassaNarrative) narrative = { 0 };

  if (!self->entry.date)
    return;
  kassa_narrative_parse (&narrative, self->narrative->str);
  /* Some banks put the other account's number there, and others the kind of payment. */
  char **field =
      strpbrk (self->details, DIGITS) && !strchr (self->details, ' ') ? &narrative.number : &narrative.type;
  if (!*field && *self->details != '\0')
    *field = g_strdup (self->details);
  kassa_narrative_describe (&narrative, self->statement, &self->entry);
  if (self->payee && !narrative.name)
    self->entry.payee = self->payee;
  g_array_append_val (self->account->lines, self->entry);
  self->entry.date = 0;
}

static void
end_account (Mt940 *self)
{
  end_entry (self);
  if (!self->account)
    return;
  if (self->account->opening.known && !self->account->closing.known)
    kassa_warn (self->statement->warnings,
                _ ("Line %u: the statement has no closing balance, so the file may be cut off"),
                self->account_line);
  kassa_bank_close_account (g_steal_pointer (&self->account));
}

static void
ensure_account (Mt940 *self)
{
  if (self->account)
    return;
  self->account = kassa_statement_add_account (self->statement);
  self->account->number = self->number;
  self->account_line = self->tag_line;
}

static gboolean
read_currency (Mt940 *self, const char **p)
{
  g_autofree char *code = g_strndup (*p, 3);

  if (!g_ascii_isalpha (code[0]) || !g_ascii_isalpha (code[1]) || !g_ascii_isalpha (code[2]))
    return FALSE;
  *p += 3;
  self->account->currency = kassa_bank_find_currency (self->statement, code);
  return TRUE;
}

/* "C240131EUR1200,50" */
static gboolean
read_balance (Mt940 *self, KassaStatementBalance *balance, GError **error)
{
  const char *p = self->value->str + strspn (self->value->str, " "), *start = p;
  int sign = read_mark (&p);

  /* An account's first statement may date its opening balance 000000. */
  balance->date = read_date (&p);
  if (!sign || p - start != 7)
    return fail_field (self, error);
  read_currency (self, &p);
  balance->known = TRUE;
  return read_amount (self, &p, sign, &balance->amount, error);
}

/* Rabobank pads the reference after the type to its full width, and appends the other party's name. */
static const char *
read_payee (Mt940 *self, const char *type)
{
  const gsize name_offset = strlen ("NTRF") + REFERENCE_LENGTH;
  g_autofree char *line = g_strndup (type, strcspn (type, "\n"));

  if (strlen (line) <= name_offset || line[name_offset - 1] != ' ' || !g_ascii_isalpha (line[name_offset])
      || strstr (line, "//"))
    return NULL;

  g_autofree char *name = kassa_payee_clean_name (line + name_offset);
  return kassa_statement_keep (self->statement, name, KASSA_MAX_NAME_LENGTH);
}

/* Value date, entry date, mark, funds code, amount and type: "2401310201DR12,50NTRF…" */
static gboolean
read_entry (Mt940 *self, GError **error)
{
  const char *p = self->value->str + strspn (self->value->str, " "), *details = strchr (p, '\n');
  KassaStatementLine entry = { .line = self->tag_line, .date = read_date (&p), .cleared = TRUE };

  entry.date = entry.date ? read_entry_date (&p, entry.date) : 0;
  p += strspn (p, " ");

  gboolean reversed = g_ascii_toupper (*p) == 'R', expected = g_ascii_toupper (*p) == 'E';
  p += reversed || expected;

  int sign = read_mark (&p);
  p += g_ascii_isalpha (*p);
  if (!entry.date || !sign)
    return fail_field (self, error);
  if (!read_amount (self, &p, reversed ? -sign : sign, &entry.amount, error))
    return FALSE;
  /* Only the type after it shows that the amount is whole. */
  if (!g_ascii_isalpha (p[strspn (p, " ")]))
    return fail_field (self, error);

  /* The bank's own reference follows that of the account holder. */
  const char *reference = strstr (p, "//");
  g_autofree char *bank_id = reference && (!details || reference < details)
                                 ? g_strndup (reference + 2, strcspn (reference + 2, "\n"))
                                 : NULL;
  entry.bank_id = kassa_statement_keep_bank_id (self->statement, bank_id);

  if (expected)
    kassa_statement_skip (self->statement, entry.line, KASSA_SKIP_PENDING, self->value->str);
  else
    self->entry = entry;
  self->payee = read_payee (self, p);
  g_string_truncate (self->narrative, 0);
  g_set_str (&self->details, details ? details : "");
  g_strstrip (self->details);
  return TRUE;
}

static gboolean
end_field (Mt940 *self, GError **error)
{
  int tag = g_ascii_isdigit (*self->tag) ? read_pair (self->tag) : 0;

  if (tag == 86 && self->entry.date)
    g_string_append_c (g_string_append (self->narrative, self->value->str), '\n');
  if (tag == 0 || tag == 86)
    return TRUE;
  end_entry (self);
  if (tag == 20 || tag == 25 || (self->account && (tag == 60 || tag == 61) && self->account->closing.known))
    end_account (self);
  if (tag == 25)
    read_number (self);
  if (tag != 34 && (tag < 60 || tag > 62))
    return TRUE;

  ensure_account (self);
  if (tag == 34)
    read_currency (self, &(const char *){ self->value->str });
  return kassa_bank_count_row (&self->n_rows, self->cancellable, error)
         && (tag == 34
             || (tag == 61
                     ? read_entry (self, error)
                     : read_balance (self, tag == 60 ? &self->account->opening : &self->account->closing,
                                     error)));
}

/* The length of the tag that starts the line, or 0. A wrapped time such as ":15:" is none. */
static gsize
measure_tag (const char *line)
{
  static const char *const tags[] = { "61",  "86", "20",  "21",  "25",  "25P", "28",
                                      "28C", "60", "60F", "60M", "62",  "62F", "62M",
                                      "64",  "65", "13D", "34F", "90C", "90D", "NS" };

  for (guint i = 0; *line == ':' && i < G_N_ELEMENTS (tags); i++)
    if (g_ascii_strncasecmp (line + 1, tags[i], strlen (tags[i])) == 0 && line[strlen (tags[i]) + 1] == ':')
      return strlen (tags[i]);
  return 0;
}

static gboolean
read_line (Mt940 *self, char *line, guint number, GError **error)
{
  /* SWIFT's envelope may be on the line of the first field. */
  char *body = strstr (line, "{4:"), *start = body ? body + strlen ("{4:") : line;

  start += strspn (start, " \t\1\3\32");

  gsize length = measure_tag (start);
  gboolean is_end =
      g_str_has_prefix (start, "-}") || (*start == '-' && start[1 + strspn (start + 1, " \t\3")] == '\0');
  if (length == 0 && !is_end)
    {
      if (*start != '\0' && *self->tag != '\0')
        g_string_append (g_string_append_c (self->value, '\n'), line);
      return TRUE;
    }
  if (!end_field (self, error))
    return FALSE;
  g_strlcpy (self->tag, start + 1, length + 1);
  self->tag_line = number;
  g_string_assign (self->value, is_end ? "" : start + length + 2);
  return TRUE;
}

static gboolean
read_lines (Mt940 *self, char *text, GError **error)
{
  guint number = 0;

  /* Videotex had no line ends. */
  if (strstr (text, "@@:25:"))
    for (char *p = text; (p = strstr (p, "@@"));)
      {
        *p++ = '\r';
        *p++ = '\n';
      }
  for (char *line; (line = kassa_bank_next_line (&text));)
    if (!read_line (self, line, ++number, error))
      return FALSE;
  if (!end_field (self, error))
    return FALSE;
  end_account (self);
  return self->n_rows > 0
         || kassa_fail (error, KASSA_ERROR_INVALID, _ ("The file has neither bookings nor a balance"));
}

static gboolean
read_mt940 (char *text, const KassaReadOptions *options, KassaStatement *statement, KassaReadReport *report,
            GCancellable *cancellable, GError **error)
{
  g_autoptr (GString) value = g_string_new (NULL);
  g_autoptr (GString) narrative = g_string_new (NULL);
  Mt940 self = { statement, cancellable, .value = value, .narrative = narrative };
  gboolean done = read_lines (&self, text, error);

  g_free (self.details);
  return done;
}

static gboolean
detect_format (const char *text)
{
  return kassa_bank_starts_with (text, "(^|@@)[ \\t]*:(60[FM]?: *[CD]|61: *)\\d{6}");
}

const KassaReader kassa_mt940_reader = { detect_format, read_mt940 };
