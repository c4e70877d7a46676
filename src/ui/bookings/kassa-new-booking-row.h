#pragma once

#include "store/bookings/kassa-postings.h"

#include <adwaita.h>

/* The table's row of entries for a new booking. Enter adds it, and Ctrl+Enter continues in the editor. */
#define KASSA_TYPE_NEW_BOOKING_ROW (kassa_new_booking_row_get_type ())
G_DECLARE_FINAL_TYPE (KassaNewBookingRow, kassa_new_booking_row, KASSA, NEW_BOOKING_ROW, GtkWidget)

/* `titles` has the header's widget for each column. An entry takes its width and its visibility from that. */
KassaNewBookingRow *kassa_new_booking_row_new (KassaBook *book, GtkWidget *const *titles);
/* A new booking starts with the filter's account, category, payee and tag. */
void kassa_new_booking_row_set_filter (KassaNewBookingRow *self, const KassaFilter *filter);
