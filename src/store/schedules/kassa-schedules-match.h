#pragma once

#include "model/kassa-id.h"
#include "model/kassa-recurrence.h"
#include "store/book/kassa-transaction.h"

/* Links the open occurrences of schedules to the bookings that have paid them. */

/* For all that are due or nearly so. */
gboolean kassa_match_schedules_run (KassaTransaction *transaction, GError **error);
/* The same up to a day. */
gboolean kassa_match_schedules_run_until (KassaTransaction *transaction, KassaDate until, GError **error);
/* For one that is about to be booked with `fields`. `booking` becomes the one that has paid it, or empty. */
gboolean kassa_match_schedules_link (KassaTransaction *transaction, const KassaId *occurrence,
                                     const KassaRecurrence *rule, JsonObject *fields, KassaId *booking,
                                     GError **error);
/* Removes from each KassaSchedulePlan the dates that a booking pays but has not been linked with yet. It
 * writes nothing. */
void kassa_match_schedules_drop_paid (KassaDb *db, GPtrArray *plans, KassaDate last_booking_date);
