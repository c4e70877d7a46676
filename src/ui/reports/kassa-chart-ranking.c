/* Bars from the largest down, beside a ring of their shares. */

#include "ui/reports/kassa-chart-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_BARS 15
#define MAX_COMPACT_BARS 5
#define INSET 9
#define BAR_HEIGHT 7

/* In lines of text. */
#define ROW_HEIGHT 2.5
#define RING_SIZE 12
#define LARGE_RING_SIZE 17
#define LARGE_RING_WIDTH 48
#define SIDE_BY_SIDE_WIDTH 28

static gboolean
has_bar (const KassaReportRow *row)
{
  return row->amount != 0 || row->incomplete;
}

void
kassa_ranking_lay_out (KassaChart *self, const KassaCanvas *canvas)
{
  const KassaReport *report = self->report;
  /* Tags overlap, and payees are too many for a ring. */
  gboolean has_ring = !self->compact && report->request.kind != KASSA_REPORT_PAYEES
                      && report->request.kind != KASSA_REPORT_TAGS;
  double ring =
      has_ring ? (self->width >= LARGE_RING_WIDTH * self->line ? LARGE_RING_SIZE : RING_SIZE) * self->line
               : 0;
  gboolean beside = ring > 0 && self->width >= SIDE_BY_SIDE_WIDTH * self->line;
  double left = beside ? ring + 2 * self->line : 0, y = ring > 0 && !beside ? ring + self->line : 0;
  double height = round (ROW_HEIGHT * self->line), whole = 0, turn = 0;

  for (guint i = 0; i < report->rows->len; i++)
    whole += (double) MAX (kassa_report_get_line (report, i)->amount, 0);
  for (guint i = 0; i < report->rows->len && self->marks->len < (self->compact ? MAX_COMPACT_BARS : MAX_BARS);
       i++)
    {
      const KassaReportRow *row = report->rows->pdata[i];
      KassaChartMark mark = { row, self->columns->pdata[0],
                              GRAPHENE_RECT_INIT (left, y, self->width - left, height), turn,
                              turn + (row->amount > 0 ? (double) row->amount / whole : 0) };

      if (!has_bar (row))
        continue;
      self->high = MAX (self->high, (double) MAX (row->amount, row->earlier_amount));
      turn = mark.end;
      y += height;
      g_array_append_val (self->marks, mark);
    }
  kassa_chart_assign_colors ((KassaChartMark *) (gpointer) self->marks->data, self->marks->len,
                             canvas->accent);
  for (guint i = 0; report->request.kind == KASSA_REPORT_PAYEES && i < self->marks->len; i++)
    KASSA_CHART_MARK (self, i)->color = canvas->accent;
  self->plot = GRAPHENE_RECT_INIT (left, 0, self->width - left, y);
  self->height = MAX (y + 1.5 * self->line, MAX (ring + self->line, 8 * self->line));
  self->ring =
      GRAPHENE_RECT_INIT (beside ? self->line / 2 : (self->width - ring) / 2, self->line / 2, ring, ring);
}

static void
draw_ring (const KassaChart *self, const KassaCanvas *canvas, int active)
{
  double size = self->ring.size.width, thickness = size * 0.15, radius = (size - thickness) / 2 - 3;
  double x = self->ring.origin.x + size / 2, y = self->ring.origin.y + size / 2, gap = 1 / radius;

  cairo_set_line_width (canvas->cr, thickness);
  for (guint i = 0; i <= self->marks->len; i++)
    {
      /* The last slice is the rest, which has no bars. */
      gboolean rest = i == self->marks->len;
      double start = rest ? KASSA_CHART_MARK (self, i - 1)->end : KASSA_CHART_MARK (self, i)->start;
      double end = rest ? 1 : KASSA_CHART_MARK (self, i)->end;

      if ((end - start) * 2 * G_PI <= 2 * gap)
        continue;
      if (rest)
        kassa_canvas_use_ink (canvas, 0.15);
      else
        kassa_canvas_use_color (canvas, KASSA_CHART_MARK (self, i)->color,
                                active < 0 || active == (int) i ? 1 : 0.35);
      cairo_new_path (canvas->cr);
      cairo_arc (canvas->cr, x, y, radius, start * 2 * G_PI - G_PI_2 + gap, end * 2 * G_PI - G_PI_2 - gap);
      cairo_stroke (canvas->cr);
    }

  const KassaChartMark *mark = KASSA_CHART_MARK (self, MAX (active, 0));
  /* Translators: a percentage. */
  g_autofree char *share = g_strdup_printf (_ ("%d%%"), (int) round ((mark->end - mark->start) * 100));

  if (!self->report->total.incomplete)
    kassa_canvas_write (canvas, share, x, y - 1.5 * self->line,
                        (KassaTextStyle){ .align = 0.5, .scale = 1.8, .bold = TRUE });
  kassa_canvas_write (canvas, mark->row->label, x, y + 0.3 * self->line,
                      (KassaTextStyle){ .align = 0.5, .width = size * 0.58, .dimmed = TRUE });
}

