#include "formats/workbooks/kassa-sheet-selection.h"

#include "formats/common/kassa-words.h"
#include "formats/csv/kassa-csv-reader.h"
#include "formats/workbooks/kassa-sheet-groups.h"
#include "model/kassa-error.h"

#include <glib/gi18n.h>

/* Where several sheets have tables, each is first read alone. Those results decide which sheets are then read
 * into the statement. */

typedef KassaSheetCandidate Candidate;

typedef struct
{
  const KassaWorkbook *workbook;
  KassaSheetReading *reading;
  GPtrArray *candidates;
  Candidate
      *primary; /* the sheet that the report describes, and that answers about columns and signs are for */
  const KassaSheetName *answered_name; /* the primary sheet's, if those answers are not for all sheets */
} Selection;

/* Returns the names of all sheets that have a table. */
static GStrv
find_candidates (Selection *self)
{
  const char *chosen = self->reading->options->sheet;
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  GPtrArray *warnings = self->reading->statement->warnings;

  for (guint i = 0; i < self->workbook->sheets->len; i++)
    {
      const KassaWorksheet *sheet = self->workbook->sheets->pdata[i];
      g_autofree char *text = kassa_worksheet_to_csv (sheet);
      const KassaReader *reader = self->reading->find_reader (text);
      gboolean is_hidden = sheet->is_hidden && !chosen;

      if (reader)
        g_strv_builder_add (names, sheet->name);
      if (chosen && !g_str_equal (chosen, sheet->name))
        continue;
      self->reading->has_hidden_table |= reader && is_hidden;
      if (reader && is_hidden)
        kassa_warn (warnings, _ ("Skipped the hidden sheet “%s”"), sheet->name);
      if (!is_hidden && sheet->row_count > 0)
        g_ptr_array_add (self->candidates, kassa_sheet_candidate_new (sheet, reader, self->reading->options,
                                                                      self->workbook->cancellable));
    }
  return g_strv_builder_end (names);
}

static gboolean
is_app_export (const Candidate *candidate)
{
  return candidate->reader && candidate->reader != &kassa_csv_reader;
}

static gboolean
has_header (const Candidate *candidate)
{
  GArray *columns = candidate->report.columns;

  for (guint i = 0; columns && i < columns->len; i++)
    if (*g_array_index (columns, KassaColumn, i).title != '\0')
      return TRUE;
  return FALSE;
}

/* A summary lacks the dates, the amounts or the descriptions. */
static gboolean
has_booking_columns (const Candidate *candidate)
{
  GArray *columns = candidate->report.columns;
  guint roles = 0;

  for (guint i = 0; columns && i < columns->len; i++)
    roles |= 1u << g_array_index (columns, KassaColumn, i).role;
  return (roles & 1u << KASSA_COLUMN_DATE)
         && (roles & (1u << KASSA_COLUMN_AMOUNT | 1u << KASSA_COLUMN_OUT | 1u << KASSA_COLUMN_IN))
         && (roles
             & (1u << KASSA_COLUMN_PAYEE | 1u << KASSA_COLUMN_PAYER | 1u << KASSA_COLUMN_TEXT
                | 1u << KASSA_COLUMN_NOTE));
}

static gboolean
is_statement (const Candidate *candidate)
{
  return is_app_export (candidate) || (has_header (candidate) && has_booking_columns (candidate));
}

static gboolean
have_same_layout (const Candidate *a, const Candidate *b)
{
  return a->reader == b->reader && g_strcmp0 (a->report.layout, b->report.layout) == 0;
}

/* Whether a sheet without a header has its dates and amounts in the same columns as `first_page`. */
static gboolean
is_further_page (const Candidate *candidate, const Candidate *first_page)
{
  GArray *columns = candidate->report.columns, *first_columns = first_page->report.columns;

  if (!has_booking_columns (candidate) || !first_columns || columns->len != first_columns->len)
    return FALSE;
  for (guint i = 0; i < columns->len; i++)
    {
      KassaColumnRole role = g_array_index (columns, KassaColumn, i).role;

      if ((role == KASSA_COLUMN_DATE || role == KASSA_COLUMN_AMOUNT)
          && role != g_array_index (first_columns, KassaColumn, i).role)
        return FALSE;
    }
  return TRUE;
}

static gboolean
asks_about_table (const Candidate *candidate)
{
  return candidate->error
         && (candidate->report.question == KASSA_QUESTION_UNSIGNED
             || candidate->report.question == KASSA_QUESTION_COLUMNS);
}

/* Among the selected sheets, a statement goes first, then one with a question about its table, then the
 * longest. */
static Candidate *
find_primary (const Selection *self)
{
  Candidate *best = NULL;
  guint64 best_rank = 0;

  for (guint i = 0; i < self->candidates->len; i++)
    {
      Candidate *candidate = self->candidates->pdata[i];
      guint64 rank = (guint64) (is_statement (candidate) ? 1 + asks_about_table (candidate) : 0) << 32
                     | candidate->sheet->row_count;

      if (candidate->state == KASSA_SHEET_SELECTED && rank > best_rank)
        {
          best = candidate;
          best_rank = rank;
        }
    }
  return best;
}

