#pragma once

#include "model/kassa-booking.h"
#include "model/kassa-id.h"
#include "store/db/kassa-db.h"

/* Keeps the tables `inbox_lines`, `inbox_groups` and `corrections`. */

/* Adds the booking `key` with `sign` 1, or removes it with -1. `booking` is the view of `fields`, whose
 * aliases must be resolved. */
void kassa_inbox_index_update (KassaDb *db, KassaKey key, JsonObject *fields, const KassaBooking *booking,
                               int sign);
