#include "formats/csv/kassa-csv-private.h"

#include <glib/gi18n.h>

/* Decides which entries the bank has booked. The running balance goes before a status word. */

#define MAX_UNCHANGED_ROWS 4
#define MAX_STATES 5

static gboolean
assign_flag (KassaCsv *self, GArray *rows, int column, const KassaCellCounts *counts)
{
  const char *title = kassa_csv_get_title (self, column);
  gboolean has_codes = counts->n_money == 0 && counts->n_dates == 0;

  if (has_codes && counts->n_distinct <= 2 && kassa_words_match_identifier (KASSA_WORDS_PENDING_FLAG, title))
    self->flag_reason = KASSA_SKIP_PENDING;
  else if (has_codes ? kassa_words_match_identifier (KASSA_WORDS_FAILURE_FLAG, title)
                     : kassa_words_match_identifier (KASSA_WORDS_FAILURE_DATE, title))
    self->flag_reason = KASSA_SKIP_CANCELLED;
  else if (self->flag_column < 0 && kassa_words_match_identifier (KASSA_WORDS_BOOKED_FLAG, title)
           && kassa_csv_count_cells_with_words (self, rows, column, KASSA_WORDS_TRUE) > 0)
    {
      self->flag_column = column;
      self->flag_reason = KASSA_SKIP_PENDING;
      self->is_flag_inverted = TRUE;
      return TRUE;
    }
  else
    return FALSE;
  self->flag_column = column;
  self->is_flag_inverted = FALSE;
  return TRUE;
}

/* Beside "Successful", any other word is a status too. */
static gboolean
holds_states (const KassaCsv *self, GArray *rows, int column, const KassaCellCounts *counts)
{
  if ((counts->n_unbooked > 0 || (self->roles[column] == KASSA_COLUMN_TEXT && counts->n_distinct == 1))
      && 2 * counts->n_states >= counts->n_distinct)
    return TRUE;
  return self->roles[column] == KASSA_COLUMN_NONE && counts->n_states > 0 && counts->n_distinct <= MAX_STATES
         && 2 * kassa_csv_count_cells_with_words (self, rows, column, KASSA_WORDS_COMPLETED) >= rows->len;
}

void
kassa_csv_find_status_columns (KassaCsv *self, GArray *rows)
{
  int status = self->columns[KASSA_COLUMN_STATUS], type = self->columns[KASSA_COLUMN_TYPE];

  self->has_unbooked_types =
      kassa_csv_count_cells_with_words (self, rows, type, KASSA_WORDS_TYPE_DECLINED) > 0
      || (status < 0 && kassa_csv_count_cells_with_words (self, rows, type, KASSA_WORDS_TYPE_HOLD) > 0);
  /* A column such as "Info" holds states only if a word says so. */
  if (status >= 0 && kassa_csv_count_cells (self, rows, status).n_states == 0
      && g_ascii_strcasecmp (kassa_csv_get_title (self, status), "info") == 0)
    kassa_csv_unassign (self, KASSA_COLUMN_STATUS);
  for (int column = 0; column < self->n_columns; column++)
    {
      if (self->roles[column] != KASSA_COLUMN_NONE && self->roles[column] != KASSA_COLUMN_TYPE
          && (self->roles[column] != KASSA_COLUMN_TEXT || column == self->columns[KASSA_COLUMN_TEXT]))
        continue;

      KassaCellCounts counts = kassa_csv_count_cells (self, rows, column);

      if (!assign_flag (self, rows, column, &counts) && self->columns[KASSA_COLUMN_STATUS] < 0
          && holds_states (self, rows, column, &counts))
        kassa_csv_assign (self, column, KASSA_COLUMN_STATUS);
    }
}

typedef gboolean (*EntryFilter) (const KassaCsvEntry *entry);

static gboolean
is_booked (const KassaCsvEntry *entry)
{
  return entry->state == KASSA_STATE_BOOKED;
}

