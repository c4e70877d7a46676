#pragma once

#include "store/book/kassa-book.h"
#include "sync/kassa-sync-steps.h"

/* One cycle of sync: push what waits, then pull. It blocks, holds the book's sync lock, and stops at the
 * first fault that only time or the user can mend. */

gboolean kassa_sync_cycle_run (KassaBook *book, KassaSyncSteps steps, KassaSyncCounts *tally,
                               GCancellable *cancellable, GError **error);
