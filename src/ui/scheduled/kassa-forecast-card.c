#include "ui/scheduled/kassa-forecast-card.h"

#include "store/kassa-queries.h"
#include "ui/reports/kassa-chart-view.h"
#include "ui/scheduled/kassa-trial-editor.h"
#include "ui/widgets/kassa-dates.h"
#include "ui/widgets/kassa-figure-row.h"
#include "ui/widgets/kassa-idle-queue.h"
#include "ui/widgets/kassa-on-screen.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

/* By the position in the list "horizon". The first is up to payday. */
static const int horizon_months[] = { 0, 3, 6, 12, 24, KASSA_MAX_FORECAST_MONTHS };
#define ONE_YEAR_POSITION 3

struct _KassaForecastCard
{
  AdwBin parent_instance;

  GtkLabel *heading;
  GtkMenuButton *accounts;
  GtkBox *account_choices;
  GtkDropDown *horizon;
  GtkLabel *lowest;
  GtkLabel *when;
  GtkLabel *missing_rate;
  KassaChartView *chart;
  GtkCheckButton *with_budget;
  GtkWidget *what_if;
  GtkWidget *verdict_box;
  GtkLabel *verdict;
  GtkLabel *verdict_details;
  GtkListBox *trials;

  KassaBook *book;
  KassaForecastRequest request;
  GPtrArray *trial_names;
  KassaForecast *forecast;
  gboolean has_changes, is_stale, was_drawn;
};

G_DEFINE_FINAL_TYPE (KassaForecastCard, kassa_forecast_card, ADW_TYPE_BIN)

static void
show_lowest (KassaForecastCard *self)
{
  const KassaForecast *forecast = self->forecast;
  KassaDate last_date = g_array_index (forecast->points, KassaForecastPoint, forecast->points->len - 1).date;
  gboolean ends_at_payday = !self->request.until && self->request.trial_count == 0;
  g_autofree char *end = kassa_day_format_short (last_date, TRUE);
  g_autofree char *heading =
      ends_at_payday ? g_strdup (_ ("Lowest Before Payday")) : g_strdup_printf (_ ("Lowest Until %s"), end);
  g_autofree char *day = kassa_day_format (forecast->lowest.date, TRUE);
  g_autofree char *first_negative =
      forecast->first_negative_date ? kassa_day_format (forecast->first_negative_date, FALSE) : NULL;
  g_autofree char *warning =
      first_negative ? g_strdup_printf (_ ("First below zero: %s"), first_negative) : NULL;
  g_autofree char *when = g_strjoin (" · ", day, warning, NULL);
  g_autofree char *missing = kassa_missing_rate_describe (forecast->missing);

  gtk_label_set_text (self->heading, heading);
  kassa_label_show_amount (self->lowest, forecast->lowest.balance, forecast->currency);
  gtk_label_set_text (self->when, when);
  kassa_label_show_text (self->missing_rate, missing);
  kassa_set_css_class (self, "over", forecast->lowest.balance < 0);
}

static char *
describe_earliest_date (const KassaVerdict *verdict)
{
  if (!verdict->earliest_date)
    return verdict->fits ? NULL : g_strdup (_ ("It does not fit on any later day in the next five years."));
  if (verdict->earliest_date == kassa_date_today ())
    return g_strdup (_ ("It fits from today."));

  g_autofree char *day = kassa_day_format_short (verdict->earliest_date, TRUE);
  return g_strdup_printf (_ ("It fits from %s."), day);
}

static void
show_verdict (KassaForecastCard *self)
{
  const KassaVerdict *verdict = &self->forecast->verdict;

  gtk_widget_set_visible (self->verdict_box, self->request.trial_count > 0);
  gtk_widget_set_sensitive (self->what_if, self->request.trial_count < KASSA_MAX_TRIALS);
  if (self->request.trial_count == 0)
    return;

  g_autofree char *amount =
      kassa_amount_format (verdict->lowest.balance, self->forecast->currency, KASSA_AMOUNT_FORMAT_SYMBOL);
  g_autofree char *day = kassa_day_format_short (verdict->lowest.date, TRUE);
  /* Translators: the first %s is an amount, and the second a date. */
  g_autofree char *lowest = g_strdup_printf (verdict->fits ? _ ("The lowest balance is then %s on %s.")
                                                           : _ ("The balance falls to %s on %s."),
                                             amount, day);
  g_autofree char *earliest = describe_earliest_date (verdict);
  g_autofree char *details = g_strjoin (" ", lowest, earliest, NULL);

  gtk_label_set_text (self->verdict, verdict->fits ? _ ("It Fits") : _ ("It Does Not Fit"));
  kassa_set_css_class (self->verdict, "success", verdict->fits);
  kassa_set_css_class (self->verdict, "error", !verdict->fits);
  gtk_label_set_text (self->verdict_details, details);
}

