#include "store/book/kassa-names.h"

#include "model/kassa-error.h"
#include "model/kassa-text.h"
#include "store/book/kassa-aliases.h"
#include "store/book/kassa-query-list.h"
#include "store/book/kassa-settings.h"

#include <glib/gi18n.h>

static KassaId
find_folded (KassaDb *db, KassaRecordType type, const char *folded)
{
  g_autoptr (KassaQuery) query =
      kassa_db_query (db, "SELECT min (id) FROM names WHERE type = ? AND folded = ? AND NOT deleted",
                      DB_TEXT (kassa_record_type_get_name (type)), DB_TEXT (folded));

  return kassa_id_from_string (kassa_query_next (query) ? kassa_query_text (query, 0) : NULL);
}

KassaId
kassa_names_find (KassaDb *db, KassaRecordType type, const char *name)
{
  g_autofree char *folded = kassa_text_fold (name);

  return find_folded (db, type, folded);
}

const KassaCurrency *
kassa_names_get_currency (KassaDb *db, KassaKey account)
{
  g_autofree char *code =
      kassa_db_dup_text (db, "SELECT currency FROM names WHERE key = ?", DB_INT (account));
  const KassaCurrency *currency = kassa_currency_lookup (code, NULL);

  return currency ? currency : kassa_settings_get_currency (db);
}

const KassaCurrency *
kassa_names_get_booking_currency (KassaDb *db, const KassaBooking *booking)
{
  const KassaCurrency *currency = kassa_currency_lookup (booking->currency, NULL);

  return currency ? currency : kassa_names_get_currency (db, kassa_id_get_key (booking->sides[0].account));
}

gboolean
kassa_names_require (KassaDb *db, KassaRecordType type, const char *name, KassaId *id, GError **error)
{
  KassaId named = kassa_names_find (db, type, name);
  KassaId root = kassa_aliases_resolve (db, name);
  g_autoptr (KassaRecord) record = kassa_record_require (db, type,
                                                         named.text[0]  ? named.text
                                                         : root.text[0] ? root.text
                                                                        : name,
                                                         error);

  if (record)
    *id = record->id;
  return record != NULL;
}

char *
kassa_names_dup (KassaDb *db, const char *id)
{
  if (g_strcmp0 (id, KASSA_HOUSEHOLD_ID) == 0)
    return g_strdup (_ ("Household"));
  return kassa_db_dup_text (db, "SELECT name FROM names WHERE key = ?", DB_KEY (id));
}

GStrv
kassa_names_complete (KassaDb *db, KassaRecordType type, const char *text, int limit)
{
  g_autofree char *search = kassa_text_fold_for_search (text);
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  g_autoptr (KassaQuery) query = kassa_db_query (
      db,
      "SELECT name FROM names WHERE type = ?1 AND NOT deleted AND NOT archived AND instr (search, ?2)"
      " ORDER BY search = ?2 DESC, instr (search, ?2) = 1 DESC,"
      " (SELECT sum (count) FROM payee_habits WHERE payee = key) DESC, folded LIMIT ?3",
      DB_TEXT (kassa_record_type_get_name (type)), DB_TEXT (search), DB_INT (limit));

  while (kassa_query_next (query))
    g_strv_builder_add (names, kassa_query_text (query, 0));
  return g_strv_builder_end (names);
}

static KassaId
find_merged_folded (KassaDb *db, KassaRecordType type, const char *folded)
{
  g_autoptr (KassaQuery) query = kassa_db_query (
      db,
      "SELECT min (r.id) FROM names n CROSS JOIN aliases a USING (key)"
      " CROSS JOIN names r ON r.key = a.root WHERE n.type = ? AND n.folded = ? AND NOT r.deleted",
      DB_TEXT (kassa_record_type_get_name (type)), DB_TEXT (folded));

  return kassa_id_from_string (kassa_query_next (query) ? kassa_query_text (query, 0) : NULL);
}

KassaId
kassa_names_find_merged (KassaDb *db, KassaRecordType type, const char *name)
{
  g_autofree char *folded = kassa_text_fold (name);

  return find_merged_folded (db, type, folded);
}

gboolean
kassa_names_restore (KassaTransaction *transaction, KassaRecordType type, const char *id, GError **error)
{
  g_autoptr (JsonObject) unmerged = json_object_new ();

  KASSA_UNSET (unmerged, named, alias_of);
  return !kassa_db_get_int (kassa_transaction_get_db (transaction), "SELECT trashed FROM names WHERE key = ?",
                            DB_KEY (id))
         || (kassa_transaction_restore (transaction, type, id, error)
             && kassa_transaction_edit (transaction, type, id, unmerged, NULL, error));
}

