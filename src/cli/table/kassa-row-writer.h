#pragma once

#include <glib.h>

/* Prints rows of strings to standard output as they come, as JSON or as a table, in constant memory. */
typedef struct KassaRowWriter KassaRowWriter;

/* Calls kassa_row_writer_add() for each row. A long table needs two calls, of which the first measures. */
typedef void (*KassaRowSource) (KassaRowWriter *writer, gpointer data);

/* Prints the `members` of each row as the objects of an array, and returns the text that completes it. */
const char *kassa_rows_print_open_json (const char *const *members, KassaRowSource source, gpointer data);
/* `columns` are some of `members`, as kassa_text_table_new() takes them. */
void kassa_rows_print_text (const char *const *members, const char *const *columns, KassaRowSource source,
                            gpointer data);

/* `values` has a string or NULL for each member. */
void kassa_row_writer_add (KassaRowWriter *self, const char *const *values);
/* Whether the source may now leave out the last column's values, and those of a column of one width. It will
 * add `max_row_count` rows at most, or any number if that is negative. */
gboolean kassa_row_writer_request_widths_only (KassaRowWriter *self, int max_row_count);
