#include "formats/common/kassa-date-order.h"
#include "formats/csv/kassa-csv-private.h"
#include "model/kassa-account-number.h"

/* Corrects the inferred roles by the columns' values. */

#define MAX_ACCOUNTS 20
#define MAX_VALUE_DATES_PER_DAY 4

static gboolean
has_lower_case (const char *text)
{
  for (const char *p = text; *p != '\0'; p = g_utf8_next_char (p))
    if (g_unichar_islower (g_utf8_get_char (p)))
      return TRUE;
  return FALSE;
}

KassaCellCounts
kassa_csv_count_cells (const KassaCsv *self, GArray *rows, int column)
{
  g_autoptr (GHashTable) distinct = g_hash_table_new (g_str_hash, g_str_equal);
  KassaCellCounts counts = { 0 };

  for (guint i = 0; column >= 0 && i < rows->len; i++)
    {
      const char *cell = kassa_csv_table_get (&self->table, g_array_index (rows, guint, i), column);
      KassaParsedAmount amount;

      if (kassa_csv_is_blank (cell))
        continue;
      counts.n_filled++;
      counts.n_distinct += g_hash_table_add (distinct, (char *) cell);
      if (kassa_parsed_date_matches (cell))
        counts.n_dates++;
      else if (kassa_parsed_number_from_text (cell, &amount))
        {
          counts.n_money += !amount.is_bare && amount.magnitude != 0;
          counts.n_zero += amount.magnitude == 0;
        }
      else if (kassa_written_currency_parse (cell))
        counts.n_currencies++;
      else if (kassa_number_is_iban (cell))
        counts.n_ibans++;
      else
        {
          counts.n_with_letters++;
          counts.n_upper_case += !has_lower_case (cell);
        }
    }
  /* Status words are few. */
  g_autoptr (GList) words = counts.n_distinct <= MAX_ACCOUNTS ? g_hash_table_get_keys (distinct) : NULL;
  for (GList *word = words; word; word = word->next)
    {
      gboolean is_unbooked = kassa_words_match (KASSA_WORDS_PENDING, word->data)
                             || kassa_words_match (KASSA_WORDS_CANCELLED, word->data);

      counts.n_unbooked += is_unbooked;
      counts.n_states += is_unbooked || kassa_words_match (KASSA_WORDS_BOOKED, word->data);
    }
  return counts;
}

guint
kassa_csv_count_cells_with_words (const KassaCsv *self, GArray *rows, int column, KassaWords words)
{
  guint count = 0;

  for (guint i = 0; column >= 0 && i < rows->len; i++)
    count += kassa_words_match_identifier (
        words, kassa_csv_table_get (&self->table, g_array_index (rows, guint, i), column));
  return count;
}

static void
reassign_role (KassaCsv *self, KassaColumnRole role, int column)
{
  kassa_csv_unassign (self, role);
  kassa_csv_assign (self, column, role);
}

/* The column beside `column` that has one currency in all rows, or -1. */
static int
find_constant_currency (const KassaCsv *self, GArray *rows, int column)
{
  for (int neighbor = column + 1; neighbor >= column - 1; neighbor -= 2)
    {
      KassaCellCounts counts = kassa_csv_count_cells (self, rows, neighbor);

      if (counts.n_currencies == rows->len && counts.n_distinct == 1
          && (neighbor > column || kassa_csv_title_has_words (self, neighbor, KASSA_WORDS_BILLED)))
        return neighbor;
    }
  return -1;
}

/* Beside an amount in varying currencies, one that is always in the same is what the account was charged. */
static void
prefer_billed_amount (KassaCsv *self, GArray *rows)
{
  int amount = self->columns[KASSA_COLUMN_AMOUNT];

  if (amount < 0 || kassa_written_currency_find (kassa_csv_get_title (self, amount))
      || self->columns[KASSA_COLUMN_CURRENCY] < 0 || self->columns[KASSA_COLUMN_BALANCE] >= 0)
    return;

  gboolean is_varying =
      kassa_csv_count_cells (self, rows, self->columns[KASSA_COLUMN_CURRENCY]).n_distinct > 1;
  const KassaCurrency *own = self->options->evidence.currency;
  gboolean is_account_currency = rows->len > 0
                                 && kassa_written_currency_parse (kassa_csv_get (
                                        self, g_array_index (rows, guint, 0), KASSA_COLUMN_CURRENCY))
                                        == own;
  for (int column = 0; column < self->n_columns; column++)
    {
      if (self->roles[column] != KASSA_COLUMN_NONE
          || kassa_csv_read_heading (self, column).role != KASSA_COLUMN_AMOUNT)
        continue;

      const KassaCurrency *titled = kassa_written_currency_find (kassa_csv_get_title (self, column));
      int currency = is_varying || kassa_csv_title_has_words (self, column, KASSA_WORDS_BILLED)
                         ? find_constant_currency (self, rows, column)
                         : -1;

      /* Beside amounts that are all in the account's currency, one in another is a conversion. */
      if (currency >= 0 || (titled && (is_varying || !is_account_currency || titled == own)))
        {
          reassign_role (self, KASSA_COLUMN_AMOUNT, column);
          reassign_role (self, KASSA_COLUMN_CURRENCY, currency);
          return;
        }
    }
}

