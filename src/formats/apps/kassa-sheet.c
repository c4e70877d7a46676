#include "formats/apps/kassa-sheet.h"

#include "formats/common/kassa-amount-parser.h"
#include "formats/common/kassa-date-order.h"
#include "formats/tables/kassa-export-columns.h"
#include "model/kassa-error.h"
#include "model/kassa-text.h"

#include <glib/gi18n.h>

#define SAMPLE_BYTES 4096
#define MIN_DAYS_IN_ONE_MONTH 4

static gboolean
is_titled (const char *cell, const char *spellings)
{
  g_auto (GStrv) titles = g_strsplit (spellings, "|", -1);

  for (GStrv title = titles; *title; title++)
    for (const char *a = cell, *b = *title;; a++, b++)
      {
        a += strspn (a, " _/");
        b += strspn (b, " _/");
        if (g_ascii_tolower (*a) != g_ascii_tolower (*b))
          break;
        if (*a == '\0')
          return TRUE;
      }
  return FALSE;
}

static gboolean
find_columns (KassaSheet *self, const KassaSheetLayout *layout)
{
  int n_cells = (int) kassa_csv_table_get_row (&self->table, self->header)->n_cells;

  for (int i = 0; layout->titles[i]; i++)
    {
      self->columns[i] = n_cells - 1;
      while (self->columns[i] >= 0
             && !is_titled (kassa_csv_table_get (&self->table, self->header, self->columns[i]),
                            layout->titles[i]))
        self->columns[i]--;
      if (self->columns[i] < 0 && (layout->required & 1u << i))
        return FALSE;
    }
  self->row = self->header + 1;
  return !layout->check_first_row || (self->row < self->table.rows->len && layout->check_first_row (self));
}

/* Sets the header and the columns, and returns the separator; 0 if the text has no such header near its top.
 */
static char
find_header (KassaSheet *self, const KassaSheetLayout *layout, const char *text)
{
  gsize length = strnlen (text, SAMPLE_BYTES);

  while ((text[length] & 0xc0) == 0x80)
    length--;
  for (const char *separator = ",;\t|"; *separator != '\0'; separator++)
    {
      g_autofree char *sample = g_strndup (text, length);
      gboolean found = FALSE;

      /* The sample may end within a quote. */
      kassa_csv_table_init (&self->table, sample, *separator, NULL);
      for (self->header = 0; self->header < self->table.rows->len && !(found = find_columns (self, layout));)
        self->header++;
      kassa_csv_table_clear (&self->table);
      if (found)
        return *separator;
    }
  return 0;
}

gboolean
kassa_sheet_recognise (const KassaSheetLayout *layout, const char *text)
{
  return find_header (&(KassaSheet){ 0 }, layout, text) != 0;
}

/* A household books on many days. Where one reading puts them into one month, the other puts them all on the
 * same day of different months. */
static KassaDateOrder
find_order_of_one_month (KassaSheet *self, int column)
{
  guint seen[2] = { 0 }; /* the first and the second numbers, as bits */
  KassaParsedDate date;

  while (kassa_sheet_next (self))
    if (kassa_parsed_date_from_text (kassa_sheet_get (self, column), &date))
      for (int i = 0; i < 2; i++)
        seen[i] |= 1u << (date.parts[i] & 31);
  for (int i = 0; i < 2; i++)
    if (__builtin_popcount (seen[i]) == 1 && __builtin_popcount (seen[!i]) >= MIN_DAYS_IN_ONE_MONTH)
      return i == 0 ? KASSA_DATE_ORDER_MDY : KASSA_DATE_ORDER_DMY;
  return KASSA_DATE_ORDER_AUTO;
}

static gboolean
settle_date_order (KassaSheet *self, int column, KassaReadReport *report, GError **error)
{
  KassaDateEvidence evidence = { 0 };

  while (kassa_sheet_next (self))
    kassa_date_evidence_add (&evidence, kassa_sheet_get (self, column), kassa_sheet_get_line (self));
  if (kassa_date_evidence_wants_hints (&evidence) && evidence.year_is_last
      && (self->date_order = find_order_of_one_month (self, column)))
    kassa_warn (
        self->statement->warnings,
        self->date_order == KASSA_DATE_ORDER_MDY
            ? _ ("Dates such as “%s” were read with the month first, which puts them all in one month")
            : _ ("Dates such as “%s” were read with the day first, which puts them all in one month"),
        evidence.unsure);
  else
    self->date_order = kassa_date_evidence_decide (&evidence, report, error);
  return self->date_order != KASSA_DATE_ORDER_AUTO;
}

/* YNAB writes a currency's local symbol. Those of the currencies with three decimals are unknown to the
 * amount parser, and some contain a point. */
static gboolean
parse_amount (const char *text, KassaParsedAmount *amount)
{
  static const char *const symbols[][2] = {
    { "د.ك", "KWD" }, { "KD", "KWD" },  { "د.ب", "BHD" }, { "BD", "BHD" },  { "د.ا", "JOD" },
    { "د.أ", "JOD" }, { "JD", "JOD" },  { "د.ت", "TND" }, { "DT", "TND" },  { "ع.د", "IQD" },
    { "د.ع", "IQD" }, { "ل.د", "LYD" }, { "د.ل", "LYD" }, { "ر.ع", "OMR" },
  };

  if (kassa_parsed_amount_from_text (text, amount))
    return TRUE;
  for (guint i = 0; i < G_N_ELEMENTS (symbols); i++)
    if (strstr (text, symbols[i][0]))
      {
        g_autoptr (GString) coded = g_string_new (text);
        g_autofree char *dotted = g_strconcat (symbols[i][0], ".", NULL);

        g_string_replace (coded, dotted, symbols[i][0], 1);
        g_string_replace (coded, symbols[i][0], symbols[i][1], 1);
        return kassa_parsed_amount_from_text (coded->str, amount);
      }
  return FALSE;
}