static char *
describe_trial (const KassaTrial *trial)
{
  g_autofree char *day = kassa_day_format (trial->date, FALSE);
  gboolean is_yearly = trial->interval_months == 12;
  KassaRecurrence rule = { trial->date, is_yearly ? 1 : trial->interval_months,
                           is_yearly ? KASSA_UNIT_YEAR : KASSA_UNIT_MONTH };
  g_autofree char *interval = trial->interval_months > 0 ? kassa_recurrence_describe (&rule) : NULL;
  g_autofree char *count =
      g_strdup_printf (ngettext ("%d payment", "%d payments", trial->payment_count), trial->payment_count);

  return g_strjoin (" · ", day, interval, trial->payment_count > 0 ? count : NULL, NULL);
}

static void
show_trials (KassaForecastCard *self)
{
  gtk_list_box_remove_all (self->trials);
  for (guint i = 0; i < self->request.trial_count; i++)
    {
      const KassaTrial *trial = &self->request.trials[i];
      KassaFigureRow *row = g_object_new (KASSA_TYPE_FIGURE_ROW, NULL);
      g_autofree char *details = describe_trial (trial);
      g_autofree char *index = g_strdup_printf ("%u", i);

      kassa_figure_row_set_text (row, self->trial_names->pdata[i], details);
      kassa_figure_row_set_amount (row, trial->amount, self->forecast->currency, TRUE);
      kassa_figure_row_set_button (row, "window-close-symbolic", _ ("Remove"), "forecast.remove-trial",
                                   index);
      gtk_list_box_append (self->trials, GTK_WIDGET (row));
    }
}

static void
show_account_label (KassaForecastCard *self)
{
  guint count = self->request.account_count;
  g_autofree char *several = g_strdup_printf (ngettext ("%u Account", "%u Accounts", count), count);

  gtk_menu_button_set_label (self->accounts, count == 0                ? _ ("All in the Budget")
                                             : self->forecast->account ? self->forecast->account
                                                                       : several);
}

static void
update_view (KassaForecastCard *self)
{
  if (!self->book)
    return;

  int months = horizon_months[gtk_drop_down_get_selected (self->horizon)];
  self->request.until =
      months ? kassa_month_last_day (kassa_month_add (kassa_date_get_month (self->request.today), months))
             : 0;
  self->request.with_budget = gtk_check_button_get_active (self->with_budget);

  g_autoptr (KassaForecast) previous = self->forecast;
  self->forecast = kassa_book_load_forecast (self->book, &self->request);
  /* Trial amounts have no meaning in another currency. */
  if (previous && previous->currency != self->forecast->currency && self->request.trial_count > 0)
    {
      self->request.trial_count = 0;
      self->request.reserve = 0;
      g_ptr_array_set_size (self->trial_names, 0);
      kassa_forecast_free (self->forecast);
      self->forecast = kassa_book_load_forecast (self->book, &self->request);
    }
  self->is_stale = FALSE;
  self->has_changes |= self->forecast->changes;
  kassa_book_check_reads (self->book);
  kassa_chart_view_show_forecast (self->chart, self->forecast);
  show_account_label (self);
  show_lowest (self);
  show_verdict (self);
}

static void
on_book_changed (KassaForecastCard *self, KassaTopics topics)
{
  self->is_stale |= (topics & KASSA_TOPIC_BUDGET) != 0;
}

static void
add_trial (GtkWidget *widget, const KassaTrial *trial, const char *name, KassaAmount reserve)
{
  KassaForecastCard *self = KASSA_FORECAST_CARD (widget);

  if (!self->book || self->request.trial_count == KASSA_MAX_TRIALS)
    return;
  self->request.trials[self->request.trial_count++] = *trial;
  self->request.reserve = reserve;
  g_ptr_array_add (self->trial_names, g_strdup (*name               ? name
                                                : trial->amount < 0 ? _ ("Expense")
                                                                    : _ ("Income")));
  g_signal_handlers_block_by_func (self->horizon, update_view, self);
  gtk_drop_down_set_selected (self->horizon,
                              MAX (gtk_drop_down_get_selected (self->horizon), ONE_YEAR_POSITION));
  g_signal_handlers_unblock_by_func (self->horizon, update_view, self);
  update_view (self);
  show_trials (self);
  gtk_accessible_announce (GTK_ACCESSIBLE (self), gtk_label_get_text (self->verdict),
                           GTK_ACCESSIBLE_ANNOUNCEMENT_PRIORITY_MEDIUM);
}

