#include "formats/workbooks/kassa-compound-file.h"
#include "formats/workbooks/kassa-workbook-formats.h"

/* The BIFF records of Excel 5 to 2003 (MS-XLS). */

#define RECORD_HEADER_BYTES 4
#define VERSION_BIFF8 0x0600
#define SUBSTREAM_GLOBALS 0x0005
#define CODE_PAGE_MAC_ROMAN 10000

enum
{
  RECORD_FORMULA = 0x0006,
  RECORD_EOF = 0x000a,
  RECORD_DATE1904 = 0x0022,
  RECORD_FILE_PASS = 0x002f,
  RECORD_CONTINUE = 0x003c,
  RECORD_CODE_PAGE = 0x0042,
  RECORD_BOUND_SHEET = 0x0085,
  RECORD_MUL_RK = 0x00bd,
  RECORD_RSTRING = 0x00d6,
  RECORD_XF = 0x00e0,
  RECORD_SST = 0x00fc,
  RECORD_LABEL_SST = 0x00fd,
  RECORD_NUMBER = 0x0203,
  RECORD_LABEL = 0x0204,
  RECORD_BOOL_ERR = 0x0205,
  RECORD_STRING = 0x0207,
  RECORD_RK = 0x027e,
  RECORD_FORMAT = 0x041e,
  RECORD_BOF = 0x0809,
};

enum
{
  STRING_IS_UTF16 = 0x01,
  STRING_HAS_PHONETICS = 0x04,
  STRING_HAS_RUNS = 0x08,
};

typedef struct
{
  guint32 offset;
  gboolean is_hidden;
  const char *name;
} SheetEntry;

typedef struct
{
  KassaWorkbook *workbook;
  const guint8 *data;
  gsize size, offset, record_end;
  gsize parsed_bytes;
  gboolean is_corrupt; /* after that, reads give 0 */

  gboolean is_biff8;
  guint code_page;
  GHashTable *defined_formats; /* format ID → KassaNumberFormat */
  GArray *format_ids;          /* guint by XF index */
  GArray *sheet_entries;       /* SheetEntry */
  GPtrArray *shared_strings;
  GStringChunk *strings;
  GString *text;
  KassaCellIndex formula_index; /* of the cell whose result the next STRING record holds */
} Reader;

