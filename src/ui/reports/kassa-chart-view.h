#pragma once

#include "store/forecast/kassa-forecast.h"
#include "store/reports/kassa-reports.h"

#include <gtk/gtk.h>

/* Shows a chart. The pointer and the arrow keys choose a mark; a click or Enter lists a report's bookings. */
#define KASSA_TYPE_CHART_VIEW (kassa_chart_view_get_type ())
G_DECLARE_FINAL_TYPE (KassaChartView, kassa_chart_view, KASSA, CHART_VIEW, GtkWidget)

/* Borrows `report` until it is given another. */
void kassa_chart_view_show (KassaChartView *self, const KassaReport *report, gboolean compact);
/* Borrows `forecast` in the same way; it may be NULL. */
void kassa_chart_view_show_forecast (KassaChartView *self, const KassaForecast *forecast);
