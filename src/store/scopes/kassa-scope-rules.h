#pragma once

#include "store/book/kassa-transaction.h"

/* The write path's rules of scopes. It gives each record its scope, and keeps a household record from
 * referring to a private one: a name becomes the household's, and anything else is refused. */

/* Whether a private record of this type becomes the household's when a household record uses it. */
gboolean kassa_scope_is_name (KassaRecordType type);
/* Asks for another scope. The record stays private if it refers to something private. */
gboolean kassa_scope_request (KassaTransaction *transaction, KassaRecordType type, const char *id,
                              KassaScope scope, GError **error);
/* Whether the record is the household's, but belongs to something private. */
gboolean kassa_scope_must_become_private (KassaDb *db, KassaRecordType type, JsonObject *fields);
