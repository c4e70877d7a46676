#include "formats/common/kassa-statement.h"

#include "formats/common/kassa-purchase-date.h"

#include <glib/gi18n.h>

#define MAX_LINES_NAMED 10
/* The matcher looks this far for the stored booking of a line. */
#define MAX_PURCHASE_DELAY_DAYS 31

static void
account_free (gpointer data)
{
  KassaStatementAccount *account = data;

  g_array_unref (account->lines);
  g_free (account);
}

static void
statement_clear (gpointer data)
{
  KassaStatement *self = data;

  g_ptr_array_unref (self->accounts);
  g_array_unref (self->categories);
  g_array_unref (self->skipped);
  g_ptr_array_unref (self->parts);
  g_ptr_array_unref (self->warnings);
  if (self->migration)
    self->free_migration (self->migration);
  g_string_chunk_free (self->strings);
}

KassaStatement *
kassa_statement_new (void)
{
  KassaStatement *self = g_atomic_rc_box_new0 (KassaStatement);

  self->accounts = g_ptr_array_new_with_free_func (account_free);
  self->categories = g_array_new (FALSE, FALSE, sizeof (KassaStatementCategory));
  self->parts = g_ptr_array_new_with_free_func (g_free);
  self->skipped = g_array_new (FALSE, FALSE, sizeof (KassaSkippedRow));
  self->warnings = g_ptr_array_new_with_free_func (g_free);
  self->strings = g_string_chunk_new (64 * 1024);
  return self;
}

