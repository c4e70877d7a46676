#include "formats/common/kassa-archive.h"
#include "formats/common/kassa-xml.h"
#include "formats/workbooks/kassa-workbook-formats.h"

#include <glib/gi18n.h>

/* Office Open XML workbooks (ECMA-376), transitional and strict. */

#define ESCAPE_LENGTH (sizeof "_x000D_" - 1)

typedef enum
{
  CELL_VALUE,
  CELL_SHARED_STRING,
  CELL_TEXT,
  CELL_BOOLEAN,
} CellType;

typedef struct
{
  KassaWorkbook *workbook;
  GArray *members;
  const char *workbook_part;
  GHashTable *part_names;      /* relationship ID → member name */
  GHashTable *parsed_parts;    /* GBytes */
  GHashTable *defined_formats; /* format ID → KassaNumberFormat */
  GArray *cell_formats;        /* KassaNumberFormat by style index */
  GPtrArray *shared_strings;
  GStringChunk *strings;
  gboolean recalculates_on_load;

  KassaCellIndex index;
  CellType type;
  guint style_index;
  gboolean has_formula, in_value;
  guint ignored_depth; /* within a phonetic guide or an extension */
  GString *value;
} Reader;

static void
reader_clear (Reader *self)
{
  g_hash_table_unref (self->part_names);
  g_hash_table_unref (self->parsed_parts);
  g_hash_table_unref (self->defined_formats);
  g_array_unref (self->cell_formats);
  g_ptr_array_unref (self->shared_strings);
  g_string_chunk_free (self->strings);
  g_string_free (self->value, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reader, reader_clear)

static gboolean
is_true (const char *text)
{
  return g_strcmp0 (text, "1") == 0 || g_strcmp0 (text, "true") == 0;
}

/* Replaces each escape such as "_x000D_" by its character, which is never longer. */
static const char *
unescape_string (GString *text)
{
  char *output = strstr (text->str, "_x");

  for (const char *p = output; p && (*output = *p) != '\0';)
    if (p[0] == '_' && p[1] == 'x' && strspn (p + 2, "0123456789abcdefABCDEF") == 4 && p[6] == '_')
      {
        gunichar character = g_ascii_strtoull (p + 2, NULL, 16);

        if (character != 0 && g_unichar_validate (character))
          output += g_unichar_to_utf8 (character, output);
        p += ESCAPE_LENGTH;
      }
    else
      {
        output++;
        p++;
      }
  return text->str;
}

/* Takes the column from a reference such as "AB12". */
static gint64
parse_column (const char *reference)
{
  gint64 number = 0;

  for (const char *p = reference; g_ascii_isalpha (*p) && number <= G_MAXINT32; p++)
    number = number * 26 + g_ascii_toupper (*p) - 'A' + 1;
  return number - 1;
}

static void
start_cell (Reader *self, KassaXmlAttributes *attributes)
{
  const char *reference = kassa_xml_get_attribute (attributes, "r");
  const char *row_number = reference ? strpbrk (reference, "0123456789") : NULL;

  self->index.column =
      reference && g_ascii_isalpha (*reference) ? parse_column (reference) : self->index.column + 1;
  if (row_number)
    self->index.row = kassa_workbook_parse_count (row_number, 0) - 1;
  self->style_index = kassa_workbook_parse_count (kassa_xml_get_attribute (attributes, "s"), 0);

  const char *type = kassa_xml_get_attribute (attributes, "t");
  self->type = !type || g_str_equal (type, "n") || g_str_equal (type, "d") ? CELL_VALUE
               : g_str_equal (type, "s")                                   ? CELL_SHARED_STRING
               : g_str_equal (type, "b")                                   ? CELL_BOOLEAN
                                                                           : CELL_TEXT;
  self->has_formula = FALSE;
  g_string_truncate (self->value, 0);
}

static gboolean
end_cell (Reader *self, GError **error)
{
  const char *value = self->value->str;

  /* Libraries that write formulas without calculating them leave no result, or 0. */
  if (self->has_formula && self->type == CELL_VALUE
      && (*value == '\0' || (self->recalculates_on_load && g_str_equal (value, "0"))))
    return kassa_workbook_set_text (self->workbook, self->index, _ ("=formula without a saved result"),
                                    error);
  if (*value == '\0')
    return TRUE;
  if (self->type == CELL_VALUE)
    return kassa_workbook_set_xml_value (
        self->workbook, self->index, value,
        self->style_index < self->cell_formats->len
            ? &g_array_index (self->cell_formats, KassaNumberFormat, self->style_index)
            : &(KassaNumberFormat){ 0 },
        error);
  if (self->type == CELL_SHARED_STRING)
    {
      gint64 string_index = kassa_workbook_parse_count (value, 0);

      if (string_index >= self->shared_strings->len)
        return kassa_workbook_fail_corrupt (error);
      value = self->shared_strings->pdata[string_index];
    }
  else
    value = self->type == CELL_TEXT ? unescape_string (self->value) : is_true (value) ? "TRUE" : "FALSE";
  return kassa_workbook_set_text (self->workbook, self->index, value, error);
}

/* The next three functions read both the shared strings and the worksheets, whose rich text is alike. */
static gboolean
on_start (gpointer data, const char *name, KassaXmlAttributes *attributes, GError **error)
{
  Reader *self = data;

  if (self->ignored_depth > 0 || g_str_equal (name, "rPh") || g_str_equal (name, "extLst"))
    self->ignored_depth++;
  else if (g_str_equal (name, "c"))
    start_cell (self, attributes);
  else if (g_str_equal (name, "v") || g_str_equal (name, "t"))
    self->in_value = TRUE;
  else if (g_str_equal (name, "row"))
    self->index = (KassaCellIndex){
      kassa_workbook_parse_count (kassa_xml_get_attribute (attributes, "r"), self->index.row + 2) - 1, -1
    };
  else if (g_str_equal (name, "si") || g_str_equal (name, "is"))
    {
      self->type = CELL_TEXT;
      g_string_truncate (self->value, 0);
    }
  else if (g_str_equal (name, "f"))
    self->has_formula = TRUE;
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

  self->in_value = FALSE;
  if (self->ignored_depth > 0)
    {
      self->ignored_depth--;
      return TRUE;
    }
  if (g_str_equal (name, "c"))
    return end_cell (self, error);
  if (!g_str_equal (name, "si"))
    return TRUE;
  g_ptr_array_add (self->shared_strings,
                   g_string_chunk_insert (self->strings, unescape_string (self->value)));
  return kassa_workbook_check_capacity (self->workbook, self->shared_strings->len, 0, error);
}

static gboolean
read_cell_part (Reader *self, const char *part_name, GError **error)
{
  static const KassaXmlEvents events = { on_start, on_text, on_end };
  GBytes *part = part_name ? kassa_archive_find_member (self->members, part_name) : NULL;

  self->index = (KassaCellIndex){ -1, -1 };
  /* Sheets that shared a part would multiply the time that it takes. */
  if (!part || !g_hash_table_add (self->parsed_parts, part))
    return kassa_workbook_fail_corrupt (error);
  return kassa_xml_read_events (part, &events, self, error);
}

static gboolean
read_elements (Reader *self, const char *part_name, const char *const *names, KassaElementFunc func,
               GError **error)
{
  GBytes *part = kassa_archive_find_member (self->members, part_name);

  return part ? kassa_xml_read (
                    part, &(KassaElementHandler){ names, func, self, self->workbook->cancellable }, error)
              : kassa_workbook_fail_corrupt (error);
}

static gboolean
read_style (const KassaElement *element, gpointer data, GError **error)
{
  Reader *self = data;
  const char *list = element->parent ? element->parent->name : "";
  const char *code = kassa_element_get_attribute (element, "formatCode");
  guint id = kassa_workbook_parse_count (kassa_element_get_attribute (element, "numFmtId"), 0);

  if (g_str_equal (list, "numFmts") && code)
    {
      KassaNumberFormat format = kassa_number_format_parse (code);

      g_hash_table_insert (self->defined_formats, GUINT_TO_POINTER (id), g_memdup2 (&format, sizeof format));
    }
  else if (g_str_equal (list, "cellXfs"))
    {
      const KassaNumberFormat *defined = g_hash_table_lookup (self->defined_formats, GUINT_TO_POINTER (id));
      KassaNumberFormat format = defined ? *defined : kassa_number_format_get_builtin (id);

      g_array_append_val (self->cell_formats, format);
    }
  return kassa_workbook_check_capacity (self->workbook, self->cell_formats->len, 0, error);
}

static gboolean
read_relationship (const KassaElement *element, gpointer data, GError **error)
{
  Reader *self = data;
  const char *id = kassa_element_get_attribute (element, "Id");
  const char *type = kassa_element_get_attribute (element, "Type");
  const char *target = kassa_element_get_attribute (element, "Target");

  if (!id || !type || !target)
    return kassa_workbook_fail_corrupt (error);

  g_autofree char *directory = g_strconcat ("/", self->workbook_part, "/..", NULL);
  g_autofree char *path = g_canonicalize_filename (target, directory);
  const char *key = g_str_has_suffix (type, "/styles")          ? "/styles"
                    : g_str_has_suffix (type, "/sharedStrings") ? "/sharedStrings"
                                                                : id;
  g_hash_table_insert (self->part_names, g_strdup (key), g_strdup (path + 1));
  return TRUE;
}

static gboolean
read_setting (const KassaElement *element, gpointer data, GError **error)
{
  Reader *self = data;

  self->workbook->uses_1904_epoch |= is_true (kassa_element_get_attribute (element, "date1904"));
  self->recalculates_on_load |= is_true (kassa_element_get_attribute (element, "fullCalcOnLoad"));
  return TRUE;
}

static gboolean
read_sheet (const KassaElement *element, gpointer data, GError **error)
{
  Reader *self = data;
  const char *id = kassa_element_get_attribute (element, "id");
  const char *state = kassa_element_get_attribute (element, "state");
  const char *part_name = id ? g_hash_table_lookup (self->part_names, id) : NULL;

  /* Macro modules are listed as sheets with an empty ID. */
  if (id && *id == '\0')
    return TRUE;
  return kassa_workbook_add_sheet (self->workbook, kassa_element_get_attribute (element, "name"),
                                   state && !g_str_equal (state, "visible"), error)
         && read_cell_part (self, part_name, error);
}

static gboolean
read_content_type (const KassaElement *element, gpointer data, GError **error)
{
  Reader *self = data;
  const char *name = kassa_element_get_attribute (element, "PartName");
  const char *type = kassa_element_get_attribute (element, "ContentType");

  if (name && type && strstr (type, "sheet") && g_str_has_suffix (type, ".main+xml"))
    self->workbook_part = g_string_chunk_insert (self->strings, name + (*name == '/'));
  return TRUE;
}

static gboolean
read_relationships (Reader *self, GError **error)
{
  const char *slash = strrchr (self->workbook_part, '/');
  int directory_length = slash ? (int) (slash + 1 - self->workbook_part) : 0;
  g_autofree char *name = g_strdup_printf ("%.*s_rels/%s.rels", directory_length, self->workbook_part,
                                           self->workbook_part + directory_length);

  return read_elements (self, name, (const char *[]){ "Relationship", NULL }, read_relationship, error);
}

/* Some writers list these parts although they leave them out. */
static const char *
find_optional_part (const Reader *self, const char *key)
{
  const char *part_name = g_hash_table_lookup (self->part_names, key);

  return part_name && kassa_archive_find_member (self->members, part_name) ? part_name : NULL;
}

gboolean
kassa_xlsx_read (GArray *members, KassaWorkbook *workbook, GError **error)
{
  g_auto (Reader) self = { .workbook = workbook,
                           .members = members,
                           .workbook_part = KASSA_XLSX_WORKBOOK_PART,
                           .part_names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free),
                           .parsed_parts = g_hash_table_new (NULL, NULL),
                           .defined_formats = g_hash_table_new_full (NULL, NULL, NULL, g_free),
                           .cell_formats = g_array_new (FALSE, FALSE, sizeof (KassaNumberFormat)),
                           .shared_strings = g_ptr_array_new (),
                           .strings = g_string_chunk_new (4096),
                           .value = g_string_new (NULL) };

  if (kassa_archive_find_member (members, KASSA_XLSX_CONTENT_TYPES_PART)
      && !read_elements (&self, KASSA_XLSX_CONTENT_TYPES_PART, (const char *[]){ "Override", NULL },
                         read_content_type, error))
    return FALSE;
  /* A text document or a presentation has no sheets. */
  if (!kassa_archive_find_member (members, self.workbook_part))
    return TRUE;
  if (!read_relationships (&self, error))
    return FALSE;

  const char *styles = find_optional_part (&self, "/styles");
  const char *shared_strings = find_optional_part (&self, "/sharedStrings");
  return (!styles
          || read_elements (&self, styles, (const char *[]){ "numFmt", "xf", NULL }, read_style, error))
         && (!shared_strings || read_cell_part (&self, shared_strings, error))
         && read_elements (&self, self.workbook_part, (const char *[]){ "workbookPr", "calcPr", NULL },
                           read_setting, error)
         && read_elements (&self, self.workbook_part, (const char *[]){ "sheet", NULL }, read_sheet, error);
}
