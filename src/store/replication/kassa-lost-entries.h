#pragma once

#include "store/book/kassa-transaction.h"

/* A server that was restored from a backup has lost the end of its log. Each device knows a part of that log:
 * its own entries, and the history that it has pulled. It sends those that the server lacks under their
 * original keys, so each is applied once, in its order, whichever device is first. */

/* These work on the transaction's sync scope. */

/* Before the fresh download. */
void kassa_lost_entries_begin (KassaTransaction *transaction);
/* Whether that has been called, and so the download has brought the whole log. */
gboolean kassa_lost_entries_have_begun (KassaTransaction *transaction);
/* After the download, and before the records that the server lacks are queued. A `carried_version` other than
 * 0 says that the book was uploaded anew, with the effect of all entries up to that version. */
void kassa_lost_entries_queue (KassaTransaction *transaction, gint64 carried_version);
/* Forgets the pulled entries that the server lacks, whether or not they were queued. */
void kassa_lost_entries_end (KassaTransaction *transaction);
