#pragma once

#include "feeds/kassa-feed-import.h"
#include "ui/widgets/kassa-context.h"

/* While the window is open, fetches the feeds and rates that are due and scans the inbox directory, on worker
 * threads. It adds the banner that offers the ECB's rates to `banners`. */
void kassa_feed_runner_start (KassaContext *context, GtkBox *banners);
/* Applies a change of the inbox directory or of the consent to rates. */
void kassa_feed_runner_refresh (KassaContext *context);
/* Shows a toast with the number of new bookings, or with a way to the feeds' problems. */
void kassa_feed_result_announce (const KassaFeedResult *result, KassaContext *context);
