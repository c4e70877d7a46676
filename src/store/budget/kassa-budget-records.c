#include "store/budget/kassa-budget-records.h"

#include "model/kassa-period.h"
#include "store/book/kassa-read-cache.h"
#include "store/book/kassa-settings.h"

#define SQL_SELECT_AMOUNTS                                                                                   \
  "SELECT id, fields ->> 'period', fields ->> 'amount', fields ->> '$.length.every',"                        \
  " fields ->> '$.length.unit', kassa_key (fields ->> 'category') FROM records"                              \
  " WHERE type = 'budget' AND scope = ? AND NOT deleted AND fields ->> 'amount' IS NOT NULL"

KassaScope
kassa_budget_get_scope (KassaDb *db)
{
  return kassa_view_get_scope (kassa_view_get (db));
}

KassaRecord *
kassa_budget_load_base_settings (KassaDb *db)
{
  return kassa_budget_get_scope (db) == KASSA_SCOPE_HOUSEHOLD ? kassa_settings_load (db) : NULL;
}

KassaId
kassa_budget_derive_id (KassaDb *db, KassaRecordType type, const char *subject, KassaDate date,
                        const char *qualifier)
{
  KassaId id = kassa_id_derive (kassa_record_type_get_name (type), subject ? subject : "",
                                date ? kassa_date_to_iso (date).text : "", qualifier, NULL);

  return kassa_budget_get_scope (db) == KASSA_SCOPE_PRIVATE ? kassa_id_derive ("private", id.text, NULL) : id;
}

int
kassa_budget_get_base_payday (KassaDb *db)
{
  g_autoptr (KassaRecord) settings = kassa_budget_load_base_settings (db);
  gint64 payday = settings ? KASSA_GET (settings->fields, book, payday) : 1;

  return (int) CLAMP (payday, 1, 31);
}

KassaPeriodLength
kassa_budget_parse_length (gint64 every, const char *unit)
{
  KassaPeriodLength length = { (int) CLAMP (every, 0, G_MAXINT),
                               MAX (kassa_text_find (kassa_unit_names, unit), 0) };

  return kassa_period_length_is_valid (length) ? length : KASSA_MONTHLY;
}

void
kassa_budget_set_period_fields (KassaDb *db, JsonObject *fields, KassaBudgetPeriod period)
{
  KassaMonth month = kassa_date_get_month (period.first_day);

  if (kassa_period_length_equal (period.length, KASSA_MONTHLY)
      && period.first_day == kassa_period_first_day (month, kassa_budget_get_base_payday (db)))
    {
      KASSA_SET (fields, budget, period, kassa_month_first_day (month));
      return;
    }

  JsonObject *length = json_object_new ();
  KASSA_SET (length, period_length, every, period.length.every);
  KASSA_SET (length, period_length, unit, kassa_unit_names[period.length.unit]);
  KASSA_SET (fields, budget, period, period.first_day);
  KASSA_SET (fields, budget, length, length);
}

KassaDate
kassa_budget_parse_period_fields (const char *period, const char *unit, int base_payday)
{
  KassaDate date = MAX (period ? kassa_date_parse_iso (period, NULL) : 0, KASSA_DATE_MIN);

  return unit ? date : kassa_period_first_day (kassa_date_get_month (date), base_payday);
}

static KassaBudgetAmount
read_amount (KassaQuery *query, int base_payday)
{
  const char *unit = kassa_query_text (query, 4);
  KassaBudgetAmount amount = {
    .date = kassa_budget_parse_period_fields (kassa_query_text (query, 1), unit, base_payday),
    .amount = kassa_query_int (query, 2),
    .weight = kassa_period_length_get_weight (kassa_budget_parse_length (kassa_query_int (query, 3), unit)),
  };

  g_strlcpy (amount.id.text, kassa_query_text (query, 0), sizeof amount.id.text);
  return amount;
}

/* The ID breaks ties, so that all devices agree. */
static int
compare_amounts (gconstpointer a, gconstpointer b)
{
  const KassaBudgetAmount *first = a, *second = b;

  return first->date != second->date ? first->date - second->date : strcmp (first->id.text, second->id.text);
}

