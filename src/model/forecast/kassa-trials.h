#pragma once

#include "model/forecast/kassa-projection.h"

/* "What if": expenses and income that are tried against a forecast without being booked. */

/* A trial is judged over this many days at least, so that a bill just past the forecast's end still counts.
 */
#define KASSA_TRIAL_LOOKAHEAD_DAYS 365
#define KASSA_MAX_TRIALS 12
#define KASSA_MAX_TRIAL_PAYMENTS 999

typedef struct
{
  KassaAmount amount;  /* money out is negative */
  KassaDate date;      /* of the first payment */
  int interval_months; /* 0 for a single payment */
  int payment_count;   /* of a repeated one; 0 for no end */
} KassaTrial;

typedef struct
{
  /* Whether the balance stays at or above the reserve from the first trial expense on. */
  gboolean fits;
  KassaForecastPoint lowest; /* in those days */
  /* The earliest date of the first expense at which all fit, if the expenses move together. If they do not
   * fit, only later dates are searched. 0 if there is none that leaves the lookahead within the points. */
  KassaDate earliest_date;
} KassaVerdict;

/* Adds the trials' payments to the balances of `points`, a KassaForecastPoint for each day. */
void kassa_trials_apply (const KassaTrial *trials, guint trial_count, GArray *points);
/* `points` are without the trials, and reach KASSA_TRIAL_LOOKAHEAD_DAYS beyond `until` at least. No trial may
 * start before them or after `until`. */
KassaVerdict kassa_trials_judge (const KassaTrial *trials, guint trial_count, const GArray *points,
                                 KassaDate until, KassaAmount reserve);
