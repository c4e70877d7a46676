#pragma once

#include <json-glib/json-glib.h>

#define KASSA_MAX_NESTING 32

/* Whether text is UTF-8 and nests shallowly enough to be handed to a JSON parser. */
gboolean kassa_wire_is_safe (const char *text, gsize length);
/* Returns NULL unless the text is a JSON object. */
JsonObject *kassa_wire_parse (const char *text, gsize length);

/* These take a NULL object, and return NULL for a member that is missing or of another kind. */
const char *kassa_wire_get_string (JsonObject *object, const char *name);
JsonObject *kassa_wire_get_object (JsonObject *object, const char *name);

/* A JSON string, or null. */
char *kassa_wire_quote (const char *text);
