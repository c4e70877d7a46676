#include "store/scopes/kassa-scope-rules.h"

#include "model/kassa-error.h"
#include "model/kassa-references.h"
#include "store/book/kassa-feature.h"
#include "store/book/kassa-transaction-private.h"
#include "store/scopes/kassa-counterparts.h"
#include "store/scopes/kassa-key-set.h"
#include "store/scopes/kassa-published-expenses.h"

#include <glib/gi18n.h>

typedef struct
{
  KassaTransaction *transaction;
  const KassaRecord *record;
  GError **error;
} Referrer;

static gpointer
create_key_set (KassaDb *db)
{
  return kassa_key_set_new ();
}

/* The keys of the names that are being published. */
static const KassaStateType published_names_type = { create_key_set, (GDestroyNotify) g_hash_table_unref };

/* The keys of the names that were created in the Household view, and that no private record uses. */
static const KassaStateType new_names_type = { create_key_set, (GDestroyNotify) g_hash_table_unref };

gboolean
kassa_scope_is_name (KassaRecordType type)
{
  return kassa_record_type_has_flag (type, KASSA_RECORD_NAMED) && type != KASSA_RECORD_ACCOUNT;
}

/* FALSE unless the record is private. */
static gboolean
find_private_type (KassaDb *db, const char *id, KassaRecordType *type)
{
  KassaKey key = kassa_id_get_key (id);

  if (!kassa_key_filter_may_contain (&kassa_private_record_keys, db, key))
    return FALSE;

  g_autofree char *name = kassa_db_dup_text (
      db, "SELECT type FROM records INDEXED BY private_records WHERE key = ? AND scope = 1", DB_INT (key));
  return name && kassa_record_type_from_name (name, type);
}

static gboolean
is_not_private (const char *id, gpointer db)
{
  return kassa_scope_find (db, id) == KASSA_SCOPE_HOUSEHOLD;
}

static gboolean
is_publishable (const char *id, gpointer db)
{
  KassaRecordType type;

  return !find_private_type (db, id, &type) || kassa_scope_is_name (type);
}

static gboolean
has_money (KassaRecordType type)
{
  return type == KASSA_RECORD_BOOKING || type == KASSA_RECORD_SCHEDULE;
}

gboolean
kassa_scope_must_become_private (KassaDb *db, KassaRecordType type, JsonObject *fields)
{
  if (kassa_scope_from_fields (fields) == KASSA_SCOPE_PRIVATE
      || kassa_record_type_has_flag (type, KASSA_RECORD_COMMON | KASSA_RECORD_PER_SCOPE)
      || kassa_scope_is_name (type))
    return FALSE;
  /* It belongs to its balance, also when its booking has moved to another account. */
  if (type == KASSA_RECORD_HELD_AMOUNT)
    return kassa_scope_find (db, KASSA_GET (fields, held_amount, account)) == KASSA_SCOPE_PRIVATE;
  return has_money (type) ? kassa_counterparts_list_private_sides (db, fields) != 0
                          : !kassa_references_foreach (type, fields, is_publishable, db);
}

/* In the Household view a new name starts private too, because it may be for a private booking. */
static gboolean
starts_private (KassaDb *db, KassaRecordType type, JsonObject *fields)
{
  KassaView view = kassa_view_get (db);

  if (type == KASSA_RECORD_ACCOUNT || kassa_record_type_has_flag (type, KASSA_RECORD_PER_SCOPE))
    return view == KASSA_VIEW_MINE;
  if (!kassa_record_type_has_flag (type, KASSA_RECORD_PERSONAL))
    return !kassa_references_foreach (type, fields, is_not_private, db);
  return view == KASSA_VIEW_MINE
         || ((view == KASSA_VIEW_ALL || kassa_scope_is_name (type)) && kassa_scope_has_private_accounts (db));
}

static gboolean
is_private (KassaDb *db, const KassaRecord *record, JsonObject *fields)
{
  KassaRecordType type = record->type;

  if (has_money (type))
    return kassa_counterparts_list_private_sides (db, fields) != 0;
  if (kassa_record_type_has_flag (type, KASSA_RECORD_COMMON))
    return FALSE;
  if (kassa_scope_from_fields (fields) == KASSA_SCOPE_PRIVATE
      || kassa_scope_must_become_private (db, type, fields))
    return TRUE;
  return !record->fields && starts_private (db, type, fields);
}

