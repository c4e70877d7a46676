#include "ui/reports/kassa-reports-page.h"

#include "store/kassa-queries.h"
#include "ui/bookings/kassa-filter-chips.h"
#include "ui/bookings/kassa-filter-editor.h"
#include "ui/reports/kassa-chart-view.h"
#include "ui/reports/kassa-period-button.h"
#include "ui/reports/kassa-report-export.h"
#include "ui/reports/kassa-report-grid.h"
#include "ui/reports/kassa-report-loader.h"
#include "ui/reports/kassa-report-text.h"
#include "ui/reports/kassa-saved-report-editor.h"
#include "ui/widgets/kassa-first-layout.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

/* On the book: the KassaSavedReport that the page opens when it is next shown. */
#define PENDING_REPORT_KEY "kassa-pending-report"

struct _KassaReportsPage
{
  AdwBreakpointBin parent_instance;

  AdwToggleGroup *tabs;
  AdwToggleGroup *views;
  GtkDropDown *kinds;
  GtkDropDown *dimension;
  GtkDropDown *interval;
  GtkDropDown *category;
  KassaPeriodButton *period;
  GtkWidget *filter_button;
  GtkEditable *search;
  KassaFilterChips *chips;
  GtkMenuButton *saved_button, *export_button;
  GMenuModel *export_menu;
  AdwBanner *notice;
  GtkStack *stack;
  GtkLabel *heading;
  GtkLabel *figure;
  GtkLabel *remark;
  KassaChartView *chart;
  GtkScrolledWindow *table;

  KassaBook *book;
  KassaReportLoader *loader;
  const KassaReport *report;
  KassaFilter filter; /* without dates and search */
  GListModel *saved_reports;
  KassaId opened_report; /* the saved one that the controls were last set from, or empty */
  gboolean is_restoring;
};

G_DEFINE_FINAL_TYPE (KassaReportsPage, kassa_reports_page, ADW_TYPE_BREAKPOINT_BIN)

/* The first tab has all breakdowns, and each of the others one of the following kinds. */
static KassaReportKind
get_kind (KassaReportsPage *self)
{
  guint tab = adw_toggle_group_get_active (self->tabs);

  return tab == 0 ? gtk_drop_down_get_selected (self->dimension) : KASSA_REPORT_PEOPLE + tab;
}

static gboolean
is_for_spending (gconstpointer category)
{
  return !((const KassaCategory *) category)->income;
}

static char *
dup_category_name (GObject *item)
{
  return g_strdup (((const KassaCategory *) kassa_item_get_row (KASSA_ITEM (item)))->name);
}

/* Only the trend needs the list. */
static void
ensure_categories (KassaReportsPage *self)
{
  if (gtk_drop_down_get_model (self->category))
    return;

  g_autoptr (GListModel) categories = kassa_category_list_new (self->book);
  g_autoptr (GListModel) spending = kassa_filter_rows (categories, is_for_spending);
  g_autoptr (GtkExpression) name =
      gtk_cclosure_expression_new (G_TYPE_STRING, NULL, 0, NULL, G_CALLBACK (dup_category_name), NULL, NULL);
  gboolean was_restoring = self->is_restoring;

  self->is_restoring = TRUE;
  gtk_drop_down_set_expression (self->category, name);
  gtk_drop_down_set_model (self->category, spending);
  self->is_restoring = was_restoring;
}

static KassaReportRequest
build_request (KassaReportsPage *self)
{
  KassaItem *category = gtk_drop_down_get_selected_item (self->category);
  KassaReportRequest request = {
    get_kind (self), .category = kassa_id_from_string (category ? kassa_item_get_id (category) : NULL),
    .interval = gtk_drop_down_get_selected (self->interval), .filter = self->filter
  };

  kassa_period_button_apply (self->period, &request);
  kassa_report_request_set_search (&request, gtk_editable_get_text (self->search));
  return request;
}

static void
show_stack_child (KassaReportsPage *self, const char *name)
{
  kassa_stack_show_only_child (self->stack, gtk_stack_get_child_by_name (self->stack, name));
}

static void
show_view (KassaReportsPage *self)
{
  if (!self->report)
    return;

  const char *name = self->report->is_empty ? "empty" : adw_toggle_group_get_active_name (self->views);

  if (g_str_equal (name, "table") && !gtk_scrolled_window_get_child (self->table))
    gtk_scrolled_window_set_child (self->table, kassa_report_grid_new (self->report));
  show_stack_child (self, name);
}

