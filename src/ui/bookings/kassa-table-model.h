#pragma once

#include "store/bookings/kassa-booking-total.h"
#include "store/bookings/kassa-selection.h"

#include <gtk/gtk.h>

/* The rows of the bookings table, with its cursor, its selection and its unfolded splits, which all follow
 * their bookings.
 *
 * It emits "selection-changed", and "refreshed" (gboolean replaced) when cells must read again; `replaced` is
 * for a new list or order.
 */
#define KASSA_TYPE_TABLE_MODEL (kassa_table_model_get_type ())
G_DECLARE_FINAL_TYPE (KassaTableModel, kassa_table_model, KASSA, TABLE_MODEL, GObject)

typedef enum
{
  KASSA_SELECT_ONLY,
  KASSA_SELECT_RANGE, /* from the anchor, which the other modes set */
  KASSA_SELECT_TOGGLE,
  KASSA_SELECT_NOTHING, /* moves only the cursor */
} KassaSelectMode;

KassaTableModel *kassa_table_model_new (KassaBook *book, KassaSortedBookings *rows);

guint kassa_table_model_get_row_count (KassaTableModel *self);
/* Line 0 is the booking, and an unfolded split has one more for each part. A part has only a category, a note
 * and an amount. NULL if out of range; valid until the main loop runs or a row of another position is read.
 */
const KassaBookingRow *kassa_table_model_get_line (KassaTableModel *self, guint position, guint line);
guint kassa_table_model_get_line_count (KassaTableModel *self, guint position);
/* Does nothing unless the booking is a split. */
void kassa_table_model_set_unfolded (KassaTableModel *self, guint position, gboolean unfolded);

/* For handlers of "refreshed": the position of the row that was at `old_position`. */
guint kassa_table_model_map_position (KassaTableModel *self, guint old_position);

guint kassa_table_model_get_cursor (KassaTableModel *self);
/* Clamps `position`. */
void kassa_table_model_move_cursor (KassaTableModel *self, gint64 position, KassaSelectMode mode);
void kassa_table_model_select_all (KassaTableModel *self);
gboolean kassa_table_model_is_selected (KassaTableModel *self, guint position);
guint kassa_table_model_get_selected_count (KassaTableModel *self);
/* KassaRowRange. */
GArray *kassa_table_model_list_selected_ranges (KassaTableModel *self);
/* KassaPosting, in the table's order. */
GArray *kassa_table_model_list_selected_postings (KassaTableModel *self);
KassaSelection *kassa_table_model_dup_selection (KassaTableModel *self);
