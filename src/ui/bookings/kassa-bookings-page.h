#pragma once

#include "store/book/kassa-book.h"
#include "store/bookings/kassa-postings.h"

#include <adwaita.h>

#define KASSA_TYPE_BOOKINGS_PAGE (kassa_bookings_page_get_type ())
G_DECLARE_FINAL_TYPE (KassaBookingsPage, kassa_bookings_page, KASSA, BOOKINGS_PAGE, AdwBin)

GtkWidget *kassa_bookings_page_new (KassaBook *book);
/* Ends selection mode, and any search but the filter's own. */
void kassa_bookings_page_set_filter (KassaBookingsPage *self, const KassaFilter *filter);
/* Without the search. */
const KassaFilter *kassa_bookings_page_get_filter (KassaBookingsPage *self);
void kassa_bookings_page_start_search (KassaBookingsPage *self);
