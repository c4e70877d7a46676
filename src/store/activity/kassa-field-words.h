#pragma once

#include "model/kassa-record-descriptions.h"

/* Translated text for the values that a record stores in a form meant for programs. */

/* For an enumeration's word or a rate; NULL if `value` is neither. */
char *kassa_field_describe_word (const KassaField *field, JsonNode *value);
/* Such as "Every 2 weeks", for an object with the members "every" and "unit"; else NULL. */
char *kassa_field_describe_interval (JsonObject *object);
gboolean kassa_field_is_interval_member (const KassaField *member);