static void
read_without_table_answers (Candidate *candidate)
{
  candidate->options.roles = NULL;
  candidate->options.unsigned_amounts = KASSA_UNSIGNED_AUTO;
  kassa_sheet_candidate_read_alone (candidate);
  kassa_sheet_candidate_apply_direction (candidate);
  if (kassa_words_match (KASSA_WORDS_PENDING, candidate->sheet->name))
    candidate->state = KASSA_SHEET_PENDING;
  else if (!candidate->error && candidate->lines->len == 0 && candidate->statement->skipped->len == 0
           && !is_app_export (candidate))
    candidate->state = KASSA_SHEET_EMPTY;
}

static gboolean
have_same_account_name (const Candidate *a, const Candidate *b)
{
  return a->name.direction == b->name.direction && g_ascii_strcasecmp (a->name.account, b->name.account) == 0;
}

static int
compare_row_counts (gconstpointer a, gconstpointer b)
{
  return (int) ((const Candidate *) b)->sheet->row_count - (int) ((const Candidate *) a)->sheet->row_count;
}

/* A short month may have no evidence for its signs, so all periods of an account follow the longest. */
static void
share_sign_convention (const Selection *self)
{
  g_autoptr (GPtrArray) periods = g_ptr_array_new ();

  for (guint i = 0; i < self->candidates->len; i++)
    {
      Candidate *candidate = self->candidates->pdata[i];

      if (candidate->state == KASSA_SHEET_SELECTED && candidate->name.is_part && !candidate->name.direction)
        g_ptr_array_add (periods, candidate);
    }
  g_ptr_array_sort_values (periods, compare_row_counts);
  while (periods->len > 1)
    {
      const Candidate *longest = g_ptr_array_steal_index (periods, 0);
      KassaUnsigned meaning = kassa_sheet_candidate_get_unsigned_meaning (longest);

      for (guint i = periods->len; i-- > 0;)
        if (have_same_layout (periods->pdata[i], longest)
            && have_same_account_name (periods->pdata[i], longest))
          {
            Candidate *candidate = g_ptr_array_steal_index (periods, i);

            candidate->options.unsigned_amounts = meaning;
            if (meaning)
              kassa_sheet_candidate_read_alone (candidate);
          }
    }
}

/* Deselects the sheets that are neither statements nor further pages of the primary sheet. */
static void
deselect_summaries (const Selection *self)
{
  for (guint i = 0; i < self->candidates->len; i++)
    {
      Candidate *candidate = self->candidates->pdata[i];

      if (candidate->state == KASSA_SHEET_SELECTED && !is_statement (candidate)
          && !have_same_layout (candidate, self->primary) && !is_further_page (candidate, self->primary))
        candidate->state = KASSA_SHEET_NO_BOOKINGS;
    }
}

static void
apply_table_answers (const Selection *self)
{
  const KassaReadOptions *options = self->reading->options;
  g_autofree char *layout = g_strdup (self->primary->report.layout);

  for (guint i = 0; i < self->candidates->len && (options->roles || options->unsigned_amounts); i++)
    {
      Candidate *candidate = self->candidates->pdata[i];

      if (candidate->state != KASSA_SHEET_SELECTED || g_strcmp0 (candidate->report.layout, layout) != 0)
        continue;
      candidate->options.roles = options->roles;
      if (options->unsigned_amounts && have_same_account_name (candidate, self->primary))
        candidate->options.unsigned_amounts = options->unsigned_amounts;
      kassa_sheet_candidate_read_alone (candidate);
    }
}

static char *
format_prefix (const Candidate *candidate)
{
  /* Translators: this precedes a message such as “Line 5 has a date but no amount”. */
  return g_strdup_printf (_ ("Sheet “%s”: "), candidate->sheet->name);
}

static gboolean
check_result (const Selection *self, Candidate *candidate, GError **error)
{
  if (candidate->state != KASSA_SHEET_SELECTED || !candidate->error)
    return TRUE;
  if (candidate != self->primary && asks_about_table (candidate))
    return kassa_fail (error, KASSA_ERROR_INVALID,
                       _ ("The sheets “%s” and “%s” need different answers; import one sheet at a time"),
                       self->primary->sheet->name, candidate->sheet->name);

  g_autofree char *prefix = format_prefix (candidate);
  g_propagate_prefixed_error (error, g_steal_pointer (&candidate->error), "%s", prefix);
  *self->reading->report = candidate->report;
  candidate->report = (KassaReadReport){ 0 };
  return FALSE;
}