static void
on_what_if_clicked (KassaForecastCard *self)
{
  kassa_trial_editor_open (GTK_WIDGET (self), self->forecast->currency, self->request.reserve, add_trial);
}

static void
remove_trial_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  KassaForecastCard *self = KASSA_FORECAST_CARD (widget);
  guint index = (guint) g_ascii_strtoull (g_variant_get_string (parameter, NULL), NULL, 10);

  if (index >= self->request.trial_count)
    return;
  self->request.trial_count--;
  memmove (&self->request.trials[index], &self->request.trials[index + 1],
           (self->request.trial_count - index) * sizeof (KassaTrial));
  g_ptr_array_remove_index (self->trial_names, index);
  gtk_widget_set_sensitive (self->what_if, TRUE);
  gtk_widget_grab_focus (self->what_if);
  update_view (self);
  show_trials (self);
}

/* A check button's name is its account's ID. With none ticked, the forecast is of all accounts in the budget.
 */
static void
on_account_toggled (KassaForecastCard *self)
{
  self->request.account_count = 0;
  for (GtkWidget *choice = gtk_widget_get_first_child (GTK_WIDGET (self->account_choices)); choice;
       choice = gtk_widget_get_next_sibling (choice))
    if (gtk_check_button_get_active (GTK_CHECK_BUTTON (choice))
        && self->request.account_count < KASSA_MAX_FORECAST_ACCOUNTS)
      self->request.accounts[self->request.account_count++] = kassa_id_get_key (gtk_widget_get_name (choice));
  update_view (self);
}

static gboolean
is_selectable (KassaForecastCard *self, const KassaAccount *account)
{
  return !account->archived && !account->orphaned && kassa_book_shows_account (self->book, account);
}

static void
fill_account_choices (GtkMenuButton *button, gpointer data)
{
  KassaForecastCard *self = data;
  g_autoptr (GPtrArray) accounts = kassa_book_load_accounts (self->book);

  for (GtkWidget *choice; (choice = gtk_widget_get_first_child (GTK_WIDGET (self->account_choices)));)
    gtk_box_remove (self->account_choices, choice);
  for (guint i = 0; i < accounts->len; i++)
    {
      const KassaAccount *account = accounts->pdata[i];

      if (!is_selectable (self, account))
        continue;

      GtkWidget *choice =
          g_object_new (GTK_TYPE_CHECK_BUTTON, "label", account->name, "name", account->id.text, "active",
                        kassa_forecast_request_includes (&self->request, account), NULL);
      g_signal_connect_swapped (choice, "toggled", G_CALLBACK (on_account_toggled), self);
      gtk_box_append (self->account_choices, choice);
    }
}

static void
on_all_accounts_clicked (KassaForecastCard *self)
{
  self->request.account_count = 0;
  gtk_menu_button_popdown (self->accounts);
  update_view (self);
}

/* The bank account that loses the most before payday is the one that the bills come from. */
static void
select_main_account (KassaForecastCard *self)
{
  g_autoptr (GPtrArray) forecasts =
      kassa_book_load_forecasts (self->book, &(KassaForecastRequest){ self->request.today });
  KassaAmount deepest_fall = 0;

  self->request.account_count = 0;
  for (guint i = 0; i < forecasts->len; i++)
    {
      const KassaForecast *forecast = forecasts->pdata[i];
      KassaAmount fall =
          g_array_index (forecast->points, KassaForecastPoint, 0).balance - forecast->lowest.balance;

      self->has_changes |= forecast->changes;
      if (forecast->kind == KASSA_ACCOUNT_BANK && fall > deepest_fall)
        {
          deepest_fall = fall;
          self->request.accounts[0] = kassa_id_get_key (forecast->id.text);
          self->request.account_count = 1;
        }
    }
}

/* Deselects the accounts that were archived or deleted, or that the view hides. Returns FALSE if that leaves
 * none of a selection. */
