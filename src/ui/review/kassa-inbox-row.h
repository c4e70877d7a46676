#pragma once

#include <adwaita.h>

/* One KassaInboxItem with its suggestion. Enter accepts it, typing chooses another, and Delete leaves the
 * bookings without a category. Property: "narrow", which puts the suggestion on a second line. */
#define KASSA_TYPE_INBOX_ROW (kassa_inbox_row_get_type ())
G_DECLARE_FINAL_TYPE (KassaInboxRow, kassa_inbox_row, KASSA, INBOX_ROW, GtkListBoxRow)

/* The item of `tree_row` is a KassaItem, and its children are the lines of a group. */
GtkWidget *kassa_inbox_row_new (GtkTreeListRow *tree_row, gboolean is_read_only);
/* Expands or collapses a group of several lines, and opens the editor for a single one. */
void kassa_inbox_row_open_item (KassaInboxRow *self);
