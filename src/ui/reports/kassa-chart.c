#include "ui/reports/kassa-chart-private.h"
#include "ui/reports/kassa-report-text.h"
#include "ui/widgets/kassa-dates.h"

#include <math.h>

#define BUBBLE_PADDING 9

static const KassaChartType ranking_type = { kassa_ranking_lay_out, kassa_ranking_draw,
                                             .has_row_marks = TRUE };
static const KassaChartType stacks_type = { kassa_stacks_lay_out, kassa_stacks_draw,
                                            .has_single_values = TRUE };
static const KassaChartType flow_type = { kassa_flow_lay_out, kassa_flow_draw, TRUE, TRUE };
static const KassaChartType timeline_type = { kassa_timeline_lay_out, kassa_timeline_draw };
static const KassaChartType steps_type = { kassa_steps_lay_out, kassa_steps_draw };

static const KassaChartType *
choose_type (const KassaReport *report)
{
  if (!report)
    return &steps_type;
  if (kassa_report_kind_is_breakdown (report->request.kind))
    return report->buckets->len > 0 ? &stacks_type : &ranking_type;
  return report->request.kind == KASSA_REPORT_FLOW ? &flow_type : &timeline_type;
}

/* Slate for a row without a color. */
static AdwAccentColor
get_own_color (const KassaChartMark *mark)
{
  return kassa_color_from_word (mark->row ? mark->row->color : NULL);
}

void
kassa_chart_assign_colors (KassaChartMark *marks, guint count, AdwAccentColor accent)
{
  for (guint i = 0; i < count; i++)
    {
      guint taken = i > 0 && i == count - 1 ? 1U << marks[0].color : 0, reserved = 0;
      const KassaFilter *filter = &marks[i].row->filter;

      for (guint j = i - MIN (i, KASSA_HUE_COUNT - 1); j < i; j++)
        taken |= 1U << marks[j].color;
      for (guint j = i + 1; j < MIN (count, i + KASSA_HUE_COUNT); j++)
        reserved |= 1U << get_own_color (&marks[j]);

      marks[i].color = get_own_color (&marks[i]);
      if (!(taken & 1U << marks[i].color) && (marks[i].row->color || filter->uncategorized))
        continue;
      marks[i].color = ADW_ACCENT_COLOR_SLATE;
      /* Three steps on in the list of accents is a clearly different hue. The second round ignores
       * reservations. */
      for (guint step = 0; step < 2 * KASSA_HUE_COUNT && marks[i].color == ADW_ACCENT_COLOR_SLATE; step++)
        {
          AdwAccentColor color = (accent + 3 * (i + step)) % KASSA_HUE_COUNT;

          if (!((taken | (step < KASSA_HUE_COUNT ? reserved : 0)) & 1U << color))
            marks[i].color = color;
        }
    }
}

KassaChart *
kassa_chart_new (KassaChartSource source, const KassaCanvas *canvas, double width)
{
  KassaChart *self = g_new0 (KassaChart, 1);

  self->report = source.report;
  self->forecast = source.forecast;
  self->currency = source.forecast ? source.forecast->currency : source.report->currency;
  self->width = width;
  self->line = kassa_canvas_get_line (canvas);
  self->marks = g_array_new (FALSE, FALSE, sizeof (KassaChartMark));
  self->type = choose_type (source.report);
  self->compact = source.compact;
  self->columns = source.report ? kassa_report_list_columns (source.report) : NULL;
  self->type->lay_out (self, canvas);
  return self;
}

void
kassa_chart_free (KassaChart *self)
{
  g_array_unref (self->marks);
  g_clear_pointer (&self->columns, g_ptr_array_unref);
  g_free (self);
}

