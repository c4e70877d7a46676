#include "store/replication/kassa-retractions.h"

#include "store/attachments/kassa-removed-files.h"
#include "store/book/kassa-blob-store.h"
#include "store/book/kassa-conflict-log.h"
#include "store/book/kassa-outbox-entry.h"
#include "store/book/kassa-sync-state.h"
#include "store/index/kassa-posting-index.h"
#include "store/organize/kassa-unused-names.h"
#include "store/replication/kassa-rebase.h"
#include "store/scopes/kassa-key-set.h"
#include "store/scopes/kassa-scope-rules.h"

static void
remove_scope_fields (JsonObject *fields)
{
  json_object_remove_member (fields, KASSA_FIELD_PRIVATE);
  json_object_remove_member (fields, KASSA_FIELD_SCOPE_VERSION);
  json_object_remove_member (fields, KASSA_FIELD_MOVE_ID);
}

/* Neither of two copies with one count descends from the other. The record is private while the conflicts are
 * raised, so that they are private too. */
static void
raise_conflicts_of_tie (KassaTransaction *transaction, KassaRecord *record, JsonObject *former,
                        const KassaRemoteRecord *copy)
{
  g_autoptr (JsonObject) differences = kassa_json_diff (copy->fields, former);
  g_autoptr (JsonObject) kept = kassa_scope_assign (copy->fields, KASSA_SCOPE_PRIVATE);

  remove_scope_fields (differences);
  if (json_object_get_size (differences) == 0
      || kassa_record_type_has_flag (record->type, KASSA_RECORD_INTERNAL))
    return;
  kassa_transaction_store (transaction, record, kept, copy->deleted);
  KASSA_JSON_FOREACH (differences, name, value)
    if (!JSON_NODE_HOLDS_NULL (value))
      kassa_conflict_raise (transaction, record->type, record->id.text, name, value, record->id.text, NULL);
}

/* The edits that wait here go to the record's new scope. Whoever moved it retracts it, but nobody has moved a
 * name, whose private values are dropped. */
static void
adopt_scope (KassaTransaction *transaction, KassaRecord *record, const KassaRemoteRecord *copy)
{
  g_auto (KassaRemoteRecord) former = kassa_remote_record_from_local (record);
  g_autoptr (GArray) entries = kassa_outbox_entries_load (transaction->db, record);
  gboolean was_moved = !kassa_scope_is_name (record->type)
                       && kassa_scope_get_version (copy->fields) > kassa_scope_get_version (record->fields);

  kassa_outbox_forget_record (transaction, record);
  if (former.fields && !was_moved)
    kassa_outbox_add_retraction (transaction, record, kassa_record_get_scope (record), &former);
  for (guint i = 0; i < entries->len && !kassa_scope_is_name (record->type); i++)
    {
      KassaOutboxEntry *entry = &g_array_index (entries, KassaOutboxEntry, i);

      remove_scope_fields (entry->change.set);
      entry->seq = 0;
      if (!entry->change.creates)
        kassa_outbox_entry_store (entry, transaction->db, record);
    }
  if (former.fields && !was_moved && !kassa_scope_is_name (record->type))
    raise_conflicts_of_tie (transaction, record, former.fields, copy);
}

/* Carries over what someone changed in the former scope after `base`. Without a `base`, any difference is a
 * conflict. */
static void
merge_late_changes (KassaTransaction *transaction, KassaRecord *record, const KassaRemoteRecord *base,
                    const KassaRemoteRecord *copy)
{
  g_autoptr (JsonObject) changes =
      kassa_json_diff (base->fields ? base->fields : record->fields, copy->fields);
  g_autoptr (JsonObject) set = json_object_new ();
  g_autoptr (JsonObject) displaced = json_object_new ();
  KassaChange change = { .set = set };
  g_autoptr (JsonObject) shared_copy = kassa_scope_assign (copy->fields, KASSA_SCOPE_HOUSEHOLD);
  /* A copy that has been moved to another private account wins, so that its values stay private. */
  gboolean copy_wins = transaction->sync_scope == KASSA_SCOPE_PRIVATE
                       && kassa_scope_must_become_private (transaction->db, record->type, shared_copy);

  /* A copy from another move need not have seen the values of `base`. */
  gboolean descends_from_base = kassa_json_get_int (base->fields, KASSA_FIELD_MOVE_ID)
                                == kassa_json_get_int (copy->fields, KASSA_FIELD_MOVE_ID);

  remove_scope_fields (changes);
  KASSA_JSON_FOREACH (changes, name, value)
    {
      JsonNode *current = kassa_json_get (record->fields, name);

      if (base->fields && kassa_json_equal (current, kassa_json_get (base->fields, name)))
        {
          kassa_json_set (set, name, value);
          if (current && !descends_from_base)
            kassa_json_set (displaced, name, current);
        }
      else if (!kassa_json_equal (current, value))
        {
          kassa_json_set (displaced, name, copy_wins ? current : value);
          if (copy_wins)
            kassa_json_set (set, name, value);
        }
    }
  if (base->fields && copy->deleted != base->deleted)
    change.move = copy->deleted ? KASSA_TRASH_DELETE : KASSA_TRASH_RESTORE;
  kassa_transaction_apply (transaction, record, &change, NULL);
  if (!kassa_record_type_has_flag (record->type, KASSA_RECORD_INTERNAL))
    KASSA_JSON_FOREACH (displaced, name, value)
      kassa_conflict_raise (transaction, record->type, record->id.text, name, value, record->id.text, NULL);
}