static gboolean
publish_reference (const char *id, gpointer data)
{
  const Referrer *self = data;
  KassaTransaction *transaction = self->transaction;
  const KassaRecord *record = self->record;
  KassaRecordType type;

  if (!find_private_type (transaction->db, id, &type))
    return TRUE;
  /* The household knows a reference that it has had before. An account's records are shared one by one, so
   * one of them may refer to another that is still to come. */
  if (!kassa_scope_is_name (type))
    return record->type == KASSA_RECORD_HELD_AMOUNT
           || (kassa_record_get_scope (record) == KASSA_SCOPE_HOUSEHOLD
                   ? kassa_references_contain (record->type, record->fields, id)
                   : type != KASSA_RECORD_ACCOUNT)
           || kassa_fail (
               self->error, KASSA_ERROR_INVALID,
               _ ("Something that the household sees cannot refer to a private account or booking"));

  /* Merged names can form a cycle. */
  GHashTable *in_progress = kassa_transaction_get_state (transaction, &published_names_type);
  KassaKey key = kassa_id_get_key (id);
  if (!kassa_key_set_add (in_progress, key))
    return TRUE;

  gboolean is_published = kassa_scope_request (transaction, type, id, KASSA_SCOPE_HOUSEHOLD, self->error);
  g_hash_table_remove (in_progress, &key);
  return is_published;
}

static gboolean
check_merge_target (KassaDb *db, const KassaRecord *record, JsonObject *fields, GError **error)
{
  const char *target = KASSA_GET (fields, account, alias_of);

  return record->type != KASSA_RECORD_ACCOUNT || !target
         || g_strcmp0 (target, KASSA_GET (record->fields, account, alias_of)) == 0
         || kassa_scope_find (db, target) == kassa_scope_from_fields (fields)
         || kassa_fail (error, KASSA_ERROR_INVALID,
                        _ ("A private account and a shared one cannot be merged"));
}

static gboolean
remove_from_set (const char *id, gpointer set)
{
  g_hash_table_remove (set, &(KassaKey){ kassa_id_get_key (id) });
  return TRUE;
}

static void
track_new_names (KassaTransaction *transaction, const KassaRecord *record, JsonObject *fields)
{
  GHashTable *names = kassa_transaction_get_state (transaction, &new_names_type);

  if (!record->fields && kassa_scope_is_name (record->type))
    kassa_key_set_add (names, kassa_id_get_key (record->id.text));
  else
    kassa_references_foreach (record->type, fields, remove_from_set, names);
}

static void
publish_new_names (KassaTransaction *transaction)
{
  GHashTableIter iter;
  const KassaKey *key;

  g_hash_table_iter_init (&iter, kassa_transaction_get_state (transaction, &new_names_type));
  while (g_hash_table_iter_next (&iter, (gpointer *) &key, NULL))
    {
      g_autofree char *id =
          kassa_db_dup_text (transaction->db, "SELECT id FROM names WHERE key = ? AND scope", DB_INT (*key));
      KassaRecordType type;

      if (id && find_private_type (transaction->db, id, &type))
        kassa_scope_request (transaction, type, id, KASSA_SCOPE_HOUSEHOLD, NULL);
    }
}

static gboolean
prepare_record (KassaTransaction *transaction, const KassaRecord *record, JsonObject **fields,
                gboolean deleted, GError **error)
{
  KassaDb *db = transaction->db;

  if (!transaction->has_private_records && kassa_view_get (db) != KASSA_VIEW_MINE
      && kassa_scope_from_fields (*fields) == KASSA_SCOPE_HOUSEHOLD)
    return TRUE;
  if (!check_merge_target (db, record, *fields, error)
      || (record->type == KASSA_RECORD_BOOKING
          && !kassa_counterparts_separate (transaction, record, fields, deleted, error)))
    return FALSE;

  g_autoptr (JsonObject) entered = *fields;
  KassaScope scope = is_private (db, record, entered) ? KASSA_SCOPE_PRIVATE : KASSA_SCOPE_HOUSEHOLD;
  *fields = kassa_scope_assign (entered, scope);
  if (scope == KASSA_SCOPE_PRIVATE && kassa_view_get (db) == KASSA_VIEW_HOUSEHOLD)
    track_new_names (transaction, record, *fields);
  return (record->type != KASSA_RECORD_BOOKING
          || kassa_published_expense_update (transaction, record, *fields, deleted, error))
         && (scope == KASSA_SCOPE_PRIVATE
             || (deleted && record->fields && kassa_record_get_scope (record) == scope)
             || kassa_references_foreach (record->type, *fields, publish_reference,
                                          &(Referrer){ transaction, record, error }));
}

gboolean
kassa_scope_request (KassaTransaction *transaction, KassaRecordType type, const char *id, KassaScope scope,
                     GError **error)
{
  g_autoptr (KassaRecord) record = kassa_record_load_stored (transaction->db, type, id);
  g_autoptr (JsonObject) flag = json_object_new ();

  kassa_json_set_flag (flag, KASSA_FIELD_PRIVATE, scope == KASSA_SCOPE_PRIVATE);
  return !record || kassa_transaction_apply (transaction, record, &(KassaChange){ .set = flag }, error);
}

const KassaFeature kassa_scope_rules_feature = { .before_commit = publish_new_names,
                                                 .prepare = prepare_record };
