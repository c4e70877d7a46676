#pragma once

#include "store/book/kassa-transaction-state.h"

/* The new values of a row of `queue_items`; see the trigger copy_created_fields. */
#define KASSA_SQL_ENTRY_CHANGES                                                                              \
  "iif (changes = 'null', (SELECT fields FROM records WHERE row = record), changes)"

#define KASSA_MAX_REFUSALS 3

/* A row of `queue_items`. It owns its change's objects. */
typedef struct
{
  gint64 seq;
  KassaChange change;
  gboolean sealed;
  int refusals;
} KassaOutboxEntry;

/* A record's entries, oldest first, as a GArray of KassaOutboxEntry. */
GArray *kassa_outbox_entries_load (KassaDb *db, const KassaRecord *record);
KassaStatus kassa_outbox_entries_get_status (GArray *entries, const KassaRecord *record);
/* Whether later changes can be folded into this entry. */
gboolean kassa_outbox_entry_is_open (const KassaOutboxEntry *self, const KassaRecord *record);
/* Folds `later` into the entry, in memory. */
void kassa_outbox_entry_fold (KassaOutboxEntry *self, const KassaChange *later);
/* Stores the entry under a new key, as one that has never been tried. */
void kassa_outbox_entry_store (KassaOutboxEntry *self, KassaDb *db, const KassaRecord *record);
/* Lays a change over `*fields` and `*deleted` as the server would. `*fields` is NULL for no record. */
void kassa_change_apply (const KassaChange *change, const char *id, JsonObject **fields, gboolean *deleted);
