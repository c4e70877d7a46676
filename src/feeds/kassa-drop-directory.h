#pragma once

#include "store/book/kassa-book.h"

/* A book's inbox directory on this computer. Kassa only reads its files. Any thread may call these. */

/* Attributes of an item's GFileInfo, which also has a display name. */
#define KASSA_DROP_ATTRIBUTE_URI "kassa::uri"
#define KASSA_DROP_ATTRIBUTE_SUMMARY "kassa::summary"
#define KASSA_DROP_ATTRIBUTE_IS_RECEIPT "kassa::is-receipt"

typedef struct
{
  guint added_count;     /* bookings */
  guint item_count;      /* new items */
  gboolean needs_rescan; /* a file is still being written, or the scan stopped at its limit */
} KassaDropResult;

/* NULL if there is none. */
GFile *kassa_drop_directory_get (KassaBook *book);
/* `directory` may be NULL. */
gboolean kassa_drop_directory_set (KassaBook *book, GFile *directory, GError **error);
/* Blocks. Each content that is new is imported, if it is a statement that raises no question, and otherwise
 * becomes an item. */
gboolean kassa_drop_directory_scan (KassaBook *book, KassaDropResult *result, GCancellable *cancellable,
                                    GError **error);
/* A GFileInfo for each file that waits for the user. It reads the book, so it belongs on the book's thread. A
 * receipt that a booking has by now is dismissed. */
GPtrArray *kassa_drop_directory_list_items (KassaBook *book);
/* Does nothing if `file` is not an item. */
gboolean kassa_drop_directory_dismiss (KassaBook *book, GFile *file, GError **error);
