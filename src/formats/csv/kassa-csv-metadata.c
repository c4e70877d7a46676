#include "formats/csv/kassa-csv-private.h"

/* Reads the labelled values around the table, such as "IBAN;DE…" or "Balance on 1/3/2024;12.50". */

#define MAX_FACT_ROWS 400
#define IBAN_PATTERN "\\b[A-Z]{2}[0-9]{2}( ?[A-Z0-9]{4}){2}( ?[0-9][A-Z0-9]{3}){0,5}( ?[0-9]{1,3})?\\b"
#define NUMBER_PATTERN "(?<![0-9./])[0-9*][0-9* -]{4,}[0-9](?![0-9./:])"
#define DATE_PATTERN "\\b[0-9]{1,4}[./-][0-9]{1,2}[./-][0-9]{2,4}\\b"

static char *
find_match (const char *pattern, const char *text)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_CASELESS, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  return g_regex_match (regex, text, 0, &match) ? g_match_info_fetch (match, 0) : NULL;
}

static KassaDate
find_date (const KassaCsv *self, const char *text)
{
  g_autofree char *found = find_match (DATE_PATTERN, text);
  KassaParsedDate date;

  return kassa_parsed_date_from_text (found ? found : text, &date)
             ? kassa_parsed_date_resolve (&date, self->date_order)
             : 0;
}

/* Of two balances whose labels do not tell, the one that the rows lead to is the closing balance. */
static void
set_closing_balance (const KassaCsv *self, KassaStatementBalance balance, KassaStatementAccount *account)
{
  /* Unsigned, so that absurd sums wrap. */
  guint64 sum = 0;

  KASSA_CSV_FOREACH (entry, self->entries)
    sum += entry->amount;
  if (account->closing.known && !balance.date && !account->closing.date && sum != 0
      && (guint64) account->closing.amount == balance.amount + sum)
    account->opening = balance;
  else if (!account->closing.known || balance.date >= account->closing.date)
    account->closing = balance;
}

/* Reads the cells from `start` up to `end`. */
static void
read_balance (KassaCsv *self, guint row, guint start, guint end, const char *label, KassaRowFlags flags,
              KassaStatementAccount *account)
{
  KassaStatementBalance balance = { 0 };

  for (guint column = start; column < end; column++)
    {
      const char *cell = kassa_csv_table_get (&self->table, row, column);
      const char *value = cell == label && strchr (cell, ':') ? strrchr (cell, ':') + 1 : cell;
      gboolean in_table = row >= self->body && (int) column < self->n_columns;
      KassaParsedAmount amount;

      if (!balance.date)
        balance.date = find_date (self, cell);
      if (kassa_parsed_date_matches (value) || !kassa_parsed_amount_from_text (value, &amount)
          || (amount.is_bare
              && !(in_table ? self->roles[column] >= KASSA_COLUMN_AMOUNT
                                  && self->roles[column] <= KASSA_COLUMN_BALANCE
                            : cell > label && !balance.known)))
        continue;

      balance.known = TRUE;
      balance.amount = kassa_csv_resolve_amount (self, &amount, self->decimal_mark);
      if (amount.sign == 0
          && kassa_words_get_sign (kassa_csv_table_get (&self->table, row,
                                                        in_table && self->columns[KASSA_COLUMN_DIRECTION] >= 0
                                                            ? self->columns[KASSA_COLUMN_DIRECTION]
                                                            : (int) column + 1))
                 < 0)
        balance.amount *= -1;
      if (!account->currency)
        account->currency = amount.currency;
    }
  if (!balance.known)
    return;

  KassaDate first = KASSA_DATE_MAX, last = 0;
  KASSA_CSV_FOREACH (entry, self->entries)
    {
      first = MIN (first, entry->date);
      last = MAX (last, entry->date);
    }
  if (flags ? flags & KASSA_ROW_OPENING
            : kassa_words_match (KASSA_WORDS_OPENING, label)
                  || (balance.date && balance.date <= first && balance.date < last))
    {
      if (!account->opening.known || (balance.date && balance.date < account->opening.date))
        account->opening = balance;
    }
  else
    set_closing_balance (self, balance, account);
}

/* Reads each labelled balance of the row. FALSE if it has no such label. */
static gboolean
read_balances (KassaCsv *self, guint row, KassaStatementAccount *account)
{
  guint end = kassa_csv_table_get_row (&self->table, row)->n_cells, start = 0;
  const char *label = NULL;
  gboolean has_label = FALSE;

  for (guint column = 0; column < end; column++)
    {
      const char *cell = kassa_csv_table_get (&self->table, row, column);

      /* A row of the table may repeat its label in several columns. */
      if (!kassa_words_match (KASSA_WORDS_BALANCE, cell) || (label && row >= self->body))
        continue;
      if (label)
        read_balance (self, row, start, column, label, 0, account);
      start = has_label ? column : 0;
      has_label = TRUE;
      /* What is available includes the overdraft. */
      label = kassa_words_match (KASSA_WORDS_AVAILABLE, cell)
                      || kassa_words_match (KASSA_WORDS_OTHER_BALANCE, cell)
                  ? NULL
                  : cell;
    }
  if (label)
    read_balance (self, row, start, end, label, 0, account);
  return label != NULL;
}

/* Searches each cell on its own, since the digits of the next one could pass for the IBAN's last group. */
static char *
find_iban (const KassaCsv *self, guint row, const char *text)
{
  g_autofree char *in_row = find_match (IBAN_PATTERN, text);

  for (guint column = 0; in_row && column < kassa_csv_table_get_row (&self->table, row)->n_cells; column++)
    {
      char *in_cell = find_match (IBAN_PATTERN, kassa_csv_table_get (&self->table, row, column));

      if (in_cell)
        return in_cell;
    }
  return NULL;
}

