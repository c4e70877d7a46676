#include "ui/widgets/kassa-date-row.h"

#include "ui/widgets/kassa-dates.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

struct _KassaDateRow
{
  AdwEntryRow parent_instance;

  GtkLabel *day;
  GtkMenuButton *button;
  KassaDate reference;
};

G_DEFINE_FINAL_TYPE (KassaDateRow, kassa_date_row, ADW_TYPE_ENTRY_ROW)

static void
on_changed (KassaDateRow *self)
{
  KassaDate date = kassa_date_row_get_date (self, NULL);
  g_autofree char *day = date ? kassa_day_format (date, FALSE) : NULL;

  gtk_label_set_text (self->day, day ? day : "");
}

static gboolean
on_key_pressed (KassaDateRow *self, guint key)
{
  KassaDate date = key == GDK_KEY_Up || key == GDK_KEY_Down ? kassa_date_row_get_date (self, NULL) : 0;

  if (date)
    kassa_date_row_set_date (self, kassa_date_add_days (date, key == GDK_KEY_Up ? 1 : -1));
  return date != 0;
}

static void
on_day_selected (KassaDateRow *self, GtkCalendar *calendar)
{
  KassaDate date =
      kassa_date_from_parts (gtk_calendar_get_year (calendar), gtk_calendar_get_month (calendar) + 1,
                             gtk_calendar_get_day (calendar));
  gboolean same_month = kassa_date_get_month (date) == kassa_date_get_month (self->reference);

  if (date)
    kassa_date_row_set_date (self, date);
  if (same_month)
    gtk_menu_button_popdown (self->button);
}

static void
create_calendar (GtkMenuButton *button, gpointer data)
{
  KassaDateRow *self = data;
  KassaDate typed = kassa_date_row_get_date (self, NULL);
  KassaDate date = self->reference = typed ? typed : self->reference;
  g_autoptr (GDateTime) noon = g_date_time_new_local (date / 10000, date / 100 % 100, date % 100, 12, 0, 0);
  GtkWidget *calendar = gtk_calendar_new ();

  gtk_calendar_select_day (GTK_CALENDAR (calendar), noon);
  g_signal_connect_swapped (calendar, "day-selected", G_CALLBACK (on_day_selected), self);
  gtk_menu_button_set_popover (button, g_object_new (GTK_TYPE_POPOVER, "child", calendar, NULL));
}

static void
kassa_date_row_class_init (KassaDateRowClass *klass)
{
}

static void
kassa_date_row_init (KassaDateRow *self)
{
  GtkEventController *keys = gtk_event_controller_key_new ();

  self->reference = kassa_date_today ();
  self->day = g_object_new (GTK_TYPE_LABEL, "css-classes", (const char *[]){ "dimmed", NULL }, NULL);
  self->button = g_object_new (GTK_TYPE_MENU_BUTTON, "icon-name", "kassa-calendar-symbolic", "tooltip-text",
                               _ ("Choose a Date"), "valign", GTK_ALIGN_CENTER, "has-frame", FALSE, NULL);
  kassa_set_accessible_label (self->button, _ ("Choose a Date"));
  gtk_menu_button_set_create_popup_func (self->button, create_calendar, self, NULL);
  adw_entry_row_add_suffix (ADW_ENTRY_ROW (self), GTK_WIDGET (self->day));
  adw_entry_row_add_suffix (ADW_ENTRY_ROW (self), GTK_WIDGET (self->button));

  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), self);
  gtk_widget_add_controller (GTK_WIDGET (gtk_editable_get_delegate (GTK_EDITABLE (self))), keys);
  g_signal_connect (self, "changed", G_CALLBACK (on_changed), NULL);
}

void
kassa_date_row_set_date (KassaDateRow *self, KassaDate date)
{
  g_autofree char *text = date ? kassa_date_format_editable (date) : g_strdup ("");

  if (date)
    self->reference = date;
  gtk_editable_set_text (GTK_EDITABLE (self), text);
  gtk_editable_set_position (GTK_EDITABLE (self), -1);
}

KassaDate
kassa_date_row_get_date (KassaDateRow *self, GError **error)
{
  return kassa_date_parse_typed (gtk_editable_get_text (GTK_EDITABLE (self)), self->reference, error);
}

void
kassa_date_row_set_optional (KassaDateRow *row, KassaDate date)
{
  kassa_date_row_set_date (row, date ? date : kassa_date_today ());
  if (!date)
    gtk_editable_set_text (GTK_EDITABLE (row), "");
}

gboolean
kassa_editor_read_optional_date (KassaEditor *editor, KassaDateRow *row, KassaDate *date)
{
  g_autoptr (GError) error = NULL;

  *date = *gtk_editable_get_text (GTK_EDITABLE (row)) ? kassa_date_row_get_date (row, &error) : 0;
  return !error || kassa_editor_refuse (editor, row, error->message);
}