static gboolean
is_any (const KassaCsvEntry *entry)
{
  return TRUE;
}

static gboolean
has_balance (const KassaCsvEntry *entry)
{
  return entry->has_balance;
}

static gboolean
is_not_pending (const KassaCsvEntry *entry)
{
  return entry->state != KASSA_STATE_PENDING;
}

static void
mark_not_booked (KassaCsv *self, KassaCsvEntry *entry)
{
  kassa_csv_skip_row (self, entry->row,
                      entry->state == KASSA_STATE_UNKNOWN ? KASSA_SKIP_UNKNOWN_STATE : KASSA_SKIP_PENDING);
  entry->state = KASSA_STATE_NOT_BOOKED;
}

/* Finds which of the entries after `start` and up to `end` explain the step between their balances. The
 * status words of those that do are added to `booked_words`. */
static void
explain_step (KassaCsv *self, KassaCsvEntry *start, KassaCsvEntry *end, KassaBalanceReading reading,
              GHashTable *booked_words)
{
  static const EntryFilter filters[] = { is_booked, is_any, has_balance, is_not_pending };

  for (guint i = 0; i < G_N_ELEMENTS (filters); i++)
    {
      guint64 balance = kassa_csv_entry_get_balance_after (start, reading);

      for (const KassaCsvEntry *entry = start + 1; entry <= end; entry++)
        balance += entry == end || filters[i](entry) ? kassa_csv_entry_get_amount (entry, reading) : 0;
      if (balance != (guint64) kassa_csv_entry_get_balance_after (end, reading))
        continue;
      for (KassaCsvEntry *entry = start + 1; entry <= end; entry++)
        if (entry != end && !filters[i](entry))
          mark_not_booked (self, entry);
        else if (entry->state != KASSA_STATE_BOOKED)
          {
            g_hash_table_add (booked_words, (char *) kassa_csv_get_status (self, entry));
            entry->state = KASSA_STATE_BOOKED;
          }
      return;
    }
}

/* Whether the entry at `index` is one of those to be tried for removal. */
typedef gboolean (*IndexFilter) (GArray *entries, guint index);

static gboolean
has_zero_balance (GArray *entries, guint index)
{
  return kassa_csv_get_entry (entries, index)->has_balance
         && kassa_csv_get_entry (entries, index)->balance == 0;
}

/* The row that last changed the balance must explain that change alone. Otherwise the balance could be that
 * at the end of the day. A row out of date order can have an equal balance by chance. */
static gboolean
has_unchanged_balance (GArray *entries, guint index)
{
  const KassaCsvEntry *entry = kassa_csv_get_entry (entries, index), *changing = entry;

  if (entry->amount == 0 || entry->state != KASSA_STATE_BOOKED || !entry->has_balance)
    return FALSE;
  for (; index > 0 && entry - changing < MAX_UNCHANGED_ROWS && changing[-1].has_balance
         && changing[-1].balance == entry->balance;
       index--)
    changing--;
  return changing != entry && changing->date <= entry->date && index > 0 && changing[-1].has_balance
         && changing->amount != 0 && ABS (changing->balance - changing[-1].balance) == ABS (changing->amount);
}

/* Removes the entries that `filter` selects, if that explains most of the running balance's mismatches. */
static void
remove_if_balance_fits (KassaCsv *self, GArray *entries, IndexFilter filter, KassaSkip reason)
{
  g_autoptr (GArray) others = g_array_new (FALSE, FALSE, sizeof (KassaCsvEntry));
  guint64 sum = 0;

  for (guint i = 0; i < entries->len; i++)
    if (filter (entries, i))
      sum += kassa_csv_get_entry (entries, i)->amount;
    else
      g_array_append_vals (others, kassa_csv_get_entry (entries, i), 1);
  /* Rows that cancel each other fit the other balances either way. */
  if (sum == 0)
    return;

  KassaBalanceFit fit = kassa_csv_order_entries (others);
  guint n_removed = entries->len - others->len;
  if (3 * (fit.n_steps - fit.n_fits) > n_removed || fit.n_fits < n_removed)
    return;
  for (guint i = 0; i < entries->len; i++)
    if (filter (entries, i))
      kassa_csv_skip_row (self, kassa_csv_get_entry (entries, i)->row, reason);
  g_array_append_vals (g_array_set_size (entries, 0), others->data, others->len);
}

