#include "formats/workbooks/kassa-workbook.h"

#include "formats/common/kassa-archive.h"
#include "formats/common/kassa-format.h"
#include "model/kassa-error.h"
#include "model/kassa-text.h"

#include <glib/gi18n.h>

#define MAX_TEXT_BYTES ((gint64) KASSA_MAX_UNPACKED_MIB * 1024 * 1024)
#define ISO_DATE_LENGTH 10

static void
worksheet_free (gpointer data)
{
  KassaWorksheet *sheet = data;

  g_free (sheet->name);
  g_array_unref (sheet->cells);
  g_string_free (sheet->texts, TRUE);
  g_free (sheet);
}

KassaWorkbook *
kassa_workbook_new (KassaWorkbookUsage *usage, GCancellable *cancellable)
{
  KassaWorkbook *self = g_new (KassaWorkbook, 1);

  *self = (KassaWorkbook){ g_ptr_array_new_with_free_func (worksheet_free), FALSE, usage, cancellable };
  return self;
}

void
kassa_workbook_free (KassaWorkbook *self)
{
  g_ptr_array_unref (self->sheets);
  g_free (self);
}

gboolean
kassa_workbook_fail_corrupt (GError **error)
{
  return kassa_fail (error, KASSA_ERROR_INVALID, _ ("The workbook is damaged or cut off"));
}

gboolean
kassa_workbook_fail_encrypted (GError **error)
{
  return kassa_fail (
      error, KASSA_ERROR_INVALID,
      _ ("The workbook is protected with a password; open it in a spreadsheet program and save a copy without one"));
}

gint64
kassa_workbook_parse_count (const char *text, gint64 fallback)
{
  gint64 count = text ? g_ascii_strtoll (text, NULL, 10) : fallback;

  return CLAMP (count, 0, G_MAXINT32);
}

KassaWorksheet *
kassa_workbook_add_sheet (KassaWorkbook *self, const char *name, gboolean is_hidden, GError **error)
{
  if (self->sheets->len == KASSA_MAX_WORKBOOK_SHEETS)
    {
      g_set_error (error, KASSA_ERROR, KASSA_ERROR_LIMIT,
                   _ ("The workbook has too many sheets; the limit is %d"), KASSA_MAX_WORKBOOK_SHEETS);
      return NULL;
    }

  g_autofree char *collapsed = kassa_text_collapse_spaces (name);
  KassaWorksheet *sheet = g_new (KassaWorksheet, 1);

  *sheet = (KassaWorksheet){
    .name = g_utf8_substring (collapsed, 0, MIN (g_utf8_strlen (collapsed, -1), KASSA_MAX_NAME_LENGTH)),
    .is_hidden = is_hidden,
    .cells = g_array_new (FALSE, FALSE, sizeof (KassaCell)),
    .texts = g_string_new (NULL),
  };
  g_ptr_array_add (self->sheets, sheet);
  return sheet;
}

gboolean
kassa_workbook_check_capacity (const KassaWorkbook *self, gint64 cell_count, gsize text_length,
                               GError **error)
{
  if (cell_count > KASSA_MAX_WORKBOOK_CELLS - self->usage->cell_count)
    return kassa_fail (error, KASSA_ERROR_LIMIT, _ ("The workbook has too many cells; the limit is %d"),
                       KASSA_MAX_WORKBOOK_CELLS);
  if (cell_count * (gint64) text_length > MAX_TEXT_BYTES - self->usage->text_bytes)
    return kassa_fail (error, KASSA_ERROR_LIMIT, _ ("The workbook has too much text; the limit is %d MiB"),
                       KASSA_MAX_UNPACKED_MIB);
  return !g_cancellable_set_error_if_cancelled (self->cancellable, error);
}

static gboolean
check_row_count (gint64 row_count, GError **error)
{
  return row_count <= KASSA_MAX_FILE_ROWS
         || kassa_fail (error, KASSA_ERROR_LIMIT, _ ("The file has too many rows; the limit is %d"),
                        KASSA_MAX_FILE_ROWS);
}

gboolean
kassa_workbook_set_text (KassaWorkbook *self, KassaCellIndex index, const char *text, GError **error)
{
  gsize length = strlen (text);

  if (!kassa_workbook_check_capacity (self, 1, length, error))
    return FALSE;
  /* Blank text counts too, since a shared string takes time with each use. */
  self->usage->text_bytes += length;
  if (strspn (text, " \t\r\n") == length)
    return TRUE;
  if (self->sheets->len == 0 || index.row < 0 || index.column < 0)
    return kassa_workbook_fail_corrupt (error);
  if (!check_row_count (index.row + 1, error))
    return FALSE;
  if (index.column >= KASSA_MAX_WORKBOOK_COLUMNS)
    return kassa_fail (error, KASSA_ERROR_LIMIT, _ ("Line %u has too many columns; the limit is %d"),
                       (guint) index.row + 1, KASSA_MAX_WORKBOOK_COLUMNS);

  KassaWorksheet *sheet = self->sheets->pdata[self->sheets->len - 1];
  KassaCell cell = { index.row, index.column, sheet->texts->len };

  g_array_append_val (sheet->cells, cell);
  g_string_append_len (sheet->texts, text, length + 1);
  sheet->column_count = MAX (sheet->column_count, cell.column + 1);
  self->usage->cell_count++;
  return TRUE;
}

