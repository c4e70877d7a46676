#include "formats/csv/kassa-csv-private.h"

#include <glib/gi18n.h>

/* Reads double-entry tables: a debit and a credit account in each row, or one row for each posting. */

/* A code in a chart of accounts has fewer digits than a bank's account number. */
#define MAX_ACCOUNT_CODE_DIGITS 6

/* The column of account names or codes whose heading has `role`'s word, or -1. */
static int
find_side_column (const KassaCsv *self, GArray *rows, KassaColumnRole role)
{
  for (int column = 0; column < self->n_columns; column++)
    if (kassa_csv_title_has_words (
            self, column, role == KASSA_COLUMN_OUT ? KASSA_WORDS_DEBIT_ACCOUNT : KASSA_WORDS_CREDIT_ACCOUNT))
      {
        KassaCellCounts counts = kassa_csv_count_cells (self, rows, column);

        if (counts.n_filled == rows->len && counts.n_money + counts.n_zero + counts.n_dates == 0)
          return column;
      }
  return -1;
}

void
kassa_csv_find_ledger_columns (KassaCsv *self, GArray *rows)
{
  self->debit_account_column =
      self->profile || rows->len == 0 ? -1 : find_side_column (self, rows, KASSA_COLUMN_OUT);
  self->credit_account_column =
      self->debit_account_column < 0 ? -1 : find_side_column (self, rows, KASSA_COLUMN_IN);
  /* Without a column for the amount, "Debit" and "Credit" hold whole amounts. */
  gboolean has_amount = FALSE;
  for (int column = 0; self->credit_account_column >= 0 && column < self->n_columns; column++)
    {
      KassaColumnRole role = kassa_csv_read_heading (self, column).role;

      has_amount |= role >= KASSA_COLUMN_AMOUNT && role <= KASSA_COLUMN_IN
                    && column != self->debit_account_column && column != self->credit_account_column;
    }
  if (!has_amount)
    self->debit_account_column = self->credit_account_column = -1;
}

static gboolean
is_in_every_row (const KassaCsv *self, const char *account)
{
  KASSA_CSV_FOREACH (entry, self->entries)
    if (g_str_equal (account, kassa_csv_table_get (&self->table, entry->row, self->debit_account_column))
        == g_str_equal (account, kassa_csv_table_get (&self->table, entry->row, self->credit_account_column)))
      return FALSE;
  return !kassa_words_match (KASSA_WORDS_LEDGER_CATEGORY, account);
}

/* The one account that every row has on one side, or NULL. */
static const char *
find_own_account (const KassaCsv *self)
{
  guint row = kassa_csv_get_entry (self->entries, 0)->row;
  const char *debit = kassa_csv_table_get (&self->table, row, self->debit_account_column),
             *credit = kassa_csv_table_get (&self->table, row, self->credit_account_column);
  gboolean is_debit = is_in_every_row (self, debit), is_credit = is_in_every_row (self, credit);

  if (is_debit && is_credit)
    {
      is_debit = kassa_words_match (KASSA_WORDS_OWN_ACCOUNT, debit);
      is_credit = kassa_words_match (KASSA_WORDS_OWN_ACCOUNT, credit);
    }
  return is_debit == is_credit ? NULL : is_debit ? debit : credit;
}

static gboolean
is_debited (const KassaCsv *self, const KassaCsvEntry *entry, const char *account)
{
  return g_str_equal (account, kassa_csv_table_get (&self->table, entry->row, self->debit_account_column));
}

/* Whether the amounts as read are negative on one side of `account` and positive on the other. */
static gboolean
has_signs_by_side (const KassaCsv *self, const char *account)
{
  guint n_with_debit = 0, n_with_credit = 0, n_negative = 0;

  KASSA_CSV_FOREACH (entry, self->entries)
    {
      n_negative += entry->amount < 0;
      n_with_debit += entry->amount != 0 && (entry->amount < 0) == is_debited (self, entry, account);
      n_with_credit += entry->amount != 0 && (entry->amount < 0) != is_debited (self, entry, account);
    }
  return n_negative > 0 && (n_with_debit == 0 || n_with_credit == 0);
}

/* Whether each row has both a debit and a credit amount. */
static gboolean
has_both_amounts (const KassaCsv *self)
{
  KASSA_CSV_FOREACH (entry, self->entries)
    if (kassa_csv_get_magnitude (self, entry->row, self->columns[KASSA_COLUMN_OUT]) == 0
        || kassa_csv_get_magnitude (self, entry->row, self->columns[KASSA_COLUMN_IN]) == 0)
      return FALSE;
  return TRUE;
}

