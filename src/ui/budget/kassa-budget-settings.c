#include "ui/budget/kassa-budget-settings.h"

#include "store/budget/kassa-budget-calendar.h"
#include "store/budget/kassa-budget-policies.h"
#include "ui/widgets/kassa-date-row.h"
#include "ui/widgets/kassa-dates.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

/* In the order of the choices of `length`. A further choice is the length of `seen_rule`. */
static const KassaPeriodLength lengths[] = {
  { 1, KASSA_UNIT_MONTH },
  { 1, KASSA_UNIT_WEEK },
  { 2, KASSA_UNIT_WEEK },
  { 4, KASSA_UNIT_WEEK },
};

struct _KassaBudgetSettings
{
  KassaEditor parent_instance;

  AdwComboRow *length;
  GtkWidget *payday_row;
  GtkSpinButton *payday;
  KassaDateRow *anchor;
  GtkLabel *effect;
  AdwSwitchRow *rollover;
  AdwSwitchRow *has_start;
  KassaDateRow *start;
  AdwSwitchRow *to_zero;

  KassaBook *book;
  KassaCalendarRule seen_rule;
  gboolean seen_rollover;
};

typedef struct
{
  gboolean changes_calendar, changes_rollover;
  KassaCalendarRule rule;
  gboolean rollover;
  KassaBudgetOptions options;
} Choices;

G_DEFINE_FINAL_TYPE (KassaBudgetSettings, kassa_budget_settings, KASSA_TYPE_EDITOR)

/* The anchor is 0 if the date is invalid. */
static KassaCalendarRule
read_rule (KassaBudgetSettings *self, GError **error)
{
  guint index = adw_combo_row_get_selected (self->length);

  if (index == 0)
    return kassa_calendar_rule_from_payday (gtk_spin_button_get_value_as_int (self->payday));
  return (KassaCalendarRule){ .length =
                                  index < G_N_ELEMENTS (lengths) ? lengths[index] : self->seen_rule.length,
                              .anchor = kassa_date_row_get_date (self->anchor, error) };
}

static char *
describe_effect (KassaBudgetSettings *self, const KassaCalendarRule *rule)
{
  KassaDate from = kassa_calendar_rule_equal (&self->seen_rule, rule)
                       ? self->seen_rule.from
                       : kassa_book_get_calendar_change_date (self->book, rule->length, rule->anchor);

  if (from < kassa_date_today ())
    return NULL;

  g_autofree char *date = kassa_day_format_short (from, from / 10000 != kassa_date_today () / 10000);
  gboolean has_same_length = kassa_period_length_equal (
      rule->length, kassa_book_get_budget_period (self->book, kassa_date_today ()).length);
  return g_strdup_printf (
      has_same_length
          ? _ ("These periods start on %s. Earlier ones keep their figures.")
          : _ ("These periods start on %s, with amounts converted to their length. Earlier ones keep their figures."),
      date);
}

static void
update_calendar_rows (KassaBudgetSettings *self)
{
  if (!self->book)
    return;

  gboolean is_monthly = adw_combo_row_get_selected (self->length) == 0;
  KassaCalendarRule rule = read_rule (self, NULL);
  g_autofree char *effect = rule.anchor ? describe_effect (self, &rule) : NULL;

  gtk_widget_set_visible (self->payday_row, is_monthly);
  gtk_widget_set_visible (GTK_WIDGET (self->anchor), !is_monthly);
  kassa_label_show_text (self->effect, effect);
}

static gboolean
write_choices (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Choices *choices = data;

  return (!choices->changes_calendar
          || kassa_budget_set_calendar (transaction, choices->rule.length, choices->rule.anchor, error))
         && (!choices->changes_rollover
             || kassa_budget_set_rollover (transaction, NULL, 0, choices->rollover, error))
         && kassa_budget_set_options (transaction, choices->options, error);
}

