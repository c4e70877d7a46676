#include "model/kassa-json.h"

JsonNode *
kassa_json_get (JsonObject *object, const char *name)
{
  JsonNode *node = object ? json_object_get_member (object, name) : NULL;

  return node && !JSON_NODE_HOLDS_NULL (node) ? node : NULL;
}

gboolean
kassa_json_holds (JsonNode *node, GType value_type)
{
  return node && json_node_get_value_type (node) == value_type;
}

const char *
kassa_json_get_string (JsonObject *object, const char *name)
{
  JsonNode *node = kassa_json_get (object, name);

  return kassa_json_holds (node, G_TYPE_STRING) ? json_node_get_string (node) : NULL;
}

gint64
kassa_json_get_int (JsonObject *object, const char *name)
{
  JsonNode *node = kassa_json_get (object, name);

  return kassa_json_holds (node, G_TYPE_INT64) ? json_node_get_int (node) : 0;
}

gboolean
kassa_json_get_boolean (JsonObject *object, const char *name)
{
  JsonNode *node = kassa_json_get (object, name);

  return kassa_json_holds (node, G_TYPE_BOOLEAN) && json_node_get_boolean (node);
}

KassaDate
kassa_json_get_date (JsonObject *object, const char *name)
{
  const char *text = kassa_json_get_string (object, name);

  return text ? kassa_date_parse_iso (text, NULL) : 0;
}

JsonObject *
kassa_json_get_object (JsonObject *object, const char *name)
{
  JsonNode *node = kassa_json_get (object, name);

  return node && JSON_NODE_HOLDS_OBJECT (node) ? json_node_get_object (node) : NULL;
}

JsonArray *
kassa_json_get_array (JsonObject *object, const char *name)
{
  JsonNode *node = kassa_json_get (object, name);

  return node && JSON_NODE_HOLDS_ARRAY (node) ? json_node_get_array (node) : NULL;
}

guint
kassa_json_array_length (JsonArray *array)
{
  return array ? json_array_get_length (array) : 0;
}

JsonObject *
kassa_json_array_get_object (JsonArray *array, guint index)
{
  JsonNode *node = index < kassa_json_array_length (array) ? json_array_get_element (array, index) : NULL;

  return node && JSON_NODE_HOLDS_OBJECT (node) ? json_node_get_object (node) : NULL;
}

gboolean
kassa_json_array_has_string (JsonArray *array, const char *text)
{
  for (guint i = 0; i < kassa_json_array_length (array); i++)
    if (g_strcmp0 (json_array_get_string_element (array, i), text) == 0)
      return TRUE;
  return FALSE;
}

void
kassa_json_set (JsonObject *object, const char *name, JsonNode *value)
{
  json_object_set_member (object, name, value ? json_node_copy (value) : json_node_new (JSON_NODE_NULL));
}

void
kassa_json_set_string (JsonObject *object, const char *name, const char *text)
{
  json_object_set_string_member (object, name, text && *text ? text : NULL);
}

void
kassa_json_set_flag (JsonObject *object, const char *name, gboolean flag)
{
  if (flag)
    json_object_set_boolean_member (object, name, TRUE);
  else
    json_object_set_null_member (object, name);
}

void
kassa_json_set_date (JsonObject *object, const char *name, KassaDate date)
{
  json_object_set_string_member (object, name, date ? kassa_date_to_iso (date).text : NULL);
}

gboolean
kassa_json_equal (JsonNode *a, JsonNode *b)
{
  gboolean has_a = a && !JSON_NODE_HOLDS_NULL (a), has_b = b && !JSON_NODE_HOLDS_NULL (b);

  return has_a && has_b ? json_node_equal (a, b) : has_a == has_b;
}

JsonObject *
kassa_json_merge (JsonObject *base, JsonObject *changes)
{
  JsonObject *merged = json_object_new ();

  if (base)
    KASSA_JSON_FOREACH (base, name, value)
      if (!JSON_NODE_HOLDS_NULL (value) && !(changes && json_object_has_member (changes, name)))
        kassa_json_set (merged, name, value);
  if (changes)
    KASSA_JSON_FOREACH (changes, name, value)
      if (!JSON_NODE_HOLDS_NULL (value))
        kassa_json_set (merged, name, value);
  return merged;
}

JsonObject *
kassa_json_diff (JsonObject *before, JsonObject *after)
{
  g_autoptr (JsonObject) in_either = kassa_json_merge (before, after);
  JsonObject *changes = json_object_new ();

  KASSA_JSON_FOREACH (in_either, name, value)
    if (!kassa_json_equal (kassa_json_get (before, name), kassa_json_get (after, name)))
      kassa_json_set (changes, name, kassa_json_get (after, name));
  return changes;
}

JsonObject *
kassa_json_new_strings (const char *first_name, ...)
{
  JsonObject *object = json_object_new ();
  va_list pairs;

  va_start (pairs, first_name);
  for (const char *name = first_name; name; name = va_arg (pairs, const char *))
    {
      const char *text = va_arg (pairs, const char *);

      if (text)
        json_object_set_string_member (object, name, text);
    }
  va_end (pairs);
  return object;
}

static void
add_missing_strings (JsonArray *target, JsonArray *source, JsonArray *excluded)
{
  for (guint i = 0; i < kassa_json_array_length (source); i++)
    if (!kassa_json_array_has_string (excluded, json_array_get_string_element (source, i)))
      json_array_add_string_element (target, json_array_get_string_element (source, i));
}

JsonArray *
kassa_json_array_union (JsonArray *first, JsonArray *second)
{
  g_autoptr (JsonArray) result = json_array_new ();

  add_missing_strings (result, first, result);
  add_missing_strings (result, second, result);
  return json_array_get_length (result) > 0 ? g_steal_pointer (&result) : NULL;
}

JsonArray *
kassa_json_array_difference (JsonArray *first, JsonArray *second)
{
  g_autoptr (JsonArray) result = json_array_new ();

  add_missing_strings (result, first, second);
  return json_array_get_length (result) > 0 ? g_steal_pointer (&result) : NULL;
}
