#include "ui/organize/kassa-name-editor.h"

#include "ui/widgets/kassa-choice-row.h"
#include "ui/widgets/kassa-privacy-banner.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

typedef struct
{
  KassaRecordType type;
  KassaId id;
  KassaId target;
  char *name;
  gboolean archived;
  gboolean was_archived;
} Change;

struct _KassaNameEditor
{
  KassaEditor parent_instance;

  GtkWidget *own_rows;
  GtkEditable *name;
  AdwSwitchRow *archived;
  GtkWidget *merge_rows;
  KassaChoiceRow *target;
  GtkLabel *outcome;

  Change shown;
};

G_DEFINE_FINAL_TYPE (KassaNameEditor, kassa_name_editor, KASSA_TYPE_EDITOR)

static void
change_free (gpointer change)
{
  g_free (((Change *) change)->name);
  g_free (change);
}

static gboolean
apply_changes (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Change *change = data;
  const char *id = change->id.text;

  if (change->target.text[0])
    return kassa_named_record_merge (transaction, change->type, id, change->target.text, error);
  return (!change->name || kassa_named_record_rename (transaction, change->type, id, change->name, error))
         && (change->archived == change->was_archived
             || kassa_named_record_archive (transaction, change->type, id, change->archived, error));
}

static const char *
get_target_name (KassaNameEditor *self)
{
  return gtk_string_object_get_string (adw_combo_row_get_selected_item (ADW_COMBO_ROW (self->target)));
}

static void
on_target_changed (KassaNameEditor *self)
{
  gboolean merges = kassa_choice_row_get_id (self->target).text[0] != '\0';
  g_autofree char *outcome =
      merges ? g_strdup_printf (_ ("Everything that belongs to “%s” moves to “%s”, and only that remains."),
                                self->shown.name, get_target_name (self))
             : NULL;

  gtk_widget_set_sensitive (self->own_rows, !merges);
  kassa_label_show_text (self->outcome, outcome);
}

static void
kassa_name_editor_save (KassaEditor *editor)
{
  KassaNameEditor *self = KASSA_NAME_EDITOR (editor);
  const char *name = gtk_editable_get_text (self->name);
  Change change = self->shown;
  g_autofree char *toast = NULL;

  change.target = kassa_choice_row_get_id (self->target);
  change.name = g_str_equal (name, self->shown.name) ? NULL : g_strdup (name);
  change.archived = adw_switch_row_get_active (self->archived);
  if (change.target.text[0])
    toast = g_strdup_printf (_ ("“%s” merged into “%s”"), self->shown.name, get_target_name (self));
  else if (change.archived != change.was_archived)
    toast =
        g_strdup_printf (change.archived ? _ ("“%s” archived") : _ ("“%s” taken out of the archive"), name);
  else if (change.name)
    toast = g_strdup_printf (_ ("Renamed to “%s”"), name);
  kassa_editor_write (editor,
                      change.target.text[0] ? _ ("Merge")
                      : change.name         ? _ ("Rename")
                                            : _ ("Archive"),
                      toast, apply_changes, g_memdup2 (&change, sizeof change), change_free);
}

static void
kassa_name_editor_dispose (GObject *object)
{
  KassaNameEditor *self = KASSA_NAME_EDITOR (object);

  g_clear_pointer (&self->shown.name, g_free);
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_NAME_EDITOR);

  G_OBJECT_CLASS (kassa_name_editor_parent_class)->dispose (object);
}

static void
kassa_name_editor_class_init (KassaNameEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_name_editor_dispose;
  KASSA_EDITOR_CLASS (klass)->save = kassa_name_editor_save;

  g_type_ensure (KASSA_TYPE_CHOICE_ROW);
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/organize/kassa-name-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaNameEditor, own_rows);
  gtk_widget_class_bind_template_child (widget_class, KassaNameEditor, name);
  gtk_widget_class_bind_template_child (widget_class, KassaNameEditor, archived);
  gtk_widget_class_bind_template_child (widget_class, KassaNameEditor, merge_rows);
  gtk_widget_class_bind_template_child (widget_class, KassaNameEditor, target);
  gtk_widget_class_bind_template_child (widget_class, KassaNameEditor, outcome);
  gtk_widget_class_bind_template_callback (widget_class, on_target_changed);
}

static void
kassa_name_editor_init (KassaNameEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
kassa_name_editor_open (KassaContext *context, KassaRecordType type, const KassaNamed *named)
{
  KassaNameEditor *self = g_object_new (KASSA_TYPE_NAME_EDITOR, "title", named->name, NULL);

  self->shown = (Change){ type, named->id, .name = g_strdup (named->name), .was_archived = named->archived };
  gtk_editable_set_text (self->name, named->name);
  adw_switch_row_set_active (self->archived, named->archived);
  kassa_choice_row_fill (self->target, kassa_context_get_book (context), type,
                         (const char *[]){ _ ("Keep Separate"), NULL });
  kassa_choice_row_leave_out (self->target, named->id.text);
  gtk_widget_set_visible (self->merge_rows, kassa_choice_row_has_names (self->target));
  if (type != KASSA_RECORD_ACCOUNT)
    kassa_privacy_banner_add (KASSA_EDITOR (self), kassa_context_get_book (context), type, named->id);
  kassa_editor_present (KASSA_EDITOR (self), context, FALSE);
}
