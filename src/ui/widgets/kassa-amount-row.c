#include "ui/widgets/kassa-amount-row.h"

#include "model/kassa-error.h"
#include "model/kassa-expression.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

struct _KassaAmountRow
{
  AdwEntryRow parent_instance;

  GtkLabel *suffix;
  const KassaCurrency *currency;
};

G_DEFINE_FINAL_TYPE (KassaAmountRow, kassa_amount_row, ADW_TYPE_ENTRY_ROW)

static void
update_suffix (KassaAmountRow *self)
{
  const char *text = gtk_editable_get_text (GTK_EDITABLE (self));
  KassaAmount amount;

  if (!self->currency)
    return;
  if (*text && strpbrk (text + 1, "+-*/x") && kassa_amount_row_get_amount (self, &amount, NULL))
    {
      g_autofree char *result = kassa_amount_format (amount, self->currency, KASSA_AMOUNT_FORMAT_SYMBOL);
      g_autofree char *label = g_strconcat ("= ", result, NULL);

      gtk_label_set_text (self->suffix, label);
    }
  else
    gtk_label_set_text (self->suffix, kassa_currency_get_symbol (self->currency));
}

static void
kassa_amount_row_class_init (KassaAmountRowClass *klass)
{
}

static void
kassa_amount_row_init (KassaAmountRow *self)
{
  self->suffix = g_object_new (GTK_TYPE_LABEL, "css-classes", (const char *[]){ "dimmed", "currency", NULL },
                               "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  adw_entry_row_add_suffix (ADW_ENTRY_ROW (self), GTK_WIDGET (self->suffix));
  adw_entry_row_set_input_purpose (ADW_ENTRY_ROW (self), GTK_INPUT_PURPOSE_NUMBER);
  kassa_type_left_to_right (self, FALSE);
  gtk_widget_add_css_class (GTK_WIDGET (self), "numeric");
  g_signal_connect (self, "changed", G_CALLBACK (update_suffix), NULL);
}

void
kassa_amount_row_set_currency (KassaAmountRow *self, const KassaCurrency *currency)
{
  self->currency = currency;
  update_suffix (self);
}

void
kassa_amount_row_set_amount (KassaAmountRow *self, KassaAmount amount)
{
  g_autofree char *text = kassa_amount_format (amount, self->currency, KASSA_AMOUNT_FORMAT_EDITABLE);

  gtk_editable_set_text (GTK_EDITABLE (self), text);
}

gboolean
kassa_amount_row_is_empty (KassaAmountRow *self)
{
  const char *text = gtk_editable_get_text (GTK_EDITABLE (self));

  return text[strspn (text, " ")] == '\0';
}

gboolean
kassa_amount_row_get_amount (KassaAmountRow *self, KassaAmount *amount, GError **error)
{
  if (kassa_amount_row_is_empty (self))
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("Enter an amount"));
  return kassa_expression_evaluate (gtk_editable_get_text (GTK_EDITABLE (self)), self->currency, amount,
                                    error);
}
