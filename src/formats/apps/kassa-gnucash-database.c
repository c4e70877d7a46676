#include "formats/apps/kassa-gnucash-database.h"

#include "formats/apps/kassa-gnucash-reader.h"
#include "model/kassa-json.h"

/* Turns the rows that sql/gnucash.sql makes into elements. An element's line is the number of its row. */

#define COMPACT_DATE_LENGTH 8

typedef struct
{
  KassaElementBuilder builder;
  guint row_number;
} Parser;

static gboolean
add_value (Parser *self, const char *name, JsonNode *node, GError **error)
{
  g_autoptr (GString) text = g_string_new (json_node_get_string (node));

  if (json_node_get_value_type (node) == G_TYPE_INT64)
    g_string_printf (text, "%" G_GINT64_FORMAT, json_node_get_int (node));
  /* The database has YYYYMMDD where the XML has YYYY-MM-DD. */
  if (g_str_equal (name, "gdate") && text->len == COMPACT_DATE_LENGTH && g_str_is_ascii (text->str))
    g_string_insert_c (g_string_insert_c (text, 6, '-'), 4, '-');
  return kassa_element_builder_add_text (&self->builder, text->str, text->len, error);
}

static gboolean
add_element (Parser *self, const char *name, JsonNode *node, GError **error)
{
  if (JSON_NODE_HOLDS_NULL (node))
    return TRUE;
  if (JSON_NODE_HOLDS_ARRAY (node))
    {
      for (guint i = 0; i < json_array_get_length (json_node_get_array (node)); i++)
        if (!add_element (self, name, json_array_get_element (json_node_get_array (node), i), error))
          return FALSE;
      return TRUE;
    }
  if (!kassa_element_builder_open (&self->builder, name, self->row_number, error))
    return FALSE;
  if (JSON_NODE_HOLDS_VALUE (node))
    return add_value (self, name, node, error) && kassa_element_builder_close (&self->builder, error);
  KASSA_JSON_FOREACH (json_node_get_object (node), child_name, child)
    if (!add_element (self, child_name, child, error))
      return FALSE;
  return kassa_element_builder_close (&self->builder, error);
}

static gboolean
parse_row (KassaSqlRow *row, gpointer data, GError **error)
{
  Parser *self = data;
  g_autoptr (JsonNode) node = json_from_string (kassa_sql_row_get_text (row, "json"), error);

  self->row_number++;
  return node && add_element (self, kassa_sql_row_get_text (row, "name"), node, error);
}

static gboolean
parse_database (gpointer source, const KassaElementHandler *handler, GError **error)
{
  Parser self = { { handler } };
  gboolean success = kassa_sql_source_run_script (source, "gnucash", error)
                     && kassa_element_builder_open (&self.builder, "book", 0, error)
                     && kassa_sql_source_query (source, "SELECT * FROM gnucash_elements ORDER BY rowid",
                                                parse_row, &self, error)
                     && kassa_element_builder_close (&self.builder, error);

  kassa_element_builder_clear (&self.builder);
  return success;
}

gboolean
kassa_gnucash_read_database (KassaSqlSource *source, KassaStatement *statement, GError **error)
{
  return kassa_gnucash_convert (parse_database, source, statement, source->cancellable, error);
}
