#include "ui/scheduled/kassa-bill-calendar.h"

#include "store/forecast/kassa-forecast.h"
#include "store/forecast/kassa-schedule-summary.h"
#include "ui/editor/kassa-booking-editor.h"
#include "ui/scheduled/kassa-schedule-row.h"
#include "ui/widgets/kassa-dates.h"
#include "ui/widgets/kassa-figure-row.h"
#include "ui/widgets/kassa-on-screen.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>
#include <langinfo.h>

#define MAX_DOT_COUNT 3

struct _KassaBillCalendar
{
  AdwBin parent_instance;

  GtkLabel *title;
  GtkBox *weekdays;
  GtkFlowBox *days;
  GtkLabel *day_title;
  GtkListBox *day_list;

  KassaBook *book;
  KassaMonth month;
  KassaDate first_cell_date, selected_date;
  GListModel *occurrences;
};

G_DEFINE_FINAL_TYPE (KassaBillCalendar, kassa_bill_calendar, ADW_TYPE_BIN)

/* The first day of the locale's week that `date` is in. */
static KassaDate
get_week_start (KassaDate date)
{
  /* glibc returns the date of a week's first day as an integer in the place of the pointer. */
  union
  {
    const char *pointer;
    guint32 date;
  } origin = { nl_langinfo (_NL_TIME_WEEK_1STDAY) };
  int days =
      kassa_date_days_between ((KassaDate) origin.date, date) - (*nl_langinfo (_NL_TIME_FIRST_WEEKDAY) - 1);

  return kassa_date_add_days (date, -((days % 7 + 7) % 7));
}

static const KassaOccurrence *
get_occurrence (KassaBillCalendar *self, guint index)
{
  g_autoptr (KassaItem) item = g_list_model_get_item (self->occurrences, index);

  return item ? kassa_item_get_row (item) : NULL;
}

static void
show_selected_day (KassaBillCalendar *self)
{
  g_autofree char *day = kassa_day_format (self->selected_date, TRUE);
  const KassaOccurrence *occurrence;

  gtk_label_set_text (self->day_title, day);
  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index (self->day_list, 0));)
    gtk_list_box_remove (self->day_list, GTK_WIDGET (row));
  for (guint i = 0; (occurrence = get_occurrence (self, i)); i++)
    if (occurrence->date == self->selected_date)
      {
        KassaFigureRow *row = g_object_new (KASSA_TYPE_FIGURE_ROW, NULL);
        g_autofree char *accounts =
            kassa_describe_accounts (occurrence->account_name, occurrence->to_account_name);

        kassa_figure_row_set_text (row, occurrence->title, accounts);
        kassa_figure_row_set_amount (row, occurrence->amount, occurrence->currency, TRUE);
        kassa_occurrence_show_badge (occurrence, kassa_figure_row_show_badge (row));
        kassa_figure_row_set_action (row, "calendar.edit-schedule", occurrence->schedule.text);
        gtk_list_box_append (self->day_list, GTK_WIDGET (row));
      }
}

static void
on_selection_changed (KassaBillCalendar *self)
{
  g_autoptr (GList) selected = self->occurrences ? gtk_flow_box_get_selected_children (self->days) : NULL;

  if (!selected)
    return;
  self->selected_date =
      kassa_date_add_days (self->first_cell_date, gtk_flow_box_child_get_index (selected->data));
  show_selected_day (self);
}

static GtkWidget *
create_cell (KassaBillCalendar *self, KassaDate date)
{
  GtkWidget *content = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "valign",
                                     GTK_ALIGN_CENTER, "spacing", 2, NULL);
  GtkWidget *dots =
      g_object_new (GTK_TYPE_BOX, "halign", GTK_ALIGN_CENTER, "spacing", 2, "height-request", 6, NULL);
  GtkWidget *cell = g_object_new (GTK_TYPE_FLOW_BOX_CHILD, "child", content, "sensitive",
                                  kassa_date_get_month (date) == self->month, NULL);
  g_autofree char *number = kassa_date_format (date, "%-d");
  g_autofree char *day = kassa_day_format (date, TRUE);
  g_autoptr (GString) description = g_string_new (day);
  const KassaOccurrence *occurrence;
  int count = 0;

  for (guint i = 0; (occurrence = get_occurrence (self, i)); i++)
    if (occurrence->date == date)
      {
        g_autofree char *amount = kassa_amount_format (occurrence->amount, occurrence->currency,
                                                       KASSA_AMOUNT_FORMAT_SYMBOL | KASSA_AMOUNT_FORMAT_PLUS);

        g_string_append_printf (description, "\n%s: %s", occurrence->title, amount);
        if (count++ < MAX_DOT_COUNT)
          {
            GtkWidget *dot = g_object_new (ADW_TYPE_BIN, "css-name", "dot", NULL);

            kassa_set_tint (dot, occurrence->category_color);
            gtk_box_append (GTK_BOX (dots), dot);
          }
      }
  gtk_box_append (GTK_BOX (content), gtk_label_new (number));
  gtk_box_append (GTK_BOX (content), dots);
  kassa_set_lazy_tooltip (cell, count > 0 ? description->str : NULL);
  kassa_set_accessible_label (cell, description->str);
  kassa_set_css_class (cell, "today", date == kassa_date_today ());
  return cell;
}

