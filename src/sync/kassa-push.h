#pragma once

#include "sync/kassa-book-client.h"

/* Sends the outbox of one scope, until it is empty or a pull is due. Adds the number of entries that the
 * server took to `*pushed_count`. */
gboolean kassa_push_run (KassaBook *book, KassaBookClient *client, KassaScope scope, guint *pushed_count,
                         GCancellable *cancellable, GError **error);
