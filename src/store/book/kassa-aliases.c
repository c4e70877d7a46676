#include "store/book/kassa-aliases.h"

#include "model/kassa-booking.h"
#include "model/kassa-json.h"

typedef struct
{
  KassaKey key, target;
  KassaKey old_root;
  gboolean trashed, target_trashed;
} Link;

gboolean
kassa_aliases_exist (KassaDb *db)
{
  return kassa_db_get_int (db, "SELECT 1 FROM aliases LIMIT 1");
}

KassaId
kassa_aliases_resolve (KassaDb *db, const char *id)
{
  g_autoptr (KassaQuery) query =
      kassa_db_query (db, "SELECT root_id FROM aliases WHERE key = ?", DB_KEY (id));

  return kassa_id_from_string (kassa_query_next (query) ? kassa_query_text (query, 0) : id);
}

KassaKey
kassa_aliases_resolve_key (KassaDb *db, KassaKey key)
{
  KassaKey root = kassa_db_get_int (db, "SELECT root FROM aliases WHERE key = ?", DB_INT (key));

  return root ? root : key;
}

GArray *
kassa_aliases_list_members (KassaDb *db, const char *root)
{
  GArray *members = g_array_new (FALSE, FALSE, sizeof (KassaId));
  KassaId id = kassa_id_from_string (root);
  g_autoptr (KassaQuery) query = kassa_db_query (
      db, "SELECT id FROM aliases CROSS JOIN names USING (key) WHERE root = ? ORDER BY id", DB_KEY (root));

  g_array_append_val (members, id);
  while (kassa_query_next (query))
    {
      id = kassa_id_from_string (kassa_query_text (query, 0));
      g_array_append_val (members, id);
    }
  return members;
}

static JsonObject *resolve_object (KassaDb *db, const KassaField *fields, JsonObject *object);

/* This and the next two return NULL where there is no alias. */
static JsonNode *
resolve_value (KassaDb *db, const KassaField *field, JsonNode *value)
{
  if (field->kind == KASSA_FIELD_OBJECT && JSON_NODE_HOLDS_OBJECT (value))
    {
      g_autoptr (JsonObject) object = resolve_object (db, field->members, json_node_get_object (value));

      return object ? json_node_init_object (json_node_alloc (), object) : NULL;
    }
  if (field->kind != KASSA_FIELD_REFERENCE || !kassa_json_holds (value, G_TYPE_STRING))
    return NULL;

  KassaId root = kassa_aliases_resolve (db, json_node_get_string (value));
  return g_str_equal (root.text, json_node_get_string (value))
             ? NULL
             : json_node_init_string (json_node_alloc (), root.text);
}

/* Adds `share` to that of the same person, if `shares` has one. */
static gboolean
add_to_share (JsonArray *shares, JsonObject *share)
{
  const char *person = KASSA_GET (share, share, person);

  for (guint i = 0; person && i < json_array_get_length (shares); i++)
    {
      JsonObject *other = kassa_json_array_get_object (shares, i);

      if (g_strcmp0 (KASSA_GET (other, weight, person), person) != 0)
        continue;

      JsonObject *sum = kassa_json_merge (other, NULL);
      KASSA_JSON_FOREACH (share, name, value)
        if (kassa_json_holds (value, G_TYPE_INT64))
          json_object_set_int_member (sum, name, kassa_json_get_int (sum, name) + json_node_get_int (value));
      json_node_take_object (json_array_get_element (shares, i), sum);
      return TRUE;
    }
  return FALSE;
}

static JsonNode *
resolve_list (KassaDb *db, const KassaField *field, JsonArray *list)
{
  g_autoptr (JsonArray) result = json_array_new ();
  gboolean changed = FALSE;

  for (guint i = 0; i < json_array_get_length (list); i++)
    {
      g_autoptr (JsonNode) element = resolve_value (db, field, json_array_get_element (list, i));

      changed |= element != NULL;
      if (!element)
        element = json_array_dup_element (list, i);
      if (field->kind == KASSA_FIELD_OBJECT
              ? !add_to_share (result, json_node_get_object (element))
              : !kassa_json_array_has_string (result, json_node_get_string (element)))
        json_array_add_element (result, g_steal_pointer (&element));
    }
  return changed ? json_node_init_array (json_node_alloc (), result) : NULL;
}

static JsonObject *
resolve_object (KassaDb *db, const KassaField *fields, JsonObject *object)
{
  JsonObject *result = NULL;

  for (const KassaField *field = fields; field->name; field++)
    {
      gboolean refers = field->kind == KASSA_FIELD_REFERENCE || field->kind == KASSA_FIELD_OBJECT;
      JsonNode *value = refers ? kassa_json_get (object, field->name) : NULL;
      JsonNode *resolved = !value ? NULL
                           : JSON_NODE_HOLDS_ARRAY (value)
                               ? resolve_list (db, field, json_node_get_array (value))
                               : resolve_value (db, field, value);

      if (resolved && !result)
        result = kassa_json_merge (object, NULL);
      if (resolved)
        json_object_set_member (result, field->name, resolved);
    }
  return result;
}

