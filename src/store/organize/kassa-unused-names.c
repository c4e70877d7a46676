#include "store/organize/kassa-unused-names.h"

#include "model/kassa-references.h"
#include "store/book/kassa-feature.h"
#include "store/book/kassa-outbox.h"
#include "store/book/kassa-transaction-private.h"
#include "store/budget/kassa-categories.h"
#include "store/scopes/kassa-key-set.h"
#include "store/scopes/kassa-scope-rules.h"

#define NAME_TYPES "('payee', 'tag', 'category')"
#define IS_USING_RECORD                                                                                      \
  "scope = 0 AND NOT r.deleted AND type NOT IN ('payee', 'tag', 'category', 'conflict', 'match')"            \
  " AND NOT (type = 'budget' AND fields ->> 'amount' IS NULL)"

static gpointer
create_key_set (KassaDb *db)
{
  return kassa_key_set_new ();
}

/* The keys that household records have stopped referring to in a transaction. */
static const KassaStateType released_type = { create_key_set, (GDestroyNotify) g_hash_table_unref };

static void
add_merged_names (KassaDb *db, GHashTable *keys)
{
  for (int from = 0; from < 2; from++)
    {
      g_autoptr (KassaQuery) aliases = kassa_db_query (db, "SELECT key, root FROM aliases");

      while (kassa_query_next (aliases))
        if (g_hash_table_contains (keys, &(KassaKey){ kassa_query_int (aliases, from) }))
          kassa_key_set_add (keys, kassa_query_int (aliases, !from));
    }
}

GHashTable *
kassa_names_list_used (KassaDb *db)
{
  GHashTable *used = kassa_key_set_new ();

  kassa_key_set_add_mentioned (used,
                               kassa_db_query (db, "SELECT fields FROM records r WHERE " IS_USING_RECORD));
  add_merged_names (db, used);
  return used;
}

/* The household's names that `used` does not have, as KassaRecord. A category counts only if it is in
 * `released`. */
static GPtrArray *
list_unused (KassaDb *db, GHashTable *used, GHashTable *released, gboolean only_released)
{
  GPtrArray *unused = g_ptr_array_new_with_free_func ((GDestroyNotify) kassa_record_free);
  g_autoptr (KassaQuery) names = kassa_db_query (
      db, "SELECT id, row, type = 'category' FROM records WHERE type IN " NAME_TYPES " AND scope = 0");

  while (kassa_query_next (names))
    {
      const char *id = kassa_query_text (names, 0);

      if (kassa_key_set_has_id (used, id)
          || ((only_released || kassa_query_int (names, 2)) && !kassa_key_set_has_id (released, id)))
        continue;

      g_autoptr (KassaRecord) record = kassa_record_load_by_row (db, kassa_query_int (names, 1));
      if (record && !(record->type == KASSA_RECORD_CATEGORY && kassa_categories_is_starter (record->fields)))
        g_ptr_array_add (unused, g_steal_pointer (&record));
    }
  return unused;
}

static void
withhold_record (KassaTransaction *transaction, KassaRecord *record)
{
  g_autoptr (JsonObject) fields = kassa_json_merge (record->fields, NULL);

  /* The flag lets a booking that returns from the trash bring the name back. */
  if (!record->deleted)
    kassa_json_set_flag (fields, KASSA_FIELD_WITHDRAWN, TRUE);
  kassa_outbox_forget_record (transaction, record);
  kassa_transaction_store (transaction, record, fields, TRUE);
}

static void
withhold_names (KassaTransaction *transaction, GPtrArray *names)
{
  gboolean has_private_accounts = kassa_scope_has_private_accounts (transaction->db);

  for (guint i = 0; i < names->len; i++)
    {
      KassaRecord *name = names->pdata[i];

      if (kassa_outbox_may_have_sent (transaction->db, name))
        continue;
      if (has_private_accounts)
        kassa_scope_request (transaction, name->type, name->id.text, KASSA_SCOPE_PRIVATE, NULL);
      /* A category in a group was set up on purpose. */
      else if (name->deleted || !KASSA_GET_NODE (name->fields, category, group))
        withhold_record (transaction, name);
    }
}

void
kassa_names_withhold_unused (KassaTransaction *transaction, GHashTable *used)
{
  KassaDb *db = transaction->db;
  g_autoptr (GHashTable) released = kassa_key_set_new ();

  kassa_key_set_add_mentioned (
      released,
      kassa_db_query (db, "SELECT fields FROM records INDEXED BY records_by_type WHERE deleted"
                          " UNION ALL SELECT fields FROM records INDEXED BY private_records WHERE scope = 1"
                          " UNION ALL SELECT change FROM history"));

  g_autoptr (GPtrArray) unused = list_unused (db, used, released, FALSE);
  withhold_names (transaction, unused);
}

