#pragma once

#include "store/reports/kassa-reports.h"

#include <adwaita.h>

/* What a PDF takes from the desktop. */
typedef struct
{
  PangoFontDescription *font;
  AdwAccentColor accent;
  double width, height; /* in points */
} KassaPaper;

/* The figure, the chart and the whole table of each KassaReport, from a new page on, in black on white. Any
 * thread may call it. */
gboolean kassa_report_write_pdf (const GPtrArray *reports, const char *title, const char *book_name,
                                 const KassaPaper *paper, GString *out, GError **error);
