#pragma once

#include <glib.h>

/* Prints aligned columns to standard output, without keeping the rows. Measure all rows, then print them. */
typedef struct KassaTextTable KassaTextTable;

/* Borrows `columns`, which ends with NULL. A column whose name starts with ">" is aligned to the right. */
KassaTextTable *kassa_text_table_new (const char *const *columns);
void kassa_text_table_free (KassaTextTable *self);
/* On a terminal, the names of the columns that have any value precede the first row. */
gboolean kassa_text_table_has_heading (const KassaTextTable *self);
/* `cells` has a string or NULL for each column. */
void kassa_text_table_measure_row (KassaTextTable *self, const char *const *cells);
void kassa_text_table_print_row (KassaTextTable *self, const char *const *cells);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaTextTable, kassa_text_table_free)
