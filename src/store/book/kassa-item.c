#include "store/book/kassa-item.h"

#include "model/kassa-id.h"

struct _KassaItem
{
  GObject parent_instance;

  gpointer row;
  GDestroyNotify free_row;
};

G_DEFINE_FINAL_TYPE (KassaItem, kassa_item, G_TYPE_OBJECT)

static guint changed_signal;

static void
kassa_item_finalize (GObject *object)
{
  KassaItem *self = KASSA_ITEM (object);

  self->free_row (self->row);

  G_OBJECT_CLASS (kassa_item_parent_class)->finalize (object);
}

static void
kassa_item_class_init (KassaItemClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = kassa_item_finalize;

  changed_signal =
      g_signal_new ("changed", KASSA_TYPE_ITEM, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
kassa_item_init (KassaItem *self)
{
}

KassaItem *
kassa_item_new (gpointer row, GDestroyNotify free_row)
{
  KassaItem *self = g_object_new (KASSA_TYPE_ITEM, NULL);

  self->row = row;
  self->free_row = free_row;
  return self;
}

gconstpointer
kassa_item_get_row (KassaItem *self)
{
  g_return_val_if_fail (KASSA_IS_ITEM (self), NULL);

  return self->row;
}

const char *
kassa_item_get_id (KassaItem *self)
{
  g_return_val_if_fail (KASSA_IS_ITEM (self), NULL);

  return ((const KassaId *) self->row)->text;
}

void
kassa_item_take_row (KassaItem *self, gpointer row)
{
  g_return_if_fail (KASSA_IS_ITEM (self));

  self->free_row (self->row);
  self->row = row;
  g_signal_emit (self, changed_signal, 0);
}
