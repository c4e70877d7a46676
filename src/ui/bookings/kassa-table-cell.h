#pragma once

#include "ui/bookings/kassa-table-model.h"

/* A cell of the bookings table. It draws its icons and text without child widgets, and reads its row only
 * while it is mapped. Its parent is the row's widget, which the date's cell names for screen readers. */
#define KASSA_TYPE_TABLE_CELL (kassa_table_cell_get_type ())
G_DECLARE_FINAL_TYPE (KassaTableCell, kassa_table_cell, KASSA, TABLE_CELL, GtkWidget)

/* Translated. */
const char *kassa_booking_column_get_title (KassaBookingColumn column);
int kassa_table_cell_get_line_height (void);

KassaTableCell *kassa_table_cell_new (KassaTableModel *model, KassaBookingColumn column);
KassaBookingColumn kassa_table_cell_get_column (KassaTableCell *self);
/* GTK_INVALID_LIST_POSITION while it is not bound. */
guint kassa_table_cell_get_position (KassaTableCell *self);
/* Reads the row, now or when the cell is mapped. Another `position` than before removes the editor. */
void kassa_table_cell_set_position (KassaTableCell *self, guint position);
/* The line that has the cursor while the cell has the focus. */
void kassa_table_cell_set_cursor_line (KassaTableCell *self, guint line);
guint kassa_table_cell_get_line_at (KassaTableCell *self, double y);
gboolean kassa_table_cell_is_icon_at (KassaTableCell *self, double x);
/* Shows `editor` over the cursor's line, and takes it from any other cell. Unparent it to remove it. */
void kassa_table_cell_show_editor (KassaTableCell *self, GtkWidget *editor);
