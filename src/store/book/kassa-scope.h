#pragma once

#include "model/kassa-id.h"
#include "model/kassa-json.h"
#include "store/db/kassa-key-filter.h"

/* Every record belongs to the household, or to the member who uses this copy. Each scope syncs as a server
 * book of its own. */
typedef enum
{
  KASSA_SCOPE_HOUSEHOLD,
  KASSA_SCOPE_PRIVATE,
  KASSA_N_SCOPES,
} KassaScope;

/* The flag that every private record has. */
#define KASSA_FIELD_PRIVATE "private"
/* Counts a record's changes of scope, so that the newer of two server books' copies is known. */
#define KASSA_FIELD_SCOPE_VERSION "scope_version"

extern const KassaKeyFilter kassa_private_record_keys;

/* `fields` may be NULL. */
KassaScope kassa_scope_from_fields (JsonObject *fields);
gint64 kassa_scope_get_version (JsonObject *fields);
/* A new reference to `fields`, or a copy, with the flag of `scope`. */
JsonObject *kassa_scope_assign (JsonObject *fields, KassaScope scope);
/* A record that the book does not have is the household's. */
KassaScope kassa_scope_find (KassaDb *db, const char *id);
gboolean kassa_scope_has_private_records (KassaDb *db);
gboolean kassa_scope_has_private_accounts (KassaDb *db);
