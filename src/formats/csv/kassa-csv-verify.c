#include "formats/csv/kassa-csv-private.h"

#include <glib/gi18n.h>

/* Checks the inferred roles against the columns that inference left unused. */

#define MAX_SAMPLE_ROWS 1000
#define MAX_ACCOUNTS 20
#define MAX_HOLDERS 2
#define MIN_ROWS_TO_DOUBT_PAYEE 3
#define MAX_OWN_SHEET_COLUMNS 12

static GArray *
sample_entries (const KassaCsv *self)
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0; i < self->entries->len; i += self->entries->len / MAX_SAMPLE_ROWS + 1)
    g_array_append_val (rows, kassa_csv_get_entry (self->entries, i)->row);
  return rows;
}

gboolean
kassa_csv_is_own_sheet (const KassaCsv *self, const KassaStatementAccount *facts)
{
  if (self->profile || facts->number || facts->kind == KASSA_ACCOUNT_CARD
      || self->columns[KASSA_COLUMN_CATEGORY] < 0 || self->columns[KASSA_COLUMN_ID] >= 0)
    return FALSE;

  g_autoptr (GArray) rows = sample_entries (self);
  guint n_used = 0;

  for (int column = 0; column < self->n_columns; column++)
    {
      KassaCellCounts counts = kassa_csv_count_cells (self, rows, column);
      gboolean is_name =
          column == self->columns[KASSA_COLUMN_PAYEE] || column == self->columns[KASSA_COLUMN_TEXT];

      /* Banks have a second date, account numbers, descriptions in capitals, and codes for categories. */
      n_used += counts.n_filled > 0;
      if (counts.n_ibans > 0
          || (self->roles[column] != KASSA_COLUMN_DATE && 2 * counts.n_dates > rows->len
              && kassa_csv_read_heading (self, column).role == KASSA_COLUMN_DATE)
          || (is_name && 3 * counts.n_upper_case > 2 * counts.n_with_letters)
          || (column == self->columns[KASSA_COLUMN_CATEGORY]
              && 2 * (counts.n_with_letters - counts.n_upper_case) <= counts.n_filled))
        return FALSE;
    }
  return n_used <= MAX_OWN_SHEET_COLUMNS;
}

/* Whether the column repeats the amounts wherever it is filled, or is the running balance under an unknown
 * heading. */
static gboolean
follows_amounts (const KassaCsv *self, int column)
{
  gboolean repeats = TRUE, is_balance = self->entries->len > 1;

  for (guint i = 0; i < MIN (self->entries->len, MAX_SAMPLE_ROWS); i++)
    {
      const KassaCsvEntry *entry = kassa_csv_get_entry (self->entries, i);
      KassaMilli value = kassa_csv_get_magnitude (self, entry->row, column),
                 previous = i > 0 ? kassa_csv_get_magnitude (self, entry[-1].row, column) : 0;

      repeats = repeats
                && (value == 0 || value == ABS (entry->amount) || value == ABS (entry->amount) + entry->fee
                    || value == ABS (entry->amount) - entry->fee);
      is_balance =
          is_balance
          && (i == 0 || ABS (value - previous) == ABS (entry->amount)
              || ABS (value - previous) == ABS (entry[-1].amount) || value + previous == ABS (entry->amount)
              || value + previous == ABS (entry[-1].amount));
    }
  return repeats || is_balance;
}

/* An amount near an unused column of currencies, or anywhere beside "Amount in EUR", is what was paid abroad.
 */
