#pragma once

#include "ui/widgets/kassa-currency-row.h"
#include "ui/widgets/kassa-editor.h"

/* Asks for a currency that is not in ISO 4217. */
#define KASSA_TYPE_CURRENCY_EDITOR (kassa_currency_editor_get_type ())
G_DECLARE_FINAL_TYPE (KassaCurrencyEditor, kassa_currency_editor, KASSA, CURRENCY_EDITOR, KassaEditor)

/* Adds it to `row`, and chooses it there. */
void kassa_currency_editor_open (KassaCurrencyRow *row);
