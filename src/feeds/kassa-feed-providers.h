#pragma once

#include "feeds/kassa-feed.h"

/* NULL for an unknown `name`. */
const KassaFeedProvider *kassa_feed_provider_find (const char *name);
