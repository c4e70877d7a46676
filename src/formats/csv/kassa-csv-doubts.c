#include "formats/csv/kassa-csv-private.h"

/* Finds the rows of a wallet's table that may move no money although their status says that they are booked:
 * memos, authorizations, transfers in kind, refunded payments and payments from a linked card. A profile has
 * rules for those. */

#define MAX_DISTINCT_VALUES 40
/* Pending rows are the newest, so they are at one end. */
#define MAX_PENDING_ROWS 20

/* The column's distinct values, or NULL if they are too many for a column of codes. */
static GHashTable *
collect_values (const KassaCsv *self, int column)
{
  g_autoptr (GHashTable) values = g_hash_table_new (g_str_hash, g_str_equal);

  KASSA_CSV_FOREACH (entry, self->entries)
    {
      const char *cell = kassa_csv_table_get (&self->table, entry->row, column);

      if (*cell != '\0' && g_hash_table_add (values, (char *) cell)
          && g_hash_table_size (values) > MAX_DISTINCT_VALUES)
        return NULL;
    }
  return g_steal_pointer (&values);
}

/* The subset of `values` that has one of the words. */
static GHashTable *
filter_values (GHashTable *values, KassaWords words)
{
  GHashTable *matches = g_hash_table_new (g_str_hash, g_str_equal);
  GHashTableIter iter;

  g_hash_table_iter_init (&iter, values);
  for (gpointer value; g_hash_table_iter_next (&iter, &value, NULL);)
    if (kassa_words_match_identifier (words, value))
      g_hash_table_add (matches, value);
  return matches;
}

static guint
count_values (GHashTable *values, KassaWords words)
{
  g_autoptr (GHashTable) matches = filter_values (values, words);

  return g_hash_table_size (matches);
}

static gboolean
has_value_in (const KassaCsv *self, const KassaCsvEntry *entry, int column, GHashTable *values)
{
  return g_hash_table_size (values) > 0
         && g_hash_table_contains (values, kassa_csv_table_get (&self->table, entry->row, column));
}

/* "Memo" in a column that otherwise has only "Debit" and "Credit" is neither. */
static void
remove_memos (KassaCsv *self, int column, GHashTable *values)
{
  g_autoptr (GHashTable) memos = filter_values (values, KASSA_WORDS_MEMO);
  guint n_kept = 0;

  if (g_hash_table_size (memos) != 1 || g_hash_table_size (values) == 1
      || count_values (values, KASSA_WORDS_DEBIT) + count_values (values, KASSA_WORDS_CREDIT) + 1
             != g_hash_table_size (values))
    return;
  KASSA_CSV_FOREACH (entry, self->entries)
    if (has_value_in (self, entry, column, memos))
      kassa_csv_skip_row (self, entry->row, KASSA_SKIP_MEMO);
    else
      *kassa_csv_get_entry (self->entries, n_kept++) = *entry;
  g_array_set_size (self->entries, n_kept);
}

/* Some card issuers call every purchase an authorization, so only a minority of the rows is doubtful. */
static void
mark_doubtful_types (KassaCsv *self, int column, GHashTable *values)
{
  g_autoptr (GHashTable) types = filter_values (values, KASSA_WORDS_TYPE_DOUBTFUL);
  guint n_doubtful = 0;

  KASSA_CSV_FOREACH (entry, self->entries)
    n_doubtful += has_value_in (self, entry, column, types);
  KASSA_CSV_FOREACH (entry, self->entries)
    if (2 * n_doubtful <= self->entries->len && has_value_in (self, entry, column, types))
      entry->doubtful_cell = kassa_csv_table_get (&self->table, entry->row, column);
}

/* A column that names the wallet's own balance in some rows and a card or bank in others is the funding
 * source. A payment from that card leaves the balance as it is, but a payout to it does not. */
static void
mark_external_funding (KassaCsv *self, int column, GHashTable *values)
{
  g_autoptr (GHashTable) own = filter_values (values, KASSA_WORDS_WALLET_BALANCE);
  g_autoptr (GHashTable) external = filter_values (values, KASSA_WORDS_LINKED_ACCOUNT);
  gboolean is_funding_source = kassa_csv_title_has_words (self, column, KASSA_WORDS_FUNDING_SOURCE);

  if (g_hash_table_size (own) == 0 || kassa_csv_title_has_words (self, column, KASSA_WORDS_DESTINATION))
    return;
  KASSA_CSV_FOREACH (entry, self->entries)
    {
      const char *cell = kassa_csv_table_get (&self->table, entry->row, column);

      if (entry->amount < 0 && *cell != '\0' && !g_hash_table_contains (own, cell)
          && (is_funding_source || g_hash_table_contains (external, cell)))
        entry->doubtful_cell = cell;
    }
}

