#pragma once

#include "store/book/kassa-book.h"

/* `book` is a view for this call only, and takes queries but no writes. */
typedef gboolean (*KassaReadFunc) (KassaBook *book, gpointer data, GError **error);

/* Runs `func` on a worker thread with a connection of its own, so that it holds up neither the window nor a
 * write. A failed read fails the call, and cancelling interrupts the statement that runs. `data` lives until
 * `callback` returns. */
void kassa_book_read_async (KassaBook *book, KassaReadFunc func, gpointer data, GDestroyNotify free_data,
                            GCancellable *cancellable, GAsyncReadyCallback callback, gpointer user_data);
/* Returns `data`, or NULL on failure. */
gpointer kassa_book_read_finish (GAsyncResult *result, GError **error);
