#pragma once

#include "model/kassa-currency.h"

#include <adwaita.h>

/* A row for choosing a currency. It starts with the locale's. */
#define KASSA_TYPE_CURRENCY_ROW (kassa_currency_row_get_type ())
G_DECLARE_FINAL_TYPE (KassaCurrencyRow, kassa_currency_row, KASSA, CURRENCY_ROW, AdwComboRow)

const KassaCurrency *kassa_currency_row_get_currency (KassaCurrencyRow *self);
void kassa_currency_row_set_currency (KassaCurrencyRow *self, const KassaCurrency *currency);