JsonObject *
kassa_aliases_resolve_fields (KassaDb *db, KassaRecordType type, JsonObject *fields)
{
  JsonObject *resolved = resolve_object (db, kassa_record_type_get_info (type)->fields, fields);

  return resolved ? resolved : json_object_ref (fields);
}

/* A side can change its index, as when income becomes a transfer. */
static void
keep_accounts (KassaDb *db, JsonObject *money, JsonObject *stored)
{
  const char *account;

  for (int i = 0; i < KASSA_MAX_SIDES && (account = kassa_money_get_side_account (money, i)); i++)
    for (int j = 0; j < KASSA_MAX_SIDES; j++)
      {
        const char *old = kassa_money_get_side_account (stored, (i + j) % KASSA_MAX_SIDES);

        if (old && g_str_equal (kassa_aliases_resolve (db, old).text, account))
          {
            kassa_money_set_side_account (money, i, old);
            break;
          }
      }
}

JsonObject *
kassa_aliases_keep_references (KassaDb *db, KassaRecordType type, JsonObject *values, JsonObject *stored)
{
  g_autoptr (JsonObject) resolved = resolve_object (db, kassa_record_type_get_info (type)->fields, stored);

  if (!resolved)
    return json_object_ref (values);

  JsonObject *result = json_object_new ();
  KASSA_JSON_FOREACH (values, name, value)
    if (kassa_json_equal (value, kassa_json_get (resolved, name)))
      kassa_json_set (result, name, kassa_json_get (stored, name));
    else if (g_str_equal (name, "money") && JSON_NODE_HOLDS_OBJECT (value))
      {
        JsonObject *money = kassa_json_merge (json_node_get_object (value), NULL);

        keep_accounts (db, money, KASSA_GET (stored, booking, money));
        json_object_set_object_member (result, name, money);
      }
    else
      kassa_json_set (result, name, value);
  return result;
}

/* The root of a cycle is its lowest key, preferring one outside the trash. A root in the trash takes no alias
 * that is outside it, because whoever deleted the root did not know of that merge. */
static KassaKey
find_root (GHashTable *links, const Link *start)
{
  const Link *link = start;
  KassaKey last_live = start->trashed ? 0 : start->key;

  for (guint steps = 0; steps < g_hash_table_size (links); steps++)
    {
      const Link *next = g_hash_table_lookup (links, &link->target);

      if (!next)
        return link->target_trashed && last_live ? last_live : link->target;
      link = next;
      last_live = link->trashed ? last_live : link->key;
    }

  const Link *root = link;
  for (const Link *other = link; (other = g_hash_table_lookup (links, &other->target)) != link;)
    if (other->trashed != root->trashed ? root->trashed : other->key < root->key)
      root = other;
  return root->trashed && last_live ? last_live : root->key;
}

GArray *
kassa_aliases_list_changes (KassaDb *db)
{
  GArray *changes = g_array_new (FALSE, FALSE, sizeof (KassaAliasChange));
  g_autoptr (GHashTable) links = g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, g_free);
  g_autoptr (KassaQuery) merged =
      kassa_db_query (db, "SELECT n.key, t.key, coalesce (root, n.key), n.trashed, t.trashed FROM names n"
                          " CROSS JOIN names t ON t.key = n.merge_target LEFT JOIN aliases a ON a.key = n.key"
                          " WHERE n.merge_target <> 0 AND t.type = n.type AND t.currency IS n.currency");
  g_autoptr (KassaQuery) existing = kassa_db_query (db, "SELECT key, root FROM aliases");
  GHashTableIter iter;

  while (kassa_query_next (merged))
    {
      Link *link = g_new (Link, 1);

      *link = (Link){ kassa_query_int (merged, 0), kassa_query_int (merged, 1), kassa_query_int (merged, 2),
                      kassa_query_int (merged, 3), kassa_query_int (merged, 4) };
      g_hash_table_insert (links, &link->key, link);
    }
  g_hash_table_iter_init (&iter, links);
  for (const Link *link; g_hash_table_iter_next (&iter, NULL, (gpointer *) &link);)
    {
      KassaAliasChange change = { link->key, link->old_root, find_root (links, link) };

      if (change.new_root != change.old_root)
        g_array_append_val (changes, change);
    }
  while (kassa_query_next (existing))
    {
      KassaKey key = kassa_query_int (existing, 0);
      KassaAliasChange change = { key, kassa_query_int (existing, 1), key };

      if (!g_hash_table_contains (links, &key))
        g_array_append_val (changes, change);
    }
  return changes;
}

void
kassa_aliases_apply_change (KassaDb *db, const KassaAliasChange *change)
{
  if (change->new_root == change->key)
    kassa_db_run (db, "DELETE FROM aliases WHERE key = ?", DB_INT (change->key));
  else
    kassa_db_run (db, "REPLACE INTO aliases SELECT ?, key, id FROM names WHERE key = ?", DB_INT (change->key),
                  DB_INT (change->new_root));
  kassa_db_run (db, "UPDATE names SET deleted = trashed OR ?2 WHERE key = ?1", DB_INT (change->key),
                DB_INT (change->new_root != change->key));
}
