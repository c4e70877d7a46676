#include "ui/bookings/kassa-saved-filter-editor.h"

#include "ui/widgets/kassa-feedback.h"

#include <glib/gi18n.h>

struct _KassaSavedFilterEditor
{
  KassaEditor parent_instance;

  GtkEditable *name;
  AdwSwitchRow *relative;
  GtkWidget *delete_box;

  KassaSavedFilter *saved;
};

G_DEFINE_FINAL_TYPE (KassaSavedFilterEditor, kassa_saved_filter_editor, KASSA_TYPE_EDITOR)

static void
kassa_saved_filter_editor_save (KassaEditor *editor)
{
  KassaSavedFilterEditor *self = KASSA_SAVED_FILTER_EDITOR (editor);
  KassaSavedFilter *saved = kassa_saved_filter_copy (self->saved);

  g_set_str (&saved->name, gtk_editable_get_text (self->name));
  saved->relative = adw_switch_row_get_active (self->relative);
  kassa_editor_write (editor, _ ("Save Filter"), _ ("Filter saved"), kassa_saved_filter_save, saved,
                      (GDestroyNotify) kassa_saved_filter_free);
}

static void
kassa_saved_filter_editor_delete (KassaEditor *editor)
{
  kassa_delete_with_toast (editor, _ ("Delete Filter"), _ ("Filter deleted"), KASSA_RECORD_SAVED_FILTER,
                           KASSA_SAVED_FILTER_EDITOR (editor)->saved->id.text);
}

static void
kassa_saved_filter_editor_dispose (GObject *object)
{
  g_clear_pointer (&KASSA_SAVED_FILTER_EDITOR (object)->saved, kassa_saved_filter_free);
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_SAVED_FILTER_EDITOR);

  G_OBJECT_CLASS (kassa_saved_filter_editor_parent_class)->dispose (object);
}

static void
kassa_saved_filter_editor_class_init (KassaSavedFilterEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_saved_filter_editor_dispose;
  KASSA_EDITOR_CLASS (klass)->save = kassa_saved_filter_editor_save;
  KASSA_EDITOR_CLASS (klass)->delete = kassa_saved_filter_editor_delete;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/kassa/ui/bookings/kassa-saved-filter-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaSavedFilterEditor, name);
  gtk_widget_class_bind_template_child (widget_class, KassaSavedFilterEditor, relative);
  gtk_widget_class_bind_template_child (widget_class, KassaSavedFilterEditor, delete_box);
}

static void
kassa_saved_filter_editor_init (KassaSavedFilterEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
kassa_saved_filter_editor_open (KassaContext *context, const KassaSavedFilter *saved)
{
  /* By KassaDateRange. */
  static const char *const range_hints[KASSA_DATES_FIXED + 1] = {
    NULL,
    N_ ("Always shows the current month"),
    N_ ("Always shows the previous month"),
    N_ ("Always shows the current year"),
    N_ ("Always shows the previous year"),
  };
  KassaSavedFilterEditor *self = g_object_new (KASSA_TYPE_SAVED_FILTER_EDITOR, NULL);
  const char *hint = range_hints[kassa_filter_find_date_range (&saved->filter)];

  self->saved = kassa_saved_filter_copy (saved);
  gtk_editable_set_text (self->name, saved->name ? saved->name : "");
  adw_switch_row_set_active (self->relative, saved->relative);
  adw_action_row_set_subtitle (ADW_ACTION_ROW (self->relative), hint ? _ (hint) : "");
  gtk_widget_set_visible (GTK_WIDGET (self->relative), hint != NULL);
  gtk_widget_set_visible (self->delete_box, saved->id.text[0] != '\0');
  kassa_editor_present (KASSA_EDITOR (self), context, FALSE);
}
