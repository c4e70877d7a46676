#pragma once

#include "model/kassa-booking.h"
#include "store/book/kassa-book.h"

/* Accounts, categories, payees, tags and people by name. Names match in any letter case and spacing. */

/* A booking without an account has 0 in the indexes' column `account`. If it is in a foreign currency, it has
 * the key of a row of `names` with the type 'currency' instead, so that a query finds its currency in the
 * usual way.
 */
#define KASSA_SQL_CURRENCY_KEYS "(SELECT key FROM names WHERE type = 'currency')"
#define KASSA_SQL_HAS_ACCOUNT "(account <> 0 AND account NOT IN " KASSA_SQL_CURRENCY_KEYS ")"
/* The condition for the rows of `names` whose currency needs a rate if it is foreign. */
#define KASSA_SQL_HAS_USED_CURRENCY                                                                          \
  "(type IN ('account', 'currency') AND iif (type = 'account', NOT deleted,"                                 \
  " EXISTS (SELECT 1 FROM account_months WHERE account = key AND count > 0)))"

/* The ID of the record that bears the name and is not deleted; empty if there is none. */
KassaId kassa_names_find (KassaDb *db, KassaRecordType type, const char *name);
/* The record with the longest name that `text` starts with, in whole words: "REWE" for "REWE Markt". */
KassaId kassa_names_find_by_prefix (KassaDb *db, KassaRecordType type, const char *text);
/* What the record that bore the name was merged into; empty if it was not. */
KassaId kassa_names_find_merged (KassaDb *db, KassaRecordType type, const char *name);
/* Takes the record out of the trash, as one of its own even if it was merged. */
gboolean kassa_names_restore (KassaTransaction *transaction, KassaRecordType type, const char *id,
                              GError **error);
/* By name or else by ID, and an error if there is none. */
gboolean kassa_names_require (KassaDb *db, KassaRecordType type, const char *name, KassaId *id,
                              GError **error);
/* The name of any named record, deleted or not; NULL if the book does not have it. */
char *kassa_names_dup (KassaDb *db, const char *id);
/* The currency of the account with this key; the book's if there is no such account. */
const KassaCurrency *kassa_names_get_currency (KassaDb *db, KassaKey account);
/* The currency of the booking's first side. */
const KassaCurrency *kassa_names_get_booking_currency (KassaDb *db, const KassaBooking *booking);
/* Names that contain `text`, best first: those that start with it, then the most used. */
GStrv kassa_names_complete (KassaDb *db, KassaRecordType type, const char *text, int limit);
/* Finds the record, or makes or restores the one whose ID derives from the name, so that two devices make the
 * same. A new one also gets `fields`, which may be NULL. An empty name gives an empty ID. */
gboolean kassa_names_ensure (KassaTransaction *transaction, KassaRecordType type, const char *name,
                             JsonObject *fields, KassaId *id, GError **error);
/* Puts the tidied name into `fields`, unless a record other than `id` bears it. */
gboolean kassa_names_claim (KassaDb *db, KassaRecordType type, const char *id, const char *name,
                            JsonObject *fields, GError **error);

typedef struct
{
  KassaId id;
  char *name;
  gboolean archived;
} KassaNamed;

/* KassaNamed that are not deleted, archived ones last, by name. */
GPtrArray *kassa_named_load (KassaDb *db, KassaRecordType type);
GListModel *kassa_named_list_new (KassaBook *book, KassaRecordType type);
