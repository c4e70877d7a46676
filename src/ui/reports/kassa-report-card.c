#include "ui/reports/kassa-report-card.h"

#include "ui/reports/kassa-chart-view.h"
#include "ui/reports/kassa-report-grid.h"
#include "ui/reports/kassa-report-loader.h"
#include "ui/reports/kassa-report-text.h"
#include "ui/reports/kassa-reports-page.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

struct _KassaReportCard
{
  AdwBin parent_instance;

  GtkLabel *title;
  GtkWidget *open;
  GtkLabel *figure;
  GtkLabel *dates;
  GtkLabel *remark;
  KassaChartView *chart;
  GtkScrolledWindow *table;

  KassaReportLoader *loader;
};

G_DEFINE_FINAL_TYPE (KassaReportCard, kassa_report_card, ADW_TYPE_BIN)

static void
show_report (GtkWidget *widget, const KassaReport *report)
{
  KassaReportCard *self = KASSA_REPORT_CARD (widget);
  const KassaSavedReport *saved = kassa_get_followed_row (self);
  gboolean has_content = report && !report->is_empty;

  gtk_widget_set_visible (GTK_WIDGET (self->figure), has_content);
  gtk_widget_set_visible (GTK_WIDGET (self->chart), has_content && !saved->as_table);
  gtk_widget_set_visible (GTK_WIDGET (self->table), has_content && saved->as_table);
  gtk_scrolled_window_set_child (self->table,
                                 has_content && saved->as_table ? kassa_report_grid_new (report) : NULL);
  if (!report)
    {
      gtk_label_set_text (self->remark, _ ("Could Not Load the Report"));
      return;
    }

  g_autofree char *figure = kassa_report_format_figure (report);
  g_autofree char *span = kassa_span_format (report->request.from, report->request.to);
  g_autofree char *remark =
      has_content ? kassa_report_format_remark (report) : g_strdup (_ ("Nothing to Report"));

  gtk_label_set_text (self->figure, figure);
  gtk_label_set_text (self->dates, span);
  gtk_label_set_text (self->remark, remark);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->remark), remark);
  kassa_chart_view_show (self->chart, report, TRUE);
}

static void
show_saved_report (GtkWidget *widget, gconstpointer row)
{
  KassaReportCard *self = KASSA_REPORT_CARD (widget);
  const KassaSavedReport *saved = row;
  g_autofree char *label = g_strdup_printf (_ ("Open “%s”"), saved->name);

  gtk_label_set_text (self->title, saved->name);
  kassa_set_accessible_label (self->open, label);
  kassa_report_loader_request (self->loader, &saved->request);
}

static void
on_open_clicked (KassaReportCard *self)
{
  kassa_reports_page_show_saved (GTK_WIDGET (self), kassa_get_followed_row (self));
}

static void
kassa_report_card_dispose (GObject *object)
{
  KassaReportCard *self = KASSA_REPORT_CARD (object);
  KassaReportLoader *loader = g_steal_pointer (&self->loader);

  kassa_follow_item (self, NULL, NULL);
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_REPORT_CARD);

  G_OBJECT_CLASS (kassa_report_card_parent_class)->dispose (object);
  g_clear_pointer (&loader, kassa_report_loader_free);
}

static void
kassa_report_card_class_init (KassaReportCardClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_report_card_dispose;

  g_type_ensure (KASSA_TYPE_CHART_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/reports/kassa-report-card.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaReportCard, title);
  gtk_widget_class_bind_template_child (widget_class, KassaReportCard, open);
  gtk_widget_class_bind_template_child (widget_class, KassaReportCard, figure);
  gtk_widget_class_bind_template_child (widget_class, KassaReportCard, dates);
  gtk_widget_class_bind_template_child (widget_class, KassaReportCard, remark);
  gtk_widget_class_bind_template_child (widget_class, KassaReportCard, chart);
  gtk_widget_class_bind_template_child (widget_class, KassaReportCard, table);
  gtk_widget_class_bind_template_callback (widget_class, on_open_clicked);
}

static void
kassa_report_card_init (KassaReportCard *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
kassa_report_card_new (KassaBook *book, gpointer item)
{
  KassaReportCard *self = g_object_new (KASSA_TYPE_REPORT_CARD, NULL);

  self->loader = kassa_report_loader_new (GTK_WIDGET (self), book, show_report);
  kassa_follow_item (self, item, show_saved_report);
  return GTK_WIDGET (self);
}
