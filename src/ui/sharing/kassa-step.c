#include "ui/sharing/kassa-step.h"

#include "ui/widgets/kassa-feedback.h"
#include "ui/widgets/kassa-rows.h"
#include "ui/widgets/kassa-type-ahead.h"

#define DIALOG_WIDTH 460
#define DIALOG_HEIGHT 540
#define ICON_SIZE 64
#define DATA_KEY "kassa-step-data"

struct _KassaStep
{
  AdwNavigationPage parent_instance;

  AdwBanner *banner;
  GtkWidget *form;
  GtkLabel *description;
  GtkWidget *footer;
  GtkWidget *button;
  GtkWidget *progress;
  GtkLabel *status;
  GtkWidget *cancel;

  KassaStepFunc proceed;
  GtkWidget *first_field;
  GtkWidget *refused_field;
  GtkWidget *focus_before_work;
  GCancellable *cancellable; /* set while work runs */
};

typedef struct
{
  AdwDialog *dialog; /* keeps `data` alive */
  gpointer data;
  KassaWorkFunc work;
  KassaStepFunc done;
} Job;

G_DEFINE_FINAL_TYPE (KassaStep, kassa_step, ADW_TYPE_NAVIGATION_PAGE)

static gpointer
get_ancestor (gpointer widget, GType type)
{
  return gtk_widget_get_ancestor (widget, type);
}

static gpointer
get_data (KassaStep *self)
{
  return g_object_get_data (get_ancestor (self, ADW_TYPE_DIALOG), DATA_KEY);
}

static void
clear_refusal (KassaStep *self)
{
  if (self->refused_field)
    kassa_mark_invalid (self->refused_field, FALSE);
  g_clear_weak_pointer (&self->refused_field);
  adw_banner_set_revealed (self->banner, FALSE);
}

static void
call_handler (KassaStep *self, KassaStepFunc func)
{
  if (!func || self->cancellable)
    return;
  clear_refusal (self);
  func (self, get_data (self));
}

static void
proceed_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  call_handler (KASSA_STEP (widget), KASSA_STEP (widget)->proceed);
}

static void
on_followed (GtkWidget *widget, gpointer func)
{
  call_handler (get_ancestor (widget, KASSA_TYPE_STEP), func);
}

static void
cancel_work (KassaStep *self)
{
  g_cancellable_cancel (self->cancellable);
}

static void
show_busy (KassaStep *self, gboolean busy)
{
  if (busy)
    g_set_weak_pointer (&self->focus_before_work, gtk_root_get_focus (gtk_widget_get_root (self->form)));
  gtk_widget_set_visible (self->footer, busy || self->proceed);
  gtk_widget_set_visible (self->progress, busy);
  gtk_widget_set_visible (self->button, !busy);
  if (busy)
    gtk_widget_grab_focus (self->cancel);
  gtk_widget_set_sensitive (self->form, !busy);
  adw_navigation_page_set_can_pop (ADW_NAVIGATION_PAGE (self), !busy);
  if (busy || !self->focus_before_work)
    return;

  if (GTK_IS_TEXT (self->focus_before_work))
    gtk_text_grab_focus_without_selecting (GTK_TEXT (self->focus_before_work));
  else
    gtk_widget_grab_focus (self->focus_before_work);
}

