#pragma once

#include "store/reports/kassa-reports.h"

#include <gtk/gtk.h>

/* Loads a report on a worker thread, and again when the book changes while a widget is shown. */
typedef struct KassaReportLoader KassaReportLoader;

/* `report` is NULL after a failure. Otherwise it is valid until the next call with a report has returned. */
typedef void (*KassaReportFunc) (GtkWidget *widget, const KassaReport *report);

/* `widget` must free it when it is disposed. */
KassaReportLoader *kassa_report_loader_new (GtkWidget *widget, KassaBook *book, KassaReportFunc func);
void kassa_report_loader_free (KassaReportLoader *self);
/* Cancels any load, and starts one for `request`. */
void kassa_report_loader_request (KassaReportLoader *self, const KassaReportRequest *request);
