#pragma once

#include "store/bookings/kassa-selection.h"
#include "ui/widgets/kassa-context.h"

/* What lists do to bookings. Each is one step of undo, and asks first if it would move a reconciled balance.
 */

void kassa_booking_request_delete (KassaContext *context, const char *id);
void kassa_booking_toggle_cleared (KassaContext *context, const KassaBookingRow *row);
/* Opens the editor on a copy for today. */
void kassa_booking_duplicate (KassaContext *context, const char *id);
void kassa_selection_delete (KassaContext *context, const KassaSelection *selection);
void kassa_selection_mark_cleared (KassaContext *context, const KassaSelection *selection);
