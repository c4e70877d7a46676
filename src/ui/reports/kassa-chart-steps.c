/* A forecast: days from left to right, with a step wherever the balance changes. */

#include "model/kassa-period.h"
#include "ui/reports/kassa-chart-private.h"
#include "ui/widgets/kassa-dates.h"

#include <glib/gi18n.h>
#include <math.h>

#define N_GRID_STEPS 4
#define DOT_RADIUS 5
/* A longer forecast is labelled by months. */
#define MAX_SHORT_DAYS 70
#define WIDE_CHART_WIDTH 700
/* In pixels, for days narrower than a pixel. */
#define GROUP_WIDTH 1.5
#define MIN_VISIBLE_STEP 0.5

static const KassaForecastPoint *
get_point (const GArray *points, guint day)
{
  return &g_array_index (points, KassaForecastPoint, day);
}

void
kassa_steps_lay_out (KassaChart *self, const KassaCanvas *canvas)
{
  const GArray *points = self->forecast->points,
               *baseline = self->forecast->baseline ? self->forecast->baseline : points;

  self->low = self->high = (double) self->forecast->lowest.balance;
  for (guint day = 0; day < points->len; day++)
    {
      g_array_append_vals (self->marks, &(KassaChartMark){ 0 }, 1);
      self->high = MAX (self->high,
                        (double) MAX (get_point (points, day)->balance, get_point (baseline, day)->balance));
      self->low = MIN (self->low, (double) get_point (baseline, day)->balance);
    }

  /* The range holds zero, unless that is so far off that it would flatten the steps. */
  double range = self->high - self->low;
  self->low = range > 0 && self->low > 2 * range ? self->low - range / 4 : MIN (self->low, 0);
  self->high = MAX (self->high, 0);
  self->height = round ((self->width >= WIDE_CHART_WIDTH ? 11 : 8.5) * self->line);
  kassa_axis_lay_out (self, canvas, N_GRID_STEPS, self->height - 2.3 * self->line);
}

/* Keeps the lowest and the highest balance of each `group_size` days, in their order. */
static void
trace_extremes (const KassaChart *self, const GArray *points, guint group_size, cairo_t *cr)
{
  for (guint start = 0; start < self->marks->len; start += group_size)
    {
      guint end = MIN (start + group_size, self->marks->len), lowest = start, highest = start;
      double x = KASSA_CHART_MARK (self, start)->area.origin.x;

      for (guint day = start + 1; day < end; day++)
        {
          lowest = get_point (points, day)->balance < get_point (points, lowest)->balance ? day : lowest;
          highest = get_point (points, day)->balance > get_point (points, highest)->balance ? day : highest;
        }

      double first_y = kassa_axis_get_y (self, (double) get_point (points, MIN (lowest, highest))->balance);
      double second_y = kassa_axis_get_y (self, (double) get_point (points, MAX (lowest, highest))->balance);
      cairo_line_to (cr, x, first_y);
      if (fabs (second_y - first_y) >= MIN_VISIBLE_STEP)
        cairo_line_to (cr, KASSA_CHART_MARK (self, end - 1)->area.origin.x, second_y);
    }
  cairo_line_to (cr, self->width,
                 kassa_axis_get_y (self, (double) get_point (points, self->marks->len - 1)->balance));
}

static void
trace_steps (const KassaChart *self, const GArray *points, cairo_t *cr)
{
  double day_width = KASSA_CHART_MARK (self, 0)->area.size.width;

  cairo_new_path (cr);
  if (day_width > 0 && day_width < 1)
    {
      trace_extremes (self, points, (guint) ceil (GROUP_WIDTH / day_width), cr);
      return;
    }
  for (guint day = 0; day < self->marks->len; day++)
    {
      const graphene_rect_t *area = &KASSA_CHART_MARK (self, day)->area;

      cairo_line_to (cr, area->origin.x, kassa_axis_get_y (self, (double) get_point (points, day)->balance));
      cairo_rel_line_to (cr, area->size.width, 0);
    }
}

static void
draw_ends (const KassaChart *self, const KassaCanvas *canvas, double y)
{
  const GArray *points = self->forecast->points;
  KassaDate last_date = get_point (points, points->len - 1)->date;
  gboolean ends_at_payday = kassa_date_add_days (last_date, 1) == self->forecast->payday;
  g_autofree char *first = kassa_day_format (get_point (points, 0)->date, FALSE);
  g_autofree char *end = kassa_day_format (ends_at_payday ? self->forecast->payday : last_date, FALSE);
  g_autofree char *last = ends_at_payday ? g_strdup_printf (_ ("Payday: %s"), end) : g_strdup (end);
  KassaTextStyle text_style = KASSA_SMALL_PRINT;

  kassa_canvas_write (canvas, first, self->plot.origin.x, y, text_style);
  text_style.align = 1;
  kassa_canvas_write (canvas, last, self->width, y, text_style);
}

