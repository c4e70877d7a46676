#include "ui/widgets/kassa-name-completion.h"

#include "model/kassa-text.h"
#include "store/kassa-queries.h"

#include <glib/gi18n.h>

#define MAX_SUGGESTIONS 6
#define MIN_WIDTH 220
#define MAX_HEIGHT 460

struct KassaNameCompletion
{
  GtkWidget *parent;
  GtkEditable *editable;
  GtkEventController *keys, *focus;
  KassaBook *book;
  KassaRecordType type;
  KassaCompleteFunc func; /* instead of `book`, or NULL */
  GtkWidget *popover;     /* made on first use */
  GtkListBox *list;
  GStrv names; /* NULL while nothing is suggested; the list may have one more row, for the text as typed */
  gboolean accepting;
};

static const char *
get_typed (KassaNameCompletion *self)
{
  const char *text = gtk_editable_get_text (self->editable);
  const char *comma = self->type == KASSA_RECORD_TAG ? strrchr (text, ',') : NULL;
  const char *start = comma ? comma + 1 : text;

  return start + strspn (start, " ");
}

static void
dismiss_popover (KassaNameCompletion *self)
{
  g_clear_pointer (&self->names, g_strfreev);
  if (self->popover)
    gtk_popover_popdown (GTK_POPOVER (self->popover));
}

static void
accept_suggestion (KassaNameCompletion *self, GtkListBoxRow *row)
{
  const char *name = row && self->names ? self->names[gtk_list_box_row_get_index (row)] : NULL;
  const char *text = gtk_editable_get_text (self->editable);

  if (name)
    {
      g_autofree char *completed = g_strdup_printf ("%.*s%s", (int) (get_typed (self) - text), text, name);

      self->accepting = TRUE;
      gtk_editable_set_text (self->editable, completed);
      gtk_editable_set_position (self->editable, -1);
      self->accepting = FALSE;
    }
  dismiss_popover (self);
}

static void
highlight_suggestion (KassaNameCompletion *self, int index)
{
  GtkListBoxRow *row = gtk_list_box_get_row_at_index (self->list, index);

  gtk_list_box_select_row (self->list, row);
  if (!row)
    return;
  gtk_viewport_scroll_to (GTK_VIEWPORT (gtk_widget_get_parent (GTK_WIDGET (self->list))), GTK_WIDGET (row),
                          NULL);
  gtk_accessible_announce (GTK_ACCESSIBLE (self->parent),
                           gtk_label_get_text (GTK_LABEL (gtk_list_box_row_get_child (row))),
                           GTK_ACCESSIBLE_ANNOUNCEMENT_PRIORITY_MEDIUM);
}

static void
append_row (KassaNameCompletion *self, const char *text, const char *css_class)
{
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END,
                    "max-width-chars", 1, "css-classes", (const char *[]){ css_class, NULL }, NULL);

  gtk_list_box_append (self->list,
                       g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", label, "focusable", FALSE, NULL));
}

static void
on_row_activated (KassaNameCompletion *self, GtkListBoxRow *row)
{
  accept_suggestion (self, row);
  if (self->func)
    g_signal_emit_by_name (self->editable, "activate");
}

/* It takes neither focus nor a grab, so typing goes on undisturbed. */
static void
ensure_popover (KassaNameCompletion *self)
{
  if (self->popover)
    return;
  self->list = GTK_LIST_BOX (gtk_list_box_new ());

  GtkWidget *scroller =
      g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->list, "hscrollbar-policy", GTK_POLICY_NEVER,
                    "vscrollbar-policy", GTK_POLICY_EXTERNAL, "propagate-natural-height", TRUE,
                    "max-content-height", MAX_HEIGHT, NULL);
  self->popover = g_object_new (GTK_TYPE_POPOVER, "child", scroller, "autohide", FALSE, "has-arrow", FALSE,
                                "can-focus", FALSE, NULL);
  gtk_widget_add_css_class (self->popover, "suggestions");
  gtk_widget_set_parent (self->popover, self->parent);
  g_signal_connect_swapped (self->list, "row-activated", G_CALLBACK (on_row_activated), self);
}

/* A space at the end says that the word is whole: "Mark " is not the start of "Market". */
static gboolean
is_start_of (const char *typed, const char *name)
{
  g_autofree char *folded_typed = kassa_text_fold_for_search (typed);
  g_autofree char *folded_name = kassa_text_fold_for_search (name);

  return g_str_has_prefix (folded_name, folded_typed)
         && (!g_str_has_suffix (typed, " ") || strchr (" ", folded_name[strlen (folded_typed)]));
}

static gboolean
is_start_of_any_word (const char *typed, const char *name)
{
  for (; name; name = strchr (name + 1, ' '))
    if (is_start_of (typed, name))
      return TRUE;
  return FALSE;
}

