#include "ui/accounts/kassa-currency-editor.h"

#include "model/kassa-text.h"

#include <glib/gi18n.h>

struct _KassaCurrencyEditor
{
  KassaEditor parent_instance;

  GtkEditable *code;
  AdwSpinRow *digits;

  KassaCurrencyRow *row;
};

G_DEFINE_FINAL_TYPE (KassaCurrencyEditor, kassa_currency_editor, KASSA_TYPE_EDITOR)

static void
kassa_currency_editor_save (KassaEditor *editor)
{
  KassaCurrencyEditor *self = KASSA_CURRENCY_EDITOR (editor);

  adw_spin_row_update (self->digits);

  g_autofree char *name = kassa_text_collapse_spaces (gtk_editable_get_text (self->code));
  g_autofree char *code = g_strdup_printf ("%s:%d", name, (int) adw_spin_row_get_value (self->digits));
  const KassaCurrency *currency = kassa_currency_lookup (code, NULL);

  if (!currency)
    {
      kassa_editor_refuse (editor, self->code, _ ("A code has two to eight letters from A to Z"));
      return;
    }
  kassa_currency_row_set_currency (self->row, currency);
  adw_dialog_close (ADW_DIALOG (self));
}

static void
kassa_currency_editor_dispose (GObject *object)
{
  KassaCurrencyEditor *self = KASSA_CURRENCY_EDITOR (object);

  g_clear_object (&self->row);
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_CURRENCY_EDITOR);

  G_OBJECT_CLASS (kassa_currency_editor_parent_class)->dispose (object);
}

static void
kassa_currency_editor_class_init (KassaCurrencyEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_currency_editor_dispose;
  KASSA_EDITOR_CLASS (klass)->save = kassa_currency_editor_save;

  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/accounts/kassa-currency-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaCurrencyEditor, code);
  gtk_widget_class_bind_template_child (widget_class, KassaCurrencyEditor, digits);
}

static void
kassa_currency_editor_init (KassaCurrencyEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
kassa_currency_editor_open (KassaCurrencyRow *row)
{
  KassaCurrencyEditor *self = g_object_new (KASSA_TYPE_CURRENCY_EDITOR, NULL);

  self->row = g_object_ref (row);
  kassa_editor_present (KASSA_EDITOR (self), kassa_context_find (row), TRUE);
}
