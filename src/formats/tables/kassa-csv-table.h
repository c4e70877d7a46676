#pragma once

#include <glib.h>

typedef struct
{
  guint line; /* where it starts in the file, from 1 */
  guint first_cell;
  guint n_cells;
} KassaCsvRow;

/* The cells of a text, without quotes and surrounding spaces. Rows with nothing in them are left out. */
typedef struct
{
  const char *text;
  char separator;
  GArray *rows;  /* KassaCsvRow */
  GArray *cells; /* guint offsets into `text` */
} KassaCsvTable;

/* Splits `text` in place. After a failure the table holds the rows before it. */
gboolean kassa_csv_table_init (KassaCsvTable *self, char *text, char separator, GError **error);
void kassa_csv_table_clear (KassaCsvTable *self);
/* Cell i of the row becomes its former cell `sources[i]`, which is empty for -1. */
void kassa_csv_table_reorder_cells (KassaCsvTable *self, guint row, const int *sources, guint n_cells);
/* The cells of a row that are not empty, with spaces between them. */
char *kassa_csv_table_join (const KassaCsvTable *self, guint row);

static inline const KassaCsvRow *
kassa_csv_table_get_row (const KassaCsvTable *self, guint row)
{
  return &g_array_index (self->rows, KassaCsvRow, row);
}

/* Empty for a column that the row does not have, such as -1. */
static inline const char *
kassa_csv_table_get (const KassaCsvTable *self, guint row, int column)
{
  const KassaCsvRow *found = kassa_csv_table_get_row (self, row);

  return (guint) column < found->n_cells
             ? self->text + g_array_index (self->cells, guint, found->first_cell + column)
             : "";
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (KassaCsvTable, kassa_csv_table_clear)
