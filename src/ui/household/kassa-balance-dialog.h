#pragma once

#include "store/people/kassa-person.h"
#include "ui/widgets/kassa-context.h"

/* The shared bookings and the payments behind a person's balance. */
#define KASSA_TYPE_BALANCE_DIALOG (kassa_balance_dialog_get_type ())
G_DECLARE_FINAL_TYPE (KassaBalanceDialog, kassa_balance_dialog, KASSA, BALANCE_DIALOG, AdwDialog)

void kassa_balance_dialog_open (KassaContext *context, const KassaPerson *person);
