#pragma once

#include "store/book/kassa-book.h"

/* The household's shopping list. kassa_transaction_delete() removes an item for good. */
typedef struct
{
  KassaId id;
  char *name;
  gboolean done;
  gint64 position;
  KassaStatus status; /* synced, if the book is not shared */
  gboolean read_only;
} KassaShoppingItem;

/* KassaShoppingItem in the order that they were added. */
GPtrArray *kassa_shopping_load (KassaDb *db);
GListModel *kassa_shopping_list_new (KassaBook *book);
/* An item that is on the list already is only unticked. `id` may be NULL. */
gboolean kassa_shopping_add (KassaTransaction *transaction, const char *name, KassaId *id, GError **error);
gboolean kassa_shopping_tick (KassaTransaction *transaction, const char *id, gboolean done, GError **error);
/* The ticked items: their IDs, and their names with commas between them for a booking's note. */
GStrv kassa_shopping_list_done (KassaDb *db, char **names);
/* Removes these items, but for those that are gone or were unticked meanwhile. */
gboolean kassa_shopping_clear (KassaTransaction *transaction, const char *const *ids, GError **error);
