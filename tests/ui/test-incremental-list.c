#include "ui/widgets/kassa-idle-queue.h"
#include "ui/widgets/kassa-incremental-list.h"

#define SOURCE_COUNT 40
#define INITIAL_COUNT 10

typedef struct
{
  GPtrArray *items; /* the model's items according to its signals */
  guint added_count;
} Observer;

static void
on_items_changed (GListModel *model, guint position, guint removed_count, guint added_count,
                  Observer *observer)
{
  g_ptr_array_remove_range (observer->items, position, removed_count);
  for (guint i = position; i < position + added_count; i++)
    g_ptr_array_insert (observer->items, (int) i, g_list_model_get_item (model, i));
  observer->added_count += added_count;
}

static void
insert_item (GListStore *source, guint position)
{
  g_autoptr (GObject) item = g_object_new (G_TYPE_OBJECT, NULL);

  g_list_store_insert (source, position, item);
}

/* The main loop does not run meanwhile, so the list needs no widget. */
static void
test_splices (void)
{
  g_autoptr (GListStore) source = g_list_store_new (G_TYPE_OBJECT);
  g_autoptr (GPtrArray) items = g_ptr_array_new_with_free_func (g_object_unref);
  Observer observer = { items };

  for (guint i = 0; i < SOURCE_COUNT; i++)
    insert_item (source, i);

  g_autoptr (GListModel) list = kassa_incremental_list_new (G_LIST_MODEL (source), NULL, INITIAL_COUNT);
  on_items_changed (list, 0, 0, INITIAL_COUNT, &observer);
  g_signal_connect (list, "items-changed", G_CALLBACK (on_items_changed), &observer);

  insert_item (source, 0);
  insert_item (source, 30);
  g_list_store_remove (source, 3);
  g_list_store_splice (source, 7, 20, NULL, 0);

  g_assert_cmpuint (observer.added_count, ==, INITIAL_COUNT + 1);
  g_assert_cmpuint (g_list_model_get_n_items (list), ==, 7);
  g_assert_cmpuint (items->len, ==, 7);
  for (guint i = 0; i < items->len; i++)
    {
      g_autoptr (GObject) expected = g_list_model_get_item (G_LIST_MODEL (source), i);

      g_assert_true (items->pdata[i] == expected);
    }
}

static void
insert_first_item (GListStore *store)
{
  insert_item (store, 0);
}

static void
test_idle_queue (void)
{
  g_autoptr (GListStore) store = g_list_store_new (G_TYPE_OBJECT);
  GListStore *freed = g_list_store_new (G_TYPE_OBJECT);

  kassa_idle_queue_add (freed, G_CALLBACK (insert_first_item));
  kassa_idle_queue_add (store, G_CALLBACK (insert_first_item));
  kassa_idle_queue_add (store, G_CALLBACK (insert_first_item));
  g_object_unref (freed);
  g_assert_cmpuint (g_list_model_get_n_items (G_LIST_MODEL (store)), ==, 0);
  while (g_main_context_iteration (NULL, FALSE))
    continue;
  g_assert_cmpuint (g_list_model_get_n_items (G_LIST_MODEL (store)), ==, 1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/incremental-list/splices", test_splices);
  g_test_add_func ("/incremental-list/idle-queue", test_idle_queue);
  return g_test_run ();
}
