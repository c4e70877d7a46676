#include "ui/household/kassa-settle-editor.h"

#include "store/kassa-queries.h"
#include "store/reimbursements/kassa-settlement-transfers.h"
#include "ui/household/kassa-debt-words.h"
#include "ui/widgets/kassa-account-row.h"
#include "ui/widgets/kassa-amount-row.h"
#include "ui/widgets/kassa-date-row.h"

#include <glib/gi18n.h>

typedef struct
{
  KassaDebt payment;
  KassaId from_account, to_account; /* empty unless it is a transfer */
} Entered;

struct _KassaSettleEditor
{
  KassaEditor parent_instance;

  GtkLabel *heading;
  KassaAmountRow *amount;
  KassaDateRow *date;
  GtkWidget *transfer_box;
  AdwSwitchRow *by_transfer;
  KassaAccountRow *from, *to;

  KassaDebt payment; /* without names */
};

G_DEFINE_FINAL_TYPE (KassaSettleEditor, kassa_settle_editor, KASSA_TYPE_EDITOR)

static gboolean
settle_debt (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Entered *entered = data;

  return entered->from_account.text[0]
             ? kassa_debt_settle_by_transfer (transaction, &entered->payment, entered->from_account.text,
                                              entered->to_account.text, error)
             : kassa_debt_settle (transaction, &entered->payment, error);
}

static void
kassa_settle_editor_save (KassaEditor *editor)
{
  KassaSettleEditor *self = KASSA_SETTLE_EDITOR (editor);
  Entered entered = { self->payment };
  g_autoptr (GError) error = NULL;

  if (adw_switch_row_get_active (self->by_transfer))
    {
      entered.from_account = kassa_account_row_get_account (self->from)->id;
      entered.to_account = kassa_account_row_get_account (self->to)->id;
    }
  entered.payment.date = kassa_date_row_get_date (self->date, &error);
  if (error)
    kassa_editor_refuse (editor, self->date, error->message);
  else if (!kassa_amount_row_get_amount (self->amount, &entered.payment.amount, &error))
    kassa_editor_refuse (editor, self->amount, error->message);
  else
    kassa_editor_write (editor, _ ("Settle Up"), _ ("Payment recorded"), settle_debt,
                        g_memdup2 (&entered, sizeof entered), g_free);
}

static void
kassa_settle_editor_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_SETTLE_EDITOR);

  G_OBJECT_CLASS (kassa_settle_editor_parent_class)->dispose (object);
}

static void
kassa_settle_editor_class_init (KassaSettleEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_settle_editor_dispose;
  KASSA_EDITOR_CLASS (klass)->save = kassa_settle_editor_save;

  g_type_ensure (KASSA_TYPE_ACCOUNT_ROW);
  g_type_ensure (KASSA_TYPE_AMOUNT_ROW);
  g_type_ensure (KASSA_TYPE_DATE_ROW);
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/household/kassa-settle-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaSettleEditor, heading);
  gtk_widget_class_bind_template_child (widget_class, KassaSettleEditor, amount);
  gtk_widget_class_bind_template_child (widget_class, KassaSettleEditor, date);
  gtk_widget_class_bind_template_child (widget_class, KassaSettleEditor, transfer_box);
  gtk_widget_class_bind_template_child (widget_class, KassaSettleEditor, by_transfer);
  gtk_widget_class_bind_template_child (widget_class, KassaSettleEditor, from);
  gtk_widget_class_bind_template_child (widget_class, KassaSettleEditor, to);
}

static void
kassa_settle_editor_init (KassaSettleEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

/* Selects the busiest account of a person or of the household, and returns whether there is one. */
static gboolean
select_own_account (KassaAccountRow *row, const KassaId *party)
{
  GPtrArray *accounts = kassa_account_row_get_accounts (row);
  const KassaAccount *best = NULL;

  for (guint i = 0; i < accounts->len; i++)
    {
      const KassaAccount *account = accounts->pdata[i];

      if (kassa_id_get_key (account->owner.text) == kassa_id_get_key (party->text)
          && account->kind == KASSA_ACCOUNT_BANK && (!best || account->n_bookings > best->n_bookings))
        best = account;
    }
  if (best)
    kassa_account_row_select (row, best->id.text);
  return best != NULL;
}

static void
fill_accounts (KassaSettleEditor *self, KassaBook *book)
{
  g_autoptr (GPtrArray) accounts = kassa_book_load_accounts (book);

  for (guint i = accounts->len; i-- > 0;)
    {
      const KassaAccount *account = accounts->pdata[i];

      if (account->orphaned || account->archived || account->currency != self->payment.currency)
        g_ptr_array_remove_index (accounts, i);
    }
  gtk_widget_set_visible (self->transfer_box, accounts->len > 1);
  if (accounts->len < 2)
    return;
  kassa_account_row_set_accounts (self->from, accounts);
  kassa_account_row_set_accounts (self->to, accounts);

  gboolean has_source = select_own_account (self->from, &self->payment.from);
  adw_switch_row_set_active (self->by_transfer,
                             select_own_account (self->to, &self->payment.to) && has_source);
}

void
kassa_settle_editor_open (KassaContext *context, const KassaDebt *debt)
{
  KassaSettleEditor *self = g_object_new (KASSA_TYPE_SETTLE_EDITOR, NULL);
  g_autofree char *heading = kassa_debt_describe (debt);

  self->payment = (KassaDebt){ .from = debt->from, .to = debt->to, .currency = debt->currency };
  gtk_label_set_text (self->heading, heading);
  kassa_amount_row_set_currency (self->amount, debt->currency);
  kassa_amount_row_set_amount (self->amount, debt->amount);
  kassa_date_row_set_date (self->date, kassa_date_today ());
  fill_accounts (self, kassa_context_get_book (context));
  kassa_editor_present (KASSA_EDITOR (self), context, FALSE);
}
