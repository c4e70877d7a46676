#pragma once

#include "model/kassa-record-type.h"

/* Returns FALSE to stop. */
typedef gboolean (*KassaReferenceFunc) (const char *id, gpointer data);

/* Calls `func` for each record that valid `fields` refer to, and returns FALSE if it stopped. Lists of plain
 * IDs, such as a booking's statement lines, are not references. */
gboolean kassa_references_foreach (KassaRecordType type, JsonObject *fields, KassaReferenceFunc func,
                                   gpointer data);
gboolean kassa_references_contain (KassaRecordType type, JsonObject *fields, const char *id);
