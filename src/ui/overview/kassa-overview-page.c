#include "ui/overview/kassa-overview-page.h"

#include "store/activity/kassa-history.h"
#include "store/bookings/kassa-booking-list.h"
#include "store/budget/kassa-budget-status.h"
#include "store/forecast/kassa-forecast.h"
#include "store/kassa-queries.h"
#include "ui/bookings/kassa-booking-tile.h"
#include "ui/budget/kassa-budget-summary.h"
#include "ui/budget/kassa-budget-tile.h"
#include "ui/household/kassa-debt-words.h"
#include "ui/household/kassa-history-view.h"
#include "ui/household/kassa-reimbursement-view.h"
#include "ui/overview/kassa-review-link.h"
#include "ui/reports/kassa-report-card.h"
#include "ui/widgets/kassa-dates.h"
#include "ui/widgets/kassa-figure-row.h"
#include "ui/widgets/kassa-first-layout.h"
#include "ui/widgets/kassa-idle-queue.h"
#include "ui/widgets/kassa-on-screen.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

#define N_AT_RISK 5
#define N_LATEST 5
#define N_BILLS 4
#define N_CHANGES 3
#define BILL_DAYS 14

struct _KassaOverviewPage
{
  AdwBin parent_instance;

  GtkWidget *add;
  GtkStack *stack;
  GtkWidget *empty;
  GtkWidget *first_steps;
  GtkWidget *filled;
  KassaReviewLink *review;
  KassaBudgetSummary *summary;
  GtkWidget *invitation;
  GtkWidget *ahead;
  GtkListBox *at_risk;
  GtkListBox *bills;
  GtkListBox *forecasts;
  GtkListBox *debts;
  GtkListBox *reimbursements;
  GtkListBox *latest;
  GtkListBox *changes;
  GtkListBox *pinned_reports;
  AdwBin *default_report; /* shown in a wide window */

  KassaBook *book;
  KassaDate period;
  GListModel *budget;
  GtkSliceListModel *bookings;
};

G_DEFINE_FINAL_TYPE (KassaOverviewPage, kassa_overview_page, ADW_TYPE_BIN)

static gboolean
is_at_risk (gconstpointer row)
{
  return kassa_budget_status_is_at_risk (row, kassa_date_today ());
}

static gboolean
is_bill (gconstpointer row)
{
  const KassaOccurrence *occurrence = row;

  return occurrence->amount < 0 && !kassa_occurrence_is_plain_transfer (occurrence);
}

static gboolean
can_run_out (gconstpointer row)
{
  const KassaForecast *forecast = row;

  return forecast->changes && (forecast->kind == KASSA_ACCOUNT_BANK || forecast->kind == KASSA_ACCOUNT_CASH);
}

static void
show_bill (GtkWidget *widget, gconstpointer data)
{
  KassaFigureRow *row = KASSA_FIGURE_ROW (widget);
  const KassaOccurrence *bill = data;
  g_autofree char *day = kassa_day_format (bill->date, FALSE);
  int days = kassa_date_days_between (kassa_date_today (), bill->date);
  g_autofree char *subtitle = g_strjoin (" · ", day,
                                         days < 0    ? _ ("Overdue")
                                         : days == 0 ? _ ("Due")
                                                     : NULL,
                                         NULL);

  kassa_figure_row_set_text (row, bill->title, subtitle);
  kassa_figure_row_set_amount (row, bill->amount, bill->currency, FALSE);
  kassa_badge_set_category (kassa_figure_row_show_badge (row), bill->category_icon, bill->category_color);
  kassa_figure_row_set_action (row, "win.show-page", "scheduled");
}

static void
show_forecast (GtkWidget *widget, gconstpointer data)
{
  KassaFigureRow *row = KASSA_FIGURE_ROW (widget);
  const KassaForecast *forecast = data;
  gboolean overdrawn = forecast->lowest.balance < 0;
  g_autofree char *day = kassa_day_format (forecast->lowest.date, FALSE);
  g_autofree char *subtitle = g_strjoin (" · ", day, overdrawn ? _ ("Overdrawn") : NULL, NULL);

  kassa_figure_row_set_text (row, forecast->account, subtitle);
  kassa_figure_row_set_amount (row, forecast->lowest.balance, forecast->currency, FALSE);
  kassa_badge_set_icon_name (kassa_figure_row_show_badge (row), forecast->kind == KASSA_ACCOUNT_CASH
                                                                    ? "kassa-cash-symbolic"
                                                                    : "kassa-bank-symbolic");
  kassa_set_css_class (row, "over", overdrawn);
  kassa_figure_row_set_action (row, "win.show-page", "scheduled");
}

