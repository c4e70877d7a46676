#pragma once

#include "store/book/kassa-sync-state.h"
#include "store/db/kassa-file-lock.h"

/* The secrets of an account on a server. These calls wait, so they belong on a worker thread. A keyring
 * that is missing, locked or silent is not an error: it has nothing and keeps nothing. */

typedef enum
{
  KASSA_KEYRING_REFRESH_TOKEN,
  KASSA_KEYRING_ACCOUNT_KEY,
} KassaKeyringItem;

char *kassa_keyring_lookup (KassaKeyringItem item, const KassaServer *server, const char *email,
                            GCancellable *cancellable);
/* Returns whether it was kept. A NULL `secret` is forgotten. */
gboolean kassa_keyring_store (KassaKeyringItem item, const KassaServer *server, const char *email,
                              const char *secret, GCancellable *cancellable);
/* The same two for the credentials of the bank feed `feed_id`. */
char *kassa_keyring_lookup_feed (const char *feed_id, GCancellable *cancellable);
gboolean kassa_keyring_store_feed (const char *feed_id, const char *secret);
/* A refresh token works once, so the processes that share one take turns. NULL if no lock can be had. */
KassaFileLock *kassa_keyring_lock (const KassaServer *server, const char *email, GCancellable *cancellable);