static void
show_report (GtkWidget *widget, const KassaReport *report)
{
  KassaReportsPage *self = KASSA_REPORTS_PAGE (widget);

  gtk_widget_remove_css_class (GTK_WIDGET (self->stack), "loading");
  if (!report)
    {
      show_stack_child (self, "failed");
      return;
    }

  g_autofree char *span = kassa_span_format (report->request.from, report->request.to);
  g_autofree char *heading = g_strjoin (" · ", kassa_report_get_heading (report), span, NULL);
  g_autofree char *figure = kassa_report_format_figure (report);
  g_autofree char *remark = kassa_report_format_remark (report);
  g_autofree char *missing = kassa_missing_rate_describe (report->missing);
  KassaReportRequest dates = { 0 };

  self->report = report;
  gtk_label_set_text (self->heading, heading);
  gtk_label_set_text (self->figure, figure);
  gtk_label_set_text (self->remark, remark);
  if (missing)
    adw_banner_set_title (self->notice, missing);
  adw_banner_set_revealed (self->notice, missing != NULL);
  kassa_period_button_apply (self->period, &dates);
  if (dates.preset != KASSA_PRESET_NONE)
    kassa_period_button_show (self->period, &report->request);
  kassa_chart_view_show (self->chart, report, FALSE);
  gtk_scrolled_window_set_child (self->table, NULL);
  gtk_widget_action_set_enabled (widget, "reports.export", !report->is_empty);
  show_view (self);
}

static void
on_request_changed (KassaReportsPage *self)
{
  if (!self->loader || self->is_restoring)
    return;
  if (get_kind (self) == KASSA_REPORT_TREND)
    ensure_categories (self);

  KassaReportRequest request = build_request (self);
  gboolean is_breakdown = kassa_report_kind_is_breakdown (request.kind),
           has_filter = request.kind != KASSA_REPORT_NET_WORTH;

  gtk_widget_set_visible (GTK_WIDGET (self->dimension), is_breakdown);
  gtk_widget_set_visible (GTK_WIDGET (self->interval), is_breakdown);
  gtk_widget_set_visible (GTK_WIDGET (self->category), request.kind == KASSA_REPORT_TREND);
  gtk_widget_set_visible (gtk_widget_get_parent (self->filter_button), has_filter);
  /* Without the search entry, the period button would stretch over the whole row. */
  gtk_widget_set_halign (gtk_widget_get_parent (GTK_WIDGET (self->period)),
                         has_filter ? GTK_ALIGN_FILL : GTK_ALIGN_START);
  kassa_filter_chips_show (self->chips, self->book, &self->filter);
  gtk_widget_set_visible (GTK_WIDGET (self->chips),
                          has_filter
                              && (self->filter.account.text[0] || kassa_filter_is_narrow (&self->filter)));
  gtk_widget_add_css_class (GTK_WIDGET (self->stack), "loading");
  kassa_report_loader_request (self->loader, &request);
}

/* Dates that were chosen in the filter's dialog become the report's. */
static void
apply_filter (GtkWidget *widget, const KassaFilter *filter)
{
  KassaReportsPage *self = KASSA_REPORTS_PAGE (widget);

  if (!self->loader)
    return;
  self->filter = *filter;
  if (filter->from || filter->to)
    kassa_period_button_show (self->period, &(KassaReportRequest){ .from = filter->from, .to = filter->to });
  self->filter.from = self->filter.to = 0;
  on_request_changed (self);
}

static void
on_filter_clicked (KassaReportsPage *self)
{
  kassa_filter_editor_open_for (GTK_WIDGET (self), &self->filter, apply_filter);
}

static const KassaSavedReport *
get_saved_report (KassaReportsPage *self, guint index)
{
  g_autoptr (KassaItem) item = g_list_model_get_item (self->saved_reports, index);

  return item ? kassa_item_get_row (item) : NULL;
}

static const KassaSavedReport *
find_saved_report (KassaReportsPage *self, const char *id)
{
  const KassaSavedReport *saved;

  for (guint i = 0; (saved = get_saved_report (self, i)) && !g_str_equal (saved->id.text, id); i++)
    continue;
  return saved;
}

static void
select_category (KassaReportsPage *self, const char *id)
{
  ensure_categories (self);

  GListModel *categories = gtk_drop_down_get_model (self->category);
  for (guint i = 0; i < g_list_model_get_n_items (categories); i++)
    {
      g_autoptr (KassaItem) item = g_list_model_get_item (categories, i);

      if (g_str_equal (kassa_item_get_id (item), id))
        gtk_drop_down_set_selected (self->category, i);
    }
}

