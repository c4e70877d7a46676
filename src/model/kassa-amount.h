#pragma once

#include "model/kassa-currency.h"

/* A count of a currency's minor unit. Money out is negative. */
typedef gint64 KassaAmount;

/* Fifteen digits survive every JSON parser on the way to the server. */
#define KASSA_AMOUNT_MAX G_GINT64_CONSTANT (999999999999999)

typedef enum
{
  KASSA_AMOUNT_FORMAT_SYMBOL = 1 << 0,
  KASSA_AMOUNT_FORMAT_PLUS = 1 << 1,
  /* No grouping and an ASCII minus, for an entry field. */
  KASSA_AMOUNT_FORMAT_EDITABLE = 1 << 2,
} KassaAmountFormat;

/* Reads a decimal such as "-12.5" or "12,50", whatever the locale. It never rounds or guesses at grouping. */
gboolean kassa_amount_parse (const char *text, const KassaCurrency *currency, KassaAmount *amount,
                             GError **error);
/* "-12.50", whatever the locale. */
char *kassa_amount_to_string (KassaAmount amount, const KassaCurrency *currency);
/* As the locale writes money. */
char *kassa_amount_format (KassaAmount amount, const KassaCurrency *currency, KassaAmountFormat format);
/* Amid right-to-left text a sign would drift to the far side of its number. Set this before any thread
 * starts. */
void kassa_amount_set_right_to_left (gboolean right_to_left);
/* Adds to *sum, and fails where 64 bits would overflow. */
gboolean kassa_amount_add (KassaAmount *sum, KassaAmount amount, GError **error);
/* The number of minor units in one major unit. */
KassaAmount kassa_amount_get_unit (const KassaCurrency *currency);
