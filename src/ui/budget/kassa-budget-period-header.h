#pragma once

#include "store/budget/kassa-budget.h"

#include <adwaita.h>

/* The head of a period's columns in the budget grid: its name, funds and totals. */
#define KASSA_TYPE_BUDGET_PERIOD_HEADER (kassa_budget_period_header_get_type ())
G_DECLARE_FINAL_TYPE (KassaBudgetPeriodHeader, kassa_budget_period_header, KASSA, BUDGET_PERIOD_HEADER,
                      GtkBox)

void kassa_budget_period_header_show (KassaBudgetPeriodHeader *self, const KassaBudgetSheet *sheet,
                                      const KassaCurrency *currency);
