#pragma once

#include "ui/organize/kassa-list-dialog.h"

/* The rules, in the order in which they apply. */
#define KASSA_TYPE_RULES_DIALOG (kassa_rules_dialog_get_type ())
G_DECLARE_FINAL_TYPE (KassaRulesDialog, kassa_rules_dialog, KASSA, RULES_DIALOG, KassaListDialog)

void kassa_rules_dialog_open (KassaContext *context);
