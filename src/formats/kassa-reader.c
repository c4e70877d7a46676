#include "formats/kassa-reader.h"

#include "formats/apps/kassa-app-readers.h"
#include "formats/banks/kassa-bank-readers.h"
#include "formats/common/kassa-archive.h"
#include "formats/common/kassa-statement-join.h"
#include "formats/csv/kassa-csv-reader.h"
#include "formats/workbooks/kassa-html.h"
#include "formats/workbooks/kassa-sheet-selection.h"
#include "formats/workbooks/kassa-workbook-file.h"
#include "model/kassa-error.h"

#include <glib/gi18n.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

#define MAX_FILE_BYTES ((gsize) KASSA_MAX_FILE_MIB * 1024 * 1024)
#define READ_BLOCK_BYTES ((gsize) 1024 * 1024)
#define BYTE_ORDER_MARK "\ufeff"

static const KassaReader *const bank_readers[] = { &kassa_camt_reader, &kassa_ofx_reader, &kassa_mt940_reader,
                                                   &kassa_qif_reader, NULL };
static const KassaReader *const table_readers[] = { &kassa_csv_reader, NULL };

/* The first reader that detects `bytes` or, if those are NULL, `text`. Formats with a signature go before
 * CSV. */
static const KassaReader *
find_reader (GBytes *bytes, const char *text)
{
  const KassaReader *const *lists[] = { bank_readers, kassa_app_readers, table_readers };

  for (guint i = 0; i < G_N_ELEMENTS (lists); i++)
    for (const KassaReader *const *reader = lists[i]; *reader; reader++)
      if (bytes ? (*reader)->detect_bytes && (*reader)->detect_bytes (bytes)
                : (*reader)->detect && (*reader)->detect (text))
        return *reader;
  return NULL;
}

static const KassaReader *
find_text_reader (const char *text)
{
  return find_reader (NULL, text);
}

/* NULL for bytes that are not text. */
static char *
decode_text (GBytes *bytes, KassaEncoding encoding, KassaReadReport *report)
{
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);

  /* ICU takes UTF-8 with one or two accents for Latin-1. */
  if (g_utf8_validate_len (data, size, NULL))
    return g_strndup (data, size);
  report->relevant_questions |= 1u << KASSA_QUESTION_ENCODING;

  UErrorCode status = U_ZERO_ERROR;
  UCharsetDetector *detector = ucsdet_open (&status);
  /* No encoding takes more than three bytes of UTF-8 for one of its own. */
  int32_t capacity = 3 * size + 1, length = 0;
  g_autofree char *text = g_malloc (capacity);

  /* English tag names would outweigh the text of a web page. */
  ucsdet_enableInputFilter (detector, TRUE);
  ucsdet_setText (detector, data, size, &status);
  const UCharsetMatch *match = ucsdet_detect (detector, &status);
  const char *name = encoding ? kassa_question_get_info (KASSA_QUESTION_ENCODING)->choices[encoding - 1].name
                     : match  ? ucsdet_getName (match, &status)
                              : NULL;
  if (name)
    length = ucnv_convert ("UTF-8", name, text, capacity, data, size, &status);
  ucsdet_close (detector);

  return name && U_SUCCESS (status) && !memchr (text, '\0', length) ? g_steal_pointer (&text) : NULL;
}

static gboolean
check_size (guint64 size, GError **error)
{
  return size <= MAX_FILE_BYTES
         || kassa_fail (error, KASSA_ERROR_LIMIT, _ ("The file is too large; the limit is %d MiB"),
                        KASSA_MAX_FILE_MIB);
}

typedef struct
{
  const KassaReadOptions *options;
  KassaReadReport *report;
  GCancellable *cancellable;
  KassaStatement *statement;
  guint n_detected; /* files and sheets so far */
  KassaWorkbookUsage usage;
  const char *refusal; /* for the last file of a known format without a statement */
} Reading;

static gboolean
read_workbook (Reading *self, KassaWorkbook *workbook, GError **error)
{
  KassaSheetReading reading = { find_text_reader, self->options, self->statement, self->report };

  if (!kassa_workbook_finish (workbook, error) || !kassa_workbook_read_sheets (workbook, &reading, error))
    return FALSE;
  self->n_detected += reading.sheet_count;
  if (reading.sheet_count == 0)
    self->refusal =
        reading.has_hidden_table
            ? _ ("The workbook has dates and amounts only in hidden sheets; unhide those that are to be imported")
            : _ ("The file is not a bank statement that Kassa can read: none of its tables has dates and amounts");
  return TRUE;
}

/* A file of no known format is no failure yet, because an archive may hold others. */
static gboolean
read_content (Reading *self, GBytes *bytes, GError **error)
{
  if (g_bytes_get_size (bytes) == 0)
    return TRUE;

  KassaWorkbookFormat format = kassa_workbook_detect (bytes);
  /* Other apps use the container of XLS too. */
  const KassaReader *reader = !format || format == KASSA_WORKBOOK_XLS ? find_reader (bytes, NULL) : NULL;
  if (reader)
    {
      self->n_detected++;
      return reader->read_bytes (bytes, self->statement, self->cancellable, error);
    }
  if (kassa_workbook_format_get_refusal (format))
    {
      self->refusal = kassa_workbook_format_get_refusal (format);
      return TRUE;
    }

  g_autoptr (KassaWorkbook) workbook = kassa_workbook_new (&self->usage, self->cancellable);
  if (format)
    return kassa_workbook_load (workbook, format, bytes, error) && read_workbook (self, workbook, error);

  g_autofree char *decoded = decode_text (bytes, self->options->encoding, self->report);
  if (!decoded)
    return TRUE;

  char *text = decoded + (g_str_has_prefix (decoded, BYTE_ORDER_MARK) ? strlen (BYTE_ORDER_MARK) : 0);
  if (kassa_html_detect (text))
    return kassa_html_read (text, workbook, error) && read_workbook (self, workbook, error);

  reader = find_text_reader (text);
  self->n_detected += reader != NULL;
  return !reader
         || reader->read (text, self->options, self->statement, self->report, self->cancellable, error);
}

