#include "ui/budget/kassa-budget-summary.h"

#include "store/budget/kassa-budget-status.h"
#include "store/kassa-queries.h"
#include "ui/budget/kassa-budget-text.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

/* Aligns the figures in columns, of which two fit into the narrowest window. */
#define FIGURE_WIDTH 132

typedef enum
{
  FIGURE_INCOME,
  FIGURE_SPENDING,
  FIGURE_UNPLANNED,
  FIGURE_SAVED,
  FIGURE_LACKING,
  FIGURE_EXTERNAL,
  FIGURE_UNASSIGNED,
  FIGURE_SCHEDULED_INCOME,
  FIGURE_SCHEDULED_BILLS,
  FIGURE_EXPECTED,
  FIGURE_COUNT,
} Figure;

static const struct
{
  const char *title, *tooltip;
} figure_texts[FIGURE_COUNT] = {
  [FIGURE_INCOME] = { N_ ("Income") },
  [FIGURE_SPENDING] = { N_ ("All Spending") },
  [FIGURE_UNPLANNED] = { N_ ("Unplanned Spending"),
                         N_ ("Spent in categories that have no amount, or in no category") },
  [FIGURE_SAVED] = { N_ ("Saved for Targets") },
  [FIGURE_LACKING] = { N_ ("Targets Lack") },
  [FIGURE_EXTERNAL] = { N_ ("Paid by People"),
                        N_ ("Paid from no account of this book, and kept out of the unassigned money") },
  [FIGURE_UNASSIGNED] = { N_ ("Unassigned"),
                          N_ ("What the accounts in the budget hold, less what is left in the categories") },
  [FIGURE_SCHEDULED_INCOME] = { N_ ("Scheduled Income") },
  [FIGURE_SCHEDULED_BILLS] = { N_ ("Scheduled Bills") },
  [FIGURE_EXPECTED] = { N_ ("Unassigned After That"),
                        N_ ("The unassigned money once all scheduled income and bills are booked") },
};

struct _KassaBudgetSummary
{
  AdwBin parent_instance;

  GtkLabel *heading;
  GtkLabel *figure;
  GtkProgressBar *bar;
  GtkLabel *progress;
  GtkLabel *days;
  AdwWrapBox *figures;
  GtkWidget *fund;
  GtkLabel *notice;
  GtkWidget *rates;
  GtkWidget *link;

  GtkLabel *amounts[FIGURE_COUNT];
  KassaAmount lacking;
  gboolean is_future;
};

G_DEFINE_FINAL_TYPE (KassaBudgetSummary, kassa_budget_summary, ADW_TYPE_BIN)

static void
kassa_budget_summary_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_BUDGET_SUMMARY);

  G_OBJECT_CLASS (kassa_budget_summary_parent_class)->dispose (object);
}

static void
kassa_budget_summary_class_init (KassaBudgetSummaryClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_budget_summary_dispose;

  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/budget/kassa-budget-summary.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetSummary, heading);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetSummary, figure);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetSummary, bar);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetSummary, progress);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetSummary, days);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetSummary, figures);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetSummary, fund);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetSummary, notice);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetSummary, rates);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetSummary, link);
}

static GtkWidget *
create_label (const char *text, const char *first_class, const char *second_class)
{
  return g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END,
                       "css-classes", (const char *[]){ first_class, second_class, NULL }, NULL);
}

static void
kassa_budget_summary_init (KassaBudgetSummary *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  for (int i = 0; i < FIGURE_COUNT; i++)
    {
      GtkBox *box =
          g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "visible", FALSE,
                        "tooltip-text", figure_texts[i].tooltip ? _ (figure_texts[i].tooltip) : NULL, NULL);

      gtk_widget_set_size_request (GTK_WIDGET (box), FIGURE_WIDTH, -1);
      self->amounts[i] = GTK_LABEL (create_label ("", "heading", "numeric"));
      gtk_box_append (box, create_label (_ (figure_texts[i].title), "caption", "dimmed"));
      gtk_box_append (box, GTK_WIDGET (self->amounts[i]));
      adw_wrap_box_append (self->figures, GTK_WIDGET (box));
    }
}

static void
show_figure (KassaBudgetSummary *self, Figure figure, KassaAmount amount, gboolean visible,
             const KassaCurrency *currency)
{
  kassa_label_show_amount (self->amounts[figure], amount, currency);
  gtk_widget_set_visible (gtk_widget_get_parent (GTK_WIDGET (self->amounts[figure])), visible);
}

static void
show_missing (KassaBudgetSummary *self, KassaMissingRate missing)
{
  g_autofree char *text = kassa_missing_rate_describe (missing);

  kassa_label_show_text (self->notice, text);
  gtk_widget_set_visible (self->rates, text != NULL);
}

