#include "store/shopping/kassa-shopping.h"

#include "model/kassa-booking.h"
#include "model/kassa-text.h"
#include "store/book/kassa-query-list.h"
#include "store/book/kassa-sync-state.h"

static void
item_free (gpointer data)
{
  g_free (((KassaShoppingItem *) data)->name);
  g_free (data);
}

static int
compare_items (gconstpointer a, gconstpointer b)
{
  const KassaShoppingItem *first = a, *second = b;

  if (first->position != second->position)
    return first->position < second->position ? -1 : 1;
  return strcmp (first->id.text, second->id.text);
}

GPtrArray *
kassa_shopping_load (KassaDb *db)
{
  g_autoptr (GPtrArray) records = kassa_record_load_all (db, KASSA_RECORD_SHOPPING_ITEM);
  GPtrArray *items = g_ptr_array_new_full (records->len, item_free);
  gboolean shared = kassa_sync_state_is_active (db), read_only = kassa_sync_state_is_read_only (db);

  for (guint i = 0; i < records->len; i++)
    {
      const KassaRecord *record = records->pdata[i];
      KassaShoppingItem item = {
        .id = record->id,
        .name = g_strdup (KASSA_GET (record->fields, shopping_item, name)),
        .done = KASSA_GET (record->fields, shopping_item, done),
        .position = KASSA_GET (record->fields, shopping_item, position),
        .status = shared ? record->status : KASSA_STATUS_SYNCED,
        .read_only = read_only,
      };

      g_ptr_array_add (items, g_memdup2 (&item, sizeof item));
    }
  g_ptr_array_sort_values (items, compare_items);
  return items;
}

GListModel *
kassa_shopping_list_new (KassaBook *book)
{
  static const KassaListQuery query = { KASSA_TOPIC_RECORDS (KASSA_RECORD_SHOPPING_ITEM), item_free,
                                        kassa_shopping_load };

  return kassa_query_list_new (book, &query);
}

static gboolean
has_folded_name (gconstpointer item, gconstpointer folded)
{
  g_autofree char *own = kassa_text_fold (((const KassaShoppingItem *) item)->name);

  return g_str_equal (own, folded);
}

gboolean
kassa_shopping_add (KassaTransaction *transaction, const char *name, KassaId *id, GError **error)
{
  g_autoptr (GPtrArray) items = kassa_shopping_load (kassa_transaction_get_db (transaction));
  g_autofree char *folded = kassa_text_fold (name);
  g_autofree char *trimmed = kassa_text_collapse_spaces (name);
  g_autoptr (JsonObject) fields = json_object_new ();
  guint index;
  gboolean listed = g_ptr_array_find_with_equal_func (items, folded, has_folded_name, &index);
  KassaId chosen = listed ? ((KassaShoppingItem *) items->pdata[index])->id : kassa_id_new ();

  if (id)
    *id = chosen;
  if (listed)
    return kassa_shopping_tick (transaction, chosen.text, FALSE, error);
  KASSA_SET (fields, shopping_item, name, trimmed);
  KASSA_SET (fields, shopping_item, position, kassa_booking_next_position ());
  return kassa_transaction_create (transaction, KASSA_RECORD_SHOPPING_ITEM, chosen.text, fields, error);
}

gboolean
kassa_shopping_tick (KassaTransaction *transaction, const char *id, gboolean done, GError **error)
{
  g_autoptr (JsonObject) changes = json_object_new ();

  KASSA_SET (changes, shopping_item, done, done);
  return kassa_transaction_edit (transaction, KASSA_RECORD_SHOPPING_ITEM, id, changes, NULL, error);
}

GStrv
kassa_shopping_list_done (KassaDb *db, char **names)
{
  g_autoptr (GPtrArray) items = kassa_shopping_load (db);
  g_autoptr (GStrvBuilder) ids = g_strv_builder_new ();
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < items->len; i++)
    {
      const KassaShoppingItem *item = items->pdata[i];

      if (!item->done)
        continue;
      g_strv_builder_add (ids, item->id.text);
      g_string_append_printf (text, "%s%s", text->len > 0 ? ", " : "", item->name);
    }
  if (names)
    *names = g_utf8_truncate_middle (text->str, KASSA_MAX_TEXT_LENGTH);
  return g_strv_builder_end (ids);
}

gboolean
kassa_shopping_clear (KassaTransaction *transaction, const char *const *ids, GError **error)
{
  g_auto (GStrv) done = kassa_shopping_list_done (kassa_transaction_get_db (transaction), NULL);

  for (guint i = 0; done[i]; i++)
    if (g_strv_contains (ids, done[i])
        && !kassa_transaction_delete (transaction, KASSA_RECORD_SHOPPING_ITEM, done[i], error))
      return FALSE;
  return TRUE;
}
