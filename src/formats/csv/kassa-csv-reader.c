#include "formats/csv/kassa-csv-reader.h"

#include "formats/csv/kassa-csv-private.h"

#include <glib/gi18n.h>

#define SAMPLE_BYTES (64 * 1024)
#define SAMPLE_ROWS 200
#define MIN_NUMBER_DIGITS 6

/* The separator that yields the most rows like a header or a booking; 0 if none yields any. */
static char
find_separator (const char *text)
{
  gsize length = strnlen (text, SAMPLE_BYTES);
  guint best_rating = 0;
  char best = 0;

  while ((text[length] & 0xc0) == 0x80)
    length--;
  for (const char *separator = ";\t,|"; *separator != '\0'; separator++)
    {
      g_autofree char *sample = g_strndup (text, length);
      g_auto (KassaCsvTable) table = { 0 };
      guint rating = 0;

      /* The sample may end within a quote. */
      kassa_csv_table_init (&table, sample, *separator, NULL);
      for (guint row = 0; row < MIN (table.rows->len, SAMPLE_ROWS); row++)
        if (kassa_csv_table_get_row (&table, row)->n_cells > 1)
          rating += kassa_csv_row_is_dated_amount (&table, row) ? 1 : kassa_csv_rate_header (&table, row);
      if (rating > best_rating)
        {
          best = *separator;
          best_rating = rating;
        }
    }
  return best;
}

/* A spreadsheet program that expects another separator saves each line as one quoted cell. Returns the lines
 * of the first `length` bytes without those quotes, or NULL if `text` is not such a file. */
static char *
unquote_lines (const char *text, gsize length)
{
  if (!strchr (text, '"'))
    return NULL;

  g_autofree char *copy = g_utf8_make_valid (text, length);
  g_auto (KassaCsvTable) table = { 0 };
  g_autoptr (GString) lines = g_string_new (NULL);

  if (!kassa_csv_table_init (&table, copy, '\t', NULL) && text[length] == '\0')
    return NULL;
  for (guint row = 0, line = 1; row < table.rows->len; row++)
    {
      if (kassa_csv_table_get_row (&table, row)->n_cells > 1)
        return NULL;
      for (; line < kassa_csv_table_get_row (&table, row)->line; line++)
        g_string_append_c (lines, '\n');
      g_string_append (lines, kassa_csv_table_get (&table, row, 0));
    }
  return g_string_free_and_steal (g_steal_pointer (&lines));
}

static gboolean
detect_format (const char *text)
{
  if (find_separator (text))
    return TRUE;

  g_autofree char *lines = unquote_lines (text, strnlen (text, SAMPLE_BYTES));
  return lines && find_separator (lines);
}

static gboolean
is_number (const char *text)
{
  int n_digits = 0;

  for (const char *p = text; *p != '\0'; p++)
    n_digits += g_ascii_isdigit (*p);
  return n_digits >= MIN_NUMBER_DIGITS && 2 * n_digits > (int) strlen (text);
}

static gboolean
has_several_accounts (const KassaCsv *self)
{
  const char *first = kassa_csv_get (self, kassa_csv_get_entry (self->entries, 0)->row, KASSA_COLUMN_ACCOUNT);

  KASSA_CSV_FOREACH (entry, self->entries)
    if (!g_str_equal (first, kassa_csv_get (self, entry->row, KASSA_COLUMN_ACCOUNT)))
      return TRUE;
  return FALSE;
}

static gboolean
has_several_sections (const KassaCsv *self)
{
  return kassa_csv_get_entry (self->entries, 0)->section_row
         != kassa_csv_get_entry (self->entries, self->entries->len - 1)->section_row;
}

static void
identify_account (KassaCsv *self, const KassaCsvEntry *entry, gboolean several,
                  KassaStatementAccount *account)
{
  const char *cell = kassa_csv_get (self, entry->row, KASSA_COLUMN_ACCOUNT);
  const char *kept = kassa_statement_keep (self->statement, cell + (*cell == '\''), KASSA_MAX_NAME_LENGTH);

  /* A product, such as "Savings", names an account only beside others, and only together with its bank. */
  if (kept
      && kassa_words_match (KASSA_WORDS_PRODUCT,
                            kassa_csv_get_title (self, self->columns[KASSA_COLUMN_ACCOUNT])))
    {
      g_autofree char *name = g_strjoin (" ", self->profile ? self->profile->name : "", kept, NULL);

      kept = has_several_accounts (self)
                 ? kassa_statement_store_trimmed (self->statement, name, KASSA_MAX_NAME_LENGTH)
                 : NULL;
    }
  if (entry->currency)
    account->currency = entry->currency;
  if (several)
    {
      /* The title's balances cannot be those of all of them. */
      account->opening = account->closing = (KassaStatementBalance){ 0 };
      if (kept)
        account->number = account->name = NULL;
    }
  if (!kept && several && entry->section_row && has_several_sections (self))
    {
      g_autofree char *title = kassa_csv_table_join (&self->table, entry->section_row - 1),
                      *key = kassa_csv_dup_section_key (self, entry);

      account->number =
          is_number (key) ? kassa_statement_keep (self->statement, key, KASSA_MAX_NAME_LENGTH) : NULL;
      account->name = kassa_statement_store_trimmed (
          self->statement, strchr (title, ':') ? strchr (title, ':') + 1 : title, KASSA_MAX_NAME_LENGTH);
    }
  if (kept && is_number (kept) && !account->number)
    account->number = kept;
  else if (kept && !is_number (kept) && !account->name)
    account->name = kept;
}

