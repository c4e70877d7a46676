#pragma once

#include "store/reports/kassa-reports.h"

#include <gtk/gtk.h>

/* A column view of the report, which it borrows. An amount that has bookings is a button that lists them. */
GtkWidget *kassa_report_grid_new (const KassaReport *report);
