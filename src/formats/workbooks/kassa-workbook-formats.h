#pragma once

#include "formats/workbooks/kassa-workbook.h"

/* Each adds the sheets of one file format to `workbook`. `members` is a result of kassa_archive_unpack(). */

#define KASSA_XLSX_WORKBOOK_PART "xl/workbook.xml"
#define KASSA_XLSX_CONTENT_TYPES_PART "[Content_Types].xml"
#define KASSA_ODS_MANIFEST_PART "META-INF/manifest.xml"

gboolean kassa_xlsx_read (GArray *members, KassaWorkbook *workbook, GError **error);
gboolean kassa_ods_read (GArray *members, KassaWorkbook *workbook, GError **error);
/* `content` is the part content.xml, or a flat ODS file. */
gboolean kassa_ods_read_content (GBytes *content, KassaWorkbook *workbook, GError **error);
/* `stream` holds BIFF records. */
gboolean kassa_xls_read (GBytes *stream, KassaWorkbook *workbook, GError **error);
/* Excel 2003 XML. */
gboolean kassa_spreadsheet_xml_read (GBytes *bytes, KassaWorkbook *workbook, GError **error);