static void
show_debt (GtkWidget *widget, gconstpointer data)
{
  KassaFigureRow *row = KASSA_FIGURE_ROW (widget);
  g_autofree char *title = kassa_debt_describe (data);

  kassa_figure_row_set_text (row, title, NULL);
  kassa_figure_row_set_person (row, ((const KassaDebt *) data)->from_name);
  kassa_figure_row_set_action (row, "win.show-page", "household");
}

static gboolean
is_outstanding (gconstpointer row)
{
  return ((const KassaReimbursement *) row)->expense.amount > 0;
}

static void
show_reimbursement (GtkWidget *row, gconstpointer reimbursement)
{
  kassa_reimbursement_show (KASSA_FIGURE_ROW (row), reimbursement);
  kassa_figure_row_set_action (KASSA_FIGURE_ROW (row), "win.show-page", "household");
}

static void
show_change (GtkWidget *row, gconstpointer event)
{
  kassa_history_show_event (row, event, FALSE);
  kassa_figure_row_set_person (KASSA_FIGURE_ROW (row), ((const KassaEvent *) event)->who);
  kassa_figure_row_set_action (KASSA_FIGURE_ROW (row), "win.show-page", "household");
}

/* Takes `list`, and shows up to `limit` of its rows that pass `test`, which may be NULL. */
static void
bind_section (GtkListBox *box, GListModel *list, gboolean (*test) (gconstpointer row), guint limit,
              KassaShowFunc show)
{
  g_autoptr (GListModel) all = list;
  g_autoptr (GtkSliceListModel) first =
      gtk_slice_list_model_new (test ? kassa_filter_rows (all, test) : g_object_ref (all), 0, limit);

  kassa_list_box_bind (box, G_LIST_MODEL (first), KASSA_TYPE_FIGURE_ROW, show);
}

/* Hides the list with its heading if it is empty. Returns whether it shows. */
static gboolean
show_section (GtkListBox *box)
{
  gboolean filled = gtk_list_box_get_row_at_index (box, 0) != NULL;

  gtk_widget_set_visible (gtk_widget_get_parent (GTK_WIDGET (box)), filled);
  return filled;
}

/* Bookings dated ahead, such as a loan's, would hide the recent ones for years. They only fill up the list.
 */
static void
skip_future_bookings (KassaOverviewPage *self, KassaBook *book)
{
  guint n_all = g_list_model_get_n_items (gtk_slice_list_model_get_model (self->bookings));
  guint n_future = kassa_postings_count_after (book, kassa_date_today ());

  gtk_slice_list_model_set_offset (self->bookings, MIN (n_future, MAX (n_all, N_LATEST) - N_LATEST));
}

static void
update_sections (KassaOverviewPage *self)
{
  if (!self->book)
    return;

  gboolean ahead = show_section (self->at_risk);

  ahead |= show_section (self->bills);
  ahead |= show_section (self->forecasts);
  show_section (self->debts);
  show_section (self->reimbursements);
  show_section (self->changes);
  gtk_widget_set_visible (adw_bin_get_child (self->default_report),
                          !gtk_list_box_get_row_at_index (self->pinned_reports, 0));
  gtk_widget_set_visible (self->ahead, ahead);
  kassa_stack_show_only_child (self->stack,
                               show_section (self->latest) || ahead ? self->filled : self->empty);
}

