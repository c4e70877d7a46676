#include "formats/workbooks/kassa-number-format.h"
#include "kassa-test-reading.h"
#include "kassa-test-zip.h"
#include "model/kassa-error.h"

/* The values of cells in each file format, and the files that are refused. */

#define MONTHS                                                                                               \
  "20250303 -112.40 Bäckerei \"Korn\"|20250304 -2.50 Żabka|20250327 1500.00 Larch Studio|20250401 -700.00 Rent|warning"
#define XLSX(rows)                                                                                           \
  "==> xl/workbook.xml\n<workbook><sheet name='A' id='a'/></workbook>\n"                                     \
  "==> xl/_rels/workbook.xml.rels\n<r><Relationship Id='a' Type='worksheet' Target='a.xml'/></r>\n"          \
  "==> xl/a.xml\n<worksheet>" rows "</worksheet>"
#define XLSX_TEXT(text) "<c t='str'><v>" text "</v></c>"
#define XLSX_HEADER "<row>" XLSX_TEXT ("Date") XLSX_TEXT ("Payee") XLSX_TEXT ("Amount") "</row>"
#define ODS(rows) "==> META-INF/manifest.xml\n<manifest/>\n==> content.xml\n<table>" rows "</table>"
#define ODS_TEXT(text) "<table-cell><p>" text "</p></table-cell>"
#define REPEAT_10(text) text text text text text text text text text text

static GBytes *
load_seed (const char *name)
{
  g_autofree char *path = g_test_build_filename (G_TEST_DIST, "fuzz", "seeds", name, NULL);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GBytes) bytes = g_file_load_bytes (file, NULL, NULL, NULL);

  return pack_listed_members (bytes);
}

static void
assert_refused (GBytes *bytes, KassaError code, const char *pattern)
{
  g_auto (KassaReadReport) report = { 0 };
  g_autoptr (GError) error = NULL;

  g_assert_null (kassa_statement_read (bytes, &(KassaReadOptions){ 0 }, &report, NULL, &error));
  g_test_message ("%s", error->message);
  g_assert_error (error, KASSA_ERROR, (int) code);
  g_assert_true (g_pattern_match_simple (pattern, error->message));
}

static void
test_number_formats (void)
{
  static const struct
  {
    const char *code;
    double value;
    const char *expected;
  } cases[] = {
    { "General", 112.39999999, "112.40" },
    { "General", 0.1 + 0.2, "0.30" },
    { "General", 112.4f, "112.40" },
    { "General", -5.5e-17, "0.00" },
    { "General", 1.234, "1.2340" },
    { "General", 123456.789, "123456.7890" },
    { "General", 0.00012345, "0.0001234500" },
    { "General", 1234567890123456, "1234567890123456" },
    { "General", 1e300, "1.000000e+300" },
    { "0.00", 250, "250.00" },
    { "0.00", 100.0 / 3, "33.33" },
    { "0.00", -1.005, "-1.01" },
    { "0.00", 9.999, "10.00" },
    { "0.000", 1.234, "1.2340" },
    { "#,##0", 112.4, "112.40" },
    { "#,##0.00\\ [$€-407];[Red]\\-#,##0.00", -5, "-5.00 €" },
    { "_(\"$\"* #,##0.00_);_(\"$\"* \\(#,##0.00\\)", 5, "5.00" },
    { "0.00\" Dr\"", 5, "5.00 Dr" },
    { "0.00\" Cr\";0.00\" Dr\"", -5, "-5.00" },
    { "0.00 \"days\"", 45719, "45719.00" },
    { "[Red]General", 45719, "45719" },
    { "dd/mm/yyyy;@", 45719, "2025-03-03" },
    { "[$-409]m/d/yy h:mm AM/PM", 45719.75, "2025-03-03 18:00:00" },
    { "yyyy-mm-dd hh:mm:ss.000", 45719.9999999999, "2025-03-04" },
    { "mmm yy", 45717, "2025-03" },
    { "mmm yy", 45719, "2025-03-03" },
    { "[h]:mm", 0.5, "12:00:00" },
    { "dd/mm/yyyy", -12.5, "-12.50" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      KassaNumberFormat format = kassa_number_format_parse (cases[i].code);
      KassaCellText actual = kassa_number_format_apply (&format, cases[i].value, FALSE);

      g_assert_cmpstr (actual.text, ==, cases[i].expected);
    }
}

static void
test_samples (void)
{
  /* LibreOffice wrote the first three. */
  static const char *const cases[][2] = {
    { "xlsx/months.xlsx", MONTHS },
    { "xls/months.xls", MONTHS },
    { "ods/months.ods", MONTHS },
    { "xlsx/members.txt", "Giro|EUR|20250303 -3.33 Cafe Lumo|Visa|20250304 -12.00 Books" },
    { "ods/members.txt", "CHF|20250303 -3.33 Cafe Lumo|20250303 -3.33 Cafe Lumo" },
    { "xls/bare-sheet.xls", "20250303 -4.50 Café" },
    { "spreadsheet-xml/giro.xml", "20250303 -112.40 Cafe Lumo" },
    { "html/nested.xls",
      "DE02120300000000202051|20250313 -1204.50 Bäckerei Korn & Co|20250314 1500.00 Lohn März" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GBytes) bytes = load_seed (cases[i][0]);

      assert_reads (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), &(KassaReadOptions){ 0 },
                    cases[i][1]);
    }
}

