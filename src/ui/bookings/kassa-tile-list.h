#pragma once

#include "store/bookings/kassa-booking-list.h"
#include "ui/bookings/kassa-booking-tile.h"
#include "ui/bookings/kassa-virtual-list.h"
#include "ui/widgets/kassa-rows.h"

/* Bookings as tiles under the headings of their days. Each child is a row that follows its booking's item. It
 * emits "activate" (guint position) for a click or Enter. */
#define KASSA_TYPE_TILE_LIST (kassa_tile_list_get_type ())
G_DECLARE_FINAL_TYPE (KassaTileList, kassa_tile_list, KASSA, TILE_LIST, KassaVirtualList)

/* Scrolls to the top. `show` is called with a row and its KassaBookingRow. `bookings` may be NULL. */
void kassa_tile_list_set_bookings (KassaTileList *self, KassaBookingList *bookings, KassaShowFunc show);
/* Scrolls to `position`, which is clamped, and focuses its row. Returns FALSE if the list is empty. */
gboolean kassa_tile_list_focus_row (KassaTileList *self, gint64 position);
/* The row whose tile is at that point, or NULL. */
GtkWidget *kassa_tile_list_pick_row (KassaTileList *self, double x, double y);
KassaBookingTile *kassa_tile_row_get_tile (GtkWidget *row);
