#include "ui/budget/kassa-target-form.h"

#include "store/kassa-queries.h"
#include "ui/widgets/kassa-amount-row.h"
#include "ui/widgets/kassa-date-row.h"

#include <glib/gi18n.h>

#define DEFAULT_MONTHS_TO_TARGET 11

/* In the order of the choices. A further choice of `repeat` is the interval of `seen`. */
static const int kinds[] = { KASSA_TARGET_BY_DATE, KASSA_TARGET_REFILL, KASSA_TARGET_SCHEDULE };
static const int intervals[] = { 0, 1, 3, 6, 12 };
static const int priorities[] = { KASSA_PRIORITY_HIGH, KASSA_PRIORITY_NORMAL, KASSA_PRIORITY_LOW };

struct _KassaTargetForm
{
  AdwBin parent_instance;

  AdwSwitchRow *rollover, *has_target;
  AdwComboRow *kind, *repeat, *priority;
  KassaAmountRow *amount;
  KassaDateRow *date;

  KassaTarget seen;
  KassaDate shown_date;     /* the next due date of `seen` */
  gboolean global_rollover; /* the switch for all categories is on */
};

G_DEFINE_FINAL_TYPE (KassaTargetForm, kassa_target_form, ADW_TYPE_BIN)

static KassaTargetKind
get_kind (KassaTargetForm *self)
{
  return adw_switch_row_get_active (self->has_target) ? kinds[adw_combo_row_get_selected (self->kind)]
                                                      : KASSA_TARGET_NONE;
}

static void
update_rows (KassaTargetForm *self)
{
  if (!self->shown_date)
    return;

  KassaTargetKind kind = get_kind (self);
  gtk_widget_set_visible (GTK_WIDGET (self->rollover), kind == KASSA_TARGET_NONE && !self->global_rollover);
  gtk_widget_set_visible (GTK_WIDGET (self->kind), kind != KASSA_TARGET_NONE);
  gtk_widget_set_visible (GTK_WIDGET (self->amount),
                          kind == KASSA_TARGET_BY_DATE || kind == KASSA_TARGET_REFILL);
  gtk_widget_set_visible (GTK_WIDGET (self->date), kind == KASSA_TARGET_BY_DATE);
  gtk_widget_set_visible (GTK_WIDGET (self->repeat), kind == KASSA_TARGET_BY_DATE);
  gtk_widget_set_visible (GTK_WIDGET (self->priority), kind != KASSA_TARGET_NONE);
  adw_action_row_set_subtitle (
      ADW_ACTION_ROW (self->kind),
      kind == KASSA_TARGET_SCHEDULE ? _ ("Saves for the scheduled bills of this category") : "");
  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (self->amount),
                                 kind == KASSA_TARGET_REFILL ? _ ("Refill Up To") : _ ("Amount to Save"));
  kassa_editor_name_entry_rows (GTK_WIDGET (self));
}

/* `count` if `value` is not among the `count` values. */
static guint
find_index (const int *values, guint count, int value)
{
  guint index = 0;

  while (index < count && values[index] != value)
    index++;
  return index;
}

