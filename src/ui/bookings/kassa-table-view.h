#pragma once

#include "ui/bookings/kassa-table-cell.h"
#include "ui/bookings/kassa-virtual-list.h"

/* The rows of the bookings table. Refresh it when the model's rows or the visibility of a title have changed.
 */
#define KASSA_TYPE_TABLE_VIEW (kassa_table_view_get_type ())
G_DECLARE_FINAL_TYPE (KassaTableView, kassa_table_view, KASSA, TABLE_VIEW, KassaVirtualList)

/* `titles` has a widget for each column, whose visibility and horizontal bounds its cells follow. They must
 * be allocated before the view. */
KassaVirtualList *kassa_table_view_new (KassaTableModel *model, GtkWidget *const *titles);
/* NULL if the row has no widgets, or the column is hidden. */
KassaTableCell *kassa_table_view_get_cell (KassaTableView *self, guint position, KassaBookingColumn column);