/* The currency of the rows in which `column` repeats the amount or is blank, if it differs in all others. */
static const KassaCurrency *
find_home_currency (const KassaCsv *self, GArray *rows, int column)
{
  const KassaCurrency *home = NULL;

  for (int pass = 0; pass < 2; pass++)
    for (guint i = 0; i < rows->len; i++)
      {
        guint row = g_array_index (rows, guint, i);
        const KassaCurrency *currency =
            kassa_written_currency_parse (kassa_csv_get (self, row, KASSA_COLUMN_CURRENCY));
        KassaMilli value = kassa_csv_get_magnitude (self, row, column);
        gboolean is_same =
            value == 0 || value == kassa_csv_get_magnitude (self, row, self->columns[KASSA_COLUMN_AMOUNT]);

        if (is_same && !home)
          home = currency;
        if (pass == 1 && is_same != (currency == home))
          return NULL;
      }
  return home;
}

static gboolean
repeats_any_amount (const KassaCsv *self, GArray *rows, int column)
{
  for (guint i = 0; i < rows->len; i++)
    if (kassa_csv_get_magnitude (self, g_array_index (rows, guint, i), column)
        == kassa_csv_get_magnitude (self, g_array_index (rows, guint, i), self->columns[KASSA_COLUMN_AMOUNT]))
      return TRUE;
  return FALSE;
}

/* Beside an original amount that has no column of its own for it, a varying currency is that amount's. */
static void
remove_foreign_currency (KassaCsv *self, GArray *rows)
{
  int currency = self->columns[KASSA_COLUMN_CURRENCY], amount = self->columns[KASSA_COLUMN_AMOUNT];
  gboolean has_original = FALSE;

  if (currency < 0)
    return;

  /* In a statement of one trip, every row has the same foreign currency. */
  gboolean is_constant = kassa_csv_count_cells (self, rows, currency).n_distinct < 2;

  if (is_constant
      && kassa_written_currency_parse (
             kassa_csv_get (self, g_array_index (rows, guint, 0), KASSA_COLUMN_CURRENCY))
             == self->options->evidence.currency)
    return;
  for (int column = 0; column < self->n_columns; column++)
    if (self->roles[column] == KASSA_COLUMN_NONE)
      {
        KassaCellCounts counts = kassa_csv_count_cells (self, rows, column);

        if (counts.n_currencies > 0)
          return;
        has_original |= counts.n_money > 0
                        && (!is_constant
                            || (ABS (column - currency) == 1 && counts.n_money == rows->len
                                && !repeats_any_amount (self, rows, column)))
                        && (kassa_csv_title_has_words (self, column, KASSA_WORDS_ORIGINAL)
                            || (amount >= 0 && ABS (column - currency) == 1 && ABS (amount - currency) > 1
                                && find_home_currency (self, rows, column)));
      }
  if (has_original)
    kassa_csv_unassign (self, KASSA_COLUMN_CURRENCY);
}

/* A broker's row is best named by its security. */
static void
refine_broker_roles (KassaCsv *self, GArray *rows)
{
  int name = kassa_csv_find_title (self, KASSA_WORDS_SECURITY_NAME);

  if (self->columns[KASSA_COLUMN_PAYEE] < 0 && name >= 0
      && kassa_csv_count_cells (self, rows, name).n_with_letters > 0
      && (self->roles[name] == KASSA_COLUMN_NONE || self->roles[name] == KASSA_COLUMN_TEXT))
    kassa_csv_assign (self, name, KASSA_COLUMN_PAYEE);
  for (int column = 0; self->columns[KASSA_COLUMN_FEE] >= 0 && column < self->n_columns; column++)
    if (self->roles[column] == KASSA_COLUMN_NONE
        && kassa_csv_read_heading (self, column).role == KASSA_COLUMN_FEE
        && kassa_csv_count_cells (self, rows, column).n_money > 0)
      kassa_csv_assign (self, column, KASSA_COLUMN_FEE);
}

