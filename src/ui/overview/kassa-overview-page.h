#pragma once

#include "store/book/kassa-book.h"

#include <adwaita.h>

#define KASSA_TYPE_OVERVIEW_PAGE (kassa_overview_page_get_type ())
G_DECLARE_FINAL_TYPE (KassaOverviewPage, kassa_overview_page, KASSA, OVERVIEW_PAGE, AdwBin)

GtkWidget *kassa_overview_page_new (KassaBook *book);
