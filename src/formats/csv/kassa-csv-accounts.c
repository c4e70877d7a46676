#include "formats/csv/kassa-csv-private.h"

/* Tells the accounts of one table apart, and links what moves between them. */

#define MAX_GUESSED_ACCOUNTS 20
#define MAX_GUESSED_COLUMNS 30
#define MAX_LEG_DISTANCE 8
#define MIN_COUNTERPARTIES 3

/* A number that changes with most rows is the other party's, and "Expenses:Food" is a category. */
static void
remove_foreign_accounts (KassaCsv *self, GArray *rows)
{
  int column = self->columns[KASSA_COLUMN_ACCOUNT];
  KassaCellCounts counts = kassa_csv_count_cells (self, rows, column);

  if (counts.n_distinct < 2)
    return;
  if (2 * kassa_csv_count_cells_with_words (self, rows, column, KASSA_WORDS_LEDGER_CATEGORY) > rows->len)
    {
      kassa_csv_unassign (self, KASSA_COLUMN_ACCOUNT);
      kassa_csv_assign (self, column, KASSA_COLUMN_CATEGORY);
    }
  else if (counts.n_ibans == counts.n_filled && counts.n_distinct >= MIN_COUNTERPARTIES
           && 2 * counts.n_distinct > rows->len && kassa_csv_read_heading (self, column).rank < 3)
    kassa_csv_unassign (self, KASSA_COLUMN_ACCOUNT);
}

/* A number before the date and the payee is the holder's own. So is a masked one, or a name such as
 * "Savings". */
static gboolean
holds_own_accounts (const KassaCsv *self, GArray *rows, int column)
{
  int payee = self->columns[KASSA_COLUMN_PAYEE];

  if (!kassa_csv_title_has_words (self, column, KASSA_WORDS_ACCOUNT)
      && kassa_csv_read_heading (self, column).role != KASSA_COLUMN_ACCOUNT)
    return FALSE;

  KassaCellCounts counts = kassa_csv_count_cells (self, rows, column);

  if (counts.n_filled < rows->len || counts.n_distinct > MAX_GUESSED_ACCOUNTS)
    return FALSE;
  if (kassa_csv_read_heading (self, column).role == KASSA_COLUMN_ACCOUNT
      && column < self->columns[KASSA_COLUMN_DATE] && (payee < 0 || column < payee))
    return TRUE;
  return counts.n_distinct > 1 && !kassa_csv_title_has_words (self, column, KASSA_WORDS_COUNTERPARTY)
         && !kassa_csv_title_has_words (self, column, KASSA_WORDS_DESTINATION)
         && !kassa_csv_title_has_words (self, column, KASSA_WORDS_CARD_OR_TYPE)
         && kassa_csv_count_cells_with_words (self, rows, column, KASSA_WORDS_OWN_ACCOUNT) == rows->len;
}

void
kassa_csv_find_account_column (KassaCsv *self, GArray *rows)
{
  for (int column = 0; self->columns[KASSA_COLUMN_ACCOUNT] < 0 && column < self->n_columns; column++)
    if (self->roles[column] == KASSA_COLUMN_NONE && holds_own_accounts (self, rows, column))
      kassa_csv_assign (self, column, KASSA_COLUMN_ACCOUNT);
  remove_foreign_accounts (self, rows);
}

