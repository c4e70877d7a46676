#pragma once

#include "store/book/kassa-book.h"

#include <adwaita.h>

/* A month with a dot for each open occurrence, and the list of the selected day. */
#define KASSA_TYPE_BILL_CALENDAR (kassa_bill_calendar_get_type ())
G_DECLARE_FINAL_TYPE (KassaBillCalendar, kassa_bill_calendar, KASSA, BILL_CALENDAR, AdwBin)

void kassa_bill_calendar_set_book (KassaBillCalendar *self, KassaBook *book);
