#pragma once

#include "formats/tables/kassa-csv-table.h"

/* Whether a row has a date and, apart from it, a number. */
gboolean kassa_csv_row_is_dated_amount (const KassaCsvTable *table, guint row);
/* How many roles a row's headings name; 0 unless they include a date and money. */
int kassa_csv_rate_header (const KassaCsvTable *table, guint row);
guint kassa_csv_count_filled_cells (const KassaCsvTable *table, guint row);
/* If the table has further headers, and one has the headings of all, gives every section that one's columns.
 */
void kassa_csv_align_sections (KassaCsvTable *table, guint header);
/* The row with the headings, or -1. */
int kassa_csv_find_header (const KassaCsvTable *table);