static gboolean
is_in_same_account (JsonObject *first, JsonObject *second)
{
  return g_strcmp0 (KASSA_GET (KASSA_GET (first, booking, money), money, account),
                    KASSA_GET (KASSA_GET (second, booking, money), money, account))
         == 0;
}

static gboolean
is_copy_newer (KassaTransaction *transaction, const KassaRecord *record, const KassaRemoteRecord *copy,
               gboolean is_moving)
{
  gint64 order = kassa_scope_get_version (copy->fields) - kassa_scope_get_version (record->fields);
  gboolean belongs_to_private =
      record->type == KASSA_RECORD_ACCOUNT
      || kassa_scope_must_become_private (transaction->db, record->type, copy->fields);

  if (transaction->sync_scope == KASSA_SCOPE_PRIVATE)
    return order >= 0;
  /* The copy predates this member's move to a private account: the move is not finished, or another member's
   * device has created the booking again. Adopting it would publish the waiting edits. */
  if (record->type == KASSA_RECORD_BOOKING && !is_in_same_account (record->fields, copy->fields)
      && (is_moving
          || (copy->created_by.text[0]
              && kassa_db_get_int (transaction->db, "SELECT user <> ? FROM book", DB_ID (copy->created_by)))))
    return FALSE;
  /* What is being made private here stays so, even if the member's other computer has shared it meanwhile. */
  return belongs_to_private ? order > 0 && !is_moving : order >= 0;
}

/* Any member can create a name that is private here, and the household's copy then wins. A restored server
 * can also have the copy from before the name went private. */
static gboolean
is_name_copy_newer (KassaTransaction *transaction, const KassaRecord *record, const KassaRemoteRecord *copy)
{
  return transaction->sync_scope == KASSA_SCOPE_HOUSEHOLD
         && (kassa_scope_get_version (copy->fields) >= kassa_scope_get_version (record->fields)
             || !kassa_sync_state_is_recovering (transaction->db, KASSA_SCOPE_HOUSEHOLD));
}

gboolean
kassa_retractions_compare_copy (KassaTransaction *transaction, KassaRecord *record,
                                const KassaRemoteRecord *copy)
{
  g_auto (KassaRemoteRecord) base = { NULL };
  gboolean is_name = kassa_scope_is_name (record->type);

  if ((kassa_outbox_load_retraction (transaction->db, record, &base) && copy->version <= base.version)
      || (is_name && transaction->sync_scope == KASSA_SCOPE_PRIVATE && !base.fields))
    return FALSE;
  if (is_name ? is_name_copy_newer (transaction, record, copy)
              : is_copy_newer (transaction, record, copy, base.fields != NULL))
    {
      adopt_scope (transaction, record, copy);
      return TRUE;
    }

  kassa_outbox_add_retraction (transaction, record, transaction->sync_scope, copy);
  if (!is_name && kassa_scope_get_version (copy->fields) >= kassa_scope_get_version (record->fields))
    {
      g_autoptr (JsonObject) set = json_object_new ();

      json_object_set_int_member (set, KASSA_FIELD_SCOPE_VERSION, kassa_scope_get_version (copy->fields) + 1);
      kassa_transaction_apply (transaction, record, &(KassaChange){ .set = set }, NULL);
    }
  /* A restored server has older values, not later ones. */
  if (!kassa_sync_state_is_recovering (transaction->db, transaction->sync_scope))
    merge_late_changes (transaction, record, &base, copy);
  return FALSE;
}

