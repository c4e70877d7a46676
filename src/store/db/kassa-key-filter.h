#pragma once

#include "model/kassa-id.h"
#include "store/db/kassa-db.h"

/* Spares a long transaction the lookups of keys that a table does not have. */

/* `sql` selects the keys from ?1 to ?2. Whoever adds one to that set calls kassa_key_filter_add(). */
typedef struct
{
  const char *sql;
} KassaKeyFilter;

/* FALSE only if the set lacks `key`. */
gboolean kassa_key_filter_may_contain (const KassaKeyFilter *filter, KassaDb *db, KassaKey key);
void kassa_key_filter_add (const KassaKeyFilter *filter, KassaDb *db, KassaKey key);
/* Forgets the keys that have left the set. That affects only speed. */
void kassa_key_filter_reset (const KassaKeyFilter *filter, KassaDb *db);
