#pragma once

#include "store/reports/kassa-reports.h"

/* A report as a table, for the screen, CSV and PDF alike. Its lines are the rows and then the total. */

typedef struct
{
  const char *title; /* translated in what kassa_report_list_columns() returns */
  gsize offset;      /* of the amount in a KassaReportRow */
  gboolean is_change;
  gboolean of_this_span, of_earlier_span;
  gboolean has_bookings; /* kassa_report_column_get_filter() lists those that add up to it */
  gboolean needs_gains;
  gboolean needs_future;
  const KassaReportBucket *bucket; /* if set, the amount is the row's cell at `cell_index` */
  guint cell_index;
} KassaReportColumn;

const char *kassa_report_get_title (const KassaReportRequest *request);
/* The title above the rows' labels. */
const char *kassa_report_get_row_title (const KassaReport *self);
/* The KassaReportColumn that apply; those of the span before only if it has anything. The array owns them. */
GPtrArray *kassa_report_list_columns (const KassaReport *self);
guint kassa_report_count_lines (const KassaReport *self);
const KassaReportRow *kassa_report_get_line (const KassaReport *self, guint index);

KassaAmount kassa_report_column_get (const KassaReportColumn *self, const KassaReportRow *row);
/* Whether a missing rate has left something out of the cell. */
gboolean kassa_report_column_is_incomplete (const KassaReportColumn *self, const KassaReportRow *row);
/* For people, with the currency. It says so if a rate is missing. */
char *kassa_report_column_format (const KassaReportColumn *self, const KassaReport *report,
                                  const KassaReportRow *row);
KassaFilter kassa_report_column_get_filter (const KassaReportColumn *self, const KassaReportRow *row);
gboolean kassa_report_column_has_bookings (const KassaReportColumn *self, const KassaReportRow *row);