static void
open_saved_report (KassaReportsPage *self, const KassaSavedReport *saved)
{
  if (!saved)
    return;

  const KassaReportRequest *request = &saved->request;
  gboolean is_breakdown = kassa_report_kind_is_breakdown (request->kind);

  self->is_restoring = TRUE;
  adw_toggle_group_set_active (self->tabs, is_breakdown ? 0 : request->kind - KASSA_REPORT_PEOPLE);
  adw_toggle_group_set_active_name (self->views, saved->as_table ? "table" : "chart");
  gtk_drop_down_set_selected (self->dimension, is_breakdown ? request->kind : KASSA_REPORT_CATEGORIES);
  gtk_drop_down_set_selected (self->interval, request->interval);
  select_category (self, request->category.text);
  kassa_period_button_show (self->period, request);
  gtk_editable_set_text (self->search, request->search);
  self->filter = request->filter;
  self->opened_report = saved->id;
  self->is_restoring = FALSE;
  on_request_changed (self);
}

static void
on_mapped (KassaReportsPage *self)
{
  g_autoptr (KassaSavedReport) saved = g_object_steal_data (G_OBJECT (self->book), PENDING_REPORT_KEY);

  open_saved_report (self, saved);
}

static void
open_action (GtkWidget *widget, const char *name, GVariant *id)
{
  KassaReportsPage *self = KASSA_REPORTS_PAGE (widget);

  open_saved_report (self, find_saved_report (self, g_variant_get_string (id, NULL)));
}

/* Saves the page's settings as the report with that ID, or as a new one. */
static void
save_action (GtkWidget *widget, const char *name, GVariant *id)
{
  KassaReportsPage *self = KASSA_REPORTS_PAGE (widget);
  const KassaSavedReport *existing = find_saved_report (self, g_variant_get_string (id, NULL));
  KassaSavedReport saved = existing ? *existing : (KassaSavedReport){ 0 };

  saved.request = build_request (self);
  saved.as_table = g_str_equal (adw_toggle_group_get_active_name (self->views), "table");
  if (!existing)
    saved.name = (char *) (self->report ? kassa_report_get_heading (self->report)
                                        : kassa_report_get_title (&saved.request));
  kassa_saved_report_editor_open (kassa_context_find (widget), &saved);
}

/* `format` has one %s, for `name`. An underscore in that is no mnemonic. */
static void
append_menu_item (GMenu *menu, const char *format, const char *name, const char *action, const char *id)
{
  g_autoptr (GString) escaped = g_string_new (name);

  g_string_replace (escaped, "_", "__", 0);

  g_autofree char *label = g_strdup_printf (format, escaped->str);
  g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);
  g_menu_item_set_action_and_target (item, action, "s", id);
  g_menu_append_item (menu, item);
}

static void
build_saved_menu (GtkMenuButton *button, gpointer data)
{
  KassaReportsPage *self = data;
  g_autoptr (GMenu) menu = g_menu_new (), reports = g_menu_new (), actions = g_menu_new ();
  const KassaSavedReport *saved;

  for (guint i = 0; (saved = get_saved_report (self, i)); i++)
    append_menu_item (reports, "%s", saved->name, "reports.open", saved->id.text);
  g_menu_append (actions, _ ("_Save Report…"), "reports.save('')");
  if ((saved = find_saved_report (self, self->opened_report.text)))
    append_menu_item (actions, _ ("_Change “%s”…"), saved->name, "reports.save", saved->id.text);
  g_menu_append_section (menu, NULL, G_MENU_MODEL (reports));
  g_menu_append_section (menu, NULL, G_MENU_MODEL (actions));
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

static void
export_action (GtkWidget *widget, const char *name, GVariant *format)
{
  const KassaReport *report = KASSA_REPORTS_PAGE (widget)->report;

  kassa_report_export (kassa_context_find (widget), &report->request, kassa_report_get_heading (report),
                       g_str_equal (g_variant_get_string (format, NULL), "pdf") ? KASSA_EXPORT_PDF
                                                                                : KASSA_EXPORT_CSV);
}

static void
summarize_action (GtkWidget *widget, const char *name, GVariant *period)
{
  KassaReportRequest request = build_request (KASSA_REPORTS_PAGE (widget));
  int preset = kassa_text_find (kassa_report_preset_names, g_variant_get_string (period, NULL));

  if (preset > KASSA_PRESET_NONE)
    request.preset = preset;
  kassa_report_export (kassa_context_find (widget), &request, _ ("Summary"), KASSA_EXPORT_SUMMARY);
}

static gboolean
kassa_reports_page_grab_focus (GtkWidget *widget)
{
  return gtk_widget_child_focus (GTK_WIDGET (KASSA_REPORTS_PAGE (widget)->period), GTK_DIR_TAB_FORWARD);
}

static void
kassa_reports_page_dispose (GObject *object)
{
  KassaReportsPage *self = KASSA_REPORTS_PAGE (object);
  KassaReportLoader *loader = g_steal_pointer (&self->loader);

  g_clear_object (&self->saved_reports);
  g_clear_object (&self->book);
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_REPORTS_PAGE);

  G_OBJECT_CLASS (kassa_reports_page_parent_class)->dispose (object);
  g_clear_pointer (&loader, kassa_report_loader_free);
}