/* Returns `list`. */
static GListModel *
follow_list (KassaOverviewPage *self, GListModel *list)
{
  g_signal_connect_object (list, "reloaded", G_CALLBACK (update_sections), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  return kassa_read_when_idle (self, self->book, list);
}

static void
update_summary (KassaOverviewPage *self)
{
  if (!self->book)
    return;
  gtk_widget_set_visible (self->invitation,
                          !kassa_budget_summary_show (self->summary, self->book, self->budget, self->period));
}

static void
bind_budget (KassaOverviewPage *self)
{
  self->period = kassa_book_get_current_period (self->book);
  self->budget = follow_list (self, kassa_budget_list_new (self->book, self->period));

  g_autoptr (GtkSliceListModel) at_risk =
      gtk_slice_list_model_new (kassa_filter_rows (self->budget, is_at_risk), 0, N_AT_RISK);
  kassa_budget_tiles_bind (self->at_risk, G_LIST_MODEL (at_risk), FALSE);
  g_signal_connect_object (self->budget, "reloaded", G_CALLBACK (update_summary), self, G_CONNECT_SWAPPED);
  update_summary (self);
}

static void
update_review_link (KassaOverviewPage *self)
{
  if (self->book)
    kassa_review_link_update_counts (self->review, self->book);
}

/* A booking list cannot pause, so a hidden page drops its rows before the list would rebuild them. */
static void
drop_hidden_bookings (KassaOverviewPage *self)
{
  if (self->bookings && !gtk_widget_get_mapped (GTK_WIDGET (self)))
    gtk_slice_list_model_set_size (self->bookings, 0);
}

/* Only the latest bookings are updated for the next frame. */
static void
update_view (KassaOverviewPage *self)
{
  KassaDate period = kassa_book_get_current_period (self->book);

  if (period != self->period)
    {
      self->period = period;
      kassa_budget_list_set_date (self->budget, period, NULL);
    }
  skip_future_bookings (self, self->book);
  gtk_slice_list_model_set_size (self->bookings, N_LATEST);
  update_sections (self);
  kassa_idle_queue_add (self, G_CALLBACK (update_review_link));
}

static void
name_row (GtkWidget *row, GParamSpec *pspec, GObject *tile)
{
  g_autofree char *summary = NULL;

  g_object_get (tile, "summary", &summary, NULL);
  kassa_set_accessible_label (row, summary);
}

static GtkWidget *
create_booking_row (gpointer item, gpointer data)
{
  GtkWidget *tile = g_object_new (KASSA_TYPE_BOOKING_TILE, NULL);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", tile, NULL);

  g_signal_connect_object (tile, "notify::summary", G_CALLBACK (name_row), row, G_CONNECT_SWAPPED);
  kassa_follow_item (tile, item, kassa_booking_tile_show_with_day);
  return row;
}

static gboolean
is_pinned (gconstpointer row)
{
  return ((const KassaSavedReport *) row)->pinned;
}

static GtkWidget *
create_report_row (gpointer item, gpointer book)
{
  return g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", kassa_report_card_new (book, item), "activatable",
                       FALSE, "focusable", FALSE, NULL);
}

/* This month's spending stands in while no report is pinned. */
static void
bind_reports (KassaOverviewPage *self)
{
  g_autoptr (GListModel) saved = follow_list (self, kassa_saved_report_list_new (self->book));
  g_autoptr (GListModel) pinned = kassa_filter_rows (saved, is_pinned);
  KassaSavedReport spending = { .name = _ ("Spending This Month"),
                                .request.preset = KASSA_PRESET_THIS_MONTH };
  g_autoptr (KassaItem) item =
      kassa_item_new (kassa_saved_report_copy (&spending), (GDestroyNotify) kassa_saved_report_free);

  gtk_list_box_bind_model (self->pinned_reports, pinned, create_report_row, self->book, NULL);
  adw_bin_set_child (self->default_report, kassa_report_card_new (self->book, item));
}

static void
on_booking_activated (KassaOverviewPage *self, GtkListBoxRow *row)
{
  const KassaBookingRow *booking = kassa_get_followed_row (gtk_list_box_row_get_child (row));

  gtk_widget_activate_action (GTK_WIDGET (self), "win.edit-booking", "s", booking->id.text);
}

static gboolean
kassa_overview_page_grab_focus (GtkWidget *widget)
{
  KassaOverviewPage *self = KASSA_OVERVIEW_PAGE (widget);

  if (gtk_stack_get_visible_child (self->stack) == self->empty)
    return gtk_widget_grab_focus (gtk_widget_get_first_child (self->first_steps));
  return gtk_widget_grab_focus (self->add);
}

