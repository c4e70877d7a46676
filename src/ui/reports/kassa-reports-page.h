#pragma once

#include "store/reports/kassa-saved-reports.h"

#include <adwaita.h>

#define KASSA_TYPE_REPORTS_PAGE (kassa_reports_page_get_type ())
G_DECLARE_FINAL_TYPE (KassaReportsPage, kassa_reports_page, KASSA, REPORTS_PAGE, AdwBreakpointBin)

GtkWidget *kassa_reports_page_new (KassaBook *book);
/* Shows the page in the window that `widget` is in, with the settings of `report`. */
void kassa_reports_page_show_saved (GtkWidget *widget, const KassaSavedReport *report);
