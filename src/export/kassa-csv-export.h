#pragma once

#include "store/book/kassa-book.h"
#include "store/db/kassa-db.h"

#include <gio/gio.h>

/* `count` is the number of bookings, with a transfer as two. A failure leaves an existing file as it was. */
gboolean kassa_csv_export (KassaBook *book, GFile *file, guint *count, GError **error);
