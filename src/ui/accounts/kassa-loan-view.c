#include "ui/accounts/kassa-loan-view.h"

#include "store/kassa-queries.h"
#include "ui/accounts/kassa-debt-chart.h"
#include "ui/accounts/kassa-instalment-rows.h"
#include "ui/accounts/kassa-loan-terms-editor.h"
#include "ui/accounts/kassa-loan-words.h"
#include "ui/widgets/kassa-amount-row.h"
#include "ui/widgets/kassa-dates.h"
#include "ui/widgets/kassa-feedback.h"
#include "ui/widgets/kassa-figure-row.h"
#include "ui/widgets/kassa-on-screen.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

#define INITIAL_YEAR_COUNT 3

struct _KassaLoanView
{
  GtkBox parent_instance;

  GtkLabel *caption, *figure, *remark;
  KassaDebtChart *chart;
  GtkWidget *extra_group;
  KassaAmountRow *monthly, *once;
  GtkListBox *terms;
  GtkWidget *add_terms;
  GtkWidget *plan_group;
  GtkListBox *plan_years;
  GtkWidget *more;
  GtkWidget *booked_group, *more_booked;
  GtkListBox *booked_years;

  KassaBook *book;
  KassaId id;
  KassaAccount *account;
  KassaLoanStatus *status;
  guint year_limit;
  gboolean shows_all_booked;
};

G_DEFINE_FINAL_TYPE (KassaLoanView, kassa_loan_view, GTK_TYPE_BOX)

static KassaAmount
read_extra (KassaAmountRow *row)
{
  KassaAmount amount = 0;
  gboolean is_valid =
      kassa_amount_row_is_empty (row) || (kassa_amount_row_get_amount (row, &amount, NULL) && amount >= 0);

  kassa_mark_invalid (row, !is_valid);
  return is_valid ? amount : 0;
}

static void
show_summary (KassaLoanView *self, GArray *plan, GArray *regular_plan, const GError *error)
{
  const KassaCurrency *currency = self->account->currency;

  if (!plan || plan->len == 0)
    {
      gtk_label_set_text (self->caption, _ ("Still Owed"));
      kassa_label_show_amount (self->figure, MAX (-self->account->balance_today, 0), currency);
      kassa_label_show_text (self->remark, error ? error->message : NULL);
      return;
    }

  g_autofree char *end = kassa_loan_plan_format_end (plan);
  g_autofree char *remark = kassa_loan_plan_describe (plan, regular_plan, currency);

  gtk_label_set_text (self->caption, _ ("Paid Off In"));
  gtk_label_set_text (self->figure, end);
  kassa_label_show_text (self->remark, remark);
}

static void
update_plan (KassaLoanView *self)
{
  if (!self->status)
    return;

  KassaExtraPayments extra = { read_extra (self->monthly), read_extra (self->once) };
  g_autoptr (GError) error = NULL;
  g_autoptr (GArray) plan = kassa_loan_status_compute_plan (self->status, extra, &error);
  g_autoptr (GArray) regular_plan =
      extra.monthly || extra.once
          ? kassa_loan_status_compute_plan (self->status, (KassaExtraPayments){ 0 }, NULL)
          : NULL;
  gboolean has_plan = plan && plan->len > 0;

  show_summary (self, plan, regular_plan, error);
  kassa_debt_chart_show (self->chart, plan, regular_plan);
  gtk_widget_set_visible (self->plan_group, has_plan);
  gtk_widget_set_visible (self->more,
                          has_plan
                              && !kassa_instalment_rows_fill (self->plan_years, plan, self->account->currency,
                                                              0, self->year_limit));
}

static void
on_show_all (KassaLoanView *self)
{
  self->year_limit = G_MAXUINT;
  update_plan (self);
  gtk_widget_child_focus (GTK_WIDGET (gtk_list_box_get_row_at_index (self->plan_years, INITIAL_YEAR_COUNT)),
                          GTK_DIR_TAB_FORWARD);
}

static void
update_terms (KassaLoanView *self)
{
  GArray *list = self->status->terms;

  gtk_list_box_remove_all (self->terms);
  gtk_widget_set_visible (GTK_WIDGET (self->terms), list->len > 0);
  for (guint i = 0; i < list->len; i++)
    {
      const KassaLoanTerms *terms = &g_array_index (list, KassaStoredTerms, i).values;
      KassaFigureRow *row =
          g_object_new (KASSA_TYPE_FIGURE_ROW, "activatable", !kassa_book_is_read_only (self->book), NULL);
      g_autofree char *title = kassa_loan_terms_describe (terms, self->account->currency);
      g_autofree char *day = kassa_day_format_short (terms->from, TRUE);
      /* Translators: %s is a date. */
      g_autofree char *from = g_strdup_printf (_ ("From %s"), day);

      kassa_figure_row_set_text (row, title, i > 0 ? from : NULL);
      kassa_badge_set_icon_name (kassa_figure_row_show_badge (row), "kassa-loan-symbolic");
      adw_action_row_add_suffix (ADW_ACTION_ROW (row),
                                 g_object_new (GTK_TYPE_IMAGE, "icon-name", "document-edit-symbolic",
                                               "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, "visible",
                                               !kassa_book_is_read_only (self->book), NULL));
      gtk_list_box_append (self->terms, GTK_WIDGET (row));
    }
}

