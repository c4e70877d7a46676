#include "store/scopes/kassa-key-set.h"

#define ID_LENGTH 36

GHashTable *
kassa_key_set_new (void)
{
  return g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
}

gboolean
kassa_key_set_add (GHashTable *set, KassaKey key)
{
  return !g_hash_table_contains (set, &key) && g_hash_table_add (set, g_memdup2 (&key, sizeof key));
}

gboolean
kassa_key_set_has_id (GHashTable *set, const char *id)
{
  KassaKey key = kassa_id_get_key (id);

  return g_hash_table_contains (set, &key);
}

/* Advances `*json` past its next string that is an ID, and returns that ID's key; 0 at the end. */
static KassaKey
find_next_key (const char **json)
{
  for (const char *start = strchr (*json, '"'), *end; start && (end = strchr (start + 1, '"')); start = end)
    if (end - start == ID_LENGTH + 1)
      {
        KassaId id = { "" };

        memcpy (id.text, start + 1, ID_LENGTH);
        *json = end;
        if (kassa_id_is_valid (id.text))
          return kassa_id_get_key (id.text);
      }
  return 0;
}

void
kassa_key_set_add_mentioned (GHashTable *set, KassaQuery *query)
{
  while (kassa_query_next (query))
    {
      const char *json = kassa_query_text (query, 0);

      for (KassaKey key; (key = find_next_key (&json));)
        kassa_key_set_add (set, key);
    }
  kassa_query_release (query);
}

GArray *
kassa_key_set_list_mentioning (GHashTable *set, KassaDb *db)
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (gint64));
  g_autoptr (KassaQuery) query = kassa_db_query (db, "SELECT fields, row FROM records");

  while (kassa_query_next (query))
    {
      const char *json = kassa_query_text (query, 0);
      gint64 row = kassa_query_int (query, 1);
      KassaKey key;

      while ((key = find_next_key (&json)) && !g_hash_table_contains (set, &key))
        ;
      if (key)
        g_array_append_val (rows, row);
    }
  return rows;
}