int
kassa_chart_pick (const KassaChart *self, double x, double y)
{
  double radius = self->ring.size.width / 2;
  double across = x - self->ring.origin.x - radius, down = y - self->ring.origin.y - radius;
  gboolean on_ring = hypot (across, down) < radius && hypot (across, down) > radius / 2;
  double turn = fmod (atan2 (across, -down) / (2 * G_PI) + 1, 1);

  for (guint i = 0; i < self->marks->len; i++)
    {
      const KassaChartMark *mark = KASSA_CHART_MARK (self, i);

      if (on_ring ? turn >= mark->start && turn < mark->end
                  : graphene_rect_contains_point (&mark->area, &GRAPHENE_POINT_INIT (x, y)))
        return (int) i;
    }
  return -1;
}

char *
kassa_chart_describe (const KassaChart *self, int index, const char *separator)
{
  const KassaChartMark *mark = KASSA_CHART_MARK (self, index);

  if (self->report)
    return kassa_report_describe_row (self->report, mark->row,
                                      self->type->has_single_values ? mark->column : NULL, separator);

  const KassaForecastPoint *point = &g_array_index (self->forecast->points, KassaForecastPoint, index);
  g_autofree char *day = kassa_day_format (point->date, TRUE);
  g_autofree char *balance = kassa_amount_format (point->balance, self->currency, KASSA_AMOUNT_FORMAT_SYMBOL);

  return g_strjoin (separator, day, balance, NULL);
}

/* Beside a column, and below or above a row, so that it does not cover what it describes. */
static void
draw_bubble (const KassaChart *self, const KassaCanvas *canvas, int index)
{
  const graphene_rect_t *area = &KASSA_CHART_MARK (self, index)->area;
  g_autofree char *text = kassa_chart_describe (self, index, "\n");
  g_autofree char *name = g_strndup (text, strcspn (text, "\n"));
  const char *values = text + strlen (name) + 1;
  KassaTextStyle small = { .scale = 0.9, .width = self->width - 2 * BUBBLE_PADDING }, bold = small;

  bold.bold = TRUE;
  graphene_size_t head = kassa_canvas_measure (canvas, name, bold);
  graphene_size_t body = kassa_canvas_measure (canvas, values, small);
  double width = MAX (head.width, body.width) + 2 * BUBBLE_PADDING;
  double height = head.height + body.height + 2 * BUBBLE_PADDING;
  double right = area->origin.x + area->size.width, bottom = area->origin.y + area->size.height;
  double x = right + width + 6 <= self->width ? right + 6 : area->origin.x - width - 6, y = area->origin.y;

  if (self->type->has_row_marks)
    {
      x = right - width;
      y = bottom + height <= self->height ? bottom : area->origin.y - height;
    }
  x = MAX (MIN (x, self->width - width), 0);
  y = MAX (MIN (y, self->height - height), 0);

  KassaCanvas inverse = *canvas;
  inverse.ink = (GdkRGBA){ 1, 1, 1, 1 };
  kassa_canvas_use_ink (&inverse, 0.15);
  kassa_canvas_fill_box (canvas, x - 1, y - 1, width + 2, height + 2, BUBBLE_PADDING + 1);
  cairo_set_source_rgb (canvas->cr, 0.1, 0.1, 0.12);
  kassa_canvas_fill_box (canvas, x, y, width, height, BUBBLE_PADDING);
  kassa_canvas_write (&inverse, name, x + BUBBLE_PADDING, y + BUBBLE_PADDING, bold);
  kassa_canvas_write (&inverse, values, x + BUBBLE_PADDING, y + BUBBLE_PADDING + head.height, small);
}

void
kassa_chart_draw (const KassaChart *self, const KassaCanvas *canvas, int active)
{
  const KassaChartMark *mark = active >= 0 ? KASSA_CHART_MARK (self, active) : NULL;

  if (mark)
    {
      kassa_canvas_use_ink (canvas, 0.07);
      kassa_canvas_fill_box (canvas, mark->area.origin.x, mark->area.origin.y, mark->area.size.width,
                             mark->area.size.height, 8);
    }
  self->type->draw (self, canvas, active);
  if (mark)
    draw_bubble (self, canvas, active);
}
