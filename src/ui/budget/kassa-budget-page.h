#pragma once

#include "store/book/kassa-book.h"

#include <adwaita.h>

#define KASSA_TYPE_BUDGET_PAGE (kassa_budget_page_get_type ())
G_DECLARE_FINAL_TYPE (KassaBudgetPage, kassa_budget_page, KASSA, BUDGET_PAGE, AdwBin)

GtkWidget *kassa_budget_page_new (KassaBook *book);
