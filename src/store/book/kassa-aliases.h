#pragma once

#include "model/kassa-id.h"
#include "model/kassa-record-type.h"
#include "store/db/kassa-db.h"

/* A merged account, category, payee, tag or person stays in the book as an alias of its root. No reference is
 * rewritten, so one that arrives after the merge follows it too. */

typedef struct
{
  KassaKey key;
  KassaKey old_root, new_root; /* equal to `key` for a record that is not an alias */
} KassaAliasChange;

gboolean kassa_aliases_exist (KassaDb *db);
/* `id` itself unless it is an alias. */
KassaId kassa_aliases_resolve (KassaDb *db, const char *id);
KassaKey kassa_aliases_resolve_key (KassaDb *db, KassaKey key);
/* The KassaId of `root`, and then those of its aliases. */
GArray *kassa_aliases_list_members (KassaDb *db, const char *root);

/* A new reference to `fields`, or a copy in which each reference names its root. */
JsonObject *kassa_aliases_resolve_fields (KassaDb *db, KassaRecordType type, JsonObject *fields);
/* The inverse for a change: a copy of `values` with the references of `stored` wherever they mean the same.
 */
JsonObject *kassa_aliases_keep_references (KassaDb *db, KassaRecordType type, JsonObject *values,
                                           JsonObject *stored);

/* The KassaAliasChange that would make the table `aliases` agree with the table `names`. */
GArray *kassa_aliases_list_changes (KassaDb *db);
void kassa_aliases_apply_change (KassaDb *db, const KassaAliasChange *change);