static void
test_truncation (void)
{
  static const char *const names[] = { "xlsx/months.xlsx", "xls/months.xls",  "xls/bare-sheet.xls",
                                       "ods/months.ods",   "html/nested.xls", "spreadsheet-xml/giro.xml" };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autoptr (GBytes) bytes = load_seed (names[i]);
      g_autoptr (GBytes) start = g_bytes_new_from_bytes (bytes, 0, g_bytes_get_size (bytes) * 9 / 10);

      assert_refused (start, KASSA_ERROR_INVALID, "*damaged*");
    }
}

static void
test_refusals (void)
{
  static const struct
  {
    const char *input, *pattern;
    KassaError code;
  } cases[] = {
    { "%PDF-1.7\n", "*PDF*download*" },
    { "==> Index/Document.iwa\nx", "*Numbers*export*" },
    { "==> xl/workbook.bin\nx", "*XLSB*save it as XLSX" },
    { "==> statement.pdf\n%PDF-1.7\n", "*PDF*" },
    { "MIME-Version: 1.0\n", "*MHTML*" },
    { "==> META-INF/manifest.xml\n<m><encryption-data/></m>", "*password*" },
    { "<html><table><tr><td>Session expired</td></tr></table>", "*not a bank statement*" },
    { XLSX (XLSX_HEADER "<row r='2'>" XLSX_TEXT ("2025-03-03") XLSX_TEXT (
          "Cafe\nLumo") "<c><v>-1</v></c></row>"
                        "<row r='7'>" XLSX_TEXT ("2025-03-04") XLSX_TEXT ("Rent") "<c><f>C2*2</f></c></row>"),
      "Line 7: *formula without a saved result*" },
    { ODS (
          "<table-row>" ODS_TEXT ("Date") ODS_TEXT ("Payee")
              ODS_TEXT ("Amount") "</table-row><table-row>" ODS_TEXT ("2025-03-03") ODS_TEXT (
                  "Rent") "<table-cell value-type='float' value='0'><p>#DIV/0!</p></table-cell></table-row>"),
      "Line 2: *#DIV/0!*" },
    { XLSX ("<row><c t='s'><v>0</v></c></row>"), "*damaged*" },
    { XLSX ("<row><c r='XFD1'><v>1</v></c></row>"), "Line 1 has too many columns*", KASSA_ERROR_LIMIT },
    { XLSX ("<row><c r='A99999999999999999999'><v>1</v></c></row>"), "*too many rows*", KASSA_ERROR_LIMIT },
    { XLSX (REPEAT_10 (REPEAT_10 ("<a>"))), "*nested too deeply*", KASSA_ERROR_LIMIT },
    { REPEAT_10 (REPEAT_10 ("<table>")) "<table></table>", "*nested too deeply*", KASSA_ERROR_LIMIT },
    { ODS (
          "<table-row number-rows-repeated='1000000'><table-cell number-columns-repeated='1000'><p>x</p></table-cell></table-row>"),
      "*too many cells*", KASSA_ERROR_LIMIT },
    { ODS ("<table-row number-rows-repeated='1000000'><table-cell><p>" REPEAT_10 (
          REPEAT_10 ("0123456789")) "</p></table-cell></table-row>"),
      "*too much text*", KASSA_ERROR_LIMIT },
    { ODS (
          "<table-row number-rows-repeated='30000'><table-cell number-columns-repeated='1000'/><table-cell><p>x</p></table-cell></table-row>"),
      "*too many cells*", KASSA_ERROR_LIMIT },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GBytes) input = g_bytes_new_static (cases[i].input, strlen (cases[i].input));
      g_autoptr (GBytes) bytes = pack_listed_members (input);

      assert_refused (bytes, cases[i].code, cases[i].pattern);
    }
}