static char *
format_heading (KassaBudgetPeriod period, gboolean budgeted, gboolean over)
{
  if (kassa_budget_period_is_calendar_month (period))
    return kassa_date_format (
        period.first_day,
        /* Translators: these are patterns of g_date_time_format(), in which %OB is a month. */
        !budgeted ? _ ("Spent in %OB")
        : over    ? _ ("Over Budget in %OB")
                  : _ ("Left to Spend in %OB"));

  g_autofree char *days = kassa_budget_period_format (period);
  /* Translators: %s is a period such as “25 Jan – 24 Feb”. */
  return g_strdup_printf (!budgeted ? _ ("Spent, %s")
                          : over    ? _ ("Over Budget, %s")
                                    : _ ("Left to Spend, %s"),
                          days);
}

static void
show_progress (KassaBudgetSummary *self, const KassaBudgetTotals *totals, const KassaCurrency *currency)
{
  g_autofree char *spent = kassa_amount_format (totals->spent, currency, KASSA_AMOUNT_FORMAT_SYMBOL);
  g_autofree char *assigned = kassa_amount_format (totals->assigned, currency, KASSA_AMOUNT_FORMAT_SYMBOL);
  /* Translators: both are amounts of money. */
  g_autofree char *progress = g_strdup_printf (_ ("%s of %s spent"), spent, assigned);

  gtk_progress_bar_set_fraction (
      self->bar, totals->left < 0 ? 1 : kassa_budget_status_get_fraction (totals->assigned, totals->spent));
  gtk_label_set_text (self->progress, progress);
}

gboolean
kassa_budget_summary_show (KassaBudgetSummary *self, KassaBook *book, GListModel *list, KassaDate date)
{
  const KassaCurrency *currency = kassa_book_get_currency (book);
  KassaBudgetPeriod period = kassa_book_get_budget_period (book, date);
  int n_days = kassa_date_days_between (kassa_date_today (), period.last_day) + 1;
  g_autoptr (GError) error = NULL;
  KassaBudgetTotals totals;
  KassaAmount spending;

  if (!kassa_budget_list_get_totals (list, &totals, &error)
      || !kassa_budget_status_sum_spending (&totals, &spending, &error))
    {
      totals = (KassaBudgetTotals){ 0 };
      spending = 0;
    }

  gboolean budgeted = totals.assigned != 0 || totals.left != 0, over = totals.left < 0;
  g_autofree char *heading = format_heading (period, budgeted, over);
  g_autofree char *days = g_strdup_printf (ngettext ("%d day to go", "%d days to go", n_days), n_days);

  self->lacking = totals.lacking;
  self->is_future = period.first_day > kassa_date_today ();
  /* Translators: %s is a heading such as “Spent in January”. */
  g_autofree char *household_heading = g_strdup_printf (_ ("Household: %s"), heading);
  gboolean omits_accounts =
      kassa_book_get_view (book) == KASSA_VIEW_ALL && kassa_book_has_private_accounts (book);
  gtk_label_set_text (self->heading, omits_accounts ? household_heading : heading);
  kassa_label_show_amount (self->figure, budgeted ? ABS (totals.left) : spending, currency);
  kassa_set_css_class (self, "over", over);
  show_progress (self, &totals, currency);
  gtk_widget_set_visible (GTK_WIDGET (self->bar), budgeted);
  gtk_widget_set_visible (GTK_WIDGET (self->progress), budgeted);
  kassa_label_show_text (
      self->days, budgeted && kassa_budget_period_contains (period, kassa_date_today ()) ? days : NULL);
  show_figure (self, FIGURE_INCOME, totals.income, totals.income != 0 || !self->is_future, currency);
  show_figure (self, FIGURE_SPENDING, spending, budgeted && spending != totals.spent, currency);
  show_figure (self, FIGURE_UNPLANNED, totals.spent_unbudgeted, budgeted && totals.spent_unbudgeted != 0,
               currency);
  show_figure (self, FIGURE_SAVED, totals.saved, totals.saved != 0, currency);
  show_missing (self, totals.missing);
  if (error)
    kassa_label_show_text (self->notice, error->message);
  return budgeted || totals.saved != 0;
}

void
kassa_budget_summary_show_funds (KassaBudgetSummary *self, KassaBook *book, const KassaBudgetFunds *funds,
                                 gboolean with_unassigned)
{
  const KassaCurrency *currency = kassa_book_get_currency (book);

  show_figure (self, FIGURE_LACKING, self->lacking, self->lacking > 0, currency);
  show_figure (self, FIGURE_EXTERNAL, funds->paid_externally, funds->paid_externally != 0, currency);
  show_figure (self, FIGURE_UNASSIGNED, funds->unassigned, with_unassigned, currency);
  show_figure (self, FIGURE_SCHEDULED_INCOME, funds->scheduled_income,
               self->is_future && funds->scheduled_income != 0, currency);
  show_figure (self, FIGURE_SCHEDULED_BILLS, funds->scheduled_bills,
               self->is_future && funds->scheduled_bills != 0, currency);
  show_figure (self, FIGURE_EXPECTED, funds->expected,
               self->is_future && funds->expected != funds->unassigned, currency);
  gtk_widget_set_visible (self->fund, self->lacking > 0 && !kassa_book_is_read_only (book));
  if (funds->missing.currency)
    show_missing (self, funds->missing);
}

void
kassa_budget_summary_add_link (KassaBudgetSummary *self)
{
  gtk_widget_set_visible (self->link, TRUE);
}
