#include "formats/csv/kassa-csv-private.h"

/* Finds what each column holds: by its heading where the values agree, or else by them. */

#define MAX_ACCOUNTS 20

/* A column over the sampled rows. */
typedef struct
{
  KassaHeading heading;
  guint n_filled, n_dates, n_numbers, n_nonzero, n_money, n_negative, n_signs, n_dashes, n_currencies,
      n_worded, n_coded, n_distinct;
  gsize n_bytes;
} ColumnStatistics;

typedef struct
{
  KassaCsv *csv;
  GArray *rows; /* guint */
  ColumnStatistics *columns;
} Sample;

static const char *
get_cell (const Sample *sample, guint index, int column)
{
  return kassa_csv_table_get (&sample->csv->table, g_array_index (sample->rows, guint, index), column);
}

static ColumnStatistics
collect_statistics (const Sample *sample, int column)
{
  ColumnStatistics statistics = { kassa_words_read_heading (kassa_csv_get_title (sample->csv, column)) };
  g_autoptr (GHashTable) distinct = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < sample->rows->len; i++)
    {
      const char *cell = get_cell (sample, i, column);
      KassaParsedAmount amount;

      if (*cell == '\0')
        continue;
      statistics.n_filled++;
      statistics.n_dashes += kassa_csv_is_blank (cell);
      statistics.n_bytes += strlen (cell);
      statistics.n_distinct += g_hash_table_add (distinct, (char *) cell);
      if (kassa_parsed_date_matches (cell))
        statistics.n_dates++;
      else if (kassa_parsed_number_from_text (cell, &amount))
        {
          statistics.n_numbers++;
          statistics.n_nonzero += amount.magnitude != 0;
          statistics.n_money += !amount.is_bare;
          statistics.n_negative += amount.sign < 0;
        }
      else if (kassa_words_get_sign (cell))
        statistics.n_signs++;
      else if (kassa_written_currency_parse (cell))
        statistics.n_currencies++;
      else if (strlen (cell) > 4 && g_ascii_isdigit (cell[2])
               && g_regex_match_simple ("^[A-Za-z]{2}[0-9]{2}( ?[A-Za-z0-9]{4}){2} ?[0-9 ]{3,}$", cell, 0, 0))
        statistics.n_coded++;
      else
        statistics.n_worded++;
    }
  /* As "Expense description" is. */
  if ((statistics.heading.role == KASSA_COLUMN_OUT || statistics.heading.role == KASSA_COLUMN_IN)
      && statistics.n_numbers == 0 && statistics.n_worded > 1)
    statistics.heading = (KassaHeading){ 0 };
  if (column == sample->csv->debit_account_column || column == sample->csv->credit_account_column)
    statistics.heading = (KassaHeading){ KASSA_COLUMN_NONE, 1 };
  return statistics;
}

static gboolean
is_majority (const ColumnStatistics *statistics, guint count)
{
  return 2 * count > statistics->n_filled;
}

static gboolean
holds_directions (const Sample *sample, int column)
{
  const ColumnStatistics *statistics = &sample->columns[column];
  KassaHeading heading = statistics->heading;

  /* A broker's "Sale" is money in, unlike a card's. */
  if (sample->csv->has_securities && heading.role != KASSA_COLUMN_AMOUNT)
    return FALSE;
  /* "Credit" is then a kind of card. */
  if (kassa_csv_title_has_words (sample->csv, column, KASSA_WORDS_PAYMENT_METHOD))
    return FALSE;
  /* A payee may well be "Refund", whereas "Details" may be nothing but "Debit" and "Credit". */
  if (heading.role == KASSA_COLUMN_TEXT
          ? heading.rank > 1 || statistics->n_worded > 0
          : heading.role >= KASSA_COLUMN_PAYEE && heading.role != KASSA_COLUMN_TYPE)
    return FALSE;
  /* Dashes alone stand for empty cells, except under the heading "+/-". */
  return is_majority (statistics, statistics->n_signs)
         && (statistics->n_signs > statistics->n_dashes
             || strchr (kassa_csv_get_title (sample->csv, column), '+'));
}

/* Whether a heading with further words names the currency of the column `money`, as "Transaction currency"
 * does for "Transaction amount". */
