#pragma once

#include <glib-object.h>

/* An item of one of the book's list models. It holds a plain row, such as a KassaAccount, and stays the same
 * object while the row is read again. It then emits "changed", and the old row is gone. */
#define KASSA_TYPE_ITEM (kassa_item_get_type ())
G_DECLARE_FINAL_TYPE (KassaItem, kassa_item, KASSA, ITEM, GObject)

/* Every row starts with its KassaId. */
KassaItem *kassa_item_new (gpointer row, GDestroyNotify free_row);
gconstpointer kassa_item_get_row (KassaItem *self);
const char *kassa_item_get_id (KassaItem *self);
void kassa_item_take_row (KassaItem *self, gpointer row);
