#include "ui/reports/kassa-report-pdf.h"

#include "model/kassa-error.h"
#include "ui/reports/kassa-chart.h"
#include "ui/reports/kassa-report-text.h"

#include <cairo-pdf.h>
#include <glib/gi18n.h>

/* Lengths are in the screen's pixels, which are scaled to points. */
#define POINTS_PER_PIXEL 0.66
#define MARGIN 72
#define FONT_SIZE 14
#define COLUMN_WIDTH 150
/* A wider table is written in parts. */
#define MAX_COLUMN_COUNT 7
#define MIN_LABEL_WIDTH 130
/* The text lines of a heading and of the start of its table, which stay on the page of the chart. */
#define LINES_KEPT_WITH_CHART 18

typedef struct
{
  KassaCanvas canvas;
  const KassaReport *report;
  const KassaReportColumn **columns; /* those of the part of the table that is being written */
  guint column_count;
  double width, height, y;
} Sheet;

static cairo_status_t
append_bytes (void *out, const unsigned char *bytes, unsigned int length)
{
  g_string_append_len (out, (const char *) bytes, length);
  return CAIRO_STATUS_SUCCESS;
}

static void
write_paragraph (Sheet *sheet, const char *text, KassaTextStyle text_style)
{
  text_style.width = sheet->width;
  text_style.wrap = TRUE;
  if (text)
    sheet->y += kassa_canvas_write (&sheet->canvas, text, 0, sheet->y, text_style).height + 3;
}

static void
start_page (Sheet *sheet)
{
  cairo_show_page (sheet->canvas.cr);
  sheet->y = 0;
}

/* Without a row it writes the titles. */
static void
write_table_line (Sheet *sheet, const KassaReportRow *row)
{
  double column_width = MIN (COLUMN_WIDTH, (sheet->width - MIN_LABEL_WIDTH) / sheet->column_count);
  double x = sheet->width - sheet->column_count * column_width;
  KassaTextStyle text_style = { .width = x,
                                .scale = sheet->column_count > 5 ? 0.8 : 0.9,
                                .bold = !row || row == &sheet->report->total };
  double height =
      kassa_canvas_write (&sheet->canvas, row ? row->label : kassa_report_get_row_title (sheet->report), 0,
                          sheet->y + 4, text_style)
          .height;

  text_style.align = 1;
  text_style.width = column_width;
  text_style.wrap = TRUE;
  for (guint i = 0; i < sheet->column_count; i++)
    {
      const KassaReportColumn *column = sheet->columns[i];
      g_autofree char *text =
          row ? kassa_report_column_format (column, sheet->report, row) : g_strdup (column->title);
      graphene_size_t size =
          kassa_canvas_write (&sheet->canvas, text, x += column_width, sheet->y + 4, text_style);

      height = MAX (height, size.height);
    }
  sheet->y += height + 8;
  kassa_canvas_use_ink (&sheet->canvas, row ? 0.12 : 0.6);
  kassa_canvas_fill_box (&sheet->canvas, 0, sheet->y, sheet->width, 1, 0);
}

static void
write_table_part (Sheet *sheet, double line)
{
  for (guint i = 0; i < kassa_report_count_lines (sheet->report); i++)
    {
      gboolean full = sheet->y + (i == 0 ? 6 : 2) * line > sheet->height;

      if (full)
        start_page (sheet);
      if (full || i == 0)
        write_table_line (sheet, NULL);
      write_table_line (sheet, kassa_report_get_line (sheet->report, i));
    }
}

static void
write_table (Sheet *sheet, const GPtrArray *columns, double line)
{
  for (guint first = 0; first < columns->len; first += MAX_COLUMN_COUNT)
    {
      sheet->columns = (const KassaReportColumn **) columns->pdata + first;
      sheet->column_count = MIN (columns->len - first, MAX_COLUMN_COUNT);
      write_table_part (sheet, line);
      sheet->y += 2 * line;
    }
}

/* The heading names a trend's category, and says whether it is income. */
static gboolean
has_filter (const KassaReportRequest *request)
{
  KassaFilter filter = request->filter;

  filter.flow = KASSA_FLOW_ANY;
  if (request->kind == KASSA_REPORT_TREND)
    {
      filter.category = (KassaId){ "" };
      filter.uncategorized = FALSE;
    }
  return request->search[0] || filter.account.text[0] || kassa_filter_is_narrow (&filter);
}

