#pragma once

#include "store/reports/kassa-saved-reports.h"

#include <adwaita.h>

/* A saved report in brief, which leads to the whole. */
#define KASSA_TYPE_REPORT_CARD (kassa_report_card_get_type ())
G_DECLARE_FINAL_TYPE (KassaReportCard, kassa_report_card, KASSA, REPORT_CARD, AdwBin)

/* `item` holds a KassaSavedReport. */
GtkWidget *kassa_report_card_new (KassaBook *book, gpointer item);
