#include "store/organize/kassa-scope-changes.h"

#include "model/kassa-error.h"
#include "model/kassa-references.h"
#include "store/book/kassa-aliases.h"
#include "store/book/kassa-blob-store.h"
#include "store/book/kassa-conflict-log.h"
#include "store/book/kassa-feature.h"
#include "store/book/kassa-outbox-entry.h"
#include "store/book/kassa-sync-state.h"
#include "store/book/kassa-transaction-private.h"
#include "store/organize/kassa-transfer-pairs.h"
#include "store/organize/kassa-unused-names.h"
#include "store/people/kassa-people.h"
#include "store/rules/kassa-rule-engine.h"
#include "store/scopes/kassa-counterparts.h"
#include "store/scopes/kassa-key-set.h"
#include "store/scopes/kassa-published-expenses.h"
#include "store/scopes/kassa-scope-rules.h"

#include <glib/gi18n.h>

/* What has changed its scope in a transaction, and whose dependents have not followed yet. */
typedef struct
{
  GHashTable *moved;
  GHashTable *published; /* those of `moved` that are now the household's */
  GArray *misplaced;     /* keys of downloaded records that refer to the wrong scope */
  GArray *contested; /* of KassaKey; pulled as private, under a waiting edit that names a shared account */
} Moves;

static gpointer
create_moves (KassaDb *db)
{
  Moves moves = { kassa_key_set_new (), kassa_key_set_new (), g_array_new (FALSE, FALSE, sizeof (KassaKey)),
                  g_array_new (FALSE, FALSE, sizeof (KassaKey)) };

  return g_memdup2 (&moves, sizeof moves);
}

static void
free_moves (gpointer data)
{
  Moves *moves = data;

  g_hash_table_unref (moves->moved);
  g_hash_table_unref (moves->published);
  g_array_unref (moves->misplaced);
  g_array_unref (moves->contested);
  g_free (moves);
}

static const KassaStateType moves_type = { create_moves, free_moves };

/* Whether a booking has a private and a shared account, as the merge of two computers' edits can leave it. */
static gboolean
has_sides_in_both_scopes (KassaDb *db, KassaRecordType type, JsonObject *fields)
{
  if (type != KASSA_RECORD_BOOKING || !KASSA_GET_NODE (KASSA_GET (fields, booking, money), money, to_account))
    return FALSE;

  KassaBooking booking = kassa_booking_view (fields);
  KassaSideMask private_sides = kassa_counterparts_list_private_sides (db, fields);
  return (private_sides == KASSA_SIDE_BIT (0) || private_sides == KASSA_SIDE_BIT (1))
         && kassa_db_get_int (db, "SELECT 1 FROM records WHERE key = ?",
                              DB_KEY (booking.sides[private_sides == KASSA_SIDE_BIT (0)].account));
}

static void
note_move (KassaTransaction *transaction, const KassaRecord *record, JsonObject *fields, gboolean deleted)
{
  if (!transaction->has_private_records || kassa_scope_is_name (record->type))
    return;

  Moves *moves = kassa_transaction_get_state (transaction, &moves_type);
  KassaScope scope = kassa_scope_from_fields (fields);
  KassaKey key = kassa_id_get_key (record->id.text);
  gboolean may_have_dependents =
      record->fields || (transaction->from_server && record->type == KASSA_RECORD_ACCOUNT);

  if (may_have_dependents && scope != kassa_record_get_scope (record))
    {
      kassa_key_set_add (moves->moved, key);
      if (scope == KASSA_SCOPE_HOUSEHOLD)
        kassa_key_set_add (moves->published, key);
    }
  if (transaction->from_server
      && (scope == KASSA_SCOPE_PRIVATE
              ? !deleted && has_sides_in_both_scopes (transaction->db, record->type, fields)
              : kassa_scope_must_become_private (transaction->db, record->type, fields)))
    g_array_append_val (moves->misplaced, key);

  const char *account = KASSA_GET (KASSA_GET (fields, booking, money), money, account);
  if (transaction->from_server && scope == KASSA_SCOPE_PRIVATE && record->fields
      && kassa_record_get_scope (record) == KASSA_SCOPE_HOUSEHOLD
      && record->status == KASSA_STATUS_UPDATED_LOCALLY && account
      && kassa_scope_find (transaction->db, account) == KASSA_SCOPE_HOUSEHOLD)
    g_array_append_val (moves->contested, key);
}

