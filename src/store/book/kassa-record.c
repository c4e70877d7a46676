#include "store/book/kassa-record.h"

#include "model/kassa-error.h"
#include "store/book/kassa-aliases.h"
#include "store/book/kassa-view.h"

#include <glib/gi18n.h>

#define SELECT_RECORDS                                                                                       \
  "SELECT row, type, id, fields, deleted, status, version, on_server, server_fields, server_deleted,"        \
  " created_by, created_at FROM records "

const KassaKeyFilter kassa_record_keys = {
  "SELECT key FROM records INDEXED BY records_by_key WHERE key BETWEEN ?1 AND ?2"
};

static const char *const status_names[] = {
  [KASSA_STATUS_SYNCED] = "synced",
  [KASSA_STATUS_CREATED_LOCALLY] = "created_locally",
  [KASSA_STATUS_UPDATED_LOCALLY] = "updated_locally",
  [KASSA_STATUS_PENDING_DELETE] = "pending_delete",
  [KASSA_STATUS_UPSERT_FAILED] = "upsert_failed",
  [KASSA_STATUS_DELETE_FAILED] = "delete_failed",
};

const char *
kassa_status_to_string (KassaStatus status)
{
  return status_names[status];
}

KassaStatus
kassa_status_from_string (const char *text)
{
  for (KassaStatus status = 0; status < G_N_ELEMENTS (status_names); status++)
    if (g_strcmp0 (status_names[status], text) == 0)
      return status;
  return KASSA_STATUS_CREATED_LOCALLY;
}

gboolean
kassa_status_is_failed (KassaStatus status)
{
  return status == KASSA_STATUS_UPSERT_FAILED || status == KASSA_STATUS_DELETE_FAILED;
}

KassaScope
kassa_record_get_scope (const KassaRecord *self)
{
  return kassa_scope_from_fields (self->fields);
}

KassaRecord *
kassa_record_new (KassaRecordType type, const char *id)
{
  KassaRecord *self = g_new0 (KassaRecord, 1);

  self->type = type;
  self->id = kassa_id_from_string (id);
  return self;
}

void
kassa_record_free (KassaRecord *self)
{
  g_clear_pointer (&self->fields, json_object_unref);
  g_clear_pointer (&self->server_fields, json_object_unref);
  g_free (self);
}

JsonObject *
kassa_record_parse_column (KassaDb *db, KassaQuery *query, int column)
{
  JsonObject *object = kassa_json_parse (kassa_query_text (query, column), -1);

  if (object)
    return object;
  kassa_db_take_error (
      db, g_error_new_literal (KASSA_ERROR, KASSA_ERROR_CORRUPT, _ ("The book’s file is damaged")));
  return json_object_new ();
}

static KassaRecord *
read_next (KassaDb *db, KassaQuery *query)
{
  KassaRecordType type;

  if (!kassa_query_next (query) || !kassa_record_type_from_name (kassa_query_text (query, 1), &type))
    return NULL;

  KassaRecord *self = kassa_record_new (type, kassa_query_text (query, 2));
  self->row = kassa_query_int (query, 0);
  self->fields = kassa_record_parse_column (db, query, 3);
  self->deleted = kassa_query_int (query, 4);
  self->status = kassa_status_from_string (kassa_query_text (query, 5));
  self->version = kassa_query_int (query, 6);
  if (kassa_query_int (query, 7))
    self->server_fields = kassa_query_is_null (query, 8) ? json_object_ref (self->fields)
                                                         : kassa_record_parse_column (db, query, 8);
  self->server_deleted = kassa_query_int (query, 9);
  self->created_by = kassa_id_from_string (kassa_query_text (query, 10));
  self->created_at = kassa_query_int (query, 11);
  return self;
}

KassaRecord *
kassa_record_load_stored (KassaDb *db, KassaRecordType type, const char *id)
{
  KassaKey key = kassa_id_get_key (id);

  if (!kassa_key_filter_may_contain (&kassa_record_keys, db, key))
    return NULL;

  g_autoptr (KassaQuery) query =
      kassa_db_query (db, SELECT_RECORDS "INDEXED BY records_by_key WHERE key = ? AND +type = ? AND id = ?",
                      DB_INT (key), DB_TEXT (kassa_record_type_get_name (type)), DB_TEXT (id));
  return read_next (db, query);
}

KassaRecord *
kassa_record_load_stored_by_key (KassaDb *db, KassaRecordType type, KassaKey key)
{
  g_autoptr (KassaQuery) query =
      kassa_db_query (db, SELECT_RECORDS "INDEXED BY records_by_key WHERE key = ? AND +type = ?",
                      DB_INT (key), DB_TEXT (kassa_record_type_get_name (type)));

  return read_next (db, query);
}

static KassaRecord *
resolve_aliases (KassaDb *db, KassaRecord *self)
{
  if (!self || !kassa_aliases_exist (db))
    return self;

  g_autoptr (JsonObject) stored = self->fields;
  self->fields = kassa_aliases_resolve_fields (db, self->type, stored);
  self->resolved = self->fields != stored;
  return self;
}

KassaRecord *
kassa_record_load (KassaDb *db, KassaRecordType type, const char *id)
{
  return resolve_aliases (db, kassa_record_load_stored (db, type, id));
}

KassaRecord *
kassa_record_load_by_key (KassaDb *db, KassaRecordType type, KassaKey key)
{
  return resolve_aliases (db, kassa_record_load_stored_by_key (db, type, key));
}

KassaRecord *
kassa_record_load_by_row (KassaDb *db, gint64 row)
{
  g_autoptr (KassaQuery) query = kassa_db_query (db, SELECT_RECORDS "WHERE row = ?", DB_INT (row));

  return read_next (db, query);
}

GPtrArray *
kassa_record_load_all (KassaDb *db, KassaRecordType type)
{
  GPtrArray *records = g_ptr_array_new_with_free_func ((GDestroyNotify) kassa_record_free);
  /* The unary plus keeps SQLite from planning the statement again for each value. */
  g_autoptr (KassaQuery) query = kassa_db_query (
      db,
      SELECT_RECORDS "WHERE type = +? AND deleted = 0 AND key NOT IN (SELECT key FROM aliases) ORDER BY row",
      DB_TEXT (kassa_record_type_get_name (type)));

  for (KassaRecord *record; (record = read_next (db, query));)
    if (kassa_view_shows (db, type, kassa_record_get_scope (record)))
      g_ptr_array_add (records, resolve_aliases (db, record));
    else
      kassa_record_free (record);
  return records;
}

KassaRecord *
kassa_record_require (KassaDb *db, KassaRecordType type, const char *id, GError **error)
{
  g_autoptr (KassaRecord) self = kassa_record_load (db, type, id);
  const char *label = _ (kassa_record_type_get_info (type)->label);

  if (self && !self->deleted)
    return g_steal_pointer (&self);
  if (self)
    /* Translators: the first %s is a kind of record, such as “Booking”, and the second is its ID. */
    g_set_error (error, KASSA_ERROR, KASSA_ERROR_NOT_FOUND, _ ("%s %s has been deleted"), label, id);
  else
    /* Translators: the first %s is a kind of record, such as “Booking”, and the second is its ID. */
    g_set_error (error, KASSA_ERROR, KASSA_ERROR_NOT_FOUND, _ ("%s “%s” was not found in this book"), label,
                 id);
  return NULL;
}
