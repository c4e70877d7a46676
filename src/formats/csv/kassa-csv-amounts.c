#include "formats/csv/kassa-csv-private.h"

#include <glib/gi18n.h>

#define MIN_CONFLICTING_ROWS 2

/* How one column spells its amounts. */
typedef struct
{
  guint n_points, n_commas, n_whole;
  guint n_negative, n_positive, n_unsigned;
  guint n_formatted;           /* with a decimal mark, a thousands separator or a currency */
  const KassaCsvEntry *unsure; /* the first that is spelled like 1.234 */
  KassaParsedAmount unsure_amount;
  guint n_overprecise;              /* with more than three decimals that are not floating-point error */
  const KassaCsvEntry *overprecise; /* the first */
  char mark;
} Spelling;

static const KassaColumnRole money_roles[] = { KASSA_COLUMN_AMOUNT, KASSA_COLUMN_OUT, KASSA_COLUMN_IN,
                                               KASSA_COLUMN_FEE, KASSA_COLUMN_BALANCE };

static gboolean
analyze_column (const KassaCsv *self, KassaColumnRole role, Spelling *spelling, GError **error)
{
  const KassaCurrency *titled = NULL;
  int titled_column = -1;

  KASSA_CSV_FOREACH (entry, self->entries)
    {
      int column = kassa_csv_get_money_column (self, entry->row, role);
      const char *cell = kassa_csv_table_get (&self->table, entry->row, column);
      KassaParsedAmount amount;

      if (column != titled_column)
        titled = kassa_written_currency_find (kassa_csv_get_title (self, titled_column = column));
      if (!kassa_parsed_number_from_text (cell, &amount))
        {
          if (role == KASSA_COLUMN_BALANCE || (role != KASSA_COLUMN_AMOUNT && kassa_csv_is_blank (cell)))
            continue;
          if (*cell == '\0')
            return kassa_fail (error, KASSA_ERROR_INVALID, _ ("Line %u has a date but no amount"),
                               kassa_csv_get_line (self, entry->row));
          return kassa_fail (error, KASSA_ERROR_INVALID, _ ("Line %u: “%s” is not an amount"),
                             kassa_csv_get_line (self, entry->row), cell);
        }
      if (!entry->currency)
        entry->currency = amount.currency ? amount.currency : titled;
      spelling->n_points += amount.decimal_mark == '.';
      spelling->n_commas += amount.decimal_mark == ',';
      if (amount.remainder > 0 && role != KASSA_COLUMN_BALANCE && spelling->n_overprecise++ == 0)
        spelling->overprecise = entry;
      spelling->n_formatted += amount.currency || strpbrk (cell, ".,'");
      if (amount.magnitude == 0)
        continue;
      spelling->n_whole += !amount.decimal_mark && !amount.unsure_mark && amount.magnitude < 1000000;
      spelling->n_negative += amount.sign < 0;
      spelling->n_positive += amount.sign > 0;
      spelling->n_unsigned += amount.sign == 0;
      if (amount.unsure_mark && !spelling->unsure)
        {
          spelling->unsure = entry;
          spelling->unsure_amount = amount;
        }
    }
  return TRUE;
}

static char
get_shown_mark (const Spelling *spelling)
{
  return (spelling->n_points > 0) == (spelling->n_commas > 0) ? 0 : spelling->n_points > 0 ? '.' : ',';
}

/* What the other money columns, or else the amounts in the title and footer, show the mark to be. */
static char
find_mark_of_file (const KassaCsv *self, const Spelling *spellings)
{
  Spelling all = { 0 };

  for (guint i = 0; i < G_N_ELEMENTS (money_roles); i++)
    {
      all.n_points += spellings[money_roles[i]].n_points;
      all.n_commas += spellings[money_roles[i]].n_commas;
    }
  for (guint i = 0; i < self->other_rows->len && all.n_points + all.n_commas == 0; i++)
    for (int column = 0; column < self->n_columns; column++)
      {
        KassaParsedAmount amount;

        if (kassa_parsed_amount_from_text (
                kassa_csv_table_get (&self->table, g_array_index (self->other_rows, guint, i), column),
                &amount))
          {
            all.n_points += amount.decimal_mark == '.';
            all.n_commas += amount.decimal_mark == ',';
          }
      }
  return get_shown_mark (&all);
}