static void
show_days (KassaBillCalendar *self)
{
  KassaDate selected_date = self->selected_date;
  int cell_count =
      (kassa_date_days_between (self->first_cell_date, kassa_month_last_day (self->month)) / 7 + 1) * 7;

  gtk_flow_box_remove_all (self->days);
  for (int i = 0; i < cell_count; i++)
    gtk_flow_box_append (self->days, create_cell (self, kassa_date_add_days (self->first_cell_date, i)));
  gtk_flow_box_select_child (self->days,
                             gtk_flow_box_get_child_at_index (
                                 self->days, kassa_date_days_between (self->first_cell_date, selected_date)));
}

/* Selects the month's first occurrence from today on. */
static void
show_month (KassaBillCalendar *self, KassaMonth month)
{
  g_autofree char *title = kassa_month_format (month);
  KassaDate today = kassa_date_today ();
  const KassaOccurrence *occurrence;

  g_clear_object (&self->occurrences);
  self->month = month;
  self->first_cell_date = get_week_start (kassa_month_first_day (month));
  self->occurrences = kassa_read_when_idle (self, self->book, kassa_calendar_list_new (self->book, month));
  g_signal_connect_object (self->occurrences, "reloaded", G_CALLBACK (show_days), self, G_CONNECT_SWAPPED);
  for (guint i = 0; (occurrence = get_occurrence (self, i)) && occurrence->date < today; i++)
    continue;
  self->selected_date = occurrence                              ? occurrence->date
                        : month == kassa_date_get_month (today) ? today
                                                                : kassa_month_first_day (month);
  gtk_label_set_text (self->title, title);
  show_days (self);
}

static void
on_previous_clicked (KassaBillCalendar *self)
{
  show_month (self, kassa_month_add (self->month, -1));
}

static void
on_next_clicked (KassaBillCalendar *self)
{
  show_month (self, MIN (kassa_month_add (self->month, 1),
                         kassa_date_get_month (kassa_forecast_get_max_date (kassa_date_today ()))));
}

static void
edit_schedule_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  kassa_booking_editor_open_schedule (kassa_context_find (widget), g_variant_get_string (parameter, NULL));
}

static void
kassa_bill_calendar_dispose (GObject *object)
{
  KassaBillCalendar *self = KASSA_BILL_CALENDAR (object);

  g_clear_object (&self->occurrences);
  g_clear_object (&self->book);
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_BILL_CALENDAR);

  G_OBJECT_CLASS (kassa_bill_calendar_parent_class)->dispose (object);
}

static void
kassa_bill_calendar_class_init (KassaBillCalendarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_bill_calendar_dispose;
  gtk_widget_class_install_action (widget_class, "calendar.edit-schedule", "s", edit_schedule_action);

  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/scheduled/kassa-bill-calendar.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaBillCalendar, title);
  gtk_widget_class_bind_template_child (widget_class, KassaBillCalendar, weekdays);
  gtk_widget_class_bind_template_child (widget_class, KassaBillCalendar, days);
  gtk_widget_class_bind_template_child (widget_class, KassaBillCalendar, day_title);
  gtk_widget_class_bind_template_child (widget_class, KassaBillCalendar, day_list);
  gtk_widget_class_bind_template_callback (widget_class, on_previous_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_next_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_selection_changed);
}

static void
kassa_bill_calendar_init (KassaBillCalendar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
kassa_bill_calendar_set_book (KassaBillCalendar *self, KassaBook *book)
{
  self->book = g_object_ref (book);
  show_month (self, kassa_date_get_month (kassa_date_today ()));
  for (int i = 0; i < 7; i++)
    {
      g_autofree char *weekday = kassa_date_format (kassa_date_add_days (self->first_cell_date, i), "%a");

      gtk_box_append (self->weekdays, g_object_new (GTK_TYPE_LABEL, "label", weekday, "ellipsize",
                                                    PANGO_ELLIPSIZE_END, NULL));
    }
}