/* January shows as its year. */
static void
draw_months (const KassaChart *self, const KassaCanvas *canvas, double y)
{
  static const int month_steps[] = { 1, 2, 3, 6, 12, 24 };
  double label_width = kassa_canvas_measure (canvas, "00000", KASSA_SMALL_PRINT).width + 6;
  double month_width = 30 * KASSA_CHART_MARK (self, 0)->area.size.width;
  guint step = 0;

  while (step + 1 < G_N_ELEMENTS (month_steps) && month_steps[step] * month_width < label_width)
    step++;
  for (guint day = 0; day < self->marks->len; day++)
    {
      KassaDate date = get_point (self->forecast->points, day)->date;
      double x = roundf (KASSA_CHART_MARK (self, day)->area.origin.x);

      if (date % 100 != 1
          || kassa_months_between (200001, kassa_date_get_month (date)) % month_steps[step] != 0)
        continue;

      g_autofree char *label = kassa_date_format (date, date / 100 % 100 == 1 ? "%Y" : "%Ob");
      kassa_canvas_use_ink (canvas, 0.07);
      kassa_canvas_fill_box (canvas, x, self->plot.origin.y, 1, self->plot.size.height, 0);
      if (x + kassa_canvas_measure (canvas, label, KASSA_SMALL_PRINT).width <= self->width)
        kassa_canvas_write (canvas, label, x, y, KASSA_SMALL_PRINT);
    }
}

/* Paints the balance in `color` between two heights. */
static void
draw_band (const KassaChart *self, const KassaCanvas *canvas, AdwAccentColor color, double top, double bottom)
{
  double base = kassa_axis_get_y (self, MAX (self->low, 0));

  cairo_save (canvas->cr);
  cairo_new_path (canvas->cr);
  cairo_rectangle (canvas->cr, 0, top, self->width, bottom - top);
  cairo_clip (canvas->cr);
  trace_steps (self, self->forecast->points, canvas->cr);
  cairo_line_to (canvas->cr, self->width, base);
  cairo_line_to (canvas->cr, self->plot.origin.x, base);
  kassa_canvas_fill_translucent (canvas, color);
  trace_steps (self, self->forecast->points, canvas->cr);
  kassa_canvas_use_color (canvas, color, 1);
  cairo_set_line_join (canvas->cr, CAIRO_LINE_JOIN_ROUND);
  cairo_set_line_width (canvas->cr, CLAMP (KASSA_CHART_MARK (self, 0)->area.size.width, 1.5, 3));
  cairo_stroke (canvas->cr);
  cairo_restore (canvas->cr);
}

static void
draw_baseline (const KassaChart *self, const KassaCanvas *canvas)
{
  trace_steps (self, self->forecast->baseline, canvas->cr);
  kassa_canvas_use_ink (canvas, 0.3);
  cairo_set_line_width (canvas->cr, 1);
  cairo_stroke (canvas->cr);
}

void
kassa_steps_draw (const KassaChart *self, const KassaCanvas *canvas, int active)
{
  const KassaForecast *forecast = self->forecast;
  int day = active >= 0
                ? active
                : kassa_date_days_between (get_point (forecast->points, 0)->date, forecast->lowest.date);
  KassaAmount balance = get_point (forecast->points, day)->balance;
  double zero = forecast->lowest.balance < 0 ? kassa_axis_get_y (self, 0) : self->height;
  graphene_point_t middle;

  kassa_axis_draw (self, canvas);
  (self->marks->len > MAX_SHORT_DAYS ? draw_months : draw_ends) (
      self, canvas, kassa_axis_get_y (self, self->low) + 0.3 * self->line);
  if (forecast->baseline)
    draw_baseline (self, canvas);
  if (zero > self->plot.origin.y || forecast->lowest.balance >= 0)
    draw_band (self, canvas, canvas->accent, 0, zero);
  if (forecast->lowest.balance < 0)
    draw_band (self, canvas, ADW_ACCENT_COLOR_RED, zero, self->height);
  graphene_rect_get_center (&KASSA_CHART_MARK (self, day)->area, &middle);
  kassa_canvas_use_color (canvas, balance < 0 ? ADW_ACCENT_COLOR_RED : canvas->accent, 0.25);
  kassa_canvas_fill_dot (canvas, middle.x, kassa_axis_get_y (self, (double) balance), 2 * DOT_RADIUS);
  kassa_canvas_use_color (canvas, balance < 0 ? ADW_ACCENT_COLOR_RED : canvas->accent, 1);
  kassa_canvas_fill_dot (canvas, middle.x, kassa_axis_get_y (self, (double) balance), DOT_RADIUS);
}