static void
reader_clear (Reader *self)
{
  g_hash_table_unref (self->defined_formats);
  g_array_unref (self->format_ids);
  g_array_unref (self->sheet_entries);
  g_ptr_array_unref (self->shared_strings);
  g_string_chunk_free (self->strings);
  g_string_free (self->text, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reader, reader_clear)

/* The type of the record after the current one; 0 at the end of the stream. */
static guint
peek_record_type (const Reader *self)
{
  return self->record_end <= self->size && self->size - self->record_end >= RECORD_HEADER_BYTES
             ? kassa_read_uint16_le (self->data + self->record_end)
             : 0;
}

/* Moves to the next record and returns its type. */
static guint
start_record (Reader *self)
{
  guint type = peek_record_type (self);
  guint64 start = (guint64) self->record_end + RECORD_HEADER_BYTES;
  gsize length = start <= self->size ? kassa_read_uint16_le (self->data + start - 2) : 0;

  /* Sheets that overlap would multiply the time that the stream takes. */
  self->parsed_bytes += RECORD_HEADER_BYTES + length;
  self->is_corrupt |= start + length > self->size || self->parsed_bytes > self->size;
  if (self->is_corrupt)
    return 0;
  self->offset = start;
  self->record_end = start + length;
  return type;
}

/* Reads an unsigned little-endian integer of `size` bytes, which may be in a CONTINUE record. */
static guint64
read_integer (Reader *self, guint size)
{
  guint64 value = 0;

  for (guint i = 0; i < size; i++)
    {
      while (!self->is_corrupt && self->offset == self->record_end)
        self->is_corrupt = start_record (self) != RECORD_CONTINUE;
      if (self->is_corrupt)
        return 0;
      value |= (guint64) self->data[self->offset++] << 8 * i;
    }
  return value;
}

static void
read_byte_string (Reader *self, guint length)
{
  g_autofree char *bytes = g_malloc (length + 1);
  g_autofree char *charset = self->code_page == CODE_PAGE_MAC_ROMAN
                                 ? g_strdup ("MACINTOSH")
                                 : g_strdup_printf ("CP%u", self->code_page);

  for (guint i = 0; i < length; i++)
    bytes[i] = read_integer (self, 1);

  g_autofree char *text = g_convert (bytes, length, "UTF-8", charset, NULL, NULL, NULL);
  if (!text)
    text = g_utf8_make_valid (bytes, length);
  g_string_assign (self->text, text);
}

static void
read_unicode_string (Reader *self, guint length)
{
  guint flags = read_integer (self, 1);
  guint64 trailer_size = flags & STRING_HAS_RUNS ? 4 * read_integer (self, 2) : 0;
  gunichar high_surrogate = 0;

  trailer_size += flags & STRING_HAS_PHONETICS ? read_integer (self, 4) : 0;
  for (guint i = 0; i < length && !self->is_corrupt; i++)
    {
      /* A CONTINUE record within the characters starts with their width. */
      if (self->offset == self->record_end)
        flags = read_integer (self, 1);

      gunichar unit = read_integer (self, flags & STRING_IS_UTF16 ? 2 : 1);
      if (high_surrogate && (unit & 0xfc00) == 0xdc00)
        unit = 0x10000 + ((high_surrogate & 0x3ff) << 10 | (unit & 0x3ff));
      high_surrogate = unit >> 10 == 0xd800 >> 10 ? unit : 0;
      if (unit != 0 && g_unichar_validate (unit))
        g_string_append_unichar (self->text, unit);
    }
  for (; trailer_size > 0 && !self->is_corrupt; trailer_size--)
    read_integer (self, 1);
}

/* Reads a string whose length takes `length_size` bytes. It is valid until the next call. */
static const char *
read_string (Reader *self, guint length_size)
{
  guint length = read_integer (self, length_size);

  g_string_truncate (self->text, 0);
  /* Some writers leave out the flags of an empty string at the end of a record. */
  if (length > 0 || self->offset < self->record_end || peek_record_type (self) == RECORD_CONTINUE)
    (self->is_biff8 ? read_unicode_string : read_byte_string) (self, length);
  return self->text->str;
}

static gboolean
read_shared_strings (Reader *self, GError **error)
{
  read_integer (self, 4);

  guint32 count = read_integer (self, 4);
  /* Some writers overstate `count`. */
  for (; count > 0 && !self->is_corrupt
         && (self->offset < self->record_end || peek_record_type (self) == RECORD_CONTINUE);
       count--)
    {
      g_ptr_array_add (self->shared_strings, g_string_chunk_insert (self->strings, read_string (self, 2)));
      if (!kassa_workbook_check_capacity (self->workbook, self->shared_strings->len, 0, error))
        return FALSE;
    }
  return TRUE;
}

static void
read_sheet_entry (Reader *self)
{
  SheetEntry entry = { .offset = read_integer (self, 4) };

  entry.is_hidden = (read_integer (self, 1) & 3) != 0;
  /* Charts and macros have other types. */
  if (read_integer (self, 1) != 0)
    return;
  entry.name = g_string_chunk_insert (self->strings, read_string (self, 1));
  g_array_append_val (self->sheet_entries, entry);
}

static void
read_format (Reader *self)
{
  guint id = read_integer (self, 2);
  KassaNumberFormat format = kassa_number_format_parse (read_string (self, self->is_biff8 ? 2 : 1));

  g_hash_table_insert (self->defined_formats, GUINT_TO_POINTER (id), g_memdup2 (&format, sizeof format));
}

static double
decode_double (guint64 bits)
{
  double value;

  memcpy (&value, &bits, sizeof value);
  return value;
}

/* An RK value is a 30-bit integer or the upper 30 bits of a double, optionally in hundredths. */
static double
decode_rk (guint32 bits)
{
  double value = bits & 2 ? (gint32) bits >> 2 : decode_double ((guint64) (bits & ~3u) << 32);

  return bits & 1 ? value / 100 : value;
}

static gboolean
set_number (Reader *self, KassaCellIndex index, guint xf_index, double value, GError **error)
{
  guint id = xf_index < self->format_ids->len ? g_array_index (self->format_ids, guint, xf_index) : 0;
  const KassaNumberFormat *defined = g_hash_table_lookup (self->defined_formats, GUINT_TO_POINTER (id));
  KassaNumberFormat format = defined ? *defined : kassa_number_format_get_builtin (id);

  return kassa_workbook_set_number (self->workbook, index, value, &format, error);
}

static gboolean
set_boolean_or_error (Reader *self, KassaCellIndex index, guint8 value, gboolean is_error, GError **error)
{
  return kassa_workbook_set_text (self->workbook, index,
                                  is_error ? "#ERROR"
                                  : value  ? "TRUE"
                                           : "FALSE",
                                  error);
}

static gboolean
read_formula_result (Reader *self, KassaCellIndex index, guint xf_index, GError **error)
{
  enum
  {
    RESULT_BOOLEAN = 1,
    RESULT_ERROR = 2
  };
  guint64 bits = read_integer (self, 8);
  guint8 result_type = bits & 0xff;

  self->formula_index = index;
  if (bits >> 48 != 0xffff)
    return set_number (self, index, xf_index, decode_double (bits), error);
  return (result_type != RESULT_BOOLEAN && result_type != RESULT_ERROR)
         || set_boolean_or_error (self, index, bits >> 16 & 0xff, result_type == RESULT_ERROR, error);
}

static gboolean
read_cell (Reader *self, guint type, GError **error)
{
  guint64 header = read_integer (self, 6);
  KassaCellIndex index = { header & 0xffff, header >> 16 & 0xffff };
  guint xf_index = header >> 32, value;

  switch (type)
    {
    case RECORD_NUMBER:
      return set_number (self, index, xf_index, decode_double (read_integer (self, 8)), error);
    case RECORD_FORMULA:
      return read_formula_result (self, index, xf_index, error);
    case RECORD_BOOL_ERR:
      value = read_integer (self, 2);
      return set_boolean_or_error (self, index, value & 0xff, value >> 8, error);
    case RECORD_LABEL:
    case RECORD_RSTRING:
      return kassa_workbook_set_text (self->workbook, index, read_string (self, 2), error);
    case RECORD_LABEL_SST:
      value = read_integer (self, 4);
      return value < self->shared_strings->len
                 ? kassa_workbook_set_text (self->workbook, index, self->shared_strings->pdata[value], error)
                 : kassa_workbook_fail_corrupt (error);
    default:
      /* RECORD_MUL_RK continues with an XF index and a value for each further column. */
      for (; set_number (self, index, xf_index, decode_rk (read_integer (self, 4)), error); index.column++)
        {
          if (self->is_corrupt || self->record_end - self->offset < 6)
            return TRUE;
          xf_index = read_integer (self, 2);
        }
      return FALSE;
    }
}

static gboolean
read_record (Reader *self, guint type, GError **error)
{
  switch (type)
    {
    case RECORD_FILE_PASS:
      return kassa_workbook_fail_encrypted (error);
    case RECORD_CODE_PAGE:
      self->code_page = read_integer (self, 2);
      return TRUE;
    case RECORD_DATE1904:
      self->workbook->uses_1904_epoch = read_integer (self, 2) == 1;
      return TRUE;
    case RECORD_FORMAT:
      read_format (self);
      return TRUE;
    case RECORD_XF:
      g_array_append_vals (self->format_ids, &(guint){ read_integer (self, 4) >> 16 }, 1);
      return TRUE;
    case RECORD_BOUND_SHEET:
      read_sheet_entry (self);
      return TRUE;
    case RECORD_SST:
      return read_shared_strings (self, error);
    case RECORD_STRING:
      return kassa_workbook_set_text (self->workbook, self->formula_index, read_string (self, 2), error);
    case RECORD_BOOL_ERR:
    case RECORD_FORMULA:
    case RECORD_LABEL:
    case RECORD_LABEL_SST:
    case RECORD_MUL_RK:
    case RECORD_NUMBER:
    case RECORD_RK:
    case RECORD_RSTRING:
      return read_cell (self, type, error);
    default:
      return TRUE;
    }
}

/* Reads from after a BOF record to its EOF record. Embedded charts are nested substreams. */
static gboolean
read_substream (Reader *self, GError **error)
{
  for (guint depth = 1; depth > 0 && !self->is_corrupt;)
    {
      guint type = start_record (self);

      depth += (type == RECORD_BOF) - (type == RECORD_EOF);
      if (depth == 1 && !read_record (self, type, error))
        return FALSE;
    }
  return !self->is_corrupt || kassa_workbook_fail_corrupt (error);
}

gboolean
kassa_xls_read (GBytes *stream, KassaWorkbook *workbook, GError **error)
{
  g_auto (Reader) self = { .workbook = workbook,
                           .data = g_bytes_get_data (stream, NULL),
                           .size = g_bytes_get_size (stream),
                           .code_page = 1252,
                           .defined_formats = g_hash_table_new_full (NULL, NULL, NULL, g_free),
                           .format_ids = g_array_new (FALSE, FALSE, sizeof (guint)),
                           .sheet_entries = g_array_new (FALSE, FALSE, sizeof (SheetEntry)),
                           .shared_strings = g_ptr_array_new (),
                           .strings = g_string_chunk_new (4096),
                           .text = g_string_new (NULL) };

  if (start_record (&self) != RECORD_BOF)
    return kassa_workbook_fail_corrupt (error);
  self.is_biff8 = read_integer (&self, 2) == VERSION_BIFF8;
  /* Simple exporters write one worksheet without a workbook around it. */
  if (read_integer (&self, 2) != SUBSTREAM_GLOBALS)
    return kassa_workbook_add_sheet (workbook, NULL, FALSE, error) && read_substream (&self, error);
  if (!read_substream (&self, error))
    return FALSE;

  for (guint i = 0; i < self.sheet_entries->len; i++)
    {
      SheetEntry entry = g_array_index (self.sheet_entries, SheetEntry, i);

      self.record_end = entry.offset;
      if (start_record (&self) != RECORD_BOF)
        return kassa_workbook_fail_corrupt (error);
      if (!kassa_workbook_add_sheet (workbook, entry.name, entry.is_hidden, error)
          || !read_substream (&self, error))
        return FALSE;
    }
  return TRUE;
}
