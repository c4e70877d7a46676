#pragma once

#include "model/kassa-record-descriptions.h"

const char *kassa_record_type_get_name (KassaRecordType type);
gboolean kassa_record_type_has_flag (KassaRecordType type, KassaRecordFlags flag);
/* FALSE for a type that only a newer Kassa knows. */
gboolean kassa_record_type_from_name (const char *name, KassaRecordType *type);
const KassaField *kassa_record_type_find_field (KassaRecordType type, const char *name);
/* Fields that the description does not name pass, because a newer Kassa may have written them. */
gboolean kassa_record_type_validate (KassaRecordType type, JsonObject *fields, GError **error);
