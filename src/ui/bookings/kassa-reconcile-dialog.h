#pragma once

#include "store/bookings/kassa-reconcile.h"
#include "ui/widgets/kassa-context.h"

/* Ticking off an account's bookings against a statement. Ticks are cleared marks, and are saved at once. */
#define KASSA_TYPE_RECONCILE_DIALOG (kassa_reconcile_dialog_get_type ())
G_DECLARE_FINAL_TYPE (KassaReconcileDialog, kassa_reconcile_dialog, KASSA, RECONCILE_DIALOG, AdwDialog)

/* Opens it, or gives the open one another statement. */
void kassa_reconcile_dialog_show (KassaContext *context, const KassaBankBalance *bank);
