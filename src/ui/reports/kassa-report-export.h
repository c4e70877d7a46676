#pragma once

#include "store/reports/kassa-reports.h"
#include "ui/widgets/kassa-context.h"

typedef enum
{
  KASSA_EXPORT_CSV,
  KASSA_EXPORT_PDF,
  KASSA_EXPORT_SUMMARY, /* a PDF of the main reports for the same dates, without any filter */
} KassaExportFormat;

/* Asks for a file, and saves the report that `request` names in it. */
void kassa_report_export (KassaContext *context, const KassaReportRequest *request, const char *title,
                          KassaExportFormat format);
