#pragma once

#include "model/kassa-booking.h"
#include "store/book/kassa-record.h"
#include "store/book/kassa-transaction.h"

/* Keeps the tables from which opening balances are computed. */

typedef enum
{
  KASSA_SIDE_LINKED = 1 << 0, /* stands for a statement line, or adjusts the account to one */
  KASSA_SIDE_RECONCILED = 1 << 1,
  KASSA_SIDE_IMPORTED = 1 << 2,
  KASSA_SIDE_INCLUDED = 1 << 3,
} KassaSideFlags;

/* A row of `account_days`: booking sides that every observation treats alike. */
typedef struct
{
  KassaDate day, bank_day;
  KassaSideFlags flags;
  KassaKey after;
  KassaAmount amount;
} KassaDaySum;

/* What a transaction remembers about balances. */
typedef struct
{
  KassaDate last_confirmed; /* no row of `openings` depends on a later booking */
  GHashTable *anchors;      /* an account's ID → its KassaObservationSet; or NULL */
} KassaBalanceCache;

KassaBalanceCache *kassa_balance_index_get_cache (KassaTransaction *transaction);
void kassa_balance_index_invalidate_all (KassaDb *db);
KassaDaySum kassa_day_sum_from_side (const char *id, JsonObject *fields, const KassaBooking *booking,
                                     int index);

/* `resolved` is the view with aliases resolved, and `has_alias` says whether it differs from `stored`. */
void kassa_balance_index_booking (KassaTransaction *transaction, const char *id, JsonObject *stored,
                                  const KassaBooking *resolved, gboolean has_alias, int sign);
void kassa_balance_index_record (KassaTransaction *transaction, const KassaRecord *record, JsonObject *fields,
                                 gboolean deleted);