static gboolean
is_foreign_amount (const KassaCsv *self, GArray *rows, int column)
{
  int amount = self->columns[KASSA_COLUMN_AMOUNT];
  int distance =
      amount >= 0 && kassa_written_currency_find (kassa_csv_get_title (self, amount)) ? self->n_columns : 2;
  const KassaCurrency *own = kassa_csv_get_entry (self->entries, 0)->currency,
                      *titled = kassa_written_currency_find (kassa_csv_get_title (self, column));

  KassaParsedAmount written;

  if (own && titled && titled != own && own == self->options->evidence.currency)
    return TRUE;
  for (guint i = 0; i < rows->len; i++)
    if (kassa_parsed_amount_from_text (
            kassa_csv_table_get (&self->table, g_array_index (rows, guint, i), column), &written)
        && own && written.currency && written.currency != own)
      return TRUE;
  /* Its own currency column shows it to be no foreign amount. */
  if (own && column + 1 < self->n_columns && self->roles[column + 1] == KASSA_COLUMN_NONE
      && kassa_csv_count_cells (self, rows, column + 1).n_distinct == 1
      && kassa_written_currency_parse (
             kassa_csv_table_get (&self->table, g_array_index (rows, guint, 0), column + 1))
             == own)
    return FALSE;
  for (int neighbor = MAX (column - distance, 0); neighbor <= MIN (column + distance, self->n_columns - 1);
       neighbor++)
    if (self->roles[neighbor] == KASSA_COLUMN_NONE
        && kassa_csv_count_cells (self, rows, neighbor).n_currencies > 0)
      return TRUE;
  return FALSE;
}

/* Whether an unused column has several currencies, and no other amount is there that they could be those of.
 */
static gboolean
has_unexplained_currencies (const KassaCsv *self, GArray *rows, int column)
{
  KassaCellCounts counts = kassa_csv_count_cells (self, rows, column);
  int rate = kassa_csv_find_title (self, KASSA_WORDS_EXCHANGE_RATE);
  /* Beside a rate, the amounts may have been converted already. */
  gboolean may_be_converted = column == self->columns[KASSA_COLUMN_CURRENCY]
                              && self->columns[KASSA_COLUMN_ACCOUNT] < 0
                              && kassa_csv_count_cells (self, rows, rate).n_distinct > 1;

  /* Under that heading, currencies may also have names or numbers, or be left out for the usual one. */
  gboolean has_currencies =
      counts.n_currencies == rows->len
      || (self->roles[column] == KASSA_COLUMN_NONE && counts.n_dates + counts.n_money == 0
          && kassa_csv_title_has_words (self, column, KASSA_WORDS_CURRENCY));

  if (!has_currencies || counts.n_distinct < 2 || self->has_securities
      || (kassa_csv_get_entry (self->entries, 0)->currency && !may_be_converted)
      || kassa_csv_title_has_words (self, column, KASSA_WORDS_ORIGINAL))
    return FALSE;
  for (int other = 0; other < self->n_columns; other++)
    if (self->roles[other] == KASSA_COLUMN_NONE && other != rate
        && kassa_csv_count_cells (self, rows, other).n_money > 0)
      return FALSE;
  return TRUE;
}

static gboolean
is_unexplained (const KassaCsv *self, GArray *rows, int column)
{
  KassaCellCounts counts = kassa_csv_count_cells (self, rows, column);
  KassaHeading heading = kassa_csv_read_heading (self, column);
  int payee = self->columns[KASSA_COLUMN_PAYEE];
  gboolean is_net = self->has_total_amounts || kassa_csv_has_net_amounts (self)
                    || kassa_csv_is_broker_total (self, self->columns[KASSA_COLUMN_AMOUNT]);

  if (2 * counts.n_money > counts.n_filled - counts.n_zero)
    return !is_net && !self->is_own_sheet && !kassa_csv_title_has_words (self, column, KASSA_WORDS_COST)
           && !kassa_csv_title_has_words (self, column, KASSA_WORDS_NO_MONEY)
           && (heading.rank == 0 || (heading.role >= KASSA_COLUMN_AMOUNT && heading.role <= KASSA_COLUMN_FEE))
           && !follows_amounts (self, column) && !is_foreign_amount (self, rows, column);
  /* One after the payee's name is the payee's account. */
  return self->columns[KASSA_COLUMN_ACCOUNT] < 0 && counts.n_filled == rows->len && counts.n_distinct > 1
         && counts.n_distinct < MIN (rows->len, MAX_ACCOUNTS)
         && ((heading.role == KASSA_COLUMN_ACCOUNT && (payee < 0 || column < payee) && counts.n_ibans == 0)
             || kassa_csv_title_has_words (self, column, KASSA_WORDS_PRODUCT))
         && !self->is_own_sheet;
}

