#include "store/book/kassa-query-list.h"

#include "store/book/kassa-book-private.h"

struct _KassaQueryList
{
  GObject parent_instance;

  KassaBook *book;
  const KassaListQuery *query;
  gpointer argument;
  GPtrArray *items;
  gboolean paused;
  KassaTopics missed;
};

static void list_model_init (GListModelInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (KassaQueryList, kassa_query_list, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))

static GParamSpec *n_items_property;
static guint reloaded_signal;

static GPtrArray *
load_rows (KassaQueryList *self)
{
  KassaDb *db = kassa_book_get_db (self->book);
  KASSA_HOLD_SNAPSHOT (db);

  return self->query->load ? self->query->load (db) : self->query->load_with (db, self->argument);
}

static GPtrArray *
load_items (KassaQueryList *self)
{
  g_autoptr (GPtrArray) rows = load_rows (self);
  g_autoptr (GHashTable) known = g_hash_table_new (g_str_hash, g_str_equal);
  GPtrArray *items = g_ptr_array_new_full (rows->len, g_object_unref);

  for (guint i = 0; i < self->items->len; i++)
    g_hash_table_replace (known, (gpointer) kassa_item_get_id (self->items->pdata[i]), self->items->pdata[i]);

  g_ptr_array_set_free_func (rows, NULL);
  for (guint i = 0; i < rows->len; i++)
    {
      gpointer item = NULL;

      if (g_hash_table_steal_extended (known, ((const KassaId *) rows->pdata[i])->text, NULL, &item))
        kassa_item_take_row (g_object_ref (item), rows->pdata[i]);
      else
        item = kassa_item_new (rows->pdata[i], self->query->free_row);
      g_ptr_array_add (items, item);
    }
  return items;
}

/* A list with a limit gains rows in one place when it loses some in another. As one change, that would
 * replace all rows between them, so each run of deleted rows is announced by itself. */
static void
drop_deleted_items (KassaQueryList *self, GPtrArray *new)
{
  g_autoptr (GHashTable) staying = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < new->len; i++)
    g_hash_table_add (staying, new->pdata[i]);
  for (guint end = self->items->len; end > 0;)
    {
      guint start = end;

      while (start > 0 && !g_hash_table_contains (staying, self->items->pdata[start - 1]))
        start--;
      if (start < end && end - start < self->items->len)
        {
          g_ptr_array_remove_range (self->items, start, end - start);
          g_list_model_items_changed (G_LIST_MODEL (self), start, end - start, 0);
        }
      end = start > 0 ? start - 1 : 0;
    }
}

static void
on_book_changed (KassaQueryList *self, KassaTopics topics)
{
  self->missed |= topics & self->query->topics;
  if (!self->missed || self->paused)
    return;
  self->missed = 0;

  guint n_before = self->items->len;
  GPtrArray *new = load_items (self);

  drop_deleted_items (self, new);

  g_autoptr (GPtrArray) old = self->items;
  guint shorter = MIN (old->len, new->len), head = 0, tail = 0;

  self->items = new;
  while (head < shorter && old->pdata[head] == new->pdata[head])
    head++;
  while (head + tail < shorter && old->pdata[old->len - 1 - tail] == new->pdata[new->len - 1 - tail])
    tail++;
  if (head + tail < MAX (old->len, new->len))
    g_list_model_items_changed (G_LIST_MODEL (self), head, old->len - head - tail, new->len - head - tail);
  if (n_before != new->len)
    g_object_notify_by_pspec (G_OBJECT (self), n_items_property);
  g_signal_emit (self, reloaded_signal, 0);
}

static GType
get_item_type (GListModel *model)
{
  return KASSA_TYPE_ITEM;
}

static guint
get_n_items (GListModel *model)
{
  return KASSA_QUERY_LIST (model)->items->len;
}

static gpointer
get_item (GListModel *model, guint position)
{
  GPtrArray *items = KASSA_QUERY_LIST (model)->items;

  return position < items->len ? g_object_ref (items->pdata[position]) : NULL;
}

static void
list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

static void
kassa_query_list_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_uint (value, get_n_items (G_LIST_MODEL (object)));
}

static void
kassa_query_list_finalize (GObject *object)
{
  KassaQueryList *self = KASSA_QUERY_LIST (object);

  g_ptr_array_unref (self->items);
  g_free (self->argument);
  g_object_unref (self->book);

  G_OBJECT_CLASS (kassa_query_list_parent_class)->finalize (object);
}

static void
kassa_query_list_class_init (KassaQueryListClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = kassa_query_list_get_property;
  object_class->finalize = kassa_query_list_finalize;

  n_items_property =
      g_param_spec_uint ("n-items", NULL, NULL, 0, G_MAXUINT, 0, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
  g_object_class_install_property (object_class, 1, n_items_property);
  reloaded_signal = g_signal_new ("reloaded", KASSA_TYPE_QUERY_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 0);
}

static void
kassa_query_list_init (KassaQueryList *self)
{
  self->items = g_ptr_array_new ();
}

GListModel *
kassa_query_list_new_with (KassaBook *book, const KassaListQuery *query, gconstpointer argument, gsize size)
{
  g_return_val_if_fail (KASSA_IS_BOOK (book), NULL);

  KassaQueryList *self = g_object_new (KASSA_TYPE_QUERY_LIST, NULL);

  self->book = g_object_ref (book);
  self->query = query;
  self->argument = g_memdup2 (argument, size);
  on_book_changed (self, query->topics);
  kassa_book_check_reads (book);
  g_signal_connect_object (book, "changed", G_CALLBACK (on_book_changed), self, G_CONNECT_SWAPPED);
  return G_LIST_MODEL (self);
}

GListModel *
kassa_query_list_new (KassaBook *book, const KassaListQuery *query)
{
  return kassa_query_list_new_with (book, query, NULL, 0);
}

void
kassa_query_list_set_argument (KassaQueryList *self, gconstpointer argument, gsize size)
{
  g_free (self->argument);
  self->argument = g_memdup2 (argument, size);
  on_book_changed (self, self->query->topics);
  kassa_book_check_reads (self->book);
}

void
kassa_query_list_pause (KassaQueryList *self)
{
  self->paused = TRUE;
}

void
kassa_query_list_resume (KassaQueryList *self)
{
  self->paused = FALSE;
  on_book_changed (self, 0);
  kassa_book_check_reads (self->book);
}
