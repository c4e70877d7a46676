#pragma once

#include "model/kassa-amount.h"

/* Reads what a person types into an amount field: "12,50", "12.50", "1.234,56 €" or "3*4,20+1". The
 * arithmetic is exact, and only a product or quotient is rounded, half away from zero. */
gboolean kassa_expression_evaluate (const char *text, const KassaCurrency *currency, KassaAmount *amount,
                                    GError **error);
