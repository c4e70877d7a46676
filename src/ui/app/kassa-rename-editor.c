#include "ui/app/kassa-rename-editor.h"

#include "store/kassa-queries.h"

#include <glib/gi18n.h>

struct _KassaRenameEditor
{
  KassaEditor parent_instance;

  GtkEditable *name;
};

G_DEFINE_FINAL_TYPE (KassaRenameEditor, kassa_rename_editor, KASSA_TYPE_EDITOR)

static gboolean
rename_book (KassaTransaction *transaction, gpointer name, GError **error)
{
  return kassa_settings_rename (transaction, name, error);
}

static void
kassa_rename_editor_save (KassaEditor *editor)
{
  const char *name = gtk_editable_get_text (KASSA_RENAME_EDITOR (editor)->name);

  kassa_editor_write (editor, _ ("Rename Book"), NULL, rename_book, g_strdup (name), g_free);
}

static void
kassa_rename_editor_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_RENAME_EDITOR);

  G_OBJECT_CLASS (kassa_rename_editor_parent_class)->dispose (object);
}

static void
kassa_rename_editor_class_init (KassaRenameEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_rename_editor_dispose;
  KASSA_EDITOR_CLASS (klass)->save = kassa_rename_editor_save;

  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/app/kassa-rename-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaRenameEditor, name);
}

static void
kassa_rename_editor_init (KassaRenameEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
kassa_rename_editor_open (KassaContext *context)
{
  KassaRenameEditor *self = g_object_new (KASSA_TYPE_RENAME_EDITOR, NULL);
  g_autofree char *name = kassa_book_dup_name (kassa_context_get_book (context));

  gtk_editable_set_text (self->name, name);
  kassa_editor_present (KASSA_EDITOR (self), context, FALSE);
}
