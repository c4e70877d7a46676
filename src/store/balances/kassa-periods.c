#include "store/balances/kassa-periods.h"

#include "store/balances/kassa-observations.h"

/* A period ends with its last line, so consecutive statements can be this far apart. */
#define MAX_GAP_DAYS 14
/* Review is counted after each write, which must not take longer with the account's age. */
#define MAX_CHECKED_DAYS 366

gboolean
kassa_period_add (KassaTransaction *transaction, const char *account, KassaDate first, KassaDate last,
                  GError **error)
{
  g_autofree char *identity = g_strdup_printf ("%d %d", first, last);
  g_autoptr (JsonObject) fields = kassa_json_new_strings (KASSA_KEY (period, account), account, NULL);

  KASSA_SET (fields, period, first_date, first);
  KASSA_SET (fields, period, date, last);
  return kassa_transaction_upsert (transaction, KASSA_RECORD_PERIOD,
                                   kassa_id_derive ("period", account, identity, NULL).text, fields, NULL,
                                   error);
}

static KassaUnconfirmedDays
find_unconfirmed (KassaDb *db, const char *account)
{
  g_autoptr (KassaQuery) periods =
      kassa_db_query (db,
                      "SELECT id, first, last FROM periods CROSS JOIN records USING (key) WHERE account = ?"
                      " ORDER BY last DESC, id",
                      DB_KEY (account));
  KassaUnconfirmedDays days = { kassa_id_from_string (account), .since = KASSA_DATE_MAX };
  KassaDate last = 0;

  while (kassa_query_next (periods)
         && (!last || kassa_date_add_days (kassa_query_int (periods, 2), MAX_GAP_DAYS) >= days.since))
    {
      days.period = last ? days.period : kassa_id_from_string (kassa_query_text (periods, 0));
      days.since = MIN (days.since, kassa_query_int (periods, 1));
      last = MAX (last, kassa_query_int (periods, 2));
    }

  g_autoptr (KassaQuery) typed = kassa_db_query (
      db,
      "SELECT min (day), max (day) FROM account_days WHERE account = ? AND day BETWEEN ? AND ? AND NOT flags & ?"
      " AND amount <> 0",
      DB_KEY (account), DB_INT (MAX (days.since, kassa_date_add_days (last, -MAX_CHECKED_DAYS))),
      DB_INT (kassa_date_add_days (last, -KASSA_POSTING_DAYS)),
      DB_INT (KASSA_SIDE_LINKED | KASSA_SIDE_RECONCILED));
  kassa_query_next (typed);
  days.since = kassa_query_int (typed, 0);
  days.until = kassa_query_int (typed, 1);
  return days;
}

GArray *
kassa_periods_list_unconfirmed (KassaDb *db)
{
  GArray *list = g_array_new (FALSE, FALSE, sizeof (KassaUnconfirmedDays));
  g_autoptr (KassaQuery) accounts =
      kassa_db_query (db, "SELECT id FROM names WHERE type = 'account' AND NOT deleted"
                          " AND EXISTS (SELECT 1 FROM periods WHERE account = names.key) ORDER BY id");

  while (kassa_query_next (accounts))
    {
      KassaUnconfirmedDays days = find_unconfirmed (db, kassa_query_text (accounts, 0));

      if (days.until)
        g_array_append_val (list, days);
    }
  return list;
}
