#pragma once

#include "store/book/kassa-book.h"

/* Sends the server the attachments' files that it lacks, then fetches those that this device lacks. It
 * blocks, but not the cycles of sync, and goes on from the chunk at which an earlier run ended. A file that
 * is refused or damaged fails the run only after the others have had their turn.
 *
 * `confirmed` is a set of the hashes that the server is known to have, which the run extends. */
gboolean kassa_attachment_transfer_run (KassaBook *book, GHashTable *confirmed, GCancellable *cancellable,
                                        GError **error);
