#include "ui/budget/kassa-budget-entry.h"

#include "model/kassa-expression.h"
#include "ui/budget/kassa-budget-actions.h"
#include "ui/widgets/kassa-context.h"
#include "ui/widgets/kassa-feedback.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

struct _KassaBudgetEntry
{
  GtkEntry parent_instance;

  KassaAssignment saved;
  const KassaCurrency *currency;
  gboolean modified; /* the text is not saved */
  gboolean focused;  /* digits are grouped only without the focus */
};

G_DEFINE_FINAL_TYPE (KassaBudgetEntry, kassa_budget_entry, GTK_TYPE_ENTRY)

/* Sets and selects `text` without an empty selection in between. On X11, releasing the primary selection and
 * claiming it again within a millisecond makes GTK deselect, and typed digits would join the old ones. */
static void
replace_selected_text (GtkEditable *editable, const char *text)
{
  int old_length = (int) g_utf8_strlen (gtk_editable_get_text (editable), -1), position = old_length;

  gtk_editable_insert_text (editable, text, -1, &position);
  gtk_editable_select_region (editable, 0, -1);
  gtk_editable_delete_text (editable, 0, old_length);
}

static void
show_saved_amount (KassaBudgetEntry *self)
{
  GtkEditable *editable = GTK_EDITABLE (self);
  g_autofree char *text = self->saved.amount != 0
                              ? kassa_amount_format (self->saved.amount, self->currency,
                                                     self->focused ? KASSA_AMOUNT_FORMAT_EDITABLE : 0)
                              : g_strdup ("");

  if (self->focused && !g_str_equal (text, gtk_editable_get_text (editable)))
    replace_selected_text (editable, text);
  else if (!g_str_equal (text, gtk_editable_get_text (editable)))
    gtk_editable_set_text (editable, text);
  self->modified = FALSE;
}

void
kassa_budget_entry_set_row (KassaBudgetEntry *self, const KassaBudgetRow *row)
{
  if (self->modified && row->period.first_day != self->saved.period.first_day)
    {
      kassa_budget_entry_commit (self);
      self->modified = FALSE;
    }
  self->saved = (KassaAssignment){ row->category.id, row->period, row->assigned };
  self->currency = row->currency;
  if (!self->modified)
    show_saved_amount (self);
}

gboolean
kassa_budget_entry_commit (KassaBudgetEntry *self)
{
  if (!self->modified || !kassa_context_find (self))
    return TRUE;

  g_autofree char *text = g_strstrip (g_strdup (gtk_editable_get_text (GTK_EDITABLE (self))));
  g_autoptr (GError) error = NULL;
  KassaAmount amount = 0, previous = self->saved.amount;

  if ((*text && !kassa_expression_evaluate (text, self->currency, &amount, &error)) || amount < 0)
    {
      kassa_mark_invalid (self, TRUE);
      kassa_context_show_toast (kassa_context_find (self),
                                error ? error->message : _ ("A budget cannot be negative"), NULL, NULL);
      return FALSE;
    }
  self->saved.amount = amount;
  show_saved_amount (self);
  if (amount != previous)
    kassa_budget_write_assignment (GTK_WIDGET (self), &self->saved);
  return TRUE;
}

static void
on_changed (KassaBudgetEntry *self)
{
  self->modified = TRUE;
  kassa_mark_invalid (self, FALSE);
}

static void
on_focus_changed (KassaBudgetEntry *self, GParamSpec *pspec, GtkEventControllerFocus *focus)
{
  self->focused = gtk_event_controller_focus_contains_focus (focus);
  if (!self->modified)
    show_saved_amount (self);
  else if (!self->focused)
    kassa_budget_entry_commit (self);
}

static gboolean
revert_text (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  if (!KASSA_BUDGET_ENTRY (widget)->modified)
    return GDK_EVENT_PROPAGATE;
  show_saved_amount (KASSA_BUDGET_ENTRY (widget));
  return GDK_EVENT_STOP;
}

/* GtkText consumes the keys for undo and redo. Typed text is undone first, and then the book's changes. */
static gboolean
activate_history_action (GtkWidget *widget, GVariant *arguments, gpointer action)
{
  if (!revert_text (widget, NULL, NULL))
    gtk_widget_activate_action (widget, action, NULL);
  return GDK_EVENT_STOP;
}

static void
add_history_shortcuts (KassaBudgetEntry *self)
{
  GtkEventController *keys = gtk_shortcut_controller_new ();

  for (int is_redo = 0; is_redo <= 1; is_redo++)
    gtk_shortcut_controller_add_shortcut (
        GTK_SHORTCUT_CONTROLLER (keys),
        gtk_shortcut_new (
            gtk_keyval_trigger_new (GDK_KEY_z, GDK_CONTROL_MASK | (is_redo ? GDK_SHIFT_MASK : 0)),
            gtk_callback_action_new (activate_history_action, is_redo ? "win.redo" : "win.undo", NULL)));
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
}

static void
kassa_budget_entry_class_init (KassaBudgetEntryClass *klass)
{
  gtk_widget_class_add_binding (GTK_WIDGET_CLASS (klass), GDK_KEY_Escape, 0, revert_text, NULL);
}

static void
kassa_budget_entry_init (KassaBudgetEntry *self)
{
  GtkEventController *focus = gtk_event_controller_focus_new ();

  add_history_shortcuts (self);
  gtk_editable_set_enable_undo (GTK_EDITABLE (self), FALSE);
  gtk_entry_set_input_purpose (GTK_ENTRY (self), GTK_INPUT_PURPOSE_NUMBER);
  gtk_widget_add_css_class (GTK_WIDGET (self), "numeric");
  kassa_type_left_to_right (self, TRUE);
  g_signal_connect (self, "changed", G_CALLBACK (on_changed), NULL);
  g_signal_connect_swapped (focus, "notify::contains-focus", G_CALLBACK (on_focus_changed), self);
  gtk_widget_add_controller (GTK_WIDGET (self), focus);
}
