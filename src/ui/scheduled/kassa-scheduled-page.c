#include "ui/scheduled/kassa-scheduled-page.h"

#include "store/forecast/kassa-schedule-summary.h"
#include "store/kassa-queries.h"
#include "ui/editor/kassa-booking-editor.h"
#include "ui/scheduled/kassa-bill-calendar.h"
#include "ui/scheduled/kassa-findings-view.h"
#include "ui/scheduled/kassa-forecast-card.h"
#include "ui/scheduled/kassa-schedule-row.h"
#include "ui/widgets/kassa-idle-queue.h"
#include "ui/widgets/kassa-incremental-list.h"
#include "ui/widgets/kassa-on-screen.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

/* The oldest come first, and make room for the others as they are dealt with. */
#define MAX_DUE_ROWS 30
/* Enough to fill a window below the forecast. */
#define INITIAL_ROW_COUNT 6

struct _KassaScheduledPage
{
  AdwBin parent_instance;

  GtkWidget *add;
  GtkStack *stack;
  GtkWidget *empty;
  GtkWidget *add_first;
  GtkWidget *filled;
  KassaForecastCard *forecast;
  AdwPreferencesGroup *due_group;
  GtkListBox *due_list;
  GtkListBox *schedule_list;
  KassaFindingsView *findings;
  GtkWidget *schedule_group;
  GtkWidget *side;
  GtkLabel *monthly_cost;
  GtkLabel *yearly_cost;
  GtkLabel *monthly_income;
  GtkLabel *yearly_income;
  KassaBillCalendar *calendar;

  KassaBook *book;
  GListModel *due;
  gboolean is_calendar_filled;
};

G_DEFINE_FINAL_TYPE (KassaScheduledPage, kassa_scheduled_page, ADW_TYPE_BIN)

static void
show_totals (KassaScheduledPage *self)
{
  KassaScheduleTotals totals = kassa_book_load_schedule_totals (self->book, kassa_date_today ());
  g_autofree char *yearly_cost =
      kassa_format_with_amount (_ ("%s a year"), totals.yearly_cost, totals.currency);
  g_autofree char *yearly_income =
      kassa_format_with_amount (_ ("%s a year"), totals.yearly_income, totals.currency);

  kassa_label_show_amount (self->monthly_cost, totals.monthly_cost, totals.currency);
  gtk_label_set_text (self->yearly_cost, yearly_cost);
  kassa_label_show_amount (self->monthly_income, totals.monthly_income, totals.currency);
  gtk_label_set_text (self->yearly_income, yearly_income);
}

static void
update_view (KassaScheduledPage *self)
{
  if (!self->due)
    return;

  guint n_due = g_list_model_get_n_items (self->due);
  g_autofree char *more =
      g_strdup_printf (ngettext ("The oldest of %u date", "The oldest of %u dates", n_due), n_due);

  adw_preferences_group_set_description (self->due_group, n_due > MAX_DUE_ROWS ? more : NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->due_group), n_due > 0);

  gboolean has_schedules = gtk_list_box_get_row_at_index (self->schedule_list, 0) != NULL;
  gboolean has_content = has_schedules || gtk_widget_get_visible (GTK_WIDGET (self->findings))
                         || kassa_forecast_card_has_changes (self->forecast);

  gtk_widget_set_visible (self->schedule_group, has_schedules);
  gtk_widget_set_visible (self->side, has_schedules);
  gtk_stack_set_visible_child (self->stack, has_content ? self->filled : self->empty);
  show_totals (self);
}

/* Only a wide page shows the calendar in its first frame. */
static void
fill_calendar (KassaScheduledPage *self)
{
  if (self->book && !self->is_calendar_filled)
    kassa_bill_calendar_set_book (self->calendar, self->book);
  self->is_calendar_filled = TRUE;
}

static void
on_row_activated (GtkListBox *list, KassaScheduleRow *row)
{
  kassa_schedule_row_open (row);
}

static void
on_add_clicked (KassaScheduledPage *self)
{
  kassa_booking_editor_open_schedule (kassa_context_find (self), NULL);
}

static gboolean
kassa_scheduled_page_grab_focus (GtkWidget *widget)
{
  KassaScheduledPage *self = KASSA_SCHEDULED_PAGE (widget);

  if (!gtk_widget_get_visible (self->add))
    return gtk_widget_child_focus (widget, GTK_DIR_TAB_FORWARD);
  return gtk_widget_grab_focus (gtk_stack_get_visible_child (self->stack) == self->empty ? self->add_first
                                                                                         : self->add);
}

