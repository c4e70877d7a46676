#include "ui/widgets/kassa-currency-row.h"

#include <glib/gi18n.h>

struct _KassaCurrencyRow
{
  AdwComboRow parent_instance;

  GPtrArray *currencies;
  GtkStringList *names;
};

G_DEFINE_FINAL_TYPE (KassaCurrencyRow, kassa_currency_row, ADW_TYPE_COMBO_ROW)

static void
append_currency (KassaCurrencyRow *self, const KassaCurrency *currency)
{
  const char *name = kassa_currency_get_name (currency);
  const char *symbol = kassa_currency_get_symbol (currency);

  g_ptr_array_add (self->currencies, (gpointer) currency);
  gtk_string_list_take (self->names, g_str_equal (symbol, name) ? g_strdup (name)
                                                                : g_strdup_printf ("%s (%s)", name, symbol));
}

static void
kassa_currency_row_finalize (GObject *object)
{
  g_ptr_array_unref (KASSA_CURRENCY_ROW (object)->currencies);
  g_object_unref (KASSA_CURRENCY_ROW (object)->names);

  G_OBJECT_CLASS (kassa_currency_row_parent_class)->finalize (object);
}

static void
kassa_currency_row_class_init (KassaCurrencyRowClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = kassa_currency_row_finalize;
}

static void
kassa_currency_row_init (KassaCurrencyRow *self)
{
  g_autoptr (GtkExpression) text = gtk_property_expression_new (GTK_TYPE_STRING_OBJECT, NULL, "string");
  g_autoptr (GPtrArray) added = kassa_currency_list_added ();
  guint n_currencies;
  const KassaCurrency *currencies = kassa_currency_list (&n_currencies);

  self->currencies = g_ptr_array_new ();
  self->names = gtk_string_list_new (NULL);
  for (guint i = 0; i < added->len; i++)
    append_currency (self, added->pdata[i]);
  for (guint i = 0; i < n_currencies; i++)
    append_currency (self, &currencies[i]);
  g_object_set (self, "title", _ ("Currency"), "expression", text, "enable-search", TRUE, "model",
                self->names, NULL);
  kassa_currency_row_set_currency (self, kassa_currency_from_locale ());
}

const KassaCurrency *
kassa_currency_row_get_currency (KassaCurrencyRow *self)
{
  return self->currencies->pdata[adw_combo_row_get_selected (ADW_COMBO_ROW (self))];
}

void
kassa_currency_row_set_currency (KassaCurrencyRow *self, const KassaCurrency *currency)
{
  guint index = 0;

  while (!g_ptr_array_find (self->currencies, currency, &index))
    append_currency (self, currency);
  adw_combo_row_set_selected (ADW_COMBO_ROW (self), index);
}