gboolean
kassa_workbook_set_number (KassaWorkbook *self, KassaCellIndex index, double value,
                           const KassaNumberFormat *format, GError **error)
{
  KassaCellText cell = kassa_number_format_apply (format, value, self->uses_1904_epoch);

  return kassa_workbook_set_text (self, index, cell.text, error);
}

/* Reads YYYY-MM-DD with an optional time as a serial date of the workbook's epoch. */
static gboolean
parse_iso_date (const KassaWorkbook *self, const char *text, double *serial)
{
  g_autofree char *timestamp = g_strconcat (text, strlen (text) == ISO_DATE_LENGTH ? "T00:00:00" : "", NULL);
  g_autoptr (GTimeZone) utc = g_time_zone_new_utc ();
  g_autoptr (GDateTime) time = g_date_time_new_from_iso8601 (timestamp, utc);
  g_autoptr (GDateTime) epoch = self->uses_1904_epoch ? g_date_time_new_utc (1904, 1, 1, 0, 0, 0)
                                                      : g_date_time_new_utc (1899, 12, 30, 0, 0, 0);

  if (time)
    *serial =
        (double) (g_date_time_difference (time, epoch) + g_date_time_get_utc_offset (time)) / G_TIME_SPAN_DAY;
  return time != NULL;
}

gboolean
kassa_workbook_set_xml_value (KassaWorkbook *self, KassaCellIndex index, const char *text,
                              const KassaNumberFormat *format, GError **error)
{
  char *end;
  double value = g_ascii_strtod (text, &end);

  if (end > text && end[strspn (end, " \t\r\n")] == '\0')
    return kassa_workbook_set_number (self, index, value, format, error);
  if (!parse_iso_date (self, text, &value))
    return kassa_workbook_set_text (self, index, text, error);
  return kassa_workbook_set_number (
      self, index, value,
      format->kind == KASSA_NUMBER_PLAIN ? &(KassaNumberFormat){ KASSA_NUMBER_DATE } : format, error);
}

static int
compare_cells (gconstpointer first, gconstpointer second)
{
  const KassaCell *a = first, *b = second;

  return a->row != b->row ? (int) a->row - (int) b->row : (int) a->column - (int) b->column;
}

gboolean
kassa_workbook_finish (KassaWorkbook *self, GError **error)
{
  for (guint i = 0; i < self->sheets->len; i++)
    {
      KassaWorksheet *sheet = self->sheets->pdata[i];

      g_array_sort (sheet->cells, compare_cells);

      const KassaCell *cells = (const KassaCell *) sheet->cells->data;
      for (guint j = 0; j < sheet->cells->len; j++)
        sheet->row_count += j == 0 || cells[j].row != cells[j - 1].row;

      /* Empty cells and rows take space in the text too. */
      self->usage->cell_count += MAX ((gint64) sheet->row_count * sheet->column_count - sheet->cells->len, 0);
      self->usage->text_bytes += sheet->row_count > 0 ? cells[sheet->cells->len - 1].row : 0;
      self->usage->row_count += sheet->row_count;
      if (!check_row_count (self->usage->row_count, error)
          || !kassa_workbook_check_capacity (self, 0, 0, error))
        return FALSE;
    }
  return TRUE;
}

static void
append_quoted (GString *csv, const char *text)
{
  g_string_append_c (csv, '"');
  for (const char *p = text;; p++)
    {
      gsize length = strcspn (p, "\"\r\n");

      g_string_append_len (csv, p, length);
      p += length;
      if (*p == '\0')
        break;
      if (*p != '\r' || p[1] != '\n')
        g_string_append (csv, *p == '"' ? "\"\"" : "\v");
    }
  g_string_append_c (csv, '"');
}

static void
append_repeated (GString *csv, char character, guint count)
{
  for (guint i = 0; i < count; i++)
    g_string_append_c (csv, character);
}

char *
kassa_worksheet_to_csv (const KassaWorksheet *self)
{
  GString *csv = g_string_sized_new (self->texts->len + 2 * (gsize) self->cells->len);
  guint row = 0, column = 0;

  for (guint i = 0; i < self->cells->len; i++)
    {
      const KassaCell *cell = &g_array_index (self->cells, KassaCell, i);
      gboolean is_last = i + 1 == self->cells->len;

      /* The last value that a file gives a cell counts. */
      if (!is_last && compare_cells (cell, cell + 1) == 0)
        continue;
      append_repeated (csv, '\n', cell->row - row);
      append_repeated (csv, ',', cell->column - column);
      append_quoted (csv, self->texts->str + cell->offset);
      row = cell->row;
      column = cell->column;
      if (is_last || cell[1].row != row)
        {
          append_repeated (csv, ',', self->column_count - 1 - column);
          column = 0;
        }
    }
  return g_string_free_and_steal (g_string_append_c (csv, '\n'));
}
