#pragma once

#include "ui/organize/kassa-list-dialog.h"

/* The exchange rates, and those that are missing. */
#define KASSA_TYPE_RATES_DIALOG (kassa_rates_dialog_get_type ())
G_DECLARE_FINAL_TYPE (KassaRatesDialog, kassa_rates_dialog, KASSA, RATES_DIALOG, KassaListDialog)

void kassa_rates_dialog_open (KassaContext *context);
