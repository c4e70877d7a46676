#pragma once

#include <glib.h>

/* The results of queries that take one number and give one value. */
typedef struct KassaLookupCache KassaLookupCache;

typedef struct
{
  gconstpointer query;
  gint64 parameter;
  gint64 number;
  const char *text;
} KassaLookup;

KassaLookupCache *kassa_lookup_cache_new (void);
void kassa_lookup_cache_free (KassaLookupCache *self);
const KassaLookup *kassa_lookup_cache_find (KassaLookupCache *self, gconstpointer query, gint64 parameter);
/* Returns the cache's copy. */
const KassaLookup *kassa_lookup_cache_add (KassaLookupCache *self, const KassaLookup *lookup);
void kassa_lookup_cache_clear (KassaLookupCache *self);