/* The server book still had a copy from before the record left it. Its other values may be someone's late
 * edits, so the entry claims not to have seen them, and the server keeps them as conflicts. */
static void
replace_outdated_copy (KassaTransaction *transaction, KassaRecord *record, JsonObject *created,
                       gint64 sequence)
{
  g_autoptr (JsonObject) set = kassa_json_diff (record->server_fields, created);
  g_autoptr (JsonObject) seen = json_object_new ();
  KassaOutboxEntry entry = {
    sequence,
    { .set = set, .seen = seen, .move = record->server_deleted ? KASSA_TRASH_RESTORE : KASSA_TRASH_UNCHANGED }
  };

  kassa_json_set (seen, KASSA_FIELD_SCOPE_VERSION,
                  kassa_json_get (record->server_fields, KASSA_FIELD_SCOPE_VERSION));
  kassa_outbox_entry_store (&entry, transaction->db, record);
  kassa_rebase_record (transaction, record);
}

/* The member's other computer has moved the record at least as often, so no waiting edit may lower the count.
 */
static void
drop_lower_counts (KassaTransaction *transaction, KassaRecord *record)
{
  KassaDb *db = transaction->db;

  kassa_db_run (db,
                "UPDATE queue_items SET changes = json_remove (changes, '$." KASSA_FIELD_SCOPE_VERSION
                "', '$." KASSA_FIELD_MOVE_ID "') WHERE record = ? AND NOT creates AND NOT sealed"
                " AND changes ->> '" KASSA_FIELD_SCOPE_VERSION "' <= ?",
                DB_INT (record->row), DB_INT (kassa_scope_get_version (record->server_fields)));
  kassa_db_run (
      db, "DELETE FROM queue_items WHERE record = ? AND NOT sealed AND changes = '{}' AND deleted IS NULL",
      DB_INT (record->row));
  kassa_rebase_record (transaction, record);
}

void
kassa_retractions_note_ignored_move (KassaTransaction *transaction, gint64 row, gint64 sequence,
                                     const char *created)
{
  g_autoptr (KassaRecord) record = kassa_record_load_by_row (transaction->db, row);
  g_autoptr (JsonObject) fields = kassa_json_parse (created, -1);

  if (!record || !record->server_fields || kassa_scope_is_name (record->type))
    return;
  drop_lower_counts (transaction, record);
  /* The computer that was first has the base against which late changes are merged. */
  if (kassa_scope_get_version (record->server_fields) >= kassa_scope_get_version (fields))
    kassa_db_run (
        transaction->db,
        "DELETE FROM retractions WHERE record = ? AND coalesce (fields ->> '" KASSA_FIELD_SCOPE_VERSION
        "', 0) < ?",
        DB_INT (row), DB_INT (kassa_scope_get_version (record->server_fields)));
  /* An edit that starts from an older count has all that differs from the server's copy. */
  else if (!kassa_db_get_int (
               transaction->db,
               "SELECT 1 FROM queue_items WHERE record = ? AND changes -> '" KASSA_FIELD_SCOPE_VERSION
               "' NOTNULL AND coalesce (seen ->> '" KASSA_FIELD_SCOPE_VERSION "', 0) < ?",
               DB_INT (row), DB_INT (kassa_scope_get_version (fields))))
    replace_outdated_copy (transaction, record, fields, sequence);
}

/* If another `user` has retracted a booking that is private here too, it counts in a private account of each.
 */
static void
check_other_members_move (KassaTransaction *transaction, const char *id, const char *user, gint64 version)
{
  g_autoptr (JsonNode) deleted = json_node_init_boolean (json_node_alloc (), TRUE);

  if (kassa_db_get_int (transaction->db,
                        "SELECT 1 FROM records r INDEXED BY private_records, book WHERE key = ? AND scope = 1"
                        " AND type = 'booking' AND NOT deleted AND fields -> 'joined' IS NULL AND user <> ?"
                        " AND NOT EXISTS (SELECT 1 FROM retractions t WHERE record = row AND t.version > ?)",
                        DB_KEY (id), DB_TEXT (user), DB_INT (version)))
    kassa_conflict_raise (transaction, KASSA_RECORD_BOOKING, id, KASSA_FIELD_DELETED, deleted, id, NULL);
}

