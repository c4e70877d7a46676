#include "ui/widgets/kassa-incremental-list.h"

#include "ui/widgets/kassa-idle-queue.h"

#define DATA_KEY "kassa-incremental-list"
#define ROWS_PER_TASK 4

struct _KassaIncrementalList
{
  GObject parent_instance;

  GListModel *source;
  GtkWidget *widget;
  guint item_count;
  gboolean is_complete;
};

static GType
get_item_type (GListModel *model)
{
  return g_list_model_get_item_type (KASSA_INCREMENTAL_LIST (model)->source);
}

static guint
get_n_items (GListModel *model)
{
  return KASSA_INCREMENTAL_LIST (model)->item_count;
}

static gpointer
get_item (GListModel *model, guint position)
{
  KassaIncrementalList *self = KASSA_INCREMENTAL_LIST (model);

  return position < self->item_count ? g_list_model_get_item (self->source, position) : NULL;
}

static void
list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (KassaIncrementalList, kassa_incremental_list, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))

static void
splice_items (KassaIncrementalList *self, guint position, guint removed_count, guint added_count)
{
  self->item_count = self->item_count - removed_count + added_count;
  if (removed_count > 0 || added_count > 0)
    g_list_model_items_changed (G_LIST_MODEL (self), position, removed_count, added_count);
}

static void
on_source_changed (KassaIncrementalList *self, guint position, guint removed_count, guint added_count)
{
  if (self->is_complete || position < self->item_count)
    splice_items (self, position, MIN (removed_count, self->item_count - position), added_count);
}

static void
append_all (KassaIncrementalList *self)
{
  if (self->is_complete)
    return;
  self->is_complete = TRUE;
  splice_items (self, self->item_count, 0, g_list_model_get_n_items (self->source) - self->item_count);
}

static void
append_batch (KassaIncrementalList *self)
{
  /* Mapping the widget queues the next batch. */
  if (self->is_complete || !gtk_widget_get_mapped (self->widget))
    return;

  guint source_count = g_list_model_get_n_items (self->source);
  guint count = self->item_count + ROWS_PER_TASK;

  self->is_complete = count >= source_count;
  splice_items (self, self->item_count, 0, (self->is_complete ? source_count : count) - self->item_count);
  /* Otherwise the next frame would style and measure the rows of several tasks. */
  gtk_widget_measure (self->widget, GTK_ORIENTATION_HORIZONTAL, -1, NULL, NULL, NULL, NULL);
  if (!self->is_complete)
    kassa_idle_queue_add (self, G_CALLBACK (append_batch));
}

static void
queue_batch (KassaIncrementalList *self)
{
  kassa_idle_queue_add (self, G_CALLBACK (append_batch));
}

static void
kassa_incremental_list_finalize (GObject *object)
{
  g_object_unref (KASSA_INCREMENTAL_LIST (object)->source);

  G_OBJECT_CLASS (kassa_incremental_list_parent_class)->finalize (object);
}

static void
kassa_incremental_list_class_init (KassaIncrementalListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = kassa_incremental_list_finalize;
}

static void
kassa_incremental_list_init (KassaIncrementalList *self)
{
}

GListModel *
kassa_incremental_list_new (GListModel *source, gpointer widget, guint initial_count)
{
  if (g_list_model_get_n_items (source) <= initial_count)
    return g_object_ref (source);

  KassaIncrementalList *self = g_object_new (KASSA_TYPE_INCREMENTAL_LIST, NULL);

  self->source = g_object_ref (source);
  self->widget = widget;
  self->item_count = initial_count;
  g_signal_connect_object (source, "items-changed", G_CALLBACK (on_source_changed), self, G_CONNECT_SWAPPED);
  if (widget)
    g_signal_connect_object (widget, "map", G_CALLBACK (queue_batch), self, G_CONNECT_SWAPPED);
  queue_batch (self);
  if (GTK_IS_LIST_BOX (widget))
    {
      g_object_set_data_full (widget, DATA_KEY, g_object_ref (self), g_object_unref);
      g_signal_connect_object (widget, "move-cursor", G_CALLBACK (append_all), self, G_CONNECT_SWAPPED);
    }
  return G_LIST_MODEL (self);
}

void
kassa_list_box_build_all_rows (GtkListBox *box)
{
  KassaIncrementalList *self = g_object_get_data (G_OBJECT (box), DATA_KEY);

  if (self)
    append_all (self);
}
