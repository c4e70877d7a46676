#include "model/kassa-record-type.h"

#include "model/kassa-amount.h"
#include "model/kassa-error.h"
#include "model/kassa-id.h"

#include <glib/gi18n.h>

const char *
kassa_record_type_get_name (KassaRecordType type)
{
  return kassa_record_type_get_info (type)->name;
}

gboolean
kassa_record_type_has_flag (KassaRecordType type, KassaRecordFlags flag)
{
  return (kassa_record_type_get_info (type)->flags & flag) != 0;
}

gboolean
kassa_record_type_from_name (const char *name, KassaRecordType *type)
{
  for (*type = 0; *type < KASSA_N_RECORD_TYPES; (*type)++)
    if (g_strcmp0 (kassa_record_type_get_name (*type), name) == 0)
      return TRUE;
  return FALSE;
}

const KassaField *
kassa_record_type_find_field (KassaRecordType type, const char *name)
{
  for (const KassaField *field = kassa_record_type_get_info (type)->fields; field->name; field++)
    if (g_str_equal (field->name, name))
      return field;
  return NULL;
}

static gboolean validate_object (const KassaField *fields, JsonObject *object, GError **error);

static const char *
get_label (const KassaField *field)
{
  return field->label ? _ (field->label) : field->name;
}

static gboolean
fail_value (const KassaField *field, GError **error)
{
  return kassa_fail (error, KASSA_ERROR_INVALID, _ ("“%s” has a value that it cannot take"),
                     get_label (field));
}

static gboolean
validate_text (const KassaField *field, const char *text, GError **error)
{
  int limit = field->kind == KASSA_FIELD_NAME ? KASSA_MAX_NAME_LENGTH : KASSA_MAX_TEXT_LENGTH;

  if (!text || !g_utf8_validate (text, -1, NULL))
    return fail_value (field, error);
  if (strlen (text) > (gsize) limit && g_utf8_strlen (text, -1) > limit)
    return kassa_fail (error, KASSA_ERROR_LIMIT, _ ("“%s” is too long; the limit is %d characters"),
                       get_label (field), limit);
  return TRUE;
}

static gboolean
validate_value (const KassaField *field, JsonNode *value, GError **error)
{
  const char *text = kassa_json_holds (value, G_TYPE_STRING) ? json_node_get_string (value) : NULL;

  switch (field->kind)
    {
    case KASSA_FIELD_NAME:
    case KASSA_FIELD_TEXT:
      return validate_text (field, text, error);
    case KASSA_FIELD_FLAG:
      return kassa_json_holds (value, G_TYPE_BOOLEAN) || fail_value (field, error);
    case KASSA_FIELD_INTEGER:
    case KASSA_FIELD_AMOUNT:
      if (!kassa_json_holds (value, G_TYPE_INT64))
        return fail_value (field, error);
      if (json_node_get_int (value) > KASSA_AMOUNT_MAX || json_node_get_int (value) < -KASSA_AMOUNT_MAX)
        return kassa_fail (error, KASSA_ERROR_LIMIT, _ ("“%s” is too large; the limit is 15 digits"),
                           get_label (field));
      return TRUE;
    case KASSA_FIELD_DATE:
      return kassa_date_parse_iso (text, error) != 0;
    case KASSA_FIELD_CURRENCY:
      return kassa_currency_lookup (text, error) != NULL;
    case KASSA_FIELD_ID:
    case KASSA_FIELD_REFERENCE:
      return kassa_id_is_valid (text) || fail_value (field, error);
    case KASSA_FIELD_OBJECT:
      if (!JSON_NODE_HOLDS_OBJECT (value))
        return fail_value (field, error);
      return validate_object (field->members, json_node_get_object (value), error);
    case KASSA_FIELD_ANY:
      break;
    }
  return TRUE;
}

static gboolean
validate_list (const KassaField *field, JsonNode *value, GError **error)
{
  if (!JSON_NODE_HOLDS_ARRAY (value))
    return fail_value (field, error);

  JsonArray *array = json_node_get_array (value);
  for (guint i = 0; i < json_array_get_length (array); i++)
    if (!validate_value (field, json_array_get_element (array, i), error))
      return FALSE;
  return TRUE;
}

static gboolean
validate_object (const KassaField *fields, JsonObject *object, GError **error)
{
  /* Most fields are absent, and need no lookup once all members have been seen. */
  guint n_unseen = object ? json_object_get_size (object) : 0;

  for (const KassaField *field = fields; field->name; field++)
    {
      JsonNode *value = n_unseen > 0 ? kassa_json_get (object, field->name) : NULL;

      n_unseen -= value != NULL;
      if (!value && (field->flags & KASSA_FIELD_REQUIRED))
        return kassa_fail (error, KASSA_ERROR_INVALID, _ ("“%s” cannot be empty"), get_label (field));
      if (value
          && !((field->flags & KASSA_FIELD_LIST) ? validate_list : validate_value) (field, value, error))
        return FALSE;
    }
  return TRUE;
}

gboolean
kassa_record_type_validate (KassaRecordType type, JsonObject *fields, GError **error)
{
  const KassaRecordInfo *info = kassa_record_type_get_info (type);

  return validate_object (info->fields, fields, error) && (!info->check || info->check (fields, error));
}
