#pragma once

#include "store/bookings/kassa-postings.h"

#include <adwaita.h>

/* A filter's conditions, each as a button that removes it. It then emits "removed" (const KassaFilter *) with
 * what is left. It hides itself if there is nothing to show but the account. */
#define KASSA_TYPE_FILTER_CHIPS (kassa_filter_chips_get_type ())
G_DECLARE_FINAL_TYPE (KassaFilterChips, kassa_filter_chips, KASSA, FILTER_CHIPS, AdwBin)

void kassa_filter_chips_show (KassaFilterChips *self, KassaBook *book, const KassaFilter *filter);