void
kassa_target_form_show (KassaTargetForm *self, KassaBook *book, const KassaBudgetPolicy *policy)
{
  const KassaTarget *target = &policy->target;
  KassaDate today = kassa_date_today ();
  KassaDate due = kassa_target_get_next_due (target, kassa_book_get_budget_period (book, today).first_day);
  KassaDate default_date =
      kassa_month_last_day (kassa_month_add (kassa_date_get_month (today), DEFAULT_MONTHS_TO_TARGET));
  guint interval_index = find_index (intervals, G_N_ELEMENTS (intervals), target->months);

  if (interval_index == G_N_ELEMENTS (intervals))
    gtk_string_list_take (
        GTK_STRING_LIST (adw_combo_row_get_model (self->repeat)),
        kassa_recurrence_describe (&(KassaRecurrence){ .every = target->months, .unit = KASSA_UNIT_MONTH }));
  adw_switch_row_set_active (self->rollover, policy->rollover);
  adw_switch_row_set_active (self->has_target, target->kind != KASSA_TARGET_NONE);
  if (target->kind != KASSA_TARGET_NONE)
    adw_combo_row_set_selected (self->kind, find_index (kinds, G_N_ELEMENTS (kinds), (int) target->kind));
  adw_combo_row_set_selected (self->repeat, interval_index);
  adw_combo_row_set_selected (self->priority,
                              find_index (priorities, G_N_ELEMENTS (priorities), (int) target->priority));
  kassa_amount_row_set_currency (self->amount, kassa_book_get_currency (book));
  if (target->amount > 0)
    kassa_amount_row_set_amount (self->amount, target->amount);
  self->seen = *target;
  self->shown_date = due ? due : target->date ? target->date : default_date;
  self->global_rollover = kassa_book_get_budget_policy (book, NULL, today).rollover;
  kassa_date_row_set_date (self->date, self->shown_date);
  update_rows (self);
}

GtkWidget *
kassa_target_form_enable_target (KassaTargetForm *self)
{
  adw_switch_row_set_active (self->has_target, TRUE);
  return get_kind (self) == KASSA_TARGET_SCHEDULE ? GTK_WIDGET (self->kind) : GTK_WIDGET (self->amount);
}

gboolean
kassa_target_form_read (KassaTargetForm *self, KassaEditor *editor, KassaBudgetPolicy *policy)
{
  guint interval_index = adw_combo_row_get_selected (self->repeat);
  KassaTarget *target = &policy->target;
  g_autoptr (GError) error = NULL;

  policy->rollover = adw_switch_row_get_active (self->rollover);
  *target = (KassaTarget){ .kind = get_kind (self),
                           .priority = priorities[adw_combo_row_get_selected (self->priority)] };
  if (target->kind == KASSA_TARGET_BY_DATE)
    {
      target->months =
          interval_index < G_N_ELEMENTS (intervals) ? intervals[interval_index] : self->seen.months;
      target->date = kassa_date_row_get_date (self->date, &error);
      if (error)
        return kassa_editor_refuse (editor, self->date, error->message);
      /* An unchanged series keeps its first date, and so its cycle. */
      if (self->seen.date && target->date == self->shown_date && target->months == self->seen.months)
        target->date = self->seen.date;
    }
  return !gtk_widget_get_visible (GTK_WIDGET (self->amount))
         || (kassa_amount_row_get_amount (self->amount, &target->amount, &error)
             && kassa_target_validate (target, &error))
         || kassa_editor_refuse (editor, self->amount, error->message);
}

static void
kassa_target_form_dispose (GObject *object)
{
  KASSA_TARGET_FORM (object)->shown_date = 0;
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_TARGET_FORM);

  G_OBJECT_CLASS (kassa_target_form_parent_class)->dispose (object);
}

static void
kassa_target_form_class_init (KassaTargetFormClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_target_form_dispose;

  g_type_ensure (KASSA_TYPE_AMOUNT_ROW);
  g_type_ensure (KASSA_TYPE_DATE_ROW);
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/budget/kassa-target-form.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaTargetForm, rollover);
  gtk_widget_class_bind_template_child (widget_class, KassaTargetForm, has_target);
  gtk_widget_class_bind_template_child (widget_class, KassaTargetForm, kind);
  gtk_widget_class_bind_template_child (widget_class, KassaTargetForm, repeat);
  gtk_widget_class_bind_template_child (widget_class, KassaTargetForm, priority);
  gtk_widget_class_bind_template_child (widget_class, KassaTargetForm, amount);
  gtk_widget_class_bind_template_child (widget_class, KassaTargetForm, date);
  gtk_widget_class_bind_template_callback (widget_class, update_rows);
}

static void
kassa_target_form_init (KassaTargetForm *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
