#pragma once

#include "store/reports/kassa-report-table.h"

/* What the page and the PDF say about a report. All of it is plain text. */

char *kassa_span_format (KassaDate from, KassaDate to);
/* The title, or for a trend the category's name. */
const char *kassa_report_get_heading (const KassaReport *report);
/* The one amount that sums the report up. */
char *kassa_report_format_figure (const KassaReport *report);
/* What the figure is, and how it compares with the span before. */
char *kassa_report_format_remark (const KassaReport *report);
/* A row's label and then each column's title and amount, with `separator` between them. `only_column` is NULL
 * for all columns. */
char *kassa_report_describe_row (const KassaReport *report, const KassaReportRow *row,
                                 const KassaReportColumn *only_column, const char *separator);