/* Marks the payments whose cell has one of `words` and that no row reverses. A refund or the release of a
 * hold may be a row of its own, or may not be listed. */
static void
mark_unreversed_payments (KassaCsv *self, int column, GHashTable *values, KassaWords words)
{
  g_autoptr (GHashTable) matches = filter_values (values, words);
  g_autoptr (GHashTable) amounts = g_hash_table_new (g_int64_hash, g_int64_equal);

  KASSA_CSV_FOREACH (entry, self->entries)
    if (g_hash_table_size (matches) > 0 && entry->amount > 0)
      g_hash_table_add (amounts, &entry->amount);
  KASSA_CSV_FOREACH (entry, self->entries)
    if (entry->amount < 0 && has_value_in (self, entry, column, matches)
        && !g_hash_table_contains (amounts, &(KassaMilli){ -entry->amount }))
      entry->doubtful_cell = kassa_csv_table_get (&self->table, entry->row, column);
}

/* The parts of a split may be rows of their own. */
static void
mark_split_parents (KassaCsv *self, int column, GHashTable *values)
{
  g_autoptr (GHashTable) parents = filter_values (values, KASSA_WORDS_SPLIT_PARENT);

  KASSA_CSV_FOREACH (entry, self->entries)
    if (has_value_in (self, entry, column, parents))
      entry->doubtful_cell = kassa_csv_table_get (&self->table, entry->row, column);
}

static void
mark_reservations (KassaCsv *self)
{
  for (guint i = 0; i < self->entries->len; i++)
    {
      KassaCsvEntry *entry = kassa_csv_get_entry (self->entries, i);
      const char *text = kassa_csv_get (self, entry->row, KASSA_COLUMN_TEXT);

      if ((i < MAX_PENDING_ROWS || self->entries->len - i <= MAX_PENDING_ROWS)
          && kassa_words_match (KASSA_WORDS_HOLD_SUFFIX, text))
        entry->doubtful_cell = text;
    }
}

/* Without a status column, a bank may say in a row's note that it has declined the payment. */
static void
mark_declined_notes (KassaCsv *self)
{
  KASSA_CSV_FOREACH (entry, self->entries)
    {
      const char *note = kassa_csv_get (self, entry->row, KASSA_COLUMN_NOTE);

      if (g_ascii_strncasecmp (note, "declined", strlen ("declined")) == 0)
        entry->doubtful_cell = note;
    }
}

void
kassa_csv_find_doubtful_rows (KassaCsv *self)
{
  if (self->profile)
    return;
  for (int column = 0; column < self->n_columns; column++)
    {
      KassaColumnRole role = self->roles[column];
      gboolean has_codes = role == KASSA_COLUMN_NONE || role == KASSA_COLUMN_STATUS || self->is_type[column]
                           || kassa_csv_title_has_words (self, column, KASSA_WORDS_FUNDING_SOURCE);
      g_autoptr (GHashTable) values = has_codes ? collect_values (self, column) : NULL;

      if (!values)
        continue;
      remove_memos (self, column, values);
      if (count_values (values, KASSA_WORDS_BATCH) > 0)
        mark_split_parents (self, column, values);
      if (role == KASSA_COLUMN_TYPE)
        {
          mark_doubtful_types (self, column, values);
          mark_unreversed_payments (self, column, values, KASSA_WORDS_HOLD);
        }
      if (role == KASSA_COLUMN_STATUS)
        mark_unreversed_payments (self, column, values, KASSA_WORDS_REFUNDED);
      if (role != KASSA_COLUMN_ACCOUNT)
        mark_external_funding (self, column, values);
    }
  mark_reservations (self);
  if (self->columns[KASSA_COLUMN_NOTE] >= 0 && self->columns[KASSA_COLUMN_STATUS] < 0)
    mark_declined_notes (self);
}
