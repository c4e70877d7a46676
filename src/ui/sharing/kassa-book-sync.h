#pragma once

#include "store/book/kassa-sync-state.h"
#include "sync/kassa-syncer.h"

/* Keeps an open book in sync: it owns the syncer and, for a hosted book, keeps the server running.
 *
 * Signal: "changed" when the syncer's or its own getters may answer differently. */
#define KASSA_TYPE_BOOK_SYNC (kassa_book_sync_get_type ())
G_DECLARE_FINAL_TYPE (KassaBookSync, kassa_book_sync, KASSA, BOOK_SYNC, GObject)

KassaBookSync *kassa_book_sync_new (KassaBook *book);
/* Takes the reference. It keeps the application running until the changes that wait are sent or the outbox
 * pauses. */
void kassa_book_sync_close (KassaBookSync *self);
/* Lets the pages of a window find it. */
void kassa_book_sync_attach (KassaBookSync *self, gpointer context);
KassaBookSync *kassa_book_sync_find (gpointer context);
void kassa_book_sync_now (KassaBookSync *self);

KassaSyncer *kassa_book_sync_get_syncer (KassaBookSync *self);
const KassaSyncState *kassa_book_sync_get_sharing (KassaBookSync *self);
gboolean kassa_book_sync_is_hosted (KassaBookSync *self);
gboolean kassa_book_sync_is_starting_host (KassaBookSync *self);
/* Why this computer's server did not start, or NULL. */
const GError *kassa_book_sync_get_host_error (KassaBookSync *self);
/* Whether someone is signed in whom no keyring remembers. */
gboolean kassa_book_sync_lacks_keyring (KassaBookSync *self);
