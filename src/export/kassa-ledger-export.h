#pragma once

#include "store/book/kassa-book.h"
#include "store/db/kassa-db.h"

#include <gio/gio.h>

/* Writes the book as a plain-text journal for ledger. `count` is the number of bookings. A failure leaves an
 * existing file as it was. */
gboolean kassa_ledger_export (KassaBook *book, GFile *file, guint *count, GError **error);
