/* json-glib's own parser and generator are the reference. */

#include "model/kassa-json.h"

#define N_RANDOM_OBJECTS 500

static char *
generate_text (GRand *random)
{
  static const gunichar characters[] = { 'a',  ' ', '"', '\\', '/',    '\n',   '\t',
                                         '\b', 1,   '{', 0xe4, 0x20ac, 0x1f600 };
  GString *text = g_string_new (NULL);

  for (int length = g_rand_int_range (random, 0, 6); length > 0; length--)
    g_string_append_unichar (text, characters[g_rand_int_range (random, 0, G_N_ELEMENTS (characters))]);
  return g_string_free_and_steal (text);
}

static JsonNode *generate_value (GRand *random, int depth);

static JsonNode *
generate_object (GRand *random, int depth)
{
  g_autoptr (JsonObject) object = json_object_new ();

  for (int count = g_rand_int_range (random, 0, 5); count > 0; count--)
    {
      g_autofree char *name = generate_text (random);

      json_object_set_member (object, name, generate_value (random, depth + 1));
    }
  return json_node_init_object (json_node_alloc (), object);
}

static JsonNode *
generate_value (GRand *random, int depth)
{
  g_autofree char *text = generate_text (random);
  g_autoptr (JsonArray) array = json_array_new ();
  gint64 number = (gint32) g_rand_int (random);

  switch (g_rand_int_range (random, 0, depth < 4 ? 7 : 5))
    {
    case 0:
      return json_node_new (JSON_NODE_NULL);
    case 1:
      return json_node_init_boolean (json_node_alloc (), number > 0);
    case 2:
      return json_node_init_int (json_node_alloc (), number % 3 * number * G_MAXINT32);
    case 3:
      return json_node_init_double (json_node_alloc (), (double) (number % 1000) + 0.25);
    case 4:
      return json_node_init_string (json_node_alloc (), text);
    case 5:
      return generate_object (random, depth);
    default:
      for (int count = g_rand_int_range (random, 0, 4); count > 0; count--)
        json_array_add_element (array, generate_value (random, depth + 1));
      return json_node_init_array (json_node_alloc (), array);
    }
}

static void
test_random_objects (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (int i = 0; i < N_RANDOM_OBJECTS; i++)
    {
      g_autoptr (JsonNode) node = generate_object (random, 0);
      g_autofree char *expected = json_to_string (node, FALSE), *indented = json_to_string (node, TRUE);
      g_autoptr (JsonObject) parsed = kassa_json_parse (indented, -1);

      g_assert_nonnull (parsed);
      g_assert_true (json_object_equal (parsed, json_node_get_object (node)));

      g_autofree char *printed = kassa_json_print (parsed);
      g_assert_cmpstr (printed, ==, expected);
    }
}

static void
test_escapes (void)
{
  g_autoptr (JsonObject) object =
      kassa_json_parse ("{\"a\":\"\\ud83d\\ude00 \\u00e4 \\ud83dx \\u0000\"} rest", 42);

  g_assert_cmpstr (kassa_json_get_string (object, "a"), ==, "😀 ä �x �");
}

static void
test_invalid_text (void)
{
  static const char *const texts[] = {
    "",           "[]",           "{",          "{} {}",           "{\"a\"}",           "{\"a\":}",
    "{\"a\":1,}", "{\"a\":[1,]}", "{\"a\":01}", "{\"a\":\"\\x\"}", "{\"a\":\"\\u12\"}", "{\"a\":\"\xff\"}",
    "<html>"
  };
  g_autoptr (GString) nested = g_string_new ("{\"a\":");

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    g_assert_null (kassa_json_parse (texts[i], -1));
  for (int i = 0; i < 1000000; i++)
    g_string_append_c (nested, '[');
  g_assert_null (kassa_json_parse (nested->str, -1));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/json/random-objects", test_random_objects);
  g_test_add_func ("/json/escapes", test_escapes);
  g_test_add_func ("/json/invalid-text", test_invalid_text);
  return g_test_run ();
}