void
kassa_name_completion_show_popover (KassaNameCompletion *self)
{
  KassaBook *book = self->book;
  const char *typed = get_typed (self);
  g_auto (GStrv) names = self->func
                             ? self->func (self->parent, typed)
                             : kassa_book_complete_name (book, self->type, typed,
                                                         *typed ? MAX_SUGGESTIONS : 2 * MAX_SUGGESTIONS);
  gboolean known = self->func ? names[0] && is_start_of (names[0], typed) && is_start_of (typed, names[0])
                              : kassa_book_find_record (book, self->type, typed).text[0] != '\0';

  if (!self->func && (!names[0] || (known && !names[1])))
    {
      dismiss_popover (self);
      return;
    }

  ensure_popover (self);
  gtk_list_box_remove_all (self->list);
  for (guint i = 0; names[i]; i++)
    append_row (self, names[i], NULL);
  if (*typed && !known && self->type != KASSA_RECORD_ACCOUNT)
    {
      g_autofree char *text = g_strdup_printf (_ ("Add “%s”"), typed);

      append_row (self, text, "dimmed");
    }
  if (*typed
      && (self->func ? !names[0] || is_start_of_any_word (typed, names[0])
                     : !known && is_start_of (typed, names[0])))
    highlight_suggestion (self, 0);

  g_strfreev (self->names);
  self->names = g_steal_pointer (&names);
  gtk_widget_set_size_request (GTK_WIDGET (self->list), MAX (gtk_widget_get_width (self->parent), MIN_WIDTH),
                               -1);
  gtk_popover_popup (GTK_POPOVER (self->popover));
}

static void
on_changed (KassaNameCompletion *self)
{
  GtkWidget *text = GTK_WIDGET (gtk_editable_get_delegate (self->editable));

  if (self->accepting || !(self->book || self->func))
    return;
  if (*get_typed (self) && gtk_widget_is_focus (text) && gtk_widget_get_mapped (text))
    kassa_name_completion_show_popover (self);
  else
    dismiss_popover (self);
}

static gboolean
on_key_pressed (KassaNameCompletion *self, guint key)
{
  if (!self->names)
    {
      if (key == GDK_KEY_Down && (self->book || self->func))
        kassa_name_completion_show_popover (self);
      return self->names != NULL;
    }

  GtkListBoxRow *row = gtk_list_box_get_selected_row (self->list);
  int index = row ? gtk_list_box_row_get_index (row) : -1;

  switch (key)
    {
    case GDK_KEY_Down:
      highlight_suggestion (self, index + 1);
      return GDK_EVENT_STOP;
    case GDK_KEY_Up:
      highlight_suggestion (self, index - 1);
      return GDK_EVENT_STOP;
    case GDK_KEY_Escape:
      dismiss_popover (self);
      return GDK_EVENT_STOP;
    case GDK_KEY_Delete:
      dismiss_popover (self);
      return GDK_EVENT_PROPAGATE;
    case GDK_KEY_Tab:
    case GDK_KEY_Return:
    case GDK_KEY_KP_Enter:
      accept_suggestion (self, row);
      return GDK_EVENT_PROPAGATE;
    default:
      return GDK_EVENT_PROPAGATE;
    }
}

KassaNameCompletion *
kassa_name_completion_new (GtkWidget *parent, GtkEditable *editable)
{
  KassaNameCompletion *self = g_new (KassaNameCompletion, 1);

  *self = (KassaNameCompletion){ parent, editable, gtk_event_controller_key_new (),
                                 gtk_event_controller_focus_new () };
  gtk_event_controller_set_propagation_phase (self->keys, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (self->keys, "key-pressed", G_CALLBACK (on_key_pressed), self);
  g_signal_connect_swapped (self->focus, "leave", G_CALLBACK (dismiss_popover), self);
  gtk_widget_add_controller (parent, self->keys);
  gtk_widget_add_controller (parent, self->focus);
  g_signal_connect_swapped (editable, "changed", G_CALLBACK (on_changed), self);
  return self;
}

void
kassa_name_completion_free (KassaNameCompletion *self)
{
  g_signal_handlers_disconnect_by_data (self->editable, self);
  g_signal_handlers_disconnect_by_data (self->keys, self);
  g_signal_handlers_disconnect_by_data (self->focus, self);
  g_clear_pointer (&self->popover, gtk_widget_unparent);
  g_strfreev (self->names);
  g_clear_object (&self->book);
  g_free (self);
}

void
kassa_name_completion_set_source (KassaNameCompletion *self, KassaBook *book, KassaRecordType type)
{
  g_set_object (&self->book, book);
  self->type = type;
}

void
kassa_name_completion_set_func (KassaNameCompletion *self, KassaCompleteFunc func)
{
  self->func = func;
}
