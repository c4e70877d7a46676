/* Months from left to right: columns for what flows, and a line for net worth. */

#include "ui/reports/kassa-chart-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define N_GRID_STEPS 5
#define MAX_COLUMN_WIDTH 40
#define GAIN_OPACITY 0.55

static gboolean
is_income (const KassaChartMark *mark)
{
  return mark->column->offset == offsetof (KassaReportRow, income);
}

static double
get_value (const KassaChartMark *mark, gboolean earlier)
{
  if (is_income (mark))
    return (double) (earlier ? mark->row->earlier_income : mark->row->income);
  return (double) (earlier ? mark->row->earlier_amount : mark->row->amount);
}

static double
get_middle (const KassaChartMark *mark)
{
  return mark->area.origin.x + mark->area.size.width / 2;
}

void
kassa_timeline_lay_out (KassaChart *self, const KassaCanvas *canvas)
{
  const GPtrArray *columns = self->columns;

  for (guint i = 0; i < self->report->rows->len; i++)
    for (guint k = 0; k < columns->len; k++)
      {
        KassaChartMark mark = { self->report->rows->pdata[i], columns->pdata[k] };

        if (mark.column->has_bookings)
          g_array_append_val (self->marks, mark);
      }
  /* The range starts from zero, so that heights compare. */
  for (guint i = 0; i < self->marks->len * 2; i++)
    {
      const KassaChartMark *mark = KASSA_CHART_MARK (self, i / 2);
      double value = get_value (mark, i % 2 == 1), paid_in = (double) mark->row->paid_in;

      self->low = MIN (self->low, MIN (value, paid_in));
      self->high = MAX (self->high, MAX (value, paid_in));
    }
  self->height = kassa_axis_choose_height (self);
  kassa_axis_lay_out (self, canvas, N_GRID_STEPS, self->height - 5.2 * self->line);
}

/* Names every month that there is room for, or else every second, third, sixth or some Januaries. */
static void
draw_months (const KassaChart *self, const KassaCanvas *canvas)
{
  GPtrArray *rows = self->report->rows;
  double width = self->plot.size.width / (double) rows->len,
         y = kassa_axis_get_y (self, self->low) + 0.3 * self->line;
  int every = (int) ceil (2.1 * self->line / width), named_year = 0;
  KassaTextStyle text_style = KASSA_SMALL_PRINT;

  text_style.align = 0.5;
  every = every <= 4 ? every : every <= 6 ? 6 : (every + 11) / 12 * 12;
  for (guint i = 0; i < rows->len; i++)
    {
      const KassaReportRow *row = rows->pdata[i];
      double x = self->plot.origin.x + (i + 0.5) * width;
      int year = row->month / 100;

      if (row->incomplete)
        kassa_canvas_write (canvas, "?", x, 0, (KassaTextStyle){ .align = 0.5, .bold = TRUE });
      if ((year * 12 + row->month % 100 - 1) % every != 0)
        continue;

      g_autofree char *month = kassa_date_format (kassa_month_first_day (row->month), "%Ob");
      g_autofree char *number = g_strdup_printf ("%d", year);
      x = MIN (x, self->width - self->line);
      if (every < 12)
        kassa_canvas_write (canvas, month, x, y, text_style);
      if (year != named_year)
        kassa_canvas_write (canvas, number, x, y + (every < 12 ? 0.9 * self->line : 0), text_style);
      named_year = year;
    }
}

static AdwAccentColor
get_color (const KassaChart *self, const KassaCanvas *canvas, const KassaChartMark *mark)
{
  gboolean warm = canvas->accent >= ADW_ACCENT_COLOR_YELLOW && canvas->accent <= ADW_ACCENT_COLOR_PINK;

  if (self->report->total.color)
    return kassa_color_from_word (self->report->total.color);
  if (self->report->request.kind != KASSA_REPORT_INCOME_AND_EXPENSES || is_income (mark))
    return canvas->accent;
  return warm ? ADW_ACCENT_COLOR_SLATE : ADW_ACCENT_COLOR_ORANGE;
}

static AdwAccentColor
get_gain_color (const KassaCanvas *canvas)
{
  return canvas->accent == ADW_ACCENT_COLOR_GREEN || canvas->accent == ADW_ACCENT_COLOR_TEAL
             ? ADW_ACCENT_COLOR_YELLOW
             : ADW_ACCENT_COLOR_GREEN;
}

static void
draw_column (const KassaChart *self, const KassaCanvas *canvas, const KassaChartMark *mark)
{
  double room = mark->area.size.width, width = MIN (room * 0.68, MAX_COLUMN_WIDTH);
  double x = get_middle (mark) - width / 2, base = round (kassa_axis_get_y (self, 0));
  double top = kassa_axis_get_y (self, get_value (mark, FALSE));

  /* A month's two columns stand together, income first. */
  if (self->marks->len > self->report->rows->len)
    x += (is_income (mark) ? 1 : -1) * MAX ((room - width) / 2 - 1, 0);
  kassa_canvas_use_color (canvas, get_color (self, canvas, mark), mark->row->incomplete ? 0.45 : 1);
  if (get_value (mark, FALSE) != 0)
    kassa_canvas_fill_box (canvas, x, MIN (top, base), width, MAX (fabs (base - top), 1), 4);
  kassa_canvas_use_ink (canvas, 0.8);
  if (get_value (mark, TRUE) != 0)
    kassa_canvas_fill_box (canvas, x, round (kassa_axis_get_y (self, get_value (mark, TRUE))) - 1, width, 2,
                           1);
}

