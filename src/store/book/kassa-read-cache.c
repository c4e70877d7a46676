#include "store/book/kassa-read-cache.h"

#include "store/book/kassa-view.h"

#define CACHES_KEY "kassa-read-caches"
#define INVALID_STAMP (-1)

struct KassaReadCache
{
  KassaDb *db;
  const KassaReadCacheType *type;
  KassaView view;
  guint8 view_mask;
  gint64 stamp; /* of the last transaction that touched a relevant topic, or INVALID_STAMP */
  GHashTable *values;
};

static void
free_cache (gpointer cache)
{
  g_hash_table_unref (((KassaReadCache *) cache)->values);
  g_free (cache);
}

static KassaReadCache *
ensure_cache (KassaDb *db, const KassaReadCacheType *type)
{
  sqlite3 *handle = kassa_db_get_handle (db);
  GPtrArray *caches = sqlite3_get_clientdata (handle, CACHES_KEY);
  KassaReadCache added = { db, type, kassa_view_get (db), kassa_view_get_mask (db), INVALID_STAMP };

  if (!caches)
    {
      caches = g_ptr_array_new_with_free_func (free_cache);
      sqlite3_set_clientdata (handle, CACHES_KEY, caches, (GDestroyNotify) g_ptr_array_unref);
    }
  for (guint i = 0; i < caches->len; i++)
    {
      KassaReadCache *cache = caches->pdata[i];

      if (cache->type == type && cache->view == added.view && cache->view_mask == added.view_mask)
        return cache;
    }
  added.values = g_hash_table_new_full (NULL, NULL, NULL, type->free_value);
  g_ptr_array_add (caches, g_memdup2 (&added, sizeof added));
  return caches->pdata[caches->len - 1];
}

KassaReadCache *
kassa_read_cache_open (KassaDb *db, const KassaReadCacheType *type)
{
  KassaReadCache *self = ensure_cache (db, type);
  /* A transaction stamps its topics only when it commits. */
  gint64 stamp =
      sqlite3_txn_state (kassa_db_get_handle (db), "main") == SQLITE_TXN_WRITE
          ? INVALID_STAMP
          : kassa_db_get_int (db, "SELECT max (stamp) FROM topics WHERE NOT ((? >> (topic % ?)) & 1)",
                              DB_INT ((gint64) type->ignored_topics), DB_INT (KASSA_N_TOPICS));

  if (stamp != self->stamp || stamp == INVALID_STAMP)
    g_hash_table_remove_all (self->values);
  self->stamp = stamp;
  return self;
}

gpointer
kassa_read_cache_get_value (KassaReadCache *self, int key)
{
  gpointer value = g_hash_table_lookup (self->values, GINT_TO_POINTER (key));
  GError *error = NULL;

  if (value)
    return value;
  value = self->type->load_value (self->db, key);
  g_hash_table_insert (self->values, GINT_TO_POINTER (key), value);
  if (!kassa_db_check (self->db, &error))
    {
      self->stamp = INVALID_STAMP;
      kassa_db_take_error (self->db, error);
    }
  return value;
}
