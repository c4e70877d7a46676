#pragma once

#include "feeds/kassa-feed.h"

/* Its credentials are the access URL. */
extern const KassaFeedProvider kassa_simplefin_provider;

/* Exchanges `setup_token`, which works once, for the access URL. It blocks. */
char *kassa_simplefin_claim_token (const char *setup_token, GCancellable *cancellable, GError **error);
