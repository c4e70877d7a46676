#include "ui/reports/kassa-chart-view.h"

#include "ui/reports/kassa-chart.h"
#include "ui/reports/kassa-report-text.h"
#include "ui/widgets/kassa-context.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

#define MIN_WIDTH 240
/* A month of a forecast. */
#define PAGE_STEP 30

struct _KassaChartView
{
  GtkWidget parent_instance;

  KassaChartSource source;
  KassaChart *chart; /* NULL until it has a source and a size */
  int active;
};

G_DEFINE_FINAL_TYPE (KassaChartView, kassa_chart_view, GTK_TYPE_WIDGET)

static KassaCanvas
get_canvas (GtkWidget *widget)
{
  AdwStyleManager *style = adw_style_manager_get_default ();
  KassaCanvas canvas = { .pango = gtk_widget_get_pango_context (widget),
                         .accent = adw_style_manager_get_accent_color (style),
                         .dark = adw_style_manager_get_dark (style),
                         .high_contrast = adw_style_manager_get_high_contrast (style) };

  gtk_widget_get_color (widget, &canvas.ink);
  return canvas;
}

static void
set_active (KassaChartView *self, int active)
{
  if (active == self->active)
    return;
  self->active = active;
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self), active >= 0 && self->source.report ? "pointer" : NULL);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
scroll_to_mark (KassaChartView *self, const KassaChartMark *mark)
{
  GtkWidget *scroller = gtk_widget_get_ancestor (GTK_WIDGET (self), GTK_TYPE_SCROLLED_WINDOW);
  graphene_point_t top;

  if (!scroller || !gtk_widget_compute_point (GTK_WIDGET (self), scroller, &mark->area.origin, &top))
    return;

  GtkAdjustment *position = gtk_scrolled_window_get_vadjustment (GTK_SCROLLED_WINDOW (scroller));
  double y = gtk_adjustment_get_value (position) + top.y;
  gtk_adjustment_clamp_page (position, y, y + mark->area.size.height);
}

static void
focus_mark (KassaChartView *self, int index)
{
  if (!self->chart || self->chart->marks->len == 0)
    return;
  set_active (self, CLAMP (index, 0, (int) self->chart->marks->len - 1));

  const KassaChartMark *mark = KASSA_CHART_MARK (self->chart, self->active);
  g_autofree char *text = kassa_chart_describe (self->chart, self->active, ", ");

  kassa_set_accessible_label (self, text);
  scroll_to_mark (self, mark);
}

static void
show_bookings (KassaChartView *self)
{
  if (!self->chart || self->active < 0 || !self->source.report)
    return;

  const KassaChartMark *mark = KASSA_CHART_MARK (self->chart, self->active);
  KassaFilter filter = kassa_report_column_get_filter (mark->column, mark->row);

  if (kassa_report_column_has_bookings (mark->column, mark->row))
    kassa_context_show_bookings (kassa_context_find (self), &filter);
}

static void
on_pointed (KassaChartView *self, double x, double y)
{
  set_active (self, self->chart ? kassa_chart_pick (self->chart, x, y) : -1);
}

static void
on_left (KassaChartView *self)
{
  set_active (self, -1);
}

static void
on_focused (KassaChartView *self)
{
  focus_mark (self, self->active);
}

static void
on_clicked (KassaChartView *self, int n_presses, double x, double y)
{
  on_pointed (self, x, y);
  show_bookings (self);
}

static gboolean
on_key (KassaChartView *self, guint key)
{
  if (key == GDK_KEY_Left || key == GDK_KEY_Up)
    focus_mark (self, self->active - 1);
  else if (key == GDK_KEY_Right || key == GDK_KEY_Down)
    focus_mark (self, self->active + 1);
  else if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down)
    focus_mark (self, self->active + (key == GDK_KEY_Page_Up ? -PAGE_STEP : PAGE_STEP));
  else if (key == GDK_KEY_Home || key == GDK_KEY_End)
    focus_mark (self, key == GDK_KEY_Home ? 0 : G_MAXINT);
  else if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter || key == GDK_KEY_space)
    show_bookings (self);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static KassaChart *
