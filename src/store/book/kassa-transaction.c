#include "model/kassa-error.h"
#include "store/book/kassa-aliases.h"
#include "store/book/kassa-feature.h"
#include "store/book/kassa-history-log.h"
#include "store/book/kassa-outbox.h"
#include "store/book/kassa-sync-state.h"
#include "store/book/kassa-transaction-private.h"
#include "store/book/kassa-undo-step.h"

#include <glib/gi18n.h>

/* A quarter of what the server takes, which leaves room for what other members add. */
#define MAX_RECORD_BYTES (64 * 1024)

static void
init_transaction (KassaTransaction *self, KassaDb *db)
{
  g_autoptr (KassaQuery) state = kassa_db_query (
      db, "SELECT stamp + 1, stage <> 'private' OR suspended_stage IS NOT NULL, stage = 'downloading',"
          " EXISTS (SELECT 1 FROM unreadable), (SELECT max (row) FROM records) FROM book");

  self->db = db;
  if (kassa_query_next (state))
    {
      self->stamp = kassa_query_int (state, 0);
      self->shared = kassa_query_int (state, 1);
      self->bulk_load = kassa_query_int (state, 2);
      self->has_unreadable = kassa_query_int (state, 3);
      self->last_row = kassa_query_int (state, 4);
    }
  self->read_only = kassa_sync_state_is_read_only (db);
  self->has_aliases = kassa_aliases_exist (db);
  self->has_private_records = kassa_scope_has_private_records (db);
}

void
kassa_transaction_begin (KassaTransaction *self, KassaDb *db)
{
  kassa_db_begin_write (db);
  init_transaction (self, db);
}

static void
run_commit_hooks (KassaTransaction *self)
{
  KASSA_FOREACH_FEATURE (feature, before_commit)
    feature->before_commit (self);
}

static void
update_indexes (KassaTransaction *self, const KassaRecord *record, JsonObject *fields, gboolean deleted)
{
  KASSA_FOREACH_FEATURE (feature, index)
    feature->index (self, record, fields, deleted);
}

void
kassa_transaction_end (KassaTransaction *self)
{
  if (self->discarded)
    {
      self->topics = 0;
      return;
    }
  if (self->topics)
    run_commit_hooks (self);
  if (self->topics)
    kassa_db_run (self->db, "UPDATE book SET stamp = ?", DB_INT (self->stamp));
  for (int topic = 0; topic < KASSA_N_TOPICS; topic++)
    if (self->topics & KASSA_TOPIC (topic))
      kassa_db_run (self->db, "REPLACE INTO topics VALUES (?, ?)", DB_INT (topic), DB_INT (self->stamp));
  kassa_db_run (self->db, "COMMIT");
}

KassaDb *
kassa_transaction_get_db (KassaTransaction *self)
{
  return self->db;
}

void
kassa_transaction_discard (KassaTransaction *self)
{
  self->discarded = TRUE;
}

static void
store_printed (KassaTransaction *self, KassaRecord *record, JsonObject *fields, const char *printed,
               gboolean deleted)
{
  gboolean apart = record->server_fields && record->server_fields != fields;
  g_autofree char *server_printed = apart ? kassa_json_print (record->server_fields) : NULL;

  KassaScope scope = kassa_scope_from_fields (fields), old_scope = kassa_record_get_scope (record);
  KassaKey key = kassa_id_get_key (record->id.text);

  self->has_private_records |= scope == KASSA_SCOPE_PRIVATE;
  if (!record->fields || deleted != record->deleted || !json_object_equal (record->fields, fields))
    update_indexes (self, record, fields, deleted);

  json_object_ref (fields);
  g_clear_pointer (&record->fields, json_object_unref);
  record->fields = fields;
  record->deleted = deleted;

  if (record->row)
    kassa_db_run (
        self->db,
        "UPDATE records SET status = ?, deleted = ?, version = ?, on_server = ?, fields = ?,"
        " server_deleted = ?, server_fields = ?, created_by = ?, created_at = ?, scope = ? WHERE row = ?",
        DB_TEXT (kassa_status_to_string (record->status)), DB_INT (deleted), DB_INT (record->version),
        DB_INT (record->server_fields != NULL), DB_TEXT (printed), DB_INT (record->server_deleted),
        DB_TEXT (server_printed), DB_ID (record->created_by), DB_INT (record->created_at), DB_INT (scope),
        DB_INT (record->row));
  else
    {
      record->row = ++self->last_row;
      kassa_db_run (
          self->db,
          "INSERT INTO records (row, key, type, id, status, deleted, version, on_server, fields,"
          " server_deleted, created_by, created_at, scope) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
          DB_INT (record->row), DB_INT (key), DB_TEXT (kassa_record_type_get_name (record->type)),
          DB_TEXT (record->id.text), DB_TEXT (kassa_status_to_string (record->status)), DB_INT (deleted),
          DB_INT (record->version), DB_INT (record->server_fields != NULL), DB_TEXT (printed),
          DB_INT (record->server_deleted), DB_ID (record->created_by), DB_INT (record->created_at),
          DB_INT (scope));
      kassa_key_filter_add (&kassa_record_keys, self->db, key);
    }
  if (scope == KASSA_SCOPE_PRIVATE)
    kassa_key_filter_add (&kassa_private_record_keys, self->db, key);
  else if (old_scope == KASSA_SCOPE_PRIVATE)
    kassa_key_filter_reset (&kassa_private_record_keys, self->db);
  self->topics |= KASSA_TOPIC_RECORDS (record->type);
}