static gboolean
settle_mark (KassaCsv *self, KassaColumnRole role, Spelling *spelling, GError **error)
{
  gboolean mixed = spelling->n_points > 0 && spelling->n_commas > 0;

  spelling->mark = self->options->decimal_mark ? self->options->decimal_mark : get_shown_mark (spelling);
  if (!spelling->mark && !mixed)
    spelling->mark = self->decimal_mark ? self->decimal_mark
                     : self->profile    ? self->profile->decimal_mark
                                        : 0;
  if (spelling->mark || !spelling->unsure)
    return TRUE;

  const KassaCurrency *currency = spelling->unsure->currency;
  char written = spelling->unsure_amount.unsure_mark;
  if (!mixed && currency && currency->digits == 3)
    spelling->mark = written;
  /* Beside "250", or in a currency that has no such decimals, "1.234" is over a thousand. */
  else if (!mixed
           && (spelling->n_whole > 0
               || (currency && (currency->digits == 0 || spelling->unsure_amount.magnitude % 10 != 0))))
    spelling->mark = written == '.' ? ',' : '.';
  return spelling->mark
         || kassa_csv_ask (
             self, KASSA_QUESTION_DECIMAL_MARK, error,
             _ ("Line %u: the amount “%s” is ambiguous, because “%c” could mark decimals or thousands"),
             kassa_csv_get_line (self, spelling->unsure->row),
             kassa_csv_get (self, spelling->unsure->row, role), written);
}

/* Brokers and lending platforms account in fractions of a cent. Elsewhere such a number is a typo or a
 * quantity. */
static gboolean
check_precision (KassaCsv *self, KassaColumnRole role, const Spelling *spelling, GError **error)
{
  const KassaCsvEntry *entry = spelling->overprecise;

  if (!entry)
    return TRUE;
  if (self->has_securities ? kassa_csv_find_title (self, KASSA_WORDS_QUANTITY) >= 0
                           : entry->currency && spelling->n_overprecise > 1)
    {
      if (!self->rounds_amounts)
        kassa_warn (self->statement->warnings,
                    _ ("Amounts with fractions of a cent, as in line %u, were rounded"),
                    kassa_csv_get_line (self, entry->row));
      self->rounds_amounts = TRUE;
      return TRUE;
    }
  return kassa_fail (error, KASSA_ERROR_INVALID, _ ("Line %u: “%s” is not an amount"),
                     kassa_csv_get_line (self, entry->row), kassa_csv_get_money (self, entry->row, role));
}

static KassaMilli
resolve_amount (const KassaCsv *self, const KassaParsedAmount *amount, char mark)
{
  KassaMilli value = kassa_csv_resolve_amount (self, amount, mark);

  return self->rounds_amounts ? (value + (value < 0 ? -5 : 5)) / 10 * 10 : value;
}

/* FALSE for a cell without a number, which is then 0. */
static gboolean
read_cell (const KassaCsv *self, const KassaCsvEntry *entry, KassaColumnRole role, const Spelling *spellings,
           KassaMilli *value, int *sign)
{
  KassaParsedAmount amount;
  gboolean parsed = self->columns[role] >= 0
                    && kassa_parsed_number_from_text (kassa_csv_get_money (self, entry->row, role), &amount);

  *value = parsed ? resolve_amount (self, &amount, spellings[role].mark) : 0;
  if (sign)
    *sign = parsed ? amount.sign : 0;
  return parsed;
}

static void
combine_columns (const KassaCsv *self, GArray *entries, const Spelling *spellings, int out_factor,
                 int in_factor)
{
  KASSA_CSV_FOREACH (entry, entries)
    {
      KassaMilli paid, received;

      read_cell (self, entry, KASSA_COLUMN_OUT, spellings, &paid, NULL);
      read_cell (self, entry, KASSA_COLUMN_IN, spellings, &received, NULL);
      entry->amount = out_factor * paid + in_factor * received;
    }
}

/* Whether negative amounts in the column of money in are reversals, rather than a card's way to write
 * credits. */
static gboolean
has_reversed_credits (const KassaCsv *self, const Spelling *spellings)
{
  guint n_fits[2];

  for (int is_reversal = FALSE; is_reversal <= TRUE; is_reversal++)
    {
      g_autoptr (GArray) entries = g_array_copy (self->entries);

      combine_columns (self, entries, spellings, -1, is_reversal ? 1 : -1);
      n_fits[is_reversal] = kassa_csv_order_entries (entries).n_fits;
    }
  if (n_fits[FALSE] != n_fits[TRUE])
    return n_fits[TRUE] > n_fits[FALSE];
  KASSA_CSV_FOREACH (entry, self->entries)
    if (kassa_csv_get_magnitude (self, entry->row, self->columns[KASSA_COLUMN_IN]) != 0
        && !kassa_csv_entry_has_words (self, entry, KASSA_WORDS_REVERSAL))
      return FALSE;
  return TRUE;
}