static void
kassa_budget_settings_save (KassaEditor *editor)
{
  KassaBudgetSettings *self = KASSA_BUDGET_SETTINGS (editor);
  g_autoptr (GError) error = NULL;
  Choices choices = { .rollover = adw_switch_row_get_active (self->rollover),
                      .options.to_zero = adw_switch_row_get_active (self->to_zero) };

  gtk_spin_button_update (self->payday);
  choices.rule = read_rule (self, &error);
  if (!error && adw_switch_row_get_active (self->has_start))
    choices.options.start = kassa_date_row_get_date (self->start, &error);
  if (error)
    {
      kassa_editor_refuse (editor, choices.rule.anchor ? self->start : self->anchor, error->message);
      return;
    }
  choices.changes_calendar = !kassa_calendar_rule_equal (&self->seen_rule, &choices.rule);
  choices.changes_rollover = choices.rollover != self->seen_rollover;
  kassa_editor_write (editor, _ ("Change Budget Settings"), NULL, write_choices,
                      g_memdup2 (&choices, sizeof choices), g_free);
}

static void
kassa_budget_settings_dispose (GObject *object)
{
  g_clear_object (&KASSA_BUDGET_SETTINGS (object)->book);
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_BUDGET_SETTINGS);

  G_OBJECT_CLASS (kassa_budget_settings_parent_class)->dispose (object);
}

static void
kassa_budget_settings_class_init (KassaBudgetSettingsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_budget_settings_dispose;
  KASSA_EDITOR_CLASS (klass)->save = kassa_budget_settings_save;

  g_type_ensure (KASSA_TYPE_DATE_ROW);
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/budget/kassa-budget-settings.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetSettings, payday);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetSettings, has_start);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetSettings, start);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetSettings, to_zero);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetSettings, length);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetSettings, payday_row);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetSettings, anchor);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetSettings, effect);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetSettings, rollover);
  gtk_widget_class_bind_template_callback (widget_class, update_calendar_rows);
}

static void
kassa_budget_settings_init (KassaBudgetSettings *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static void
show_rule (KassaBudgetSettings *self, const KassaCalendarRule *rule)
{
  KassaDate today = kassa_date_today ();
  guint index = 0;

  while (index < G_N_ELEMENTS (lengths) && !kassa_period_length_equal (lengths[index], rule->length))
    index++;
  if (index == G_N_ELEMENTS (lengths))
    gtk_string_list_take (GTK_STRING_LIST (adw_combo_row_get_model (self->length)),
                          kassa_recurrence_describe (
                              &(KassaRecurrence){ .every = rule->length.every, .unit = rule->length.unit }));
  adw_combo_row_set_selected (self->length, index);
  gtk_spin_button_set_value (self->payday, index == 0 ? rule->anchor % 100 : 1);
  kassa_date_row_set_date (self->anchor, kassa_calendar_rule_get_next_start (rule, MAX (today, rule->from)));
}

void
kassa_budget_settings_open (KassaContext *context)
{
  KassaBudgetSettings *self = g_object_new (KASSA_TYPE_BUDGET_SETTINGS, NULL);
  KassaBook *book = kassa_context_get_book (context);
  g_autoptr (KassaCalendar) calendar = kassa_book_load_budget_calendar (book);
  KassaBudgetOptions options = kassa_book_get_budget_options (book);
  KassaDate today = kassa_date_today ();

  self->seen_rule = kassa_calendar_get_rule (calendar, KASSA_DATE_MAX);
  self->seen_rollover = kassa_book_get_budget_policy (book, NULL, today).rollover;
  show_rule (self, &self->seen_rule);
  adw_switch_row_set_active (self->rollover, self->seen_rollover);
  adw_switch_row_set_active (self->has_start, options.start != 0);
  kassa_date_row_set_date (
      self->start, options.start ? options.start : kassa_calendar_get_period (calendar, today).first_day);
  adw_switch_row_set_active (self->to_zero, options.to_zero);
  self->book = g_object_ref (book);
  update_calendar_rows (self);
  kassa_editor_present (KASSA_EDITOR (self), context, FALSE);
}
