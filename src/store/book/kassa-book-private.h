#pragma once

#include "store/book/kassa-book.h"

/* A book's connections. The window does not use them. */

/* The connection for reading, which never waits for a writer. */
KassaDb *kassa_book_get_db (KassaBook *self);
/* A new connection, for a long read on another thread. */
KassaDb *kassa_book_connect (KassaBook *self, GError **error);

/* The open book at `path` with a connection of its own, for the queries of one worker thread. */
KassaBook *kassa_book_open_reader (const char *path, KassaView view, GError **error);