static gboolean
add_accounts (KassaCsv *self, GError **error)
{
  KassaStatementAccount facts = { 0 };
  guint n_undated = 0;

  kassa_csv_read_facts (self, &facts);
  self->is_own_sheet = kassa_csv_is_own_sheet (self, &facts);
  if (self->columns[KASSA_COLUMN_CATEGORY] >= 0)
    {
      self->report->relevant_questions |= 1u << KASSA_QUESTION_CATEGORIES;
      self->statement->keeps_categories = self->options->categories
                                              ? self->options->categories == KASSA_CATEGORIES_CREATE
                                              : self->is_own_sheet;
    }
  kassa_csv_apply_reversal_flags (self);
  kassa_csv_find_doubtful_rows (self);
  kassa_csv_link_legs (self);

  g_autoptr (GPtrArray) groups = kassa_csv_group_entries (self);
  for (guint i = 0; i < groups->len; i++)
    {
      GArray *entries = groups->pdata[i];
      KassaStatementAccount *account = kassa_statement_add_account (self->statement);

      facts.lines = account->lines;
      *account = facts;
      if (entries->len > 0)
        identify_account (self, (KassaCsvEntry *) entries->data, groups->len > 1, account);
      kassa_csv_remove_summaries (self, entries, account);
      kassa_csv_remove_repeated_balances (self, entries);
      kassa_csv_remove_holds (self, entries);
      if (!kassa_csv_settle_states (self, entries, kassa_csv_order_entries (entries).reading, error)
          || !kassa_csv_settle_signs (self, entries, account, error)
          || !kassa_csv_follow_balance (self, entries, account, error))
        return FALSE;
      KASSA_CSV_FOREACH (entry, entries)
        {
          if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
            return FALSE;
          kassa_csv_add_line (self, entry, account);
          n_undated += entry->date_row != entry->row;
        }
    }
  if (n_undated > 0)
    kassa_warn (self->statement->warnings,
                ngettext ("%u row has no date, and got that of the row above",
                          "%u rows have no date, and got that of the row above", n_undated),
                n_undated);
  return TRUE;
}

static gboolean
read_csv (char *text, const KassaReadOptions *options, KassaStatement *statement, KassaReadReport *report,
          GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (KassaCsvEntry));
  g_autoptr (GArray) other_rows = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autoptr (GArray) rows_without_amount = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autoptr (GHashTable) type_classes = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) anonymous_names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  KassaCsv self = { .options = options,
                    .statement = statement,
                    .report = report,
                    .cancellable = cancellable,
                    .table_index = statement->accounts->len,
                    .flag_column = -1,
                    .record_date_column = -1,
                    .income_column = -1,
                    .entries = entries,
                    .other_rows = other_rows,
                    .rows_without_amount = rows_without_amount,
                    .type_classes = type_classes,
                    .anonymous_names = anonymous_names };
  char separator = find_separator (text);
  g_autofree char *lines = separator ? NULL : unquote_lines (text, strlen (text));

  if (!separator && !(lines && (separator = find_separator (lines))))
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("The file’s lines are quoted in different ways"));

  gboolean done = kassa_csv_table_init (&self.table, lines ? lines : text, separator, error)
                  && kassa_csv_find_columns (&self, error) && kassa_csv_find_entries (&self, error)
                  && kassa_csv_read_dates (&self, error) && kassa_csv_read_amounts (&self, error)
                  && kassa_csv_apply_ledger (&self, error) && kassa_csv_apply_types (&self, error)
                  && add_accounts (&self, error) && kassa_csv_verify_columns (&self, error);

  kassa_csv_table_clear (&self.table);
  g_clear_pointer (&self.profile, kassa_csv_profile_free);
  g_free (self.roles);
  g_free (self.is_text);
  g_free (self.is_type);
  return done;
}

const KassaReader kassa_csv_reader = { detect_format, read_csv };