static void
kassa_scheduled_page_dispose (GObject *object)
{
  g_clear_object (&KASSA_SCHEDULED_PAGE (object)->due);
  g_clear_object (&KASSA_SCHEDULED_PAGE (object)->book);
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_SCHEDULED_PAGE);

  G_OBJECT_CLASS (kassa_scheduled_page_parent_class)->dispose (object);
}

static void
kassa_scheduled_page_class_init (KassaScheduledPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_scheduled_page_dispose;
  widget_class->grab_focus = kassa_scheduled_page_grab_focus;

  g_type_ensure (KASSA_TYPE_BILL_CALENDAR);
  g_type_ensure (KASSA_TYPE_FINDINGS_VIEW);
  g_type_ensure (KASSA_TYPE_FORECAST_CARD);
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/scheduled/kassa-scheduled-page.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaScheduledPage, add);
  gtk_widget_class_bind_template_child (widget_class, KassaScheduledPage, stack);
  gtk_widget_class_bind_template_child (widget_class, KassaScheduledPage, empty);
  gtk_widget_class_bind_template_child (widget_class, KassaScheduledPage, add_first);
  gtk_widget_class_bind_template_child (widget_class, KassaScheduledPage, filled);
  gtk_widget_class_bind_template_child (widget_class, KassaScheduledPage, forecast);
  gtk_widget_class_bind_template_child (widget_class, KassaScheduledPage, due_group);
  gtk_widget_class_bind_template_child (widget_class, KassaScheduledPage, due_list);
  gtk_widget_class_bind_template_child (widget_class, KassaScheduledPage, schedule_list);
  gtk_widget_class_bind_template_child (widget_class, KassaScheduledPage, findings);
  gtk_widget_class_bind_template_child (widget_class, KassaScheduledPage, schedule_group);
  gtk_widget_class_bind_template_child (widget_class, KassaScheduledPage, side);
  gtk_widget_class_bind_template_child (widget_class, KassaScheduledPage, monthly_cost);
  gtk_widget_class_bind_template_child (widget_class, KassaScheduledPage, yearly_cost);
  gtk_widget_class_bind_template_child (widget_class, KassaScheduledPage, monthly_income);
  gtk_widget_class_bind_template_child (widget_class, KassaScheduledPage, yearly_income);
  gtk_widget_class_bind_template_child (widget_class, KassaScheduledPage, calendar);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_add_clicked);
  gtk_widget_class_bind_template_callback (widget_class, fill_calendar);
}

static void
kassa_scheduled_page_init (KassaScheduledPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static void
bind_rows (GtkListBox *box, GListModel *list)
{
  g_autoptr (GListModel) rows = kassa_incremental_list_new (list, box, INITIAL_ROW_COUNT);

  kassa_list_box_bind (box, rows, KASSA_TYPE_SCHEDULE_ROW, kassa_schedule_row_show);
}

static void
load_forecast (gpointer page, KassaBook *book)
{
  kassa_forecast_card_set_book (KASSA_SCHEDULED_PAGE (page)->forecast, book);
}

static void
load_schedules (gpointer page, KassaBook *book)
{
  KassaScheduledPage *self = page;
  gboolean editable = !kassa_book_is_read_only (book);
  g_autoptr (GListModel) schedules = kassa_read_while_shown (self, kassa_schedule_list_new (book));

  self->due = kassa_read_while_shown (self, kassa_occurrence_list_new (book, kassa_date_today ()));

  g_autoptr (GtkSliceListModel) oldest = gtk_slice_list_model_new (g_object_ref (self->due), 0, MAX_DUE_ROWS);
  bind_rows (self->due_list, G_LIST_MODEL (oldest));
  bind_rows (self->schedule_list, schedules);
  self->book = g_object_ref (book);
  kassa_findings_view_set_book (self->findings, book, GTK_WIDGET (self));
  kassa_idle_queue_add (self, G_CALLBACK (fill_calendar));
  gtk_widget_set_visible (self->add, editable);
  gtk_widget_set_visible (self->add_first, editable);
  g_signal_connect_object (self->findings, "notify::visible", G_CALLBACK (update_view), self,
                           G_CONNECT_SWAPPED);
  kassa_update_while_shown (self, book, G_CALLBACK (update_view));
}

GtkWidget *
kassa_scheduled_page_new (KassaBook *book)
{
  KassaScheduledPage *self = g_object_new (KASSA_TYPE_SCHEDULED_PAGE, NULL);

  kassa_page_add_setup_step (self, load_forecast);
  kassa_page_add_setup_step (self, load_schedules);
  return GTK_WIDGET (self);
}
