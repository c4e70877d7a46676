#pragma once

#include "store/book/kassa-transaction.h"

/* The first upload of a book to a server. */

/* Queues all that the book holds, pending edits included, but not its trash. `merging` says that the server
 * may have records of this book already. */
void kassa_upload_start (KassaTransaction *transaction, gboolean merging);
/* Notes in the book's settings that a new upload follows, and how much of the former one it carries, so that
 * the other devices do not send that again. */
void kassa_upload_describe (KassaTransaction *transaction);
