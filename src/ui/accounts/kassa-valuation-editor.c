#include "ui/accounts/kassa-valuation-editor.h"

#include "store/accounts/kassa-valuations.h"
#include "ui/widgets/kassa-amount-row.h"
#include "ui/widgets/kassa-date-row.h"

#include <glib/gi18n.h>

typedef struct
{
  KassaId account;
  KassaAmount value;
  KassaDate date;
} Entered;

struct _KassaValuationEditor
{
  KassaEditor parent_instance;

  KassaAmountRow *amount;
  KassaDateRow *date;
  GtkLabel *hint;

  KassaId account;
  KassaAccountKind kind;
};

G_DEFINE_FINAL_TYPE (KassaValuationEditor, kassa_valuation_editor, KASSA_TYPE_EDITOR)

static gboolean
add_valuation (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Entered *entered = data;

  return kassa_valuation_add (transaction, entered->account.text, entered->value, entered->date, error);
}

static void
kassa_valuation_editor_save (KassaEditor *editor)
{
  KassaValuationEditor *self = KASSA_VALUATION_EDITOR (editor);
  g_autoptr (GError) error = NULL;
  Entered entered = { self->account, .date = kassa_date_row_get_date (self->date, &error) };

  if (error || !kassa_amount_row_get_amount (self->amount, &entered.value, &error))
    {
      kassa_editor_refuse (editor, entered.date ? (gpointer) self->amount : self->date, error->message);
      return;
    }
  entered.value = kassa_account_read_balance (self->kind, entered.value,
                                              gtk_editable_get_text (GTK_EDITABLE (self->amount)));
  kassa_editor_write (editor, adw_dialog_get_title (ADW_DIALOG (self)), NULL, add_valuation,
                      g_memdup2 (&entered, sizeof entered), g_free);
}

static void
kassa_valuation_editor_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_VALUATION_EDITOR);

  G_OBJECT_CLASS (kassa_valuation_editor_parent_class)->dispose (object);
}

static void
kassa_valuation_editor_class_init (KassaValuationEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_valuation_editor_dispose;
  KASSA_EDITOR_CLASS (klass)->save = kassa_valuation_editor_save;

  g_type_ensure (KASSA_TYPE_AMOUNT_ROW);
  g_type_ensure (KASSA_TYPE_DATE_ROW);
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/accounts/kassa-valuation-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaValuationEditor, amount);
  gtk_widget_class_bind_template_child (widget_class, KassaValuationEditor, date);
  gtk_widget_class_bind_template_child (widget_class, KassaValuationEditor, hint);
}

static void
kassa_valuation_editor_init (KassaValuationEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
kassa_valuation_editor_open (KassaContext *context, const KassaAccount *account)
{
  gboolean is_debt = kassa_account_kind_is_debt (account->kind);
  KassaValuationEditor *self = g_object_new (KASSA_TYPE_VALUATION_EDITOR, "title",
                                             is_debt ? _ ("Lender’s Balance") : _ ("Update Value"), NULL);

  self->account = account->id;
  self->kind = account->kind;
  if (is_debt)
    adw_preferences_row_set_title (ADW_PREFERENCES_ROW (self->amount), _ ("Still Owed"));
  gtk_label_set_text (
      self->hint,
      is_debt ? _ ("The payoff plan continues from this figure. Earlier months stay as they are.")
              : _ ("The difference counts as a gain or loss on that day. Earlier months stay as they are."));
  kassa_amount_row_set_currency (self->amount, account->currency);
  kassa_date_row_set_date (self->date, kassa_date_today ());
  kassa_editor_present (KASSA_EDITOR (self), context, FALSE);
}
