#include "ui/reports/kassa-report-export.h"

#include "export/kassa-csv-report.h"
#include "store/kassa-queries.h"
#include "ui/reports/kassa-report-pdf.h"
#include "ui/reports/kassa-report-text.h"
#include "ui/widgets/kassa-save-file.h"

#define MAX_MONTH_DAYS 31
/* A longer summary has a column for each year instead of each month. */
#define MAX_MONTHLY_DAYS 731

typedef struct
{
  KassaReportRequest request;
  KassaExportFormat format;
  char *title;
  KassaPaper paper;
} Export;

static void
export_free (gpointer data)
{
  Export *export = data;

  pango_font_description_free (export->paper.font);
  g_free (export->title);
  g_free (export);
}

/* The reports by month are left out of a single month's summary. */
static void
load_summary (KassaBook *book, const KassaReportRequest *dates, GPtrArray *reports)
{
  static const struct
  {
    KassaReportKind kind;
    KassaReportInterval interval;
  } sections[] = {
    { KASSA_REPORT_FLOW },       { KASSA_REPORT_INCOME_AND_EXPENSES },
    { KASSA_REPORT_CATEGORIES }, { KASSA_REPORT_CATEGORIES, KASSA_INTERVAL_MONTH },
    { KASSA_REPORT_ACCOUNTS },   { KASSA_REPORT_NET_WORTH },
  };
  KassaReportRequest request = { .from = dates->from, .to = dates->to, .preset = dates->preset };
  int day_count = G_MAXINT;

  for (guint i = 0; i < G_N_ELEMENTS (sections); i++)
    {
      request.kind = sections[i].kind;
      request.interval =
          sections[i].interval && day_count > MAX_MONTHLY_DAYS ? KASSA_INTERVAL_YEAR : sections[i].interval;
      if (day_count < MAX_MONTH_DAYS && (request.interval || kassa_report_kind_is_monthly (request.kind)))
        continue;

      KassaReport *report = kassa_book_load_report (book, &request);
      day_count = kassa_date_days_between (report->request.from, report->request.to);
      if (request.kind == KASSA_REPORT_ACCOUNTS && report->rows->len < 2)
        kassa_report_free (report);
      else
        g_ptr_array_add (reports, report);
    }
}

static gboolean
write_report (KassaBook *book, GFile *file, gpointer data, GError **error)
{
  const Export *export = data;
  g_autoptr (GPtrArray) reports = g_ptr_array_new_with_free_func ((GDestroyNotify) kassa_report_free);
  g_autofree char *book_name = kassa_book_dup_name (book);
  g_autoptr (GString) out = g_string_new (NULL);

  if (export->format == KASSA_EXPORT_SUMMARY)
    load_summary (book, &export->request, reports);
  else
    g_ptr_array_add (reports, kassa_book_load_report (book, &export->request));
  if (export->format == KASSA_EXPORT_CSV)
    kassa_csv_append_report (out, reports->pdata[0]);
  return kassa_book_check (book, error)
         && (export->format == KASSA_EXPORT_CSV
             || kassa_report_write_pdf (reports, export->title, book_name, &export->paper, out, error))
         && g_file_replace_contents (file, out->str, out->len, NULL, FALSE, G_FILE_CREATE_PRIVATE, NULL, NULL,
                                     error);
}

void
kassa_report_export (KassaContext *context, const KassaReportRequest *request, const char *title,
                     KassaExportFormat format)
{
  GtkPaperSize *size = gtk_paper_size_new (NULL);
  PangoContext *pango = gtk_widget_get_pango_context (GTK_WIDGET (context));
  Export export = { *request,
                    format,
                    g_strdup (title),
                    { pango_font_description_copy (pango_context_get_font_description (pango)),
                      adw_style_manager_get_accent_color (adw_style_manager_get_default ()),
                      gtk_paper_size_get_width (size, GTK_UNIT_POINTS),
                      gtk_paper_size_get_height (size, GTK_UNIT_POINTS) } };

  gtk_paper_size_free (size);
  kassa_save_file (context, title, format == KASSA_EXPORT_CSV ? ".csv" : ".pdf", write_report,
                   g_memdup2 (&export, sizeof export), export_free);
}
