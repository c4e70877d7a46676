#include "store/bookings/kassa-make-transfer.h"

#include "store/accounts/kassa-accounts.h"
#include "store/bookings/kassa-booking-writes.h"
#include "store/matching/kassa-join-fields.h"

gboolean
kassa_make_transfer (KassaTransaction *transaction, const char *booking, const char *account,
                     const char *category, gboolean *made, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (KassaRecord) record = kassa_record_load (db, KASSA_RECORD_BOOKING, booking);
  KassaBooking view = kassa_booking_view (record ? record->fields : NULL);
  const KassaSide *own = &view.sides[0];
  KassaTransferTerms terms = { 0 };

  *made = record && !record->deleted && !view.joined_into && view.n_sides == 1 && !view.splits
          && !(view.shares && kassa_join_has_entered_parts (db, record))
          && g_strcmp0 (own->account, account) != 0
          && kassa_accounts_get_transfer_terms (db, own->account, account, &terms) && terms.has_one_currency;
  if (!*made)
    return TRUE;

  gboolean leaves = own->amount <= 0;
  category = !terms.takes_category ? NULL : view.category ? view.category : category;

  g_autoptr (JsonObject) money = kassa_json_new_strings (
      KASSA_KEY (money, account), leaves ? own->account : account, KASSA_KEY (money, to_account),
      leaves ? account : own->account, KASSA_KEY (money, category), category, NULL);
  KASSA_SET (money, money, amount, -ABS (own->amount));
  KASSA_SET (money, money, to_amount, ABS (own->amount));

  g_autoptr (JsonObject) changes = kassa_booking_replace_money (record->fields, money);
  if (!leaves)
    KASSA_SET (changes, booking, to_date, 0);
  return kassa_booking_edit (transaction, booking, changes, NULL, error);
}
