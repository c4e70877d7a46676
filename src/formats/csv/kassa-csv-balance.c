#include "formats/csv/kassa-csv-private.h"

#include <glib/gi18n.h>

/* Checks the amounts against the running balance, and derives missing signs from it. */

#define MIN_STEPS_TO_ASK 3

static void
reverse_entries (GArray *entries, guint start, guint end)
{
  for (; start + 1 < end; start++, end--)
    {
      KassaCsvEntry first = *kassa_csv_get_entry (entries, start);

      *kassa_csv_get_entry (entries, start) = *kassa_csv_get_entry (entries, end - 1);
      *kassa_csv_get_entry (entries, end - 1) = first;
    }
}

static void
reverse_each_day (GArray *entries)
{
  for (guint start = 0, end = 1; end <= entries->len; end++)
    if (end == entries->len
        || kassa_csv_get_entry (entries, end)->date != kassa_csv_get_entry (entries, start)->date)
      {
        reverse_entries (entries, start, end);
        start = end;
      }
}

static void
put_oldest_first (GArray *entries)
{
  int trend = 0;

  for (guint i = 1; i < entries->len; i++)
    trend +=
        CLAMP (kassa_csv_get_entry (entries, i)->date - kassa_csv_get_entry (entries, i - 1)->date, -1, 1);
  if (trend < 0)
    reverse_entries (entries, 0, entries->len);
}

KassaMilli
kassa_csv_entry_get_amount (const KassaCsvEntry *entry, KassaBalanceReading reading)
{
  return entry->amount - (reading.fees ? entry->fee : 0);
}

KassaMilli
kassa_csv_entry_get_balance_after (const KassaCsvEntry *entry, KassaBalanceReading reading)
{
  return (reading.owed ? -entry->balance : entry->balance)
         + (reading.before ? kassa_csv_entry_get_amount (entry, reading) : 0);
}

/* `reached` is the balance after the last entry. The sums are unsigned, so that absurd ones wrap and
 * mismatch.
 */
static KassaBalanceFit
score_reading (GArray *entries, KassaBalanceReading reading, KassaMilli *reached)
{
  KassaBalanceFit fit = { reading };
  gboolean started = FALSE;
  guint64 balance = 0;

  KASSA_CSV_FOREACH (entry, entries)
    {
      balance += kassa_csv_entry_get_amount (entry, reading);
      if (!entry->has_balance)
        continue;
      fit.n_steps += started;
      if (started && balance == (guint64) kassa_csv_entry_get_balance_after (entry, reading))
        fit.n_fits++;
      else if (started && !fit.mismatch)
        fit.mismatch = entry;
      balance = kassa_csv_entry_get_balance_after (entry, reading);
      started = TRUE;
    }
  if (reached)
    *reached = balance;
  return fit;
}

static KassaBalanceFit
find_best_reading (GArray *entries, gboolean plain_only)
{
  static const KassaBalanceReading readings[] = { { .fees = TRUE }, { .before = TRUE }, { .owed = TRUE } };
  KassaBalanceFit best = score_reading (entries, (KassaBalanceReading){ 0 }, NULL);

  for (guint i = 0; i < (plain_only ? 1 : G_N_ELEMENTS (readings)); i++)
    {
      KassaBalanceFit fit = score_reading (entries, readings[i], NULL);

      if (fit.n_fits > best.n_fits && (fit.reading.fees || 2 * fit.n_fits > fit.n_steps))
        best = fit;
    }
  return best;
}

/* Some banks list the days in one order and a day's lines in the other. */
KassaBalanceFit
kassa_csv_order_entries (GArray *entries)
{
  put_oldest_first (entries);

  /* Within one day, read backwards, a plain balance would pass for an odd one. */
  gboolean one_day =
      entries->len > 0
      && kassa_csv_get_entry (entries, 0)->date == kassa_csv_get_entry (entries, entries->len - 1)->date;
  guint n_fits = find_best_reading (entries, one_day).n_fits;

  reverse_each_day (entries);
  if (find_best_reading (entries, one_day).n_fits <= n_fits)
    reverse_each_day (entries);
  return find_best_reading (entries, FALSE);
}

/* A constant is a placeholder. */
static gboolean
has_varying_balance (GArray *entries)
{
  const KassaCsvEntry *first = NULL;

  KASSA_CSV_FOREACH (entry, entries)
    if (entry->has_balance && !first)
      first = entry;
    else if (entry->has_balance && entry->balance != first->balance)
      return TRUE;
  return FALSE;
}

/* A balance that is the same on several days is the statement's closing balance or, if it is 0, a
 * placeholder. */
static void
remove_constant_balances (GArray *entries)
{
  put_oldest_first (entries);
  KASSA_CSV_FOREACH (entry, entries)
    entry->has_balance &= entry->balance != 0 && entry == kassa_csv_get_entry (entries, entries->len - 1);
}

