#include "store/review/kassa-proposals.h"

#include "model/kassa-references.h"
#include "store/book/kassa-conflict-log.h"
#include "store/book/kassa-sync-state.h"
#include "store/book/kassa-transaction-private.h"
#include "store/review/kassa-proposal-requests.h"
#include "store/scopes/kassa-scope-rules.h"

#define IS_PROPOSAL "type = 'proposal' AND deleted = 0"
#define SELECT_PROPOSALS "SELECT row FROM records WHERE " IS_PROPOSAL " AND fields -> 'accepted' IS NULL"

gboolean
kassa_proposals_need_exchange (KassaDb *db)
{
  return kassa_sync_state_is_read_only (db) ? kassa_proposals_have_requests (db)
                                            : kassa_db_get_int (db, SELECT_PROPOSALS) != 0;
}

static void
proposal_free (KassaProposal *self)
{
  g_clear_pointer (&self->target, kassa_record_free);
  g_clear_pointer (&self->old_fields, json_object_unref);
  g_clear_pointer (&self->set, json_object_unref);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaProposal, proposal_free)

/* Whether the book lacks the effect of the entry that has last set the field `name` of a proposal. */
static gboolean
is_field_lost (KassaDb *db, JsonObject *fields, const char *name)
{
  const char *key =
      kassa_json_get_string (kassa_json_get_object (fields, KASSA_KEY (proposal, sources)), name);

  return key
         && !kassa_db_get_int (db,
                               "SELECT 1 FROM pulled_entries WHERE scope = 0 AND key = ?1 AND version"
                               " UNION ALL SELECT 1 FROM sent_items WHERE key = ?1 AND NOT creates"
                               " UNION ALL SELECT 1 FROM records r CROSS JOIN queue_items q ON record = row"
                               "  WHERE r.key = kassa_key (?2) AND q.key = ?1"
                               " UNION ALL SELECT 1 FROM records WHERE " IS_PROPOSAL
                               " AND fields ->> 'record' = ?2"
                               "  AND fields ->> 'accepted' AND instr (fields -> 'entries', ?1)",
                               DB_TEXT (key), DB_TEXT (KASSA_GET (fields, proposal, record)));
}

static gboolean
contains_value (JsonArray *values, JsonNode *value)
{
  for (guint i = 0; i < kassa_json_array_length (values); i++)
    if (kassa_json_equal (json_array_get_element (values, i), value))
      return TRUE;
  return FALSE;
}

/* Fills in the changes that still apply, and returns whether there are any. */
static gboolean
compute_change (KassaDb *db, JsonObject *fields, KassaRecordType type, KassaProposal *proposal)
{
  const char *id = KASSA_GET (fields, proposal, record);
  JsonObject *before = kassa_json_get_object (fields, KASSA_KEY (proposal, before));
  JsonObject *after = kassa_json_get_object (fields, KASSA_KEY (proposal, after));
  g_autoptr (KassaRecord) current = kassa_record_load_stored (db, type, id);
  gboolean is_absent = !current || (current->deleted && !current->server_fields);

  if (!after || (is_absent && !KASSA_GET (fields, proposal, creates))
      || (current && kassa_record_get_scope (current) == KASSA_SCOPE_PRIVATE)
      || (current && current->deleted && kassa_record_type_has_flag (type, KASSA_RECORD_PURGED)))
    return FALSE;

  proposal->old_fields = is_absent ? NULL : json_object_ref (current->fields);
  proposal->was_deleted = !is_absent && current->deleted;
  proposal->set = json_object_new ();
  KASSA_JSON_FOREACH (after, name, value)
    {
      JsonNode *old_value = kassa_json_get (proposal->old_fields, name);

      if (g_str_equal (name, KASSA_FIELD_PRIVATE) || kassa_json_equal (old_value, value)
          || !(is_absent || is_field_lost (db, fields, name)))
        continue;
      kassa_json_set (proposal->set, name, value);
      proposal->replaces_edit |=
          !is_absent && !contains_value (kassa_json_get_array (before, name), old_value);
    }

  proposal->target = kassa_record_new (type, id);
  proposal->target->fields = kassa_json_merge (proposal->old_fields, proposal->set);
  proposal->target->deleted = !is_absent && is_field_lost (db, fields, KASSA_FIELD_DELETED)
                                  ? KASSA_GET (fields, proposal, deletes)
                                  : proposal->was_deleted;
  return json_object_get_size (proposal->set) > 0 || proposal->target->deleted != proposal->was_deleted;
}