static gpointer
load_all_amounts (KassaDb *db, int cache_key)
{
  GHashTable *by_category =
      g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, (GDestroyNotify) g_array_unref);
  int base_payday = kassa_budget_get_base_payday (db);
  g_autoptr (KassaQuery) query =
      kassa_db_query (db, SQL_SELECT_AMOUNTS, DB_INT (kassa_budget_get_scope (db)));
  GHashTableIter iter;

  while (kassa_query_next (query))
    {
      KassaKey category = kassa_query_int (query, 5);
      KassaBudgetAmount amount = read_amount (query, base_payday);
      GArray *amounts = g_hash_table_lookup (by_category, &category);

      if (!amounts)
        {
          amounts = g_array_new (FALSE, FALSE, sizeof amount);
          g_hash_table_insert (by_category, g_memdup2 (&category, sizeof category), amounts);
        }
      g_array_append_val (amounts, amount);
    }
  g_hash_table_iter_init (&iter, by_category);
  for (gpointer amounts; g_hash_table_iter_next (&iter, NULL, &amounts);)
    g_array_sort (amounts, compare_amounts);
  return by_category;
}

GHashTable *
kassa_budget_amounts_load_all (KassaDb *db)
{
  static const KassaReadCacheType cache_type = {
    KASSA_TOPIC_OUTBOX | KASSA_TOPIC_HISTORY | KASSA_TOPIC_RECORDS (KASSA_RECORD_BOOKING)
        | KASSA_TOPIC_RECORDS (KASSA_RECORD_PAYEE),
    load_all_amounts,
    (GDestroyNotify) g_hash_table_unref,
  };
  KASSA_HOLD_SNAPSHOT (db);

  return g_hash_table_ref (kassa_read_cache_get_value (kassa_read_cache_open (db, &cache_type), 0));
}

GArray *
kassa_budget_amounts_load (KassaDb *db, const char *category, KassaDate from, KassaDate to)
{
  GArray *amounts = g_array_new (FALSE, FALSE, sizeof (KassaBudgetAmount));
  int base_payday = kassa_budget_get_base_payday (db);
  g_autoptr (KassaQuery) query = kassa_db_query (
      db, SQL_SELECT_AMOUNTS " AND fields ->> 'category' = ? AND fields ->> 'period' BETWEEN ? AND ?",
      DB_INT (kassa_budget_get_scope (db)), DB_TEXT (category),
      DB_TEXT (kassa_date_to_iso (kassa_month_first_day (kassa_date_get_month (from))).text),
      DB_TEXT (kassa_date_to_iso (to).text));

  while (kassa_query_next (query))
    {
      KassaBudgetAmount amount = read_amount (query, base_payday);

      if (amount.date >= from && amount.date <= to)
        g_array_append_val (amounts, amount);
    }
  g_array_sort (amounts, compare_amounts);
  return amounts;
}

KassaAmount
kassa_budget_amount_get_for_period (const KassaBudgetAmount *self, KassaBudgetPeriod period)
{
  gboolean is_prorated = period.prorated && self->date < period.first_day;

  return kassa_amount_scale_by_weight (self->amount, self->weight,
                                       is_prorated ? kassa_budget_period_get_weight (period)
                                                   : kassa_period_length_get_weight (period.length));
}

KassaDate
kassa_budget_get_first_entry_date (KassaDb *db, const char *category)
{
  int base_payday = kassa_budget_get_base_payday (db);
  KassaDate first = 0;
  g_autoptr (KassaQuery) query = kassa_db_query (
      db,
      "WITH members AS MATERIALIZED (SELECT ?1 UNION SELECT key FROM aliases WHERE root = ?1)"
      " SELECT min (fields ->> 'period'), fields ->> '$.length.unit' AS unit FROM records"
      " WHERE type IN ('budget', 'budget_move') AND scope = ?2 AND NOT deleted AND fields ->> 'amount' IS NOT NULL"
      " AND (?1 = 0 OR kassa_key (coalesce (fields ->> 'category', fields ->> 'from')) IN members"
      "  OR kassa_key (fields ->> 'to') IN members) GROUP BY unit",
      DB_KEY (category), DB_INT (kassa_budget_get_scope (db)));

  while (kassa_query_next (query))
    {
      KassaDate date = kassa_budget_parse_period_fields (kassa_query_text (query, 0),
                                                         kassa_query_text (query, 1), base_payday);

      first = first ? MIN (first, date) : date;
    }
  return first;
}