static gboolean
names_currency_of (const KassaCsv *csv, int column, int money)
{
  g_autofree char *title = kassa_words_normalize_identifier (kassa_csv_get_title (csv, column));
  g_autofree char *money_title = kassa_words_normalize_identifier (kassa_csv_get_title (csv, money));
  gsize length = strcspn (title, " ");

  return kassa_words_match_normalized (KASSA_WORDS_OWN_CURRENCY, title)
         || (title[length] == ' ' && strncmp (title, money_title, length + 1) == 0);
}

/* How well a free column suits a role; 0 for not at all. */
static int
score_column (const Sample *sample, int column, KassaColumnRole role)
{
  const ColumnStatistics *statistics = &sample->columns[column];
  const KassaCsv *csv = sample->csv;
  int rank = statistics->heading.role == role ? statistics->heading.rank : 0;
  int money = MAX (csv->columns[KASSA_COLUMN_AMOUNT], csv->columns[KASSA_COLUMN_OUT]);
  gboolean unused = statistics->n_filled == 0 && sample->rows->len > 0;

  switch (role)
    {
    case KASSA_COLUMN_DATE:
      if (rank > 0 && statistics->n_dates > 0)
        return (2 * statistics->n_dates >= sample->rows->len ? 10 : 2) + 2 * rank;
      if (2 * statistics->n_dates > sample->rows->len
          && (statistics->heading.rank == 0 || statistics->heading.role == KASSA_COLUMN_AMOUNT))
        /* Without a heading, eight digits are more likely a reference than a date with separators is. */
        return 13 + (csv->header < 0 && strpbrk (get_cell (sample, 0, column), "./- "));
      return rank;
    case KASSA_COLUMN_AMOUNT:
    case KASSA_COLUMN_OUT:
    case KASSA_COLUMN_IN:
    case KASSA_COLUMN_FEE:
    case KASSA_COLUMN_BALANCE:
      if (rank == 0 || is_majority (statistics, statistics->n_dates + statistics->n_currencies)
          || (statistics->n_numbers == 0 && statistics->n_signs > statistics->n_dashes))
        return 0;
      if (csv->has_securities
          && (kassa_csv_title_has_words (csv, column, KASSA_WORDS_UNIT_PRICE)
              || kassa_csv_title_has_words (csv, column, KASSA_WORDS_QUANTITY)))
        return 0;
      /* Of two with one heading, the original amount is filled only in some rows. */
      if (statistics->n_nonzero > 0)
        return 10 + 2 * (rank + kassa_csv_is_broker_total (csv, column))
               + (statistics->n_nonzero == sample->rows->len);
      if (statistics->n_numbers > 0)
        return 2 + rank;
      /* A named column that holds no numbers must be refused later, not overlooked. */
      return role == KASSA_COLUMN_AMOUNT ? !unused : role != KASSA_COLUMN_FEE;
    case KASSA_COLUMN_DIRECTION:
      /* A balance may have a direction column of its own. */
      return holds_directions (sample, column)
                 ? 1 + 2 * (statistics->n_signs == statistics->n_filled) + (column == money + 1)
                 : 0;
    case KASSA_COLUMN_CURRENCY:
      if (statistics->n_filled == 0 || statistics->n_currencies < sample->rows->len
          || (((statistics->heading.role == KASSA_COLUMN_NONE && statistics->heading.rank > 0)
               || statistics->heading.role >= KASSA_COLUMN_PAYEE)
              && !names_currency_of (csv, column, money)))
        return 0;
      return 4 * csv->n_columns - 2 * ABS (column - money) + (column > money);
    case KASSA_COLUMN_PAYEE:
    case KASSA_COLUMN_PAYER:
      /* Of two, one is the account's holder, who hardly changes, or has account numbers. */
      if (rank == 0 || is_majority (statistics, statistics->n_coded + statistics->n_numbers))
        return rank > 0;
      return 1 + MIN (statistics->n_distinct, 2) + (int) g_bit_storage (statistics->n_distinct / 4);
    case KASSA_COLUMN_ACCOUNT:
      {
        gboolean numbered = is_majority (statistics, statistics->n_numbers + statistics->n_coded);
        int payee = csv->columns[KASSA_COLUMN_PAYEE];

        if (statistics->n_filled < sample->rows->len || statistics->n_distinct > MAX_ACCOUNTS)
          return 0;
        if (csv->header < 0)
          return statistics->n_coded == statistics->n_filled && statistics->n_distinct == 1 && column < 2;
        if (rank > 0 && statistics->n_distinct == 1 && payee >= 0 && sample->columns[payee].n_distinct > 1)
          return 2 * rank + numbered;
        /* Otherwise a number after the payee's name is the payee's. */
        if (rank < 3 && (numbered || rank == 1)
            && ((payee >= 0 && payee < column) || (statistics->n_distinct > 1 && (rank == 1 || column > 2))))
          return 0;
        return rank > 0 ? 2 * rank + numbered : 0;
      }
    case KASSA_COLUMN_PURCHASE_DATE:
      return statistics->n_dates > 0
             && kassa_words_match (KASSA_WORDS_PURCHASE_DATE, kassa_csv_get_title (csv, column));
    default:
      return rank > 0 ? 2 * rank + (statistics->n_distinct > 1) * 4 : 0;
    }
}

