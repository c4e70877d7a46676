#include "ui/household/kassa-person-editor.h"

#include "store/kassa-queries.h"

#include <glib/gi18n.h>

struct _KassaPersonEditor
{
  KassaEditor parent_instance;

  GtkEditable *name;
  AdwComboRow *login;
  AdwSwitchRow *archived;

  KassaId id;
  KassaId former_login; /* of someone who is not a member now, in case they return */
  GPtrArray *members;   /* the choices after the first */
};

G_DEFINE_FINAL_TYPE (KassaPersonEditor, kassa_person_editor, KASSA_TYPE_EDITOR)

static gboolean
save_person (KassaTransaction *transaction, gpointer person, GError **error)
{
  return kassa_person_save (transaction, person, error);
}

static void
kassa_person_editor_save (KassaEditor *editor)
{
  KassaPersonEditor *self = KASSA_PERSON_EDITOR (editor);
  guint login = adw_combo_row_get_selected (self->login);
  KassaPerson person = {
    .id = self->id,
    .name = g_strdup (gtk_editable_get_text (self->name)),
    .archived = adw_switch_row_get_active (self->archived),
    .member = login > 0 ? ((const KassaMember *) self->members->pdata[login - 1])->id : self->former_login,
  };

  kassa_editor_write (editor, self->id.text[0] ? _ ("Edit Person") : _ ("Add Person"), NULL, save_person,
                      g_memdup2 (&person, sizeof person), (GDestroyNotify) kassa_person_free);
}

static void
kassa_person_editor_dispose (GObject *object)
{
  KassaPersonEditor *self = KASSA_PERSON_EDITOR (object);

  g_clear_pointer (&self->members, g_ptr_array_unref);
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_PERSON_EDITOR);

  G_OBJECT_CLASS (kassa_person_editor_parent_class)->dispose (object);
}

static void
kassa_person_editor_class_init (KassaPersonEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_person_editor_dispose;
  KASSA_EDITOR_CLASS (klass)->save = kassa_person_editor_save;

  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/household/kassa-person-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaPersonEditor, name);
  gtk_widget_class_bind_template_child (widget_class, KassaPersonEditor, login);
  gtk_widget_class_bind_template_child (widget_class, KassaPersonEditor, archived);
}

static void
kassa_person_editor_init (KassaPersonEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
kassa_person_editor_open (KassaContext *context, const KassaPerson *person)
{
  KassaPersonEditor *self = g_object_new (KASSA_TYPE_PERSON_EDITOR, NULL);
  g_autoptr (GtkStringList) logins = gtk_string_list_new ((const char *[]){ _ ("No login"), NULL });
  guint selected = 0;

  self->members = kassa_book_load_members (kassa_context_get_book (context));
  for (guint i = 0; i < self->members->len; i++)
    {
      const KassaMember *member = self->members->pdata[i];

      gtk_string_list_append (logins, member->email);
      if (person && g_str_equal (person->member.text, member->id.text))
        selected = i + 1;
    }
  g_object_set (self->login, "model", logins, "selected", selected, "visible", self->members->len > 0, NULL);
  if (person)
    {
      self->id = person->id;
      if (selected == 0)
        self->former_login = person->member;
      adw_dialog_set_title (ADW_DIALOG (self), _ ("Edit Person"));
      gtk_editable_set_text (self->name, person->name);
      g_object_set (self->archived, "active", person->archived, "visible", TRUE, NULL);
    }
  kassa_editor_present (KASSA_EDITOR (self), context, !person);
}
