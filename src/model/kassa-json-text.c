/* Converts between JSON text and json-glib's trees. Every record passes through here when it is read or
 * written, and JsonParser and JsonGenerator take several times as long. */

#include "crypto/kassa-json-scanner.h"
#include "model/kassa-json.h"

typedef struct
{
  KassaJsonScanner scanner;
  GString *buffer;
  const char *unparsed_name;
} Parser;

/* The result is valid until the next call. */
static const char *
unescape_string (Parser *self, KassaSpan contents)
{
  kassa_span_append_unescaped (contents, g_string_truncate (self->buffer, 0));
  return self->buffer->str;
}

static JsonNode *parse_value (Parser *self);

static JsonNode *
read_value_as_string (Parser *self)
{
  KassaSpan value = kassa_json_scanner_read_value (&self->scanner);

  g_string_append_len (g_string_truncate (self->buffer, 0), value.data, (gssize) value.length);
  return json_node_init_string (json_node_alloc (), self->buffer->str);
}

static JsonObject *
parse_object (Parser *self)
{
  JsonObject *object = json_object_new ();

  kassa_json_scanner_enter (&self->scanner, '{');
  for (KassaSpan name; kassa_json_scanner_next_member (&self->scanner, &name);)
    {
      gboolean is_unparsed =
          self->unparsed_name
          && kassa_span_equals (name, (KassaSpan){ self->unparsed_name, strlen (self->unparsed_name) });
      JsonNode *value = is_unparsed ? read_value_as_string (self) : parse_value (self);

      json_object_set_member (object, unescape_string (self, name), value);
    }
  return object;
}

static JsonArray *
parse_array (Parser *self)
{
  JsonArray *array = json_array_new ();

  kassa_json_scanner_enter (&self->scanner, '[');
  while (kassa_json_scanner_next_element (&self->scanner))
    json_array_add_element (array, parse_value (self));
  return array;
}

static JsonNode *
parse_scalar (Parser *self, JsonNode *node)
{
  KassaSpan value = kassa_json_scanner_read_value (&self->scanner);

  if (!value.data || value.data[0] == 'n')
    return json_node_init_null (node);
  if (value.data[0] == 't' || value.data[0] == 'f')
    return json_node_init_boolean (node, value.data[0] == 't');
  if (value.data[0] == '"')
    return json_node_init_string (node,
                                  unescape_string (self, (KassaSpan){ value.data + 1, value.length - 2 }));

  char *end;
  gint64 integer = strtoll (value.data, &end, 10);
  return end == value.data + value.length ? json_node_init_int (node, integer)
                                          : json_node_init_double (node, g_ascii_strtod (value.data, NULL));
}

static JsonNode *
parse_value (Parser *self)
{
  char first = kassa_json_scanner_peek (&self->scanner);

  if (first != '{' && first != '[')
    return parse_scalar (self, json_node_alloc ());

  JsonNode *node = json_node_new (first == '{' ? JSON_NODE_OBJECT : JSON_NODE_ARRAY);
  if (first == '{')
    json_node_take_object (node, parse_object (self));
  else
    json_node_take_array (node, parse_array (self));
  return node;
}

JsonObject *
kassa_json_parse_except (const char *text, gssize length, const char *unparsed_name)
{
  if (!text || !g_utf8_validate (text, length, NULL))
    return NULL;

  g_autofree char *terminated = length >= 0 ? g_strndup (text, length) : NULL;
  g_autoptr (GString) buffer = g_string_new (NULL);
  Parser parser = { { terminated ? terminated : text }, buffer, unparsed_name };
  g_autoptr (JsonObject) object = parse_object (&parser);

  return !parser.scanner.has_failed && kassa_json_scanner_peek (&parser.scanner) == '\0'
             ? g_steal_pointer (&object)
             : NULL;
}

JsonObject *
kassa_json_parse (const char *text, gssize length)
{
  return kassa_json_parse_except (text, length, NULL);
}

void
kassa_json_append_string (GString *output, const char *text)
{
  static const char characters[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
  static const guint8 needs_escape[256] = { [0 ... 0x1f] = TRUE, ['"'] = TRUE, ['\\'] = TRUE, [0x7f] = TRUE };

  g_string_append_c (output, '"');
  for (;; text++)
    {
      const char *start = text;

      while (!needs_escape[(guchar) *text])
        text++;
      g_string_append_len (output, start, text - start);
      if (*text == '\0')
        break;

      const char *character = strchr (characters, *text);
      if (character)
        g_string_append_c (g_string_append_c (output, '\\'), letters[character - characters]);
      else
        g_string_append_printf (output, "\\u%04x", *text);
    }
  g_string_append_c (output, '"');
}

void
kassa_json_append_int (GString *output, gint64 number)
{
  char digits[sizeof "-9223372036854775808"], *end = digits + sizeof digits, *first = end;

  for (guint64 rest = number < 0 ? -(guint64) number : (guint64) number; rest > 0 || first == end; rest /= 10)
    *--first = (char) ('0' + rest % 10);
  if (number < 0)
    *--first = '-';
  g_string_append_len (output, first, end - first);
}

static void append_node (GString *output, JsonNode *node);

static void
append_member (JsonObject *object, const char *name, JsonNode *value, gpointer data)
{
  GString *output = data;

  if (output->str[output->len - 1] != '{')
    g_string_append_c (output, ',');
  kassa_json_append_string (output, name);
  append_node (g_string_append_c (output, ':'), value);
}

static void
append_object (GString *output, JsonObject *object)
{
  json_object_foreach_member (object, append_member, g_string_append_c (output, '{'));
  g_string_append_c (output, '}');
}

static void
append_array (GString *output, JsonArray *array)
{
  g_string_append_c (output, '[');
  for (guint i = 0; i < json_array_get_length (array); i++)
    append_node (i > 0 ? g_string_append_c (output, ',') : output, json_array_get_element (array, i));
  g_string_append_c (output, ']');
}

static void
append_node (GString *output, JsonNode *node)
{
  GType type = json_node_get_value_type (node);

  if (type == G_TYPE_STRING)
    kassa_json_append_string (output, json_node_get_string (node));
  else if (type == G_TYPE_INT64)
    kassa_json_append_int (output, json_node_get_int (node));
  else if (type == G_TYPE_BOOLEAN)
    g_string_append (output, json_node_get_boolean (node) ? "true" : "false");
  else if (JSON_NODE_HOLDS_OBJECT (node))
    append_object (output, json_node_get_object (node));
  else if (JSON_NODE_HOLDS_ARRAY (node))
    append_array (output, json_node_get_array (node));
  else
    {
      g_autofree char *text = json_to_string (node, FALSE);

      g_string_append (output, text);
    }
}

char *
kassa_json_print (JsonObject *object)
{
  GString *output = g_string_sized_new (500);

  append_object (output, object);
  return g_string_free_and_steal (output);
}