static void
assign_best (const Sample *sample, KassaColumnRole role)
{
  int best = -1, best_rating = 0;

  for (int column = 0; column < sample->csv->n_columns; column++)
    {
      int rating = sample->csv->roles[column] == KASSA_COLUMN_NONE ? score_column (sample, column, role) : 0;

      if (rating > best_rating)
        {
          best = column;
          best_rating = rating;
        }
    }
  kassa_csv_assign (sample->csv, best, role);
}

static KassaMilli
get_number (const Sample *sample, guint index, int column)
{
  KassaParsedAmount amount;

  return kassa_parsed_number_from_text (get_cell (sample, index, column), &amount)
             ? kassa_parsed_amount_resolve (&amount, 0)
             : 0;
}

/* Whether `balance` mostly moves by what `first` or `second` holds. */
static gboolean
is_running_balance (const Sample *sample, int balance, int first, int second)
{
  guint n_fits = 0, n_steps = 0;

  for (guint i = 1; i < sample->rows->len; i++)
    {
      /* Pending rows have no balance. */
      if (kassa_csv_is_blank (get_cell (sample, i, balance))
          || kassa_csv_is_blank (get_cell (sample, i - 1, balance)))
        continue;
      n_steps++;

      KassaMilli step = ABS (get_number (sample, i, balance) - get_number (sample, i - 1, balance));

      n_fits += step != 0
                && (step == ABS (get_number (sample, i, first) + get_number (sample, i, second))
                    || step == ABS (get_number (sample, i - 1, first) + get_number (sample, i - 1, second)));
    }
  return n_fits > 0 && 2 * n_fits >= n_steps;
}

static gboolean
take_turns (const Sample *sample, int first, int second)
{
  for (guint i = 0; i < sample->rows->len; i++)
    if (get_number (sample, i, first) != 0 && get_number (sample, i, second) != 0)
      return FALSE;
  return sample->columns[first].n_filled + sample->columns[second].n_filled >= sample->rows->len;
}

static gboolean
is_unnamed_number (const Sample *sample, int column)
{
  const ColumnStatistics *statistics = &sample->columns[column];

  return sample->csv->roles[column] == KASSA_COLUMN_NONE
         && (statistics->heading.rank == 0
             || (statistics->heading.role == KASSA_COLUMN_DATE && statistics->n_dates == 0)
             || (statistics->heading.role == KASSA_COLUMN_TEXT
                 && statistics->n_money == statistics->n_filled))
         && statistics->n_numbers > 0
         && 2 * statistics->n_numbers >= statistics->n_filled - statistics->n_signs;
}

/* Where only one of money out and money in has a known heading, the other is next to it. */
static void
infer_other_side (const Sample *sample)
{
  KassaCsv *csv = sample->csv;
  KassaColumnRole missing = csv->columns[KASSA_COLUMN_OUT] < 0 ? KASSA_COLUMN_OUT : KASSA_COLUMN_IN;
  int known = MAX (csv->columns[KASSA_COLUMN_OUT], csv->columns[KASSA_COLUMN_IN]);

  for (int column = MAX (known - 1, 0); known >= 0 && column <= known + 1 && column < csv->n_columns;
       column++)
    if (csv->columns[missing] < 0 && is_unnamed_number (sample, column) && take_turns (sample, known, column))
      kassa_csv_assign (csv, column, missing);
}

