#include "formats/tables/kassa-csv-table.h"

#include "formats/common/kassa-format.h"
#include "model/kassa-error.h"

#include <glib/gi18n.h>

#define MAX_COLUMNS 1024
#define NO_BREAK_SPACE "\u00a0"

typedef struct
{
  char *p;
  guint line;
  char ends[4]; /* what ends a cell */
} Scanner;

static char *
skip_blanks (const Scanner *scanner, char *p)
{
  while ((*p == ' ' || *p == '\t' || *p == '\x1a') && *p != scanner->ends[0])
    p++;
  return p;
}

static gboolean
ends_cell (const Scanner *scanner, char c)
{
  return strchr (scanner->ends, c) != NULL;
}

/* Unquotes the cell in place and returns its end, or NULL if its closing quote is missing. */
static char *
read_quoted (Scanner *scanner, char *out)
{
  guint first_line = scanner->line;

  for (char *p = scanner->p + 1; *p != '\0'; p++)
    {
      if (*p == '"' && p[1] == '"')
        p++;
      else if (*p == '"' && ends_cell (scanner, *skip_blanks (scanner, p + 1)))
        {
          scanner->p = skip_blanks (scanner, p + 1);
          return out;
        }
      else if (*p == '"')
        {
          /* Across lines, a stray quote would swallow rows. Within one it is text that was not escaped. */
          if (scanner->line != first_line)
            return NULL;

          gsize length = strcspn (p, scanner->ends);
          scanner->p = p + length;
          length -= p[length - 1] == '"';
          memmove (out, p, length);
          return out + length;
        }
      else if (*p == '\r' || *p == '\n')
        {
          p += *p == '\r' && p[1] == '\n';
          scanner->line++;
          *out++ = '\n';
          continue;
        }
      /* A vertical tab is a line break that does not count as a line of the file. */
      *out++ = *p == '\v' ? '\n' : *p;
    }
  return NULL;
}

static char *
trim_cell (char *start, char *end)
{
  while (end > start
         && (g_ascii_isspace (end[-1]) || (end - start >= 2 && memcmp (end - 2, NO_BREAK_SPACE, 2) == 0)))
    end -= g_ascii_isspace (end[-1]) ? 1 : 2;
  *end = '\0';
  while (g_ascii_isspace (*start) || g_str_has_prefix (start, NO_BREAK_SPACE))
    start = g_utf8_next_char (start);
  return start;
}

/* NULL if a quote is not closed. `ended_by` is the character after the cell. */
static char *
read_cell (Scanner *scanner, char *ended_by)
{
  char *start = scanner->p = skip_blanks (scanner, scanner->p), *end;

  /* ="…" keeps a spreadsheet from reading a number. */
  scanner->p += start[0] == '=' && start[1] == '"';
  if (*scanner->p == '"')
    end = read_quoted (scanner, start);
  else
    end = scanner->p += strcspn (scanner->p, scanner->ends);
  if (!end)
    return NULL;

  *ended_by = *scanner->p;
  if (*ended_by != '\0')
    scanner->p += *ended_by == '\r' && scanner->p[1] == '\n' ? 2 : 1;
  return trim_cell (start, end);
}

/* The last position where `text` has a digit after a mark, as dates and amounts do; or its start. */
static const char *
find_last_number (const char *text)
{
  for (const char *p = strchr (text, '\0'); p - text >= 3; p--)
    if (g_ascii_isdigit (p[-1]) && strchr (".,/-;\t|\"", p[-2]) && g_ascii_isalnum (p[-3]))
      return p;
  return text;
}

gboolean
kassa_csv_table_init (KassaCsvTable *self, char *text, char separator, GError **error)
{
  Scanner scanner = { text, 1, { separator, '\r', '\n' } };

  const char *last_number = find_last_number (text);

  *self = (KassaCsvTable){ text, separator, g_array_new (FALSE, FALSE, sizeof (KassaCsvRow)),
                           g_array_new (FALSE, FALSE, sizeof (guint)) };
  for (; *scanner.p != '\0'; scanner.line++)
    {
      KassaCsvRow row = { scanner.line, self->cells->len };
      gboolean filled = FALSE;
      /* Banks' legal notices have stray quotes. The rest can be dropped if it holds no date or amount. */
      gboolean is_in_footer = *scanner.p == '"' && scanner.p > last_number && self->rows->len > 0;

      for (char ended_by = separator; ended_by == separator; row.n_cells++)
        {
          const char *cell = read_cell (&scanner, &ended_by);

          if (!cell && is_in_footer)
            {
              g_array_set_size (self->cells, row.first_cell);
              return TRUE;
            }
          if (!cell)
            return kassa_fail (error, KASSA_ERROR_INVALID, _ ("Line %u: a quotation mark is never closed"),
                               row.line);
          if (row.n_cells == MAX_COLUMNS)
            return kassa_fail (error, KASSA_ERROR_LIMIT, _ ("Line %u has too many columns; the limit is %d"),
                               row.line, MAX_COLUMNS);

          guint offset = cell - text;
          g_array_append_val (self->cells, offset);
          filled |= *cell != '\0';
        }
      if (!filled)
        g_array_set_size (self->cells, row.first_cell);
      else if (g_array_append_val (self->rows, row)->len > KASSA_MAX_FILE_ROWS)
        return kassa_fail (error, KASSA_ERROR_LIMIT, _ ("The file has too many rows; the limit is %d"),
                           KASSA_MAX_FILE_ROWS);
    }
  return TRUE;
}

void
kassa_csv_table_clear (KassaCsvTable *self)
{
  g_clear_pointer (&self->rows, g_array_unref);
  g_clear_pointer (&self->cells, g_array_unref);
}

void
kassa_csv_table_reorder_cells (KassaCsvTable *self, guint row, const int *sources, guint n_cells)
{
  KassaCsvRow *target = &g_array_index (self->rows, KassaCsvRow, row);
  guint first_cell = self->cells->len,
        empty_offset = strchr (kassa_csv_table_get (self, row, 0), '\0') - self->text;

  for (guint i = 0; i < n_cells; i++)
    {
      guint offset = (guint) sources[i] < target->n_cells
                         ? g_array_index (self->cells, guint, target->first_cell + sources[i])
                         : empty_offset;

      g_array_append_val (self->cells, offset);
    }
  target->first_cell = first_cell;
  target->n_cells = n_cells;
}

char *
kassa_csv_table_join (const KassaCsvTable *self, guint row)
{
  GString *text = g_string_new (NULL);

  for (guint column = 0; column < kassa_csv_table_get_row (self, row)->n_cells; column++)
    if (*kassa_csv_table_get (self, row, column) != '\0')
      g_string_append_printf (text, "%s%s", text->len > 0 ? " " : "",
                              kassa_csv_table_get (self, row, column));
  return g_string_free_and_steal (text);
}
