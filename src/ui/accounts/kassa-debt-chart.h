#pragma once

#include "model/loans/kassa-loan.h"

#include <gtk/gtk.h>

/* The debt of a payoff plan over time. It is decoration, so show the figures beside it. */
#define KASSA_TYPE_DEBT_CHART (kassa_debt_chart_get_type ())
G_DECLARE_FINAL_TYPE (KassaDebtChart, kassa_debt_chart, KASSA, DEBT_CHART, GtkWidget)

/* Both have KassaInstalment and may be NULL. `regular_plan` is dashed, and at least as long as `plan`. The
 * chart hides without a plan. */
void kassa_debt_chart_show (KassaDebtChart *self, GArray *plan, GArray *regular_plan);