static gboolean
prune_selected_accounts (KassaForecastCard *self)
{
  if (self->request.account_count == 0)
    return TRUE;

  g_autoptr (GPtrArray) accounts = kassa_book_load_accounts (self->book);
  const KassaForecastRequest previous = self->request;

  self->request.account_count = 0;
  for (guint i = 0; i < accounts->len; i++)
    {
      const KassaAccount *account = accounts->pdata[i];

      if (is_selectable (self, account) && kassa_forecast_request_includes (&previous, account))
        self->request.accounts[self->request.account_count++] = kassa_id_get_key (account->id.text);
    }
  return self->request.account_count > 0;
}

/* The account is selected again until the user has seen it, since the card may be preloaded. */
static void
reload_if_stale (KassaForecastCard *self)
{
  if (!self->book || !self->is_stale)
    return;
  if (!self->was_drawn || !prune_selected_accounts (self))
    select_main_account (self);
  update_view (self);
}

static void
queue_reload (KassaForecastCard *self)
{
  kassa_idle_queue_add (self, G_CALLBACK (reload_if_stale));
}

static void
kassa_forecast_card_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  KASSA_FORECAST_CARD (widget)->was_drawn = TRUE;

  GTK_WIDGET_CLASS (kassa_forecast_card_parent_class)->snapshot (widget, snapshot);
}

static void
kassa_forecast_card_dispose (GObject *object)
{
  KassaForecastCard *self = KASSA_FORECAST_CARD (object);

  g_clear_object (&self->book);
  if (self->chart)
    kassa_chart_view_show_forecast (self->chart, NULL);
  g_clear_pointer (&self->forecast, kassa_forecast_free);
  g_clear_pointer (&self->trial_names, g_ptr_array_unref);
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_FORECAST_CARD);

  G_OBJECT_CLASS (kassa_forecast_card_parent_class)->dispose (object);
}

static void
kassa_forecast_card_class_init (KassaForecastCardClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_forecast_card_dispose;
  widget_class->snapshot = kassa_forecast_card_snapshot;
  gtk_widget_class_install_action (widget_class, "forecast.remove-trial", "s", remove_trial_action);

  g_type_ensure (KASSA_TYPE_CHART_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/scheduled/kassa-forecast-card.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaForecastCard, heading);
  gtk_widget_class_bind_template_child (widget_class, KassaForecastCard, accounts);
  gtk_widget_class_bind_template_child (widget_class, KassaForecastCard, account_choices);
  gtk_widget_class_bind_template_child (widget_class, KassaForecastCard, horizon);
  gtk_widget_class_bind_template_child (widget_class, KassaForecastCard, lowest);
  gtk_widget_class_bind_template_child (widget_class, KassaForecastCard, when);
  gtk_widget_class_bind_template_child (widget_class, KassaForecastCard, missing_rate);
  gtk_widget_class_bind_template_child (widget_class, KassaForecastCard, chart);
  gtk_widget_class_bind_template_child (widget_class, KassaForecastCard, with_budget);
  gtk_widget_class_bind_template_child (widget_class, KassaForecastCard, what_if);
  gtk_widget_class_bind_template_child (widget_class, KassaForecastCard, verdict_box);
  gtk_widget_class_bind_template_child (widget_class, KassaForecastCard, verdict);
  gtk_widget_class_bind_template_child (widget_class, KassaForecastCard, verdict_details);
  gtk_widget_class_bind_template_child (widget_class, KassaForecastCard, trials);
  gtk_widget_class_bind_template_callback (widget_class, on_all_accounts_clicked);
  gtk_widget_class_bind_template_callback (widget_class, update_view);
  gtk_widget_class_bind_template_callback (widget_class, on_what_if_clicked);
}

static void
kassa_forecast_card_init (KassaForecastCard *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_menu_button_set_create_popup_func (self->accounts, fill_account_choices, self, NULL);
  self->trial_names = g_ptr_array_new_with_free_func (g_free);
}

void
kassa_forecast_card_set_book (KassaForecastCard *self, KassaBook *book)
{
  self->book = g_object_ref (book);
  self->request.today = kassa_date_today ();
  self->is_stale = TRUE;
  reload_if_stale (self);
  /* The first frame after a return must not show an outdated balance. */
  g_signal_connect (self, "map", G_CALLBACK (reload_if_stale), NULL);
  g_signal_connect_object (book, "changed", G_CALLBACK (on_book_changed), self, G_CONNECT_SWAPPED);
  kassa_update_while_shown (self, book, G_CALLBACK (queue_reload));
}

gboolean
kassa_forecast_card_has_changes (KassaForecastCard *self)
{
  /* Without changes the card is hidden, and so does not reload by itself. */
  if (!self->has_changes)
    reload_if_stale (self);
  return self->has_changes;
}
