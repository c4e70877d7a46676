#pragma once

#include "feeds/kassa-feed-import.h"

/* The feeds of a book on this computer. But for the first two, these block; any thread may call them. */

/* KassaFeed, in the order in which they were added. */
GPtrArray *kassa_feeds_load (KassaBook *book);
KassaFeed *kassa_feeds_find (KassaBook *book, const char *id, GError **error);
/* Call it before spending a setup token or a consent. It fails if the keyring cannot store credentials. */
gboolean kassa_feeds_check_keyring (GError **error);
/* Stores `credentials`, new or renewed, and the feed. */
gboolean kassa_feed_connect (KassaFeed *feed, KassaBook *book, const char *credentials, GError **error);
/* Downloads without importing, and stores the feed's state. The failure is also the feed's `problem`. */
gboolean kassa_feed_preview (KassaFeed *feed, KassaBook *book, GCancellable *cancellable, GError **error);
/* Stores the links, and imports what kassa_feed_preview() has downloaded. */
gboolean kassa_feed_save_links (KassaFeed *feed, KassaBook *book, KassaFeedResult *result, GError **error);
/* Erases the credentials. The bookings stay. */
gboolean kassa_feed_disconnect (const KassaFeed *feed, KassaBook *book, GCancellable *cancellable,
                                GError **error);
/* Downloads and imports all feeds at the Unix time `now`; with `only_due`, those that were not tried in the
 * last hours. A feed's failure is a warning of `result`. */
gboolean kassa_feeds_fetch (KassaBook *book, gint64 now, gboolean only_due, KassaFeedResult *result,
                            GCancellable *cancellable, GError **error);
/* kassa_feed_suggest_account() on a connection of its own. */
KassaId kassa_feed_find_suggestion (const KassaFeed *feed, const KassaFeedAccount *account, KassaBook *book);