static void
draw_bar (const KassaChart *self, const KassaCanvas *canvas, guint index)
{
  const KassaChartMark *mark = KASSA_CHART_MARK (self, index);
  double x = mark->area.origin.x + INSET, width = mark->area.size.width - 2 * INSET;
  double y = mark->area.origin.y + 0.3 * self->line, bar = round (y + 1.3 * self->line);
  g_autofree char *amount = kassa_report_column_format (mark->column, self->report, mark->row);
  graphene_size_t taken =
      kassa_canvas_write (canvas, amount, x + width, y, (KassaTextStyle){ .align = 1, .bold = TRUE });

  kassa_canvas_write (canvas, mark->row->label, x, y,
                      (KassaTextStyle){ .width = MAX (width - taken.width - INSET, 1) });
  kassa_canvas_use_ink (canvas, 0.08);
  kassa_canvas_fill_box (canvas, x, bar, width, BAR_HEIGHT, BAR_HEIGHT);
  kassa_canvas_use_color (canvas, mark->color, 1);
  if (mark->row->amount > 0)
    kassa_canvas_fill_box (canvas, x, bar, MAX (width * (double) mark->row->amount / self->high, 2),
                           BAR_HEIGHT, BAR_HEIGHT);
  kassa_canvas_use_ink (canvas, 0.8);
  if (mark->row->earlier_amount > 0)
    kassa_canvas_fill_box (canvas, round (x + (width - 2) * (double) mark->row->earlier_amount / self->high),
                           bar - 2, 2, BAR_HEIGHT + 4, 1);
}

static void
draw_footnote (const KassaChart *self, const KassaCanvas *canvas)
{
  KassaTextStyle small = { .scale = 0.85, .dimmed = TRUE };
  double y = self->plot.size.height + 0.3 * self->line;
  guint n_more = 0;

  for (guint i = 0; i < self->report->rows->len; i++)
    n_more += has_bar (self->report->rows->pdata[i]);
  n_more -= self->marks->len;

  g_autofree char *more =
      g_strdup_printf (ngettext ("%u more in the table", "%u more in the table", n_more), n_more);
  if (n_more > 0)
    kassa_canvas_write (canvas, more, self->plot.origin.x + INSET, y, small);
  if (!self->report->has_earlier)
    return;

  small.align = 1;
  graphene_size_t size = kassa_canvas_write (canvas, _ ("Period Before"), self->width - INSET, y, small);
  kassa_canvas_use_ink (canvas, 0.8);
  kassa_canvas_fill_box (canvas, self->width - INSET - size.width - 8, y + (size.height - BAR_HEIGHT - 4) / 2,
                         2, BAR_HEIGHT + 4, 1);
}

void
kassa_ranking_draw (const KassaChart *self, const KassaCanvas *canvas, int active)
{
  if (self->ring.size.width > 0 && self->marks->len > 0)
    draw_ring (self, canvas, active);
  for (guint i = 0; i < self->marks->len; i++)
    draw_bar (self, canvas, i);
  draw_footnote (self, canvas);
}