/* Whether each negative amount in the column of money out is named as a refund. */
static gboolean
has_negative_refunds (const KassaCsv *self)
{
  KASSA_CSV_FOREACH (entry, self->entries)
    if (strpbrk (kassa_csv_get_money (self, entry->row, KASSA_COLUMN_OUT), "-(")
        && kassa_csv_get_magnitude (self, entry->row, self->columns[KASSA_COLUMN_OUT]) != 0
        && !kassa_csv_entry_has_words (self, entry, KASSA_WORDS_REFUND))
      return FALSE;
  return TRUE;
}

/* Banks write either column with or without a minus. The rarer spelling is a reversal. */
static gboolean
read_two_columns (KassaCsv *self, const Spelling *spellings, GError **error)
{
  const Spelling *out = &spellings[KASSA_COLUMN_OUT], *in = &spellings[KASSA_COLUMN_IN];
  int out_factor = out->n_negative > out->n_positive + out->n_unsigned
                           && !(out->n_unsigned > 0 && has_negative_refunds (self))
                       ? 1
                       : -1;
  gboolean has_negative_credits =
      out_factor < 0 && in->n_negative > in->n_positive + in->n_unsigned
      && ((self->profile && self->profile->is_card) || !has_reversed_credits (self, spellings));

  combine_columns (self, self->entries, spellings, out_factor, has_negative_credits ? -1 : 1);
  self->signs_settled = !self->sides_inferred;
  for (KassaColumnRole role = KASSA_COLUMN_OUT; role <= KASSA_COLUMN_IN; role++)
    if (!self->profile && !self->sides_inferred && spellings[role].n_negative > 0
        && spellings[role].n_positive + spellings[role].n_unsigned > 0
        && !kassa_csv_settle_mixed_signs (self, role, error))
      return FALSE;
  return TRUE;
}

static gboolean
read_with_direction (KassaCsv *self, const Spelling *spellings, GError **error)
{
  gboolean has_minus = spellings[KASSA_COLUMN_AMOUNT].n_negative > 0;
  guint n_out = 0, n_in = 0, n_contrary = 0, n_zero = 0;
  gboolean has_positive_sale = FALSE;
  g_autofree gint8 *signs = g_new (gint8, self->entries->len);

  for (guint i = 0; i < self->entries->len; i++)
    {
      const KassaCsvEntry *entry = &g_array_index (self->entries, KassaCsvEntry, i);
      const char *word = kassa_csv_get (self, entry->row, KASSA_COLUMN_DIRECTION),
                 *letters = self->direction_letters;

      signs[i] = letters ? (*word == letters[1]) - (*word == letters[0]) : kassa_words_get_sign (word);
      n_out += signs[i] < 0;
      n_in += signs[i] > 0;
      n_contrary += signs[i] * entry->amount < 0;
      n_zero += signs[i] != 0 && entry->amount == 0;
      has_positive_sale =
          has_positive_sale
          || (has_minus && signs[i] < 0 && entry->amount > 0 && kassa_words_match (KASSA_WORDS_SALE, word));
    }
  /* Other evidence has to tell a card's statement from a seller's. */
  if (has_positive_sale)
    return TRUE;

  /* "Credit" beside only negative amounts may be a kind of card, unless the heading names both directions. */
  gboolean is_inverted = 2 * n_contrary > n_out + n_in
                         && (n_out > 0 || self->options->roles
                             || kassa_csv_read_heading (self, self->columns[KASSA_COLUMN_DIRECTION]).role
                                    == KASSA_COLUMN_AMOUNT);

  if (has_minus && n_out == 0 && n_contrary == n_in && !is_inverted)
    return TRUE;

  /* A few rows against their direction are reversals. With more, one of the two columns is unreliable. */
  guint n_conflicting = MIN (n_contrary, n_out + n_in - n_contrary - n_zero);
  gboolean has_conflict =
      has_minus && n_conflicting >= MIN_CONFLICTING_ROWS && 4 * n_conflicting > n_out + n_in;
  if (has_conflict && !self->options->roles)
    return kassa_csv_ask (self, KASSA_QUESTION_COLUMNS, error,
                          _ ("Column %d contradicts the signs of many amounts; keep it as the direction to "
                             "override them, or else ignore it"),
                          self->columns[KASSA_COLUMN_DIRECTION] + 1);

  for (guint i = 0; i < self->entries->len; i++)
    {
      KassaCsvEntry *entry = &g_array_index (self->entries, KassaCsvEntry, i);
      const char *word = kassa_csv_get (self, entry->row, KASSA_COLUMN_DIRECTION);

      /* Signed amounts say it themselves, but a card's statement may have them the other way round. */
      if (entry->flags & (KASSA_ROW_OUT | KASSA_ROW_IN))
        continue;
      if (has_conflict)
        entry->amount = signs[i] != 0 ? signs[i] * ABS (entry->amount) : entry->amount;
      else if (has_minus)
        entry->amount *= is_inverted ? -1 : 1;
      else if (signs[i] != 0)
        entry->amount *= signs[i];
      else if (*word == '\0' && (n_out == 0 || n_in == 0))
        entry->amount *= n_in > 0 ? -1 : 1;
      else if (kassa_csv_get_sign_by_type (self, entry) != 0)
        entry->amount *= kassa_csv_get_sign_by_type (self, entry);
      else if (self->options->unsigned_amounts != KASSA_UNSIGNED_OUT
               && kassa_csv_entry_has_words (self, entry, KASSA_WORDS_MONEY_IN))
        continue;
      else if (self->options->unsigned_amounts)
        entry->amount *= self->options->unsigned_amounts == KASSA_UNSIGNED_IN ? 1 : -1;
      else if (entry->amount != 0)
        return kassa_csv_ask (self, KASSA_QUESTION_UNSIGNED, error,
                              _ ("Line %u: “%s” does not say whether the money came in or went out"),
                              kassa_csv_get_line (self, entry->row), word);
    }
  self->signs_settled = TRUE;
  return TRUE;
}

