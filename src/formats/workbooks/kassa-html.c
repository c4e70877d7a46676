#include "formats/workbooks/kassa-html.h"

#include "formats/common/kassa-date-parser.h"
#include "formats/common/kassa-element.h"

#include <libxml/HTMLparser.h>
#include <libxml/SAX2.h>

/* Reads a web page as one sheet, with a row for each table row and for each paragraph between the tables. */

#define CHUNK_BYTES ((gsize) 32 * 1024)

typedef struct
{
  KassaWorkbook *workbook;
  htmlParserCtxt *context;
  GError *error;
  int open_count; /* of all elements */
  guint table_depth;
  guint inline_table_depth; /* of the tables within a booking's cell, which are only that cell's text */
  gboolean in_invisible_element;

  KassaCellIndex index;
  gboolean in_cell, row_has_date;
  gint64 column_span;
  gint64 occupied_until[KASSA_MAX_WORKBOOK_COLUMNS]; /* the first row below a cell that spans rows */
  GString *text;
} Reader;

static gboolean
is_invisible (const char *name)
{
  return g_strv_contains ((const char *[]){ "script", "style", "title", "xml", "select", NULL }, name);
}

static gboolean
is_cell (const char *name)
{
  return g_str_equal (name, "td") || g_str_equal (name, "th");
}

static gboolean
is_block (const char *name)
{
  return g_strv_contains ((const char *[]){ "br", "p", "div", "li", "caption", NULL }, name)
         || (name[0] == 'h' && g_ascii_isdigit (name[1]));
}

static gint64
get_span (const xmlChar **attributes, const char *name)
{
  for (const char **pair = (const char **) attributes; pair && *pair; pair += 2)
    if (g_str_equal (pair[0], name))
      return MAX (kassa_workbook_parse_count (pair[1], 1), 1);
  return 1;
}

/* Also stores text that is outside the cells. */
static void
end_cell (Reader *self)
{
  const char *text = g_strstrip (self->text->str);

  if (*text != '\0' && !self->error
      && kassa_workbook_set_text (self->workbook, self->index, text, &self->error))
    {
      self->row_has_date = self->row_has_date || (self->in_cell && kassa_parsed_date_matches (text));
    }
  self->index.column += self->in_cell ? self->column_span : *text != '\0';
  self->in_cell = FALSE;
  g_string_truncate (self->text, 0);
}

static void
end_row (Reader *self)
{
  end_cell (self);
  self->index = (KassaCellIndex){ self->index.row + (self->index.column > 0), 0 };
  self->row_has_date = FALSE;
}

static void
start_cell (Reader *self, const xmlChar **attributes)
{
  gint64 row_span = get_span (attributes, "rowspan");

  end_cell (self);
  while (self->index.column < KASSA_MAX_WORKBOOK_COLUMNS
         && self->occupied_until[self->index.column] > self->index.row)
    self->index.column++;
  self->in_cell = TRUE;
  self->column_span = get_span (attributes, "colspan");
  for (gint64 column = self->index.column;
       row_span > 1 && column < MIN (self->index.column + self->column_span, KASSA_MAX_WORKBOOK_COLUMNS);
       column++)
    self->occupied_until[column] = self->index.row + row_span;
}

/* Tables that only lay out the page are dissolved into the sheet's rows. */
static void
cross_table_boundary (Reader *self)
{
  end_row (self);
  memset (self->occupied_until, 0, sizeof self->occupied_until);
}

static void
append_break (Reader *self, char character)
{
  if (self->text->len > 0 && self->text->str[self->text->len - 1] == ' ')
    g_string_truncate (self->text, self->text->len - 1);
  if (self->text->len > 0 && self->text->str[self->text->len - 1] != '\n')
    g_string_append_c (self->text, character);
}

static void
cross_tag (Reader *self, const char *name)
{
  gboolean is_row = g_str_equal (name, "tr");

  if (self->inline_table_depth > 0 && is_cell (name))
    append_break (self, ' ');
  else if (is_row ? self->inline_table_depth > 0 : is_block (name) && self->in_cell)
    append_break (self, '\n');
  else if (is_row || (is_block (name) && self->text->len > 0))
    end_row (self);
  if (self->error)
    xmlStopParser (self->context);
}