static gboolean
has_constant_balance (GArray *entries)
{
  KASSA_CSV_FOREACH (entry, entries)
    if (!entry->has_balance || entry->state != KASSA_STATE_BOOKED || entry->doubtful_cell)
      return FALSE;
  return entries->len > 1 && !has_varying_balance (entries)
         && kassa_csv_get_entry (entries, 0)->date != kassa_csv_get_entry (entries, entries->len - 1)->date;
}

void
kassa_csv_remove_repeated_balances (KassaCsv *self, GArray *entries)
{
  guint n_repeated = 0;

  if (!self->profile && has_constant_balance (entries))
    remove_constant_balances (entries);
  for (guint i = 1; i < entries->len && self->columns[KASSA_COLUMN_BALANCE] >= 0; i++)
    {
      const KassaCsvEntry *entry = kassa_csv_get_entry (entries, i);

      if (entry->date != entry[-1].date || !entry->has_balance || !entry[-1].has_balance)
        continue;
      if (entry->balance != entry[-1].balance)
        return;
      n_repeated++;
    }
  if (n_repeated == 0)
    return;

  g_autoptr (GArray) copy = g_array_copy (entries);

  put_oldest_first (copy);
  for (guint i = 1; i < copy->len; i++)
    {
      KassaCsvEntry *entry = kassa_csv_get_entry (copy, i);

      entry[-1].has_balance &= entry[-1].date != entry->date || !entry->has_balance;
    }

  KassaBalanceFit fit = find_best_reading (copy, FALSE);

  if (fit.n_fits > 0 && !fit.mismatch)
    g_array_append_vals (g_array_set_size (entries, 0), copy->data, copy->len);
}

static int
compare_days (gconstpointer a, gconstpointer b)
{
  return ((const KassaCsvEntry *) a)->date - ((const KassaCsvEntry *) b)->date;
}

/* A person's answer goes first, then the running balance where it tells the two apart, then the profile. */
static gboolean
settle_fees (KassaCsv *self, GArray *entries, KassaBalanceFit *fit, GError **error)
{
  KassaBalanceReading other = fit->reading;
  const KassaCsvEntry *first = NULL;

  KASSA_CSV_FOREACH (entry, entries)
    if (!first && entry->fee != 0)
      first = entry;
  if (!first)
    return TRUE;
  self->report->relevant_questions |= 1u << KASSA_QUESTION_FEES;
  other.fees = !other.fees;
  if (!self->options->fees && score_reading (entries, other, NULL).n_fits < fit->n_fits)
    return TRUE;

  KassaFees fees = self->options->fees ? self->options->fees
                   : self->profile     ? self->profile->fees
                                       : self->inferred_fees;
  other.fees = fees != KASSA_FEES_INCLUDED;
  *fit = score_reading (entries, other, NULL);
  return fees
         || kassa_csv_ask (self, KASSA_QUESTION_FEES, error,
                           _ ("Line %u has a fee, which could be part of its amount or charged on top"),
                           kassa_csv_get_line (self, first->row));
}

/* The available credit moves with the amounts, but is not what the account has. A column that is only named
 * "Available" may be either, as may a card's "Available balance". */
static gboolean
may_be_available_credit (KassaCsv *self, const KassaStatementAccount *account)
{
  const KassaBookEvidence *book = &self->options->evidence;
  int column = self->columns[KASSA_COLUMN_BALANCE];

  if (kassa_csv_title_has_words (self, column, KASSA_WORDS_CREDIT_LIMIT))
    return TRUE;
  if (!kassa_csv_is_inferred (self) || !kassa_csv_title_has_words (self, column, KASSA_WORDS_AVAILABLE)
      || (kassa_csv_title_has_words (self, column, KASSA_WORDS_BALANCE) && account->kind != KASSA_ACCOUNT_CARD
          && !(book->has_account && book->account_kind == KASSA_ACCOUNT_CARD)))
    return FALSE;
  kassa_warn (self->statement->warnings,
              _ ("The column “%s” may include a credit limit, so it was not used as the account’s balance"),
              kassa_csv_get_title (self, column));
  return TRUE;
}

gboolean
kassa_csv_follow_balance (KassaCsv *self, GArray *entries, KassaStatementAccount *account, GError **error)
{
  KassaBalanceFit fit = find_best_reading (entries, FALSE);

  if (!settle_fees (self, entries, &fit, error))
    return FALSE;
  if (fit.n_fits > 0 && !fit.mismatch)
    self->n_verified += entries->len;
  /* A few mismatches are rows that were left out. If most steps mismatch, the reading is wrong. */
  if (fit.mismatch && fit.n_steps >= MIN_STEPS_TO_ASK && 3 * fit.n_fits < fit.n_steps
      && kassa_csv_is_inferred (self) && has_varying_balance (entries))
    return kassa_csv_ask (
        self, KASSA_QUESTION_COLUMNS, error,
        _ ("Line %u: the balances contradict the amounts, so a column may have been misread"),
        kassa_csv_get_line (self, fit.mismatch->row));
  if (fit.mismatch)
    {
      kassa_warn (self->statement->warnings,
                  _ ("The balances do not add up at line %u; lines may be missing from the file"),
                  kassa_csv_get_line (self, fit.mismatch->row));
      /* The order of the file is then no guide to the latest balance. */
      g_array_sort (entries, compare_days);
    }

  KassaStatementBalance closing = { 0 };
  /* A single row fits every reading. */
  fit.reading.before |= self->profile && self->profile->has_balance_before && fit.n_steps == 0;
  fit.reading.owed |=
      !self->profile && entries->len == 1 && account->kind == KASSA_ACCOUNT_CARD
      && self->columns[KASSA_COLUMN_OUT] >= 0 && kassa_csv_get_entry (entries, 0)->balance > 0
      && kassa_csv_title_has_words (self, self->columns[KASSA_COLUMN_BALANCE], KASSA_WORDS_ENGLISH_BALANCE);
  score_reading (entries, fit.reading, &closing.amount);
  KASSA_CSV_FOREACH (entry, entries)
    {
      closing.known |= entry->has_balance;
      entry->amount = kassa_csv_entry_get_amount (entry, fit.reading);
      entry->fee *= fit.reading.fees;
    }
  if (closing.known && !may_be_available_credit (self, account))
    account->closing = closing;
  return TRUE;
}

