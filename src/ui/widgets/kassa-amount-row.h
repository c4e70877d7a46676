#pragma once

#include "model/kassa-amount.h"

#include <adwaita.h>

/* An entry row that takes an amount or a calculation. It shows the currency, and a calculation's result. */
#define KASSA_TYPE_AMOUNT_ROW (kassa_amount_row_get_type ())
G_DECLARE_FINAL_TYPE (KassaAmountRow, kassa_amount_row, KASSA, AMOUNT_ROW, AdwEntryRow)

/* Call it before the others. */
void kassa_amount_row_set_currency (KassaAmountRow *self, const KassaCurrency *currency);
void kassa_amount_row_set_amount (KassaAmountRow *self, KassaAmount amount);
gboolean kassa_amount_row_is_empty (KassaAmountRow *self);
/* The error names the cause; an empty row is one. */
gboolean kassa_amount_row_get_amount (KassaAmountRow *self, KassaAmount *amount, GError **error);
