#pragma once

#include "model/kassa-id.h"
#include "store/db/kassa-db.h"

/* Finds bookings' rows of `records` for a reader that needs most of them. Keys are hashes, so lookups in
 * SQLite's index are scattered, and took a third of an export. After its first lookups, the finder copies the
 * index into a hash table of bounded size. Hold one snapshot for as long as it exists. */

typedef struct KassaRowFinder KassaRowFinder;

KassaRowFinder *kassa_row_finder_new (KassaDb *db);
void kassa_row_finder_free (KassaRowFinder *self);
/* `booking` is the key of a posting's booking. */
gint64 kassa_row_finder_find_row (KassaRowFinder *self, KassaKey booking);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaRowFinder, kassa_row_finder_free)
