#pragma once

#include "store/accounts/kassa-rates.h"

/* The sum of all accounts at the end of a day, in the book's currency. */
typedef struct
{
  KassaAmount total;
  KassaAmount gained;  /* the part of `total` that investments and assets have gained */
  gboolean incomplete; /* a rate is missing */
} KassaNetWorth;

typedef struct KassaNetWorthReader KassaNetWorthReader;

/* Borrows both arguments. */
KassaNetWorthReader *kassa_net_worth_reader_new (KassaDb *db, KassaRates *rates);
KassaNetWorth kassa_net_worth_reader_read (KassaNetWorthReader *self, KassaDate date);
void kassa_net_worth_reader_free (KassaNetWorthReader *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaNetWorthReader, kassa_net_worth_reader_free)
