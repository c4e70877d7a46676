#pragma once

#include "store/book/kassa-record.h"

/* Records and their values in words, for history, conflicts and problems. */

/* Such as "Bakery, −3.20 €, 2027-01-02". */
char *kassa_describe_record (KassaDb *db, const KassaRecord *record);
/* The field's translated label; NULL for one that people never see. */
const char *kassa_describe_field (KassaRecordType type, const char *field);
/* `value` may be NULL. */
char *kassa_describe_value (KassaDb *db, const KassaRecord *record, const char *field, JsonNode *value);
/* A line for each field of `new` that people see: "Note: old → new". Without `old` it names only the new. */
char *kassa_describe_changes (KassaDb *db, const KassaRecord *record, JsonObject *old, JsonObject *new);
/* A member's e-mail address, or "You" for this device's user and for NULL. */
char *kassa_describe_user (KassaDb *db, const char *user);

/* A copy of the value in which each amount is a decimal string in its own currency. */
JsonNode *kassa_describe_as_json (KassaDb *db, const KassaRecord *record, const char *field, JsonNode *value);