void
kassa_transaction_store (KassaTransaction *self, KassaRecord *record, JsonObject *fields, gboolean deleted)
{
  g_autofree char *printed = kassa_json_print (fields);

  store_printed (self, record, fields, printed, deleted);
}

gboolean
kassa_transaction_check_writable (KassaTransaction *self, GError **error)
{
  return !self->read_only
         || kassa_fail (error, KASSA_ERROR_READ_ONLY,
                        _ ("You can view this book but not change it; ask its owner to make you an editor"));
}

static char *
print_valid_fields (KassaTransaction *self, KassaRecordType type, JsonObject *fields, GError **error)
{
  g_return_val_if_fail (!kassa_record_type_has_flag (type, KASSA_RECORD_SERVER_OWNED), NULL);

  if (!kassa_transaction_check_writable (self, error) || !kassa_record_type_validate (type, fields, error))
    return NULL;

  g_autofree char *printed = kassa_json_print (fields);
  if (strlen (printed) <= MAX_RECORD_BYTES)
    return g_steal_pointer (&printed);
  g_set_error (error, KASSA_ERROR, KASSA_ERROR_LIMIT,
               _ ("That is too much to save; the limit is %d KiB a record"), MAX_RECORD_BYTES / 1024);
  return NULL;
}

gboolean
kassa_transaction_check_fields (KassaTransaction *self, KassaRecordType type, JsonObject *fields,
                                GError **error)
{
  g_autofree char *printed = print_valid_fields (self, type, fields, error);

  return printed != NULL;
}

static gboolean
has_null_member (JsonObject *fields)
{
  KASSA_JSON_FOREACH (fields, name, value)
    if (JSON_NODE_HOLDS_NULL (value))
      return TRUE;
  return FALSE;
}

/* Runs the features' `prepare` hooks, and keeps `*printed` equal to `*fields`. */
static gboolean
prepare_fields (KassaTransaction *self, const KassaRecord *record, JsonObject **fields, char **printed,
                gboolean deleted, GError **error)
{
  g_autoptr (JsonObject) entered = json_object_ref (*fields);

  KASSA_FOREACH_FEATURE (feature, prepare)
    if (!feature->prepare (self, record, fields, deleted, error))
      return FALSE;
  if (*fields == entered)
    return TRUE;
  g_free (*printed);
  *printed = print_valid_fields (self, record->type, *fields, error);
  return *printed != NULL;
}

gboolean
kassa_transaction_insert (KassaTransaction *self, KassaRecord *record, JsonObject *fields, gboolean deleted,
                          GError **error)
{
  g_autoptr (JsonObject) present =
      has_null_member (fields) ? kassa_json_merge (fields, NULL) : json_object_ref (fields);
  g_autofree char *printed = print_valid_fields (self, record->type, present, error);
  g_autoptr (KassaRecord) existing =
      printed ? kassa_record_load_stored (self->db, record->type, record->id.text) : NULL;

  if (!printed)
    return FALSE;
  if (existing)
    return kassa_fail (error, KASSA_ERROR_EXISTS, _ ("The book already has a record with the ID %s"),
                       record->id.text);
  if (!prepare_fields (self, record, &present, &printed, deleted, error))
    return FALSE;

  record->status = KASSA_STATUS_CREATED_LOCALLY;
  store_printed (self, record, present, printed, deleted);
  if (self->shared && !deleted)
    kassa_outbox_add_create (self, record, printed);
  if (self->undo)
    kassa_undo_step_note_create (self->undo, record, printed);
  return TRUE;
}