static gboolean
select_sheets (Selection *self, GError **error)
{
  Candidate *longest = self->primary;

  for (guint i = 0; i < self->candidates->len; i++)
    if (((Candidate *) self->candidates->pdata[i])->reader)
      read_without_table_answers (self->candidates->pdata[i]);
  if (g_cancellable_set_error_if_cancelled (self->workbook->cancellable, error))
    return FALSE;

  share_sign_convention (self);
  self->primary = find_primary (self);
  if (!self->primary)
    {
      self->primary = longest;
      longest->state = longest->state == KASSA_SHEET_EMPTY ? KASSA_SHEET_SELECTED : longest->state;
    }
  deselect_summaries (self);
  apply_table_answers (self);
  for (guint i = 0; i < self->candidates->len; i++)
    {
      const Candidate *candidate = self->candidates->pdata[i];

      if (candidate->state == KASSA_SHEET_SELECTED && !have_same_account_name (candidate, self->primary))
        self->answered_name = &self->primary->name;
    }
  if (!check_result (self, self->primary, error))
    return FALSE;
  for (guint i = 0; i < self->candidates->len; i++)
    if (!check_result (self, self->candidates->pdata[i], error))
      return FALSE;
  kassa_sheet_candidates_group (self->candidates);
  if (self->primary->state == KASSA_SHEET_COPY)
    self->primary = self->primary->original;
  return TRUE;
}

static gboolean
add_sheet (const Selection *self, const Candidate *candidate, GError **error)
{
  KassaStatement *statement = self->reading->statement;
  guint account_count = statement->accounts->len, warning_count = statement->warnings->len;
  g_autofree char *prefix = self->candidates->len > 1 ? format_prefix (candidate) : g_strdup ("");
  g_auto (KassaReadReport) unused_report = { 0 };

  if (!kassa_sheet_candidate_read (
          candidate, statement, candidate == self->primary ? self->reading->report : &unused_report, error))
    {
      g_prefix_error_literal (error, prefix);
      return FALSE;
    }
  for (guint i = warning_count; i < statement->warnings->len; i++)
    {
      g_autofree char *warning = statement->warnings->pdata[i];

      statement->warnings->pdata[i] = g_strconcat (prefix, warning, NULL);
    }
  for (guint i = account_count;
       candidate->leader && !is_app_export (candidate) && i < statement->accounts->len; i++)
    kassa_sheet_candidate_apply_group (candidate, self->candidates, statement, statement->accounts->pdata[i]);
  self->reading->sheet_count++;
  return TRUE;
}

static void
warn_of_sheet (const Candidate *candidate, GPtrArray *warnings)
{
  const char *name = candidate->sheet->name;

  if (candidate->state == KASSA_SHEET_NO_BOOKINGS)
    kassa_warn (warnings, _ ("Skipped the sheet “%s”, in which Kassa finds no table of bookings"), name);
  else if (candidate->state == KASSA_SHEET_PENDING)
    kassa_warn (warnings, _ ("Skipped the sheet “%s”, whose payments are not booked yet"), name);
  else if (candidate->state == KASSA_SHEET_COPY)
    kassa_warn (warnings, _ ("Skipped the sheet “%s”, which repeats bookings of the sheet “%s”"), name,
                candidate->original->sheet->name);
  else if (candidate->leader && candidate->leader != candidate && !candidate->name.is_part)
    kassa_warn (warnings, _ ("The sheets “%s” and “%s” were read as parts of one account"),
                candidate->leader->sheet->name, name);
}

static gboolean
add_sheets (const Selection *self, GError **error)
{
  for (guint i = 0; i < self->candidates->len; i++)
    {
      const Candidate *candidate = self->candidates->pdata[i];

      if (candidate->state == KASSA_SHEET_SELECTED && !add_sheet (self, candidate, error))
        return FALSE;
      warn_of_sheet (candidate, self->reading->statement->warnings);
    }
  return TRUE;
}

gboolean
kassa_workbook_read_sheets (const KassaWorkbook *workbook, KassaSheetReading *reading, GError **error)
{
  g_autoptr (GPtrArray) candidates =
      g_ptr_array_new_with_free_func ((GDestroyNotify) kassa_sheet_candidate_free);
  Selection self = { workbook, reading, candidates };
  guint table_count = 0;
  g_auto (GStrv) names = find_candidates (&self);

  if (reading->options->sheet && !g_strv_contains ((const char *const *) names, reading->options->sheet))
    {
      g_autofree char *list = g_strjoinv (", ", names);

      return kassa_fail (error, KASSA_ERROR_NOT_FOUND,
                         _ ("The workbook has no sheet “%s” with bookings; it has: %s"),
                         reading->options->sheet, list);
    }
  self.primary = find_primary (&self);
  if (!self.primary)
    return TRUE;
  for (guint i = 0; i < candidates->len; i++)
    table_count += ((Candidate *) candidates->pdata[i])->reader != NULL;

  gboolean success = (table_count == 1 || select_sheets (&self, error)) && add_sheets (&self, error);
  reading->report->sheets = g_steal_pointer (&names);
  /* Answers are stored by layout, and must not be recalled for another account's sheet. */
  if (reading->options->sheet && g_strv_length (reading->report->sheets) > 1)
    self.answered_name = &self.primary->name;
  if (self.answered_name && reading->report->layout)
    {
      g_autofree char *layout = reading->report->layout;

      reading->report->layout = g_strdup_printf ("%s\nsheet %d %s", layout, self.answered_name->direction,
                                                 self.answered_name->account);
    }
  return success;
}
