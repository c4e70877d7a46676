#pragma once

#include <adwaita.h>

/* One page of a dialog that talks to a server: a description, a form, a button and a banner for errors. All
 * text is plain. The steps of a dialog share its `data`. */
#define KASSA_TYPE_STEP (kassa_step_get_type ())
G_DECLARE_FINAL_TYPE (KassaStep, kassa_step, KASSA, STEP, AdwNavigationPage)

typedef void (*KassaStepFunc) (KassaStep *step, gpointer data);
/* Runs on a worker thread, so it leaves widgets and the book's reading connection alone. */
typedef gboolean (*KassaWorkFunc) (gpointer data, GCancellable *cancellable, GError **error);

/* The button, and Enter in an entry, call `proceed`. Without a `button` there is none. */
KassaStep *kassa_step_new (const char *title, const char *description, const char *button,
                           KassaStepFunc proceed);
void kassa_step_set_button (KassaStep *self, const char *label);
void kassa_step_set_icon (KassaStep *self, const char *icon);
/* Otherwise the focus starts in the first empty entry. */
void kassa_step_start_in (KassaStep *self, gpointer field);
void kassa_step_set_destructive (KassaStep *self);
/* These add to the form, and return what they added. */
gpointer kassa_step_add (KassaStep *self, gpointer widget);
GtkListBox *kassa_step_add_list (KassaStep *self);
GtkLabel *kassa_step_add_note (KassaStep *self, const char *text);
GtkWidget *kassa_step_add_link (KassaStep *self, const char *label, KassaStepFunc follow);
/* `type` is AdwEntryRow or a subclass. `text` may be NULL. */
GtkEditable *kassa_step_add_entry (GtkListBox *list, GType type, const char *title, const char *text);
/* With `follow`, the row leads somewhere. `icon` and `subtitle` may be NULL. */
AdwActionRow *kassa_step_add_row (GtkListBox *list, const char *icon, const char *title, const char *subtitle,
                                  KassaStepFunc follow);

/* Shows a new dialog, which takes `data`. It is as tall as this step unless `more_follow`. */
void kassa_step_present (KassaStep *self, GtkWidget *parent, gboolean more_follow, gpointer data,
                         GDestroyNotify free_data);
void kassa_step_push (KassaStep *self, KassaStep *next);
void kassa_step_close (KassaStep *self);
/* Shows `message`, and marks and focuses `field` unless that is NULL. Is FALSE. */
gboolean kassa_step_refuse (KassaStep *self, gpointer field, const char *message);
/* Shows `status` with a spinner and Cancel while `work` runs. Then it calls `done`, or shows the error. */
void kassa_step_run (KassaStep *self, const char *status, KassaWorkFunc work, KassaStepFunc done);
