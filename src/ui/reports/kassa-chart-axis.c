#include "ui/reports/kassa-chart-private.h"

#include <math.h>

static char *
format_tick (const KassaChart *self, double value)
{
  /* The left-to-right mark keeps the sign in front in a mirrored layout. */
  return g_strdup_printf ("%s%'.0f", value < 0 ? "\u200e−" : "",
                          fabs (value) / (double) kassa_amount_get_unit (self->currency));
}

void
kassa_axis_lay_out (KassaChart *self, const KassaCanvas *canvas, int n_steps, double plot_height)
{
  double least = MAX ((self->high - self->low) / n_steps, (double) kassa_amount_get_unit (self->currency));
  double power = pow (10, floor (log10 (least)));

  self->step = power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
  self->low = floor (self->low / self->step) * self->step;
  self->high = MAX (ceil (self->high / self->step) * self->step, self->low + self->step);

  g_autofree char *widest = format_tick (self, -MAX (self->high, -self->low));
  double left = kassa_canvas_measure (canvas, widest, KASSA_SMALL_PRINT).width + 6;
  double width = (self->width - left) / MAX (self->marks->len, 1);

  self->plot = GRAPHENE_RECT_INIT (left, self->line, self->width - left, plot_height);
  for (guint i = 0; i < self->marks->len; i++)
    KASSA_CHART_MARK (self, i)->area = GRAPHENE_RECT_INIT (left + i * width, self->line, width, plot_height);
}

double
kassa_axis_get_y (const KassaChart *self, double amount)
{
  return self->plot.origin.y + self->plot.size.height * (self->high - amount) / (self->high - self->low);
}

void
kassa_axis_draw (const KassaChart *self, const KassaCanvas *canvas)
{
  KassaTextStyle text_style = KASSA_SMALL_PRINT;

  text_style.align = 1;
  for (long i = lround (self->low / self->step); i <= lround (self->high / self->step); i++)
    {
      double y = round (kassa_axis_get_y (self, (double) i * self->step));
      g_autofree char *tick = format_tick (self, (double) i * self->step);

      kassa_canvas_write (canvas, tick, self->plot.origin.x - 6, y - 0.45 * self->line, text_style);
      kassa_canvas_use_ink (canvas, i == 0 ? 0.35 : 0.09);
      kassa_canvas_fill_box (canvas, self->plot.origin.x, y, self->plot.size.width, 1, 0);
    }
}

double
kassa_axis_choose_height (const KassaChart *self)
{
  return round (self->compact ? 13 * self->line
                              : CLAMP (self->width * 0.5, 15 * self->line, 26 * self->line));
}