static void
run_job (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Job *job = data;
  GError *error = NULL;

  if (job->work (job->data, cancellable, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
on_job_done (GObject *source, GAsyncResult *result, gpointer data)
{
  KassaStep *self = KASSA_STEP (source);
  g_autofree Job *job = data;
  g_autoptr (AdwDialog) dialog = job->dialog;
  g_autoptr (GCancellable) cancellable = g_steal_pointer (&self->cancellable);
  g_autoptr (GError) error = NULL;
  gboolean succeeded = g_task_propagate_boolean (G_TASK (result), &error);

  if (gtk_widget_get_root (GTK_WIDGET (self)))
    {
      show_busy (self, FALSE);
      if (succeeded)
        job->done (self, job->data);
      else if (!g_cancellable_is_cancelled (cancellable))
        kassa_step_refuse (self, NULL, error->message);
    }
  g_application_release (g_application_get_default ());
}

static void
kassa_step_unroot (GtkWidget *widget)
{
  cancel_work (KASSA_STEP (widget));

  GTK_WIDGET_CLASS (kassa_step_parent_class)->unroot (widget);
}

static gboolean
focus_empty_entry (GtkWidget *widget)
{
  if (!gtk_widget_get_visible (widget))
    return FALSE;
  if (ADW_IS_ENTRY_ROW (widget))
    return *gtk_editable_get_text (GTK_EDITABLE (widget)) == '\0' && gtk_widget_grab_focus (widget);
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child;
       child = gtk_widget_get_next_sibling (child))
    if (focus_empty_entry (child))
      return TRUE;
  return FALSE;
}

/* A stray Enter must not do what cannot be undone. */
static void
kassa_step_shown (AdwNavigationPage *page)
{
  KassaStep *self = KASSA_STEP (page);

  if (self->first_field)
    gtk_widget_grab_focus (self->first_field);
  else if (!focus_empty_entry (self->form) && self->proceed
           && !gtk_widget_has_css_class (self->button, "destructive-action"))
    gtk_widget_grab_focus (self->button);
}

static void
kassa_step_dispose (GObject *object)
{
  KassaStep *self = KASSA_STEP (object);

  g_clear_weak_pointer (&self->refused_field);
  g_clear_weak_pointer (&self->focus_before_work);
  gtk_widget_dispose_template (GTK_WIDGET (self), KASSA_TYPE_STEP);

  G_OBJECT_CLASS (kassa_step_parent_class)->dispose (object);
}

static void
kassa_step_class_init (KassaStepClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_step_dispose;
  widget_class->unroot = kassa_step_unroot;
  ADW_NAVIGATION_PAGE_CLASS (klass)->shown = kassa_step_shown;

  gtk_widget_class_install_action (widget_class, "step.proceed", NULL, proceed_action);
  gtk_widget_class_install_action (widget_class, "default.activate", NULL, proceed_action);

  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/sharing/kassa-step.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaStep, banner);
  gtk_widget_class_bind_template_child (widget_class, KassaStep, form);
  gtk_widget_class_bind_template_child (widget_class, KassaStep, description);
  gtk_widget_class_bind_template_child (widget_class, KassaStep, footer);
  gtk_widget_class_bind_template_child (widget_class, KassaStep, button);
  gtk_widget_class_bind_template_child (widget_class, KassaStep, progress);
  gtk_widget_class_bind_template_child (widget_class, KassaStep, status);
  gtk_widget_class_bind_template_child (widget_class, KassaStep, cancel);
  gtk_widget_class_bind_template_callback (widget_class, cancel_work);
}

static void
kassa_step_init (KassaStep *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

KassaStep *
kassa_step_new (const char *title, const char *description, const char *button, KassaStepFunc proceed)
{
  KassaStep *self = g_object_new (KASSA_TYPE_STEP, "title", title, NULL);

  self->proceed = proceed;
  kassa_label_show_text (self->description, description);
  if (button)
    kassa_step_set_button (self, button);
  return self;
}

void
kassa_step_set_button (KassaStep *self, const char *label)
{
  gtk_button_set_label (GTK_BUTTON (self->button), label);
  gtk_widget_set_visible (self->footer, TRUE);
}

void
kassa_step_set_icon (KassaStep *self, const char *icon)
{
  gtk_box_prepend (GTK_BOX (self->form),
                   g_object_new (GTK_TYPE_IMAGE, "icon-name", icon, "pixel-size", ICON_SIZE,
                                 "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, "css-classes",
                                 (const char *[]){ "dimmed", NULL }, NULL));
}

void
kassa_step_start_in (KassaStep *self, gpointer field)
{
  self->first_field = field;
}

void
kassa_step_set_destructive (KassaStep *self)
{
  gtk_widget_remove_css_class (self->button, "suggested-action");
  gtk_widget_add_css_class (self->button, "destructive-action");
}

gpointer
kassa_step_add (KassaStep *self, gpointer widget)
{
  gtk_box_append (GTK_BOX (self->form), widget);
  return widget;
}

GtkListBox *
kassa_step_add_list (KassaStep *self)
{
  return kassa_step_add (self, g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE,
                                             "css-classes", (const char *[]){ "boxed-list", NULL }, NULL));
}

GtkLabel *
kassa_step_add_note (KassaStep *self, const char *text)
{
  return kassa_step_add (self, g_object_new (GTK_TYPE_LABEL, "label", text, "wrap", TRUE, "wrap-mode",
                                             PANGO_WRAP_WORD_CHAR, "justify", GTK_JUSTIFY_CENTER,
                                             "css-classes", (const char *[]){ "dimmed", NULL }, NULL));
}

GtkWidget *
kassa_step_add_link (KassaStep *self, const char *label, KassaStepFunc follow)
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "label", label, "use-underline", TRUE, "can-shrink",
                                    TRUE, "halign", GTK_ALIGN_CENTER, NULL);

  gtk_widget_add_css_class (button, "flat");
  g_signal_connect (button, "clicked", G_CALLBACK (on_followed), follow);
  return kassa_step_add (self, button);
}

