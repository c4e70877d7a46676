#include "cli/table/kassa-row-writer.h"

#include "cli/table/kassa-text-table.h"
#include "model/kassa-json.h"
#include "model/kassa-text.h"

#include <stdio.h>

/* A table of this many rows at most is printed from memory, without a second call of its source. */
#define MAX_BUFFERED_ROWS 1000

struct KassaRowWriter
{
  const char *const *members;
  GString *json; /* starts with what precedes the next row; NULL for a table */
  KassaTextTable *table;
  gboolean is_measuring;
  guint column_count;
  int *member_indexes; /* by column */
  const char **cells;
  GPtrArray *buffer; /* the cells of all measured rows, or NULL if they are too many or incomplete */
  gboolean has_widths_only;
};

static void
print_object (KassaRowWriter *self, const char *const *values)
{
  for (guint i = 0; self->members[i]; i++)
    {
      g_string_append_c (self->json, i == 0 ? '{' : ',');
      g_string_append_c (self->json, '"');
      g_string_append (self->json, self->members[i]);
      g_string_append (self->json, "\":");
      if (values[i])
        kassa_json_append_string (self->json, values[i]);
      else
        g_string_append (self->json, "null");
    }
  g_string_append_c (self->json, '}');
  fwrite (self->json->str, 1, self->json->len, stdout);
  g_string_assign (self->json, ",");
}

static void
measure_row (KassaRowWriter *self)
{
  kassa_text_table_measure_row (self->table, self->cells);
  if (self->buffer && (self->has_widths_only || self->buffer->len == MAX_BUFFERED_ROWS * self->column_count))
    g_clear_pointer (&self->buffer, g_ptr_array_unref);
  for (guint i = 0; self->buffer && i < self->column_count; i++)
    g_ptr_array_add (self->buffer, g_strdup (self->cells[i]));
}

void
kassa_row_writer_add (KassaRowWriter *self, const char *const *values)
{
  for (guint i = 0; i < self->column_count; i++)
    self->cells[i] = values[self->member_indexes[i]];
  if (self->json)
    print_object (self, values);
  else if (self->is_measuring)
    measure_row (self);
  else
    kassa_text_table_print_row (self->table, self->cells);
}

gboolean
kassa_row_writer_request_widths_only (KassaRowWriter *self, int max_row_count)
{
  self->has_widths_only = self->is_measuring && !kassa_text_table_has_heading (self->table)
                          && (max_row_count < 0 || max_row_count > MAX_BUFFERED_ROWS);
  return self->has_widths_only;
}

const char *
kassa_rows_print_open_json (const char *const *members, KassaRowSource source, gpointer data)
{
  g_autoptr (GString) json = g_string_new ("[");

  source (&(KassaRowWriter){ members, json }, data);
  return json->str[0] == '[' ? "[]" : "]";
}

void
kassa_rows_print_text (const char *const *members, const char *const *columns, KassaRowSource source,
                       gpointer data)
{
  guint count = g_strv_length ((GStrv) columns);
  g_autoptr (KassaTextTable) table = kassa_text_table_new (columns);
  g_autofree int *member_indexes = g_new (int, count);
  g_autofree const char **cells = g_new (const char *, count);
  KassaRowWriter writer = { members, NULL,           table, TRUE,
                            count,   member_indexes, cells, g_ptr_array_new_with_free_func (g_free) };

  for (guint i = 0; i < count; i++)
    member_indexes[i] = kassa_text_find (members, columns[i] + (*columns[i] == '>'));
  source (&writer, data);
  writer.is_measuring = FALSE;

  g_autoptr (GPtrArray) buffer = writer.buffer;
  for (guint i = 0; buffer && i < buffer->len; i += count)
    kassa_text_table_print_row (table, (const char **) &buffer->pdata[i]);
  if (!buffer)
    source (&writer, data);
}