void
kassa_csv_remove_holds (KassaCsv *self, GArray *entries)
{
  if (self->columns[KASSA_COLUMN_BALANCE] < 0 || !kassa_csv_order_entries (entries).mismatch)
    return;
  remove_if_balance_fits (self, entries, has_zero_balance, KASSA_SKIP_PENDING);
  if (kassa_csv_is_inferred (self))
    remove_if_balance_fits (self, entries, has_unchanged_balance, KASSA_SKIP_MEMO);
}

/* A wallet's deposit for one payment stays pending, but brings the balance back to 0 at once. */
static gboolean
funds_payment (const KassaCsvEntry *deposit, const KassaCsvEntry *payment)
{
  return payment && payment->date == deposit->date && deposit->amount > 0 && deposit->balance == 0
         && payment->balance == -deposit->amount;
}

static void
apply_balances (KassaCsv *self, GArray *entries, KassaBalanceReading reading)
{
  g_autoptr (GHashTable) booked_words = g_hash_table_new (g_str_hash, g_str_equal);
  KassaCsvEntry *last = NULL;
  guint n_with_balance = 0, n_without = 0;
  gboolean has_several_per_day = FALSE;

  KASSA_CSV_FOREACH (entry, entries)
    if (entry->has_balance && (entry->state != KASSA_STATE_PENDING || funds_payment (entry, last)))
      {
        /* A row that repeats the balance before it has moved no money. */
        if (last && entry->state == KASSA_STATE_UNKNOWN && entry->amount != 0
            && entry->balance == last->balance && entry == last + 1)
          {
            mark_not_booked (self, entry);
            continue;
          }
        has_several_per_day |= last && last->date == entry->date;
        if (last)
          explain_step (self, last, entry, reading, booked_words);
        last = entry;
      }
  KASSA_CSV_FOREACH (entry, entries)
    {
      if (entry->has_balance && entry->state != KASSA_STATE_NOT_BOOKED
          && g_hash_table_contains (booked_words, kassa_csv_get_status (self, entry)))
        entry->state = KASSA_STATE_BOOKED;
      n_with_balance += is_booked (entry) && entry->has_balance;
      n_without += is_booked (entry) && !entry->has_balance && last && entry < last;
    }
  KASSA_CSV_FOREACH (entry, entries)
    if (last && entry > last && is_booked (entry)
        && kassa_csv_entry_has_words (self, entry, KASSA_WORDS_PENDING_PREFIX))
      mark_not_booked (self, entry);
  if (n_with_balance < 2 || n_without > 0 || self->is_own_sheet)
    return;
  /* This bank gives each booked row a balance. */
  KASSA_CSV_FOREACH (entry, entries)
    if (!entry->has_balance
        && (entry->state == KASSA_STATE_UNKNOWN
            || (is_booked (entry) && (entry->date > last->date || has_several_per_day)
                && !(entry->flags & KASSA_ROW_BOOKED) && *kassa_csv_get_status (self, entry) == '\0')))
      mark_not_booked (self, entry);
}