static void
kassa_overview_page_dispose (GObject *object)
{
  KassaOverviewPage *self = KASSA_OVERVIEW_PAGE (object);

  g_clear_object (&self->book);
  g_clear_object (&self->budget);
  g_clear_object (&self->bookings);
  gtk_widget_dispose_template (GTK_WIDGET (self), KASSA_TYPE_OVERVIEW_PAGE);

  G_OBJECT_CLASS (kassa_overview_page_parent_class)->dispose (object);
}

static void
kassa_overview_page_class_init (KassaOverviewPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_overview_page_dispose;
  widget_class->grab_focus = kassa_overview_page_grab_focus;

  g_type_ensure (KASSA_TYPE_BUDGET_SUMMARY);
  g_type_ensure (KASSA_TYPE_REVIEW_LINK);
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/overview/kassa-overview-page.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaOverviewPage, add);
  gtk_widget_class_bind_template_child (widget_class, KassaOverviewPage, stack);
  gtk_widget_class_bind_template_child (widget_class, KassaOverviewPage, empty);
  gtk_widget_class_bind_template_child (widget_class, KassaOverviewPage, first_steps);
  gtk_widget_class_bind_template_child (widget_class, KassaOverviewPage, filled);
  gtk_widget_class_bind_template_child (widget_class, KassaOverviewPage, summary);
  gtk_widget_class_bind_template_child (widget_class, KassaOverviewPage, review);
  gtk_widget_class_bind_template_child (widget_class, KassaOverviewPage, invitation);
  gtk_widget_class_bind_template_child (widget_class, KassaOverviewPage, ahead);
  gtk_widget_class_bind_template_child (widget_class, KassaOverviewPage, bills);
  gtk_widget_class_bind_template_child (widget_class, KassaOverviewPage, forecasts);
  gtk_widget_class_bind_template_child (widget_class, KassaOverviewPage, debts);
  gtk_widget_class_bind_template_child (widget_class, KassaOverviewPage, reimbursements);
  gtk_widget_class_bind_template_child (widget_class, KassaOverviewPage, changes);
  gtk_widget_class_bind_template_child (widget_class, KassaOverviewPage, at_risk);
  gtk_widget_class_bind_template_child (widget_class, KassaOverviewPage, latest);
  gtk_widget_class_bind_template_child (widget_class, KassaOverviewPage, pinned_reports);
  gtk_widget_class_bind_template_child (widget_class, KassaOverviewPage, default_report);
  gtk_widget_class_bind_template_callback (widget_class, on_booking_activated);
}

static void
kassa_overview_page_init (KassaOverviewPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
kassa_overview_page_new (KassaBook *book)
{
  KassaOverviewPage *self = g_object_new (KASSA_TYPE_OVERVIEW_PAGE, NULL);
  KassaDate today = kassa_date_today ();

  g_signal_connect_object (book, "changed", G_CALLBACK (drop_hidden_bookings), self, G_CONNECT_SWAPPED);
  self->bookings = gtk_slice_list_model_new (
      G_LIST_MODEL (kassa_booking_list_new (book, &(KassaFilter){ 0 })), 0, N_LATEST);
  self->book = g_object_ref (book);
  kassa_budget_summary_add_link (self->summary);
  bind_budget (self);
  bind_section (self->bills,
                follow_list (self, kassa_occurrence_list_new (book, kassa_date_add_days (today, BILL_DAYS))),
                is_bill, N_BILLS, show_bill);
  bind_section (self->forecasts, follow_list (self, kassa_forecast_list_new (book, today)), can_run_out,
                G_MAXINT, show_forecast);
  bind_section (self->debts, follow_list (self, kassa_debt_list_new (book)), NULL, G_MAXINT, show_debt);
  bind_section (self->reimbursements, follow_list (self, kassa_reimbursement_list_new (book)), is_outstanding,
                N_BILLS, show_reimbursement);
  bind_section (self->changes, follow_list (self, kassa_history_list_new (book, NULL, N_CHANGES)), NULL,
                N_CHANGES, show_change);
  gtk_list_box_bind_model (self->latest, G_LIST_MODEL (self->bookings), create_booking_row, NULL, NULL);
  bind_reports (self);
  update_review_link (self);
  kassa_update_while_shown (self, book, G_CALLBACK (update_view));
  return GTK_WIDGET (self);
}
