#pragma once

#include "store/bookings/kassa-booking-total.h"

#include <adwaita.h>

/* The count and the total of a list of bookings, or of its selected rows. It adds up only while it is mapped.
 */
#define KASSA_TYPE_SUMMARY_LABEL (kassa_summary_label_get_type ())
G_DECLARE_FINAL_TYPE (KassaSummaryLabel, kassa_summary_label, KASSA, SUMMARY_LABEL, AdwBin)

/* Call it once, before the other. */
void kassa_summary_label_set_rows (KassaSummaryLabel *self, KassaBook *book, KassaSortedBookings *rows);
/* Takes `ranges` of KassaRowRange. NULL is for the whole list. */
void kassa_summary_label_set_selection (KassaSummaryLabel *self, GArray *ranges);