GtkEditable *
kassa_step_add_entry (GtkListBox *list, GType type, const char *title, const char *text)
{
  GtkWidget *row =
      g_object_new (type, "title", title, "text", text ? text : "", "activates-default", TRUE, NULL);

  gtk_list_box_append (list, row);
  return GTK_EDITABLE (row);
}

AdwActionRow *
kassa_step_add_row (GtkListBox *list, const char *icon, const char *title, const char *subtitle,
                    KassaStepFunc follow)
{
  AdwActionRow *row =
      g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "activatable", follow != NULL, NULL);

  g_object_set (row, "title", title, "subtitle", subtitle ? subtitle : "", NULL);
  if (icon)
    adw_action_row_add_prefix (row, g_object_new (GTK_TYPE_IMAGE, "icon-name", icon, "accessible-role",
                                                  GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
  if (follow)
    {
      adw_action_row_add_suffix (row,
                                 g_object_new (GTK_TYPE_IMAGE, "icon-name", "go-next-symbolic",
                                               "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
      g_signal_connect (row, "activated", G_CALLBACK (on_followed), follow);
    }
  gtk_list_box_append (list, GTK_WIDGET (row));
  return row;
}

void
kassa_step_present (KassaStep *self, GtkWidget *parent, gboolean more_follow, gpointer data,
                    GDestroyNotify free_data)
{
  GtkWidget *view = adw_navigation_view_new ();
  AdwDialog *dialog = g_object_new (ADW_TYPE_DIALOG, "child", view, "content-width", DIALOG_WIDTH,
                                    "content-height", more_follow ? DIALOG_HEIGHT : -1, "title",
                                    adw_navigation_page_get_title (ADW_NAVIGATION_PAGE (self)), NULL);

  g_object_set_data_full (G_OBJECT (dialog), DATA_KEY, data, free_data);
  adw_navigation_view_push (ADW_NAVIGATION_VIEW (view), ADW_NAVIGATION_PAGE (self));
  kassa_type_ahead_present (dialog, GTK_WINDOW (gtk_widget_get_root (parent)));
  kassa_step_shown (ADW_NAVIGATION_PAGE (self));
}

void
kassa_step_push (KassaStep *self, KassaStep *next)
{
  adw_navigation_view_push (get_ancestor (self, ADW_TYPE_NAVIGATION_VIEW), ADW_NAVIGATION_PAGE (next));
}

void
kassa_step_close (KassaStep *self)
{
  adw_dialog_close (get_ancestor (self, ADW_TYPE_DIALOG));
}

gboolean
kassa_step_refuse (KassaStep *self, gpointer field, const char *message)
{
  adw_banner_set_title (self->banner, message);
  adw_banner_set_revealed (self->banner, TRUE);
  gtk_accessible_announce (GTK_ACCESSIBLE (self), message, GTK_ACCESSIBLE_ANNOUNCEMENT_PRIORITY_HIGH);
  if (field)
    {
      g_set_weak_pointer (&self->refused_field, field);
      kassa_mark_invalid (field, TRUE);
      gtk_widget_grab_focus (field);
    }
  return FALSE;
}

void
kassa_step_run (KassaStep *self, const char *status, KassaWorkFunc work, KassaStepFunc done)
{
  Job *job = g_new (Job, 1);

  *job = (Job){ g_object_ref (get_ancestor (self, ADW_TYPE_DIALOG)), get_data (self), work, done };
  self->cancellable = g_cancellable_new ();
  gtk_label_set_text (self->status, status);
  show_busy (self, TRUE);
  g_application_hold (g_application_get_default ());

  g_autoptr (GTask) task = g_task_new (self, self->cancellable, on_job_done, job);
  g_task_set_source_tag (task, kassa_step_run);
  /* What the server has done is done, however late Cancel came. */
  g_task_set_check_cancellable (task, FALSE);
  g_task_set_task_data (task, job, NULL);
  g_task_run_in_thread (task, run_job);
}
