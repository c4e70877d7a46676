#pragma once

#include "store/bookings/kassa-postings.h"

#include <adwaita.h>

/* A booking in a list. The property "summary" has all of it in words, for screen readers. */
#define KASSA_TYPE_BOOKING_TILE (kassa_booking_tile_get_type ())
G_DECLARE_FINAL_TYPE (KassaBookingTile, kassa_booking_tile, KASSA, BOOKING_TILE, AdwBin)

typedef struct
{
  gboolean with_account;
  gboolean with_day; /* in the place of the balance */
  gboolean with_mark;
  gboolean mark_is_editable;
  gboolean with_tick;
  gboolean ticked;
} KassaTileStyle;

void kassa_booking_tile_show_styled (KassaBookingTile *self, const KassaBookingRow *row,
                                     KassaTileStyle style);
/* A KassaShowFunc for a KassaBookingRow in a list without day sections. */
void kassa_booking_tile_show_with_day (GtkWidget *tile, gconstpointer row);
const char *kassa_booking_row_get_mark_icon (const KassaBookingRow *row);