static void
trace_line (const KassaChart *self, cairo_t *cr, gboolean earlier)
{
  cairo_new_path (cr);
  for (guint i = 0; i < self->marks->len; i++)
    cairo_line_to (cr, get_middle (KASSA_CHART_MARK (self, i)),
                   kassa_axis_get_y (self, get_value (KASSA_CHART_MARK (self, i), earlier)));
}

static void
stroke_earlier (const KassaCanvas *canvas)
{
  kassa_canvas_use_ink (canvas, 0.55);
  cairo_set_line_width (canvas->cr, 2);
  cairo_set_dash (canvas->cr, (const double[]){ 4 }, 1, 0);
  cairo_stroke (canvas->cr);
  cairo_set_dash (canvas->cr, NULL, 0, 0);
}

/* The band between what was paid in and the net worth. */
static void
draw_gains (const KassaChart *self, const KassaCanvas *canvas)
{
  trace_line (self, canvas->cr, FALSE);
  for (guint i = self->marks->len; i-- > 0;)
    cairo_line_to (canvas->cr, get_middle (KASSA_CHART_MARK (self, i)),
                   kassa_axis_get_y (self, (double) KASSA_CHART_MARK (self, i)->row->paid_in));
  kassa_canvas_use_color (canvas, get_gain_color (canvas), GAIN_OPACITY);
  cairo_fill (canvas->cr);
}

static void
draw_line (const KassaChart *self, const KassaCanvas *canvas, int active)
{
  cairo_t *cr = canvas->cr;

  trace_line (self, cr, FALSE);
  cairo_line_to (cr, get_middle (KASSA_CHART_MARK (self, self->marks->len - 1)), kassa_axis_get_y (self, 0));
  cairo_line_to (cr, get_middle (KASSA_CHART_MARK (self, 0)), kassa_axis_get_y (self, 0));
  kassa_canvas_fill_translucent (canvas, canvas->accent);
  if (self->report->has_gains)
    draw_gains (self, canvas);
  if (self->report->has_earlier)
    {
      trace_line (self, cr, TRUE);
      stroke_earlier (canvas);
    }
  trace_line (self, cr, FALSE);
  kassa_canvas_stroke_line (canvas, canvas->accent);
  for (guint i = 0; i < self->marks->len; i++)
    {
      const KassaChartMark *mark = KASSA_CHART_MARK (self, i);
      double radius = active == (int) i ? 6.5 : MIN (mark->area.size.width / 5, 4.5);

      kassa_canvas_fill_dot (canvas, get_middle (mark), kassa_axis_get_y (self, get_value (mark, FALSE)),
                             radius);
    }
}

static void
draw_legend (const KassaChart *self, const KassaCanvas *canvas, gboolean is_line)
{
  double x = 6, y = self->height - 1.2 * self->line, middle = round (y + 0.45 * self->line);

  for (guint i = 0; i < self->marks->len / self->report->rows->len; i++)
    {
      const KassaChartMark *mark = KASSA_CHART_MARK (self, i);
      const char *title = is_line ? kassa_report_get_title (&self->report->request) : mark->column->title;

      kassa_canvas_use_color (canvas, get_color (self, canvas, mark), 1);
      kassa_canvas_fill_box (canvas, x, middle - 5, 10, 10, 3);
      x += kassa_canvas_write (canvas, title, x + 15, y, KASSA_SMALL_PRINT).width + 28;
    }
  if (self->report->has_gains)
    {
      kassa_canvas_use_color (canvas, get_gain_color (canvas), GAIN_OPACITY);
      kassa_canvas_fill_box (canvas, x, middle - 5, 10, 10, 3);
      x += kassa_canvas_write (canvas, _ ("Gained"), x + 15, y, KASSA_SMALL_PRINT).width + 28;
    }
  if (!self->report->has_earlier)
    return;
  kassa_canvas_use_ink (canvas, 0.8);
  if (is_line)
    {
      cairo_move_to (canvas->cr, x, middle);
      cairo_rel_line_to (canvas->cr, 12, 0);
      stroke_earlier (canvas);
    }
  else
    kassa_canvas_fill_box (canvas, x, middle - 1, 12, 2, 1);
  kassa_canvas_write (canvas, _ ("Period Before"), x + 17, y, KASSA_SMALL_PRINT);
}

void
kassa_timeline_draw (const KassaChart *self, const KassaCanvas *canvas, int active)
{
  gboolean is_line = self->report->request.kind == KASSA_REPORT_NET_WORTH;

  kassa_axis_draw (self, canvas);
  if (is_line)
    draw_line (self, canvas, active);
  for (guint i = 0; i < self->marks->len && !is_line; i++)
    draw_column (self, canvas, KASSA_CHART_MARK (self, i));
  draw_months (self, canvas);
  draw_legend (self, canvas, is_line);
}
