#pragma once

#include "store/book/kassa-transaction.h"

/* What the server calls the field that a conflict between an edit and a delete is about. */
#define KASSA_FIELD_DELETED "deleted"

/* Records a conflict that the server cannot see: `displaced` is from the record `source`, which is the same
 * thing as the record `id`. Raising it again does nothing. */
gboolean kassa_conflict_raise (KassaTransaction *transaction, KassaRecordType type, const char *id,
                               const char *field, JsonNode *displaced, const char *source, GError **error);