static void
kassa_reports_page_class_init (KassaReportsPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_reports_page_dispose;
  widget_class->grab_focus = kassa_reports_page_grab_focus;

  gtk_widget_class_install_action (widget_class, "reports.export", "s", export_action);
  gtk_widget_class_install_action (widget_class, "reports.summarize", "s", summarize_action);
  gtk_widget_class_install_action (widget_class, "reports.open", "s", open_action);
  gtk_widget_class_install_action (widget_class, "reports.save", "s", save_action);

  g_type_ensure (KASSA_TYPE_CHART_VIEW);
  g_type_ensure (KASSA_TYPE_FILTER_CHIPS);
  g_type_ensure (KASSA_TYPE_PERIOD_BUTTON);
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/reports/kassa-reports-page.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaReportsPage, stack);
  gtk_widget_class_bind_template_child (widget_class, KassaReportsPage, heading);
  gtk_widget_class_bind_template_child (widget_class, KassaReportsPage, figure);
  gtk_widget_class_bind_template_child (widget_class, KassaReportsPage, remark);
  gtk_widget_class_bind_template_child (widget_class, KassaReportsPage, chart);
  gtk_widget_class_bind_template_child (widget_class, KassaReportsPage, table);
  gtk_widget_class_bind_template_child (widget_class, KassaReportsPage, views);
  gtk_widget_class_bind_template_child (widget_class, KassaReportsPage, saved_button);
  gtk_widget_class_bind_template_child (widget_class, KassaReportsPage, export_button);
  gtk_widget_class_bind_template_child (widget_class, KassaReportsPage, export_menu);
  gtk_widget_class_bind_template_child (widget_class, KassaReportsPage, tabs);
  gtk_widget_class_bind_template_child (widget_class, KassaReportsPage, kinds);
  gtk_widget_class_bind_template_child (widget_class, KassaReportsPage, dimension);
  gtk_widget_class_bind_template_child (widget_class, KassaReportsPage, interval);
  gtk_widget_class_bind_template_child (widget_class, KassaReportsPage, category);
  gtk_widget_class_bind_template_child (widget_class, KassaReportsPage, period);
  gtk_widget_class_bind_template_child (widget_class, KassaReportsPage, search);
  gtk_widget_class_bind_template_child (widget_class, KassaReportsPage, filter_button);
  gtk_widget_class_bind_template_child (widget_class, KassaReportsPage, chips);
  gtk_widget_class_bind_template_child (widget_class, KassaReportsPage, notice);
  gtk_widget_class_bind_template_callback (widget_class, on_mapped);
  gtk_widget_class_bind_template_callback (widget_class, show_view);
  gtk_widget_class_bind_template_callback (widget_class, on_request_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_filter_clicked);
  gtk_widget_class_bind_template_callback (widget_class, apply_filter);
}

static void
kassa_reports_page_init (KassaReportsPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_object_bind_property (self->tabs, "active", self->kinds, "selected", G_BINDING_BIDIRECTIONAL);
  gtk_menu_button_set_create_popup_func (self->saved_button, build_saved_menu, self, NULL);
  kassa_menu_button_set_lazy_model (self->export_button, self->export_menu);
  kassa_stack_show_only_child (self->stack, gtk_stack_get_visible_child (self->stack));
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "reports.export", FALSE);
}

GtkWidget *
kassa_reports_page_new (KassaBook *book)
{
  KassaReportsPage *self = g_object_new (KASSA_TYPE_REPORTS_PAGE, NULL);

  self->book = g_object_ref (book);
  self->saved_reports = kassa_saved_report_list_new (book);
  self->loader = kassa_report_loader_new (GTK_WIDGET (self), book, show_report);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "reports.save", !kassa_book_is_read_only (book));
  on_request_changed (self);
  return GTK_WIDGET (self);
}

void
kassa_reports_page_show_saved (GtkWidget *widget, const KassaSavedReport *report)
{
  g_object_set_data_full (G_OBJECT (kassa_context_get_book (kassa_context_find (widget))), PENDING_REPORT_KEY,
                          kassa_saved_report_copy (report), (GDestroyNotify) kassa_saved_report_free);
  gtk_widget_activate_action (widget, "win.show-page", "s", "reports");
}
