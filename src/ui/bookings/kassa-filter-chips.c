#include "ui/bookings/kassa-filter-chips.h"

#include "store/kassa-queries.h"
#include "ui/widgets/kassa-dates.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

struct _KassaFilterChips
{
  AdwBin parent_instance;

  AdwWrapBox *box;
};

G_DEFINE_FINAL_TYPE (KassaFilterChips, kassa_filter_chips, ADW_TYPE_BIN)

static guint removed_signal;

static void
on_clicked (KassaFilterChips *self, GObject *chip)
{
  /* A handler replaces the chips. */
  KassaFilter rest = *(const KassaFilter *) g_object_get_data (chip, "rest");

  g_signal_emit (self, removed_signal, 0, &rest);
}

/* Takes `text`. Returns the filter that the chip leads to, for the caller to take the condition out of. */
static KassaFilter *
add_chip (KassaFilterChips *self, const KassaFilter *filter, const char *icon_name, char *text)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6));
  g_autofree char *label = g_strdup_printf (_ ("Remove Filter: %s"), text);
  GtkWidget *chip = g_object_new (GTK_TYPE_BUTTON, "child", box, "tooltip-text", label, NULL);
  KassaFilter *rest = g_memdup2 (filter, sizeof *filter);

  gtk_box_append (box, gtk_image_new_from_icon_name (icon_name));
  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "label", text, "ellipsize", PANGO_ELLIPSIZE_END, NULL));
  gtk_box_append (box, gtk_image_new_from_icon_name ("window-close-symbolic"));
  gtk_widget_add_css_class (chip, "filter-chip");
  kassa_set_accessible_label (chip, label);
  g_object_set_data_full (G_OBJECT (chip), "rest", rest, g_free);
  g_signal_connect_swapped (chip, "clicked", G_CALLBACK (on_clicked), self);
  adw_wrap_box_append (self->box, chip);
  g_free (text);
  return rest;
}

static char *
get_name_of (KassaBook *book, const KassaId *id)
{
  char *name = kassa_book_dup_record_name (book, id->text);

  return name ? name : g_strdup (_ ("Unknown"));
}

static char *
describe_period (KassaDate from, KassaDate to)
{
  KassaMonth month = kassa_date_get_month (from);

  if (from && from == kassa_month_first_day (month) && to == kassa_month_last_day (month))
    return kassa_month_format (month);
  if (from % 10000 == 101 && to == from + 1130)
    return g_strdup_printf ("%d", from / 10000);

  g_autofree char *first = from ? kassa_day_format (from, FALSE) : NULL;
  g_autofree char *last = to ? kassa_day_format (to, FALSE) : NULL;
  if (from && to)
    return g_strjoin (" – ", first, from == to ? NULL : last, NULL);
  /* Translators: %s is a day, which may be “Today”. */
  return from ? g_strdup_printf (_ ("From %s"), first) : g_strdup_printf (_ ("Until %s"), last);
}

static char *
describe_bound (KassaBook *book, const KassaFilter *filter, gboolean upper)
{
  g_autofree char *amount =
      kassa_amount_format (upper ? filter->most : filter->least,
                           kassa_book_get_filter_currency (book, filter), KASSA_AMOUNT_FORMAT_SYMBOL);

  /* Translators: %s is an amount. */
  return g_strdup_printf (upper ? _ ("At most %s") : _ ("At least %s"), amount);
}

static void
add_name_chips (KassaFilterChips *self, KassaBook *book, const KassaFilter *filter)
{
  const KassaId none = { 0 };

  if (filter->account.text[0])
    add_chip (self, filter, "kassa-bank-symbolic", get_name_of (book, &filter->account))->account = none;
  if (filter->category.text[0])
    add_chip (self, filter, "kassa-budget-symbolic", get_name_of (book, &filter->category))->category = none;
  if (filter->uncategorized)
    add_chip (self, filter, "kassa-budget-symbolic", g_strdup (_ ("Uncategorized")))->uncategorized = FALSE;
  if (filter->group[0])
    add_chip (self, filter, "kassa-budget-symbolic", g_strdup (filter->group))->group[0] = '\0';
  if (filter->payee.text[0])
    add_chip (self, filter, "kassa-shopping-symbolic", get_name_of (book, &filter->payee))->payee = none;
  if (filter->without_payee)
    add_chip (self, filter, "kassa-shopping-symbolic", g_strdup (_ ("No Payee")))->without_payee = FALSE;
  if (filter->tag.text[0])
    add_chip (self, filter, "kassa-tag-symbolic", get_name_of (book, &filter->tag))->tag = none;
  if (filter->person.text[0])
    add_chip (self, filter, "avatar-default-symbolic", get_name_of (book, &filter->person))->person = none;
  if (filter->joint)
    add_chip (self, filter, "system-users-symbolic", g_strdup (_ ("Joint")))->joint = FALSE;
}

static void
kassa_filter_chips_class_init (KassaFilterChipsClass *klass)
{
  removed_signal = g_signal_new ("removed", KASSA_TYPE_FILTER_CHIPS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 1, G_TYPE_POINTER);
}

static void
kassa_filter_chips_init (KassaFilterChips *self)
{
  self->box = g_object_new (ADW_TYPE_WRAP_BOX, "child-spacing", 6, "line-spacing", 6, "align", 0.5, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self), "list-tools");
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->box));
}

void
kassa_filter_chips_show (KassaFilterChips *self, KassaBook *book, const KassaFilter *filter)
{
  for (GtkWidget *chip; (chip = gtk_widget_get_first_child (GTK_WIDGET (self->box)));)
    adw_wrap_box_remove (self->box, chip);
  gtk_widget_set_visible (GTK_WIDGET (self), kassa_filter_is_narrow (filter));

  add_name_chips (self, book, filter);
  if (filter->from || filter->to)
    {
      KassaFilter *rest =
          add_chip (self, filter, "kassa-calendar-symbolic", describe_period (filter->from, filter->to));

      rest->from = rest->to = 0;
    }
  if (filter->flow)
    add_chip (self, filter, "kassa-transfer-symbolic",
              g_strdup (filter->flow == KASSA_FLOW_INCOME ? _ ("Income") : _ ("Spending")))
        ->flow = KASSA_FLOW_ANY;
  if (filter->least)
    add_chip (self, filter, "kassa-cash-symbolic", describe_bound (book, filter, FALSE))->least = 0;
  if (filter->most)
    add_chip (self, filter, "kassa-cash-symbolic", describe_bound (book, filter, TRUE))->most = 0;
  if (filter->unreconciled)
    add_chip (self, filter, "changes-allow-symbolic", g_strdup (_ ("Not Reconciled")))->unreconciled = FALSE;
}