/* A tax that is contained in an amount has that amount's sign, or none. */
static gboolean
is_withheld_tax (const KassaCsv *self, GArray *rows, int column)
{
  KassaParsedAmount tax, amount;

  if (!kassa_csv_title_has_words (self, column, KASSA_WORDS_TAX))
    return FALSE;
  for (guint i = 0; i < rows->len; i++)
    if (kassa_parsed_amount_from_text (
            kassa_csv_table_get (&self->table, g_array_index (rows, guint, i), column), &tax)
        && kassa_parsed_amount_from_text (
            kassa_csv_get (self, g_array_index (rows, guint, i), KASSA_COLUMN_AMOUNT), &amount)
        && tax.sign < 0 && amount.sign >= 0)
      return kassa_csv_read_heading (self, self->columns[KASSA_COLUMN_AMOUNT]).rank != KASSA_RANK_NET_AMOUNT;
  return FALSE;
}

/* Some letters tell the direction only as a pair: "C" is a credit beside "D", but a cargo beside "A". */
static void
find_letter_directions (KassaCsv *self, GArray *rows)
{
  /* Dare and avere, cargo and abono, saída and entrada, withdrawal and deposit, af and bij, buy and sell. */
  static const char *const pairs[] = { "DA", "CA", "SE", "WD", "AB", "BS" };

  for (int column = 0; self->columns[KASSA_COLUMN_AMOUNT] >= 0 && rows->len > 1 && column < self->n_columns;
       column++)
    for (guint i = 0; i < G_N_ELEMENTS (pairs); i++)
      {
        guint counts[2] = { 0 };
        const char *pair = pairs[i];

        if ((g_str_equal (pair, "BS") != self->has_securities)
            || (self->roles[column] != KASSA_COLUMN_DIRECTION
                && (self->columns[KASSA_COLUMN_DIRECTION] >= 0
                    || (self->roles[column] != KASSA_COLUMN_TYPE
                        && self->roles[column] != KASSA_COLUMN_NONE))))
          continue;
        for (guint j = 0; j < rows->len && counts[0] + counts[1] == j; j++)
          {
            const char *cell = kassa_csv_table_get (&self->table, g_array_index (rows, guint, j), column);

            if (strlen (cell) == 1 && strchr (pair, *cell))
              counts[*cell == pair[1]]++;
          }
        if (counts[0] > 0 && counts[1] > 0 && counts[0] + counts[1] == rows->len)
          {
            kassa_csv_assign (self, column, KASSA_COLUMN_DIRECTION);
            self->direction_letters = pair;
            return;
          }
      }
}

/* "Payments" are money out of a bank account, but money in beside a card's "Charges" or "Purchases". */
static void
find_card_payments (KassaCsv *self, GArray *rows)
{
  int payments = kassa_csv_find_title (self, KASSA_WORDS_PAYMENTS_COLUMN);

  if (payments < 0 || self->columns[KASSA_COLUMN_OUT] < 0 || self->columns[KASSA_COLUMN_IN] >= 0
      || kassa_csv_count_cells (self, rows, payments).n_with_letters > 0)
    return;
  for (int column = 0; column < self->n_columns; column++)
    if (column != payments && kassa_csv_read_heading (self, column).role == KASSA_COLUMN_OUT)
      {
        reassign_role (self, KASSA_COLUMN_OUT, column);
        kassa_csv_assign (self, payments, KASSA_COLUMN_IN);
        return;
      }
}

/* Whether the running balance moves by the amount plus the number in `column`, in most rows that have one. */
static gboolean
is_fee_by_balance (const KassaCsv *self, GArray *rows, int column)
{
  int balance = self->columns[KASSA_COLUMN_BALANCE];
  guint n_fees = 0, n_fits = 0;

  for (guint i = 0; i < rows->len; i++)
    {
      guint row = g_array_index (rows, guint, i);
      KassaMilli fee = kassa_csv_get_magnitude (self, row, column),
                 amount = kassa_csv_get_magnitude (self, row, self->columns[KASSA_COLUMN_AMOUNT]);
      gboolean fits = FALSE;

      for (guint j = i > 0 ? i - 1 : 1; fee != 0 && fee != amount && j < MIN (i + 2, rows->len); j += 2)
        {
          KassaMilli step = ABS (kassa_csv_get_magnitude (self, row, balance)
                                 - kassa_csv_get_magnitude (self, g_array_index (rows, guint, j), balance));

          fits |= step != 0 && ABS (step - amount) == fee;
        }
      n_fees += fee != 0;
      n_fits += fits;
    }
  return 2 * n_fits > n_fees;
}

