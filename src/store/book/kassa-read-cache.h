#pragma once

#include "store/book/kassa-topics.h"
#include "store/db/kassa-db.h"

/* Keeps results of reads, for each connection and view, until a transaction may have changed them. Within a
 * write transaction they are kept only until the cache is opened again. */

typedef struct KassaReadCache KassaReadCache;

typedef struct
{
  KassaTopics ignored_topics; /* those that cannot change a value */
  gpointer (*load_value) (KassaDb *db, int key);
  GDestroyNotify free_value;
} KassaReadCacheType;

/* Discards outdated values. `db` owns the result. Hold a snapshot for as long as it is used. */
KassaReadCache *kassa_read_cache_open (KassaDb *db, const KassaReadCacheType *type);
/* The value must not be modified, and is valid until the cache is opened again. */
gpointer kassa_read_cache_get_value (KassaReadCache *self, int key);