static gboolean
has_constant_payee (const KassaCsv *self, GArray *rows)
{
  int payee = self->columns[KASSA_COLUMN_PAYEE];
  KassaCellCounts counts = kassa_csv_count_cells (self, rows, payee);

  return counts.n_distinct <= MAX_HOLDERS
         && counts.n_filled >= MAX (2 * counts.n_distinct, MIN_ROWS_TO_DOUBT_PAYEE)
         && counts.n_filled == rows->len && self->columns[KASSA_COLUMN_PAYER] < 0
         && kassa_csv_title_has_words (self, payee, KASSA_WORDS_PLAIN_NAME)
         && kassa_csv_count_cells (self, rows, self->columns[KASSA_COLUMN_TEXT]).n_distinct
                > 2 * counts.n_distinct - 1;
}

static gboolean
lacks_newest_dates (const KassaCsv *self, int column)
{
  KassaDate last_filled = 0, first_blank = KASSA_DATE_MAX;
  guint n_filled = 0;

  KASSA_CSV_FOREACH (entry, self->entries)
    {
      const char *cell = kassa_csv_table_get (&self->table, entry->row, column);

      if (kassa_csv_is_blank (cell))
        first_blank = MIN (first_blank, entry->date);
      else if (kassa_parsed_date_matches (cell) && ++n_filled)
        last_filled = MAX (last_filled, entry->date);
      else
        return FALSE;
    }
  return 2 * n_filled > self->entries->len && n_filled < self->entries->len && first_blank >= last_filled;
}

/* A column with the amount of a row that was skipped for having none, or -1. */
static int
find_missed_amount (const KassaCsv *self)
{
  for (int column = 0; self->rows_without_amount->len > 0 && column < self->n_columns; column++)
    if (self->roles[column] == KASSA_COLUMN_NONE)
      {
        KassaHeading heading = kassa_csv_read_heading (self, column);

        KassaCellCounts counts = kassa_csv_count_cells (self, self->rows_without_amount, column);
        gboolean is_side = heading.role == KASSA_COLUMN_OUT || heading.role == KASSA_COLUMN_IN;

        if ((heading.rank == 0 || is_side || heading.role == KASSA_COLUMN_AMOUNT) && !self->has_securities
            && (counts.n_money > 0 || (is_side && counts.n_with_letters == self->rows_without_amount->len)))
          return column;
      }
  return -1;
}

/* Amounts of coins or shares must not pass for money in the book's currency. */
static gboolean
check_units (KassaCsv *self, GArray *rows, GError **error)
{
  int column = self->columns[KASSA_COLUMN_CURRENCY] < 0 ? kassa_csv_find_title (self, KASSA_WORDS_UNIT) : -1;

  if (column < 0 || ABS (column - self->columns[KASSA_COLUMN_AMOUNT]) > 1
      || kassa_written_currency_find (kassa_csv_get_title (self, self->columns[KASSA_COLUMN_AMOUNT])))
    return TRUE;
  for (guint i = 0; i < rows->len; i++)
    {
      const char *unit = kassa_csv_table_get (&self->table, g_array_index (rows, guint, i), column);

      if (strlen (unit) >= 3 && unit[strspn (unit, G_CSET_A_2_Z)] == '\0'
          && !kassa_written_currency_parse (unit))
        return kassa_csv_ask (
            self, KASSA_QUESTION_COLUMNS, error,
            _ ("Line %u: “%s” is not a currency that Kassa knows, so the amount may not be money"),
            kassa_csv_get_line (self, g_array_index (rows, guint, i)), unit);
    }
  return TRUE;
}