KassaStatement *
kassa_statement_ref (KassaStatement *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
kassa_statement_unref (KassaStatement *self)
{
  g_atomic_rc_box_release_full (self, statement_clear);
}

KassaStatementAccount *
kassa_statement_add_account (KassaStatement *self)
{
  KassaStatementAccount *account = g_new0 (KassaStatementAccount, 1);

  account->lines = g_array_new (FALSE, FALSE, sizeof (KassaStatementLine));
  g_ptr_array_add (self->accounts, account);
  return account;
}

const char *
kassa_statement_keep (KassaStatement *self, const char *text, int max_length)
{
  if (!text || *text == '\0')
    return NULL;

  gssize size = strlen (text);
  if (size > max_length && g_utf8_strlen (text, -1) > max_length)
    size = g_utf8_offset_to_pointer (text, max_length) - text;
  return g_string_chunk_insert_len (self->strings, text, size);
}

const char *
kassa_statement_store_trimmed (KassaStatement *self, const char *text, int max_length)
{
  g_autofree char *trimmed = text ? kassa_text_collapse_spaces (text) : NULL;

  return kassa_statement_keep (self, trimmed, max_length);
}

const char *
kassa_statement_keep_bank_id (KassaStatement *self, const char *text)
{
  const char *id = text ? kassa_statement_store_trimmed (self, text, KASSA_MAX_NAME_LENGTH) : NULL;

  return !id || id[strspn (id, "0-")] == '\0' || g_ascii_strcasecmp (id, "NONREF") == 0
                 || g_ascii_strcasecmp (id, "NOTPROVIDED") == 0
             ? NULL
             : id;
}

gboolean
kassa_statement_split (KassaStatement *self, KassaStatementLine *line, const GArray *parts)
{
  const KassaStatementPart *given = (const KassaStatementPart *) parts->data;
  KassaMilli rest = line->amount;

  if (parts->len == 0)
    return TRUE;
  for (guint i = 0; i < parts->len; i++)
    if (__builtin_sub_overflow (rest, given[i].amount, &rest))
      return FALSE;
  if (parts->len == 1 && rest == 0)
    {
      line->category = given->category ? given->category : line->category;
      line->transfer_account = given->transfer_account ? given->transfer_account : line->transfer_account;
      line->note = line->note ? line->note : given->note;
      return TRUE;
    }

  KassaStatementPart *copy = g_new (KassaStatementPart, parts->len + 1);
  memcpy (copy, given, parts->len * sizeof *copy);
  copy[parts->len] = (KassaStatementPart){ rest };
  g_ptr_array_add (self->parts, copy);
  line->parts = copy;
  line->n_parts = parts->len + (rest != 0);
  line->category = NULL;
  return rest == 0;
}

void
kassa_statement_skip (KassaStatement *self, guint line, KassaSkip reason, const char *text)
{
  KassaSkippedRow row = { line, reason, kassa_statement_keep (self, text, KASSA_MAX_NAME_LENGTH) };

  g_array_append_val (self->skipped, row);
}

const char *
kassa_skip_describe (KassaSkip reason)
{
  static const char *const reasons[KASSA_N_SKIPS] = {
    [KASSA_SKIP_PENDING] = N_ ("Pending, not booked yet"),
    [KASSA_SKIP_CANCELLED] = N_ ("Declined or cancelled"),
    [KASSA_SKIP_NO_AMOUNT] = N_ ("No amount"),
    [KASSA_SKIP_REPEATED] = N_ ("Also in another file or sheet"),
    [KASSA_SKIP_SECURITIES] = N_ ("Concerns securities"),
    [KASSA_SKIP_MEMO] = N_ ("A hold or notice that moves no money"),
    [KASSA_SKIP_FUNDED_ELSEWHERE] = N_ ("Paid from another card or account"),
    [KASSA_SKIP_UNKNOWN_STATE] = N_ ("Has an unknown status"),
    [KASSA_SKIP_CORRECTED] = N_ ("Corrected by another line"),
    [KASSA_SKIP_SUMMARY] = N_ ("A balance or total"),
  };

  return _ (reasons[reason]);
}

gboolean
kassa_milli_to_amount (KassaMilli milli, const KassaCurrency *currency, KassaAmount *amount)
{
  KassaMilli step = 1000 / kassa_amount_get_unit (currency);

  if (step == 0)
    return !__builtin_mul_overflow (milli, kassa_amount_get_unit (currency) / 1000, amount);
  *amount = milli / step;
  return milli % step == 0;
}

char *
kassa_milli_to_string (KassaMilli milli, const KassaCurrency *currency)
{
  KassaCurrency precision = { .digits = currency ? MIN (currency->digits, 3) : 2 };
  KassaAmount amount;

  while (!kassa_milli_to_amount (milli, &precision, &amount))
    precision.digits++;
  return kassa_amount_to_string (amount, &precision);
}

static int
compare_days (gconstpointer a, gconstpointer b)
{
  return ((const KassaStatementLine *) a)->date - ((const KassaStatementLine *) b)->date;
}

static void
resolve_purchase_date (KassaStatementLine *line)
{
  if (!line->purchase_date)
    line->purchase_date = kassa_purchase_date_find (line->text, line->date);
  if (line->purchase_date
      && (line->purchase_date >= line->date
          || kassa_date_days_between (line->purchase_date, line->date) > MAX_PURCHASE_DELAY_DAYS))
    line->purchase_date = 0;
}

/* Wise and Revolut write these words in each of their formats. */
static gboolean
has_exchange_text (const KassaStatementLine *line)
{
  return line->text && (strstr (line->text, "Converted ") || strstr (line->text, "Exchanged "))
         && g_regex_match_simple ("Converted [\\d.,]+ [A-Z]{3} to |Exchanged (to|from) [A-Z]{3}\\b",
                                  line->text, G_REGEX_DEFAULT, G_REGEX_MATCH_DEFAULT);
}

static void
finish_account (KassaStatement *self, KassaStatementAccount *account)
{
  KassaStatementBalance *closing = &account->closing;
  KassaMilli reached = account->opening.amount;
  KassaDate last = 0;

  g_array_sort (account->lines, compare_days);
  for (guint i = 0; i < account->lines->len; i++)
    {
      KassaStatementLine *line = &g_array_index (account->lines, KassaStatementLine, i);

      if (!self->is_book)
        {
          resolve_purchase_date (line);
          line->is_exchange |= has_exchange_text (line);
        }
      last = line->date;
      if (!closing->date || line->date <= closing->date)
        reached += line->amount;
    }
  if (!closing->date)
    closing->date = last;

  if (account->opening.known && !closing->known)
    closing->amount = reached;
  else if (account->opening.known && reached != closing->amount)
    {
      g_autofree char *computed = kassa_milli_to_string (reached, account->currency);
      g_autofree char *stated = kassa_milli_to_string (closing->amount, account->currency);

      kassa_warn (
          self->warnings,
          _ ("The balances do not add up: the opening balance and the lines give %s, but the file ends with %s"),
          computed, stated);
    }
  closing->known = (closing->known || account->opening.known) && closing->date;
}

static void
warn_of_skipped (KassaStatement *self, KassaSkip reason)
{
  g_autoptr (GString) lines = g_string_new (NULL);
  guint count = 0;

  for (guint i = 0; i < self->skipped->len; i++)
    {
      const KassaSkippedRow *row = &g_array_index (self->skipped, KassaSkippedRow, i);

      if (row->reason == reason && ++count <= MAX_LINES_NAMED)
        g_string_append_printf (lines, "%s%u", count > 1 ? ", " : "", row->line);
    }
  if (count > MAX_LINES_NAMED)
    g_string_append (lines, "…");
  if (count > 0)
    /* Translators: the first %s is a reason, such as “No amount”, and the second lists line numbers. */
    kassa_warn (self->warnings,
                ngettext ("%s: skipped %u row (line %s)", "%s: skipped %u rows (lines %s)", count),
                kassa_skip_describe (reason), count, lines->str);
}

/* Leaves room for balances beside any sum of lines, so that no later step can overflow. */
static gboolean
check_total (const KassaStatement *self, GError **error)
{
  KassaMilli total = G_MAXINT64 / 2;

  for (guint i = 0; i < self->accounts->len; i++)
    {
      GArray *lines = ((KassaStatementAccount *) self->accounts->pdata[i])->lines;

      for (guint j = 0; j < lines->len; j++)
        if (!kassa_amount_add (&total, ABS (g_array_index (lines, KassaStatementLine, j).amount), error))
          return FALSE;
    }
  return TRUE;
}

gboolean
kassa_statement_finish (KassaStatement *self, GError **error)
{
  if (!check_total (self, error))
    return FALSE;
  for (guint i = 0; i < self->accounts->len; i++)
    finish_account (self, self->accounts->pdata[i]);
  /* Nobody expects a balance to be booked. */
  for (KassaSkip reason = 0; reason < KASSA_SKIP_SUMMARY; reason++)
    warn_of_skipped (self, reason);
  return TRUE;
}
