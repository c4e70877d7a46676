#include "store/db/kassa-lookup-cache.h"

struct KassaLookupCache
{
  GHashTable *lookups;
};

static guint
hash_lookup (gconstpointer data)
{
  const KassaLookup *lookup = data;

  return g_direct_hash (lookup->query) ^ g_int64_hash (&lookup->parameter);
}

static gboolean
are_same_lookup (gconstpointer first, gconstpointer second)
{
  const KassaLookup *a = first, *b = second;

  return a->query == b->query && a->parameter == b->parameter;
}

static void
free_lookup (gpointer lookup)
{
  g_free ((char *) ((KassaLookup *) lookup)->text);
  g_free (lookup);
}

KassaLookupCache *
kassa_lookup_cache_new (void)
{
  KassaLookupCache *self = g_new (KassaLookupCache, 1);

  self->lookups = g_hash_table_new_full (hash_lookup, are_same_lookup, free_lookup, NULL);
  return self;
}

void
kassa_lookup_cache_free (KassaLookupCache *self)
{
  g_hash_table_unref (self->lookups);
  g_free (self);
}

const KassaLookup *
kassa_lookup_cache_find (KassaLookupCache *self, gconstpointer query, gint64 parameter)
{
  return g_hash_table_lookup (self->lookups, &(KassaLookup){ query, parameter });
}

const KassaLookup *
kassa_lookup_cache_add (KassaLookupCache *self, const KassaLookup *lookup)
{
  KassaLookup *copy = g_memdup2 (lookup, sizeof *lookup);

  copy->text = g_strdup (lookup->text);
  g_hash_table_add (self->lookups, copy);
  return copy;
}

void
kassa_lookup_cache_clear (KassaLookupCache *self)
{
  if (g_hash_table_size (self->lookups) > 0)
    g_hash_table_remove_all (self->lookups);
}