static void
update_booked_years (KassaLoanView *self)
{
  GArray *payments = self->status->payments;
  int first_year = self->shows_all_booked || payments->len == 0
                       ? 0
                       : g_array_index (payments, KassaInstalment, payments->len - 1).date / 10000
                             - (INITIAL_YEAR_COUNT - 1);

  gtk_widget_set_visible (self->more_booked,
                          !kassa_instalment_rows_fill (self->booked_years, payments, self->account->currency,
                                                       first_year, G_MAXUINT));
}

static void
on_show_all_booked (KassaLoanView *self)
{
  self->shows_all_booked = TRUE;
  update_booked_years (self);
  gtk_widget_child_focus (GTK_WIDGET (gtk_list_box_get_row_at_index (self->booked_years, 0)),
                          GTK_DIR_TAB_FORWARD);
}

static void
update_view (KassaLoanView *self)
{
  KassaAccount *account = kassa_book_load_account (self->book, self->id.text, NULL);

  if (!account)
    return;
  g_clear_pointer (&self->account, kassa_account_free);
  g_clear_pointer (&self->status, kassa_loan_status_free);
  kassa_amount_row_set_currency (self->monthly, account->currency);
  kassa_amount_row_set_currency (self->once, account->currency);
  self->account = account;
  self->status = kassa_book_load_loan_status (self->book, account);
  gtk_widget_set_visible (self->extra_group,
                          self->status->debt > 0
                              && kassa_loan_status_get_terms (self->status, KASSA_DATE_MAX).values.payment
                                     > 0);
  gtk_widget_set_visible (self->booked_group, self->status->payments->len > 0);
  update_booked_years (self);
  update_terms (self);
  update_plan (self);
}

static void
on_terms_activated (KassaLoanView *self, GtkListBoxRow *row)
{
  kassa_loan_terms_editor_open (
      kassa_context_find (self), self->account,
      &g_array_index (self->status->terms, KassaStoredTerms, gtk_list_box_row_get_index (row)));
}

static void
add_terms_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  KassaLoanView *self = KASSA_LOAN_VIEW (widget);
  KassaStoredTerms terms = kassa_loan_status_get_terms (self->status, kassa_date_today ());

  terms.id = (KassaId){ "" };
  kassa_loan_terms_editor_open (kassa_context_find (self), self->account, &terms);
}

static void
kassa_loan_view_dispose (GObject *object)
{
  KassaLoanView *self = KASSA_LOAN_VIEW (object);

  if (self->book)
    g_signal_handlers_disconnect_by_data (self->book, self);
  g_clear_object (&self->book);
  g_clear_pointer (&self->account, kassa_account_free);
  g_clear_pointer (&self->status, kassa_loan_status_free);
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_LOAN_VIEW);

  G_OBJECT_CLASS (kassa_loan_view_parent_class)->dispose (object);
}

static void
kassa_loan_view_class_init (KassaLoanViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_loan_view_dispose;
  gtk_widget_class_install_action (widget_class, "loan.add-terms", NULL, add_terms_action);

  g_type_ensure (KASSA_TYPE_AMOUNT_ROW);
  g_type_ensure (KASSA_TYPE_DEBT_CHART);
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/accounts/kassa-loan-view.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaLoanView, caption);
  gtk_widget_class_bind_template_child (widget_class, KassaLoanView, figure);
  gtk_widget_class_bind_template_child (widget_class, KassaLoanView, remark);
  gtk_widget_class_bind_template_child (widget_class, KassaLoanView, chart);
  gtk_widget_class_bind_template_child (widget_class, KassaLoanView, extra_group);
  gtk_widget_class_bind_template_child (widget_class, KassaLoanView, monthly);
  gtk_widget_class_bind_template_child (widget_class, KassaLoanView, once);
  gtk_widget_class_bind_template_child (widget_class, KassaLoanView, terms);
  gtk_widget_class_bind_template_child (widget_class, KassaLoanView, add_terms);
  gtk_widget_class_bind_template_child (widget_class, KassaLoanView, plan_group);
  gtk_widget_class_bind_template_child (widget_class, KassaLoanView, plan_years);
  gtk_widget_class_bind_template_child (widget_class, KassaLoanView, more);
  gtk_widget_class_bind_template_child (widget_class, KassaLoanView, booked_group);
  gtk_widget_class_bind_template_child (widget_class, KassaLoanView, more_booked);
  gtk_widget_class_bind_template_child (widget_class, KassaLoanView, booked_years);
  gtk_widget_class_bind_template_callback (widget_class, update_plan);
  gtk_widget_class_bind_template_callback (widget_class, on_show_all);
  gtk_widget_class_bind_template_callback (widget_class, on_show_all_booked);
  gtk_widget_class_bind_template_callback (widget_class, on_terms_activated);
}

static void
kassa_loan_view_init (KassaLoanView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

KassaLoanView *
kassa_loan_view_new (KassaBook *book, const char *account)
{
  KassaLoanView *self = g_object_new (KASSA_TYPE_LOAN_VIEW, NULL);

  self->book = g_object_ref (book);
  self->id = kassa_id_from_string (account);
  self->year_limit = INITIAL_YEAR_COUNT;
  gtk_widget_set_visible (self->add_terms, !kassa_book_is_read_only (book));
  kassa_editor_name_entry_rows (self->extra_group);
  kassa_update_while_shown (self, book, G_CALLBACK (update_view));
  return self;
}