/* An encrypted XLSX file is a compound file with the stream "EncryptedPackage". */
static void
test_encrypted_package (void)
{
  GByteArray *file = g_bytes_unref_to_array (load_seed ("xls/months.xls"));
  guint8 *name = memmem (file->data, file->len, "W\0o\0r\0k\0b\0o\0o\0k", 16);

  for (const char *p = "EncryptedPackage"; *p != '\0'; p++, name += 2)
    *name = *p;

  g_autoptr (GBytes) bytes = g_byte_array_free_to_bytes (file);
  assert_refused (bytes, KASSA_ERROR_INVALID, "*password*");
}

static void
append_record (GString *stream, guint type, const char *data, gsize size)
{
  const char header[] = { type & 0xff, type >> 8, size, 0 };

  g_string_append_len (stream, header, sizeof header);
  g_string_append_len (stream, data, size);
}

#define APPEND_RECORD(stream, type, literal) append_record ((stream), (type), (literal), sizeof (literal) - 1)

static void
test_biff_records (void)
{
  g_autoptr (GString) stream = g_string_new (NULL);

  APPEND_RECORD (stream, 0x0809, "\0\6\x10\0");
  APPEND_RECORD (stream, 0x0022, "\1\0");
  APPEND_RECORD (stream, 0x00e0, "\0\0\0\0");
  APPEND_RECORD (stream, 0x00e0, "\0\0\16\0");
  /* A string with one formatting run, which changes to UTF-16 in a CONTINUE record; then a second string. */
  APPEND_RECORD (stream, 0x00fc, "\2\0\0\0\2\0\0\0\4\0\10\1\0Zo");
  APPEND_RECORD (stream, 0x003c, "\1\x42\1t\0\0\0\0\0\4\0\0Rent");
  /* Each row has a LABELSST, and a MULRK with a date and an amount in hundredths. */
  APPEND_RECORD (stream, 0x00fd, "\0\0\0\0\0\0\0\0\0\0");
  APPEND_RECORD (stream, 0x00bd, "\0\0\1\0\1\0\x86\xb3\2\0\0\0\xfb\xf8\xff\xff\2\0");
  APPEND_RECORD (stream, 0x00fd, "\1\0\0\0\0\0\1\0\0\0");
  APPEND_RECORD (stream, 0x00bd, "\1\0\1\0\1\0\x8a\xb3\2\0\0\0\1\0\xf0\xbf\2\0");
  APPEND_RECORD (stream, 0x000a, "");
  assert_reads (stream->str, stream->len, &(KassaReadOptions){ 0 },
                "20250303 -4.50 Zołt|20250304 -0.01 Rent");

  g_string_truncate (stream, 8);
  APPEND_RECORD (stream, 0x002f, "\1\0");

  g_autoptr (GBytes) encrypted = g_bytes_new (stream->str, stream->len);
  assert_refused (encrypted, KASSA_ERROR_INVALID, "*password*");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/cells/number-formats", test_number_formats);
  g_test_add_func ("/cells/samples", test_samples);
  g_test_add_func ("/cells/truncation", test_truncation);
  g_test_add_func ("/cells/refusals", test_refusals);
  g_test_add_func ("/cells/encrypted-package", test_encrypted_package);
  g_test_add_func ("/cells/biff-records", test_biff_records);
  return g_test_run ();
}
