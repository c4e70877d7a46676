#include "ui/organize/kassa-rates-dialog.h"

#include "store/kassa-queries.h"
#include "ui/organize/kassa-rate-editor.h"
#include "ui/widgets/kassa-dates.h"

#include <glib/gi18n.h>

struct _KassaRatesDialog
{
  KassaListDialog parent_instance;

  const KassaCurrency *own;
};

G_DEFINE_FINAL_TYPE (KassaRatesDialog, kassa_rates_dialog, KASSA_TYPE_LIST_DIALOG)

static void
on_add (KassaRatesDialog *self)
{
  kassa_rate_editor_open (kassa_context_find (self), NULL);
}

static KassaLine
kassa_rates_dialog_describe (KassaListDialog *dialog, gconstpointer row)
{
  const KassaCurrency *own = KASSA_RATES_DIALOG (dialog)->own;
  const KassaDatedRate *rate = row;
  const char *name = kassa_currency_get_name (rate->currency);
  g_autofree char *day = kassa_day_format (rate->date, FALSE);

  if (rate->rate.own == 0)
    /* Translators: the first %s is a currency code, and the second a day, which may be “Today”. */
    return (KassaLine){ g_strdup_printf (_ ("Missing rate for %s"), name),
                        g_strdup_printf (_ ("%s · Left out of totals"), day), TRUE };

  g_autofree char *worth = kassa_rate_to_string (rate->rate, rate->currency, own);
  return (
      KassaLine){ g_strdup_printf ("1 %s = %s %s", name, worth, kassa_currency_get_name (own)),
                  /* Translators: %s is a day, which may be “Today”. */
                  g_strdup_printf (rate->entered ? _ ("%s · Entered") : _ ("%s · From a transfer"), day) };
}

static void
kassa_rates_dialog_activate (KassaListDialog *self, gconstpointer row)
{
  kassa_rate_editor_open (kassa_context_find (self), row);
}

static void
kassa_rates_dialog_class_init (KassaRatesDialogClass *klass)
{
  KassaListDialogClass *list_class = KASSA_LIST_DIALOG_CLASS (klass);

  list_class->describe = kassa_rates_dialog_describe;
  list_class->activate = kassa_rates_dialog_activate;
}

static void
kassa_rates_dialog_init (KassaRatesDialog *self)
{
}

void
kassa_rates_dialog_open (KassaContext *context)
{
  KassaListDialog *self = g_object_new (KASSA_TYPE_RATES_DIALOG, NULL);
  KassaBook *book = kassa_context_get_book (context);
  GtkWidget *add = g_object_new (GTK_TYPE_BUTTON, "label", _ ("_Add Rate…"), "use-underline", TRUE, "visible",
                                 !kassa_book_is_read_only (book), NULL);

  KASSA_RATES_DIALOG (self)->own = kassa_book_get_currency (book);
  g_signal_connect_swapped (add, "clicked", G_CALLBACK (on_add), self);
  kassa_list_dialog_present (self, context, _ ("Exchange Rates"), add);
  kassa_list_dialog_take_list (
      self, kassa_rate_list_new (book), "kassa-transfer-symbolic", _ ("No Exchange Rates"),
      _ ("Accounts in other currencies need a rate to count in totals. Add one, or book a transfer with both amounts."));
}