/* For money that no heading names. Leaves it unassigned where several columns could be it. */
static void
infer_money (const Sample *sample)
{
  KassaCsv *csv = sample->csv;
  g_autofree int *found = g_new (int, csv->n_columns + 1);
  int n_found = 0;

  for (int column = 0; column < csv->n_columns; column++)
    if (is_unnamed_number (sample, column) && sample->columns[column].n_money > 0)
      found[n_found++] = column;

  for (int i = 0; i < n_found && csv->columns[KASSA_COLUMN_BALANCE] >= 0; i++)
    if (sample->columns[found[i]].n_filled == sample->rows->len
        && is_running_balance (sample, csv->columns[KASSA_COLUMN_BALANCE], found[i], -1))
      {
        kassa_csv_assign (csv, found[i], KASSA_COLUMN_AMOUNT);
        return;
      }
  for (int i = 0; i + 1 < n_found; i++)
    if (take_turns (sample, found[i], found[i + 1]))
      {
        gboolean second_is_out =
            is_majority (&sample->columns[found[i + 1]], sample->columns[found[i + 1]].n_negative);

        csv->sides_inferred = TRUE;
        csv->sides_unsure = !second_is_out && sample->columns[found[i]].n_negative == 0;
        kassa_csv_assign (csv, found[i + second_is_out], KASSA_COLUMN_OUT);
        kassa_csv_assign (csv, found[i + !second_is_out], KASSA_COLUMN_IN);
        for (int j = 0; j < n_found; j++)
          if (csv->roles[found[j]] == KASSA_COLUMN_NONE
              && is_running_balance (sample, found[j], found[i], found[i + 1]))
            kassa_csv_assign (csv, found[j], KASSA_COLUMN_BALANCE);
        return;
      }

  for (int i = 0; i < n_found; i++)
    for (int j = 0; j < n_found; j++)
      if (i != j && is_running_balance (sample, found[j], found[i], -1))
        {
          kassa_csv_assign (csv, found[i], KASSA_COLUMN_AMOUNT);
          kassa_csv_assign (csv, found[j], KASSA_COLUMN_BALANCE);
          return;
        }
  if (n_found == 1)
    kassa_csv_assign (csv, found[0], KASSA_COLUMN_AMOUNT);
}

/* For text that no heading names. The first column that is more than a few codes has the payee. */
static void
infer_text (const Sample *sample)
{
  KassaCsv *csv = sample->csv;
  guint most_distinct = 0;
  int best = -1;

  for (int column = 0; column < csv->n_columns; column++)
    if (csv->roles[column] == KASSA_COLUMN_NONE && sample->columns[column].heading.rank == 0
        && sample->columns[column].n_worded > 0
        && is_majority (&sample->columns[column],
                        sample->columns[column].n_worded + sample->columns[column].n_signs))
      {
        kassa_csv_assign (csv, column, KASSA_COLUMN_TEXT);
        most_distinct = MAX (most_distinct, sample->columns[column].n_distinct);
      }
  for (int column = csv->n_columns; column-- > 0;)
    {
      const ColumnStatistics *statistics = &sample->columns[column];

      if (csv->roles[column] == KASSA_COLUMN_TEXT && statistics->n_bytes > 3 * (gsize) statistics->n_filled
          && 3 * statistics->n_distinct >= most_distinct
          && !kassa_words_match (KASSA_WORDS_HOLDER, kassa_csv_get_title (csv, column)))
        best = column;
    }
  if (best >= 0)
    csv->columns[KASSA_COLUMN_TEXT] = best;
}

/* A heading such as "Balance" may span two columns: the currency below it, and the number beside that. */
static void
move_spanning_headings (const Sample *sample)
{
  for (int column = 0; column + 1 < sample->csv->n_columns; column++)
    {
      ColumnStatistics *left = &sample->columns[column], *right = left + 1;

      if (left->heading.role >= KASSA_COLUMN_AMOUNT && left->heading.role <= KASSA_COLUMN_BALANCE
          && is_majority (left, left->n_currencies) && is_majority (right, right->n_numbers)
          && *kassa_csv_get_title (sample->csv, column + 1) == '\0')
        {
          right->heading = left->heading;
          left->heading = (KassaHeading){ 0 };
        }
    }
}

