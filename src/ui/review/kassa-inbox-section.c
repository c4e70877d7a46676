#include "ui/review/kassa-inbox-section.h"

#include "store/book/kassa-item.h"
#include "store/kassa-queries.h"
#include "store/review/kassa-inbox-answers.h"
#include "ui/review/kassa-inbox-row.h"
#include "ui/review/kassa-review-focus.h"
#include "ui/widgets/kassa-incremental-list.h"
#include "ui/widgets/kassa-on-screen.h"

#include <glib/gi18n.h>

/* Enough to fill a window. */
#define INITIAL_ROW_COUNT 12

struct _KassaInboxSection
{
  AdwPreferencesGroup parent_instance;

  KassaBook *book;
  KassaInboxKind kind;
  GtkWidget *page;
  GListModel *groups;
};

G_DEFINE_FINAL_TYPE (KassaInboxSection, kassa_inbox_section, ADW_TYPE_PREFERENCES_GROUP)

/* Guessed categories count already, so all of them are accepted. Of the others, only the listed ones are. */
static gboolean
write_suggestions (KassaTransaction *transaction, gpointer data, GError **error)
{
  KassaInboxKind kind = GPOINTER_TO_UINT (data);

  return kassa_inbox_accept_groups (transaction, kind,
                                    kind == KASSA_INBOX_GUESSED ? G_MAXINT : KASSA_INBOX_MAX_LISTED,
                                    &(guint){ 0 }, error);
}

static void
accept_all_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  kassa_review_write_answer (widget, _ ("Accept Suggestions"), _ ("Suggestions accepted"), write_suggestions,
                             GUINT_TO_POINTER (KASSA_INBOX_SECTION (widget)->kind), NULL);
}

static GListModel *
create_line_list (gpointer item, gpointer data)
{
  KassaInboxSection *self = data;
  const KassaInboxKey *key = &((const KassaInboxItem *) kassa_item_get_row (item))->key;

  return key->booking ? NULL
                      : kassa_read_while_shown (self->page, kassa_inbox_line_list_new (self->book, key));
}

static GtkWidget *
create_row (gpointer tree_row, gpointer data)
{
  KassaInboxSection *self = data;
  GtkWidget *row = kassa_inbox_row_new (tree_row, kassa_book_is_read_only (self->book));

  g_object_bind_property (self->page, "narrow", row, "narrow", G_BINDING_SYNC_CREATE);
  return row;
}

static void
on_row_activated (GtkListBox *list, KassaInboxRow *row)
{
  kassa_inbox_row_open_item (row);
}

/* The list's own binding for Enter would open the row, as a click does. */
static void
on_cursor_row_activated (GtkWidget *list)
{
  GtkWidget *row = gtk_widget_get_focus_child (list);

  g_signal_stop_emission_by_name (list, "activate-cursor-row");
  if (row)
    gtk_widget_activate (row);
}

static void
update_header (KassaInboxSection *self)
{
  guint listed_count = g_list_model_get_n_items (self->groups);
  gboolean has_suggestions = FALSE;

  gtk_widget_set_visible (GTK_WIDGET (self), listed_count > 0);
  if (listed_count == 0)
    return;

  KassaInboxCounts counts = kassa_inbox_count_items (self->book);
  guint line_count = counts.line_counts[self->kind];
  guint unlisted_count = MAX (counts.group_counts[self->kind], listed_count) - listed_count;
  g_autoptr (GString) description = g_string_new (NULL);

  for (guint i = 0; i < listed_count; i++)
    {
      g_autoptr (KassaItem) item = g_list_model_get_item (self->groups, i);

      has_suggestions |= ((const KassaInboxItem *) kassa_item_get_row (item))->reason != KASSA_REASON_NONE;
    }
  g_string_printf (
      description,
      self->kind == KASSA_INBOX_GUESSED
          ? ngettext ("%'u booking got its usual category.", "%'u bookings got their usual category.",
                      line_count)
          : ngettext ("%'u booking is in no budget yet.", "%'u bookings are in no budget yet.", line_count),
      line_count);
  if (unlisted_count > 0)
    g_string_append_printf (g_string_append_c (description, ' '),
                            ngettext ("%'u more payee follows.", "%'u more payees follow.", unlisted_count),
                            unlisted_count);
  adw_preferences_group_set_description (ADW_PREFERENCES_GROUP (self), description->str);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "inbox.accept-all",
                                 has_suggestions && !kassa_book_is_read_only (self->book));
}

static void
kassa_inbox_section_dispose (GObject *object)
{
  KassaInboxSection *self = KASSA_INBOX_SECTION (object);

  if (self->groups)
    g_signal_handlers_disconnect_by_data (self->groups, self);
  g_clear_object (&self->groups);
  g_clear_object (&self->book);

  G_OBJECT_CLASS (kassa_inbox_section_parent_class)->dispose (object);
}

static void
kassa_inbox_section_class_init (KassaInboxSectionClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_inbox_section_dispose;

  gtk_widget_class_install_action (widget_class, "inbox.accept-all", NULL, accept_all_action);
}

static void
kassa_inbox_section_init (KassaInboxSection *self)
{
  GtkEventController *keys = gtk_shortcut_controller_new ();
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "label", _ ("Accept All"), "action-name",
                                    "inbox.accept-all", "valign", GTK_ALIGN_CENTER, "margin-start", 6, NULL);

  adw_preferences_group_set_header_suffix (ADW_PREFERENCES_GROUP (self), button);
  /* A row binds Ctrl+Enter itself, so this must come first. */
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (keys),
      gtk_shortcut_new (gtk_shortcut_trigger_parse_string ("<Control>Return|<Control>KP_Enter"),
                        gtk_named_action_new ("inbox.accept-all")));
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
}

GtkWidget *
kassa_inbox_section_new (KassaBook *book, KassaInboxKind kind, GtkWidget *page)
{
  KassaInboxSection *self =
      g_object_new (KASSA_TYPE_INBOX_SECTION, "title",
                    kind == KASSA_INBOX_GUESSED ? _ ("Newly Imported") : _ ("Without a Category"), NULL);
  GtkWidget *list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);

  self->book = g_object_ref (book);
  self->kind = kind;
  self->page = page;
  self->groups = kassa_read_while_shown (page, kassa_inbox_group_list_new (book, kind));

  g_autoptr (GtkTreeListModel) tree =
      gtk_tree_list_model_new (g_object_ref (self->groups), FALSE, FALSE, create_line_list, self, NULL);
  g_autoptr (GListModel) rows =
      kassa_incremental_list_new (G_LIST_MODEL (tree), GTK_LIST_BOX (list), INITIAL_ROW_COUNT);
  gtk_widget_set_css_classes (list, (const char *[]){ "boxed-list", "inbox", NULL });
  gtk_list_box_bind_model (GTK_LIST_BOX (list), rows, create_row, self, NULL);
  kassa_review_link_list (list);
  adw_preferences_group_add (ADW_PREFERENCES_GROUP (self), list);
  g_signal_connect (list, "activate-cursor-row", G_CALLBACK (on_cursor_row_activated), NULL);
  g_signal_connect (list, "row-activated", G_CALLBACK (on_row_activated), NULL);
  g_signal_connect_swapped (self->groups, "reloaded", G_CALLBACK (update_header), self);
  update_header (self);
  return GTK_WIDGET (self);
}
