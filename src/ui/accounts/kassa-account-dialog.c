#include "ui/accounts/kassa-account-dialog.h"

#include "store/accounts/kassa-valuations.h"
#include "store/kassa-queries.h"
#include "ui/accounts/kassa-loan-view.h"
#include "ui/accounts/kassa-loan-words.h"
#include "ui/accounts/kassa-valuation-editor.h"
#include "ui/widgets/kassa-dates.h"
#include "ui/widgets/kassa-feedback.h"
#include "ui/widgets/kassa-figure-row.h"
#include "ui/widgets/kassa-on-screen.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

struct _KassaAccountDialog
{
  AdwDialog parent_instance;

  GtkBox *content;
  GtkWidget *card;
  GtkLabel *figure, *remark;
  AdwPreferencesGroup *group;
  GtkWidget *add;
  GtkListBox *valuations;

  KassaBook *book;
  KassaId account;
};

G_DEFINE_FINAL_TYPE (KassaAccountDialog, kassa_account_dialog, ADW_TYPE_DIALOG)

/* `up` and `down` are formats for a positive and a negative change. */
static void
show_row (KassaFigureRow *row, const KassaValuation *valuation, int sign, const char *up, const char *down)
{
  g_autofree char *day = kassa_day_format_short (valuation->date, TRUE);
  g_autofree char *change = kassa_format_with_amount (valuation->change > 0 ? up : down,
                                                      ABS (valuation->change), valuation->currency);

  kassa_figure_row_set_text (row, day, valuation->change != 0 ? change : NULL);
  kassa_figure_row_set_amount (row, sign * valuation->amount, valuation->currency, FALSE);
  kassa_figure_row_set_button (row, "user-trash-symbolic", _ ("Delete"), "account.delete-valuation",
                               valuation->id.text);
}

static void
show_valuation (GtkWidget *row, gconstpointer valuation)
{
  show_row (KASSA_FIGURE_ROW (row), valuation, 1, _ ("%s gained"), _ ("%s lost"));
}

static void
show_lender_balance (GtkWidget *row, gconstpointer valuation)
{
  show_row (KASSA_FIGURE_ROW (row), valuation, -1, _ ("%s less than calculated"),
            _ ("%s more than calculated"));
}

static void
update_view (KassaAccountDialog *self)
{
  g_autoptr (KassaAccount) account = kassa_book_load_account (self->book, self->account.text, NULL);

  gtk_widget_set_visible (GTK_WIDGET (self->valuations),
                          gtk_list_box_get_row_at_index (self->valuations, 0) != NULL);
  if (!account || !gtk_widget_get_visible (self->card))
    return;

  g_autofree char *remark = kassa_account_describe_gains (self->book, account);
  kassa_label_show_amount (self->figure, account->balance_today, account->currency);
  gtk_label_set_text (self->remark, remark);
}

static void
add_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  KassaAccountDialog *self = KASSA_ACCOUNT_DIALOG (widget);
  g_autoptr (KassaAccount) account = kassa_book_load_account (self->book, self->account.text, NULL);

  if (account)
    kassa_valuation_editor_open (kassa_context_find (self), account);
}

static void
delete_action (GtkWidget *widget, const char *name, GVariant *id)
{
  kassa_delete_with_toast (widget, _ ("Delete Balance"), _ ("Balance deleted"), KASSA_RECORD_BALANCE,
                           g_variant_get_string (id, NULL));
}

static void
kassa_account_dialog_dispose (GObject *object)
{
  KassaAccountDialog *self = KASSA_ACCOUNT_DIALOG (object);

  if (self->book)
    g_signal_handlers_disconnect_by_data (self->book, self);
  g_clear_object (&self->book);
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_ACCOUNT_DIALOG);

  G_OBJECT_CLASS (kassa_account_dialog_parent_class)->dispose (object);
}

static void
kassa_account_dialog_class_init (KassaAccountDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_account_dialog_dispose;
  gtk_widget_class_install_action (widget_class, "account.add-valuation", NULL, add_action);
  gtk_widget_class_install_action (widget_class, "account.delete-valuation", "s", delete_action);

  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/accounts/kassa-account-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaAccountDialog, content);
  gtk_widget_class_bind_template_child (widget_class, KassaAccountDialog, card);
  gtk_widget_class_bind_template_child (widget_class, KassaAccountDialog, figure);
  gtk_widget_class_bind_template_child (widget_class, KassaAccountDialog, remark);
  gtk_widget_class_bind_template_child (widget_class, KassaAccountDialog, group);
  gtk_widget_class_bind_template_child (widget_class, KassaAccountDialog, add);
  gtk_widget_class_bind_template_child (widget_class, KassaAccountDialog, valuations);
}

static void
kassa_account_dialog_init (KassaAccountDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
kassa_account_dialog_open (KassaContext *context, const KassaAccount *account)
{
  KassaAccountDialog *self = g_object_new (KASSA_TYPE_ACCOUNT_DIALOG, "title", account->name, NULL);
  KassaBook *book = kassa_context_get_book (context);
  g_autoptr (GListModel) valuations = kassa_valuation_list_new (book, account->id.text);
  gboolean is_loan = account->kind == KASSA_ACCOUNT_LOAN, is_editable = !kassa_book_is_read_only (book);

  self->book = g_object_ref (book);
  self->account = account->id;
  if (is_loan)
    gtk_box_prepend (self->content, GTK_WIDGET (kassa_loan_view_new (book, account->id.text)));
  gtk_widget_set_visible (self->card, !is_loan);
  adw_preferences_group_set_title (self->group, is_loan ? _ ("Lender’s Balances") : _ ("Values"));
  gtk_widget_set_visible (self->add, is_editable);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "account.delete-valuation", is_editable);
  kassa_list_box_bind (self->valuations, valuations, KASSA_TYPE_FIGURE_ROW,
                       is_loan ? show_lender_balance : show_valuation);
  kassa_update_while_shown (self, book, G_CALLBACK (update_view));
  kassa_set_accessible_label (self, account->name);
  kassa_present_dialog (ADW_DIALOG (self), GTK_WIDGET (context));
}
