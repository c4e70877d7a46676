#pragma once

#include "model/kassa-rate.h"
#include "store/book/kassa-book.h"

/* The ECB's rates. They are stored as one record a month for all currencies, so the records do not show which
 * currencies private accounts have. */
typedef struct KassaReferenceRates KassaReferenceRates;

/* A rate applies for this long after its day, unless a newer one does. */
#define KASSA_REFERENCE_RATE_MAX_AGE_DAYS 31

typedef struct
{
  KassaDate date;
  char code[4];
  char units_per_euro[16];
} KassaReferenceRate;

/* It caches what it reads, so it must not outlive `db`'s snapshot. */
KassaReferenceRates *kassa_reference_rates_new (KassaDb *db);
void kassa_reference_rates_free (KassaReferenceRates *self);
/* FALSE if there is no rate. A `date` in the future has today's. */
gboolean kassa_reference_rates_find (KassaReferenceRates *self, const KassaCurrency *foreign,
                                     const KassaCurrency *own, KassaDate date, KassaRate *rate);
/* A KassaWriteFunc whose data is a GArray of KassaReferenceRate. Other days keep their rates. */
gboolean kassa_reference_rates_store (KassaTransaction *transaction, gpointer rates, GError **error);
/* The first month that needs rates, or 0 if no account has a foreign currency. */
KassaMonth kassa_reference_rates_get_first_needed_month (KassaDb *db);
/* Whether each month from `first` to `last` has rates for its last week. */
gboolean kassa_reference_rates_cover_months (KassaDb *db, KassaMonth first, KassaMonth last);
