#include "ui/editor/kassa-reimbursable-box.h"

#include "model/kassa-text.h"
#include "ui/widgets/kassa-amount-row.h"
#include "ui/widgets/kassa-name-row.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

struct _KassaReimbursableBox
{
  GtkBox parent_instance;

  GtkEditable *debtor;
  KassaAmountRow *amount;
  GtkLabel *status;

  gboolean is_new;
  KassaReimbursementDraft stored; /* owns its string */
};

G_DEFINE_FINAL_TYPE (KassaReimbursableBox, kassa_reimbursable_box, GTK_TYPE_BOX)

static void
kassa_reimbursable_box_dispose (GObject *object)
{
  KassaReimbursableBox *self = KASSA_REIMBURSABLE_BOX (object);

  g_free ((char *) g_steal_pointer (&self->stored.debtor));
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_REIMBURSABLE_BOX);

  G_OBJECT_CLASS (kassa_reimbursable_box_parent_class)->dispose (object);
}

static void
kassa_reimbursable_box_class_init (KassaReimbursableBoxClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_reimbursable_box_dispose;

  g_type_ensure (KASSA_TYPE_AMOUNT_ROW);
  g_type_ensure (KASSA_TYPE_NAME_ROW);
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/editor/kassa-reimbursable-box.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaReimbursableBox, debtor);
  gtk_widget_class_bind_template_child (widget_class, KassaReimbursableBox, amount);
  gtk_widget_class_bind_template_child (widget_class, KassaReimbursableBox, status);
}

static void
kassa_reimbursable_box_init (KassaReimbursableBox *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static void
show_stored (KassaReimbursableBox *self, const KassaReimbursement *stored)
{
  const KassaReimbursable *amounts = &stored->amounts;
  g_autofree char *repaid = kassa_format_with_amount (
      amounts->written_off ? _ ("%s has been repaid, and the rest is written off") : _ ("%s has been repaid"),
      amounts->repaid, stored->expense.currency);

  self->stored = (KassaReimbursementDraft){ amounts->expected < amounts->total ? amounts->expected : 0,
                                            g_strdup (stored->debtor), amounts->written_off };
  gtk_editable_set_text (self->debtor, stored->debtor ? stored->debtor : "");
  kassa_amount_row_set_currency (self->amount, stored->expense.currency);
  if (self->stored.amount)
    kassa_amount_row_set_amount (self->amount, self->stored.amount);
  if (amounts->repaid || amounts->written_off)
    gtk_label_set_text (self->status, repaid);
}

KassaReimbursableBox *
kassa_reimbursable_box_new (KassaBook *book, const KassaReimbursement *stored)
{
  KassaReimbursableBox *self = g_object_new (KASSA_TYPE_REIMBURSABLE_BOX, NULL);

  self->is_new = !stored;
  if (stored)
    show_stored (self, stored);
  kassa_name_row_set_source (KASSA_NAME_ROW (self->debtor), book, KASSA_RECORD_PAYEE);
  kassa_editor_name_entry_rows (GTK_WIDGET (self));
  return self;
}

void
kassa_reimbursable_box_set_currency (KassaReimbursableBox *self, const KassaCurrency *currency)
{
  kassa_amount_row_set_currency (self->amount, currency);
}

GtkWidget *
kassa_reimbursable_box_get_first_field (KassaReimbursableBox *self)
{
  return GTK_WIDGET (self->debtor);
}

gboolean
kassa_reimbursable_box_read (KassaReimbursableBox *self, KassaEditor *editor, KassaReimbursementDraft *draft,
                             gboolean *has_changed)
{
  g_autoptr (GError) error = NULL;

  *draft = (KassaReimbursementDraft){ 0, gtk_editable_get_text (self->debtor), self->stored.written_off };
  if (!kassa_amount_row_is_empty (self->amount)
      && !kassa_amount_row_get_amount (self->amount, &draft->amount, &error))
    return kassa_editor_refuse (editor, self->amount, error->message);
  *has_changed = self->is_new || draft->amount != self->stored.amount
                 || !kassa_text_equal (draft->debtor, self->stored.debtor);
  return TRUE;
}
