#pragma once

#include "model/kassa-amount.h"

/* An exchange rate, exactly: `foreign` minor units are worth `own` minor units. Both are positive. */
typedef struct
{
  gint64 foreign;
  gint64 own;
} KassaRate;

/* Reads what one unit of `foreign` is worth in `own`, such as "0.9213" or "0,9213", with up to 12 digits. */
gboolean kassa_rate_parse (const char *text, const KassaCurrency *foreign, const KassaCurrency *own,
                           KassaRate *rate, GError **error);
/* The same form, to six significant digits. */
char *kassa_rate_to_string (KassaRate rate, const KassaCurrency *foreign, const KassaCurrency *own);
/* Rounds half away from zero. */
gboolean kassa_rate_convert (KassaRate rate, KassaAmount amount, KassaAmount *converted, GError **error);
