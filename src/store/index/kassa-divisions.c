#include "store/index/kassa-divisions.h"

#include "model/kassa-booking.h"
#include "model/kassa-rate.h"
#include "model/kassa-reimbursement.h"
#include "store/book/kassa-transaction-state.h"

static const KassaKeyFilter divided_bookings = {
  "SELECT booking FROM divisions WHERE booking BETWEEN ?1 AND ?2"
};

static void
append_part (JsonArray *parts, const char *category, const char *account, KassaAmount amount)
{
  JsonObject *part = kassa_json_new_strings (KASSA_KEY (split, category), category,
                                             KASSA_KEY (split, account), account, NULL);

  KASSA_SET (part, split, amount, amount);
  json_array_add_object_element (parts, part);
}

static JsonArray *
divide_payment (JsonObject *money, KassaAmount interest, const char *category)
{
  KassaAmount paid = -KASSA_GET (money, money, amount), received = KASSA_GET (money, money, to_amount);
  JsonArray *parts = json_array_new ();

  /* The interest is in the loan's currency. */
  kassa_rate_convert ((KassaRate){ MAX (received, 1), paid }, MIN (interest, received), &interest, NULL);
  if (interest != paid)
    append_part (parts, KASSA_GET (money, money, category), KASSA_GET (money, money, to_account),
                 interest - paid);
  append_part (parts, category, NULL, -interest);
  return parts;
}

JsonObject *
kassa_divisions_apply (KassaTransaction *transaction, KassaKey booking, JsonObject *fields)
{
  if (!kassa_key_filter_may_contain (&divided_bookings, transaction->db, booking))
    return NULL;

  JsonObject *stored = KASSA_GET (fields, booking, money);
  gboolean is_transfer = KASSA_GET_NODE (stored, money, to_account) != NULL;
  g_autoptr (KassaQuery) division = kassa_db_query (
      transaction->db, "SELECT amount, category FROM divisions WHERE booking = ? AND kind = ?",
      DB_INT (booking), DB_INT (is_transfer ? KASSA_DIVISION_INTEREST : KASSA_DIVISION_EXCLUSION));
  if (!kassa_query_next (division))
    return NULL;

  KassaAmount amount = kassa_query_int (division, 0);
  JsonObject *divided = kassa_json_merge (fields, NULL), *money = kassa_json_merge (stored, NULL);

  KASSA_SET (money, money, splits,
             is_transfer ? divide_payment (stored, amount, kassa_query_text (division, 1))
                         : kassa_money_reduce_parts (stored, amount));
  KASSA_SET (money, money, shares, kassa_money_reduce_shares (stored, amount));
  KASSA_SET (divided, booking, money, money);
  return divided;
}

GArray *
kassa_divisions_load (KassaDb *db, KassaDivisionKind kind)
{
  GArray *divisions = g_array_new (FALSE, FALSE, sizeof (KassaDivision));
  g_autoptr (KassaQuery) query =
      kassa_db_query (db, "SELECT booking, amount, category FROM divisions WHERE kind = ?", DB_INT (kind));

  while (kassa_query_next (query))
    {
      KassaDivision division = { kassa_query_int (query, 0), kind, kassa_query_int (query, 1),
                                 kassa_id_from_string (kassa_query_text (query, 2)) };

      g_array_append_val (divisions, division);
    }
  return divisions;
}

void
kassa_divisions_store (KassaTransaction *transaction, const KassaDivision *division)
{
  kassa_key_filter_add (&divided_bookings, transaction->db, division->booking);
  if (division->amount == 0)
    kassa_db_run (transaction->db, "DELETE FROM divisions WHERE booking = ? AND kind = ?",
                  DB_INT (division->booking), DB_INT (division->kind));
  else
    kassa_db_run (transaction->db, "REPLACE INTO divisions VALUES (?, ?, ?, ?)", DB_INT (division->booking),
                  DB_INT (division->kind), DB_INT (division->amount), DB_ID (division->category));
}
