#include "formats/workbooks/kassa-workbook-file.h"

#include "formats/common/kassa-archive.h"
#include "formats/common/kassa-xml.h"
#include "formats/workbooks/kassa-compound-file.h"
#include "formats/workbooks/kassa-workbook-formats.h"

#include <glib/gi18n.h>

#define SAMPLE_BYTES 8192

static KassaWorkbookFormat
detect_zip (GBytes *bytes)
{
  static const char *const names[] = { KASSA_XLSX_WORKBOOK_PART,
                                       "xl/workbook.bin",
                                       "Index/Document.iwa",
                                       "Index.zip",
                                       KASSA_ODS_MANIFEST_PART,
                                       KASSA_XLSX_CONTENT_TYPES_PART,
                                       NULL };
  static const KassaWorkbookFormat formats[] = { KASSA_WORKBOOK_XLSX,    KASSA_WORKBOOK_XLSB,
                                                 KASSA_WORKBOOK_NUMBERS, KASSA_WORKBOOK_NUMBERS,
                                                 KASSA_WORKBOOK_ODS,     KASSA_WORKBOOK_XLSX };
  int index = kassa_archive_find_name (bytes, names);

  return index < 0 ? KASSA_WORKBOOK_NONE : formats[index];
}

KassaWorkbookFormat
kassa_workbook_detect (GBytes *bytes)
{
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);
  g_autofree char *sample = g_strndup (size > 0 ? data : "", MIN (size, SAMPLE_BYTES));

  if (kassa_archive_recognise (bytes))
    return detect_zip (bytes);
  if (kassa_compound_file_recognise (bytes))
    return KASSA_WORKBOOK_XLS;
  /* A BOF record: 9, the version and a length of at most 16. */
  if (size >= 8 && data[0] == 9 && data[2] >= 4 && data[2] <= 16 && data[3] == 0)
    return data[1] == 8 ? KASSA_WORKBOOK_BIFF_STREAM : KASSA_WORKBOOK_EXCEL_4;
  if (g_str_has_prefix (sample, "%PDF-"))
    return KASSA_WORKBOOK_PDF;
  if (g_ascii_strncasecmp (sample, "MIME-Version:", strlen ("MIME-Version:")) == 0)
    return KASSA_WORKBOOK_MHTML;
  if (strstr (sample, "mimetype=\"application/vnd.oasis.opendocument.spreadsheet\""))
    return KASSA_WORKBOOK_FLAT_ODS;
  return kassa_xml_starts_with (bytes, "Workbook") ? KASSA_WORKBOOK_SPREADSHEET_XML : KASSA_WORKBOOK_NONE;
}

const char *
kassa_workbook_format_get_refusal (KassaWorkbookFormat format)
{
  switch (format)
    {
    case KASSA_WORKBOOK_XLSB:
      return _ (
          "Kassa cannot read Excel binary workbooks (XLSB); open it in a spreadsheet program and save it as XLSX");
    case KASSA_WORKBOOK_NUMBERS:
      return _ ("Kassa cannot read Apple Numbers files; export it from Numbers as Excel or CSV");
    case KASSA_WORKBOOK_EXCEL_4:
      return _ (
          "Kassa cannot read files of Excel 4 or older; open it in a spreadsheet program and save it as XLSX");
    case KASSA_WORKBOOK_MHTML:
      return _ (
          "Kassa cannot read web archives (MHTML); open it in a spreadsheet program and save it as XLSX");
    case KASSA_WORKBOOK_PDF:
      return _ (
          "Kassa cannot import PDF statements; download the transactions from your bank as CSV, Excel, OFX or CAMT");
    default:
      return NULL;
    }
}

static gboolean
load_compound_file (KassaWorkbook *self, GBytes *bytes, GError **error)
{
  /* Encrypted XLSX, Excel 97 and Excel 5. */
  static const char *const stream_names[] = { "EncryptedPackage", "Workbook", "Book" };

  for (guint i = 0; i < G_N_ELEMENTS (stream_names); i++)
    {
      g_autoptr (GBytes) stream = NULL;

      if (!kassa_compound_file_read_stream (bytes, stream_names[i], &stream))
        return kassa_workbook_fail_corrupt (error);
      if (stream)
        return i == 0 ? kassa_workbook_fail_encrypted (error) : kassa_xls_read (stream, self, error);
    }
  return TRUE;
}

gboolean
kassa_workbook_load (KassaWorkbook *self, KassaWorkbookFormat format, GBytes *bytes, GError **error)
{
  if (format == KASSA_WORKBOOK_XLS)
    return load_compound_file (self, bytes, error);
  if (format == KASSA_WORKBOOK_BIFF_STREAM)
    return kassa_xls_read (bytes, self, error);
  if (format == KASSA_WORKBOOK_SPREADSHEET_XML)
    return kassa_spreadsheet_xml_read (bytes, self, error);
  if (format == KASSA_WORKBOOK_FLAT_ODS)
    return kassa_ods_read_content (bytes, self, error);

  g_autoptr (GArray) members =
      kassa_archive_unpack_counted (bytes, &self->usage->unpacked_bytes, self->cancellable, error);
  return members && (format == KASSA_WORKBOOK_XLSX ? kassa_xlsx_read : kassa_ods_read) (members, self, error);
}
