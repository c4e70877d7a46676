#include "ui/household/kassa-repayment-editor.h"

#include "store/kassa-queries.h"
#include "ui/widgets/kassa-account-row.h"
#include "ui/widgets/kassa-amount-row.h"
#include "ui/widgets/kassa-date-row.h"
#include "ui/widgets/kassa-dates.h"
#include "ui/widgets/kassa-figure-row.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

typedef struct
{
  KassaId expense;
  GArray *linked, *unlinked; /* KassaId */
  KassaBookingSummary added; /* its amount is 0 for none */
  gboolean written_off;
} Entered;

struct _KassaRepaymentEditor
{
  KassaEditor parent_instance;

  GtkLabel *heading, *status;
  GtkWidget *candidate_group;
  GtkListBox *candidates;
  AdwSwitchRow *books_new;
  KassaAmountRow *amount;
  KassaAccountRow *account;
  KassaDateRow *date;
  AdwSwitchRow *written_off;

  KassaId expense;
  KassaAmount default_amount;
  GPtrArray *bookings; /* the KassaBookingSummary of `candidates` */
};

G_DEFINE_FINAL_TYPE (KassaRepaymentEditor, kassa_repayment_editor, KASSA_TYPE_EDITOR)

static void
entered_free (gpointer data)
{
  Entered *entered = data;

  g_array_unref (entered->linked);
  g_array_unref (entered->unlinked);
  g_free (entered);
}

static gboolean
save_repayments (KassaTransaction *transaction, gpointer data, GError **error)
{
  Entered *entered = data;
  const char *expense = entered->expense.text;

  for (guint i = 0; i < entered->unlinked->len; i++)
    if (!kassa_repayment_unlink (transaction, expense, g_array_index (entered->unlinked, KassaId, i).text,
                                 error))
      return FALSE;
  for (guint i = 0; i < entered->linked->len; i++)
    if (!kassa_repayment_link (transaction, expense, g_array_index (entered->linked, KassaId, i).text, error))
      return FALSE;
  return (entered->added.amount == 0 || kassa_repayment_add (transaction, expense, &entered->added, error))
         && kassa_reimbursement_write_off (transaction, expense, entered->written_off, error);
}

static gboolean
read_new_booking (KassaRepaymentEditor *self, KassaBookingSummary *booking)
{
  g_autoptr (GError) error = NULL;

  booking->account = kassa_account_row_get_account (self->account)->id;
  if (!kassa_amount_row_get_amount (self->amount, &booking->amount, &error))
    return kassa_editor_refuse (KASSA_EDITOR (self), self->amount, error->message);
  booking->date = kassa_date_row_get_date (self->date, &error);
  return !error || kassa_editor_refuse (KASSA_EDITOR (self), self->date, error->message);
}

static void
kassa_repayment_editor_save (KassaEditor *editor)
{
  KassaRepaymentEditor *self = KASSA_REPAYMENT_EDITOR (editor);
  Entered entered = { self->expense, .written_off = adw_switch_row_get_active (self->written_off) };
  GtkListBoxRow *row;

  if (adw_switch_row_get_active (self->books_new) && !read_new_booking (self, &entered.added))
    return;
  entered.linked = g_array_new (FALSE, FALSE, sizeof (KassaId));
  entered.unlinked = g_array_new (FALSE, FALSE, sizeof (KassaId));
  for (int i = 0; (row = gtk_list_box_get_row_at_index (self->candidates, i)); i++)
    {
      const KassaBookingSummary *booking = self->bookings->pdata[i];
      gboolean is_checked = gtk_check_button_get_active (
          GTK_CHECK_BUTTON (adw_action_row_get_activatable_widget (ADW_ACTION_ROW (row))));

      if (is_checked != booking->is_linked)
        g_array_append_val (is_checked ? entered.linked : entered.unlinked, booking->id);
    }
  kassa_editor_write (editor, _ ("Repayment"), _ ("Repayment saved"), save_repayments,
                      g_memdup2 (&entered, sizeof entered), entered_free);
}

static void
kassa_repayment_editor_dispose (GObject *object)
{
  KassaRepaymentEditor *self = KASSA_REPAYMENT_EDITOR (object);

  g_clear_pointer (&self->bookings, g_ptr_array_unref);
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_REPAYMENT_EDITOR);

  G_OBJECT_CLASS (kassa_repayment_editor_parent_class)->dispose (object);
}

static void
kassa_repayment_editor_class_init (KassaRepaymentEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_repayment_editor_dispose;
  KASSA_EDITOR_CLASS (klass)->save = kassa_repayment_editor_save;

  g_type_ensure (KASSA_TYPE_ACCOUNT_ROW);
  g_type_ensure (KASSA_TYPE_AMOUNT_ROW);
  g_type_ensure (KASSA_TYPE_DATE_ROW);
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/household/kassa-repayment-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaRepaymentEditor, heading);
  gtk_widget_class_bind_template_child (widget_class, KassaRepaymentEditor, status);
  gtk_widget_class_bind_template_child (widget_class, KassaRepaymentEditor, candidate_group);
  gtk_widget_class_bind_template_child (widget_class, KassaRepaymentEditor, candidates);
  gtk_widget_class_bind_template_child (widget_class, KassaRepaymentEditor, books_new);
  gtk_widget_class_bind_template_child (widget_class, KassaRepaymentEditor, amount);
  gtk_widget_class_bind_template_child (widget_class, KassaRepaymentEditor, account);
  gtk_widget_class_bind_template_child (widget_class, KassaRepaymentEditor, date);
  gtk_widget_class_bind_template_child (widget_class, KassaRepaymentEditor, written_off);
}

