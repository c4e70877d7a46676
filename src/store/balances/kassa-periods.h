#pragma once

#include "store/book/kassa-transaction.h"

/* The days that statements cover, with or without a balance. */

/* Days on which an account has typed bookings that its statements should have and do not. */
typedef struct
{
  KassaId account;
  KassaId period; /* the newest */
  KassaDate since, until;
} KassaUnconfirmedDays;

gboolean kassa_period_add (KassaTransaction *transaction, const char *account, KassaDate first,
                           KassaDate last, GError **error);
/* KassaUnconfirmedDays, of each account's newest run of periods. */
GArray *kassa_periods_list_unconfirmed (KassaDb *db);