static void
read_number (KassaCsv *self, guint row, const char *text, KassaStatementAccount *account)
{
  const char *label = kassa_csv_table_get (&self->table, row, 0);
  g_autofree char *number = find_iban (self, row, text);
  g_autofree char *labelled = g_strjoin (" ", label, kassa_csv_table_get (&self->table, row, 1), NULL);

  if (!number && kassa_words_match (KASSA_WORDS_ACCOUNT, label))
    number = find_match (NUMBER_PATTERN, labelled);
  if (!number || kassa_parsed_date_matches (number))
    return;
  account->number = kassa_statement_keep (self->statement, number, KASSA_MAX_NAME_LENGTH);

  /* "Girokonto;DE…" and "Konto;DE… / Girokonto" */
  const char *rest = strstr (kassa_csv_table_get (&self->table, row, 1), " / ");
  if (!account->name && rest)
    account->name = kassa_statement_keep (self->statement, rest + 3, KASSA_MAX_NAME_LENGTH);
  else if (!account->name && g_str_equal (kassa_csv_table_get (&self->table, row, 1), number)
           && !strpbrk (label, ": ") && !kassa_words_match (KASSA_WORDS_ACCOUNT_ALONE, label))
    account->name = kassa_statement_keep (self->statement, label, KASSA_MAX_NAME_LENGTH);
}

static void
read_row (KassaCsv *self, guint row, KassaStatementAccount *account)
{
  g_autofree char *text = kassa_csv_table_join (&self->table, row);
  KassaRowFlags flags =
      row >= self->body ? kassa_csv_profile_classify_row (self->profile, &self->table, row) : 0;

  if (flags & (KASSA_ROW_OPENING | KASSA_ROW_CLOSING))
    read_balance (self, row, 0, kassa_csv_table_get_row (&self->table, row)->n_cells, "", flags, account);
  if (flags & (KASSA_ROW_OPENING | KASSA_ROW_CLOSING | KASSA_ROW_SUMMARY)
      || read_balances (self, row, account))
    return;
  for (guint column = 0; column < kassa_csv_table_get_row (&self->table, row)->n_cells; column++)
    {
      const char *cell = kassa_csv_table_get (&self->table, row, column);
      const char *next = kassa_csv_table_get (&self->table, row, column + 1);

      if (kassa_words_match (KASSA_WORDS_CURRENCY, cell) && kassa_written_currency_parse (next))
        account->currency = kassa_written_currency_parse (next);
      if (kassa_words_match (KASSA_WORDS_ACCOUNT_NAME, cell))
        account->name = kassa_statement_keep (self->statement, next, KASSA_MAX_NAME_LENGTH);
    }
  /* A footer's number may be the bank's own. */
  if (row >= self->body)
    return;
  if (kassa_words_match (KASSA_WORDS_CARD, text))
    account->kind = KASSA_ACCOUNT_CARD;
  if (!account->number)
    read_number (self, row, text, account);
}

/* A bank account's statement names a card only where one paid. */
static gboolean
is_always_filled (const KassaCsv *self, int column)
{
  KASSA_CSV_FOREACH (entry, self->entries)
    if (*kassa_csv_table_get (&self->table, entry->row, column) == '\0')
      return FALSE;
  return TRUE;
}

static void
read_balance_column (const KassaCsv *self, KassaExtraColumn extra, KassaStatementBalance *balance)
{
  KassaParsedAmount amount;

  for (guint row = self->body; self->profile->extra_columns[extra] >= 0 && row < self->table.rows->len; row++)
    if (kassa_parsed_amount_from_text (
            kassa_csv_table_get (&self->table, row, self->profile->extra_columns[extra]), &amount))
      *balance =
          (KassaStatementBalance){ TRUE, kassa_csv_resolve_amount (self, &amount, self->decimal_mark) };
}

/* An English card statement may write purchases as money out, and yet what is owed as a positive balance. */
static gboolean
may_have_owed_balance (const KassaCsv *self, const KassaStatementAccount *account)
{
  guint n_negative = 0;

  KASSA_CSV_FOREACH (entry, self->entries)
    n_negative += entry->amount < 0;
  return account->kind == KASSA_ACCOUNT_CARD && account->closing.amount > 0
         && 2 * n_negative > self->entries->len
         && kassa_csv_title_has_words (self, self->columns[KASSA_COLUMN_DATE], KASSA_WORDS_ENGLISH_DATE);
}

void
kassa_csv_read_facts (KassaCsv *self, KassaStatementAccount *account)
{
  for (guint i = 0; i < self->other_rows->len; i++)
    if (i < MAX_FACT_ROWS / 2 || self->other_rows->len - i <= MAX_FACT_ROWS / 2)
      read_row (self, g_array_index (self->other_rows, guint, i), account);
  for (int column = 0; self->header >= 0 && column < self->n_columns; column++)
    if (kassa_words_match (KASSA_WORDS_CARD, kassa_csv_get_title (self, column))
        && is_always_filled (self, column))
      account->kind = KASSA_ACCOUNT_CARD;
  if (!self->profile && may_have_owed_balance (self, account))
    account->opening = account->closing = (KassaStatementBalance){ 0 };
  if (!self->profile)
    return;
  if (self->profile->is_card)
    account->kind = KASSA_ACCOUNT_CARD;
  read_balance_column (self, KASSA_EXTRA_OPENING_BALANCE, &account->opening);
  read_balance_column (self, KASSA_EXTRA_CLOSING_BALANCE, &account->closing);
}
