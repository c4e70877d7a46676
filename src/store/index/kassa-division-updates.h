#pragma once

#include "store/index/kassa-divisions.h"

/* Makes `divisions` (KassaDivision) the only ones of `kind`, and reindexes the bookings for which that is a
 * change. Returns whether there were any. */
gboolean kassa_divisions_replace (KassaTransaction *transaction, KassaDivisionKind kind, GArray *divisions);