static gboolean
is_not_in_set (const char *id, gpointer set)
{
  return !kassa_key_set_has_id (set, id);
}

/* The trash, conflicts and what is private by choice stay private when their account is shared. */
static gboolean
follows_to_household (const KassaRecord *record, GHashTable *published)
{
  if (record->deleted || record->type == KASSA_RECORD_CONFLICT
      || kassa_record_type_has_flag (record->type, KASSA_RECORD_PERSONAL | KASSA_RECORD_PER_SCOPE))
    return FALSE;
  return !kassa_references_foreach (record->type, record->fields, is_not_in_set, published);
}

/* A change of scope turns the waiting edits into a create, so the server cannot see which values they
 * displace. The conflicts are raised before the move: those of a private record stay private, and the others
 * follow it. */
static gboolean
raise_conflicts_before_move (KassaTransaction *transaction, const KassaRecord *record, JsonObject **fields,
                             gboolean deleted, GError **error)
{
  if (!record->server_fields || kassa_record_get_scope (record) == kassa_scope_from_fields (*fields)
      || kassa_scope_is_name (record->type)
      || kassa_record_type_has_flag (record->type, KASSA_RECORD_INTERNAL))
    return TRUE;

  g_autoptr (GArray) entries = kassa_outbox_entries_load (transaction->db, record);
  g_autoptr (JsonObject) checked = json_object_new ();
  g_autoptr (JsonObject) displaced = json_object_new ();

  for (guint i = 0; i < entries->len; i++)
    {
      const KassaChange *change = &g_array_index (entries, KassaOutboxEntry, i).change;

      if (change->creates)
        continue;
      KASSA_JSON_FOREACH (change->set, name, value)
        {
          JsonNode *stored = kassa_json_get (record->server_fields, name);

          if (stored && !json_object_has_member (checked, name) && !kassa_json_equal (stored, value)
              && !kassa_json_equal (stored, kassa_json_get (change->seen, name)))
            kassa_json_set (displaced, name, stored);
          kassa_json_set (checked, name, NULL);
        }
    }
  /* The waiting create of an earlier move covers the values that were pulled since. */
  KASSA_JSON_FOREACH (record->server_fields, name, value)
    if (!record->deleted && !json_object_has_member (checked, name)
        && kassa_record_type_find_field (record->type, name)
        && !kassa_json_equal (value, kassa_json_get (record->fields, name)))
      kassa_json_set (displaced, name, value);
  KASSA_JSON_FOREACH (displaced, name, value)
    if (!kassa_conflict_raise (transaction, record->type, record->id.text, name, value, record->id.text,
                               error))
      return FALSE;
  return TRUE;
}

static gboolean
realign_record (KassaTransaction *transaction, gint64 row, GHashTable *published, GError **error)
{
  KassaDb *db = transaction->db;
  g_autoptr (KassaRecord) record = kassa_record_load_by_row (db, row);

  if (!record)
    return TRUE;

  gboolean is_private = kassa_record_get_scope (record) == KASSA_SCOPE_PRIVATE;
  if ((is_private ? follows_to_household (record, published)
                        || (!record->deleted && has_sides_in_both_scopes (db, record->type, record->fields))
                  : kassa_scope_must_become_private (db, record->type, record->fields))
      && !kassa_scope_request (transaction, record->type, record->id.text,
                               is_private ? KASSA_SCOPE_HOUSEHOLD : KASSA_SCOPE_PRIVATE, error))
    return FALSE;
  return !KASSA_GET_NODE (KASSA_GET (record->fields, booking, money), money, counterpart)
         || kassa_transfer_pairs_join (transaction, record->id.text, error);
}

