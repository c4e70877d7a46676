#include "ui/scheduled/kassa-trial-editor.h"

#include "ui/widgets/kassa-amount-row.h"
#include "ui/widgets/kassa-date-row.h"

#include <glib/gi18n.h>

/* By the position in the row "repeat". */
static const int interval_months[] = { 0, 1, 3, 12 };

struct _KassaTrialEditor
{
  KassaEditor parent_instance;

  AdwToggleGroup *direction;
  KassaAmountRow *amount;
  KassaDateRow *date;
  GtkEditable *name;
  AdwComboRow *repeat;
  GtkEditable *count;
  KassaAmountRow *reserve;

  GtkWidget *owner;
  KassaTrialFunc apply;
};

G_DEFINE_FINAL_TYPE (KassaTrialEditor, kassa_trial_editor, KASSA_TYPE_EDITOR)

static void
on_repeat_changed (KassaTrialEditor *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self->count), adw_combo_row_get_selected (self->repeat) > 0);
}

static gboolean
read_trial (KassaTrialEditor *self, KassaTrial *trial)
{
  KassaEditor *editor = KASSA_EDITOR (self);
  const char *count_text = gtk_editable_get_text (self->count);
  KassaDate today = kassa_date_today ();
  g_autoptr (GError) error = NULL;
  gint64 count = 0;

  *trial = (KassaTrial){ .interval_months = interval_months[adw_combo_row_get_selected (self->repeat)] };
  if (!kassa_amount_row_get_amount (self->amount, &trial->amount, &error))
    return kassa_editor_refuse (editor, self->amount, error->message);
  if (trial->amount == 0)
    return kassa_editor_refuse (editor, self->amount, _ ("Enter an amount other than zero"));
  if (!(trial->date = kassa_date_row_get_date (self->date, &error)))
    return kassa_editor_refuse (editor, self->date, error->message);
  if (trial->date < today || trial->date > kassa_forecast_get_max_date (today))
    return kassa_editor_refuse (editor, self->date, _ ("Enter a date between today and five years ahead"));
  if (trial->interval_months > 0 && *count_text
      && !g_ascii_string_to_signed (count_text, 10, 1, KASSA_MAX_TRIAL_PAYMENTS, &count, &error))
    return kassa_editor_refuse (editor, self->count, error->message);
  trial->amount =
      adw_toggle_group_get_active (self->direction) == 0 ? -ABS (trial->amount) : ABS (trial->amount);
  trial->payment_count = (int) count;
  return TRUE;
}

static void
kassa_trial_editor_save (KassaEditor *editor)
{
  KassaTrialEditor *self = KASSA_TRIAL_EDITOR (editor);
  g_autoptr (GError) error = NULL;
  KassaAmount reserve = 0;
  KassaTrial trial;

  if (!read_trial (self, &trial))
    return;
  if (!kassa_amount_row_is_empty (self->reserve)
      && !kassa_amount_row_get_amount (self->reserve, &reserve, &error))
    {
      kassa_editor_refuse (editor, self->reserve, error->message);
      return;
    }
  self->apply (self->owner, &trial, gtk_editable_get_text (self->name), reserve);
  adw_dialog_close (ADW_DIALOG (self));
}

static void
kassa_trial_editor_dispose (GObject *object)
{
  KassaTrialEditor *self = KASSA_TRIAL_EDITOR (object);

  g_clear_object (&self->owner);
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_TRIAL_EDITOR);

  G_OBJECT_CLASS (kassa_trial_editor_parent_class)->dispose (object);
}

static void
kassa_trial_editor_class_init (KassaTrialEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_trial_editor_dispose;
  KASSA_EDITOR_CLASS (klass)->save = kassa_trial_editor_save;
  KASSA_EDITOR_CLASS (klass)->verb = N_ ("_Try");
  KASSA_EDITOR_CLASS (klass)->changes_no_data = TRUE;

  g_type_ensure (KASSA_TYPE_AMOUNT_ROW);
  g_type_ensure (KASSA_TYPE_DATE_ROW);
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/scheduled/kassa-trial-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaTrialEditor, direction);
  gtk_widget_class_bind_template_child (widget_class, KassaTrialEditor, amount);
  gtk_widget_class_bind_template_child (widget_class, KassaTrialEditor, date);
  gtk_widget_class_bind_template_child (widget_class, KassaTrialEditor, name);
  gtk_widget_class_bind_template_child (widget_class, KassaTrialEditor, repeat);
  gtk_widget_class_bind_template_child (widget_class, KassaTrialEditor, count);
  gtk_widget_class_bind_template_child (widget_class, KassaTrialEditor, reserve);
  gtk_widget_class_bind_template_callback (widget_class, on_repeat_changed);
}

static void
kassa_trial_editor_init (KassaTrialEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
kassa_trial_editor_open (GtkWidget *owner, const KassaCurrency *currency, KassaAmount reserve,
                         KassaTrialFunc apply)
{
  KassaTrialEditor *self = g_object_new (KASSA_TYPE_TRIAL_EDITOR, NULL);

  self->owner = g_object_ref (owner);
  self->apply = apply;
  kassa_amount_row_set_currency (self->amount, currency);
  kassa_amount_row_set_currency (self->reserve, currency);
  if (reserve != 0)
    kassa_amount_row_set_amount (self->reserve, reserve);
  kassa_date_row_set_date (self->date, kassa_date_today ());
  adw_dialog_set_focus (ADW_DIALOG (self), GTK_WIDGET (self->amount));
  kassa_editor_present (KASSA_EDITOR (self), kassa_context_find (owner), FALSE);
}
