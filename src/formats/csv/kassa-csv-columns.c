#include "formats/csv/kassa-csv-private.h"
#include "model/kassa-text.h"

#include <glib/gi18n.h>

/* Gives the columns their roles: as a person says, or by a profile and by inference. */

#define MAX_SAMPLE_ROWS 1000

static guint
find_first_date (const KassaCsv *self, guint row)
{
  guint column = 0;

  while (!kassa_parsed_date_matches (kassa_csv_table_get (&self->table, row, column)))
    column++;
  return column;
}

/* A title can have a date and a balance, but has them in other columns than the bookings. */
static gboolean
starts_with_title (const KassaCsv *self, GArray *rows)
{
  guint first = g_array_index (rows, guint, 0), second = g_array_index (rows, guint, 1);

  return kassa_csv_table_get_row (&self->table, first)->n_cells
             != kassa_csv_table_get_row (&self->table, second)->n_cells
         && find_first_date (self, first) > find_first_date (self, second)
         && g_unichar_isalpha (
             g_utf8_get_char (kassa_csv_table_get (&self->table, first, find_first_date (self, second))));
}

/* The rows that look like bookings. Without a header, title rows are told from them by their width. */
static GArray *
pick_rows (KassaCsv *self)
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (guint));
  guint end = MIN (self->table.rows->len, self->body + MAX_SAMPLE_ROWS), n_filled = 0;

  for (guint row = self->body; row < end; row++)
    if (kassa_csv_row_is_dated_amount (&self->table, row))
      {
        g_array_append_val (rows, row);
        n_filled += kassa_csv_count_filled_cells (&self->table, row);
      }
  while (self->header < 0 && rows->len > 1
         && (3 * kassa_csv_count_filled_cells (&self->table, g_array_index (rows, guint, 0)) * rows->len
                 < 2 * n_filled
             || starts_with_title (self, rows)))
    {
      n_filled -= kassa_csv_count_filled_cells (&self->table, g_array_index (rows, guint, 0));
      g_array_remove_index (rows, 0);
    }
  return rows;
}

static void
column_clear (gpointer data)
{
  KassaColumn *column = data;

  g_free (column->title);
  g_free (column->sample);
}

/* Masks digits, since a title may name a period, and non-ASCII characters, which depend on the encoding. */
static char *
dup_layout_title (const char *title)
{
  GString *masked = g_string_new (NULL);

  for (const char *p = title; *p != '\0'; p = g_utf8_next_char (p))
    g_string_append_c (masked, (guchar) *p >= 0x80 ? '?' : g_ascii_isdigit (*p) ? '0' : g_ascii_tolower (*p));
  return g_string_free_and_steal (masked);
}

static void
report_columns (KassaCsv *csv, GArray *rows)
{
  GString *layout = g_string_new ("CSV");

  csv->report->columns = g_array_new (FALSE, FALSE, sizeof (KassaColumn));
  g_array_set_clear_func (csv->report->columns, column_clear);
  for (int i = 0; i < csv->n_columns; i++)
    {
      const char *value = "";

      for (guint j = 0; j < rows->len && *value == '\0'; j++)
        value = kassa_csv_table_get (&csv->table, g_array_index (rows, guint, j), i);

      KassaColumn column = { g_strdup (kassa_csv_get_title (csv, i)), g_strdup (value), csv->roles[i] };
      g_array_append_val (csv->report->columns, column);

      /* Without headings, the places of the dates tell banks apart. */
      g_autofree char *title = dup_layout_title (column.title);
      g_string_append_printf (layout, "\n%s",
                              csv->header < 0 && kassa_parsed_date_matches (value) ? "date" : title);
    }
  csv->report->profile = csv->profile ? g_strdup (csv->profile->name) : NULL;
  csv->report->layout = g_string_free_and_steal (layout);
}

/* Line IDs derive from the text, so a column stays part of it when a later step takes its role away. A note
 * is the holder's, and may change between two downloads. */
static void
mark_text_columns (KassaCsv *self)
{
  for (int column = 0; column < self->n_columns; column++)
    self->is_text[column] |=
        self->roles[column] >= KASSA_COLUMN_PAYEE && self->roles[column] < KASSA_COLUMN_NOTE;
}

