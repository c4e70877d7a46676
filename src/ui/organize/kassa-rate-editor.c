#include "ui/organize/kassa-rate-editor.h"

#include "store/kassa-queries.h"
#include "ui/widgets/kassa-currency-row.h"
#include "ui/widgets/kassa-date-row.h"
#include "ui/widgets/kassa-feedback.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

typedef struct
{
  KassaDatedRate old;
  const KassaCurrency *currency;
  KassaDate date;
  char *worth; /* NULL only deletes `old` */
} Change;

struct _KassaRateEditor
{
  KassaEditor parent_instance;

  KassaCurrencyRow *currency;
  GtkEditable *worth;
  KassaDateRow *date;
  GtkWidget *delete_box;

  const KassaCurrency *own;
  KassaDatedRate old;
};

G_DEFINE_FINAL_TYPE (KassaRateEditor, kassa_rate_editor, KASSA_TYPE_EDITOR)

static void
change_free (gpointer change)
{
  g_free (((Change *) change)->worth);
  g_free (change);
}

static gboolean
apply_changes (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Change *change = data;
  const KassaDatedRate *old = &change->old;
  gboolean removes = old->entered && (old->currency != change->currency || old->date != change->date);

  return (!removes || kassa_rates_enter (transaction, old->currency, old->date, NULL, error))
         && (!change->worth
             || kassa_rates_enter (transaction, change->currency, change->date, change->worth, error));
}

static const KassaCurrency *
find_foreign_currency (KassaBook *book, const KassaCurrency *own)
{
  g_autoptr (GPtrArray) accounts = kassa_book_load_accounts (book);

  for (guint i = 0; i < accounts->len; i++)
    if (((const KassaAccount *) accounts->pdata[i])->currency != own)
      return ((const KassaAccount *) accounts->pdata[i])->currency;
  return kassa_currency_lookup (g_str_equal (own->code, "USD") ? "EUR" : "USD", NULL);
}

static void
on_currency_changed (KassaRateEditor *self)
{
  /* Translators: both are currency codes, as in “Worth of 1 USD in EUR”. */
  g_autofree char *title = g_strdup_printf (
      _ ("Worth of 1 %s in %s"), kassa_currency_get_name (kassa_currency_row_get_currency (self->currency)),
      kassa_currency_get_name (self->own));

  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (self->worth), title);
  kassa_set_accessible_label (gtk_editable_get_delegate (self->worth), title);
}

static void
kassa_rate_editor_save (KassaEditor *editor)
{
  KassaRateEditor *self = KASSA_RATE_EDITOR (editor);
  g_autofree char *worth = g_strstrip (g_strdup (gtk_editable_get_text (self->worth)));
  Change change = { self->old, kassa_currency_row_get_currency (self->currency) };
  g_autoptr (GError) error = NULL;

  if (!kassa_rate_parse (worth, change.currency, self->own, &(KassaRate){ 0 }, &error))
    kassa_editor_refuse (editor, self->worth, error->message);
  else if (!(change.date = kassa_date_row_get_date (self->date, &error)))
    kassa_editor_refuse (editor, self->date, error->message);
  else
    {
      change.worth = g_steal_pointer (&worth);
      kassa_editor_write (editor, _ ("Enter Exchange Rate"), NULL, apply_changes,
                          g_memdup2 (&change, sizeof change), change_free);
    }
}

static void
kassa_rate_editor_delete (KassaEditor *editor)
{
  Change change = { KASSA_RATE_EDITOR (editor)->old };

  kassa_write_with_toast (editor, _ ("Delete Exchange Rate"), _ ("Exchange rate deleted"), apply_changes,
                          g_memdup2 (&change, sizeof change), change_free);
}

static void
kassa_rate_editor_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_RATE_EDITOR);

  G_OBJECT_CLASS (kassa_rate_editor_parent_class)->dispose (object);
}

static void
kassa_rate_editor_class_init (KassaRateEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_rate_editor_dispose;
  KASSA_EDITOR_CLASS (klass)->save = kassa_rate_editor_save;
  KASSA_EDITOR_CLASS (klass)->delete = kassa_rate_editor_delete;

  g_type_ensure (KASSA_TYPE_CURRENCY_ROW);
  g_type_ensure (KASSA_TYPE_DATE_ROW);
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/organize/kassa-rate-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaRateEditor, currency);
  gtk_widget_class_bind_template_child (widget_class, KassaRateEditor, worth);
  gtk_widget_class_bind_template_child (widget_class, KassaRateEditor, date);
  gtk_widget_class_bind_template_child (widget_class, KassaRateEditor, delete_box);
  gtk_widget_class_bind_template_callback (widget_class, on_currency_changed);
}

static void
kassa_rate_editor_init (KassaRateEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
kassa_rate_editor_open (KassaContext *context, const KassaDatedRate *rate)
{
  KassaBook *book = kassa_context_get_book (context);
  KassaRateEditor *self = g_object_new (KASSA_TYPE_RATE_EDITOR, NULL);

  self->own = kassa_book_get_currency (book);
  self->old = rate ? *rate
                   : (KassaDatedRate){ .currency = find_foreign_currency (book, self->own),
                                       .date = kassa_date_today () };
  kassa_currency_row_set_currency (self->currency, self->old.currency);
  on_currency_changed (self);
  kassa_date_row_set_date (self->date, self->old.date);
  if (self->old.rate.own != 0)
    {
      g_autofree char *worth = kassa_rate_to_string (self->old.rate, self->old.currency, self->own);

      gtk_editable_set_text (self->worth, worth);
    }
  gtk_widget_set_visible (self->delete_box, self->old.entered);
  kassa_editor_present (KASSA_EDITOR (self), context, self->old.rate.own == 0);
}
