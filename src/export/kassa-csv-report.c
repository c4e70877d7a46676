#include "export/kassa-csv-report.h"

#include "formats/tables/kassa-export-columns.h"
#include "store/reports/kassa-report-table.h"

#include <glib/gi18n.h>

static void
append_line (GString *out, const KassaReport *report, GPtrArray *columns, const KassaReportRow *row)
{
  if (row->month)
    g_string_append_printf (out, "%04d-%02d", row->month / 100, row->month % 100);
  else
    kassa_csv_append_text (out, row->label);
  for (guint i = 0; i < columns->len; i++)
    {
      const KassaReportColumn *column = columns->pdata[i];
      gboolean incomplete = kassa_report_column_is_incomplete (column, row);
      g_autofree char *text =
          incomplete ? kassa_report_column_format (column, report, row)
                     : kassa_amount_to_string (kassa_report_column_get (column, row), report->currency);

      g_string_append_c (out, ',');
      if (incomplete)
        kassa_csv_append_text (out, text);
      else
        g_string_append (out, text);
    }
  g_string_append_printf (out, ",%s\r\n", report->currency->code);
}

void
kassa_csv_append_report (GString *out, const KassaReport *report)
{
  g_autoptr (GPtrArray) columns = kassa_report_list_columns (report);

  kassa_csv_append_text (g_string_append (out, "\ufeff"), kassa_report_get_row_title (report));
  for (guint i = 0; i < columns->len; i++)
    kassa_csv_append_text (g_string_append_c (out, ','),
                           ((const KassaReportColumn *) columns->pdata[i])->title);
  kassa_csv_append_text (g_string_append_c (out, ','), _ ("Currency"));
  g_string_append (out, "\r\n");
  for (guint i = 0; i < kassa_report_count_lines (report); i++)
    append_line (out, report, columns, kassa_report_get_line (report, i));
}