lay_out (GtkWidget *widget, int width)
{
  KassaChartSource source = KASSA_CHART_VIEW (widget)->source;
  KassaCanvas canvas = get_canvas (widget);

  return source.report || source.forecast ? kassa_chart_new (source, &canvas, width) : NULL;
}

static GtkSizeRequestMode
kassa_chart_view_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
kassa_chart_view_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                          int *natural, int *minimum_baseline, int *natural_baseline)
{
  g_autoptr (KassaChart) chart =
      orientation == GTK_ORIENTATION_VERTICAL ? lay_out (widget, for_size < 0 ? G_MAXSHORT : for_size) : NULL;

  *minimum = *natural = chart ? (int) chart->height : MIN_WIDTH;
}

static void
kassa_chart_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  KassaChartView *self = KASSA_CHART_VIEW (widget);

  g_clear_pointer (&self->chart, kassa_chart_free);
  self->chart = lay_out (widget, width);
}

static void
kassa_chart_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  KassaChartView *self = KASSA_CHART_VIEW (widget);
  KassaCanvas canvas = get_canvas (widget);

  if (!self->chart)
    return;
  canvas.cr = gtk_snapshot_append_cairo (
      snapshot, &GRAPHENE_RECT_INIT (-1, -1, self->chart->width + 2, self->chart->height + 2));
  kassa_chart_draw (self->chart, &canvas, self->active);
  cairo_destroy (canvas.cr);
}

static void
kassa_chart_view_finalize (GObject *object)
{
  g_clear_pointer (&KASSA_CHART_VIEW (object)->chart, kassa_chart_free);

  G_OBJECT_CLASS (kassa_chart_view_parent_class)->finalize (object);
}

static void
kassa_chart_view_class_init (KassaChartViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = kassa_chart_view_finalize;
  widget_class->get_request_mode = kassa_chart_view_get_request_mode;
  widget_class->measure = kassa_chart_view_measure;
  widget_class->size_allocate = kassa_chart_view_size_allocate;
  widget_class->snapshot = kassa_chart_view_snapshot;
  gtk_widget_class_set_css_name (widget_class, "chart");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
kassa_chart_view_init (KassaChartView *self)
{
  GtkEventController *motion = gtk_event_controller_motion_new (), *focus = gtk_event_controller_focus_new ();
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkEventController *click = GTK_EVENT_CONTROLLER (gtk_gesture_click_new ());
  GtkEventController *const controllers[] = { motion, focus, keys, click };

  self->active = -1;
  gtk_widget_set_focusable (GTK_WIDGET (self), TRUE);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_pointed), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (on_left), self);
  g_signal_connect_swapped (focus, "enter", G_CALLBACK (on_focused), self);
  g_signal_connect_swapped (focus, "leave", G_CALLBACK (on_left), self);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key), self);
  g_signal_connect_swapped (click, "released", G_CALLBACK (on_clicked), self);
  for (guint i = 0; i < G_N_ELEMENTS (controllers); i++)
    gtk_widget_add_controller (GTK_WIDGET (self), controllers[i]);
  g_signal_connect_object (adw_style_manager_get_default (), "notify", G_CALLBACK (gtk_widget_queue_draw),
                           self, G_CONNECT_SWAPPED);
}

static void
show_source (KassaChartView *self, KassaChartSource source, const char *title, const char *help)
{
  /* Translators: %s is a report's title. */
  g_autofree char *name = g_strdup_printf (_ ("Chart of %s"), title);

  self->source = source;
  g_clear_pointer (&self->chart, kassa_chart_free);
  set_active (self, -1);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, help, -1);
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

void
kassa_chart_view_show (KassaChartView *self, const KassaReport *report, gboolean compact)
{
  show_source (self, (KassaChartSource){ .report = report, .compact = compact },
               kassa_report_get_heading (report),
               _ ("The arrow keys read the values, and Enter shows the bookings"));
}

void
kassa_chart_view_show_forecast (KassaChartView *self, const KassaForecast *forecast)
{
  show_source (self, (KassaChartSource){ .forecast = forecast }, _ ("Expected Balance"),
               _ ("The arrow keys read the values"));
}