gboolean
kassa_transaction_create (KassaTransaction *self, KassaRecordType type, const char *id, JsonObject *fields,
                          GError **error)
{
  g_return_val_if_fail (kassa_id_is_valid (id), FALSE);

  g_autoptr (KassaRecord) record = kassa_record_new (type, id);

  record->created_at = g_get_real_time () / G_USEC_PER_SEC;
  return kassa_transaction_insert (self, record, fields, FALSE, error);
}

static JsonObject *
copy_members (JsonObject *source, JsonObject *names)
{
  JsonObject *copy = json_object_new ();

  KASSA_JSON_FOREACH (names, name, value)
    kassa_json_set (copy, name, kassa_json_get (source, name));
  return copy;
}

/* `seen` has the fields as the editor saw them. */
static void
log_change (KassaTransaction *self, KassaRecord *record, JsonObject **fields, KassaChange *change,
            JsonObject *seen)
{
  g_autoptr (JsonObject) old = copy_members (record->fields, change->set);
  g_autoptr (JsonObject) seen_values = copy_members (seen, change->set);
  gboolean deleted =
      change->move == KASSA_TRASH_UNCHANGED ? record->deleted : change->move == KASSA_TRASH_DELETE;
  gboolean changes_scope = json_object_has_member (change->set, KASSA_FIELD_PRIVATE);

  if (json_object_get_size (change->set) > (guint) changes_scope || change->move != KASSA_TRASH_UNCHANGED)
    {
      kassa_history_note_change (self, record, old, change);
      if (self->undo)
        kassa_undo_step_note_change (self->undo, record, old, change);
    }
  if (!self->shared)
    return;

  /* A delete names all that it saw, so that the server notices an edit that crossed it. */
  g_autoptr (JsonObject) all_seen = change->move == KASSA_TRASH_DELETE ? kassa_json_merge (seen, NULL) : NULL;
  change->seen = all_seen ? all_seen : seen_values;
  record->status = changes_scope ? kassa_outbox_change_scope (self, record, fields, deleted)
                                 : kassa_outbox_add_change (self, record, *fields, change);
}

gboolean
kassa_transaction_apply (KassaTransaction *self, KassaRecord *record, const KassaChange *change,
                         GError **error)
{
  g_assert (!record->resolved);

  gboolean deleted =
      change->move == KASSA_TRASH_UNCHANGED ? record->deleted : change->move == KASSA_TRASH_DELETE;
  g_autoptr (JsonObject) set = json_object_new ();
  JsonObject *seen = change->seen ? change->seen : record->fields;

  if (change->set)
    KASSA_JSON_FOREACH (change->set, name, value)
      if (!kassa_json_equal (value, kassa_json_get (record->fields, name))
          && !kassa_json_equal (value, kassa_json_get (seen, name)))
        kassa_json_set (set, name, value);
  if (json_object_get_size (set) == 0 && deleted == record->deleted)
    return TRUE;

  g_autoptr (JsonObject) fields = kassa_json_merge (record->fields, set);
  g_autoptr (JsonObject) entered = json_object_ref (fields);
  g_autofree char *printed = print_valid_fields (self, record->type, fields, error);
  gboolean from_server = self->from_server;

  self->from_server = FALSE;
  gboolean is_prepared = printed && prepare_fields (self, record, &fields, &printed, deleted, error);
  g_autoptr (JsonObject) written =
      is_prepared && fields != entered ? kassa_json_diff (record->fields, fields) : json_object_ref (set);

  if (is_prepared && (json_object_get_size (written) > 0 || deleted != record->deleted))
    {
      KassaChange made = { .set = written,
                           .move = deleted != record->deleted ? change->move : KASSA_TRASH_UNCHANGED };

      log_change (self, record, &fields, &made, seen);
      if (fields == entered)
        store_printed (self, record, fields, printed, deleted);
      else
        kassa_transaction_store (self, record, fields, deleted);
    }
  self->from_server = from_server;
  return is_prepared;
}

static KassaRecord *
require_stored (KassaTransaction *self, KassaRecordType type, const char *id, GError **error)
{
  g_autoptr (KassaRecord) record = kassa_record_load_stored (self->db, type, id);

  return record && !record->deleted ? g_steal_pointer (&record)
                                    : kassa_record_require (self->db, type, id, error);
}

