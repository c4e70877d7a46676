/* Keeps the tables `names` and `aliases`, and reindexes the bookings that a merge affects. */

#include "model/kassa-keywords.h"
#include "model/kassa-text.h"
#include "store/balances/kassa-balance-index.h"
#include "store/book/kassa-aliases.h"
#include "store/book/kassa-feature.h"
#include "store/index/kassa-posting-index.h"
#include "store/matching/kassa-match-index.h"

/* Whether bookings have been summed by other facts about their account than `fields` has. */
static gboolean
outdates_sums (KassaDb *db, const KassaRecord *record, JsonObject *fields)
{
  return record->type == KASSA_RECORD_ACCOUNT
         && kassa_db_get_int (
             db,
             "SELECT 1 FROM account_months WHERE account = ?1 AND count > 0 AND NOT EXISTS"
             " (SELECT 1 FROM names WHERE key = ?1 AND currency IS upper (?2) AND off_budget = ?3)",
             DB_KEY (record->id.text), DB_TEXT (KASSA_GET (fields, account, currency)),
             DB_INT (KASSA_GET (fields, account, off_budget)));
}

static KassaKey
get_merge_target (JsonObject *fields, gboolean deleted)
{
  const char *target = KASSA_GET (fields, account, alias_of);

  return kassa_id_get_key (!target && deleted ? KASSA_GET (fields, account, merged_into) : target);
}

static void
index_name (KassaDb *db, const KassaRecord *record, JsonObject *fields, gboolean deleted)
{
  gboolean sums_are_outdated = outdates_sums (db, record, fields);
  const char *name = KASSA_GET (fields, account, name);
  g_autofree char *folded = kassa_text_fold (name);
  g_autofree char *search = kassa_text_fold_for_search (name);
  const char *icon = KASSA_GET (fields, category, icon), *color = KASSA_GET (fields, category, color);

  if (record->type == KASSA_RECORD_CATEGORY)
    {
      icon = icon ? icon : kassa_keywords_get_default_icon (name);
      color = color ? color : kassa_keywords_get_default_color (name);
    }
  kassa_db_run (
      db,
      "REPLACE INTO names VALUES (?1, ?2, ?3, ?4 OR ?1 IN (SELECT key FROM aliases), ?5, ?6, ?7, upper (?8), ?9, ?10,"
      " ?11, ?12, ?13, coalesce ((SELECT root FROM aliases WHERE key = ?14), ?14), ?4, ?15, ?16)",
      DB_KEY (record->id.text), DB_TEXT (kassa_record_type_get_name (record->type)),
      DB_TEXT (record->id.text), DB_INT (deleted), DB_TEXT (name), DB_TEXT (folded), DB_TEXT (search),
      DB_TEXT (KASSA_GET (fields, account, currency)), DB_TEXT (icon), DB_TEXT (color),
      DB_INT (KASSA_GET (fields, account, archived)), DB_INT (KASSA_GET (fields, category, income)),
      DB_INT (KASSA_GET (fields, account, off_budget)), DB_KEY (KASSA_GET (fields, account, owner)),
      DB_INT (get_merge_target (fields, deleted)), DB_INT (kassa_scope_from_fields (fields)));
  if (sums_are_outdated)
    kassa_index_sum_categories (db);
}

/* The keys of the bookings that are indexed under the old root of any of the changes. */
static GArray *
list_affected_bookings (KassaDb *db, GArray *changes)
{
  kassa_db_run (db, "CREATE TEMP TABLE IF NOT EXISTS old_roots (key INTEGER PRIMARY KEY, bytes BLOB)");
  kassa_db_run (db, "DELETE FROM old_roots");
  for (guint i = 0; i < changes->len; i++)
    {
      KassaKey root = g_array_index (changes, KassaAliasChange, i).old_root, bytes = GINT64_TO_LE (root);

      kassa_db_run (db, "REPLACE INTO old_roots VALUES (?, ?)", DB_INT (root),
                    DB_BLOB (&bytes, sizeof bytes));
    }
  return kassa_query_finish_ints (kassa_db_query (
      db,
      "WITH roots AS MATERIALIZED (SELECT key FROM old_roots)"
      " SELECT booking FROM postings WHERE account IN roots OR other_scope IN roots OR payee IN roots OR category IN roots"
      "  OR (coalesce (tags, mentions) IS NOT NULL AND EXISTS"
      "    (SELECT 1 FROM old_roots WHERE instr (tags, bytes) OR instr (mentions, bytes)))"
      " UNION SELECT booking FROM transfers WHERE account = to_account"));
}

static void
reindex_bookings (KassaTransaction *transaction, GArray *keys, int sign)
{
  for (guint i = 0; i < keys->len; i++)
    {
      g_autoptr (KassaRecord) record = kassa_record_load_stored_by_key (transaction->db, KASSA_RECORD_BOOKING,
                                                                        g_array_index (keys, KassaKey, i));

      if (record)
        kassa_posting_index_update (transaction, record->id.text, record->fields, record->deleted, sign);
    }
}

static void
update_aliases (KassaTransaction *transaction, KassaRecordType type)
{
  KassaDb *db = transaction->db;
  g_autoptr (GArray) changes = kassa_aliases_list_changes (db);

  if (changes->len == 0)
    return;

  g_autoptr (GArray) bookings = list_affected_bookings (db, changes);
  reindex_bookings (transaction, bookings, -1);
  for (guint i = 0; i < changes->len; i++)
    kassa_aliases_apply_change (db, &g_array_index (changes, KassaAliasChange, i));
  transaction->has_aliases = kassa_aliases_exist (db);
  reindex_bookings (transaction, bookings, 1);

  if (type == KASSA_RECORD_PERSON)
    kassa_db_run (
        db, "UPDATE names SET owner = (SELECT coalesce (root, kassa_key (fields ->> 'owner')) FROM records r"
            "  LEFT JOIN aliases a ON a.key = kassa_key (fields ->> 'owner') WHERE r.key = names.key)"
            " WHERE type = 'account' AND owner AND key IN (SELECT key FROM records)");
  if (type == KASSA_RECORD_ACCOUNT)
    kassa_match_index_note_account_merge (transaction, bookings);
  kassa_balance_index_invalidate_all (db);
  /* Whatever refers to a merged record now reads differently. */
  transaction->topics |= ~(KASSA_TOPIC_OUTBOX | KASSA_TOPIC_SHARING);
}

static void
index_named_record (KassaTransaction *transaction, const KassaRecord *record, JsonObject *fields,
                    gboolean deleted)
{
  KassaDb *db = transaction->db;
  gboolean is_merged =
      get_merge_target (fields, deleted) || get_merge_target (record->fields, record->deleted);

  index_name (db, record, fields, deleted);
  if (is_merged
      || kassa_db_get_int (db, "SELECT 1 FROM names WHERE merge_target = ? AND merge_target <> 0",
                           DB_KEY (record->id.text)))
    update_aliases (transaction, record->type);
}

static void
index_record (KassaTransaction *transaction, const KassaRecord *record, JsonObject *fields, gboolean deleted)
{
  if (kassa_record_type_has_flag (record->type, KASSA_RECORD_NAMED))
    index_named_record (transaction, record, fields, deleted);
}

const KassaFeature kassa_name_index_feature = { index_record, "DELETE FROM names; DELETE FROM aliases" };