/* Sharing it could publish what was entered in private, so the private account stays until Review is
 * answered. */
static void
keep_private_account (KassaTransaction *transaction, KassaKey key)
{
  g_autoptr (KassaRecord) record =
      kassa_record_load_stored_by_key (transaction->db, KASSA_RECORD_BOOKING, key);

  if (!record || record->deleted || !record->server_fields
      || !kassa_counterparts_list_private_sides (transaction->db, record->server_fields))
    return;

  g_autoptr (JsonNode) displaced = json_node_copy (KASSA_GET_NODE (record->fields, booking, money));
  g_autoptr (JsonObject) set = json_object_new ();

  kassa_json_set (set, KASSA_KEY (booking, money), KASSA_GET_NODE (record->server_fields, booking, money));
  if (kassa_transaction_apply (transaction, record, &(KassaChange){ .set = set }, NULL))
    kassa_conflict_raise (transaction, record->type, record->id.text, KASSA_KEY (booking, money), displaced,
                          record->id.text, NULL);
}

/* With a NULL `error`, a record that cannot move does not hold up the others. */
static gboolean
move_dependents (KassaTransaction *transaction, GError **error)
{
  Moves *moves = kassa_transaction_get_state (transaction, &moves_type);

  for (guint i = 0; i < moves->contested->len; i++)
    keep_private_account (transaction, g_array_index (moves->contested, KassaKey, i));
  g_array_set_size (moves->contested, 0);
  for (guint i = 0; i < moves->misplaced->len; i++)
    realign_record (transaction,
                    kassa_db_get_int (transaction->db, "SELECT row FROM records WHERE key = ?",
                                      DB_INT (g_array_index (moves->misplaced, KassaKey, i))),
                    moves->published, NULL);
  g_array_set_size (moves->misplaced, 0);

  while (g_hash_table_size (moves->moved) > 0)
    {
      g_autoptr (GArray) rows = kassa_key_set_list_mentioning (moves->moved, transaction->db);

      g_hash_table_remove_all (moves->moved);
      for (guint i = 0; i < rows->len; i++)
        if (!realign_record (transaction, g_array_index (rows, gint64, i), moves->published, error) && error)
          return FALSE;
    }
  return TRUE;
}

static void
move_dependents_before_commit (KassaTransaction *transaction)
{
  if (transaction->has_private_records)
    move_dependents (transaction, NULL);
}

const KassaFeature kassa_scope_changes_feature = { .index = note_move,
                                                   .before_commit = move_dependents_before_commit,
                                                   .prepare = raise_conflicts_before_move };

static gboolean
check_not_owned_by_other (KassaDb *db, const KassaRecord *account, GError **error)
{
  g_autoptr (KassaRecord) owner =
      kassa_record_load (db, KASSA_RECORD_PERSON, KASSA_GET (account->fields, account, owner));
  const char *member = owner ? KASSA_GET (owner->fields, person, member) : NULL;

  return !member
         || !kassa_db_get_int (
             db,
             "SELECT 1 FROM records, book WHERE key = ?1 AND type = 'member' AND NOT deleted AND user <> ?2",
             DB_KEY (member), DB_TEXT (member))
         || kassa_fail (error, KASSA_ERROR_INVALID,
                        _ ("The account belongs to %s, who alone can make it private"),
                        KASSA_GET (owner->fields, person, name));
}

static gboolean
request_scope_for_all (KassaTransaction *transaction, KassaRecordType type, GStrv ids, KassaScope scope,
                       GError **error)
{
  for (; *ids; ids++)
    if (!kassa_scope_request (transaction, type, *ids, scope, error))
      return FALSE;
  return TRUE;
}

