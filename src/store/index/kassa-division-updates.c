#include "store/index/kassa-division-updates.h"

#include "store/balances/kassa-opening.h"
#include "store/book/kassa-feature.h"
#include "store/book/kassa-sync-state.h"
#include "store/index/kassa-posting-index.h"

static void
update_division (KassaTransaction *transaction, const KassaDivision *division)
{
  g_autoptr (KassaRecord) record =
      kassa_record_load_stored_by_key (transaction->db, KASSA_RECORD_BOOKING, division->booking);

  if (record)
    kassa_posting_index_update (transaction, record->id.text, record->fields, record->deleted, -1);
  kassa_divisions_store (transaction, division);
  if (record)
    kassa_posting_index_update (transaction, record->id.text, record->fields, record->deleted, 1);
  transaction->topics |= KASSA_TOPIC_RECORDS (KASSA_RECORD_BOOKING);
}

gboolean
kassa_divisions_replace (KassaTransaction *transaction, KassaDivisionKind kind, GArray *divisions)
{
  g_autoptr (GArray) stored = kassa_divisions_load (transaction->db, kind);
  g_autoptr (GHashTable) obsolete = g_hash_table_new (g_int64_hash, g_int64_equal);
  gboolean has_changed = FALSE;

  for (guint i = 0; i < stored->len; i++)
    g_hash_table_add (obsolete, &g_array_index (stored, KassaDivision, i));
  for (guint i = 0; i < divisions->len; i++)
    {
      const KassaDivision *division = &g_array_index (divisions, KassaDivision, i);
      const KassaDivision *old = g_hash_table_lookup (obsolete, &division->booking);

      g_hash_table_remove (obsolete, &division->booking);
      if (old ? old->amount == division->amount && g_str_equal (old->category.text, division->category.text)
              : division->amount == 0)
        continue;
      update_division (transaction, division);
      has_changed = TRUE;
    }
  for (guint i = 0; i < stored->len; i++)
    if (g_hash_table_contains (obsolete, &g_array_index (stored, KassaDivision, i)))
      update_division (transaction,
                       &(KassaDivision){ g_array_index (stored, KassaDivision, i).booking, kind });
  return has_changed || g_hash_table_size (obsolete) > 0;
}

static GArray *
list_interest_divisions (KassaDb *db)
{
  GArray *divisions = g_array_new (FALSE, FALSE, sizeof (KassaDivision));
  g_autoptr (KassaQuery) payments = kassa_db_query (
      db, "SELECT booking, interest, category FROM loan_payments WHERE interest AND category NOTNULL"
          " AND account IN (SELECT account FROM openings)");

  while (kassa_query_next (payments))
    {
      KassaDivision division = { kassa_query_int (payments, 0), KASSA_DIVISION_INTEREST,
                                 kassa_query_int (payments, 1),
                                 kassa_id_from_string (kassa_query_text (payments, 2)) };

      g_array_append_val (divisions, division);
    }
  return divisions;
}

static void
divide_loan_payments (KassaTransaction *transaction)
{
  if (kassa_sync_state_get_stage (transaction->db) == KASSA_STAGE_DOWNLOADING)
    return;

  g_autoptr (GArray) divisions = list_interest_divisions (transaction->db);
  /* Reindexing invalidates opening balances, though it changes none. */
  if (kassa_divisions_replace (transaction, KASSA_DIVISION_INTEREST, divisions))
    kassa_openings_refresh (transaction->db);
}

const KassaFeature kassa_divisions_feature = { .clear_sql = "DELETE FROM divisions",
                                               .before_commit = divide_loan_payments };
