#pragma once

#include "store/bookings/kassa-postings.h"

/* A line of tab-separated cells for each KassaPosting, to be pasted into a spreadsheet. `columns` has a bit
 * for each KassaBookingColumn. An amount is followed by its currency, and there is no balance. */
char *kassa_tsv_format_bookings (KassaBook *book, const GArray *postings, guint columns);
