#include "store/reimbursements/kassa-settlement-transfers.h"

#include "model/kassa-error.h"
#include "store/accounts/kassa-accounts.h"
#include "store/balances/kassa-observations.h"
#include "store/bookings/kassa-bookings.h"

#include <glib/gi18n.h>

static gboolean
has_booking (gconstpointer settlement, gconstpointer id)
{
  return g_str_equal (((const KassaDebt *) settlement)->booking.text, id);
}

static KassaId
find_unused_transfer (KassaDb *db, const KassaDraft *draft)
{
  g_autoptr (GPtrArray) settlements = kassa_settlements_load (db);
  g_autoptr (KassaQuery) transfers = kassa_db_query (
      db,
      "SELECT id FROM transfers CROSS JOIN records ON key = booking WHERE account = ? AND to_account = ?"
      " AND day BETWEEN ? AND ? AND amount = ? ORDER BY abs (day - ?), id",
      DB_KEY (draft->account.text), DB_KEY (draft->to_account.text),
      DB_INT (kassa_date_add_days (draft->date, -KASSA_POSTING_DAYS)),
      DB_INT (kassa_date_add_days (draft->date, KASSA_POSTING_DAYS)), DB_INT (-draft->amount),
      DB_INT (draft->date));

  while (kassa_query_next (transfers))
    if (!g_ptr_array_find_with_equal_func (settlements, kassa_query_text (transfers, 0), has_booking, NULL))
      return kassa_id_from_string (kassa_query_text (transfers, 0));
  return (KassaId){ "" };
}

gboolean
kassa_debt_settle_by_transfer (KassaTransaction *transaction, const KassaDebt *payment,
                               const char *from_account, const char *to_account, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (KassaAccount) from = kassa_account_load (db, from_account, error);
  g_autoptr (KassaAccount) to = from ? kassa_account_load (db, to_account, error) : NULL;
  KassaDebt linked = *payment;

  if (!to || !kassa_debt_check_payment (payment, error))
    return FALSE;
  if (from->currency != payment->currency || to->currency != payment->currency)
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("Both accounts must be in the debt’s currency, %s"),
                       payment->currency->code);

  KassaDraft draft = { .date = payment->date,
                       .account = from->id,
                       .amount = -payment->amount,
                       .to_account = to->id,
                       .note = _ ("Settling up") };
  draft.id = find_unused_transfer (db, &draft);
  if (!draft.id.text[0] && !kassa_draft_save (transaction, &draft, error))
    return FALSE;

  /* A settlement is the household's, so it names only the household's side of a private transfer. */
  g_autoptr (KassaRecord) transfer = kassa_record_load (db, KASSA_RECORD_BOOKING, draft.id.text);
  linked.booking = draft.id;
  if (transfer && kassa_record_get_scope (transfer) == KASSA_SCOPE_PRIVATE)
    linked.booking = kassa_id_from_string (KASSA_GET (
        KASSA_GET (KASSA_GET (transfer->fields, booking, money), money, counterpart), counterpart, booking));
  return kassa_debt_settle (transaction, &linked, error);
}