char *
kassa_csv_dup_section_key (const KassaCsv *self, const KassaCsvEntry *entry)
{
  if (!entry->section_row)
    return g_strdup ("");

  char *title = kassa_csv_table_join (&self->table, entry->section_row - 1);
  g_autoptr (GRegex) number = g_regex_new ("(\\b[A-Z]{2})?[0-9]{2}[0-9A-Z -]*[0-9]{2}\\b", 0, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  if (!g_regex_match (number, title, 0, &match))
    return title;

  char *key = g_match_info_fetch (match, 0);
  g_free (title);
  return key;
}

static GPtrArray *
group_by_column (KassaCsv *self, int column)
{
  GPtrArray *groups = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  g_autoptr (GHashTable) by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  const KassaCurrency *usual = NULL;
  g_autofree char *section = g_strdup ("");
  guint section_row = 0;

  KASSA_CSV_FOREACH (entry, self->entries)
    if (!usual)
      usual = entry->currency;
  KASSA_CSV_FOREACH (entry, self->entries)
    {
      if (!entry->currency)
        entry->currency = usual;

      if (entry->section_row != section_row && column < 0)
        {
          g_free (section);
          section = kassa_csv_dup_section_key (self, entry);
          section_row = entry->section_row;
        }

      g_autofree char *key = g_strconcat (entry->currency ? entry->currency->code : "", section,
                                          kassa_csv_table_get (&self->table, entry->row, column), NULL);
      GArray *group = g_hash_table_lookup (by_key, key);
      if (!group)
        {
          group = g_array_new (FALSE, FALSE, sizeof (KassaCsvEntry));
          g_ptr_array_add (groups, group);
          g_hash_table_insert (by_key, g_steal_pointer (&key), group);
        }
      g_array_append_val (group, *entry);
    }
  if (groups->len == 0)
    g_ptr_array_add (groups, g_array_copy (self->entries));
  return groups;
}

/* Counts the steps of the running balances that fit and those that do not. */
static void
score_groups (GPtrArray *groups, guint *n_fits, guint *n_mismatches)
{
  *n_fits = *n_mismatches = 0;
  for (guint i = 0; i < groups->len; i++)
    {
      g_autoptr (GArray) entries = g_array_copy (groups->pdata[i]);
      KassaBalanceFit fit = kassa_csv_order_entries (entries);

      *n_fits += fit.n_fits;
      *n_mismatches += fit.n_steps - fit.n_fits;
    }
}

GPtrArray *
kassa_csv_group_entries (KassaCsv *self)
{
  g_autoptr (GPtrArray) groups = group_by_column (self, self->columns[KASSA_COLUMN_ACCOUNT]);
  guint n_fits, n_mismatches = 0;

  if (kassa_csv_is_inferred (self) && self->columns[KASSA_COLUMN_ACCOUNT] < 0
      && self->columns[KASSA_COLUMN_BALANCE] >= 0)
    score_groups (groups, &n_fits, &n_mismatches);
  /* If the running balance fits only when the rows are grouped by an unused column, that names their
   * accounts. */
  for (int column = 0; n_mismatches > 0 && column < MIN (self->n_columns, MAX_GUESSED_COLUMNS); column++)
    {
      if (self->roles[column] != KASSA_COLUMN_NONE
          || kassa_parsed_date_matches (
              kassa_csv_table_get (&self->table, kassa_csv_get_entry (self->entries, 0)->row, column)))
        continue;

      g_autoptr (GPtrArray) candidate = group_by_column (self, column);
      guint n_left = 1;

      if (candidate->len <= MAX_GUESSED_ACCOUNTS)
        score_groups (candidate, &n_fits, &n_left);
      if (n_left == 0 && 2 * n_fits >= self->entries->len)
        {
          kassa_csv_assign (self, column, KASSA_COLUMN_ACCOUNT);
          g_array_index (self->report->columns, KassaColumn, column).role = KASSA_COLUMN_ACCOUNT;
          return g_steal_pointer (&candidate);
        }
    }
  return g_steal_pointer (&groups);
}

static gboolean
are_legs (const KassaCsv *self, const KassaCsvEntry *a, const KassaCsvEntry *b)
{
  if (b->link || a->date != b->date || (a->amount < 0) == (b->amount < 0))
    return FALSE;
  if (a->currency != b->currency)
    return (kassa_csv_entry_has_words (self, a, KASSA_WORDS_EXCHANGE)
            && kassa_csv_entry_has_words (self, b, KASSA_WORDS_EXCHANGE))
           || (strchr (kassa_csv_get (self, a->row, KASSA_COLUMN_DATE), ':')
               && g_str_equal (kassa_csv_get (self, a->row, KASSA_COLUMN_DATE),
                               kassa_csv_get (self, b->row, KASSA_COLUMN_DATE)));
  return (a->amount == -b->amount
          && !g_str_equal (kassa_csv_get (self, a->row, KASSA_COLUMN_ACCOUNT),
                           kassa_csv_get (self, b->row, KASSA_COLUMN_ACCOUNT)));
}

/* By date cell, which may have a time of day, and then by row. */
static int
compare_legs (gconstpointer a, gconstpointer b, gpointer self)
{
  const KassaCsvEntry *first = a, *second = b;
  int order = strcmp (kassa_csv_get (self, first->row, KASSA_COLUMN_DATE),
                      kassa_csv_get (self, second->row, KASSA_COLUMN_DATE));

  return order ? order : (int) first->row - (int) second->row;
}

static gboolean
has_several_currencies (const KassaCsv *self)
{
  KASSA_CSV_FOREACH (entry, self->entries)
    if (entry->currency != kassa_csv_get_entry (self->entries, 0)->currency)
      return TRUE;
  return FALSE;
}

void
kassa_csv_link_legs (KassaCsv *self)
{
  g_autoptr (GPtrArray) legs = g_ptr_array_new ();
  gboolean uses_words = !self->profile && has_several_currencies (self);

  KASSA_CSV_FOREACH (entry, self->entries)
    if (!entry->link && entry->state == KASSA_STATE_BOOKED
        && (entry->flags & KASSA_ROW_INTERNAL
            || (uses_words && kassa_csv_entry_has_words (self, entry, KASSA_WORDS_EXCHANGE))))
      g_ptr_array_add (legs, entry);
  g_ptr_array_sort_values_with_data (legs, compare_legs, self);
  for (guint i = 0; i < legs->len; i++)
    for (guint j = i + 1; j < MIN (legs->len, i + MAX_LEG_DISTANCE); j++)
      {
        KassaCsvEntry *first = legs->pdata[i], *second = legs->pdata[j];

        if (!first->link && are_legs (self, first, second))
          first->link = second->link = first->row + 1;
      }
}
