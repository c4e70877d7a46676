#pragma once

#include "ui/reports/kassa-chart.h"

struct KassaChartType
{
  void (*lay_out) (KassaChart *self, const KassaCanvas *canvas);
  void (*draw) (const KassaChart *self, const KassaCanvas *canvas, int active);
  gboolean has_row_marks;     /* the marks are rows, so a bubble goes above or below one */
  gboolean has_single_values; /* a mark stands for its column alone */
};

void kassa_ranking_lay_out (KassaChart *self, const KassaCanvas *canvas);
void kassa_ranking_draw (const KassaChart *self, const KassaCanvas *canvas, int active);
void kassa_stacks_lay_out (KassaChart *self, const KassaCanvas *canvas);
void kassa_stacks_draw (const KassaChart *self, const KassaCanvas *canvas, int active);
void kassa_flow_lay_out (KassaChart *self, const KassaCanvas *canvas);
void kassa_flow_draw (const KassaChart *self, const KassaCanvas *canvas, int active);
void kassa_timeline_lay_out (KassaChart *self, const KassaCanvas *canvas);
void kassa_timeline_draw (const KassaChart *self, const KassaCanvas *canvas, int active);
void kassa_steps_lay_out (KassaChart *self, const KassaCanvas *canvas);
void kassa_steps_draw (const KassaChart *self, const KassaCanvas *canvas, int active);

/* The number of accent colors other than slate. */
#define KASSA_HUE_COUNT ADW_ACCENT_COLOR_SLATE
/* Sets the colors of consecutive marks from their rows. Any KASSA_HUE_COUNT in sequence differ, and so do the
 * last and the first. A category keeps its own color where that allows. */
void kassa_chart_assign_colors (KassaChartMark *marks, guint count, AdwAccentColor accent);

/* The axis of amounts, in charts that have time from left to right. */
#define KASSA_SMALL_PRINT ((KassaTextStyle) { .scale = 0.85, .dimmed = TRUE })
/* Widens `low` and `high` to about `n_steps` round steps, and divides the plot between the marks. */
void kassa_axis_lay_out (KassaChart *self, const KassaCanvas *canvas, int n_steps, double plot_height);
double kassa_axis_get_y (const KassaChart *self, double amount);
void kassa_axis_draw (const KassaChart *self, const KassaCanvas *canvas);
/* The height that suits the chart's width. */
double kassa_axis_choose_height (const KassaChart *self);