static gboolean
read_one_column (KassaCsv *self, const Spelling *spellings, GError **error)
{
  const Spelling *spelling = &spellings[KASSA_COLUMN_AMOUNT];
  gboolean has_rules = FALSE;
  gboolean has_direction = self->columns[KASSA_COLUMN_DIRECTION] >= 0;
  /* Where only money in is marked, the rest went out. */
  gboolean plus_only = spelling->n_negative == 0 && spelling->n_positive > 0;
  gboolean unsigned_is_out =
      !has_direction && plus_only && self->options->unsigned_amounts != KASSA_UNSIGNED_IN;

  KASSA_CSV_FOREACH (entry, self->entries)
    {
      int sign;

      read_cell (self, entry, KASSA_COLUMN_AMOUNT, spellings, &entry->amount, &sign);
      if (entry->flags & (KASSA_ROW_OUT | KASSA_ROW_IN))
        entry->amount = entry->flags & KASSA_ROW_OUT ? -ABS (entry->amount) : ABS (entry->amount);
      else if (sign == 0 && unsigned_is_out)
        entry->amount *= -1;
      has_rules |= (entry->flags & (KASSA_ROW_OUT | KASSA_ROW_IN)) != 0;
    }
  self->signs_settled = plus_only || has_rules;
  self->unsigned_amounts = !has_direction && spelling->n_negative + spelling->n_positive == 0;
  return !has_direction || read_with_direction (self, spellings, error);
}

static KassaMilli
sum_fees (const KassaCsv *self, const KassaCsvEntry *entry, char mark)
{
  gboolean is_signed = self->profile && self->profile->fees == KASSA_FEES_SIGNED;
  KassaParsedAmount amount;
  KassaMilli sum = 0;

  for (int column = 0; self->columns[KASSA_COLUMN_FEE] >= 0 && column < self->n_columns; column++)
    if (self->roles[column] == KASSA_COLUMN_FEE
        && kassa_parsed_number_from_text (kassa_csv_table_get (&self->table, entry->row, column), &amount))
      {
        KassaMilli fee = resolve_amount (self, &amount, mark);

        sum += is_signed ? -fee : ABS (fee);
      }
  return sum;
}

/* By the profile, or else by its heading if the amounts are what the sender paid. -1 if there is none. */
static int
find_received_column (const KassaCsv *self, int extra_column, KassaWords heading)
{
  if (self->profile)
    return self->profile->extra_columns[extra_column];
  return self->signs_settled
                 && kassa_csv_title_has_words (self, self->columns[KASSA_COLUMN_AMOUNT],
                                               KASSA_WORDS_SOURCE_AMOUNT)
             ? kassa_csv_find_title (self, heading)
             : -1;
}