/* NULL for an obsolete proposal, and for one that this version cannot validate. `is_obsolete` may be NULL. */
static KassaProposal *
load_proposal (KassaDb *db, const KassaRecord *record, gboolean *is_obsolete)
{
  g_autoptr (KassaProposal) proposal = g_new0 (KassaProposal, 1);
  KassaRecordType type;

  if (!record || record->deleted
      || !kassa_record_type_from_name (KASSA_GET (record->fields, proposal, type), &type)
      || type == KASSA_RECORD_PROPOSAL || kassa_record_type_has_flag (type, KASSA_RECORD_SERVER_OWNED))
    return NULL;
  proposal->id = record->id;
  proposal->proposer = record->created_by;
  if (compute_change (db, record->fields, type, proposal))
    return kassa_record_type_validate (type, proposal->target->fields, NULL) ? g_steal_pointer (&proposal)
                                                                             : NULL;
  if (is_obsolete)
    *is_obsolete = TRUE;
  return NULL;
}

/* A proposal that reverts another viewer's has no effect until that one is accepted. */
static gboolean
has_open_proposal (KassaDb *db, const char *id)
{
  g_autoptr (GArray) rows = kassa_query_finish_ints (
      kassa_db_query (db, SELECT_PROPOSALS " AND fields ->> 'record' = ?", DB_TEXT (id)));

  for (guint i = 0; i < rows->len; i++)
    {
      g_autoptr (KassaRecord) record = kassa_record_load_by_row (db, g_array_index (rows, gint64, i));
      g_autoptr (KassaProposal) proposal = load_proposal (db, record, NULL);

      if (proposal)
        return TRUE;
    }
  return FALSE;
}

guint
kassa_proposals_delete_obsolete (KassaTransaction *transaction)
{
  g_autoptr (GArray) rows = kassa_query_finish_ints (kassa_db_query (transaction->db, SELECT_PROPOSALS));
  guint deleted_count = 0;

  for (guint i = 0; i < rows->len; i++)
    {
      gboolean is_obsolete = FALSE;
      g_autoptr (KassaRecord) record =
          kassa_record_load_by_row (transaction->db, g_array_index (rows, gint64, i));
      G_GNUC_UNUSED g_autoptr (KassaProposal) proposal =
          load_proposal (transaction->db, record, &is_obsolete);

      if (is_obsolete && !has_open_proposal (transaction->db, KASSA_GET (record->fields, proposal, record)))
        deleted_count += kassa_transaction_delete (transaction, KASSA_RECORD_PROPOSAL, record->id.text, NULL);
    }
  return deleted_count;
}

static int
compare_by_type (gconstpointer a, gconstpointer b)
{
  const KassaRecord *first = ((const KassaProposal *) a)->target,
                    *second = ((const KassaProposal *) b)->target;

  return first->type != second->type ? (int) first->type - (int) second->type
                                     : strcmp (first->id.text, second->id.text);
}

GPtrArray *
kassa_proposals_load (KassaDb *db, guint limit)
{
  g_autoptr (GArray) rows = kassa_query_finish_ints (kassa_db_query (db, SELECT_PROPOSALS));
  GPtrArray *proposals = g_ptr_array_new_with_free_func ((GDestroyNotify) proposal_free);

  for (guint i = 0; i < rows->len && proposals->len < limit; i++)
    {
      g_autoptr (KassaRecord) record = kassa_record_load_by_row (db, g_array_index (rows, gint64, i));
      KassaProposal *proposal = load_proposal (db, record, NULL);

      if (proposal)
        g_ptr_array_add (proposals, proposal);
    }
  g_ptr_array_sort_values (proposals, compare_by_type);
  return proposals;
}