static void
kassa_repayment_editor_init (KassaRepaymentEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

char *
kassa_reimbursement_describe (const KassaReimbursement *reimbursement)
{
  const KassaReimbursable *amounts = &reimbursement->amounts;
  g_autofree char *day = kassa_day_format (reimbursement->expense.date, FALSE);
  g_autofree char *repaid =
      kassa_format_with_amount (_ ("%s repaid"), amounts->repaid, reimbursement->expense.currency);
  const char *const parts[] = { reimbursement->debtor, amounts->repaid ? repaid : NULL,
                                amounts->written_off ? _ ("Written off") : NULL };
  GString *text = g_string_new (day);

  for (guint i = 0; i < G_N_ELEMENTS (parts); i++)
    if (parts[i])
      g_string_append_printf (text, " · %s", parts[i]);
  return g_string_free_and_steal (text);
}

/* Choosing a booking or writing off is meant instead of the proposed new booking, unless that was edited. */
static void
withdraw_default (KassaRepaymentEditor *self)
{
  KassaAmount amount;

  if (kassa_amount_row_get_amount (self->amount, &amount, NULL) && amount == self->default_amount)
    adw_switch_row_set_active (self->books_new, FALSE);
}

static void
add_candidate (KassaRepaymentEditor *self, const KassaBookingSummary *booking, gboolean is_checked)
{
  KassaFigureRow *row = g_object_new (KASSA_TYPE_FIGURE_ROW, "focusable", FALSE, NULL);
  GtkWidget *check =
      g_object_new (GTK_TYPE_CHECK_BUTTON, "active", is_checked, "valign", GTK_ALIGN_CENTER, NULL);
  g_autofree char *day = kassa_day_format (booking->date, FALSE);

  kassa_figure_row_set_text (row, booking->title ? booking->title : _ ("Income"), day);
  kassa_figure_row_set_amount (row, booking->amount, booking->currency, TRUE);
  adw_action_row_add_prefix (ADW_ACTION_ROW (row), check);
  adw_action_row_set_activatable_widget (ADW_ACTION_ROW (row), check);
  gtk_list_box_append (self->candidates, GTK_WIDGET (row));
  g_signal_connect_object (check, "toggled", G_CALLBACK (withdraw_default), self, G_CONNECT_SWAPPED);
}

/* Returns whether one of them is proposed, because it has exactly the outstanding amount. */
static gboolean
fill_candidates (KassaRepaymentEditor *self, KassaBook *book, KassaAmount outstanding)
{
  gboolean has_proposal = FALSE;

  self->bookings = kassa_book_load_repayment_candidates (book, self->expense.text);
  for (guint i = 0; i < self->bookings->len; i++)
    {
      const KassaBookingSummary *booking = self->bookings->pdata[i];
      gboolean is_proposed = !has_proposal && !booking->is_linked && booking->amount == outstanding;

      add_candidate (self, booking, booking->is_linked || is_proposed);
      has_proposal |= is_proposed;
    }
  gtk_widget_set_visible (self->candidate_group, self->bookings->len > 0);
  return has_proposal;
}

/* FALSE if the book has no account in the expense's currency. */
static gboolean
fill_accounts (KassaRepaymentEditor *self, KassaBook *book, const KassaBookingSummary *expense)
{
  g_autoptr (GPtrArray) accounts = kassa_book_load_accounts (book);

  for (guint i = accounts->len; i-- > 0;)
    {
      const KassaAccount *account = accounts->pdata[i];

      if (account->orphaned || account->archived || account->currency != expense->currency)
        g_ptr_array_remove_index (accounts, i);
    }
  if (accounts->len == 0)
    return FALSE;
  kassa_account_row_set_accounts (self->account, accounts);
  kassa_account_row_select (self->account, expense->account.text);
  return TRUE;
}

void
kassa_repayment_editor_open (KassaContext *context, const KassaReimbursement *reimbursement)
{
  KassaRepaymentEditor *self = g_object_new (KASSA_TYPE_REPAYMENT_EDITOR, NULL);
  KassaBook *book = kassa_context_get_book (context);
  const KassaBookingSummary *expense = &reimbursement->expense;
  g_autofree char *expected =
      kassa_amount_format (reimbursement->amounts.expected, expense->currency, KASSA_AMOUNT_FORMAT_SYMBOL);
  g_autofree char *heading = g_strjoin (" · ", expected, expense->title, NULL);
  g_autofree char *status = kassa_reimbursement_describe (reimbursement);

  self->expense = expense->id;
  gtk_label_set_text (self->heading, heading);
  gtk_label_set_text (self->status, status);

  gboolean has_proposal = fill_candidates (self, book, expense->amount),
           has_accounts = fill_accounts (self, book, expense);
  gboolean books_new = has_accounts && !has_proposal && expense->amount > 0;

  gtk_widget_set_visible (gtk_widget_get_parent (GTK_WIDGET (self->books_new)), has_accounts);
  adw_switch_row_set_active (self->books_new, books_new);
  adw_switch_row_set_active (self->written_off, reimbursement->amounts.written_off);
  g_signal_connect_swapped (self->written_off, "notify::active", G_CALLBACK (withdraw_default), self);
  kassa_amount_row_set_currency (self->amount, expense->currency);
  kassa_amount_row_set_amount (self->amount, expense->amount);
  self->default_amount = expense->amount;
  kassa_date_row_set_date (self->date, kassa_date_today ());

  GtkListBoxRow *first = gtk_list_box_get_row_at_index (self->candidates, 0);
  adw_dialog_set_focus (ADW_DIALOG (self),
                        books_new ? GTK_WIDGET (self->amount)
                        : first   ? adw_action_row_get_activatable_widget (ADW_ACTION_ROW (first))
                                  : GTK_WIDGET (self->written_off));
  kassa_editor_present (KASSA_EDITOR (self), context, FALSE);
}