/* A ledger debits the account that receives the money, and a bank the one that pays it. */
static gboolean
apply_account_sides (KassaCsv *self, GError **error)
{
  const char *own = find_own_account (self);
  gboolean has_two_amounts = has_both_amounts (self);
  gboolean has_from_and_to =
      kassa_csv_title_has_words (self, self->debit_account_column, KASSA_WORDS_TRANSFER_SIDE);
  guint n_digits = 0;

  if (!has_two_amounts
      && (self->signs_settled || (own ? has_signs_by_side (self, own) : !self->unsigned_amounts)))
    return TRUE;
  if (!own)
    return !kassa_csv_is_inferred (self) || has_from_and_to
           || kassa_csv_ask (
               self, KASSA_QUESTION_COLUMNS, error,
               _ ("Columns %d and %d name a debit and a credit account, and nothing tells which account is yours"),
               self->debit_account_column + 1, self->credit_account_column + 1);
  for (const char *p = own; *p != '\0'; p++)
    n_digits += g_ascii_isdigit (*p);

  gboolean is_debit_out = n_digits > MAX_ACCOUNT_CODE_DIGITS && !has_from_and_to;

  KASSA_CSV_FOREACH (entry, self->entries)
    {
      gboolean is_debit = is_debited (self, entry, own);

      if (has_two_amounts)
        entry->amount = kassa_csv_get_magnitude (
            self, entry->row, self->columns[is_debit ? KASSA_COLUMN_OUT : KASSA_COLUMN_IN]);
      entry->amount *= is_debit == is_debit_out ? -1 : 1;
    }
  self->unsigned_amounts = FALSE;
  return TRUE;
}

/* Postings to accounts such as "Groceries" look like the legs of transfers between a person's accounts. */
static gboolean
check_unnamed_categories (KassaCsv *self, int column, GError **error)
{
  g_autoptr (GHashTable) others = g_hash_table_new (g_str_hash, g_str_equal);

  KASSA_CSV_FOREACH (entry, self->entries)
    {
      const char *account = kassa_csv_table_get (&self->table, entry->row, column);

      if (!kassa_words_match (KASSA_WORDS_OWN_ACCOUNT, account))
        g_hash_table_add (others, (char *) account);
    }
  return g_hash_table_size (others) < 2 || self->entries->len <= 2 || !kassa_csv_is_inferred (self)
         || kassa_csv_ask (
             self, KASSA_QUESTION_COLUMNS, error,
             _ ("The amounts add up to 0, so column %d may name categories as well as your accounts"),
             column + 1);
}

/* Where all postings add up to 0, those of expense, income and equity accounts mirror the others. */
static gboolean
remove_category_postings (KassaCsv *self, GError **error)
{
  int column = self->columns[KASSA_COLUMN_ACCOUNT] >= 0 ? self->columns[KASSA_COLUMN_ACCOUNT]
                                                        : self->columns[KASSA_COLUMN_CATEGORY];
  guint64 sum = 0;
  guint n_kept = 0, n_categories = 0;
  int expense_votes = 0;

  KASSA_CSV_FOREACH (entry, self->entries)
    sum += entry->amount;
  if (sum != 0 || kassa_csv_read_heading (self, column).role != KASSA_COLUMN_ACCOUNT)
    return TRUE;
  KASSA_CSV_FOREACH (entry, self->entries)
    {
      const char *account = kassa_csv_table_get (&self->table, entry->row, column);

      if (!kassa_words_match (KASSA_WORDS_LEDGER_CATEGORY, account))
        continue;
      n_categories++;
      expense_votes +=
          CLAMP (entry->amount, -1, 1) * (kassa_words_match (KASSA_WORDS_LEDGER_EXPENSE, account) ? 1 : -1);
    }
  if (n_categories == 0)
    return check_unnamed_categories (self, column, error);
  if (n_categories == self->entries->len)
    return TRUE;
  KASSA_CSV_FOREACH (entry, self->entries)
    {
      /* A posting to an expense account is positive, unless it was read from a debit column. */
      entry->amount *= expense_votes < 0 ? -1 : 1;
      if (kassa_words_match (KASSA_WORDS_LEDGER_CATEGORY,
                             kassa_csv_table_get (&self->table, entry->row, column)))
        kassa_csv_skip_row (self, entry->row, KASSA_SKIP_MEMO);
      else
        *kassa_csv_get_entry (self->entries, n_kept++) = *entry;
    }
  g_array_set_size (self->entries, n_kept);
  kassa_csv_unassign (self, self->roles[column]);
  kassa_csv_assign (self, column, KASSA_COLUMN_ACCOUNT);
  g_array_index (self->report->columns, KassaColumn, column).role = KASSA_COLUMN_ACCOUNT;
  self->signs_settled = self->has_ledger_signs = TRUE;
  return TRUE;
}

gboolean
kassa_csv_apply_ledger (KassaCsv *self, GError **error)
{
  if (self->profile || self->entries->len == 0)
    return TRUE;
  return self->debit_account_column >= 0 ? apply_account_sides (self, error)
                                         : remove_category_postings (self, error);
}
