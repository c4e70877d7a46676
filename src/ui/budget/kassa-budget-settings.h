#pragma once

#include "ui/widgets/kassa-editor.h"

/* Payday, the budget's start, and budgeting to zero. */
#define KASSA_TYPE_BUDGET_SETTINGS (kassa_budget_settings_get_type ())
G_DECLARE_FINAL_TYPE (KassaBudgetSettings, kassa_budget_settings, KASSA, BUDGET_SETTINGS, KassaEditor)

void kassa_budget_settings_open (KassaContext *context);
