/* A breakdown against time: a column for each bucket, stacked from the largest rows. */

#include "ui/reports/kassa-chart-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define N_GRID_STEPS 5
#define MAX_COLUMN_WIDTH 72
#define REST_OPACITY 0.18

/* The rows that have a color. The others share a gray segment. */
typedef struct
{
  KassaChartMark items[KASSA_HUE_COUNT];
  guint count;
  gboolean has_rest;
} Legend;

static Legend
build_legend (const KassaChart *self, const KassaCanvas *canvas)
{
  const GPtrArray *rows = self->report->rows;
  Legend legend = { .count = MIN (rows->len, self->compact ? KASSA_HUE_COUNT / 2 : KASSA_HUE_COUNT) };

  legend.has_rest = legend.count < rows->len;
  for (guint i = 0; i < legend.count; i++)
    legend.items[i].row = rows->pdata[i];
  kassa_chart_assign_colors (legend.items, legend.count, canvas->accent);
  return legend;
}

/* The value of the legend's item at `index` in a bucket. The index after the last item gives the rest. */
static double
get_value (const KassaChart *self, const Legend *legend, guint bucket, guint index)
{
  double sum = 0;

  for (guint i = index; i < (index < legend->count ? index + 1 : self->report->rows->len); i++)
    sum += (double) kassa_report_get_line (self->report, i)->cells[bucket].amount;
  return sum;
}

/* Positive values are stacked upwards from zero, and negative ones downwards. */
static void
get_extent (const KassaChart *self, const Legend *legend, guint bucket, guint index, double *low,
            double *high)
{
  double value = get_value (self, legend, bucket, index), base = 0;

  for (guint i = 0; i < index; i++)
    base +=
        (get_value (self, legend, bucket, i) < 0) == (value < 0) ? get_value (self, legend, bucket, i) : 0;
  *low = MIN (base, base + value);
  *high = MAX (base, base + value);
}

static double
get_bucket_middle (const KassaChart *self, guint bucket)
{
  return self->plot.origin.x + (bucket + 0.5) * self->plot.size.width / self->report->buckets->len;
}

static graphene_rect_t
get_segment (const KassaChart *self, const Legend *legend, guint bucket, guint index)
{
  double width = MIN (0.72 * self->plot.size.width / self->report->buckets->len, MAX_COLUMN_WIDTH), low, high;

  get_extent (self, legend, bucket, index, &low, &high);
  return GRAPHENE_RECT_INIT (get_bucket_middle (self, bucket) - width / 2, kassa_axis_get_y (self, high),
                             width, kassa_axis_get_y (self, low) - kassa_axis_get_y (self, high));
}

/* Returns the legend's height. */
static double
arrange_legend (const KassaChart *self, const KassaCanvas *canvas, const Legend *legend, double top,
                gboolean draws)
{
  KassaTextStyle text_style = { .scale = 0.85,
                                .width = self->compact ? (self->width - 6) / 3 - 28 : self->width / 2 };
  double x = 6, y = top;

  for (guint i = 0; i < legend->count + legend->has_rest; i++)
    {
      const char *label = i < legend->count ? legend->items[i].row->label : _ ("Other");
      double width = kassa_canvas_measure (canvas, label, text_style).width + 15;

      if (x + width > self->width)
        {
          x = 6;
          y += 1.2 * self->line;
        }
      if (draws)
        {
          kassa_canvas_write (canvas, label, x + 15, y, text_style);
          if (i < legend->count)
            kassa_canvas_use_color (canvas, legend->items[i].color, 1);
          else
            kassa_canvas_use_ink (canvas, REST_OPACITY);
          kassa_canvas_fill_box (canvas, x, round (y + 0.45 * self->line) - 5, 10, 10, 3);
        }
      x += width + 13;
    }
  /* A card's height must not depend on its width. */
  return self->compact ? 2.4 * self->line : y - top + 1.2 * self->line;
}