/* Whether a column named "Cost" is zero in some rows and below the amount in the others. The running balance
 * cannot show that for the oldest row. */
static gboolean
is_fee_by_heading (const KassaCsv *self, GArray *rows, int column)
{
  guint n_fees = 0;

  if (self->has_securities || !kassa_csv_title_has_words (self, column, KASSA_WORDS_COST))
    return FALSE;
  for (guint i = 0; i < rows->len; i++)
    {
      guint row = g_array_index (rows, guint, i);
      KassaMilli fee = kassa_csv_get_magnitude (self, row, column);

      if (fee != 0 && fee >= kassa_csv_get_magnitude (self, row, self->columns[KASSA_COLUMN_AMOUNT]))
        return FALSE;
      n_fees += fee != 0;
    }
  return n_fees > 0 && n_fees < rows->len;
}

static void
find_fee_column (KassaCsv *self, GArray *rows)
{
  if (self->columns[KASSA_COLUMN_AMOUNT] < 0
      || (self->columns[KASSA_COLUMN_BALANCE] < 0 && kassa_csv_has_net_amounts (self)))
    return;
  for (int column = 0; self->columns[KASSA_COLUMN_FEE] < 0 && column < self->n_columns; column++)
    if (self->roles[column] == KASSA_COLUMN_NONE
        && (is_fee_by_balance (self, rows, column) || is_fee_by_heading (self, rows, column)))
      kassa_csv_assign (self, column, KASSA_COLUMN_FEE);
}

static void
replace_date_column (KassaCsv *self, int column)
{
  if (self->columns[self->roles[column]] == column)
    kassa_csv_unassign (self, self->roles[column]);
  self->record_date_column = self->columns[KASSA_COLUMN_DATE];
  reassign_role (self, KASSA_COLUMN_DATE, column);
}

/* A date that is the same in all rows is the statement's, if its heading says so or another date
 * changes. */
static void
prefer_varying_date (KassaCsv *self, GArray *rows)
{
  int date = self->columns[KASSA_COLUMN_DATE];
  int rank = kassa_csv_read_heading (self, date).rank;
  gboolean is_statement_date = kassa_csv_title_has_words (self, date, KASSA_WORDS_STATEMENT_DATE);

  if (rows->len == 0 || (!is_statement_date && kassa_csv_count_cells (self, rows, date).n_distinct > 1))
    return;
  for (int column = 0; column < self->n_columns; column++)
    {
      KassaHeading heading = kassa_csv_read_heading (self, column);

      gboolean is_purchase_date = is_statement_date && self->roles[column] == KASSA_COLUMN_PURCHASE_DATE;

      if ((self->roles[column] != KASSA_COLUMN_NONE && !is_purchase_date)
          || (heading.rank > 0 && heading.role != KASSA_COLUMN_DATE)
          || kassa_csv_title_has_words (self, column, KASSA_WORDS_STATEMENT_DATE))
        continue;

      KassaCellCounts counts = kassa_csv_count_cells (self, rows, column);

      /* A time of day makes the cells of one day differ. */
      gboolean has_time =
          strchr (kassa_csv_table_get (&self->table, g_array_index (rows, guint, 0), column), ':') != NULL;

      if (counts.n_dates == rows->len
          && (is_statement_date
              || (!has_time && counts.n_distinct > (heading.rank >= rank ? 1 : MAX_VALUE_DATES_PER_DAY))))
        {
          replace_date_column (self, column);
          return;
        }
    }
}

/* Whether under `order` no date in `column` is after its row's date, and some are before it. */
static gboolean
precedes_row_dates (const KassaCsv *self, GArray *rows, int column, KassaDateOrder order)
{
  gboolean has_earlier = FALSE;

  for (guint i = 0; i < rows->len; i++)
    {
      guint row = g_array_index (rows, guint, i);
      KassaDate date = kassa_date_read (kassa_csv_get (self, row, KASSA_COLUMN_DATE), order, 0, NULL),
                other = kassa_date_read (kassa_csv_table_get (&self->table, row, column), order, 0, NULL);

      if (!other || other > date)
        return FALSE;
      has_earlier |= other < date;
    }
  return has_earlier;
}

