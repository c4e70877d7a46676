#pragma once

#include "store/accounts/kassa-accounts.h"
#include "ui/widgets/kassa-editor.h"

/* Enters the value of an investment or asset on a day, or the lender’s balance of a loan. */
#define KASSA_TYPE_VALUATION_EDITOR (kassa_valuation_editor_get_type ())
G_DECLARE_FINAL_TYPE (KassaValuationEditor, kassa_valuation_editor, KASSA, VALUATION_EDITOR, KassaEditor)

void kassa_valuation_editor_open (KassaContext *context, const KassaAccount *account);
