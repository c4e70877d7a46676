#pragma once

#include "formats/workbooks/kassa-workbook.h"

/* Whether `text` is a web page with a table, which many banks name ".xls". */
gboolean kassa_html_detect (const char *text);
gboolean kassa_html_read (const char *text, KassaWorkbook *workbook, GError **error);
