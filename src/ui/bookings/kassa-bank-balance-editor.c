#include "ui/bookings/kassa-bank-balance-editor.h"

#include "store/kassa-queries.h"
#include "ui/widgets/kassa-amount-row.h"
#include "ui/widgets/kassa-date-row.h"

#include <glib/gi18n.h>

struct _KassaBankBalanceEditor
{
  KassaEditor parent_instance;

  KassaAmountRow *balance;
  KassaDateRow *date;

  KassaId account;
  KassaBankBalanceFunc done;
};

G_DEFINE_FINAL_TYPE (KassaBankBalanceEditor, kassa_bank_balance_editor, KASSA_TYPE_EDITOR)

static void
kassa_bank_balance_editor_save (KassaEditor *editor)
{
  KassaBankBalanceEditor *self = KASSA_BANK_BALANCE_EDITOR (editor);
  KassaContext *context = kassa_context_find (self);
  KassaBankBalance bank = { self->account };
  g_autoptr (GError) error = NULL;

  if (!kassa_amount_row_get_amount (self->balance, &bank.balance, &error))
    kassa_editor_refuse (editor, self->balance, error->message);
  else if (!(bank.date = kassa_date_row_get_date (self->date, &error)))
    kassa_editor_refuse (editor, self->date, error->message);
  else
    {
      KassaBankBalanceFunc done = self->done;

      adw_dialog_close (ADW_DIALOG (self));
      done (context, &bank);
    }
}

static void
kassa_bank_balance_editor_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_BANK_BALANCE_EDITOR);

  G_OBJECT_CLASS (kassa_bank_balance_editor_parent_class)->dispose (object);
}

static void
kassa_bank_balance_editor_class_init (KassaBankBalanceEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_bank_balance_editor_dispose;
  KASSA_EDITOR_CLASS (klass)->save = kassa_bank_balance_editor_save;
  KASSA_EDITOR_CLASS (klass)->verb = N_ ("_Next");

  g_type_ensure (KASSA_TYPE_AMOUNT_ROW);
  g_type_ensure (KASSA_TYPE_DATE_ROW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/kassa/ui/bookings/kassa-bank-balance-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaBankBalanceEditor, balance);
  gtk_widget_class_bind_template_child (widget_class, KassaBankBalanceEditor, date);
}

static void
kassa_bank_balance_editor_init (KassaBankBalanceEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
kassa_bank_balance_editor_open (KassaContext *context, const KassaBankBalance *bank,
                                KassaBankBalanceFunc done)
{
  KassaBook *book = kassa_context_get_book (context);
  KassaBankBalanceEditor *self = g_object_new (KASSA_TYPE_BANK_BALANCE_EDITOR, NULL);

  self->done = done;
  self->account = bank->account;
  kassa_amount_row_set_currency (self->balance,
                                 kassa_book_get_filter_currency (book, &(KassaFilter){ bank->account }));
  kassa_date_row_set_date (self->date, bank->date ? bank->date : kassa_date_today ());
  if (bank->date)
    kassa_amount_row_set_amount (self->balance, bank->balance);
  kassa_editor_present (KASSA_EDITOR (self), context, FALSE);
}
