#include "feeds/kassa-feed-providers.h"

#include "feeds/kassa-enable-banking.h"
#include "feeds/kassa-simplefin.h"

static const KassaFeedProvider *const providers[] = { &kassa_simplefin_provider,
                                                      &kassa_enable_banking_provider };

const KassaFeedProvider *
kassa_feed_provider_find (const char *name)
{
  for (guint i = 0; i < G_N_ELEMENTS (providers); i++)
    if (g_strcmp0 (providers[i]->name, name) == 0)
      return providers[i];
  return NULL;
}
