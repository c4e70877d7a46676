#pragma once

#include "store/book/kassa-book.h"

/* Whether the book cannot be used where it is: a file from the document portal can have no siblings. */
gboolean kassa_library_needs_copy (const char *path);
/* Opens a copy in the data directory. The same content leads to the same copy, with whatever has been booked
 * in it since. */
KassaBook *kassa_library_open_copy (const char *path, GError **error);