/* Where a row has both what was sent and what arrived, money in is the latter, and an exchange is both. */
static gboolean
read_received_amounts (KassaCsv *self, char mark, GError **error)
{
  int amount_column = find_received_column (self, KASSA_EXTRA_RECEIVED_AMOUNT, KASSA_WORDS_TARGET_AMOUNT),
      currency_column =
          find_received_column (self, KASSA_EXTRA_RECEIVED_CURRENCY, KASSA_WORDS_TARGET_CURRENCY);

  for (guint i = 0, n_rows = self->entries->len; amount_column >= 0 && currency_column >= 0 && i < n_rows;
       i++)
    {
      KassaCsvEntry *entry = kassa_csv_get_entry (self->entries, i), received = *entry;
      const char *cell = kassa_csv_table_get (&self->table, entry->row, amount_column);
      KassaParsedAmount amount;
      gboolean is_in =
          self->profile ? (entry->flags & KASSA_ROW_IN) != 0 : entry->amount > 0 && *cell != '\0';

      if (!is_in && !(entry->flags & KASSA_ROW_INTERNAL))
        continue;
      if (!kassa_parsed_amount_from_text (cell, &amount))
        return kassa_fail (error, KASSA_ERROR_INVALID, _ ("Line %u: “%s” is not an amount"),
                           kassa_csv_get_line (self, entry->row), cell);
      received.amount = ABS (kassa_parsed_amount_resolve (&amount, mark));
      received.currency =
          kassa_written_currency_parse (kassa_csv_table_get (&self->table, entry->row, currency_column));
      received.fee = 0;
      if (is_in)
        *entry = received;
      else
        {
          entry->amount = -ABS (entry->amount);
          entry->link = received.link = entry->row + 1;
          g_array_append_val (self->entries, received);
        }
    }
  return TRUE;
}

/* "$" alone names no currency, but beside "€" it is another one. */
static void
separate_dollars (KassaCsv *self)
{
  gboolean has_other = FALSE;

  KASSA_CSV_FOREACH (entry, self->entries)
    has_other = has_other
                || (entry->currency && strstr ("EUR GBP CHF", entry->currency->code)
                    && !strchr (kassa_csv_get (self, entry->row, KASSA_COLUMN_AMOUNT), '$'));
  KASSA_CSV_FOREACH (entry, self->entries)
    if (has_other && !entry->currency && strchr (kassa_csv_get (self, entry->row, KASSA_COLUMN_AMOUNT), '$'))
      entry->currency = kassa_currency_lookup ("USD", NULL);
}

gboolean
kassa_csv_read_amounts (KassaCsv *self, GError **error)
{
  Spelling spellings[KASSA_N_COLUMN_ROLES] = { 0 };

  for (guint i = 0; i < G_N_ELEMENTS (money_roles); i++)
    if (self->columns[money_roles[i]] >= 0
        && !analyze_column (self, money_roles[i], &spellings[money_roles[i]], error))
      return FALSE;
  /* Beside "Amount (EUR)", a currency column names what was paid abroad. */
  KASSA_CSV_FOREACH (entry, self->entries)
    if (!entry->currency)
      entry->currency =
          kassa_written_currency_parse (kassa_csv_get (self, entry->row, KASSA_COLUMN_CURRENCY));

  separate_dollars (self);
  self->decimal_mark = find_mark_of_file (self, spellings);
  for (guint i = 0; i < G_N_ELEMENTS (money_roles); i++)
    if (!settle_mark (self, money_roles[i], &spellings[money_roles[i]], error)
        || !check_precision (self, money_roles[i], &spellings[money_roles[i]], error))
      return FALSE;

  guint n_formatted = 0;
  for (guint i = 0; i < G_N_ELEMENTS (money_roles); i++)
    n_formatted += spellings[money_roles[i]].n_formatted;
  if (!kassa_csv_settle_unit (self, n_formatted > 0, error))
    return FALSE;

  KASSA_CSV_FOREACH (entry, self->entries)
    {
      entry->has_balance = read_cell (self, entry, KASSA_COLUMN_BALANCE, spellings, &entry->balance, NULL);
      entry->fee = sum_fees (self, entry, spellings[KASSA_COLUMN_FEE].mark);
    }
  if (!(self->columns[KASSA_COLUMN_AMOUNT] < 0 ? read_two_columns (self, spellings, error)
                                               : read_one_column (self, spellings, error)))
    return FALSE;
  if (self->columns[KASSA_COLUMN_FEE] >= 0)
    self->inferred_fees = kassa_csv_infer_fees (self);
  return read_received_amounts (self, spellings[KASSA_COLUMN_AMOUNT].mark, error);
}
