#include "ui/widgets/kassa-editor.h"

#include "store/kassa-queries.h"
#include "ui/widgets/kassa-feedback.h"
#include "ui/widgets/kassa-rows.h"
#include "ui/widgets/kassa-type-ahead.h"

#include <glib/gi18n.h>

typedef struct
{
  GtkButton *save_button;
  AdwBanner *banner;
  AdwToolbarView *toolbar_view;
  AdwBin *form;

  GtkWidget *refused_field;
  KassaContext *writing_in; /* set during a write */
  char *toast;
  gboolean done;
} KassaEditorPrivate;

enum
{
  PROP_FORM = 1,
  PROP_FOOTER,
};

G_DEFINE_TYPE_WITH_PRIVATE (KassaEditor, kassa_editor, ADW_TYPE_DIALOG)

static void
clear_refusal (KassaEditor *self)
{
  KassaEditorPrivate *priv = kassa_editor_get_instance_private (self);

  if (priv->refused_field)
    {
      kassa_mark_invalid (priv->refused_field, FALSE);
      g_signal_handlers_disconnect_by_func (priv->refused_field, clear_refusal, self);
    }
  g_clear_weak_pointer (&priv->refused_field);
  if (priv->banner)
    adw_banner_set_revealed (priv->banner, FALSE);
}

/* An empty entry row hides the title that it is labelled by, and would have no name. */
void
kassa_editor_name_entry_rows (GtkWidget *widget)
{
  if (ADW_IS_ENTRY_ROW (widget))
    {
      GtkEditable *text = gtk_editable_get_delegate (GTK_EDITABLE (widget));

      gtk_accessible_reset_relation (GTK_ACCESSIBLE (text), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
      kassa_set_accessible_label (text, adw_preferences_row_get_title (ADW_PREFERENCES_ROW (widget)));
    }
  else
    for (GtkWidget *child = gtk_widget_get_first_child (widget); child;
         child = gtk_widget_get_next_sibling (child))
      kassa_editor_name_entry_rows (child);
}

static void
on_written (GObject *book, GAsyncResult *result, gpointer data)
{
  g_autoptr (KassaEditor) self = data;
  KassaEditorPrivate *priv = kassa_editor_get_instance_private (self);
  g_autoptr (KassaContext) context = g_steal_pointer (&priv->writing_in);
  g_autofree char *toast = g_steal_pointer (&priv->toast);
  g_autoptr (GError) error = NULL;

  priv->done = kassa_book_write_finish (KASSA_BOOK (book), result, &error);
  adw_dialog_set_can_close (ADW_DIALOG (self), TRUE);
  if (priv->done)
    adw_dialog_close (ADW_DIALOG (self));
  else
    kassa_editor_refuse (self, NULL, error->message);
  if (priv->done && toast)
    kassa_context_show_toast (context, toast, _ ("_Undo"), "win.undo");
  kassa_type_ahead_release (GTK_WINDOW (context));
}

static void
save_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  KassaEditor *self = KASSA_EDITOR (widget);
  KassaEditorPrivate *priv = kassa_editor_get_instance_private (self);

  if (priv->writing_in || priv->done)
    return;
  clear_refusal (self);
  KASSA_EDITOR_GET_CLASS (self)->save (self);
}

static void
delete_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  KassaEditor *self = KASSA_EDITOR (widget);
  KassaEditorPrivate *priv = kassa_editor_get_instance_private (self);

  if (priv->writing_in || priv->done)
    return;
  priv->done = TRUE;
  KASSA_EDITOR_GET_CLASS (self)->delete (self);
  adw_dialog_close (ADW_DIALOG (self));
}

static void
kassa_editor_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  KassaEditorPrivate *priv = kassa_editor_get_instance_private (KASSA_EDITOR (object));
  GtkWidget *child = g_value_get_object (value);

  if (id == PROP_FORM)
    adw_bin_set_child (priv->form, child);
  else
    {
      g_object_bind_property (priv->form, "sensitive", child, "sensitive", G_BINDING_DEFAULT);
      adw_toolbar_view_add_bottom_bar (priv->toolbar_view, child);
    }
}

static void
kassa_editor_dispose (GObject *object)
{
  clear_refusal (KASSA_EDITOR (object));
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_EDITOR);

  G_OBJECT_CLASS (kassa_editor_parent_class)->dispose (object);
}

