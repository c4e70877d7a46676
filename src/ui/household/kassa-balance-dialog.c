#include "ui/household/kassa-balance-dialog.h"

#include "ui/household/kassa-debt-words.h"
#include "ui/widgets/kassa-dates.h"
#include "ui/widgets/kassa-figure-row.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

struct _KassaBalanceDialog
{
  AdwDialog parent_instance;

  AdwWindowTitle *heading;
  GtkLabel *note;
  GtkListBox *entries;

  KassaId person;
};

G_DEFINE_FINAL_TYPE (KassaBalanceDialog, kassa_balance_dialog, ADW_TYPE_DIALOG)

static void
show_entry (GtkWidget *widget, gconstpointer data)
{
  KassaFigureRow *row = KASSA_FIGURE_ROW (widget);
  const KassaBalanceEntry *entry = data;
  g_autofree char *day = kassa_day_format (entry->date, FALSE);
  g_autofree char *payer = g_strdup_printf (_ ("Paid by %s"), entry->payer ? entry->payer : _ ("(unknown)"));
  g_autofree char *subtitle = g_strjoin (" · ", day, payer, NULL);
  g_autofree char *title =
      entry->settlement ? g_strdup_printf (_ ("Payment to %s"), entry->title ? entry->title : _ ("(unknown)"))
                        : g_strdup (entry->title ? entry->title : _ ("Shared Expense"));

  kassa_figure_row_set_text (row, title, subtitle);
  kassa_figure_row_set_amount (row, entry->effect.amount, entry->effect.currency, TRUE);
  if (entry->settlement)
    kassa_badge_set_icon_name (kassa_figure_row_show_badge (row), "kassa-transfer-symbolic");
  else
    kassa_badge_set_category (kassa_figure_row_show_badge (row), entry->icon, entry->color);
  gtk_list_box_row_set_activatable (GTK_LIST_BOX_ROW (row), !entry->settlement);
}

static void
on_entry_activated (KassaBalanceDialog *self, GtkListBoxRow *row)
{
  KassaContext *context = kassa_context_find (self);
  KassaId booking = ((const KassaBalanceEntry *) kassa_get_followed_row (row))->id;

  adw_dialog_force_close (ADW_DIALOG (self));
  gtk_widget_activate_action (GTK_WIDGET (context), "win.edit-booking", "s", booking.text);
}

static void
on_show_all (KassaBalanceDialog *self)
{
  KassaContext *context = kassa_context_find (self);
  KassaFilter filter = { .person = self->person };

  adw_dialog_force_close (ADW_DIALOG (self));
  kassa_context_show_bookings (context, &filter);
}

static void
kassa_balance_dialog_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_BALANCE_DIALOG);

  G_OBJECT_CLASS (kassa_balance_dialog_parent_class)->dispose (object);
}

static void
kassa_balance_dialog_class_init (KassaBalanceDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_balance_dialog_dispose;

  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/household/kassa-balance-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaBalanceDialog, heading);
  gtk_widget_class_bind_template_child (widget_class, KassaBalanceDialog, note);
  gtk_widget_class_bind_template_child (widget_class, KassaBalanceDialog, entries);
  gtk_widget_class_bind_template_callback (widget_class, on_entry_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_show_all);
}

static void
kassa_balance_dialog_init (KassaBalanceDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
kassa_balance_dialog_open (KassaContext *context, const KassaPerson *person)
{
  KassaBalanceDialog *self = g_object_new (KASSA_TYPE_BALANCE_DIALOG, "title", person->name, NULL);
  g_autoptr (GListModel) entries =
      kassa_balance_entry_list_new (kassa_context_get_book (context), person->id.text);
  g_autofree char *balance = kassa_person_describe_balance (person);
  guint n_entries = g_list_model_get_n_items (entries);
  const char *note =
      n_entries < KASSA_MAX_BALANCE_ENTRIES
          ? _ ("A plus is what they paid for others, and a minus what others paid for them.")
          : _ ("The latest entries. A plus is what they paid for others, and a minus what others paid for them.");

  self->person = person->id;
  g_object_set (self->heading, "title", person->name, "subtitle", balance, NULL);
  gtk_label_set_text (
      self->note,
      n_entries > 0
          ? note
          : _ ("Nothing is shared with them yet. Say who paid and for whom when you enter a booking."));
  gtk_widget_set_visible (GTK_WIDGET (self->entries), n_entries > 0);
  kassa_list_box_bind (self->entries, entries, KASSA_TYPE_FIGURE_ROW, show_entry);
  kassa_set_accessible_label (self, person->name);
  kassa_present_dialog (ADW_DIALOG (self), GTK_WIDGET (context));
}
