#pragma once

#include "store/book/kassa-book.h"
#include "store/book/kassa-item.h"
#include "store/bookings/kassa-postings.h"

/* A GListModel of KassaItem that hold a KassaBookingRow, newest first. It reads only the months that are
 * asked for, and follows the book with narrow changes. To change the filter, make a new list.
 *
 * A filtered list starts with what a few milliseconds find and grows from the main loop, while the property
 * "loading" is true. It also has the property "n-items". */
#define KASSA_TYPE_BOOKING_LIST (kassa_booking_list_get_type ())
G_DECLARE_FINAL_TYPE (KassaBookingList, kassa_booking_list, KASSA, BOOKING_LIST, GObject)

KassaBookingList *kassa_booking_list_new (KassaBook *book, const KassaFilter *filter);
gboolean kassa_booking_list_is_loading (KassaBookingList *self);
/* The positions of the day that `position` is in; `end` is past its last. */
void kassa_booking_list_get_day (KassaBookingList *self, guint position, guint *start, guint *end);
/* Does not read the booking, and takes constant time for consecutive positions. All zeros if out of range. */
KassaPosting kassa_booking_list_get_posting (KassaBookingList *self, guint position);
/* A copy that does not follow the book, for views that keep no items. NULL if out of range. */
KassaBookingRow *kassa_booking_list_load_row (KassaBookingList *self, guint position);
/* The book's currency for an account that it does not have. */
const KassaCurrency *kassa_booking_list_get_account_currency (KassaBookingList *self, KassaKey account);
const KassaFilter *kassa_booking_list_get_filter (KassaBookingList *self);
/* The sum of the rows' amounts. NULL if they may differ in currency. */
const KassaCurrency *kassa_booking_list_get_sum (KassaBookingList *self, KassaAmount *sum);
