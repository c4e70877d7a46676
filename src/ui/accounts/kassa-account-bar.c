#include "ui/accounts/kassa-account-bar.h"

#include "store/accounts/kassa-valuations.h"
#include "store/kassa-queries.h"
#include "ui/accounts/kassa-account-dialog.h"
#include "ui/accounts/kassa-loan-words.h"
#include "ui/accounts/kassa-valuation-editor.h"

#include <glib/gi18n.h>

struct _KassaAccountBar
{
  AdwBin parent_instance;

  GtkLabel *summary;
  GtkButton *update, *details;

  KassaId account;
};

G_DEFINE_FINAL_TYPE (KassaAccountBar, kassa_account_bar, ADW_TYPE_BIN)

static void
open_dialog (KassaAccountBar *self, void (*open) (KassaContext *context, const KassaAccount *account))
{
  KassaContext *context = kassa_context_find (self);
  g_autoptr (KassaAccount) account =
      kassa_book_load_account (kassa_context_get_book (context), self->account.text, NULL);

  if (account)
    open (context, account);
}

static void
on_update_clicked (KassaAccountBar *self)
{
  open_dialog (self, kassa_valuation_editor_open);
}

static void
on_details_clicked (KassaAccountBar *self)
{
  open_dialog (self, kassa_account_dialog_open);
}

static void
kassa_account_bar_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_ACCOUNT_BAR);

  G_OBJECT_CLASS (kassa_account_bar_parent_class)->dispose (object);
}

static void
kassa_account_bar_class_init (KassaAccountBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_account_bar_dispose;

  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/accounts/kassa-account-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaAccountBar, summary);
  gtk_widget_class_bind_template_child (widget_class, KassaAccountBar, update);
  gtk_widget_class_bind_template_child (widget_class, KassaAccountBar, details);
  gtk_widget_class_bind_template_callback (widget_class, on_update_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_details_clicked);
}

static void
kassa_account_bar_init (KassaAccountBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
kassa_account_bar_show (KassaAccountBar *self, KassaBook *book, const KassaAccount *account)
{
  gboolean applies = account && !account->orphaned
                     && (kassa_account_kind_starts_off_budget (account->kind)
                         || (account->revaluations && kassa_account_takes_valuations (account)
                             && account->kind != KASSA_ACCOUNT_CARD));

  gtk_widget_set_visible (GTK_WIDGET (self), applies);
  if (!applies)
    return;

  gboolean is_loan = account->kind == KASSA_ACCOUNT_LOAN;
  g_autofree char *summary =
      is_loan ? kassa_account_describe_loan (book, account) : kassa_account_describe_gains (book, account);

  self->account = account->id;
  gtk_label_set_text (self->summary, summary);
  gtk_button_set_label (self->update, is_loan ? _ ("_Lender’s Balance…") : _ ("_Update Value…"));
  gtk_button_set_label (self->details, is_loan ? _ ("_Payoff Plan") : _ ("_Values"));
  gtk_widget_set_visible (GTK_WIDGET (self->update), !kassa_book_is_read_only (book));
}
