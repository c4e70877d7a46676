#include "server/kassa-wire.h"

gboolean
kassa_wire_is_safe (const char *text, gsize length)
{
  gboolean in_string = FALSE;
  int depth = 0;

  for (gsize i = 0; i < length && depth <= KASSA_MAX_NESTING; i++)
    if (text[i] == '"')
      in_string = !in_string;
    else if (in_string)
      i += text[i] == '\\';
    else if (text[i] == '{' || text[i] == '[')
      depth++;
    else if ((text[i] == '}' || text[i] == ']') && depth > 0)
      depth--;
  return depth <= KASSA_MAX_NESTING && g_utf8_validate_len (text, length, NULL);
}

JsonObject *
kassa_wire_parse (const char *text, gsize length)
{
  g_autoptr (JsonParser) parser = g_object_new (JSON_TYPE_PARSER, "strict", TRUE, NULL);
  JsonNode *root;

  if (length == 0 || !kassa_wire_is_safe (text, length)
      || !json_parser_load_from_data (parser, text, length, NULL))
    return NULL;
  root = json_parser_get_root (parser);
  return root != NULL && JSON_NODE_HOLDS_OBJECT (root) ? json_node_dup_object (root) : NULL;
}

static JsonNode *
get_member (JsonObject *object, const char *name, GType type)
{
  JsonNode *node = object != NULL ? json_object_get_member (object, name) : NULL;

  return node != NULL && json_node_get_value_type (node) == type ? node : NULL;
}

const char *
kassa_wire_get_string (JsonObject *object, const char *name)
{
  JsonNode *node = get_member (object, name, G_TYPE_STRING);

  return node != NULL ? json_node_get_string (node) : NULL;
}

JsonObject *
kassa_wire_get_object (JsonObject *object, const char *name)
{
  JsonNode *node = get_member (object, name, JSON_TYPE_OBJECT);

  return node != NULL ? json_node_get_object (node) : NULL;
}

char *
kassa_wire_quote (const char *text)
{
  g_autoptr (JsonNode) node = json_node_alloc ();

  return json_to_string (text != NULL ? json_node_init_string (node, text) : json_node_init_null (node),
                         FALSE);
}