static gboolean
write_target (KassaTransaction *transaction, const KassaProposal *proposal, GError **error)
{
  const KassaRecord *target = proposal->target;
  g_autoptr (KassaRecord) current = kassa_record_load_stored (transaction->db, target->type, target->id.text);

  /* The editor's view can make a new record private. */
  if (!current)
    return kassa_transaction_create (transaction, target->type, target->id.text, target->fields, error)
           && kassa_scope_request (transaction, target->type, target->id.text, KASSA_SCOPE_HOUSEHOLD, error);

  g_autoptr (JsonObject) set = kassa_json_diff (current->fields, target->fields);
  KassaChange change = { .set = set, .move = target->deleted ? KASSA_TRASH_DELETE : KASSA_TRASH_RESTORE };
  return kassa_transaction_apply (transaction, current, &change, error);
}

/* Makes the proposals of viewers who know fewer entries obsolete, also those that are still to arrive. */
static gboolean
store_accepted_keys (KassaTransaction *transaction, const KassaRecord *record, GError **error)
{
  g_autoptr (JsonObject) fields = json_object_new ();

  kassa_json_set (fields, KASSA_KEY (proposal, type), KASSA_GET_NODE (record->fields, proposal, type));
  kassa_json_set (fields, KASSA_KEY (proposal, record), KASSA_GET_NODE (record->fields, proposal, record));
  kassa_json_set (fields, KASSA_KEY (proposal, entries), KASSA_GET_NODE (record->fields, proposal, entries));
  KASSA_SET (fields, proposal, accepted, TRUE);
  return kassa_transaction_create (transaction, KASSA_RECORD_PROPOSAL, kassa_id_new ().text, fields, error);
}

typedef struct
{
  KassaTransaction *transaction;
  gboolean accepts_references;
  GError **error;
} Acceptance;

static gboolean accept_reference (const char *id, gpointer data);

static gboolean
accept_proposal (Acceptance *acceptance, const char *id)
{
  KassaTransaction *transaction = acceptance->transaction;
  g_autoptr (KassaRecord) record = kassa_record_load_stored (transaction->db, KASSA_RECORD_PROPOSAL, id);
  g_autoptr (KassaProposal) proposal = load_proposal (transaction->db, record, NULL);

  /* Deleting the proposal first ends a cycle of references. */
  return !proposal
         || (kassa_transaction_delete (transaction, KASSA_RECORD_PROPOSAL, id, acceptance->error)
             && (!acceptance->accepts_references
                 || kassa_references_foreach (proposal->target->type, proposal->target->fields,
                                              accept_reference, acceptance))
             && write_target (transaction, proposal, acceptance->error)
             && store_accepted_keys (transaction, record, acceptance->error));
}

static gboolean
accept_reference (const char *id, gpointer data)
{
  Acceptance *acceptance = data;
  g_autofree char *proposal_id = kassa_db_dup_text (
      acceptance->transaction->db,
      "SELECT id FROM records WHERE " IS_PROPOSAL " AND fields ->> 'record' = ?1 AND fields ->> 'creates'"
      " AND NOT EXISTS (SELECT 1 FROM records WHERE key = kassa_key (?1) AND NOT deleted)",
      DB_TEXT (id));

  return !proposal_id || accept_proposal (acceptance, proposal_id);
}

gboolean
kassa_proposal_accept (KassaTransaction *transaction, const char *id, GError **error)
{
  return accept_proposal (&(Acceptance){ transaction, TRUE, error }, id);
}

gboolean
kassa_proposals_accept_all (KassaTransaction *transaction, const char *id, GError **error)
{
  g_autoptr (KassaRecord) record = kassa_record_require (transaction->db, KASSA_RECORD_PROPOSAL, id, error);

  if (!record)
    return FALSE;

  g_autoptr (GPtrArray) proposals = kassa_proposals_load (transaction->db, G_MAXUINT);
  for (guint i = 0; i < proposals->len; i++)
    {
      const KassaProposal *proposal = proposals->pdata[i];

      if (g_str_equal (proposal->proposer.text, record->created_by.text)
          && (!proposal->replaces_edit || g_str_equal (proposal->id.text, id))
          && !accept_proposal (&(Acceptance){ transaction, FALSE, error }, proposal->id.text))
        return FALSE;
    }
  return TRUE;
}