static void
kassa_editor_class_init (KassaEditorClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->set_property = kassa_editor_set_property;
  object_class->dispose = kassa_editor_dispose;
  g_object_class_install_property (
      object_class, PROP_FORM,
      g_param_spec_object ("form", NULL, NULL, GTK_TYPE_WIDGET, G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
  g_object_class_install_property (
      object_class, PROP_FOOTER,
      g_param_spec_object ("footer", NULL, NULL, GTK_TYPE_WIDGET, G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));

  gtk_widget_class_install_action (widget_class, "editor.save", NULL, save_action);
  gtk_widget_class_install_action (widget_class, "editor.delete", NULL, delete_action);
  /* A default button would act only after showing itself pressed, and later keys would get ahead. */
  gtk_widget_class_install_action (widget_class, "default.activate", NULL, save_action);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Return, GDK_CONTROL_MASK, "editor.save", NULL);

  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/widgets/kassa-editor.ui");
  gtk_widget_class_bind_template_child_private (widget_class, KassaEditor, save_button);
  gtk_widget_class_bind_template_child_private (widget_class, KassaEditor, banner);
  gtk_widget_class_bind_template_child_private (widget_class, KassaEditor, form);
  gtk_widget_class_bind_template_child_private (widget_class, KassaEditor, toolbar_view);
  gtk_widget_class_bind_template_callback (widget_class, adw_dialog_close);
}

static void
kassa_editor_init (KassaEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
kassa_editor_present (KassaEditor *self, KassaContext *context, gboolean is_new)
{
  KassaEditorPrivate *priv = kassa_editor_get_instance_private (self);
  const KassaEditorClass *klass = KASSA_EDITOR_GET_CLASS (self);

  gtk_button_set_label (priv->save_button, klass->verb ? _ (klass->verb) : is_new ? _ ("_Add") : _ ("_Save"));
  if (!klass->changes_no_data && kassa_book_is_read_only (kassa_context_get_book (context)))
    {
      gtk_widget_set_sensitive (GTK_WIDGET (priv->form), FALSE);
      gtk_widget_action_set_enabled (GTK_WIDGET (self), "editor.save", FALSE);
      adw_banner_set_title (priv->banner, _ ("You are a viewer of this book, so you cannot change it"));
      adw_banner_set_revealed (priv->banner, TRUE);
    }
  kassa_editor_name_entry_rows (GTK_WIDGET (priv->form));
  kassa_set_accessible_label (self, adw_dialog_get_title (ADW_DIALOG (self)));
  kassa_context_dismiss_toast (context);
  kassa_type_ahead_present (ADW_DIALOG (self), GTK_WINDOW (context));
}

/* A new field has no place until the next frame has been laid out. */
static void
scroll_to_field (GtkWidget *field, GdkFrameClock *clock)
{
  GtkWidget *viewport = gtk_widget_get_ancestor (field, GTK_TYPE_VIEWPORT);

  g_signal_handlers_disconnect_by_func (clock, scroll_to_field, field);
  if (!viewport || !gtk_widget_get_mapped (field))
    return;

  GtkWidget *list = gtk_widget_get_ancestor (field, GTK_TYPE_LIST_BOX);
  gboolean list_fits = list && gtk_widget_get_height (list) <= gtk_widget_get_height (viewport);
  gtk_viewport_scroll_to (GTK_VIEWPORT (viewport), list_fits ? list : field, NULL);
}

void
kassa_editor_focus (GtkWidget *field)
{
  gtk_widget_grab_focus (field);
  if (gtk_widget_get_frame_clock (field))
    g_signal_connect_object (gtk_widget_get_frame_clock (field), "after-paint", G_CALLBACK (scroll_to_field),
                             field, G_CONNECT_SWAPPED);
}

gboolean
kassa_editor_refuse (KassaEditor *self, gpointer field, const char *message)
{
  KassaEditorPrivate *priv = kassa_editor_get_instance_private (self);

  clear_refusal (self);
  adw_banner_set_title (priv->banner, message);
  adw_banner_set_revealed (priv->banner, TRUE);
  gtk_accessible_announce (GTK_ACCESSIBLE (self), message, GTK_ACCESSIBLE_ANNOUNCEMENT_PRIORITY_HIGH);
  if (field)
    {
      g_set_weak_pointer (&priv->refused_field, field);
      kassa_mark_invalid (field, TRUE);
      gtk_widget_grab_focus (field);
      if (GTK_IS_EDITABLE (field))
        {
          gtk_editable_select_region (field, 0, -1);
          g_signal_connect_swapped (field, "changed", G_CALLBACK (clear_refusal), self);
        }
    }
  return FALSE;
}

void
kassa_editor_write (KassaEditor *self, const char *undo_label, const char *toast, KassaWriteFunc func,
                    gpointer data, GDestroyNotify free_data)
{
  KassaEditorPrivate *priv = kassa_editor_get_instance_private (self);
  KassaContext *context = kassa_context_find (self);

  priv->writing_in = g_object_ref (context);
  priv->toast = g_strdup (toast);
  adw_dialog_set_can_close (ADW_DIALOG (self), FALSE);
  kassa_context_dismiss_toast (context);
  kassa_type_ahead_hold (GTK_WINDOW (context), TRUE);
  kassa_book_write_async (kassa_context_get_book (context), undo_label, func, data, free_data, on_written,
                          g_object_ref (self));
}