static gboolean
settle_amounts (KassaSheet *self, const KassaSheetLayout *layout, KassaReadReport *report, GError **error)
{
  const char *unsure = NULL;
  guint unsure_line = 0;
  KassaParsedAmount amount;

  while (kassa_sheet_next (self))
    for (int i = 0; layout->titles[i]; i++)
      if ((layout->amounts & 1u << i) && parse_amount (kassa_sheet_get (self, i), &amount))
        {
          if (!self->decimal_mark)
            self->decimal_mark = amount.decimal_mark;
          if (!self->currency)
            self->currency = amount.currency;
          if (!unsure && amount.unsure_mark)
            {
              unsure = kassa_sheet_get (self, i);
              unsure_line = kassa_sheet_get_line (self);
            }
        }
  /* Three decimals are then more likely than a spreadsheet’s grouping. */
  if (!self->decimal_mark && layout->plain_amounts && unsure)
    self->decimal_mark = strchr (unsure, ',') && self->table.separator != ',' ? ',' : '.';
  if (self->decimal_mark || !unsure)
    return TRUE;
  report->question = KASSA_QUESTION_DECIMAL_MARK;
  return kassa_fail (error, KASSA_ERROR_AMBIGUOUS,
                     _ ("Line %u: the amount “%s” is ambiguous, because its mark could also group thousands"),
                     unsure_line, unsure);
}

gboolean
kassa_sheet_open (KassaSheet *self, const KassaSheetLayout *layout, char *text,
                  const KassaReadOptions *options, KassaStatement *statement, KassaReadReport *report,
                  GError **error)
{
  char separator = find_header (self, layout, text);

  self->statement = statement;
  self->row = self->header;
  self->date_order = options->date_order;
  self->decimal_mark = options->decimal_mark;
  return kassa_csv_table_init (&self->table, text, separator, error)
         && (layout->date < 0 || self->date_order || settle_date_order (self, layout->date, report, error))
         && settle_amounts (self, layout, report, error);
}

void
kassa_sheet_clear (KassaSheet *self)
{
  kassa_csv_table_clear (&self->table);
}

/* Files that were joined repeat their header. */
static gboolean
repeats_header (const KassaSheet *self)
{
  for (int i = 0; i < 2; i++)
    if (!g_str_equal (kassa_csv_table_get (&self->table, self->row, i),
                      kassa_csv_table_get (&self->table, self->header, i)))
      return FALSE;
  return TRUE;
}

gboolean
kassa_sheet_next (KassaSheet *self)
{
  while (++self->row < self->table.rows->len)
    if (!repeats_header (self))
      return TRUE;
  self->row = self->header;
  return FALSE;
}

guint
kassa_sheet_get_line (const KassaSheet *self)
{
  return kassa_csv_table_get_row (&self->table, self->row)->line;
}

const char *
kassa_sheet_get (const KassaSheet *self, int column)
{
  const char *cell = kassa_csv_table_get (&self->table, self->row, self->columns[column]);

  return cell + (*cell == KASSA_EXPORT_TEXT_PREFIX && kassa_export_needs_text_prefix (cell + 1));
}

gboolean
kassa_sheet_says (const KassaSheet *self, int column, const char *word)
{
  g_autofree char *cell = kassa_text_collapse_spaces (kassa_sheet_get (self, column));

  return g_ascii_strcasecmp (cell, word) == 0;
}

const char *
kassa_sheet_keep_name (const KassaSheet *self, int column)
{
  return kassa_statement_store_trimmed (self->statement, kassa_sheet_get (self, column),
                                        KASSA_MAX_NAME_LENGTH);
}

const char *
kassa_sheet_keep_text (const KassaSheet *self, int column)
{
  return kassa_statement_keep (self->statement, kassa_sheet_get (self, column), KASSA_MAX_TEXT_LENGTH);
}

gboolean
kassa_sheet_fail_cell (const KassaSheet *self, int column, GError **error)
{
  return kassa_fail (error, KASSA_ERROR_INVALID, _ ("Line %u: “%s” does not fit the column “%s”"),
                     kassa_sheet_get_line (self), kassa_sheet_get (self, column),
                     kassa_csv_table_get (&self->table, self->header, self->columns[column]));
}

gboolean
kassa_sheet_read_date (const KassaSheet *self, int column, KassaDate *date, GError **error)
{
  *date =
      kassa_date_read (kassa_sheet_get (self, column), self->date_order, kassa_sheet_get_line (self), error);
  return *date != 0;
}

gboolean
kassa_sheet_read_amount (const KassaSheet *self, int column, KassaMilli *amount, GError **error)
{
  const char *cell = kassa_sheet_get (self, column);
  KassaParsedAmount written;

  *amount = 0;
  if (*cell == '\0')
    return TRUE;
  if (!parse_amount (cell, &written))
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("Line %u: “%s” is not an amount"),
                       kassa_sheet_get_line (self), cell);
  *amount = kassa_parsed_amount_resolve (&written, self->decimal_mark);
  return TRUE;
}