gboolean
kassa_csv_steps_match_amounts (GArray *entries)
{
  for (guint i = 1; i < entries->len; i++)
    if (!kassa_csv_get_entry (entries, i)->has_balance || !kassa_csv_get_entry (entries, i - 1)->has_balance
        || ABS (kassa_csv_get_entry (entries, i)->balance - kassa_csv_get_entry (entries, i - 1)->balance)
               != kassa_csv_get_entry (entries, i)->amount)
      return FALSE;
  return entries->len > 1;
}

/* The sign that the other entries have if they share the first one's value in `column`. 0 unless the column
 * has two values, one for each sign. */
static int
get_sign_by_flag (const KassaCsv *self, GArray *entries, int column)
{
  const char *flags[2] = { "", "" };
  guint counts[2] = { 0 };

  for (guint i = 1; i < entries->len; i++)
    {
      const KassaCsvEntry *entry = kassa_csv_get_entry (entries, i);
      const char *flag = kassa_csv_table_get (&self->table, entry->row, column);
      gboolean is_in = entry->amount > 0;

      if (counts[is_in]++ > 0 && !g_str_equal (flags[is_in], flag))
        return 0;
      flags[is_in] = flag;
    }

  const char *first = kassa_csv_table_get (&self->table, kassa_csv_get_entry (entries, 0)->row, column);
  return counts[0] > 0 && counts[1] > 0 ? g_str_equal (first, flags[1]) - g_str_equal (first, flags[0]) : 0;
}

static int
infer_first_sign (const KassaCsv *self, GArray *entries)
{
  int sign = kassa_csv_get_sign_by_type (self, kassa_csv_get_entry (entries, 0));

  for (int column = 0; sign == 0 && entries->len > MIN_STEPS_TO_ASK && column < self->n_columns; column++)
    if (self->roles[column] == KASSA_COLUMN_NONE || self->is_type[column]
        || self->roles[column] == KASSA_COLUMN_TEXT)
      sign = get_sign_by_flag (self, entries, column);
  return sign;
}

/* Whether the amounts may be one of two columns for money out and in, of which the other is empty. */
static gboolean
has_empty_neighbor (const KassaCsv *self, GArray *entries)
{
  int amount = self->columns[KASSA_COLUMN_AMOUNT], neighbor = amount + 1;

  KASSA_CSV_FOREACH (entry, entries)
    if (*kassa_csv_table_get (&self->table, entry->row, neighbor) != '\0')
      return FALSE;
  return self->header < 0 && neighbor < self->columns[KASSA_COLUMN_BALANCE];
}

gboolean
kassa_csv_take_signs_from_balance (KassaCsv *self, GArray *entries, const KassaStatementAccount *account,
                                   GError **error)
{
  KassaCsvEntry *first = kassa_csv_get_entry (entries, 0);
  guint n_out = 0;

  for (guint i = 1; i < entries->len; i++)
    {
      kassa_csv_get_entry (entries, i)->amount =
          kassa_csv_get_entry (entries, i)->balance - kassa_csv_get_entry (entries, i - 1)->balance;
      n_out += kassa_csv_get_entry (entries, i)->amount < 0;
    }
  if (self->options->unsigned_amounts)
    first->amount *= self->options->unsigned_amounts == KASSA_UNSIGNED_IN ? 1 : -1;
  else if (account->opening.known && ABS (first->balance - account->opening.amount) == first->amount)
    first->amount = first->balance - account->opening.amount;
  else if (infer_first_sign (self, entries) != 0)
    first->amount *= infer_first_sign (self, entries);
  else if (n_out + 1 == entries->len && has_empty_neighbor (self, entries))
    first->amount *= -1;
  else if (n_out > 0 && first->amount != 0 && first->amount != first->balance)
    return kassa_csv_ask (
        self, KASSA_QUESTION_UNSIGNED, error,
        _ ("Line %u: the amount has no sign, and no earlier balance tells whether the money came in or went out"),
        kassa_csv_get_line (self, first->row));
  return TRUE;
}