void
kassa_stacks_lay_out (KassaChart *self, const KassaCanvas *canvas)
{
  Legend legend = build_legend (self, canvas);
  guint bucket_count = self->report->buckets->len;

  for (guint bucket = 0; bucket < bucket_count; bucket++)
    for (guint i = 0; i <= legend.count; i++)
      {
        double low, high;

        get_extent (self, &legend, bucket, i, &low, &high);
        self->low = MIN (self->low, low);
        self->high = MAX (self->high, high);
      }
  kassa_axis_lay_out (self, canvas, N_GRID_STEPS, kassa_axis_choose_height (self) - 4.2 * self->line);
  self->height =
      round (self->plot.size.height + 3 * self->line + arrange_legend (self, canvas, &legend, 0, FALSE));
  for (guint bucket = 0; bucket < bucket_count; bucket++)
    for (guint i = 0; i < legend.count; i++)
      if (get_value (self, &legend, bucket, i) != 0)
        {
          KassaChartMark mark = legend.items[i];

          mark.column = self->columns->pdata[bucket];
          mark.area = get_segment (self, &legend, bucket, i);
          g_array_append_val (self->marks, mark);
        }
}

static void
fill_segment (const KassaCanvas *canvas, graphene_rect_t area)
{
  kassa_canvas_fill_box (canvas, area.origin.x, area.origin.y, area.size.width,
                         MAX (area.size.height - 1, 0.5), 2);
}

static void
draw_labels (const KassaChart *self, const KassaCanvas *canvas)
{
  const GArray *buckets = self->report->buckets;
  KassaTextStyle text_style = KASSA_SMALL_PRINT;
  double label_width =
      kassa_canvas_measure (canvas, g_array_index (buckets, KassaReportBucket, 0).label, text_style).width
      + 14;
  guint step = (guint) ceil (label_width * buckets->len / self->plot.size.width);

  text_style.align = 0.5;
  for (guint i = 0; i < buckets->len; i++)
    {
      double x = get_bucket_middle (self, i);

      if (self->report->total.cells[i].incomplete)
        kassa_canvas_write (canvas, "?", x, 0, (KassaTextStyle){ .align = 0.5, .bold = TRUE });
      if (i % step == 0 && x + label_width / 2 - 7 <= self->width)
        kassa_canvas_write (canvas, g_array_index (buckets, KassaReportBucket, i).label, x,
                            kassa_axis_get_y (self, self->low) + 0.3 * self->line, text_style);
    }
}

static void
draw_average (const KassaChart *self, const KassaCanvas *canvas)
{
  double y = round (kassa_axis_get_y (self, (double) self->report->total.average)) + 0.5;

  cairo_move_to (canvas->cr, self->plot.origin.x, y);
  cairo_line_to (canvas->cr, self->width, y);
  kassa_canvas_use_ink (canvas, 0.55);
  cairo_set_line_width (canvas->cr, 1);
  cairo_set_dash (canvas->cr, (const double[]){ 4 }, 1, 0);
  cairo_stroke (canvas->cr);
  cairo_set_dash (canvas->cr, NULL, 0, 0);
}

void
kassa_stacks_draw (const KassaChart *self, const KassaCanvas *canvas, int active)
{
  Legend legend = build_legend (self, canvas);

  kassa_axis_draw (self, canvas);
  for (guint i = 0; i < self->marks->len; i++)
    {
      const KassaChartMark *mark = KASSA_CHART_MARK (self, i);

      kassa_canvas_use_color (canvas, mark->color,
                              active < 0 || mark->row == KASSA_CHART_MARK (self, active)->row ? 1 : 0.35);
      fill_segment (canvas, mark->area);
    }
  kassa_canvas_use_ink (canvas, REST_OPACITY);
  for (guint bucket = 0; bucket < self->report->buckets->len; bucket++)
    if (get_value (self, &legend, bucket, legend.count) != 0)
      fill_segment (canvas, get_segment (self, &legend, bucket, legend.count));
  if (self->report->buckets->len > 1)
    draw_average (self, canvas);
  draw_labels (self, canvas);
  arrange_legend (self, canvas, &legend, self->plot.size.height + 3 * self->line, TRUE);
}
