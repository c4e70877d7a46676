#pragma once

#include "store/bookings/kassa-booking-list.h"
#include "store/bookings/kassa-posting-sort.h"

/* The rows of a KassaBookingList in the order of any column. By date it reads the list itself. Any other
 * order is made on a worker thread, and the previous rows stay until it is ready.
 *
 * Signals: "spliced" (const KassaSplice *) for keeping positions up to date, during which the rows must not
 * be read; "replaced" when the rows of another list or order take over; and "changed" after those and after
 * any other change of the rows or of kassa_sorted_bookings_is_loading(). */
#define KASSA_TYPE_SORTED_BOOKINGS (kassa_sorted_bookings_get_type ())
G_DECLARE_FINAL_TYPE (KassaSortedBookings, kassa_sorted_bookings, KASSA, SORTED_BOOKINGS, GObject)

#define KASSA_NEWEST_FIRST ((KassaBookingOrder) { KASSA_BOOKING_COLUMN_DATE, TRUE })

/* Starts empty and newest first. */
KassaSortedBookings *kassa_sorted_bookings_new (KassaBook *book);
void kassa_sorted_bookings_set_list (KassaSortedBookings *self, KassaBookingList *list);
/* The list that the rows are from now; NULL before the first. */
KassaBookingList *kassa_sorted_bookings_get_list (KassaSortedBookings *self);
void kassa_sorted_bookings_set_order (KassaSortedBookings *self, KassaBookingOrder order);
gboolean kassa_sorted_bookings_is_loading (KassaSortedBookings *self);

guint kassa_sorted_bookings_get_count (KassaSortedBookings *self);
/* Both return all zeros or NULL if `position` is out of range. Only an order by date has balances. */
KassaPosting kassa_sorted_bookings_get_posting (KassaSortedBookings *self, guint position);
KassaBookingRow *kassa_sorted_bookings_load_row (KassaSortedBookings *self, guint position);
