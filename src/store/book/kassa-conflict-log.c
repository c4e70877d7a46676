#include "store/book/kassa-conflict-log.h"

#include "store/book/kassa-transaction-state.h"

gboolean
kassa_conflict_raise (KassaTransaction *transaction, KassaRecordType type, const char *id, const char *field,
                      JsonNode *displaced, const char *source, GError **error)
{
  g_autoptr (KassaRecord) record = kassa_record_load (transaction->db, type, id);
  g_autofree char *printed = json_to_string (displaced, FALSE);
  KassaId conflict = kassa_id_derive ("conflict", source, field, printed, NULL);
  g_autoptr (KassaRecord) existing =
      kassa_record_load (transaction->db, KASSA_RECORD_CONFLICT, conflict.text);
  g_autoptr (JsonObject) fields = kassa_json_new_strings (
      KASSA_KEY (conflict, type), kassa_record_type_get_name (type), KASSA_KEY (conflict, record), id,
      KASSA_KEY (conflict, field), field, KASSA_KEY (conflict, source), source, NULL);

  if (!record || (existing && !kassa_json_get_boolean (existing->fields, KASSA_FIELD_WITHDRAWN)))
    return TRUE;
  if (g_str_equal (field, KASSA_FIELD_DELETED))
    json_object_set_boolean_member (fields, "kept", FALSE);
  else
    kassa_json_set (fields, KASSA_KEY (conflict, kept), kassa_json_get (record->fields, field));
  kassa_json_set (fields, KASSA_KEY (conflict, displaced), displaced);
  return kassa_transaction_upsert (transaction, KASSA_RECORD_CONFLICT, conflict.text, fields, NULL, error);
}