gboolean
kassa_names_make_unshared_private (KassaTransaction *transaction, GError **error)
{
  KassaDb *db = transaction->db;
  g_autoptr (GHashTable) used = kassa_names_list_used (db), released = kassa_key_set_new ();

  kassa_key_set_add_mentioned (
      released,
      kassa_db_query (
          db, "SELECT fields FROM records WHERE scope = 1 UNION ALL"
              " SELECT change FROM history WHERE record IN (SELECT key FROM records WHERE scope = 1)"));
  add_merged_names (db, released);

  g_autoptr (GPtrArray) unused = list_unused (db, used, released, TRUE);
  for (guint i = 0; i < unused->len; i++)
    {
      const KassaRecord *name = unused->pdata[i];

      if (!kassa_scope_request (transaction, name->type, name->id.text, KASSA_SCOPE_PRIVATE, error))
        return FALSE;
    }
  return TRUE;
}

typedef struct
{
  KassaTransaction *transaction;
  KassaRecordType type;
  JsonObject *other_fields; /* references that these have too are skipped; may be NULL */
  GError **error;
} ReferenceChange;

static gboolean
note_released (const char *id, gpointer data)
{
  const ReferenceChange *change = data;

  if (!kassa_references_contain (change->type, change->other_fields, id))
    kassa_key_set_add (kassa_transaction_get_state (change->transaction, &released_type),
                       kassa_id_get_key (id));
  return TRUE;
}

static gboolean
restore_withheld (const char *id, gpointer data)
{
  const ReferenceChange *change = data;
  KassaRecordType type;
  g_autofree char *name = kassa_db_dup_text (
      change->transaction->db,
      "SELECT r.type FROM names n CROSS JOIN records r USING (key) WHERE n.key = ? AND trashed AND n.type IN " NAME_TYPES
      " AND fields ->> '" KASSA_FIELD_WITHDRAWN "'",
      DB_KEY (id));

  return !name || !kassa_record_type_from_name (name, &type)
         || kassa_references_contain (change->type, change->other_fields, id)
         || kassa_transaction_restore (change->transaction, type, id, change->error);
}

static gboolean
track_references (KassaTransaction *transaction, const KassaRecord *record, JsonObject **fields,
                  gboolean deleted, GError **error)
{
  JsonObject *before = record->deleted ? NULL : record->fields, *after = deleted ? NULL : *fields;

  if (!record->fields)
    return TRUE;
  if (transaction->shared && before && kassa_record_get_scope (record) == KASSA_SCOPE_HOUSEHOLD)
    {
      gboolean stays = kassa_scope_from_fields (after) == KASSA_SCOPE_HOUSEHOLD;
      ReferenceChange change = { transaction, record->type, stays ? after : NULL };

      kassa_references_foreach (record->type, before, note_released, &change);
      if (deleted && (kassa_scope_is_name (record->type) || kassa_id_is_companion (record->id.text)))
        note_released (record->id.text, &change);
    }
  return !after
         || kassa_references_foreach (record->type, after, restore_withheld,
                                      &(ReferenceChange){ transaction, record->type, before, error });
}

/* Only a record that waits in the outbox can refer to a name that has not left it. */
static void
withhold_released (KassaTransaction *transaction)
{
  KassaDb *db = transaction->db;
  GHashTable *released = kassa_transaction_get_state (transaction, &released_type);
  gboolean has_unsent_name = FALSE;
  GHashTableIter iter;
  const KassaKey *key;

  g_hash_table_iter_init (&iter, released);
  while (g_hash_table_iter_next (&iter, (gpointer *) &key, NULL))
    {
      gint64 row = kassa_db_get_int (
          db,
          "SELECT row FROM records INDEXED BY records_by_key WHERE key = ? AND NOT on_server AND scope = 0",
          DB_INT (*key));
      g_autoptr (KassaRecord) record = row ? kassa_record_load_by_row (db, row) : NULL;

      has_unsent_name |= record && kassa_scope_is_name (record->type);
      /* What was published and taken back before any sync is not sent either. */
      if (record && record->deleted && kassa_id_is_companion (record->id.text)
          && !kassa_outbox_may_have_sent (db, record))
        withhold_record (transaction, record);
    }
  if (!has_unsent_name)
    return;

  g_autoptr (GHashTable) used = kassa_key_set_new ();
  kassa_key_set_add_mentioned (
      used,
      kassa_db_query (
          db,
          "SELECT fields FROM records r WHERE row IN (SELECT record FROM queue_items) AND " IS_USING_RECORD));
  add_merged_names (db, used);

  g_autoptr (GPtrArray) unused = list_unused (db, used, released, TRUE);
  withhold_names (transaction, unused);
}

const KassaFeature kassa_unused_names_feature = { .before_commit = withhold_released,
                                                  .prepare = track_references };
