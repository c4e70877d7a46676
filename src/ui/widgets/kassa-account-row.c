#include "ui/widgets/kassa-account-row.h"

struct _KassaAccountRow
{
  AdwComboRow parent_instance;

  GPtrArray *accounts;
};

G_DEFINE_FINAL_TYPE (KassaAccountRow, kassa_account_row, ADW_TYPE_COMBO_ROW)

static gboolean
on_key_pressed (KassaAccountRow *self, guint key, guint code, GdkModifierType modifiers)
{
  gunichar letter = g_unichar_tolower (gdk_keyval_to_unicode (key));
  guint selected = adw_combo_row_get_selected (ADW_COMBO_ROW (self));

  if (!gtk_widget_is_focus (GTK_WIDGET (self)) || (modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK)))
    return GDK_EVENT_PROPAGATE;
  /* As in the text fields around it, Enter saves. Space opens the list. */
  if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter)
    return gtk_widget_activate_action (GTK_WIDGET (self), "default.activate", NULL);
  for (guint step = 1; step <= self->accounts->len; step++)
    {
      guint index = (selected + step) % self->accounts->len;
      const KassaAccount *account = self->accounts->pdata[index];

      if (g_unichar_tolower (g_utf8_get_char (account->name)) == letter)
        {
          adw_combo_row_set_selected (ADW_COMBO_ROW (self), index);
          return GDK_EVENT_STOP;
        }
    }
  return GDK_EVENT_PROPAGATE;
}

static void
kassa_account_row_finalize (GObject *object)
{
  g_clear_pointer (&KASSA_ACCOUNT_ROW (object)->accounts, g_ptr_array_unref);

  G_OBJECT_CLASS (kassa_account_row_parent_class)->finalize (object);
}

static void
kassa_account_row_class_init (KassaAccountRowClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = kassa_account_row_finalize;
}

static void
kassa_account_row_init (KassaAccountRow *self)
{
  GtkEventController *keys = gtk_event_controller_key_new ();

  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), self);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
}

void
kassa_account_row_set_accounts (KassaAccountRow *self, GPtrArray *accounts)
{
  g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);

  g_return_if_fail (!self->accounts && accounts->len > 0);

  self->accounts = g_ptr_array_ref (accounts);
  for (guint i = 0; i < accounts->len; i++)
    gtk_string_list_append (names, ((const KassaAccount *) accounts->pdata[i])->name);
  adw_combo_row_set_model (ADW_COMBO_ROW (self), G_LIST_MODEL (names));
}

GPtrArray *
kassa_account_row_get_accounts (KassaAccountRow *self)
{
  return self->accounts;
}

const KassaAccount *
kassa_account_row_get_account (KassaAccountRow *self)
{
  return self->accounts->pdata[adw_combo_row_get_selected (ADW_COMBO_ROW (self))];
}

void
kassa_account_row_select (KassaAccountRow *self, const char *id)
{
  for (guint i = 0; i < self->accounts->len; i++)
    if (g_str_equal (((const KassaAccount *) self->accounts->pdata[i])->id.text, id))
      adw_combo_row_set_selected (ADW_COMBO_ROW (self), i);
}
