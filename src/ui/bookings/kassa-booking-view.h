#pragma once

#include "store/bookings/kassa-booking-list.h"
#include "store/bookings/kassa-selection.h"

#include <adwaita.h>

/* A scrolling list of bookings by day, which edits, marks, deletes and selects them. It emits
 * "selection-changed". */
#define KASSA_TYPE_BOOKING_VIEW (kassa_booking_view_get_type ())
G_DECLARE_FINAL_TYPE (KassaBookingView, kassa_booking_view, KASSA, BOOKING_VIEW, AdwBin)

/* Call it before the others. When `reconciling`, a click ticks a booking as cleared, and nothing is selected.
 */
void kassa_booking_view_set_up (KassaBookingView *self, KassaBook *book, gboolean reconciling);
/* Empties the selection. With a NULL `list` the view must be hidden. */
void kassa_booking_view_set_list (KassaBookingView *self, KassaBookingList *list);
/* Moves the focus to the first booking, if there is one. */
gboolean kassa_booking_view_focus_first (KassaBookingView *self);
/* Starts or ends selection mode, with nothing selected. */
void kassa_booking_view_set_selecting (KassaBookingView *self, gboolean selecting);
void kassa_booking_view_select_all (KassaBookingView *self);
/* NULL outside selection mode. */
const KassaSelection *kassa_booking_view_get_selection (KassaBookingView *self);
