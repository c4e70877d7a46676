#include "kassa-compare.h"

#include "store/balances/kassa-opening.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-transaction-private.h"
#include "store/index/kassa-posting-index.h"
#include "store/matching/kassa-matches.h"

/* Sums keep their row when they reach zero, `stamp` is local, and a habit's `last_day` never goes back. */
static const struct
{
  const char *table;
  const char *columns;
  const char *condition;
} indexes[] = {
  { "names", "*", "1" },
  { "attachments", "*", "1" },
  { "postings", "*", "1" },
  { "claims", "*", "1" },
  { "split_parts", "*", "1" },
  { "shares", "*", "1" },
  { "debts", "*", "amount" },
  { "transfers", "*", "1" },
  { "account_months", "account, month, views, count, amount", "count OR amount" },
  { "aliases", "*", "1" },
  { "account_days", "*", "amount" },
  { "observations", "*", "1" },
  { "periods", "*", "1" },
  { "held_amounts", "*", "1" },
  { "openings", "*", "account IN (SELECT key FROM names WHERE NOT deleted)" },
  { "discrepancies", "*", "account IN (SELECT key FROM names WHERE NOT deleted) ORDER BY 1, 2, 3, 4, 5, 6" },
  { "joins", "*", "1" },
  { "matches", "*", "1" },
  { "counterparts", "*", "1" },
  { "unknown_states", "*", "1" },
  { "inbox_lines", "*", "1" },
  { "inbox_groups", "*", "1" },
  { "corrections", "*", "1" },
  { "payee_pairs", "*", "1" },
  { "category_months", "*", "count OR amount" },
  { "payee_habits", "payee, category, account, income, count", "count" },
};

GHashTable *
kassa_load_records (KassaDb *db)
{
  GHashTable *records =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) kassa_record_free);
  g_autoptr (KassaQuery) rows = kassa_db_query (db, "SELECT row FROM records");

  while (kassa_query_next (rows))
    {
      KassaRecord *record = kassa_record_load_by_row (db, kassa_query_int (rows, 0));

      g_assert_true (g_hash_table_insert (records, record->id.text, record));
    }
  g_assert_true (kassa_db_check (db, NULL));
  return records;
}

/* What never reached the server, and what was deleted for good, stays only in the trash where it was. */
static gboolean
is_shared (const KassaRecord *record)
{
  return record
         && !(record->deleted
              && (!record->server_fields || kassa_record_type_has_flag (record->type, KASSA_RECORD_PURGED)));
}

static char *
describe_record (const KassaRecord *record)
{
  g_autofree char *fields = record ? kassa_json_print (record->fields) : NULL;

  return record ? g_strdup_printf ("%s %s, version %" G_GINT64_FORMAT ", %s%s: %s",
                                   kassa_record_type_get_name (record->type), record->id.text,
                                   record->version, kassa_status_to_string (record->status),
                                   record->deleted ? ", deleted" : "", fields)
                : g_strdup ("nothing");
}

static void
assert_contained (GHashTable *these, GHashTable *those)
{
  GHashTableIter iter;
  KassaRecord *mine;

  g_hash_table_iter_init (&iter, these);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &mine))
    {
      const KassaRecord *theirs = g_hash_table_lookup (those, mine->id.text);

      if (is_shared (mine)
          && !(is_shared (theirs) && mine->status == KASSA_STATUS_SYNCED && mine->version == theirs->version
               && mine->deleted == theirs->deleted && json_object_equal (mine->fields, theirs->fields)))
        g_error ("The books differ:\n%s\n%s", describe_record (mine), describe_record (theirs));
    }
}

void
kassa_assert_same_records (KassaBook *a, KassaBook *b)
{
  g_autoptr (GHashTable) first = kassa_load_records (kassa_book_get_db (a));
  g_autoptr (GHashTable) second = kassa_load_records (kassa_book_get_db (b));
  g_autofree char *queued =
      kassa_db_dup_text (kassa_book_get_db (b),
                         "SELECT group_concat (concat_ws (' ', seq, type, id, reason, changes), char (10))"
                         " FROM queue_items JOIN records ON row = record");

  g_assert_cmpstr (queued, ==, NULL);
  assert_contained (first, second);
  assert_contained (second, first);
}

static int
append_row (gpointer dump, int n_columns, char **values, char **names)
{
  for (int i = 0; i < n_columns; i++)
    g_string_append_printf (dump, "%s=%s%c", names[i], values[i] ? values[i] : "",
                            i + 1 < n_columns ? ' ' : '\n');
  return 0;
}

static char *
dump_indexes (KassaDb *db)
{
  GString *dump = g_string_new (NULL);

  /* A script writes the deferred sums. */
  kassa_db_run_script (db, "");
  for (guint i = 0; i < G_N_ELEMENTS (indexes); i++)
    {
      g_autofree char *sql = g_strdup_printf ("SELECT %s FROM %s WHERE %s", indexes[i].columns,
                                              indexes[i].table, indexes[i].condition);

      g_assert_cmpint (sqlite3_exec (kassa_db_get_handle (db), sql, append_row, dump, NULL), ==, SQLITE_OK);
    }
  return g_string_free_and_steal (dump);
}

static gboolean
compare_indexes (KassaTransaction *transaction, gpointer unused, GError **error)
{
  g_autofree char *kept = dump_indexes (transaction->db);

  kassa_transaction_reindex (transaction);
  kassa_matches_refresh (transaction->db);
  kassa_openings_refresh (transaction->db);

  g_autofree char *recomputed = dump_indexes (transaction->db);
  g_assert_true (kassa_db_check (transaction->db, NULL));
  g_assert_cmpstr (kept, ==, recomputed);
  kassa_transaction_discard (transaction);
  return TRUE;
}

void
kassa_assert_indexes (KassaBook *book)
{
  g_assert_true (kassa_book_write (book, NULL, compare_indexes, NULL, NULL));
}

void
kassa_trace_records (KassaBook *const *books, guint book_count)
{
  for (guint device = 0; device < book_count && g_getenv ("KASSA_TRACE"); device++)
    {
      g_autoptr (KassaQuery) query = kassa_db_query (
          kassa_book_get_db (books[device]),
          "SELECT concat_ws (' ', id, type, 'scope', scope, 'version', version, status, iif (deleted, 'deleted', NULL), fields)"
          " FROM records WHERE length (?1) > 1 AND instr (id || fields, ?1)",
          DB_TEXT (g_getenv ("KASSA_TRACE")));

      while (kassa_query_next (query))
        g_printerr ("  on %u: %s\n", device, kassa_query_text (query, 0));
    }
}