/* For the bookings that were made private here while their tombstones waited. */
static void
check_waiting_tombstones (KassaTransaction *transaction)
{
  g_autoptr (KassaQuery) query = kassa_db_query (
      transaction->db, "SELECT id, user, t.version FROM tombstones t CROSS JOIN records r ON row = record"
                       " WHERE t.scope = 0 AND r.scope = 1");

  while (kassa_query_next (query))
    {
      KassaId id = kassa_id_from_string (kassa_query_text (query, 0));

      check_other_members_move (transaction, id.text, kassa_query_text (query, 1),
                                kassa_query_int (query, 2));
    }
}

void
kassa_tombstones_store (KassaTransaction *transaction, JsonObject *sent)
{
  const char *id = kassa_json_get_string (sent, "id"), *user = kassa_json_get_string (sent, "created_by");
  gint64 version = kassa_json_get_int (sent, "version");

  if (transaction->sync_scope == KASSA_SCOPE_HOUSEHOLD && transaction->has_private_records)
    check_other_members_move (transaction, id, user, version);
  kassa_db_run (
      transaction->db,
      "REPLACE INTO tombstones SELECT row, scope, ?3, ?4 FROM records WHERE key = ?1 AND scope = ?2",
      DB_KEY (id), DB_INT (transaction->sync_scope), DB_INT (version), DB_TEXT (user));
}

gboolean
kassa_tombstones_exist (KassaDb *db, KassaScope scope)
{
  return kassa_db_get_int (db, "SELECT 1 FROM tombstones WHERE scope = ?", DB_INT (scope));
}

/* If a create is answered after the record's retraction, the record is in the trash for lack of
 * `server_fields`, and only its entries say whether someone has deleted it. */
static gboolean
was_deleted (KassaDb *db, const KassaRecord *record)
{
  return record->deleted
         && (record->server_fields
             || kassa_db_get_int (
                 db,
                 "SELECT coalesce ((SELECT deleted IS 1 FROM (SELECT seq, creates, deleted FROM queue_items"
                 " WHERE record = ?1 UNION ALL SELECT seq, creates, deleted FROM sent_items WHERE record = ?1)"
                 " WHERE creates OR deleted NOTNULL ORDER BY seq DESC), 1)",
                 DB_INT (record->row)));
}

static void
create_again (KassaTransaction *transaction, KassaRecord *record, KassaScope scope)
{
  g_autoptr (JsonObject) fields = kassa_scope_assign (record->fields, scope);
  g_autoptr (JsonObject) nothing = json_object_new ();
  gboolean deleted = was_deleted (transaction->db, record);
  KassaOutboxEntry create = { .change = { TRUE, fields, nothing,
                                          deleted ? KASSA_TRASH_DELETE : KASSA_TRASH_UNCHANGED, TRUE } };

  kassa_outbox_forget_record (transaction, record);
  kassa_transaction_store (transaction, record, fields, deleted);
  kassa_outbox_entry_store (&create, transaction->db, record);
}

/* The tombstone is from an earlier move, if this device is still moving the record here. */
static gboolean
keep_moving_record (KassaTransaction *transaction, KassaRecord *record)
{
  g_auto (KassaRemoteRecord) former = { NULL };
  KassaScope scope = kassa_record_get_scope (record);

  if (!kassa_outbox_load_retraction (transaction->db, record, &former))
    return FALSE;
  create_again (transaction, record, scope);
  kassa_outbox_add_retraction (transaction, record,
                               scope == KASSA_SCOPE_PRIVATE ? KASSA_SCOPE_HOUSEHOLD : KASSA_SCOPE_PRIVATE,
                               &former);
  return TRUE;
}

void
kassa_retractions_note_replayed_create (KassaTransaction *transaction, gint64 row)
{
  g_autoptr (KassaRecord) record = kassa_record_load_by_row (transaction->db, row);

  if (record && !record->server_fields && kassa_record_get_scope (record) == transaction->sync_scope)
    keep_moving_record (transaction, record);
}

/* A name that is still in use here is created again, in the scope that uses it. */
static gboolean
keep_used_name (KassaTransaction *transaction, KassaRecord *record, GHashTable *used,
                GHashTable *used_privately)
{
  gboolean is_shared = kassa_key_set_has_id (used, record->id.text);

  if (transaction->read_only || !(is_shared || kassa_key_set_has_id (used_privately, record->id.text)))
    return FALSE;

  create_again (transaction, record, is_shared ? KASSA_SCOPE_HOUSEHOLD : KASSA_SCOPE_PRIVATE);
  return TRUE;
}

/* The conflicts go to the household's book, and from there to the member who now has the record. If the
 * answer to its create was lost, the record has no `server_fields`. */