gboolean
kassa_names_ensure (KassaTransaction *transaction, KassaRecordType type, const char *name, JsonObject *fields,
                    KassaId *id, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autofree char *folded = kassa_text_fold (name);

  *id = find_folded (db, type, folded);
  if (*folded == '\0' || id->text[0] != '\0')
    return TRUE;

  for (int counter = 0;; counter++)
    {
      g_autofree char *suffix = g_strdup_printf ("%d", counter);
      /* An account of the same name in another currency is another account. */
      *id = kassa_id_derive (kassa_record_type_get_name (type), folded, suffix,
                             KASSA_GET (fields, account, currency), NULL);

      g_autofree char *current_name =
          kassa_db_dup_text (db, "SELECT folded FROM names WHERE key = ?", DB_KEY (id->text));
      if (!current_name)
        break;
      if (!g_str_equal (current_name, folded))
        continue;

      /* A name that was merged away keeps leading to its root, as the next statement needs. */
      KassaId root = kassa_aliases_resolve (db, id->text);
      if (!kassa_db_get_int (db, "SELECT deleted FROM names WHERE key = ?", DB_KEY (root.text)))
        *id = root;
      return kassa_names_restore (transaction, type, id->text, error);
    }

  g_autoptr (JsonObject) all_fields = kassa_json_merge (fields, NULL);
  g_autofree char *trimmed = kassa_text_collapse_spaces (name);

  KASSA_SET (all_fields, named, name, trimmed);
  return kassa_transaction_create (transaction, type, id->text, all_fields, error);
}

gboolean
kassa_names_claim (KassaDb *db, KassaRecordType type, const char *id, const char *name, JsonObject *fields,
                   GError **error)
{
  g_autofree char *trimmed = kassa_text_collapse_spaces (name);
  g_autofree char *current = kassa_names_dup (db, id);
  KassaId bearer = kassa_names_find (db, type, trimmed);

  /* Two devices may have given one name twice, and that must not block other edits. */
  if (bearer.text[0] != '\0' && g_strcmp0 (bearer.text, id) != 0 && g_strcmp0 (current, trimmed) != 0)
    return kassa_fail (error, KASSA_ERROR_EXISTS, _ ("The name “%s” is already in use"), trimmed);
  KASSA_SET (fields, named, name, trimmed);
  return TRUE;
}

static void
named_free (gpointer data)
{
  g_free (((KassaNamed *) data)->name);
  g_free (data);
}

GPtrArray *
kassa_named_load (KassaDb *db, KassaRecordType type)
{
  GPtrArray *all = g_ptr_array_new_with_free_func (named_free);
  g_autoptr (KassaQuery) query = kassa_db_query (
      db, "SELECT id, name, archived FROM names WHERE type = ? AND NOT deleted ORDER BY archived, search, id",
      DB_TEXT (kassa_record_type_get_name (type)));

  while (kassa_query_next (query))
    {
      KassaNamed named = { kassa_id_from_string (kassa_query_text (query, 0)),
                           g_strdup (kassa_query_text (query, 1)), kassa_query_int (query, 2) };

      g_ptr_array_add (all, g_memdup2 (&named, sizeof named));
    }
  return all;
}

static GPtrArray *
load_type (KassaDb *db, gconstpointer type)
{
  return kassa_named_load (db, *(const KassaRecordType *) type);
}

GListModel *
kassa_named_list_new (KassaBook *book, KassaRecordType type)
{
  static const KassaListQuery query = { KASSA_TOPIC_NAMES, named_free, .load_with = load_type };

  return kassa_query_list_new_with (book, &query, &type, sizeof type);
}

KassaId
kassa_names_find_by_prefix (KassaDb *db, KassaRecordType type, const char *text)
{
  g_autofree char *folded = kassa_text_fold_for_search (text);
  g_autofree char *id = kassa_db_dup_text (
      db,
      "SELECT id FROM names WHERE type = ? AND NOT deleted AND search <> ''"
      " AND instr (replace (? || ' ', '-', ' '), replace (search || ' ', '-', ' ')) = 1 ORDER BY length (search) DESC",
      DB_TEXT (kassa_record_type_get_name (type)), DB_TEXT (folded));

  return kassa_id_from_string (id);
}
