#include "model/kassa-references.h"

static gboolean visit_object (const KassaField *fields, JsonObject *object, KassaReferenceFunc func,
                              gpointer data);

static gboolean
visit_value (const KassaField *field, JsonNode *value, KassaReferenceFunc func, gpointer data)
{
  if (JSON_NODE_HOLDS_OBJECT (value))
    return visit_object (field->members, json_node_get_object (value), func, data);
  if (!JSON_NODE_HOLDS_ARRAY (value))
    return !kassa_json_holds (value, G_TYPE_STRING) || func (json_node_get_string (value), data);

  JsonArray *values = json_node_get_array (value);
  for (guint i = 0; i < json_array_get_length (values); i++)
    if (!visit_value (field, json_array_get_element (values, i), func, data))
      return FALSE;
  return TRUE;
}

static gboolean
visit_object (const KassaField *fields, JsonObject *object, KassaReferenceFunc func, gpointer data)
{
  for (const KassaField *field = fields; field && field->name; field++)
    {
      gboolean may_refer = field->kind == KASSA_FIELD_OBJECT || field->kind == KASSA_FIELD_REFERENCE
                           || (field->kind == KASSA_FIELD_ID && !(field->flags & KASSA_FIELD_LIST));
      JsonNode *value = may_refer ? kassa_json_get (object, field->name) : NULL;

      if (value && !visit_value (field, value, func, data))
        return FALSE;
    }
  return TRUE;
}

gboolean
kassa_references_foreach (KassaRecordType type, JsonObject *fields, KassaReferenceFunc func, gpointer data)
{
  return visit_object (kassa_record_type_get_info (type)->fields, fields, func, data);
}

static gboolean
is_other_id (const char *id, gpointer expected)
{
  return !g_str_equal (id, expected);
}

gboolean
kassa_references_contain (KassaRecordType type, JsonObject *fields, const char *id)
{
  return !kassa_references_foreach (type, fields, is_other_id, (gpointer) id);
}