static gboolean
move_account (KassaTransaction *transaction, const KassaRecord *account, KassaScope scope, GError **error)
{
  KassaDb *db = transaction->db;
  g_autoptr (GArray) members = kassa_aliases_list_members (db, account->id.text);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  for (guint i = 0; i < members->len; i++)
    g_strv_builder_add (builder, g_array_index (members, KassaId, i).text);

  g_auto (GStrv) ids = g_strv_builder_end (builder);
  if (scope == KASSA_SCOPE_HOUSEHOLD)
    return kassa_published_expenses_check_account (db, account->id.text, error)
           && request_scope_for_all (transaction, KASSA_RECORD_ACCOUNT, ids, scope, error)
           && move_dependents (transaction, error);

  g_auto (GStrv) rules = kassa_rules_list_personal (db, (const char *const *) ids);
  return check_not_owned_by_other (db, account, error)
         && request_scope_for_all (transaction, KASSA_RECORD_ACCOUNT, ids, scope, error)
         && request_scope_for_all (transaction, KASSA_RECORD_RULE, rules, scope, error)
         && move_dependents (transaction, error) && kassa_names_make_unshared_private (transaction, error);
}

gboolean
kassa_account_change_scope (KassaTransaction *transaction, const char *id, KassaScope scope, GError **error)
{
  KassaDb *db = transaction->db;
  g_autoptr (KassaRecord) account =
      kassa_record_require (db, KASSA_RECORD_ACCOUNT, kassa_aliases_resolve (db, id).text, error);

  if (!account || kassa_record_get_scope (account) == scope)
    return account != NULL;
  if (kassa_sync_state_is_incomplete (db))
    return kassa_fail (error, KASSA_ERROR_INCOMPLETE, _ ("The book has not been downloaded yet"));

  KassaUndoStep *undo = g_steal_pointer (&transaction->undo);
  g_autoptr (GPtrArray) settlements = kassa_settlements_load (db);
  gboolean is_moved = move_account (transaction, account, scope, error)
                      && kassa_settlements_preserve (transaction, settlements, error);
  transaction->undo = undo;
  return is_moved;
}

gboolean
kassa_account_save_with_scope (KassaTransaction *transaction, KassaAccountDraft *draft, GError **error)
{
  /* The owner comes first, because transfers are published under that name. */
  return kassa_account_save (transaction, draft, error)
         && kassa_account_change_scope (transaction, draft->id.text, draft->scope, error);
}

gboolean
kassa_record_share (KassaTransaction *transaction, KassaRecordType type, const char *id, GError **error)
{
  return kassa_scope_request (transaction, type, id, KASSA_SCOPE_HOUSEHOLD, error)
         && (kassa_scope_find (transaction->db, id) == KASSA_SCOPE_HOUSEHOLD
             || kassa_fail (
                 error, KASSA_ERROR_INVALID,
                 _ ("Something that the household sees cannot refer to a private account or booking")));
}

void
kassa_private_records_erase (KassaTransaction *transaction)
{
  KassaDb *db = transaction->db;

  kassa_sync_state_forget_scope (transaction, KASSA_SCOPE_PRIVATE);
  kassa_db_run_script (db, "DELETE FROM history WHERE record IN (SELECT key FROM records WHERE scope = 1)"
                           "  OR change ->> '$.private' OR change ->> '$.new.private';"
                           "UPDATE sent_items SET seen = '{}' WHERE seen ->> '$.private';"
                           "UPDATE queue_items SET seen = '{}' WHERE seen ->> '$.private';"
                           "DELETE FROM book_keys WHERE server_book <> (SELECT id FROM book);"
                           "DELETE FROM retractions; DELETE FROM records WHERE scope = 1;"
                           "DELETE FROM withheld_deletes WHERE record NOT IN (SELECT row FROM records)");
  kassa_transaction_reindex (transaction);
  kassa_blob_store_erase_unused (db);
}
