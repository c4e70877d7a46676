#include "formats/tables/kassa-csv-header.h"

#include "formats/common/kassa-amount-parser.h"
#include "formats/common/kassa-date-parser.h"
#include "formats/common/kassa-words.h"

#define MAX_TITLE_ROWS 200
#define MAX_SECTIONS 200
#define MAX_SECTION_COLUMNS 64

gboolean
kassa_csv_row_is_dated_amount (const KassaCsvTable *table, guint row)
{
  gboolean has_date = FALSE, has_number = FALSE;
  KassaParsedAmount amount;

  for (guint column = 0; column < kassa_csv_table_get_row (table, row)->n_cells; column++)
    {
      const char *cell = kassa_csv_table_get (table, row, column);

      if (!has_date && kassa_parsed_date_matches (cell))
        has_date = TRUE;
      else
        has_number = has_number || kassa_parsed_number_from_text (cell, &amount);
    }
  return has_date && has_number;
}

/* The roles that a row names, as bits; none if it holds a value. */
static guint
read_headings (const KassaCsvTable *table, guint row)
{
  guint n_cells = kassa_csv_table_get_row (table, row)->n_cells, roles = 0;
  KassaParsedAmount amount;

  for (guint column = 0; column < n_cells; column++)
    if (kassa_parsed_date_matches (kassa_csv_table_get (table, row, column))
        || kassa_parsed_amount_from_text (kassa_csv_table_get (table, row, column), &amount))
      return 0;
  for (guint column = 0; column < n_cells; column++)
    roles |= 1u << kassa_words_read_heading (kassa_csv_table_get (table, row, column)).role;
  return roles & ~(1u << KASSA_COLUMN_NONE);
}

int
kassa_csv_rate_header (const KassaCsvTable *table, guint row)
{
  guint roles = read_headings (table, row);
  guint money = 1u << KASSA_COLUMN_AMOUNT | 1u << KASSA_COLUMN_OUT | 1u << KASSA_COLUMN_IN;

  return (roles & 1u << KASSA_COLUMN_DATE) && (roles & money) ? __builtin_popcount (roles) : 0;
}

guint
kassa_csv_count_filled_cells (const KassaCsvTable *table, guint row)
{
  guint count = 0;

  for (guint column = 0; column < kassa_csv_table_get_row (table, row)->n_cells; column++)
    count += *kassa_csv_table_get (table, row, column) != '\0';
  return count;
}

int
kassa_csv_find_header (const KassaCsvTable *table)
{
  guint end = MIN (table->rows->len, MAX_TITLE_ROWS);
  int header = -1, best = 0;

  for (guint row = 0; row < end; row++)
    {
      int rating = kassa_csv_rate_header (table, row);

      if (rating > best)
        {
          header = row;
          best = rating;
        }
      else if (header >= 0 && kassa_csv_row_is_dated_amount (table, row))
        break;
    }

  /* Headings that are known only in part still stand right above the bookings, and are as many. */
  for (guint row = 0; header < 0 && row + 1 < end; row++)
    if (kassa_csv_row_is_dated_amount (table, row + 1)
        && kassa_csv_count_filled_cells (table, row) >= kassa_csv_count_filled_cells (table, row + 1)
        && read_headings (table, row))
      header = row;
  return header;
}

static gboolean
has_digit (const KassaCsvTable *table, guint row)
{
  for (guint column = 0; column < kassa_csv_table_get_row (table, row)->n_cells; column++)
    if (strpbrk (kassa_csv_table_get (table, row, column), G_CSET_DIGITS))
      return TRUE;
  return FALSE;
}

/* Sets `sources` to the index in the row `header` of each heading of the row `widest`, or -1. FALSE if
 * `header` has a heading that `widest` lacks. */
static gboolean
map_columns (const KassaCsvTable *table, guint header, guint widest, int *sources)
{
  guint n_columns = kassa_csv_table_get_row (table, widest)->n_cells;

  for (guint column = 0; column < n_columns; column++)
    sources[column] = -1;
  for (guint source = 0; source < kassa_csv_table_get_row (table, header)->n_cells; source++)
    {
      const char *heading = kassa_csv_table_get (table, header, source);
      guint column = 0;

      while (column < n_columns
             && (sources[column] >= 0 || !g_str_equal (heading, kassa_csv_table_get (table, widest, column))))
        column++;
      if (column < n_columns)
        sources[column] = source;
      else if (*heading != '\0')
        return FALSE;
    }
  return TRUE;
}

void
kassa_csv_align_sections (KassaCsvTable *table, guint header)
{
  guint starts[MAX_SECTIONS + 1] = { header }, n_sections = 1, widest = header;
  int sources[MAX_SECTIONS][MAX_SECTION_COLUMNS];

  for (guint row = header + 1; row < table->rows->len; row++)
    if (!has_digit (table, row) && kassa_csv_rate_header (table, row))
      {
        if (n_sections == MAX_SECTIONS)
          return;
        starts[n_sections++] = row;
        if (kassa_csv_count_filled_cells (table, row) > kassa_csv_count_filled_cells (table, widest))
          widest = row;
      }
  starts[n_sections] = table->rows->len;

  guint n_columns = kassa_csv_table_get_row (table, widest)->n_cells;
  for (guint i = 0; i < n_sections; i++)
    if (n_columns > MAX_SECTION_COLUMNS || !map_columns (table, starts[i], widest, sources[i]))
      return;
  for (guint i = 0; i < n_sections; i++)
    {
      gboolean is_aligned = TRUE;

      for (guint column = 0; column < n_columns; column++)
        is_aligned &=
            sources[i][column] == (int) column || *kassa_csv_table_get (table, widest, column) == '\0';
      for (guint row = starts[i] + 1; !is_aligned && row < starts[i + 1]; row++)
        if (kassa_csv_count_filled_cells (table, row) > 1)
          kassa_csv_table_reorder_cells (table, row, sources[i], n_columns);
      g_array_index (table->rows, KassaCsvRow, starts[i]).first_cell =
          kassa_csv_table_get_row (table, widest)->first_cell;
      g_array_index (table->rows, KassaCsvRow, starts[i]).n_cells = n_columns;
    }
}