static gboolean
read_archive (Reading *self, GBytes *bytes, GError **error)
{
  g_autoptr (GArray) members =
      kassa_archive_unpack_counted (bytes, &self->usage.unpacked_bytes, self->cancellable, error);
  GPtrArray *accounts = self->statement->accounts;

  for (guint i = 0; members && i < members->len; i++)
    {
      const KassaArchiveMember *member = &g_array_index (members, KassaArchiveMember, i);
      guint n_detected = self->n_detected, n_accounts = accounts->len;

      kassa_read_report_clear (self->report);
      if (!read_content (self, member->bytes, error))
        {
          if (member->name)
            g_prefix_error (error, "%s: ", member->name);
          return FALSE;
        }
      if (member->name && self->n_detected == n_detected)
        kassa_warn (self->statement->warnings,
                    _ ("Skipped “%s” in the archive, which is not a statement that Kassa can read"),
                    member->name);
      for (guint j = n_accounts; j < accounts->len; j++)
        ((KassaStatementAccount *) accounts->pdata[j])->file = i;
    }
  return members != NULL;
}

KassaStatement *
kassa_statement_read (GBytes *bytes, const KassaReadOptions *options, KassaReadReport *report,
                      GCancellable *cancellable, GError **error)
{
  if (!check_size (g_bytes_get_size (bytes), error))
    return NULL;
  if (g_bytes_get_size (bytes) == 0)
    {
      g_set_error_literal (error, KASSA_ERROR, KASSA_ERROR_INVALID,
                           _ ("The file is empty, so it is not a bank statement"));
      return NULL;
    }

  g_autoptr (KassaStatement) statement = kassa_statement_new ();
  Reading reading = { options, report, cancellable, statement };
  gboolean is_archive =
      kassa_archive_recognise (bytes) && !kassa_workbook_detect (bytes) && !find_reader (bytes, NULL);

  if (!(is_archive ? read_archive : read_content) (&reading, bytes, error))
    return NULL;
  if (reading.n_detected == 0)
    {
      g_set_error_literal (
          error, KASSA_ERROR, KASSA_ERROR_INVALID,
          reading.refusal
              ? reading.refusal
              : _ ("The file is not a bank statement that Kassa can read: it is not OFX, QIF, CAMT or MT940, and has no CSV table of dates and amounts"));
      return NULL;
    }
  if (options->sheet && !report->sheets)
    {
      g_set_error (error, KASSA_ERROR, KASSA_ERROR_INVALID,
                   _ ("The file is not a workbook, so it has no sheet “%s”"), options->sheet);
      return NULL;
    }
  /* A book's accounts are distinct, whatever their numbers. */
  return ((statement->is_book && (statement->migration || reading.n_detected == 1))
          || kassa_statement_join_accounts (statement, error))
                 && kassa_statement_finish (statement, error)
             ? g_steal_pointer (&statement)
             : NULL;
}

GBytes *
kassa_statement_load_bytes (GFile *file, GCancellable *cancellable, GError **error)
{
  g_autoptr (GFileInputStream) stream = g_file_read (file, cancellable, error);

  if (!stream)
    return NULL;

  g_autoptr (GFileInfo) info =
      g_file_input_stream_query_info (stream, G_FILE_ATTRIBUTE_STANDARD_SIZE, cancellable, NULL);
  if (info && !check_size (g_file_info_get_attribute_uint64 (info, G_FILE_ATTRIBUTE_STANDARD_SIZE), error))
    return NULL;

  /* A pipe has no size, so the limit also ends the reading. */
  g_autoptr (GByteArray) contents = g_byte_array_new ();
  for (gsize n_read = READ_BLOCK_BYTES; n_read == READ_BLOCK_BYTES && contents->len <= MAX_FILE_BYTES;)
    {
      guint start = contents->len;

      g_byte_array_set_size (contents, start + READ_BLOCK_BYTES);
      if (!g_input_stream_read_all (G_INPUT_STREAM (stream), contents->data + start, READ_BLOCK_BYTES,
                                    &n_read, cancellable, error))
        return NULL;
      g_byte_array_set_size (contents, start + n_read);
    }

  return g_byte_array_free_to_bytes (g_steal_pointer (&contents));
}

KassaStatement *
kassa_statement_read_file (GFile *file, const KassaReadOptions *options, KassaReadReport *report,
                           GCancellable *cancellable, GError **error)
{
  g_autoptr (GBytes) bytes = kassa_statement_load_bytes (file, cancellable, error);

  return bytes ? kassa_statement_read (bytes, options, report, cancellable, error) : NULL;
}

gboolean
kassa_file_is_receipt (GFile *file)
{
  g_autofree char *name = g_file_get_basename (file);
  g_autofree char *type = g_content_type_guess (name, NULL, 0, NULL);

  return g_str_has_prefix (type, "image/") || g_str_equal (type, "application/pdf");
}
