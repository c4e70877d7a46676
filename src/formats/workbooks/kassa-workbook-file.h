#pragma once

#include "formats/workbooks/kassa-workbook.h"

typedef enum
{
  KASSA_WORKBOOK_NONE,
  KASSA_WORKBOOK_XLSX,
  KASSA_WORKBOOK_ODS,
  KASSA_WORKBOOK_FLAT_ODS,
  KASSA_WORKBOOK_XLS,
  KASSA_WORKBOOK_BIFF_STREAM, /* XLS records without their container */
  KASSA_WORKBOOK_SPREADSHEET_XML,
  /* The rest are only recognised. */
  KASSA_WORKBOOK_XLSB,
  KASSA_WORKBOOK_NUMBERS,
  KASSA_WORKBOOK_EXCEL_4,
  KASSA_WORKBOOK_MHTML,
  KASSA_WORKBOOK_PDF,
} KassaWorkbookFormat;

KassaWorkbookFormat kassa_workbook_detect (GBytes *bytes);
/* The translated message for a format that is only recognised; otherwise NULL. */
const char *kassa_workbook_format_get_refusal (KassaWorkbookFormat format);
/* Adds the sheets of `bytes`, whose `format` has no refusal. A document that is no spreadsheet may have none.
 */
gboolean kassa_workbook_load (KassaWorkbook *self, KassaWorkbookFormat format, GBytes *bytes, GError **error);