/* "Created" is when the row was entered, if another date is named as the payment's or precedes it. */
static void
prefer_event_date (KassaCsv *self, GArray *rows)
{
  if (rows->len == 0
      || !kassa_csv_title_has_words (self, self->columns[KASSA_COLUMN_DATE], KASSA_WORDS_CREATION_DATE))
    return;
  for (int column = 0; column < self->n_columns; column++)
    if (column != self->columns[KASSA_COLUMN_DATE]
        && kassa_csv_count_cells (self, rows, column).n_dates == rows->len
        && !kassa_csv_title_has_words (self, column, KASSA_WORDS_STATEMENT_DATE)
        && !kassa_csv_title_has_words (self, column, KASSA_WORDS_CREATION_DATE)
        && (kassa_csv_title_has_words (self, column, KASSA_WORDS_EVENT_DATE)
            || precedes_row_dates (self, rows, column, KASSA_DATE_ORDER_DMY)
            || precedes_row_dates (self, rows, column, KASSA_DATE_ORDER_MDY)))
      {
        replace_date_column (self, column);
        return;
      }
}

/* The column whose number is the amount plus that in `surcharge` in every row, or -1. */
static int
find_sum_column (const KassaCsv *self, GArray *rows, int surcharge)
{
  int amount = self->columns[KASSA_COLUMN_AMOUNT];

  for (int column = 0; column < self->n_columns; column++)
    {
      guint n_fits = 0;

      for (guint i = 0; self->roles[column] == KASSA_COLUMN_NONE && i < rows->len && n_fits == i; i++)
        {
          guint row = g_array_index (rows, guint, i);

          n_fits += kassa_csv_get_magnitude (self, row, column)
                        == kassa_csv_get_magnitude (self, row, amount)
                               + kassa_csv_get_magnitude (self, row, surcharge)
                    && (*kassa_csv_table_get (&self->table, row, column) == '-')
                           == (*kassa_csv_table_get (&self->table, row, amount) == '-');
        }
      if (n_fits > 0 && n_fits == rows->len
          && kassa_csv_read_heading (self, column).role == KASSA_COLUMN_AMOUNT)
        return column;
    }
  return -1;
}

/* What was paid includes VAT, tips and shipping. A plain "Tax" beside money in is withheld instead. */
static void
prefer_total_amount (KassaCsv *self, GArray *rows)
{
  if (self->columns[KASSA_COLUMN_AMOUNT] < 0 || self->has_securities || rows->len == 0)
    return;

  gboolean is_out = *kassa_csv_get (self, g_array_index (rows, guint, 0), KASSA_COLUMN_AMOUNT) == '-';

  for (int column = 0; column < self->n_columns; column++)
    /* "Tip" is also Romanian for "Type". */
    if ((self->roles[column] == KASSA_COLUMN_NONE || self->roles[column] == KASSA_COLUMN_TYPE)
        && (kassa_csv_title_has_words (self, column, KASSA_WORDS_SURCHARGE)
            || (is_out && kassa_csv_title_has_words (self, column, KASSA_WORDS_TAX)))
        && kassa_csv_count_cells (self, rows, column).n_money > 0)
      {
        int total = find_sum_column (self, rows, column);

        if (total >= 0)
          {
            reassign_role (self, KASSA_COLUMN_AMOUNT, total);
            self->has_total_amounts = TRUE;
            return;
          }
      }
}

static void
prefer_balance_after (KassaCsv *self)
{
  for (int column = 0; column < self->n_columns; column++)
    if (self->roles[column] == KASSA_COLUMN_NONE
        && kassa_csv_read_heading (self, column).role == KASSA_COLUMN_BALANCE
        && kassa_csv_title_has_words (self, self->columns[KASSA_COLUMN_BALANCE], KASSA_WORDS_BEFORE)
        && !kassa_csv_title_has_words (self, column, KASSA_WORDS_AVAILABLE))
      reassign_role (self, KASSA_COLUMN_BALANCE, column);
}

void
kassa_csv_refine_roles (KassaCsv *self, GArray *rows)
{
  prefer_event_date (self, rows);
  prefer_varying_date (self, rows);
  if (self->has_securities)
    refine_broker_roles (self, rows);
  find_letter_directions (self, rows);
  find_card_payments (self, rows);
  prefer_total_amount (self, rows);
  prefer_balance_after (self);
  find_fee_column (self, rows);
  kassa_csv_find_account_column (self, rows);
  kassa_csv_choose_party_columns (self, rows);
  prefer_billed_amount (self, rows);
  remove_foreign_currency (self, rows);
  kassa_csv_find_status_columns (self, rows);
  for (int column = 0; column < self->n_columns && !self->has_total_amounts; column++)
    if (self->roles[column] == KASSA_COLUMN_NONE && is_withheld_tax (self, rows, column)
        && kassa_csv_count_cells (self, rows, column).n_money > 0)
      kassa_csv_assign (self, column, KASSA_COLUMN_FEE);
}