gboolean
kassa_transaction_edit (KassaTransaction *self, KassaRecordType type, const char *id, JsonObject *changes,
                        JsonObject *seen, GError **error)
{
  g_autoptr (KassaRecord) record = require_stored (self, type, id, error);

  if (!record || !self->has_aliases)
    return record
           && kassa_transaction_apply (self, record, &(KassaChange){ .set = changes, .seen = seen }, error);

  g_autoptr (JsonObject) stored_changes =
      kassa_aliases_keep_references (self->db, type, changes, record->fields);
  g_autoptr (JsonObject) stored_seen =
      seen ? kassa_aliases_keep_references (self->db, type, seen, record->fields) : NULL;
  return kassa_transaction_apply (self, record, &(KassaChange){ .set = stored_changes, .seen = stored_seen },
                                  error);
}

gboolean
kassa_transaction_delete (KassaTransaction *self, KassaRecordType type, const char *id, GError **error)
{
  g_autoptr (KassaRecord) record = require_stored (self, type, id, error);

  return record
         && kassa_transaction_apply (self, record, &(KassaChange){ .move = KASSA_TRASH_DELETE }, error);
}

gboolean
kassa_transaction_restore (KassaTransaction *self, KassaRecordType type, const char *id, GError **error)
{
  g_return_val_if_fail (!kassa_record_type_has_flag (type, KASSA_RECORD_PURGED), FALSE);

  g_autoptr (KassaRecord) record = kassa_record_load_stored (self->db, type, id);
  g_autoptr (JsonObject) set = json_object_new ();

  if (!record && !(record = kassa_record_require (self->db, type, id, error)))
    return FALSE;
  json_object_set_null_member (set, KASSA_FIELD_WITHDRAWN);
  return kassa_transaction_apply (self, record, &(KassaChange){ .set = set, .move = KASSA_TRASH_RESTORE },
                                  error);
}

gboolean
kassa_transaction_upsert (KassaTransaction *self, KassaRecordType type, const char *id,
                          JsonObject *derivation, JsonObject *entered, GError **error)
{
  g_autoptr (KassaRecord) record = kassa_record_load_stored (self->db, type, id);

  return (record ? kassa_transaction_restore (self, type, id, error)
                 : kassa_transaction_create (self, type, id, derivation, error))
         && (!entered || kassa_transaction_edit (self, type, id, entered, NULL, error));
}

void
kassa_transaction_erase (KassaTransaction *self, KassaRecord *record)
{
  KassaDb *db = self->db;
  g_autoptr (JsonObject) unlinked = json_object_new ();

  /* The indexes keep these two of a record in the trash. */
  KASSA_UNSET (unlinked, named, alias_of);
  KASSA_UNSET (unlinked, booking, joined);

  g_autoptr (JsonObject) fields = kassa_json_merge (record->fields, unlinked);
  kassa_transaction_store (self, record, fields, TRUE);
  kassa_outbox_forget_record (self, record);
  kassa_db_run (db, "DELETE FROM names WHERE key = ?", DB_KEY (record->id.text));
  kassa_db_run (db, "DELETE FROM history WHERE record = ?", DB_KEY (record->id.text));
  kassa_db_run (db, "DELETE FROM records WHERE row = ?", DB_INT (record->row));
  self->topics |= KASSA_TOPIC_HISTORY;
}

void
kassa_transaction_reindex (KassaTransaction *self)
{
  KassaDb *db = self->db;
  gboolean bulk_load = self->bulk_load;

  KASSA_FOREACH_FEATURE (feature, clear_sql)
    kassa_db_run_script (db, feature->clear_sql);
  self->bulk_load = TRUE;
  self->has_aliases = FALSE;

  g_autoptr (GArray) rows = kassa_query_finish_ints (
      kassa_db_query (db, "SELECT row FROM records ORDER BY type = 'booking', scope DESC, row"));
  for (guint i = 0; i < rows->len; i++)
    {
      g_autoptr (KassaRecord) record = kassa_record_load_by_row (db, g_array_index (rows, gint64, i));
      g_autoptr (JsonObject) fields = record ? g_steal_pointer (&record->fields) : NULL;

      if (record)
        update_indexes (self, record, fields, record->deleted);
    }
  self->bulk_load = bulk_load;
  self->topics = ~(KassaTopics) 0;
}

void
kassa_transaction_upgrade_book (KassaDb *db)
{
  KassaTransaction transaction = { 0 };

  init_transaction (&transaction, db);
  /* The book's stamp is not incremented, and the next transaction's must be newer than the indexes'. */
  transaction.stamp--;
  transaction.bulk_load = TRUE;
  kassa_transaction_reindex (&transaction);
  KASSA_FOREACH_FEATURE (feature, after_upgrade)
    feature->after_upgrade (&transaction);
  run_commit_hooks (&transaction);
  kassa_transaction_clear_states (&transaction);
}
