#include "store/matching/kassa-match-records.h"

#include "store/matching/kassa-matches.h"

/* Two people who record one repayment can remember its day this differently. */
#define REPAYMENT_DAYS 7

static gboolean
fields_equal (JsonObject *a, JsonObject *b, const char *name)
{
  return kassa_json_equal (kassa_json_get (a, name), kassa_json_get (b, name));
}

static gboolean
are_one_repayment (JsonObject *a, JsonObject *b)
{
  return fields_equal (a, b, "from") && fields_equal (a, b, "to") && fields_equal (a, b, "currency")
         && ABS (kassa_date_days_between (KASSA_GET (a, settlement, date), KASSA_GET (b, settlement, date)))
                <= (fields_equal (a, b, "amount") ? REPAYMENT_DAYS : 1);
}

/* Both may have covered one overspending, each from another category. */
static gboolean
are_one_move (JsonObject *a, JsonObject *b)
{
  return fields_equal (a, b, "period") && fields_equal (a, b, "to") && fields_equal (a, b, "amount")
         && (KASSA_GET_NODE (a, settlement, to) || fields_equal (a, b, "from"));
}

static gboolean
are_one_schedule (JsonObject *a, JsonObject *b)
{
  JsonObject *first = KASSA_GET (a, schedule, money), *second = KASSA_GET (b, schedule, money);
  gboolean has_payees = KASSA_GET_NODE (a, schedule, payee) && KASSA_GET_NODE (b, schedule, payee);

  return fields_equal (first, second, "account") && fields_equal (first, second, "to_account")
         && fields_equal (KASSA_GET (a, schedule, rule), KASSA_GET (b, schedule, rule), "unit")
         && ((has_payees && fields_equal (a, b, "payee"))
             || (fields_equal (first, second, "amount") && (!has_payees || fields_equal (a, b, "rule"))));
}

static GPtrArray *
load_queued (KassaDb *db, KassaRecordType type, KassaOrigin origin)
{
  GPtrArray *records = g_ptr_array_new_with_free_func ((GDestroyNotify) kassa_record_free);
  g_autoptr (KassaQuery) keys =
      kassa_db_query (db, "SELECT key FROM match_queue WHERE day = 0 AND origin = ?", DB_INT (origin));

  while (kassa_query_next (keys))
    {
      g_autoptr (KassaRecord) record = kassa_record_load_by_key (db, type, kassa_query_int (keys, 0));

      if (record && !record->deleted)
        g_ptr_array_add (records, g_steal_pointer (&record));
    }
  return records;
}

static void
match_type (KassaTransaction *transaction, KassaRecordType type,
            gboolean (*is_duplicate) (JsonObject *a, JsonObject *b))
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (GPtrArray) own = load_queued (db, type, KASSA_ORIGIN_OWN);
  g_autoptr (GPtrArray) pulled = load_queued (db, type, KASSA_ORIGIN_PULLED);

  for (guint i = 0; i < own->len; i++)
    for (guint j = 0; j < pulled->len; j++)
      {
        const KassaRecord *mine = own->pdata[i], *theirs = pulled->pdata[j];

        if (!is_duplicate (mine->fields, theirs->fields))
          continue;
        kassa_matches_ask (transaction, &(KassaMatchKey){ type, theirs->id.text, mine->id.text }, NULL);
        g_ptr_array_remove_index (pulled, j);
        break;
      }
}

void
kassa_match_records_run (KassaTransaction *transaction)
{
  match_type (transaction, KASSA_RECORD_SETTLEMENT, are_one_repayment);
  match_type (transaction, KASSA_RECORD_BUDGET_MOVE, are_one_move);
  match_type (transaction, KASSA_RECORD_SCHEDULE, are_one_schedule);
}