/* A sheet with merged cells can have a heading over an empty column, and the values beside it under none. */
static void
move_offset_headings (const Sample *sample)
{
  KassaCsv *csv = sample->csv;

  for (int column = 0; column < csv->n_columns; column++)
    for (int neighbor = column - 1; neighbor <= column + 1; neighbor += 2)
      {
        ColumnStatistics *empty = &sample->columns[column];
        KassaColumnRole role = empty->heading.role;

        if (empty->n_filled > 0 || role == KASSA_COLUMN_NONE || neighbor < 0 || neighbor == csv->n_columns
            || *kassa_csv_get_title (csv, neighbor) != '\0')
          continue;

        ColumnStatistics *filled = &sample->columns[neighbor];
        guint n_fitting = role == KASSA_COLUMN_DATE      ? filled->n_dates
                          : role <= KASSA_COLUMN_BALANCE ? filled->n_money
                          : role == KASSA_COLUMN_TEXT    ? filled->n_worded
                                                         : 0;
        /* Between two headings, the values could be those of either. */
        int opposite = 2 * neighbor - column;
        if (filled->heading.rank == 0 && is_majority (filled, n_fitting)
            && (opposite < 0 || opposite == csv->n_columns || sample->columns[opposite].n_filled > 0
                || sample->columns[opposite].heading.role < KASSA_COLUMN_AMOUNT
                || sample->columns[opposite].heading.role > KASSA_COLUMN_BALANCE))
          {
            filled->heading = empty->heading;
            empty->heading = (KassaHeading){ 0 };
          }
      }
}

void
kassa_csv_infer_roles (KassaCsv *csv, GArray *rows)
{
  g_autofree ColumnStatistics *columns = g_new0 (ColumnStatistics, csv->n_columns);
  const Sample *sample = &(Sample){ csv, rows, columns };

  for (int column = 0; column < csv->n_columns; column++)
    columns[column] = collect_statistics (sample, column);
  move_spanning_headings (sample);
  move_offset_headings (sample);
  for (KassaColumnRole role = KASSA_COLUMN_DATE; role <= KASSA_COLUMN_IN; role++)
    assign_best (sample, role);
  /* A full amount column says all that a pair does. */
  if (csv->columns[KASSA_COLUMN_AMOUNT] >= 0 && csv->columns[KASSA_COLUMN_OUT] >= 0
      && csv->columns[KASSA_COLUMN_IN] >= 0
      && (sample->columns[csv->columns[KASSA_COLUMN_AMOUNT]].n_negative == 0
          || sample->columns[csv->columns[KASSA_COLUMN_AMOUNT]].n_filled < rows->len
          || kassa_csv_title_has_words (csv, csv->columns[KASSA_COLUMN_OUT], KASSA_WORDS_NET)))
    kassa_csv_unassign (csv, KASSA_COLUMN_AMOUNT);
  if (csv->columns[KASSA_COLUMN_AMOUNT] >= 0)
    {
      kassa_csv_unassign (csv, KASSA_COLUMN_OUT);
      kassa_csv_unassign (csv, KASSA_COLUMN_IN);
    }
  assign_best (sample, KASSA_COLUMN_BALANCE);
  if (kassa_csv_has_money (csv))
    infer_other_side (sample);
  else
    infer_money (sample);
  if (csv->columns[KASSA_COLUMN_AMOUNT] >= 0)
    assign_best (sample, KASSA_COLUMN_DIRECTION);

  gboolean is_net = kassa_csv_has_net_amounts (csv);
  for (KassaColumnRole role = KASSA_COLUMN_FEE; role < KASSA_N_COLUMN_ROLES; role++)
    if (role != KASSA_COLUMN_BALANCE && !(role == KASSA_COLUMN_FEE && is_net))
      assign_best (sample, role);

  /* All text is kept, not only the best column's. */
  for (int column = 0; column < csv->n_columns; column++)
    {
      KassaColumnRole role = sample->columns[column].heading.role;

      if (csv->roles[column] == KASSA_COLUMN_NONE && role >= KASSA_COLUMN_PAYEE && role <= KASSA_COLUMN_NOTE)
        kassa_csv_assign (csv, column, role);
    }
  if (csv->columns[KASSA_COLUMN_TEXT] < 0 && csv->columns[KASSA_COLUMN_PAYEE] < 0)
    infer_text (sample);
}
