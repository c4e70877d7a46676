#pragma once

#include "store/book/kassa-record.h"
#include "store/book/kassa-topics.h"
#include "store/book/kassa-view.h"

/* The inside of a transaction, for the parts of the store that run within the write path. */

typedef enum
{
  KASSA_TRASH_UNCHANGED,
  KASSA_TRASH_DELETE,
  KASSA_TRASH_RESTORE,
} KassaTrashMove;

/* One change to one record. It borrows its objects. */
typedef struct
{
  gboolean creates;
  JsonObject *set;
  JsonObject *seen;
  KassaTrashMove move;
  gboolean yields; /* a create that the server ignores if it has the record, whatever the ID */
} KassaChange;

typedef struct KassaUndoStep KassaUndoStep;

typedef struct KassaTransaction KassaTransaction;

struct KassaTransaction
{
  KassaDb *db;
  gint64 stamp;
  gint64 last_row; /* of `records` */
  KassaTopics topics;
  gboolean shared;
  gboolean read_only;
  gboolean discarded;
  gboolean from_server;  /* what is being stored comes from the server */
  gboolean bulk_load;    /* the book is being downloaded or reindexed, so nothing is queued for checking */
  KassaScope sync_scope; /* the scope whose server book a sync transaction is about */
  /* These spare a query for each record. They may overstate what the tables hold. */
  gboolean has_private_records;
  gboolean has_aliases;
  gboolean has_unreadable;
  GHashTable *states;  /* KassaStateType → its state, or NULL */
  KassaUndoStep *undo; /* NULL if this transaction cannot be undone */
};

/* What one module remembers for the length of a transaction. */
typedef struct
{
  gpointer (*create) (KassaDb *db);
  GDestroyNotify free;
} KassaStateType;

/* Creates the state on first use. */
gpointer kassa_transaction_get_state (KassaTransaction *self, const KassaStateType *type);

void kassa_transaction_clear_states (KassaTransaction *self);
