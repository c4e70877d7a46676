#include "ui/reports/kassa-saved-report-editor.h"

#include "ui/widgets/kassa-feedback.h"

#include <glib/gi18n.h>

struct _KassaSavedReportEditor
{
  KassaEditor parent_instance;

  GtkEditable *name;
  AdwSwitchRow *pinned;
  GtkWidget *removal;

  KassaSavedReport *report;
};

G_DEFINE_FINAL_TYPE (KassaSavedReportEditor, kassa_saved_report_editor, KASSA_TYPE_EDITOR)

static void
kassa_saved_report_editor_save (KassaEditor *editor)
{
  KassaSavedReportEditor *self = KASSA_SAVED_REPORT_EDITOR (editor);

  g_set_str (&self->report->name, gtk_editable_get_text (self->name));
  self->report->pinned = adw_switch_row_get_active (self->pinned);
  kassa_editor_write (editor, _ ("Save Report"), _ ("Report saved"), kassa_saved_report_save,
                      kassa_saved_report_copy (self->report), (GDestroyNotify) kassa_saved_report_free);
}

static void
kassa_saved_report_editor_delete (KassaEditor *editor)
{
  kassa_delete_with_toast (editor, _ ("Delete Report"), _ ("Report deleted"), KASSA_RECORD_SAVED_REPORT,
                           KASSA_SAVED_REPORT_EDITOR (editor)->report->id.text);
}

static void
kassa_saved_report_editor_dispose (GObject *object)
{
  KassaSavedReportEditor *self = KASSA_SAVED_REPORT_EDITOR (object);

  g_clear_pointer (&self->report, kassa_saved_report_free);
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_SAVED_REPORT_EDITOR);

  G_OBJECT_CLASS (kassa_saved_report_editor_parent_class)->dispose (object);
}

static void
kassa_saved_report_editor_class_init (KassaSavedReportEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_saved_report_editor_dispose;
  KASSA_EDITOR_CLASS (klass)->save = kassa_saved_report_editor_save;
  KASSA_EDITOR_CLASS (klass)->delete = kassa_saved_report_editor_delete;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/kassa/ui/reports/kassa-saved-report-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaSavedReportEditor, name);
  gtk_widget_class_bind_template_child (widget_class, KassaSavedReportEditor, pinned);
  gtk_widget_class_bind_template_child (widget_class, KassaSavedReportEditor, removal);
}

static void
kassa_saved_report_editor_init (KassaSavedReportEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
kassa_saved_report_editor_open (KassaContext *context, const KassaSavedReport *report)
{
  KassaSavedReportEditor *self = g_object_new (KASSA_TYPE_SAVED_REPORT_EDITOR, NULL);

  self->report = kassa_saved_report_copy (report);
  gtk_editable_set_text (self->name, report->name);
  adw_switch_row_set_active (self->pinned, report->pinned);
  gtk_widget_set_visible (self->removal, report->id.text[0] != '\0');
  adw_dialog_set_focus (ADW_DIALOG (self), GTK_WIDGET (self->name));
  kassa_editor_present (KASSA_EDITOR (self), context, FALSE);
}