/* A column that the profile does not name keeps its inferred role only if that is a description, a note,
 * or a direction with an empty heading, which no profile can name. */
static void
apply_profile (KassaCsv *self)
{
  GArray *named = self->profile->columns;

  for (KassaColumnRole role = 0; role < KASSA_N_COLUMN_ROLES; role++)
    self->columns[role] = -1;
  for (int column = 0; column < self->n_columns; column++)
    if ((self->roles[column] < KASSA_COLUMN_TEXT || self->roles[column] > KASSA_COLUMN_NOTE)
        && !(self->roles[column] == KASSA_COLUMN_DIRECTION && self->header >= 0
             && *kassa_csv_get_title (self, column) == '\0'))
      self->roles[column] = KASSA_COLUMN_NONE;
  for (guint i = 0; i < named->len; i++)
    if (g_array_index (named, KassaProfileColumn, i).column < self->n_columns)
      kassa_csv_assign (self, g_array_index (named, KassaProfileColumn, i).column,
                        g_array_index (named, KassaProfileColumn, i).role);
  for (int column = 0; column < self->n_columns; column++)
    kassa_csv_assign (self, column, self->roles[column]);
  self->columns[KASSA_COLUMN_NONE] = -1;
  self->sides_unsure = self->sides_inferred = FALSE;
}

gboolean
kassa_csv_find_columns (KassaCsv *self, GError **error)
{
  self->profile = kassa_csv_profile_find (&self->table);
  self->header = self->profile ? self->profile->header : kassa_csv_find_header (&self->table);
  if (!self->profile && self->header >= 0)
    kassa_csv_align_sections (&self->table, self->header);
  self->body = self->profile ? self->profile->body : (guint) self->header + 1;

  g_autoptr (GArray) rows = pick_rows (self);
  if (self->header >= 0)
    self->n_columns = kassa_csv_table_get_row (&self->table, self->header)->n_cells;
  for (guint i = 0; i < rows->len; i++)
    self->n_columns =
        MAX (self->n_columns,
             (int) kassa_csv_table_get_row (&self->table, g_array_index (rows, guint, i))->n_cells);
  if (self->header < 0 && rows->len > 0)
    self->body = g_array_index (rows, guint, 0);

  GArray *given = self->options->roles;

  self->roles = g_new0 (KassaColumnRole, self->n_columns);
  self->is_text = g_new0 (gboolean, self->n_columns);
  self->is_type = g_new0 (gboolean, self->n_columns);
  kassa_csv_detect_securities (self, rows);
  kassa_csv_find_ledger_columns (self, rows);
  for (KassaColumnRole role = 0; role < KASSA_N_COLUMN_ROLES; role++)
    self->columns[role] = -1;

  for (int column = 0; given && column < MIN (self->n_columns, (int) given->len); column++)
    kassa_csv_assign (self, column, g_array_index (given, KassaColumnRole, column));
  if (!given)
    kassa_csv_infer_roles (self, rows);
  mark_text_columns (self);
  if (!given && self->profile)
    apply_profile (self);
  else if (!given)
    kassa_csv_refine_roles (self, rows);
  mark_text_columns (self);
  kassa_csv_find_type_columns (self, rows);
  report_columns (self, rows);

  guint line = kassa_csv_get_line (self, MIN (self->body, self->table.rows->len - 1));
  if (self->columns[KASSA_COLUMN_DATE] < 0)
    return kassa_csv_ask (
        self, KASSA_QUESTION_COLUMNS, error,
        _ ("Line %u: no column could be told to be the date, so this may not be a bank statement"), line);
  if (!kassa_csv_has_money (self))
    return kassa_csv_ask (
        self, KASSA_QUESTION_COLUMNS, error,
        _ ("Line %u: no column could be told to be the amount, so this may not be a bank statement"), line);
  /* Dates and numbers alone could be any series of measurements. */
  if (!given && !self->profile && self->columns[KASSA_COLUMN_TEXT] < 0
      && self->columns[KASSA_COLUMN_PAYEE] < 0 && !self->has_payees_in_notes
      && (self->header < 0 || !kassa_csv_rate_header (&self->table, self->header)))
    return kassa_csv_ask (
        self, KASSA_QUESTION_COLUMNS, error,
        _ ("Line %u: no column has a payee or description, so this may not be a bank statement"), line);
  return TRUE;
}
