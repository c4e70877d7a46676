#include "ui/accounts/kassa-debt-chart.h"

#include <adwaita.h>

#define HEIGHT 130
#define LINE_WIDTH 2.5f
#define YEAR_LABEL_SPACING 64

struct _KassaDebtChart
{
  GtkWidget parent_instance;

  GArray *plan, *regular_plan;
};

G_DEFINE_FINAL_TYPE (KassaDebtChart, kassa_debt_chart, GTK_TYPE_WIDGET)

/* `step` is the width of one payment. */
static GskPath *
trace_plan (GArray *plan, float step, float bottom, gboolean is_closed)
{
  const KassaInstalment *first = &g_array_index (plan, KassaInstalment, 0);
  double scale = (bottom - LINE_WIDTH) / (double) (first->balance + first->principal);
  GskPathBuilder *builder = gsk_path_builder_new ();

  gsk_path_builder_move_to (builder, 0, LINE_WIDTH);
  for (guint i = 0; i < plan->len; i++)
    gsk_path_builder_line_to (builder, step * (float) (i + 1),
                              bottom - (float) (scale * (double) first[i].balance));
  if (is_closed)
    gsk_path_builder_line_to (builder, 0, bottom);
  return gsk_path_builder_free_to_path (builder);
}

static void
draw_years (GtkWidget *widget, GtkSnapshot *snapshot, GArray *plan, float step, PangoLayout *layout,
            const GdkRGBA *color)
{
  int every = 1 + (int) (YEAR_LABEL_SPACING / (12 * step)), width, height;

  every = every > 2 ? (every + 4) / 5 * 5 : every;
  for (guint i = 0; i < plan->len; i++)
    {
      KassaDate date = g_array_index (plan, KassaInstalment, i).date;
      g_autofree char *year =
          date / 100 % 100 == 1 && date / 10000 % every == 0 ? g_strdup_printf ("%d", date / 10000) : NULL;

      if (!year)
        continue;
      pango_layout_set_text (layout, year, -1);
      pango_layout_get_pixel_size (layout, &width, &height);
      gtk_snapshot_save (snapshot);
      gtk_snapshot_translate (snapshot, &GRAPHENE_POINT_INIT (CLAMP ((int) (step * (float) i) - width / 2, 0,
                                                                     gtk_widget_get_width (widget) - width),
                                                              gtk_widget_get_height (widget) - height));
      gtk_snapshot_append_layout (snapshot, layout, color);
      gtk_snapshot_restore (snapshot);
    }
}

static void
kassa_debt_chart_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  KassaDebtChart *self = KASSA_DEBT_CHART (widget);
  GArray *longest = self->regular_plan ? self->regular_plan : self->plan;
  AdwStyleManager *style = adw_style_manager_get_default ();
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (widget, "0");
  g_autoptr (GskStroke) stroke = gsk_stroke_new (LINE_WIDTH);
  GdkRGBA ink, accent;
  int text_height;

  pango_layout_get_pixel_size (layout, NULL, &text_height);
  gtk_widget_get_color (widget, &ink);
  ink.alpha *= 0.6f;
  adw_accent_color_to_standalone_rgba (adw_style_manager_get_accent_color (style),
                                       adw_style_manager_get_dark (style), &accent);

  float step = (float) gtk_widget_get_width (widget) / (float) longest->len;
  float bottom = (float) (gtk_widget_get_height (widget) - text_height - 4);
  g_autoptr (GskPath) area = trace_plan (self->plan, step, bottom, TRUE);
  g_autoptr (GskPath) line = trace_plan (self->plan, step, bottom, FALSE);

  gtk_snapshot_append_fill (snapshot, area, GSK_FILL_RULE_WINDING,
                            &(GdkRGBA){ accent.red, accent.green, accent.blue, 0.18f });
  gtk_snapshot_append_stroke (snapshot, line, stroke, &accent);
  draw_years (widget, snapshot, longest, step, layout, &ink);
  if (!self->regular_plan)
    return;

  g_autoptr (GskPath) regular_line = trace_plan (self->regular_plan, step, bottom, FALSE);
  gsk_stroke_set_line_width (stroke, 1.5f);
  gsk_stroke_set_dash (stroke, (const float[]){ 4, 4 }, 2);
  gtk_snapshot_append_stroke (snapshot, regular_line, stroke, &ink);
}

static void
kassa_debt_chart_dispose (GObject *object)
{
  kassa_debt_chart_show (KASSA_DEBT_CHART (object), NULL, NULL);

  G_OBJECT_CLASS (kassa_debt_chart_parent_class)->dispose (object);
}

static void
kassa_debt_chart_class_init (KassaDebtChartClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = kassa_debt_chart_dispose;
  GTK_WIDGET_CLASS (klass)->snapshot = kassa_debt_chart_snapshot;
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_PRESENTATION);
}

static void
kassa_debt_chart_init (KassaDebtChart *self)
{
  gtk_widget_add_css_class (GTK_WIDGET (self), "caption");
  gtk_widget_set_size_request (GTK_WIDGET (self), -1, HEIGHT);
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}

void
kassa_debt_chart_show (KassaDebtChart *self, GArray *plan, GArray *regular_plan)
{
  g_clear_pointer (&self->plan, g_array_unref);
  g_clear_pointer (&self->regular_plan, g_array_unref);
  self->plan = plan ? g_array_ref (plan) : NULL;
  self->regular_plan = regular_plan ? g_array_ref (regular_plan) : NULL;
  gtk_widget_set_visible (GTK_WIDGET (self), plan && plan->len > 0);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}