/* Whether each amount is an integer with two more digits in the next column, as an unquoted "5,50" yields. */
static gboolean
has_split_decimals (const KassaCsv *self, GArray *rows)
{
  int amount = self->columns[KASSA_COLUMN_AMOUNT];

  for (guint i = 0; i < rows->len; i++)
    {
      const char *next = kassa_csv_table_get (&self->table, g_array_index (rows, guint, i), amount + 1);

      if (strpbrk (kassa_csv_get (self, g_array_index (rows, guint, i), KASSA_COLUMN_AMOUNT), ".,")
          || strlen (next) != 2 || strspn (next, G_CSET_DIGITS) != 2)
        return FALSE;
    }
  return self->table.separator == ',' && amount >= 0
         && (amount + 1 >= self->n_columns || self->roles[amount + 1] == KASSA_COLUMN_NONE
             || self->roles[amount + 1] > KASSA_COLUMN_BALANCE);
}

gboolean
kassa_csv_verify_columns (KassaCsv *self, GError **error)
{
  if (!kassa_csv_is_inferred (self) || self->entries->len == 0)
    return TRUE;

  g_autoptr (GArray) rows = sample_entries (self);
  guint first_row = g_array_index (rows, guint, 0);

  if (!check_units (self, rows, error))
    return FALSE;
  if (has_split_decimals (self, rows))
    return kassa_csv_ask (
        self, KASSA_QUESTION_COLUMNS, error,
        _ ("Line %u: column %d may hold the amount’s decimals; a value with “,” in it needs quotation marks"),
        kassa_csv_get_line (self, first_row), self->columns[KASSA_COLUMN_AMOUNT] + 2);
  if (has_constant_payee (self, rows))
    {
      g_array_index (self->report->columns, KassaColumn, self->columns[KASSA_COLUMN_PAYEE]).role =
          KASSA_COLUMN_NONE;
      return kassa_csv_ask (self, KASSA_QUESTION_COLUMNS, error,
                            _ ("Many rows name “%s”, who may be the account’s holder rather than the payee"),
                            kassa_csv_get (self, first_row, KASSA_COLUMN_PAYEE));
    }
  for (int column = 0; column < self->n_columns; column++)
    if (self->roles[column] == KASSA_COLUMN_NONE && !self->has_securities && self->flag_column < 0
        && (kassa_csv_read_heading (self, column).rank == 0
            || (kassa_csv_read_heading (self, column).rank == 3
                && kassa_csv_read_heading (self, column).role == KASSA_COLUMN_DATE))
        && self->n_verified == 0 && lacks_newest_dates (self, column))
      return kassa_csv_ask (
          self, KASSA_QUESTION_COLUMNS, error,
          _ ("Column %d has no date in the newest rows; if it is the booking date, those are pending"),
          column + 1);
  for (int column = 0; column < self->n_columns && self->n_verified == 0; column++)
    if (has_unexplained_currencies (self, rows, column))
      return kassa_csv_ask (
          self, KASSA_QUESTION_COLUMNS, error,
          _ ("Column %d has several currencies, which may or may not be those of the amounts"), column + 1);

  int missed_column = find_missed_amount (self);
  /* A running balance that fits proves the amounts, and that they are of one account. */
  for (int column = 0; column < self->n_columns && 2 * self->n_verified <= self->entries->len; column++)
    if (self->roles[column] == KASSA_COLUMN_NONE && column != self->debit_account_column
        && column != self->credit_account_column
        && (column == missed_column || is_unexplained (self, rows, column)))
      return kassa_csv_ask (
          self, KASSA_QUESTION_COLUMNS, error,
          _ ("Column %d (“%s”) seems to hold amounts or accounts, and nothing tells what they mean"),
          column + 1,
          self->header >= 0 ? kassa_csv_get_title (self, column)
                            : kassa_csv_table_get (&self->table, first_row, column));
  return TRUE;
}
