#pragma once

#include "store/book/kassa-book.h"

/* The European Central Bank's reference rates. Any thread may call these. */

/* Whether this computer's user has agreed to downloads for this book. */
typedef enum
{
  KASSA_ECB_UNASKED,
  KASSA_ECB_DECLINED,
  KASSA_ECB_AGREED,
} KassaEcbConsent;

KassaEcbConsent kassa_ecb_get_consent (KassaBook *book);
gboolean kassa_ecb_set_consent (KassaBook *book, KassaEcbConsent consent, GError **error);
/* Whether the user has agreed, and the last download is some hours old. */
gboolean kassa_ecb_is_due (KassaBook *book);
/* These block. `count` becomes the number of rates that were stored, one for each day and currency. */
gboolean kassa_ecb_fetch (KassaBook *book, guint *count, GCancellable *cancellable, GError **error);
/* `file` is the ECB's XML or CSV, or a zip file of it. */
gboolean kassa_ecb_import_file (KassaBook *book, GFile *file, guint *count, GError **error);
