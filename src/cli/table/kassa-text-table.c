#include "cli/table/kassa-text-table.h"

#include "model/kassa-text.h"

#include <stdio.h>
#include <unistd.h>

#define COLUMN_GAP 2

struct KassaTextTable
{
  const char *const *columns;
  guint column_count;
  gsize *widths; /* in characters */
  char **titles; /* of the columns that have any value; NULL without a heading, and after printing it */
  GString *line;
};

KassaTextTable *
kassa_text_table_new (const char *const *columns)
{
  guint count = g_strv_length ((GStrv) columns);
  KassaTextTable self = { columns, count, g_new0 (gsize, count),
                          isatty (STDOUT_FILENO) ? g_new0 (char *, count) : NULL, g_string_new (NULL) };

  return g_memdup2 (&self, sizeof self);
}

static void
free_titles (KassaTextTable *self)
{
  for (guint i = 0; self->titles && i < self->column_count; i++)
    g_free (self->titles[i]);
  g_clear_pointer (&self->titles, g_free);
}

void
kassa_text_table_free (KassaTextTable *self)
{
  free_titles (self);
  g_string_free (self->line, TRUE);
  g_free (self->widths);
  g_free (self);
}

gboolean
kassa_text_table_has_heading (const KassaTextTable *self)
{
  return self->titles != NULL;
}

/* Appends the cell as one line that cannot move the terminal's cursor. Returns its width. */
static gsize
append_cell (GString *line, const char *cell)
{
  const guint64 high_bits = G_GUINT64_CONSTANT (0x8080808080808080);
  gsize index = line->len;

  kassa_text_append_collapsed (line, cell);

  /* Counts the bytes that do not continue a character, eight at a time while they are ASCII. */
  gsize width = line->len - index;
  for (guint64 word; index + sizeof word <= line->len; index += sizeof word)
    {
      memcpy (&word, line->str + index, sizeof word);
      if (word & high_bits)
        break;
    }
  for (; index < line->len; index++)
    width -= (line->str[index] & 0xc0) == 0x80;
  return width;
}

void
kassa_text_table_measure_row (KassaTextTable *self, const char *const *cells)
{
  for (guint i = 0; i < self->column_count; i++)
    {
      /* A cell has no more characters than bytes. */
      if (!self->titles && (!cells[i] || strlen (cells[i]) <= self->widths[i]))
        continue;

      gsize width = append_cell (g_string_truncate (self->line, 0), cells[i]);

      if (self->titles && cells[i] && !self->titles[i])
        {
          self->titles[i] = g_ascii_strup (self->columns[i] + (*self->columns[i] == '>'), -1);
          width = MAX (width, strlen (self->titles[i]));
        }
      self->widths[i] = MAX (self->widths[i], width);
    }
}

static void
print_cells (KassaTextTable *self, const char *const *cells)
{
  GString *line = g_string_truncate (self->line, 0);

  for (guint i = 0; i < self->column_count; i++)
    {
      gsize start = line->len, width = append_cell (line, cells[i]), end = line->len;
      gsize padding = MAX (self->widths[i], width) - width;

      if (width + padding == 0)
        continue;
      g_string_set_size (line, end + padding + COLUMN_GAP);
      memset (line->str + end, ' ', padding + COLUMN_GAP);
      if (*self->columns[i] == '>')
        {
          memmove (line->str + start + padding, line->str + start, end - start);
          memset (line->str + start, ' ', padding);
        }
    }
  puts (g_strchomp (line->str));
}

void
kassa_text_table_print_row (KassaTextTable *self, const char *const *cells)
{
  if (self->titles)
    print_cells (self, (const char *const *) self->titles);
  free_titles (self);
  print_cells (self, cells);
}
