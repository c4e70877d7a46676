#pragma once

#include "store/forecast/kassa-forecast.h"
#include "store/reports/kassa-report-table.h"
#include "ui/reports/kassa-canvas.h"

/* The drawing of a report or a forecast, for the screen and for PDF. */

/* One of the first two is set. */
typedef struct
{
  const KassaReport *report;
  const KassaForecast *forecast;
  gboolean compact; /* for a card among others */
} KassaChartSource;

/* A bar or a point: one figure that can be pointed at. */
typedef struct
{
  const KassaReportRow *row;       /* NULL in a forecast, which has a mark for each of its points */
  const KassaReportColumn *column; /* whose bookings it leads to */
  graphene_rect_t area;
  double start, end;    /* its slice of the ring, in turns from the top */
  AdwAccentColor color; /* in a breakdown or a flow diagram */
} KassaChartMark;

typedef struct KassaChartType KassaChartType;

typedef struct
{
  const KassaChartType *type;
  const KassaReport *report;
  const KassaForecast *forecast;
  gboolean compact;
  GPtrArray *columns; /* the report's KassaReportColumn, or NULL */
  const KassaCurrency *currency;
  double width, height, line;
  GArray *marks; /* KassaChartMark, in reading order */
  graphene_rect_t ring, plot;
  double low, high, step; /* the range of amounts, and that between two grid lines */
} KassaChart;

#define KASSA_CHART_MARK(chart, index) (&g_array_index ((chart)->marks, KassaChartMark, (index)))

/* Borrows `source`. Of `canvas` it needs only the font and the accent. */
KassaChart *kassa_chart_new (KassaChartSource source, const KassaCanvas *canvas, double width);
void kassa_chart_free (KassaChart *self);
/* The index of the mark at a point, or -1. */
int kassa_chart_pick (const KassaChart *self, double x, double y);
/* A mark's name, and then its values, each after `separator`. */
char *kassa_chart_describe (const KassaChart *self, int index, const char *separator);
/* The mark at `active`, unless that is -1, stands out and shows its values. */
void kassa_chart_draw (const KassaChart *self, const KassaCanvas *canvas, int active);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaChart, kassa_chart_free)
