#pragma once

#include "store/budget/kassa-budget.h"

#include <adwaita.h>

/* A card with a period's totals: what is left, spent and earned. */
#define KASSA_TYPE_BUDGET_SUMMARY (kassa_budget_summary_get_type ())
G_DECLARE_FINAL_TYPE (KassaBudgetSummary, kassa_budget_summary, KASSA, BUDGET_SUMMARY, AdwBin)

/* `list` is the kassa_budget_list_new() of `date`. Returns whether any category has an amount. */
gboolean kassa_budget_summary_show (KassaBudgetSummary *self, KassaBook *book, GListModel *list,
                                    KassaDate date);
/* Adds the figures of `funds` to those of kassa_budget_summary_show(), and what the targets lack. */
void kassa_budget_summary_show_funds (KassaBudgetSummary *self, KassaBook *book,
                                      const KassaBudgetFunds *funds, gboolean with_unassigned);
/* Gives the card a button that leads to the Budget page. */
void kassa_budget_summary_add_link (KassaBudgetSummary *self);
