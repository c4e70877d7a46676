#include "ui/reports/kassa-period-button.h"

#include "ui/reports/kassa-report-text.h"
#include "ui/widgets/kassa-date-row.h"
#include "ui/widgets/kassa-feedback.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

static const char *const preset_titles[] = {
  [KASSA_PRESET_THIS_MONTH] = N_ ("This Month"),    [KASSA_PRESET_LAST_MONTH] = N_ ("Last Month"),
  [KASSA_PRESET_3_MONTHS] = N_ ("Last 3 Months"),   [KASSA_PRESET_6_MONTHS] = N_ ("Last 6 Months"),
  [KASSA_PRESET_12_MONTHS] = N_ ("Last 12 Months"), [KASSA_PRESET_THIS_YEAR] = N_ ("This Year"),
  [KASSA_PRESET_LAST_YEAR] = N_ ("Last Year"),      [KASSA_PRESET_ALL_TIME] = N_ ("All Time"),
};

struct _KassaPeriodButton
{
  AdwBin parent_instance;

  GtkMenuButton *button;
  GMenuModel *menu;
  GMenu *presets;
  AdwDialog *dialog; /* created on first use, with its rows */
  KassaDateRow *first, *last;

  int preset;
  KassaDate from, to;
};

G_DEFINE_FINAL_TYPE (KassaPeriodButton, kassa_period_button, ADW_TYPE_BIN)

static guint changed_signal;

static void
show_preset (KassaPeriodButton *self, int preset)
{
  g_autofree char *span =
      self->from && self->to ? kassa_span_format (self->from, self->to) : g_strdup (_ ("Other Dates"));

  self->preset = preset;
  gtk_menu_button_set_label (self->button, preset == KASSA_PRESET_NONE ? span : _ (preset_titles[preset]));
}

static void
choose_preset (KassaPeriodButton *self, int preset)
{
  show_preset (self, preset);
  g_signal_emit (self, changed_signal, 0);
}

static void
preset_action (GtkWidget *widget, const char *name, GVariant *preset)
{
  choose_preset (KASSA_PERIOD_BUTTON (widget),
                 CLAMP (g_variant_get_int32 (preset), KASSA_PRESET_THIS_MONTH, KASSA_PRESET_ALL_TIME));
}

static void
on_dates_changed (KassaPeriodButton *self)
{
  gboolean has_first = kassa_date_row_get_date (self->first, NULL) != 0;
  gboolean has_last = kassa_date_row_get_date (self->last, NULL) != 0;

  kassa_mark_invalid (self->first, !has_first);
  kassa_mark_invalid (self->last, !has_last);
  adw_alert_dialog_set_response_enabled (ADW_ALERT_DIALOG (self->dialog), "show", has_first && has_last);
}

static void
on_dates_chosen (KassaPeriodButton *self)
{
  KassaDate first = kassa_date_row_get_date (self->first, NULL);
  KassaDate last = kassa_date_row_get_date (self->last, NULL);

  if (!first || !last)
    return;
  self->from = MIN (first, last);
  self->to = MAX (first, last);
  choose_preset (self, KASSA_PRESET_NONE);
}

static KassaDateRow *
append_date_row (GtkListBox *list, const char *title)
{
  KassaDateRow *row = g_object_new (KASSA_TYPE_DATE_ROW, "title", title, "activates-default", TRUE, NULL);

  gtk_list_box_append (list, GTK_WIDGET (row));
  return row;
}

static void
create_dialog (KassaPeriodButton *self)
{
  GtkListBox *list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
  AdwAlertDialog *dialog = g_object_new (ADW_TYPE_ALERT_DIALOG, "heading", _ ("Custom Period"),
                                         "default-response", "show", "extra-child", list, NULL);

  self->dialog = ADW_DIALOG (g_object_ref_sink (dialog));
  adw_alert_dialog_add_responses (dialog, "close", _ ("_Cancel"), "show", _ ("_Show"), NULL);
  adw_alert_dialog_set_response_appearance (dialog, "show", ADW_RESPONSE_SUGGESTED);
  gtk_widget_add_css_class (GTK_WIDGET (list), "boxed-list");
  self->first = append_date_row (list, _ ("First Day"));
  self->last = append_date_row (list, _ ("Last Day"));
  g_signal_connect_object (self->first, "changed", G_CALLBACK (on_dates_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->last, "changed", G_CALLBACK (on_dates_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (dialog, "response::show", G_CALLBACK (on_dates_chosen), self, G_CONNECT_SWAPPED);
}

static void
custom_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  KassaPeriodButton *self = KASSA_PERIOD_BUTTON (widget);

  if (!self->dialog)
    create_dialog (self);
  kassa_date_row_set_date (self->first, self->from ? self->from : kassa_date_today ());
  kassa_date_row_set_date (self->last, self->to ? self->to : kassa_date_today ());
  adw_dialog_present (self->dialog, widget);
  gtk_widget_grab_focus (GTK_WIDGET (self->first));
}

static void
kassa_period_button_dispose (GObject *object)
{
  g_clear_object (&KASSA_PERIOD_BUTTON (object)->dialog);
  adw_bin_set_child (ADW_BIN (object), NULL);
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_PERIOD_BUTTON);

  G_OBJECT_CLASS (kassa_period_button_parent_class)->dispose (object);
}

static void
kassa_period_button_class_init (KassaPeriodButtonClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_period_button_dispose;
  changed_signal = g_signal_new ("changed", KASSA_TYPE_PERIOD_BUTTON, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);

  gtk_widget_class_install_action (widget_class, "period.preset", "i", preset_action);
  gtk_widget_class_install_action (widget_class, "period.custom", NULL, custom_action);
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/reports/kassa-period-button.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaPeriodButton, button);
  gtk_widget_class_bind_template_child (widget_class, KassaPeriodButton, presets);
  gtk_widget_class_bind_template_child (widget_class, KassaPeriodButton, menu);
}

static void
kassa_period_button_init (KassaPeriodButton *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  for (guint i = KASSA_PRESET_THIS_MONTH; i < G_N_ELEMENTS (preset_titles); i++)
    {
      g_autofree char *action = g_strdup_printf ("period.preset(%u)", i);

      g_menu_append (self->presets, _ (preset_titles[i]), action);
    }
  kassa_menu_button_set_lazy_model (self->button, self->menu);
  choose_preset (self, KASSA_PRESET_6_MONTHS);
}

void
kassa_period_button_apply (KassaPeriodButton *self, KassaReportRequest *request)
{
  request->preset = self->preset;
  request->from = self->from;
  request->to = self->to;
}

void
kassa_period_button_show (KassaPeriodButton *self, const KassaReportRequest *request)
{
  self->from = request->from;
  self->to = request->to;
  show_preset (self, request->preset);
}
