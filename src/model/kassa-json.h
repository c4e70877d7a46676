#pragma once

#include "model/kassa-date.h"

#include <json-glib/json-glib.h>

/* The getters take a NULL object, and give NULL or 0 for a member that is missing, null or of another type.
 */
JsonNode *kassa_json_get (JsonObject *object, const char *name);
const char *kassa_json_get_string (JsonObject *object, const char *name);
gint64 kassa_json_get_int (JsonObject *object, const char *name);
gboolean kassa_json_get_boolean (JsonObject *object, const char *name);
KassaDate kassa_json_get_date (JsonObject *object, const char *name);
JsonObject *kassa_json_get_object (JsonObject *object, const char *name);
JsonArray *kassa_json_get_array (JsonObject *object, const char *name);
gboolean kassa_json_holds (JsonNode *node, GType value_type);
guint kassa_json_array_length (JsonArray *array);
JsonObject *kassa_json_array_get_object (JsonArray *array, guint index);
gboolean kassa_json_array_has_string (JsonArray *array, const char *text);

/* New arrays of strings, and NULL instead of an empty one. Each argument may be NULL. */
JsonArray *kassa_json_array_union (JsonArray *first, JsonArray *second);
JsonArray *kassa_json_array_difference (JsonArray *first, JsonArray *second);

/* The setters write null, which in a change means "remove the field", for NULL, "", FALSE and no date. */
void kassa_json_set (JsonObject *object, const char *name, JsonNode *value);
void kassa_json_set_string (JsonObject *object, const char *name, const char *text);
void kassa_json_set_flag (JsonObject *object, const char *name, gboolean flag);
void kassa_json_set_date (JsonObject *object, const char *name, KassaDate date);

/* NULL and null are equal. */
gboolean kassa_json_equal (JsonNode *a, JsonNode *b);
/* A new object: `base` with `changes` laid over it, and no null members. Either may be NULL. Nested objects
 * are shared, so replace them rather than changing them. */
JsonObject *kassa_json_merge (JsonObject *base, JsonObject *changes);

/* The change that leads from `before`, which may be NULL, to `after`. */
JsonObject *kassa_json_diff (JsonObject *before, JsonObject *after);

/* From pairs of a name and a string, up to a NULL name. A NULL string is left out. */
JsonObject *kassa_json_new_strings (const char *first_name, ...) G_GNUC_NULL_TERMINATED;
/* NULL unless `text` is one JSON object in UTF-8. `length` is -1 for NUL-terminated text. */
JsonObject *kassa_json_parse (const char *text, gssize length);
/* The same, but a member with the name `unparsed_name` gets its JSON text as a string. */
JsonObject *kassa_json_parse_except (const char *text, gssize length, const char *unparsed_name);
char *kassa_json_print (JsonObject *object);
void kassa_json_append_string (GString *output, const char *text);
void kassa_json_append_int (GString *output, gint64 number);

/* Runs its statement with `name` and `value` declared for each member. */
#define KASSA_JSON_FOREACH(object, name, value)                                                              \
  for (JsonObjectIter iter_, *once_ = (json_object_iter_init_ordered (&iter_, (object)), &iter_); once_;)    \
    for (const char *(name); once_;)                                                                         \
      for (JsonNode * (value); once_; once_ = NULL)                                                          \
        while (json_object_iter_next_ordered (&iter_, &(name), &(value)))
