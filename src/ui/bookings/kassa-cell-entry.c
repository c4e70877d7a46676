#include "ui/bookings/kassa-cell-entry.h"

#include "ui/widgets/kassa-context.h"
#include "ui/widgets/kassa-feedback.h"
#include "ui/widgets/kassa-name-completion.h"
#include "ui/widgets/kassa-rows.h"

struct _KassaCellEntry
{
  AdwBin parent_instance;

  GtkEntry *entry;
  KassaBook *book;
  KassaRecordType name_type; /* KASSA_N_RECORD_TYPES for a column without names */
  KassaNameCompletion *completion;
};

G_DEFINE_FINAL_TYPE (KassaCellEntry, kassa_cell_entry, ADW_TYPE_BIN)

static gboolean
on_date_key (KassaCellEntry *self, guint key)
{
  KassaDate date = key == GDK_KEY_Up || key == GDK_KEY_Down
                       ? kassa_date_parse_typed (kassa_cell_entry_get_text (self), kassa_date_today (), NULL)
                       : 0;
  g_autofree char *text =
      date ? kassa_date_format_editable (kassa_date_add_days (date, key == GDK_KEY_Up ? 1 : -1)) : NULL;

  if (text)
    kassa_cell_entry_set_text (self, text);
  return text != NULL;
}

static void
on_changed (GtkEntry *entry)
{
  if (gtk_widget_has_css_class (GTK_WIDGET (entry), "error"))
    kassa_mark_invalid (entry, FALSE);
}

static gboolean
kassa_cell_entry_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (KASSA_CELL_ENTRY (widget)->entry));
}

static void
kassa_cell_entry_dispose (GObject *object)
{
  KassaCellEntry *self = KASSA_CELL_ENTRY (object);

  g_clear_pointer (&self->completion, kassa_name_completion_free);
  g_clear_object (&self->book);

  G_OBJECT_CLASS (kassa_cell_entry_parent_class)->dispose (object);
}

static void
kassa_cell_entry_class_init (KassaCellEntryClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = kassa_cell_entry_dispose;
  GTK_WIDGET_CLASS (klass)->grab_focus = kassa_cell_entry_grab_focus;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "cellentry");
}

static void
kassa_cell_entry_init (KassaCellEntry *self)
{
  self->entry =
      g_object_new (GTK_TYPE_ENTRY, "width-chars", 0, "max-width-chars", 0, "truncate-multiline", TRUE, NULL);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->entry));
  g_signal_connect (self->entry, "changed", G_CALLBACK (on_changed), NULL);
  self->completion = kassa_name_completion_new (GTK_WIDGET (self), GTK_EDITABLE (self->entry));
}

KassaCellEntry *
kassa_cell_entry_new (KassaBook *book, KassaBookingColumn column, const char *label)
{
  KassaCellEntry *self = g_object_new (KASSA_TYPE_CELL_ENTRY, NULL);

  self->name_type = column == KASSA_BOOKING_COLUMN_PAYEE      ? KASSA_RECORD_PAYEE
                    : column == KASSA_BOOKING_COLUMN_CATEGORY ? KASSA_RECORD_CATEGORY
                    : column == KASSA_BOOKING_COLUMN_ACCOUNT  ? KASSA_RECORD_ACCOUNT
                    : column == KASSA_BOOKING_COLUMN_TAGS     ? KASSA_RECORD_TAG
                                                              : KASSA_N_RECORD_TYPES;
  self->book = self->name_type != KASSA_N_RECORD_TYPES ? g_object_ref (book) : NULL;
  kassa_name_completion_set_source (self->completion, self->book, self->name_type);
  kassa_set_accessible_label (self->entry, label);
  if (column == KASSA_BOOKING_COLUMN_AMOUNT)
    {
      kassa_type_left_to_right (self->entry, TRUE);
      gtk_widget_add_css_class (GTK_WIDGET (self), "numeric");
    }
  else if (column == KASSA_BOOKING_COLUMN_DATE)
    {
      GtkEventController *keys = gtk_event_controller_key_new ();

      g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_date_key), self);
      gtk_widget_add_controller (GTK_WIDGET (self->entry), keys);
    }
  return self;
}

GtkEntry *
kassa_cell_entry_get_entry (KassaCellEntry *self)
{
  return self->entry;
}

const char *
kassa_cell_entry_get_text (KassaCellEntry *self)
{
  return gtk_editable_get_text (GTK_EDITABLE (self->entry));
}

void
kassa_cell_entry_set_text (KassaCellEntry *self, const char *text)
{
  kassa_name_completion_set_source (self->completion, NULL, self->name_type);
  gtk_editable_set_text (GTK_EDITABLE (self->entry), text ? text : "");
  gtk_editable_set_position (GTK_EDITABLE (self->entry), -1);
  kassa_name_completion_set_source (self->completion, self->book, self->name_type);
}

void
kassa_cell_entry_refuse (KassaCellEntry *self, const char *message)
{
  kassa_mark_invalid (self->entry, TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (self));
  gtk_editable_select_region (GTK_EDITABLE (self->entry), 0, -1);
  kassa_context_show_toast (kassa_context_find (self), message, NULL, NULL);
}
