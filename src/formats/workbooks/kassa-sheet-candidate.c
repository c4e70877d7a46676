#include "formats/workbooks/kassa-sheet-candidate.h"

#include "formats/workbooks/kassa-swapped-dates.h"

KassaSheetCandidate *
kassa_sheet_candidate_new (const KassaWorksheet *sheet, const KassaReader *reader,
                           const KassaReadOptions *options, GCancellable *cancellable)
{
  KassaSheetCandidate *self = g_new (KassaSheetCandidate, 1);

  *self = (KassaSheetCandidate){ .sheet = sheet,
                                 .reader = reader,
                                 .cancellable = cancellable,
                                 .name = kassa_sheet_name_parse (sheet->name),
                                 .options = *options,
                                 .state = reader ? KASSA_SHEET_SELECTED : KASSA_SHEET_NO_BOOKINGS,
                                 .lines = g_array_new (FALSE, FALSE, sizeof (KassaSheetLine)),
                                 .repeated_rows = g_hash_table_new (NULL, NULL) };
  return self;
}

static void
clear_result (KassaSheetCandidate *self)
{
  g_clear_pointer (&self->statement, kassa_statement_unref);
  kassa_read_report_clear (&self->report);
  g_clear_error (&self->error);
  g_array_set_size (self->lines, 0);
}

void
kassa_sheet_candidate_free (KassaSheetCandidate *self)
{
  clear_result (self);
  g_array_unref (self->lines);
  g_hash_table_unref (self->repeated_rows);
  g_free (self->name.account);
  g_free (self);
}

gboolean
kassa_sheet_candidate_read (const KassaSheetCandidate *self, KassaStatement *statement,
                            KassaReadReport *report, GError **error)
{
  g_autofree char *text = kassa_worksheet_to_csv (self->sheet);

  return kassa_worksheet_check_swapped_dates (self->sheet, error)
         && self->reader->read (text, &self->options, statement, report, self->cancellable, error);
}

static int
compare_dates (gconstpointer a, gconstpointer b)
{
  return ((const KassaSheetLine *) a)->line->date - ((const KassaSheetLine *) b)->line->date;
}

void
kassa_sheet_candidate_read_alone (KassaSheetCandidate *self)
{
  clear_result (self);
  self->statement = kassa_statement_new ();
  if (!kassa_sheet_candidate_read (self, self->statement, &self->report, &self->error))
    return;
  for (guint i = 0; i < self->statement->accounts->len; i++)
    {
      const KassaStatementAccount *account = self->statement->accounts->pdata[i];

      for (guint j = 0; j < account->lines->len; j++)
        g_array_append_vals (
            self->lines, &(KassaSheetLine){ account, &g_array_index (account->lines, KassaStatementLine, j) },
            1);
    }
  g_array_sort (self->lines, compare_dates);
}

/* Whether the reader asked for the signs, or gave no line the sign that the sheet's name implies. */
static gboolean
needs_direction (const KassaSheetCandidate *self)
{
  if (self->error)
    return self->report.question == KASSA_QUESTION_UNSIGNED;
  for (guint i = 0; i < self->lines->len; i++)
    if ((g_array_index (self->lines, KassaSheetLine, i).line->amount < 0)
        == (self->name.direction == KASSA_UNSIGNED_OUT))
      return FALSE;
  return TRUE;
}

void
kassa_sheet_candidate_apply_direction (KassaSheetCandidate *self)
{
  if (!self->name.direction || !needs_direction (self))
    return;
  self->options.unsigned_amounts = self->name.direction;
  kassa_sheet_candidate_read_alone (self);
}

/* 1 if the answer `meaning` gives the same amounts as the own result, -1 if it negates all, or else 0. */
static int
compare_with_answer (const KassaSheetCandidate *self, KassaUnsigned meaning)
{
  KassaSheetCandidate *answered =
      kassa_sheet_candidate_new (self->sheet, self->reader, &self->options, self->cancellable);

  answered->options.unsigned_amounts = meaning;
  kassa_sheet_candidate_read_alone (answered);

  gboolean is_equal = answered->lines->len == self->lines->len, is_negated = is_equal;
  for (guint i = 0; i < MIN (answered->lines->len, self->lines->len); i++)
    {
      KassaMilli amount = g_array_index (self->lines, KassaSheetLine, i).line->amount;

      is_equal &= g_array_index (answered->lines, KassaSheetLine, i).line->amount == amount;
      is_negated &= g_array_index (answered->lines, KassaSheetLine, i).line->amount == -amount;
    }
  kassa_sheet_candidate_free (answered);
  return is_equal - is_negated;
}

KassaUnsigned
kassa_sheet_candidate_get_unsigned_meaning (const KassaSheetCandidate *self)
{
  int as_money_out = self->error ? 0 : compare_with_answer (self, KASSA_UNSIGNED_OUT);

  if (as_money_out == 0 || compare_with_answer (self, KASSA_UNSIGNED_IN) != -as_money_out)
    return KASSA_UNSIGNED_AUTO;
  return as_money_out > 0 ? KASSA_UNSIGNED_OUT : KASSA_UNSIGNED_IN;
}
