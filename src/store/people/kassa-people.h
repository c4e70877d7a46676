#pragma once

#include "model/kassa-shares.h"
#include "store/book/kassa-book.h"

/* Who paid for whom. A person is a named record, and needs no login. */

/* One of the few payments that would settle everything. */
typedef struct
{
  KassaId id;
  KassaId from, to; /* people, or KASSA_HOUSEHOLD_ID */
  char *from_name, *to_name;
  const KassaCurrency *currency;
  KassaAmount amount;
  KassaDate date;  /* 0 until it has been paid */
  KassaId booking; /* the transfer that paid it, or empty */
} KassaDebt;

/* Finds the person if the book has them already. */
gboolean kassa_people_add (KassaTransaction *transaction, const char *name, KassaId *id, GError **error);
/* Empty for a joint account. */
KassaId kassa_people_get_owner (KassaDb *db, const char *account);
/* KassaShare, all with weights or all with exact amounts, and nobody twice. */
gboolean kassa_people_check_shares (GArray *shares, GError **error);
/* The "shares" of a booking's money, with their amounts worked out if they have weights. */
JsonArray *kassa_people_divide (GArray *shares, KassaAmount amount);

/* The household's usual KassaShare and the day from which they apply; NULL if it has none. */
GArray *kassa_people_load_usual_shares (KassaDb *db, KassaDate *from);
/* NULL `shares` ends the default. Expenses from that day on that are not shared yet get them now; others keep
 * theirs. */
gboolean kassa_people_set_usual_shares (KassaTransaction *transaction, GArray *shares, KassaDate from,
                                        GError **error);
/* Gives a new booking's `money` its account's owner as the payer, and the usual shares if they apply to it.
 */
void kassa_people_share_as_usual (KassaDb *db, JsonObject *money, KassaDate date);
/* The same with the usual `shares` of its date, which may be NULL, already loaded. */
void kassa_people_share_by_weights (KassaDb *db, JsonObject *money, GArray *shares);

/* Records in `money` that it has no shares although the usual ones apply to it. */
void kassa_people_mark_unshared (KassaDb *db, JsonObject *money, KassaDate date);
/* Gives the usual shares to those of the bookings (KassaKey) that were made without knowing of them. */
gboolean kassa_people_backfill_shares (KassaTransaction *transaction, GArray *bookings, GError **error);

/* KassaDebt: who should pay whom, by currency. */
GPtrArray *kassa_debts_load (KassaDb *db);
GListModel *kassa_debt_list_new (KassaBook *book);
gboolean kassa_debt_check_payment (const KassaDebt *payment, GError **error);
/* Records that the payment was made on its date, in whole or in part. It moves no account. */
gboolean kassa_debt_settle (KassaTransaction *transaction, const KassaDebt *payment, GError **error);
/* KassaDebt that were paid, newest first. The ID is that of a record of type KASSA_RECORD_SETTLEMENT. One
 * that has a transfer takes its amount and date from that, and counts only while it is not deleted. */
GPtrArray *kassa_settlements_load (KassaDb *db);
/* Edits the settlements so that they count as in `expected`, an earlier result of kassa_settlements_load().
 * A settlement follows its transfer only while that is the household's. */
gboolean kassa_settlements_preserve (KassaTransaction *transaction, GPtrArray *expected, GError **error);
GListModel *kassa_settlement_list_new (KassaBook *book);
