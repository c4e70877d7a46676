#include "store/balances/kassa-balance-index.h"

#include "store/book/kassa-aliases.h"
#include "store/book/kassa-transaction-private.h"

static const KassaSumStatement add_to_account_day = {
  "INSERT INTO account_days VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE SET amount = amount + ?6",
  .key_count = 5,
  .sum_count = 1,
};

/* The day is negated, so that its maximum is the earliest. */
static const KassaSumStatement invalidate_opening = {
  "DELETE FROM openings WHERE account = ?1 AND depends_until >= -?2",
  .key_count = 1,
};

static gpointer
create_cache (KassaDb *db)
{
  KassaBalanceCache cache = { .last_confirmed =
                                  kassa_db_get_int (db, "SELECT max (depends_until) FROM openings") };

  return g_memdup2 (&cache, sizeof cache);
}

static void
free_cache (gpointer cache)
{
  g_clear_pointer (&((KassaBalanceCache *) cache)->anchors, g_hash_table_unref);
  g_free (cache);
}

KassaBalanceCache *
kassa_balance_index_get_cache (KassaTransaction *transaction)
{
  static const KassaStateType type = { create_cache, free_cache };

  return kassa_transaction_get_state (transaction, &type);
}

void
kassa_balance_index_invalidate_all (KassaDb *db)
{
  kassa_db_run (db, "DELETE FROM openings");
}

KassaDaySum
kassa_day_sum_from_side (const char *id, JsonObject *fields, const KassaBooking *booking, int index)
{
  const KassaSide *side = &booking->sides[index];
  KassaDaySum sum = { side->date, side->lines ? side->bank_date : side->date, 0,
                      kassa_id_get_key (side->after), side->amount };

  sum.flags |= side->lines || KASSA_GET (fields, booking, adjustment) ? KASSA_SIDE_LINKED : 0;
  sum.flags |= side->reconciled ? KASSA_SIDE_RECONCILED : 0;
  sum.flags |= kassa_booking_is_imported (booking, id) ? KASSA_SIDE_IMPORTED : 0;
  sum.flags |= side->included ? KASSA_SIDE_INCLUDED : 0;
  return sum;
}

void
kassa_balance_index_booking (KassaTransaction *transaction, const char *id, JsonObject *stored,
                             const KassaBooking *resolved, gboolean has_alias, int sign)
{
  KassaDb *db = transaction->db;
  KassaBooking raw = has_alias ? kassa_booking_view (stored) : *resolved;

  for (int i = 0; i < raw.n_sides && raw.sides[i].account; i++)
    {
      KassaDaySum sum = kassa_day_sum_from_side (id, stored, &raw, i);
      KassaDate earliest = raw.sides[i].included ? 0 : MIN (sum.day, sum.bank_day);

      kassa_db_accumulate (db, &add_to_account_day, DB_KEY (raw.sides[i].account), DB_INT (sum.day),
                           DB_INT (sum.bank_day), DB_INT (sum.flags), DB_INT (sum.after),
                           DB_INT (sign * sum.amount));
      if (earliest <= kassa_balance_index_get_cache (transaction)->last_confirmed)
        kassa_db_accumulate (db, &invalidate_opening, DB_KEY (resolved->sides[i].account),
                             DB_INT (-earliest));
    }
}

static void
invalidate_account (KassaTransaction *transaction, const char *account)
{
  if (!account)
    return;
  kassa_db_run (transaction->db, "DELETE FROM openings WHERE account = ?",
                DB_INT (kassa_aliases_resolve_key (transaction->db, kassa_id_get_key (account))));
  transaction->topics |= KASSA_TOPIC_RECORDS (KASSA_RECORD_ACCOUNT);
}

void
kassa_balance_index_record (KassaTransaction *transaction, const KassaRecord *record, JsonObject *fields,
                            gboolean deleted)
{
  KassaDb *db = transaction->db;
  const char *id = record->id.text;

  if (record->type == KASSA_RECORD_PERIOD)
    {
      kassa_db_run (db, "DELETE FROM periods WHERE key = ?", DB_KEY (id));
      if (!deleted)
        kassa_db_run (db, "INSERT INTO periods VALUES (?, ?, ?, ?)", DB_KEY (id),
                      DB_KEY (KASSA_GET (fields, period, account)),
                      DB_INT (KASSA_GET (fields, balance, first_date)),
                      DB_INT (KASSA_GET (fields, balance, date)));
      return;
    }

  if (record->type == KASSA_RECORD_ACCOUNT)
    invalidate_account (transaction, id);
  else if (record->type == KASSA_RECORD_BALANCE && deleted)
    kassa_db_run (db, "DELETE FROM observations WHERE key = ?", DB_KEY (id));
  else if (record->type == KASSA_RECORD_BALANCE)
    kassa_db_run (db, "REPLACE INTO observations VALUES (?, ?)", DB_KEY (id),
                  DB_KEY (KASSA_GET (fields, held_amount, account)));
  else if (record->type == KASSA_RECORD_LOAN_TERMS && deleted)
    kassa_db_run (db, "DELETE FROM loan_terms WHERE key = ?", DB_KEY (id));
  else if (record->type == KASSA_RECORD_LOAN_TERMS)
    kassa_db_run (db, "REPLACE INTO loan_terms VALUES (?, ?)", DB_KEY (id),
                  DB_KEY (KASSA_GET (fields, loan_terms, account)));
  else if (record->type == KASSA_RECORD_HELD_AMOUNT && deleted)
    kassa_db_run (db, "DELETE FROM held_amounts WHERE key = ?", DB_KEY (id));
  else if (record->type == KASSA_RECORD_HELD_AMOUNT)
    kassa_db_run (db, "REPLACE INTO held_amounts VALUES (?, ?, ?, ?)", DB_KEY (id),
                  DB_KEY (KASSA_GET (fields, held_amount, balance)),
                  DB_INT (KASSA_GET (fields, held_amount, amount)),
                  DB_INT (KASSA_GET (fields, held_amount, same_day)));
  else
    return;

  invalidate_account (transaction, KASSA_GET (fields, held_amount, account));
  invalidate_account (transaction, KASSA_GET (record->fields, held_amount, account));
  if (record->type != KASSA_RECORD_HELD_AMOUNT)
    g_clear_pointer (&kassa_balance_index_get_cache (transaction)->anchors, g_hash_table_unref);
}
