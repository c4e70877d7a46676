#pragma once

#include "store/bookings/kassa-reconcile.h"
#include "ui/widgets/kassa-editor.h"

/* Asks for a statement's balance and date. */
#define KASSA_TYPE_BANK_BALANCE_EDITOR (kassa_bank_balance_editor_get_type ())
G_DECLARE_FINAL_TYPE (KassaBankBalanceEditor, kassa_bank_balance_editor, KASSA, BANK_BALANCE_EDITOR,
                      KassaEditor)

typedef void (*KassaBankBalanceFunc) (KassaContext *context, const KassaBankBalance *bank);

/* Without a date, it starts with today and no balance. */
void kassa_bank_balance_editor_open (KassaContext *context, const KassaBankBalance *bank,
                                     KassaBankBalanceFunc done);
