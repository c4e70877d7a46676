#include "store/book/kassa-scope.h"

const KassaKeyFilter kassa_private_record_keys = {
  "SELECT key FROM records INDEXED BY private_records WHERE key BETWEEN ?1 AND ?2 AND scope = 1"
};

KassaScope
kassa_scope_from_fields (JsonObject *fields)
{
  return kassa_json_get_boolean (fields, KASSA_FIELD_PRIVATE) ? KASSA_SCOPE_PRIVATE : KASSA_SCOPE_HOUSEHOLD;
}

gint64
kassa_scope_get_version (JsonObject *fields)
{
  return CLAMP (kassa_json_get_int (fields, KASSA_FIELD_SCOPE_VERSION), 0, G_MAXINT32);
}

JsonObject *
kassa_scope_assign (JsonObject *fields, KassaScope scope)
{
  if (kassa_scope_from_fields (fields) == scope)
    return json_object_ref (fields);

  g_autoptr (JsonObject) flag = json_object_new ();
  kassa_json_set_flag (flag, KASSA_FIELD_PRIVATE, scope == KASSA_SCOPE_PRIVATE);
  return kassa_json_merge (fields, flag);
}

KassaScope
kassa_scope_find (KassaDb *db, const char *id)
{
  KassaKey key = kassa_id_get_key (id);

  return kassa_key_filter_may_contain (&kassa_private_record_keys, db, key)
         && kassa_db_get_int (db,
                              "SELECT 1 FROM records INDEXED BY private_records WHERE key = ? AND scope = 1",
                              DB_INT (key));
}

gboolean
kassa_scope_has_private_records (KassaDb *db)
{
  return kassa_db_get_int (db, "SELECT 1 FROM records INDEXED BY private_records WHERE scope = 1 LIMIT 1");
}

gboolean
kassa_scope_has_private_accounts (KassaDb *db)
{
  return kassa_db_get_int (
      db,
      "SELECT 1 FROM records INDEXED BY records_by_type WHERE type = 'account' AND deleted = 0 AND scope = 1");
}
