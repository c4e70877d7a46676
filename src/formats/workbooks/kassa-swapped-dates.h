#pragma once

#include "formats/workbooks/kassa-workbook.h"

/* A spreadsheet program that opens a CSV file with the wrong date order makes a date of 03/04 with day and
 * month swapped, and leaves 25/04 as text. This fails for a sheet that has such a column. */
gboolean kassa_worksheet_check_swapped_dates (const KassaWorksheet *self, GError **error);
