#pragma once

#include "model/kassa-field-lists.h"
#include "model/kassa-json.h"

/* Typed access to the fields in kassa-field-lists.h. A name that the type lacks, or a value of another C
 * type, does not compile.
 *
 *   KassaDate date = KASSA_GET (fields, booking, date);
 *   KASSA_SET (changes, account, off_budget, TRUE);
 *
 * Missing values read and write as kassa-json.h describes. */
#define KASSA_GET(object, type, name) kassa_field_get_##type##_##name (object)
#define KASSA_SET(object, type, name, value) kassa_field_set_##type##_##name ((object), (value))
/* The field's name as a string. */
#define KASSA_KEY(type, name) (sizeof (&kassa_field_get_##type##_##name) ? #name : "")
/* The field's JsonNode, or NULL if it is missing. */
#define KASSA_GET_NODE(object, type, name) kassa_json_get ((object), KASSA_KEY (type, name))
/* In a change, this removes the field. */
#define KASSA_UNSET(object, type, name) json_object_set_null_member ((object), KASSA_KEY (type, name))

/* clang-format off */

/* Each kind's C type, getter and setter. The setters of objects and arrays take the reference. */
#define KASSA_ACCESS_STRING const char *, kassa_json_get_string, kassa_json_set_string
#define KASSA_ACCESS_NAME KASSA_ACCESS_STRING
#define KASSA_ACCESS_TEXT KASSA_ACCESS_STRING
#define KASSA_ACCESS_CURRENCY KASSA_ACCESS_STRING
#define KASSA_ACCESS_ID KASSA_ACCESS_STRING
#define KASSA_ACCESS_REFERENCE KASSA_ACCESS_STRING
#define KASSA_ACCESS_FLAG gboolean, kassa_json_get_boolean, kassa_json_set_flag
#define KASSA_ACCESS_INTEGER gint64, kassa_json_get_int, json_object_set_int_member
#define KASSA_ACCESS_AMOUNT KASSA_ACCESS_INTEGER
#define KASSA_ACCESS_DATE KassaDate, kassa_json_get_date, kassa_json_set_date
#define KASSA_ACCESS_OBJECT JsonObject *, kassa_json_get_object, json_object_set_object_member
#define KASSA_ACCESS_ANY JsonNode *, kassa_json_get, kassa_json_set
#define KASSA_ACCESS_ONE(kind) KASSA_ACCESS_##kind
#define KASSA_ACCESS_LIST(kind) JsonArray *, kassa_json_get_array, json_object_set_array_member

#define KASSA_DEFINE_ACCESSORS(suffix, key, CType, getter, setter) \
  static inline CType kassa_field_get_##suffix (JsonObject *object) { return getter (object, key); } \
  static inline void kassa_field_set_##suffix (JsonObject *object, CType value) { setter (object, key, value); }
#define KASSA_EXPAND_ACCESSORS(...) KASSA_DEFINE_ACCESSORS (__VA_ARGS__)
#define KASSA_DEFINE_FIELD(type, name, label, kind, shape, presence, members) \
  KASSA_EXPAND_ACCESSORS (type##_##name, #name, KASSA_ACCESS_##shape (kind))
#define KASSA_DEFINE_FIELDS(type) KASSA_FIELDS_##type (KASSA_DEFINE_FIELD, type)

KASSA_FOREACH_FIELD_TYPE (KASSA_DEFINE_FIELDS)

/* clang-format on */