static void
on_start (void *data, const xmlChar *tag, const xmlChar **attributes)
{
  Reader *self = data;
  const char *name = (const char *) tag;

  self->open_count++;
  self->in_invisible_element |= is_invisible (name);
  if (g_str_equal (name, "table") && !self->error
      && kassa_element_check_depth (self->table_depth++, xmlSAX2GetLineNumber (self->context), &self->error))
    {
      if (self->inline_table_depth > 0 || (self->in_cell && self->row_has_date))
        self->inline_table_depth++;
      else
        cross_table_boundary (self);
    }
  else if (is_cell (name) && self->inline_table_depth == 0)
    start_cell (self, attributes);
  cross_tag (self, name);
}

static void
on_end (void *data, const xmlChar *tag)
{
  Reader *self = data;
  const char *name = (const char *) tag;

  self->open_count--;
  self->in_invisible_element &= !is_invisible (name);
  if (g_str_equal (name, "table") && self->table_depth > 0)
    {
      self->table_depth--;
      if (self->inline_table_depth > 0)
        self->inline_table_depth--;
      else
        cross_table_boundary (self);
    }
  else if (is_cell (name) && self->inline_table_depth == 0)
    end_cell (self);
  else if (g_str_equal (name, "tr") && self->inline_table_depth == 0)
    /* A row without cells counts towards the row spans too. */
    self->index.column = MAX (self->index.column, 1);
  cross_tag (self, name);
}

static void
on_text (void *data, const xmlChar *text, int length)
{
  Reader *self = data;

  for (int i = 0; i < length && !self->in_invisible_element; i++)
    if (g_ascii_isspace (text[i]))
      append_break (self, ' ');
    else
      g_string_append_c (self->text, text[i]);
}

gboolean
kassa_html_detect (const char *text)
{
  if (text[strspn (text, " \t\r\n")] != '<')
    return FALSE;
  for (const char *tag = text; (tag = strchr (tag, '<')); tag++)
    if (g_ascii_strncasecmp (tag, "<table", 6) == 0 && (tag[6] == '>' || g_ascii_isspace (tag[6])))
      return TRUE;
  return FALSE;
}

/* An HTML parser closes open elements without an error, so it does not notice a partial download. */
static gboolean
is_truncated (const char *text)
{
  gboolean in_table = FALSE;

  for (const char *tag = text; (tag = strchr (tag, '<')); tag++)
    if (g_ascii_strncasecmp (tag, "<td", 3) == 0)
      in_table = TRUE;
    else if (g_ascii_strncasecmp (tag, "</table", 7) == 0 || g_ascii_strncasecmp (tag, "</html", 6) == 0)
      in_table = FALSE;
  return in_table;
}

gboolean
kassa_html_read (const char *text, KassaWorkbook *workbook, GError **error)
{
  htmlSAXHandler callbacks = {
    .startElement = on_start, .endElement = on_end, .characters = on_text, .ignorableWhitespace = on_text
  };
  g_autoptr (GString) cell_text = g_string_new (NULL);
  Reader self = { .workbook = workbook, .text = cell_text };

  if (is_truncated (text))
    return kassa_workbook_fail_corrupt (error);
  if (!kassa_workbook_add_sheet (workbook, NULL, FALSE, error))
    return FALSE;

  xmlInitParser ();
  self.context = htmlCreatePushParserCtxt (&callbacks, &self, NULL, 0, NULL, XML_CHAR_ENCODING_UTF8);
  htmlCtxtUseOptions (self.context,
                      HTML_PARSE_NONET | HTML_PARSE_IGNORE_ENC | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING);
  for (gsize length = 1; length > 0 && !self.error; text += length)
    {
      length = strnlen (text, CHUNK_BYTES);
      htmlParseChunk (self.context, text, length, length == 0);
    }
  htmlFreeParserCtxt (self.context);
  end_row (&self);
  /* The parser leaves elements open only when it stops at a limit of its own, such as the nesting depth. */
  if (self.open_count > 0 && !self.error)
    kassa_workbook_fail_corrupt (&self.error);
  if (self.error)
    g_propagate_error (error, self.error);
  return self.error == NULL;
}
