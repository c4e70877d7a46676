#include "formats/common/kassa-archive.h"
#include "formats/common/kassa-xml.h"
#include "formats/workbooks/kassa-workbook-formats.h"
#include "model/kassa-text.h"

/* OpenDocument spreadsheets. */

#define MAX_SPACE_RUN 64

typedef struct
{
  KassaWorkbook *workbook;
  GHashTable *hidden_styles; /* names */
  GString *style_name;
  guint ignored_depth;

  KassaCellIndex index;
  gint64 row_repeat_count, column_repeat_count;
  guint paragraph_depth;
  gboolean is_date;
  KassaNumberFormat format;
  GString *value; /* of a cell that is not a string */
  GString *displayed;
} Reader;

static void
reader_clear (Reader *self)
{
  g_hash_table_unref (self->hidden_styles);
  g_string_free (self->style_name, TRUE);
  g_string_free (self->value, TRUE);
  g_string_free (self->displayed, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reader, reader_clear)

static const char *
get_attribute_or_empty (KassaXmlAttributes *attributes, const char *name)
{
  const char *value = kassa_xml_get_attribute (attributes, name);

  return value ? value : "";
}

static gboolean
is_cell (const char *name)
{
  return g_str_equal (name, "table-cell") || g_str_equal (name, "covered-table-cell");
}

static void
start_cell (Reader *self, KassaXmlAttributes *attributes)
{
  const char *type = get_attribute_or_empty (attributes, "value-type");

  self->is_date = g_str_equal (type, "date");
  self->format = (KassaNumberFormat){ 0 };
  g_string_assign (self->value,
                   g_str_equal (type, "string")
                       ? ""
                       : get_attribute_or_empty (attributes, self->is_date ? "date-value" : "value"));
  g_string_truncate (self->displayed, 0);
  self->column_repeat_count =
      kassa_workbook_parse_count (kassa_xml_get_attribute (attributes, "number-columns-repeated"), 1);

  const char *currency = get_attribute_or_empty (attributes, "currency");
  if (strlen (currency) == 3)
    g_strlcpy (self->format.unit, currency, sizeof self->format.unit);
}

/* Whether `displayed` is like "March", "Mar 24" or "03/2024". */
static gboolean
displays_month_only (const char *displayed, const char *iso_date)
{
  g_auto (GStrv) words = g_str_tokenize_and_fold (displayed, NULL, NULL);
  guint word_count = g_strv_length (words);

  return strlen (iso_date) > 4
         && (word_count == 1
                 ? !strpbrk (displayed, "0123456789")
                 : word_count == 2 && strstr (displayed, (char[]){ iso_date[2], iso_date[3], '\0' }));
}

static gboolean
displays_two_decimals (const char *displayed)
{
  const char *end = displayed + strlen (displayed);

  while (end > displayed && !g_ascii_isdigit (end[-1]))
    end--;
  return end - displayed >= 3 && g_ascii_isdigit (end[-2]) && strchr (".,", end[-3]) && !strchr (end, '%');
}

static gboolean
end_cell (Reader *self, GError **error)
{
  const char *value = self->value->str, *displayed = self->displayed->str;
  KassaCellIndex first = self->index;

  self->index.column += self->column_repeat_count;
  if ((*value == '\0' && displayed[strspn (displayed, " \t\r\n")] == '\0') || self->column_repeat_count == 0)
    return TRUE;
  if (!kassa_workbook_check_capacity (self->workbook, self->row_repeat_count * self->column_repeat_count,
                                      self->value->len + self->displayed->len, error))
    return FALSE;

  /* Some programs store an error such as "#DIV/0!" as the number 0. */
  if (g_str_equal (value, "0") && (*displayed == '#' || g_str_has_prefix (displayed, "Err:")))
    value = "";
  if (self->is_date && displays_month_only (displayed, value))
    self->format.kind = KASSA_NUMBER_MONTH;
  self->format.decimal_count = displays_two_decimals (displayed) ? 2 : 0;
  for (KassaCellIndex index = first; index.row < first.row + self->row_repeat_count; index.row++)
    for (index.column = first.column; index.column < self->index.column; index.column++)
      if (!(*value != '\0' ? kassa_workbook_set_xml_value (self->workbook, index, value, &self->format, error)
                           : kassa_workbook_set_text (self->workbook, index, displayed, error)))
        return FALSE;
  return TRUE;
}

static void
start_inline_element (Reader *self, const char *name, KassaXmlAttributes *attributes)
{
  if (g_str_equal (name, "s"))
    g_string_append_printf (
        self->displayed, "%*s",
        (int) MIN (kassa_workbook_parse_count (kassa_xml_get_attribute (attributes, "c"), 1), MAX_SPACE_RUN),
        "");
  else if (g_str_equal (name, "tab") || g_str_equal (name, "line-break"))
    g_string_append_c (self->displayed, *name == 't' ? '\t' : '\n');
  self->paragraph_depth++;
}

static gboolean
on_start (gpointer data, const char *name, KassaXmlAttributes *attributes, GError **error)
{
  static const char *const ignored[] = { "annotation",      "frame", "custom-shape", "shapes", "dde-links",
                                         "tracked-changes", NULL };
  Reader *self = data;

  if (self->ignored_depth > 0 || g_strv_contains (ignored, name))
    self->ignored_depth++;
  else if (self->paragraph_depth > 0)
    start_inline_element (self, name, attributes);
  else if (g_str_equal (name, "p"))
    {
      self->paragraph_depth = 1;
      if (self->displayed->len > 0)
        g_string_append_c (self->displayed, '\n');
    }
  else if (is_cell (name))
    start_cell (self, attributes);
  else if (g_str_equal (name, "table-row"))
    {
      self->index.column = 0;
      self->row_repeat_count =
          kassa_workbook_parse_count (kassa_xml_get_attribute (attributes, "number-rows-repeated"), 1);
    }
  else if (g_str_equal (name, "style"))
    g_string_assign (self->style_name, get_attribute_or_empty (attributes, "name"));
  else if (g_str_equal (name, "table-properties")
           && g_str_equal (get_attribute_or_empty (attributes, "display"), "false"))
    g_hash_table_add (self->hidden_styles, g_strndup (self->style_name->str, KASSA_MAX_NAME_LENGTH));
  else if (g_str_equal (name, "table"))
    {
      gboolean is_hidden =
          g_hash_table_contains (self->hidden_styles, get_attribute_or_empty (attributes, "style-name"));

      self->index = (KassaCellIndex){ 0 };
      return kassa_workbook_add_sheet (self->workbook, kassa_xml_get_attribute (attributes, "name"),
                                       is_hidden, error)
             != NULL;
    }
  return kassa_workbook_check_capacity (self->workbook, 1, self->displayed->len, error);
}

static gboolean
on_text (gpointer data, const char *text, gsize length, GError **error)
{
  Reader *self = data;

  if (self->paragraph_depth > 0 && self->ignored_depth == 0)
    g_string_append_len (self->displayed, text, length);
  return TRUE;
}

static gboolean
on_end (gpointer data, const char *name, GError **error)
{
  Reader *self = data;

  if (self->ignored_depth > 0)
    self->ignored_depth--;
  else if (self->paragraph_depth > 0)
    self->paragraph_depth--;
  else if (g_str_equal (name, "table-row"))
    self->index.row += self->row_repeat_count;
  else if (is_cell (name))
    {
      gboolean success = end_cell (self, error);

      g_string_truncate (self->value, 0);
      g_string_truncate (self->displayed, 0);
      return success;
    }
  return TRUE;
}

gboolean
kassa_ods_read_content (GBytes *content, KassaWorkbook *workbook, GError **error)
{
  static const KassaXmlEvents events = { on_start, on_text, on_end };
  g_auto (Reader) self = { .workbook = workbook,
                           .hidden_styles = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
                           .style_name = g_string_new (NULL),
                           .value = g_string_new (NULL),
                           .displayed = g_string_new (NULL) };

  return kassa_xml_read_events (content, &events, &self, error);
}

static gboolean
refuse_encryption (const KassaElement *element, gpointer data, GError **error)
{
  return kassa_workbook_fail_encrypted (error);
}

gboolean
kassa_ods_read (GArray *members, KassaWorkbook *workbook, GError **error)
{
  const KassaElementHandler encryption = { (const char *[]){ "encryption-data", NULL }, refuse_encryption };
  GBytes *manifest = kassa_archive_find_member (members, KASSA_ODS_MANIFEST_PART);
  GBytes *content = kassa_archive_find_member (members, "content.xml");

  if (manifest && !kassa_xml_read (manifest, &encryption, error))
    return FALSE;
  return content ? kassa_ods_read_content (content, workbook, error) : kassa_workbook_fail_corrupt (error);
}
