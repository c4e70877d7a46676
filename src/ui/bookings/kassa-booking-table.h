#pragma once

#include "ui/bookings/kassa-table-model.h"

#include <adwaita.h>

/* Bookings as a table for wide windows, which sorts, selects, edits and adds them. Its keys and its menu
 * activate the page's "selection" actions for several bookings. */
#define KASSA_TYPE_BOOKING_TABLE (kassa_booking_table_get_type ())
G_DECLARE_FINAL_TYPE (KassaBookingTable, kassa_booking_table, KASSA, BOOKING_TABLE, AdwBin)

KassaBookingTable *kassa_booking_table_new (KassaBook *book, KassaSortedBookings *rows);
KassaTableModel *kassa_booking_table_get_model (KassaBookingTable *self);
/* The menu of orders and columns, and its actions, whose prefix is "table". */
GMenuModel *kassa_booking_table_get_view_menu (KassaBookingTable *self);
GActionGroup *kassa_booking_table_get_actions (KassaBookingTable *self);
/* Moves the focus to the first booking, if there is one. */
gboolean kassa_booking_table_focus_first (KassaBookingTable *self);
/* Puts the visible columns of the selected rows on the clipboard. */
void kassa_booking_table_copy (KassaBookingTable *self);
