#pragma once

#include "model/kassa-rate.h"
#include "store/book/kassa-book.h"

/* Exchange rates into the book's currency: those entered, and those of transfers from or to that currency. A
 * rate holds from its day until the next; before the first there is none. The ECB's rate applies on the days
 * for which there is no such rate, or only one that is more than 31 days old. */
typedef struct KassaRates KassaRates;

typedef struct
{
  KassaId id;
  const KassaCurrency *currency;
  KassaDate date;
  KassaRate rate;
  gboolean entered;
} KassaDatedRate;

/* What could not be converted, and so is left out of a total. All zero for nothing. */
typedef struct
{
  const KassaCurrency *currency;
  KassaDate date; /* the earliest day that lacks a rate for it */
} KassaMissingRate;

#define KASSA_TOPIC_RATES                                                                                    \
  (KASSA_TOPIC_RECORDS (KASSA_RECORD_BOOK) | KASSA_TOPIC_RECORDS (KASSA_RECORD_ACCOUNT)                      \
   | KASSA_TOPIC_RECORDS (KASSA_RECORD_RATE) | KASSA_TOPIC_RECORDS (KASSA_RECORD_REFERENCE_RATES)            \
   | KASSA_TOPIC_RECORDS (KASSA_RECORD_BOOKING))

/* It reads the rates when they are first needed, so it must not outlive `db`'s snapshot. */
KassaRates *kassa_rates_new (KassaDb *db);
void kassa_rates_free (KassaRates *self);
/* Adds `amount` to `*sum` in the book's currency. Without a rate it adds nothing, notes that, and is FALSE. A
 * NULL `code` is the book's currency. */
gboolean kassa_rates_add (KassaRates *self, KassaAmount *sum, KassaAmount amount, const char *code,
                          KassaDate date);
KassaMissingRate kassa_rates_get_missing (KassaRates *self);
/* Such as "Amounts in USD are left out, because there is no rate for 2027-01-31"; NULL if nothing is missing.
 */
char *kassa_missing_rate_describe (KassaMissingRate missing);

/* KassaDatedRate, by currency and newest first, one a day. */
GPtrArray *kassa_rates_load (KassaDb *db);
/* The same, after one with a `rate` of zeros for each currency whose accounts are older than its first rate.
 */
GListModel *kassa_rate_list_new (KassaBook *book);
/* `text` is what one unit is worth in the book's currency, or NULL to take the entered rate away. */
gboolean kassa_rates_enter (KassaTransaction *transaction, const KassaCurrency *currency, KassaDate date,
                            const char *text, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaRates, kassa_rates_free)