/* In an unknown language, the word that most rows have means that they are booked. */
static void
accept_usual_status (KassaCsv *self, GArray *entries)
{
  const char *usual = NULL;
  guint n_leading = 0, n_usual = 0;

  KASSA_CSV_FOREACH (entry, entries)
    {
      if (n_leading == 0)
        usual = kassa_csv_get_status (self, entry);
      n_leading += g_str_equal (usual, kassa_csv_get_status (self, entry)) ? 1 : -1;
      if (is_booked (entry) && *kassa_csv_get_status (self, entry) != '\0')
        return;
    }
  KASSA_CSV_FOREACH (entry, entries)
    n_usual += g_str_equal (usual, kassa_csv_get_status (self, entry));
  if (usual
      && (kassa_words_match (KASSA_WORDS_PENDING_PREFIX, usual)
          || kassa_words_match (KASSA_WORDS_TYPE_DECLINED, usual)
          || kassa_words_match (KASSA_WORDS_REVERSAL, usual)))
    return;
  KASSA_CSV_FOREACH (entry, entries)
    if (2 * n_usual > entries->len && !entry->is_sum && entry->state == KASSA_STATE_UNKNOWN
        && g_str_equal (usual, kassa_csv_get_status (self, entry)))
      entry->state = KASSA_STATE_BOOKED;
}

gboolean
kassa_csv_settle_states (KassaCsv *self, GArray *entries, KassaBalanceReading reading, GError **error)
{
  KassaUnknownStates answer = self->options->unknown_states;
  guint n_kept = 0;

  if (self->columns[KASSA_COLUMN_STATUS] >= 0)
    accept_usual_status (self, entries);
  KASSA_CSV_FOREACH (entry, entries)
    if (entry->doubtful_cell && is_booked (entry))
      entry->state = KASSA_STATE_UNKNOWN;
  if (self->columns[KASSA_COLUMN_BALANCE] >= 0)
    apply_balances (self, entries, reading);
  KASSA_CSV_FOREACH (entry, entries)
    {
      if (entry->state == KASSA_STATE_UNKNOWN)
        self->report->relevant_questions |= 1u << KASSA_QUESTION_UNKNOWN_STATES;
      if (entry->state == KASSA_STATE_UNKNOWN && answer == KASSA_UNKNOWN_STATES_ASK && entry->is_sum)
        return kassa_csv_ask (self, KASSA_QUESTION_UNKNOWN_STATES, error,
                              _ ("Line %u may be a total or a balance rather than a booking"),
                              kassa_csv_get_line (self, entry->row));
      if (entry->state == KASSA_STATE_UNKNOWN && answer == KASSA_UNKNOWN_STATES_ASK && entry->fallback_date)
        return kassa_csv_ask (self, KASSA_QUESTION_UNKNOWN_STATES, error,
                              _ ("Line %u has a balance but no booking date, so it may be pending"),
                              kassa_csv_get_line (self, entry->row));
      if (entry->state == KASSA_STATE_UNKNOWN && answer == KASSA_UNKNOWN_STATES_ASK && entry->doubtful_cell)
        return kassa_csv_ask (self, KASSA_QUESTION_UNKNOWN_STATES, error,
                              _ ("Line %u has “%s”, so it may not have changed this account’s balance"),
                              kassa_csv_get_line (self, entry->row), entry->doubtful_cell);
      if (entry->state == KASSA_STATE_UNKNOWN && answer == KASSA_UNKNOWN_STATES_ASK)
        return kassa_csv_ask (self, KASSA_QUESTION_UNKNOWN_STATES, error,
                              _ ("Line %u: the status “%s” does not say whether the bank has booked the row"),
                              kassa_csv_get_line (self, entry->row), kassa_csv_get_status (self, entry));
      if (entry->state == KASSA_STATE_UNKNOWN && answer == KASSA_UNKNOWN_STATES_BOOK)
        entry->state = KASSA_STATE_BOOKED;
      else if (entry->state == KASSA_STATE_PENDING
               || (entry->state == KASSA_STATE_UNKNOWN && answer == KASSA_UNKNOWN_STATES_SKIP))
        mark_not_booked (self, entry);
      if (entry->state != KASSA_STATE_NOT_BOOKED)
        *kassa_csv_get_entry (entries, n_kept++) = *entry;
    }
  g_array_set_size (entries, n_kept);
  return TRUE;
}
