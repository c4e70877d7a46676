#include "formats/common/kassa-xml.h"
#include "formats/workbooks/kassa-workbook-formats.h"

/* The XML spreadsheets of Excel 2003. */

typedef struct
{
  KassaWorkbook *workbook;
  KassaWorksheet *sheet;
  GHashTable *formats; /* style ID → KassaNumberFormat */
  KassaNumberFormat *style_format;

  KassaCellIndex index; /* of the current cell, or else of the next */
  gint64 row_span, column_span;
  KassaNumberFormat format;
  gboolean in_value, in_comment, is_string;
  GString *value;
} Reader;

static gint64
get_count (KassaXmlAttributes *attributes, const char *name, gint64 fallback)
{
  return kassa_workbook_parse_count (kassa_xml_get_attribute (attributes, name), fallback);
}

static void
start_cell (Reader *self, KassaXmlAttributes *attributes)
{
  const char *style_id = kassa_xml_get_attribute (attributes, "StyleID");
  const KassaNumberFormat *format = style_id ? g_hash_table_lookup (self->formats, style_id) : NULL;

  self->format = format ? *format : (KassaNumberFormat){ 0 };
  self->index.column = get_count (attributes, "Index", self->index.column + 1) - 1;
  self->column_span = 1 + get_count (attributes, "MergeAcross", 0);
}

static KassaNumberFormat
parse_format (const char *code)
{
  static const char *const named_amount_formats[] = { "Fixed", "Standard", "Currency", "Euro Currency",
                                                      NULL };

  return kassa_number_format_parse (!code                                          ? ""
                                    : g_strv_contains (named_amount_formats, code) ? "0.00"
                                                                                   : code);
}

static gboolean
on_start (gpointer data, const char *name, KassaXmlAttributes *attributes, GError **error)
{
  Reader *self = data;

  if (g_str_equal (name, "Cell"))
    start_cell (self, attributes);
  else if (g_str_equal (name, "Data") || g_str_equal (name, "Visible"))
    {
      const char *type = kassa_xml_get_attribute (attributes, "Type");

      self->in_value = !self->in_comment;
      self->is_string = g_strcmp0 (type, "Number") != 0 && g_strcmp0 (type, "DateTime") != 0;
      g_string_truncate (self->value, 0);
    }
  else if (g_str_equal (name, "Row"))
    {
      self->index = (KassaCellIndex){ get_count (attributes, "Index", self->index.row + 1) - 1, 0 };
      self->row_span = 1 + get_count (attributes, "Span", 0);
    }
  else if (g_str_equal (name, "Comment"))
    self->in_comment = TRUE;
  else if (g_str_equal (name, "Style") && kassa_xml_get_attribute (attributes, "ID"))
    g_hash_table_insert (self->formats, g_strdup (kassa_xml_get_attribute (attributes, "ID")),
                         self->style_format = g_new0 (KassaNumberFormat, 1));
  else if (g_str_equal (name, "NumberFormat") && self->style_format)
    *self->style_format = parse_format (kassa_xml_get_attribute (attributes, "Format"));
  else if (g_str_equal (name, "Date1904"))
    self->workbook->uses_1904_epoch = TRUE;
  else if (g_str_equal (name, "Worksheet"))
    {
      self->index = (KassaCellIndex){ 0 };
      self->sheet = kassa_workbook_add_sheet (self->workbook, kassa_xml_get_attribute (attributes, "Name"),
                                              FALSE, error);
      return self->sheet != NULL;
    }
  return TRUE;
}

static gboolean
on_text (gpointer data, const char *text, gsize length, GError **error)
{
  Reader *self = data;

  if (self->in_value)
    g_string_append_len (self->value, text, length);
  return TRUE;
}

static gboolean
on_end (gpointer data, const char *name, GError **error)
{
  Reader *self = data;
  const char *value = self->value->str;

  if (g_str_equal (name, "Data") && self->in_value)
    {
      self->in_value = FALSE;
      return self->is_string
                 ? kassa_workbook_set_text (self->workbook, self->index, value, error)
                 : kassa_workbook_set_xml_value (self->workbook, self->index, value, &self->format, error);
    }
  if (g_str_equal (name, "Cell"))
    self->index.column += self->column_span;
  else if (g_str_equal (name, "Row"))
    self->index.row += self->row_span;
  else if (g_str_equal (name, "Comment"))
    self->in_comment = FALSE;
  else if (g_str_equal (name, "Visible") && self->sheet)
    {
      self->in_value = FALSE;
      self->sheet->is_hidden = g_str_has_suffix (value, "Hidden");
    }
  return TRUE;
}

gboolean
kassa_spreadsheet_xml_read (GBytes *bytes, KassaWorkbook *workbook, GError **error)
{
  static const KassaXmlEvents events = { on_start, on_text, on_end };
  g_autoptr (GHashTable) formats = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (GString) value = g_string_new (NULL);

  return kassa_xml_read_events (bytes, &events,
                                &(Reader){ .workbook = workbook, .formats = formats, .value = value }, error);
}
