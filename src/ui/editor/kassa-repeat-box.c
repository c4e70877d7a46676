#include "ui/editor/kassa-repeat-box.h"

#include "ui/widgets/kassa-date-row.h"
#include "ui/widgets/kassa-dates.h"

#include <glib/gi18n.h>

#define N_PREVIEWED 3

struct _KassaRepeatBox
{
  GtkBox parent_instance;

  GtkSpinButton *every;
  GtkDropDown *unit;
  AdwSwitchRow *last_day;
  AdwComboRow *weekend;
  KassaDateRow *end;
  AdwSwitchRow *automatic;
  GtkLabel *preview;

  KassaRecurrence seen;
  KassaDate seen_next;
  KassaDate date;
  gboolean follows_booking;
};

G_DEFINE_FINAL_TYPE (KassaRepeatBox, kassa_repeat_box, GTK_TYPE_BOX)

static KassaRecurrence
get_rule (KassaRepeatBox *self)
{
  KassaRecurrence rule = {
    .start = self->date,
    .every = gtk_spin_button_get_value_as_int (self->every),
    .unit = gtk_drop_down_get_selected (self->unit),
    .last_day = adw_switch_row_get_active (self->last_day),
    .weekend = adw_combo_row_get_selected (self->weekend),
    .end = kassa_date_row_get_date (self->end, NULL),
  };

  /* A schedule for the 31st whose next date is 28 February stays one for the 31st. */
  if (self->date == self->seen_next && rule.every == self->seen.every && rule.unit == self->seen.unit
      && rule.last_day == self->seen.last_day)
    rule.start = self->seen.start;
  return rule;
}

static void
update_view (KassaRepeatBox *self)
{
  if (!self->date || !self->preview)
    return;

  KassaRecurrence rule = get_rule (self);
  KassaDate first = self->follows_booking ? MAX (self->date, kassa_date_today ()) : self->date, nominal;
  g_autoptr (GString) dates = g_string_new (NULL);

  for (int index = self->follows_booking, shown = 0;
       shown < N_PREVIEWED && (nominal = kassa_recurrence_get_nominal (&rule, index)); index++)
    if (nominal >= first)
      {
        g_autofree char *day = kassa_day_format (kassa_recurrence_shift (&rule, nominal), FALSE);

        g_string_append_printf (dates, "%s%s", shown++ > 0 ? ", " : "", day);
      }

  /* Translators: %s is a list of dates. */
  g_autofree char *text = g_strdup_printf (_ ("Next: %s"), dates->str);
  gtk_label_set_text (self->preview, dates->len > 0 ? text : _ ("No dates are to come"));
  gtk_widget_set_visible (GTK_WIDGET (self->last_day), rule.unit >= KASSA_UNIT_MONTH);
}

static void
kassa_repeat_box_dispose (GObject *object)
{
  KASSA_REPEAT_BOX (object)->date = 0;
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_REPEAT_BOX);

  G_OBJECT_CLASS (kassa_repeat_box_parent_class)->dispose (object);
}

static void
kassa_repeat_box_class_init (KassaRepeatBoxClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_repeat_box_dispose;

  g_type_ensure (KASSA_TYPE_DATE_ROW);
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/editor/kassa-repeat-box.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaRepeatBox, every);
  gtk_widget_class_bind_template_child (widget_class, KassaRepeatBox, unit);
  gtk_widget_class_bind_template_child (widget_class, KassaRepeatBox, last_day);
  gtk_widget_class_bind_template_child (widget_class, KassaRepeatBox, weekend);
  gtk_widget_class_bind_template_child (widget_class, KassaRepeatBox, end);
  gtk_widget_class_bind_template_child (widget_class, KassaRepeatBox, automatic);
  gtk_widget_class_bind_template_child (widget_class, KassaRepeatBox, preview);
  gtk_widget_class_bind_template_callback (widget_class, update_view);
}

static void
kassa_repeat_box_init (KassaRepeatBox *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  kassa_editor_name_entry_rows (GTK_WIDGET (self->end));
}

KassaRepeatBox *
kassa_repeat_box_new (const KassaScheduleDraft *schedule, gboolean follows_booking)
{
  KassaRepeatBox *self = g_object_new (KASSA_TYPE_REPEAT_BOX, NULL);

  self->follows_booking = follows_booking;
  self->seen = schedule ? schedule->rule : (KassaRecurrence){ .every = 1, .unit = KASSA_UNIT_MONTH };
  self->seen_next = schedule ? schedule->next : 0;
  gtk_spin_button_set_value (self->every, self->seen.every);
  gtk_drop_down_set_selected (self->unit, self->seen.unit);
  adw_switch_row_set_active (self->last_day, self->seen.last_day);
  adw_combo_row_set_selected (self->weekend, self->seen.weekend);
  adw_switch_row_set_active (self->automatic, schedule && schedule->automatic);
  if (self->seen.end)
    kassa_date_row_set_date (self->end, self->seen.end);
  return self;
}

void
kassa_repeat_box_set_date (KassaRepeatBox *self, KassaDate date)
{
  self->date = date;
  update_view (self);
}

GtkWidget *
kassa_repeat_box_get_first_field (KassaRepeatBox *self)
{
  return GTK_WIDGET (self->every);
}

gboolean
kassa_repeat_box_read (KassaRepeatBox *self, KassaEditor *editor, KassaScheduleDraft *schedule)
{
  g_autoptr (GError) error = NULL;

  gtk_spin_button_update (self->every);
  schedule->rule = get_rule (self);
  schedule->automatic = adw_switch_row_get_active (self->automatic);
  if (*gtk_editable_get_text (GTK_EDITABLE (self->end)) && !kassa_date_row_get_date (self->end, &error))
    return kassa_editor_refuse (editor, self->end, error->message);
  if (schedule->rule.end && schedule->rule.end < schedule->rule.start)
    return kassa_editor_refuse (editor, self->end, _ ("A schedule cannot end before it starts"));
  return TRUE;
}
