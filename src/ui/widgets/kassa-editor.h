#pragma once

#include "ui/widgets/kassa-context.h"

/* A dialog with Cancel, Save and a banner for errors. A subclass's template sets "title", "form" and
 * "focus-widget", and may set a "footer" that stays visible while the form scrolls; its entry rows set
 * "activates-default". A button with the action "editor.delete" calls `delete` and closes the dialog. */
#define KASSA_TYPE_EDITOR (kassa_editor_get_type ())
G_DECLARE_DERIVABLE_TYPE (KassaEditor, kassa_editor, KASSA, EDITOR, AdwDialog)

struct _KassaEditorClass
{
  AdwDialogClass parent_class;

  /* Reads the form and calls kassa_editor_refuse() or kassa_editor_write(). Not called during a write. */
  void (*save) (KassaEditor *self);
  void (*delete) (KassaEditor *self);

  const char *verb;         /* untranslated, in the place of Save */
  gboolean changes_no_data; /* so that viewers may use it */
};

/* Shows the dialog, losing no key that is typed while it opens. `is_new` makes the button say Add. */
void kassa_editor_present (KassaEditor *self, KassaContext *context, gboolean is_new);
/* Shows the plain `message`, and marks and focuses `field` unless that is NULL. Is FALSE. */
gboolean kassa_editor_refuse (KassaEditor *self, gpointer field, const char *message);
/* As kassa_write_with_toast(). Success closes the dialog; a failure is shown in it and keeps its content. */
void kassa_editor_write (KassaEditor *self, const char *undo_label, const char *toast, KassaWriteFunc func,
                         gpointer data, GDestroyNotify free_data);

/* For fields that join the form after it was presented: names the entry rows in `widget` for screen readers,
 * and focuses a field and scrolls to it. */
void kassa_editor_name_entry_rows (GtkWidget *widget);
void kassa_editor_focus (GtkWidget *field);
