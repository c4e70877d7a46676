#include "store/bookings/kassa-selection.h"

struct KassaSelection
{
  KassaFilter filter;
  char *search;
  gboolean all;
  GHashTable *exceptions; /* of KassaKey */
};

static GHashTable *
key_set_new (void)
{
  return g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
}

static void
add_key (gpointer key, gpointer unused, gpointer set)
{
  g_hash_table_add (set, g_memdup2 (key, sizeof (KassaKey)));
}

KassaSelection *
kassa_selection_new (const KassaFilter *filter)
{
  KassaSelection *self = g_new0 (KassaSelection, 1);

  self->filter = *filter;
  self->filter.search = self->search = g_strdup (filter->search);
  self->exceptions = key_set_new ();
  return self;
}

KassaSelection *
kassa_selection_copy (const KassaSelection *self)
{
  KassaSelection *copy = kassa_selection_new (&self->filter);

  copy->all = self->all;
  g_hash_table_foreach (self->exceptions, add_key, copy->exceptions);
  return copy;
}

void
kassa_selection_free (KassaSelection *self)
{
  g_hash_table_unref (self->exceptions);
  g_free (self->search);
  g_free (self);
}

const KassaFilter *
kassa_selection_get_filter (const KassaSelection *self)
{
  return &self->filter;
}

void
kassa_selection_set_all (KassaSelection *self, gboolean selected)
{
  self->all = selected;
  g_hash_table_remove_all (self->exceptions);
}

void
kassa_selection_set (KassaSelection *self, KassaKey booking, gboolean selected)
{
  if (selected == self->all)
    g_hash_table_remove (self->exceptions, &booking);
  else
    add_key (&booking, NULL, self->exceptions);
}

gboolean
kassa_selection_contains (const KassaSelection *self, KassaKey booking)
{
  return self->all != g_hash_table_contains (self->exceptions, &booking);
}

gboolean
kassa_selection_is_all (const KassaSelection *self, guint *n_exceptions)
{
  *n_exceptions = g_hash_table_size (self->exceptions);
  return self->all;
}

static GHashTable *
list_keys (const KassaSelection *self, KassaDb *db)
{
  if (!self->all)
    return g_hash_table_ref (self->exceptions);

  GHashTable *keys = key_set_new ();
  g_autoptr (GArray) found = kassa_postings_list_keys (db, &self->filter);

  for (guint i = 0; i < found->len; i++)
    if (kassa_selection_contains (self, g_array_index (found, KassaKey, i)))
      add_key (&g_array_index (found, KassaKey, i), NULL, keys);
  return keys;
}

GStrv
kassa_selection_list_ids (const KassaSelection *self, KassaDb *db)
{
  g_autoptr (GHashTable) keys = list_keys (self, db);
  g_autoptr (GStrvBuilder) ids = g_strv_builder_new ();
  GHashTableIter iter;

  g_hash_table_iter_init (&iter, keys);
  for (gpointer key; g_hash_table_iter_next (&iter, &key, NULL);)
    {
      g_autofree char *id = kassa_db_dup_text (
          db,
          "SELECT id FROM records INDEXED BY records_by_key WHERE key = ? AND type = 'booking' AND NOT deleted",
          DB_INT (*(KassaKey *) key));

      if (id)
        g_strv_builder_add (ids, id);
    }
  return g_strv_builder_end (ids);
}

GStrv
kassa_selection_list_for_write (const KassaSelection *self, KassaTransaction *transaction)
{
  return kassa_selection_list_ids (self, kassa_transaction_get_db (transaction));
}