static void
pass_on_pending_edits (KassaTransaction *transaction, KassaRecord *record)
{
  if (kassa_scope_is_name (record->type) || kassa_record_type_has_flag (record->type, KASSA_RECORD_INTERNAL))
    return;

  g_autoptr (GArray) entries = kassa_outbox_entries_load (transaction->db, record);
  g_autoptr (JsonObject) edits = json_object_new (), replaced = json_object_new ();
  gboolean deletes = FALSE;

  for (guint i = 0; i < entries->len; i++)
    {
      const KassaChange *change = &g_array_index (entries, KassaOutboxEntry, i).change;

      deletes |= change->move == KASSA_TRASH_DELETE;
      KASSA_JSON_FOREACH (change->set, name, value)
        {
          kassa_json_set (edits, name, value);
          if (!json_object_has_member (replaced, name))
            kassa_json_set (replaced, name, kassa_json_get (change->seen, name));
        }
    }
  remove_scope_fields (edits);
  if (json_object_get_size (edits) == 0 || (record->deleted && deletes))
    return;

  g_autoptr (JsonObject) base = record->server_fields ? json_object_ref (record->server_fields)
                                                      : kassa_json_merge (record->fields, replaced);
  kassa_transaction_store (transaction, record, base, FALSE);
  KASSA_JSON_FOREACH (edits, name, value)
    if (!kassa_json_equal (value, kassa_json_get (base, name)))
      kassa_conflict_raise (transaction, record->type, record->id.text, name, value, record->id.text, NULL);
}

static guint
erase_retracted (KassaTransaction *transaction, KassaScope scope, gboolean names)
{
  KassaDb *db = transaction->db;
  g_autoptr (GArray) rows = kassa_query_finish_ints (kassa_db_query (
      db,
      "SELECT row FROM tombstones t CROSS JOIN records r ON row = t.record WHERE t.scope = ?1 AND r.scope = ?1 AND r.version < t.version"
      " AND (type IN ('payee', 'tag', 'category')) = ?2"
      " AND NOT EXISTS (SELECT 1 FROM queue_items WHERE record = row AND creates) ORDER BY type = 'account'",
      DB_INT (scope), DB_INT (names)));
  g_autoptr (GHashTable) used = names && rows->len > 0 ? kassa_names_list_used (db) : NULL;
  g_autoptr (GHashTable) used_privately = kassa_key_set_new ();
  guint erased_count = 0;

  if (used)
    kassa_key_set_add_mentioned (used_privately,
                                 kassa_db_query (db, "SELECT fields FROM records WHERE scope = 1"));
  for (guint i = 0; i < rows->len; i++)
    {
      g_autoptr (KassaRecord) record = kassa_record_load_by_row (db, g_array_index (rows, gint64, i));

      if (!record || keep_moving_record (transaction, record)
          || (used && keep_used_name (transaction, record, used, used_privately)))
        continue;
      if (scope == KASSA_SCOPE_HOUSEHOLD)
        pass_on_pending_edits (transaction, record);
      kassa_transaction_erase (transaction, record);
      erased_count++;
      /* Bookings that are still to be sent can stay in an erased account, and lose its currency. */
      if (record->type == KASSA_RECORD_ACCOUNT)
        kassa_index_sum_categories (db);
    }
  return erased_count;
}

/* A private copy of a name is skipped while the household has that name, so the next pull asks for all again.
 */
static void
rewind_private_names (KassaDb *db)
{
  kassa_db_run (db, "DELETE FROM cursors WHERE scope = 1 AND type IN ('payee', 'tag', 'category')");
  kassa_db_run (db, "UPDATE scopes SET pulled_version = 0 WHERE scope = 1");
}

guint
kassa_tombstones_apply (KassaTransaction *transaction, KassaScope scope)
{
  transaction->from_server = TRUE;
  if (scope == KASSA_SCOPE_HOUSEHOLD)
    check_waiting_tombstones (transaction);

  guint erased_count = erase_retracted (transaction, scope, FALSE);
  guint name_count = erase_retracted (transaction, scope, TRUE);

  erased_count += name_count;
  if (name_count > 0 && scope == KASSA_SCOPE_HOUSEHOLD)
    rewind_private_names (transaction->db);
  kassa_db_run (transaction->db, "DELETE FROM tombstones WHERE scope = ?", DB_INT (scope));
  if (erased_count > 0)
    {
      kassa_blob_store_erase_unused (transaction->db);
      kassa_released_files_forget_retracted (transaction->db);
    }
  return erased_count;
}
