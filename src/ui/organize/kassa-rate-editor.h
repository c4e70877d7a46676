#pragma once

#include "store/accounts/kassa-rates.h"
#include "ui/widgets/kassa-editor.h"

/* Enters the exchange rate of a currency from a day on. */
#define KASSA_TYPE_RATE_EDITOR (kassa_rate_editor_get_type ())
G_DECLARE_FINAL_TYPE (KassaRateEditor, kassa_rate_editor, KASSA, RATE_EDITOR, KassaEditor)

/* A NULL `rate` adds one. */
void kassa_rate_editor_open (KassaContext *context, const KassaDatedRate *rate);
