#pragma once

#include "model/kassa-amount.h"
#include "model/kassa-id.h"
#include "model/kassa-recurrence.h"

/* Finds the recurring series among the payments between one account and one payee. */

/* Two payments of a yearly series that is still active lie within this many months. */
#define KASSA_SERIES_HISTORY_MONTHS 26

typedef struct
{
  KassaDate date;
  KassaAmount amount; /* not 0, and of one sign in a list */
  KassaKey booking;
} KassaDatedPayment;

typedef struct
{
  KassaRecurrence rule;   /* starts with one of the last payments' nominal dates */
  KassaDate next_nominal; /* the first that follows the last payment and is booked today or later */
  KassaAmount amount;     /* the last one, or the median of the last three if it varies */
  gboolean varies;
  gboolean stopped;
  int payment_count;
  KassaDatedPayment last_payment;
  /* The most recent change of a fixed amount; both are 0 if there was none. */
  KassaAmount previous_amount;
  KassaDate change_date;
} KassaSeries;

/* Returns KassaSeries. `payments` has KassaDatedPayment by date. A payment that was due before `known_until`
 * and is not in the list counts as missed. */
GArray *kassa_series_detect (const GArray *payments, KassaDate known_until, KassaDate today);
