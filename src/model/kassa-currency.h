#pragma once

#include <glib.h>

#define KASSA_CURRENCY_MAX_DIGITS 8

/* Currencies are never freed, so two are the same if their pointers are. */
typedef struct
{
  char code[12];
  int digits;
  const char *symbol; /* NULL where the code is the only unmistakable name */
} KassaCurrency;

/* Finds an ISO 4217 code in any letter case. Any other currency has its number of decimals in its code, as in
 * "BTC:8", so that every record says by itself what its amounts mean. */
const KassaCurrency *kassa_currency_lookup (const char *code, GError **error);
/* The locale's currency, or the euro where the locale names none. */
const KassaCurrency *kassa_currency_from_locale (void);
/* Those of ISO 4217, by code. */
const KassaCurrency *kassa_currency_list (guint *n_currencies);
const char *kassa_currency_get_symbol (const KassaCurrency *self);
/* The code without any number of decimals. */
const char *kassa_currency_get_name (const KassaCurrency *self);
/* The currencies outside ISO 4217 that have been looked up so far, by code. */
GPtrArray *kassa_currency_list_added (void);