static void
write_report (Sheet *sheet, const char *book_name, gboolean has_table)
{
  const KassaReport *report = sheet->report;
  g_autoptr (KassaChart) chart =
      kassa_chart_new ((KassaChartSource){ .report = report }, &sheet->canvas, sheet->width);
  g_autofree char *span = kassa_span_format (report->request.from, report->request.to);
  g_autofree char *subtitle =
      g_strjoin (" · ", book_name, span,
                 has_filter (&report->request) ? _ ("Only the bookings that match a filter") : NULL, NULL);
  g_autofree char *figure = kassa_report_format_figure (report);
  g_autofree char *remark = kassa_report_format_remark (report);
  g_autofree char *missing = kassa_missing_rate_describe (report->missing);

  if (sheet->y > 0 && sheet->y + chart->height + LINES_KEPT_WITH_CHART * chart->line > sheet->height)
    start_page (sheet);
  write_paragraph (sheet, kassa_report_get_heading (report), (KassaTextStyle){ .scale = 1.7, .bold = TRUE });
  write_paragraph (sheet, subtitle, (KassaTextStyle){ .dimmed = TRUE });
  sheet->y += chart->line;
  write_paragraph (sheet, figure, (KassaTextStyle){ .scale = 2.2, .bold = TRUE });
  write_paragraph (sheet, remark, (KassaTextStyle){ 0 });
  write_paragraph (sheet, missing, (KassaTextStyle){ .bold = TRUE });

  cairo_save (sheet->canvas.cr);
  cairo_translate (sheet->canvas.cr, 0, sheet->y + chart->line);
  kassa_chart_draw (chart, &sheet->canvas, -1);
  cairo_restore (sheet->canvas.cr);
  sheet->y += chart->height + 2 * chart->line;
  if (has_table)
    write_table (sheet, chart->columns, chart->line);
}

gboolean
kassa_report_write_pdf (const GPtrArray *reports, const char *title, const char *book_name,
                        const KassaPaper *paper, GString *out, GError **error)
{
  cairo_surface_t *surface =
      cairo_pdf_surface_create_for_stream (append_bytes, out, paper->width, paper->height);
  g_autoptr (PangoFontMap) fonts = pango_cairo_font_map_new ();
  PangoContext *pango = pango_font_map_create_context (fonts);
  g_autoptr (PangoFontDescription) font = pango_font_description_copy (paper->font);
  Sheet sheet = { { cairo_create (surface), pango, { 0, 0, 0, 1 }, paper->accent },
                  .width = paper->width / POINTS_PER_PIXEL - 2 * MARGIN,
                  .height = paper->height / POINTS_PER_PIXEL - 2 * MARGIN };

  cairo_pdf_surface_set_metadata (surface, CAIRO_PDF_METADATA_TITLE, title);
  cairo_scale (sheet.canvas.cr, POINTS_PER_PIXEL, POINTS_PER_PIXEL);
  cairo_translate (sheet.canvas.cr, MARGIN, MARGIN);
  pango_font_description_set_absolute_size (font, FONT_SIZE * PANGO_SCALE);
  pango_context_set_font_description (pango, font);
  pango_context_set_round_glyph_positions (pango, FALSE);
  pango_cairo_update_context (sheet.canvas.cr, pango);
  for (guint i = 0; i < reports->len; i++)
    {
      sheet.report = reports->pdata[i];
      /* Among several reports, the others have the flow diagram's figures. */
      write_report (&sheet, book_name, reports->len == 1 || sheet.report->request.kind != KASSA_REPORT_FLOW);
    }
  cairo_show_page (sheet.canvas.cr);
  cairo_destroy (sheet.canvas.cr);
  g_object_unref (pango);
  cairo_surface_finish (surface);

  cairo_status_t status = cairo_surface_status (surface);
  cairo_surface_destroy (surface);
  return status == CAIRO_STATUS_SUCCESS
         || kassa_fail (error, KASSA_ERROR_STORAGE, "%s", cairo_status_to_string (status));
}
