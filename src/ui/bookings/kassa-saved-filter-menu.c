#include "ui/bookings/kassa-saved-filter-menu.h"

#include "store/book/kassa-item.h"
#include "store/kassa-queries.h"
#include "ui/bookings/kassa-saved-filter-editor.h"

#include <glib/gi18n.h>

struct _KassaSavedFilterMenu
{
  GSimpleActionGroup parent_instance;

  GtkWidget *page;
  GListModel *filters;
  GMenu *names, *commands;
  gboolean editable;
  KassaSavedFilter *current; /* the saved filter that is in use, or one without an ID */
};

G_DEFINE_FINAL_TYPE (KassaSavedFilterMenu, kassa_saved_filter_menu, G_TYPE_SIMPLE_ACTION_GROUP)

static const KassaSavedFilter *
get_saved_filter (KassaSavedFilterMenu *self, guint index)
{
  g_autoptr (KassaItem) item = g_list_model_get_item (self->filters, index);

  return item ? kassa_item_get_row (item) : NULL;
}

static void
append_name (KassaSavedFilterMenu *self, const KassaSavedFilter *saved)
{
  g_autoptr (GString) label = g_string_new (saved->name);

  /* A single underscore would mark a mnemonic. */
  g_string_replace (label, "_", "__", 0);

  g_autoptr (GMenuItem) item = g_menu_item_new (label->str, NULL);
  g_menu_item_set_action_and_target (item, "filters.show", "s", saved->id.text);
  g_menu_append_item (self->names, item);
}

static void
find_current (KassaSavedFilterMenu *self, const KassaFilter *filter)
{
  const KassaSavedFilter unsaved = { .filter = *filter, .relative = TRUE }, *match = &unsaved, *saved;

  for (guint i = 0; (saved = get_saved_filter (self, i)); i++)
    if (kassa_filter_equal (&saved->filter, filter)
        && (match == &unsaved || g_str_equal (saved->id.text, self->current->id.text)))
      match = saved;

  KassaSavedFilter *copy = kassa_saved_filter_copy (match);
  kassa_saved_filter_free (self->current);
  self->current = copy;
}

void
kassa_saved_filter_menu_set_filter (KassaSavedFilterMenu *self, const KassaFilter *filter)
{
  GActionMap *actions = G_ACTION_MAP (self);

  find_current (self, filter);

  gboolean is_saved = self->current->id.text[0] != '\0';

  g_simple_action_set_state (G_SIMPLE_ACTION (g_action_map_lookup_action (actions, "show")),
                             g_variant_new_string (self->current->id.text));
  g_simple_action_set_enabled (G_SIMPLE_ACTION (g_action_map_lookup_action (actions, "edit")),
                               self->editable
                                   && (is_saved || kassa_filter_is_narrow (&self->current->filter)));
  g_menu_remove_all (self->commands);
  g_menu_append (self->commands, is_saved ? _ ("Re_name or Delete Filter…") : _ ("Sa_ve Filter…"),
                 "filters.edit");
}

static void
on_filters_reloaded (KassaSavedFilterMenu *self)
{
  g_menu_remove_all (self->names);
  for (guint i = 0; get_saved_filter (self, i); i++)
    append_name (self, get_saved_filter (self, i));
  kassa_saved_filter_menu_set_filter (self, &self->current->filter);
}

static void
show_action (GSimpleAction *action, GVariant *id, gpointer data)
{
  KassaSavedFilterMenu *self = data;
  const KassaSavedFilter *saved;

  for (guint i = 0; (saved = get_saved_filter (self, i)); i++)
    if (g_str_equal (saved->id.text, g_variant_get_string (id, NULL)))
      {
        self->current->id = saved->id;
        kassa_context_show_bookings (kassa_context_find (self->page), &saved->filter);
        return;
      }
}

static void
edit_action (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  KassaSavedFilterMenu *self = data;

  kassa_saved_filter_editor_open (kassa_context_find (self->page), self->current);
}

static void
kassa_saved_filter_menu_finalize (GObject *object)
{
  KassaSavedFilterMenu *self = KASSA_SAVED_FILTER_MENU (object);

  g_object_unref (self->filters);
  g_object_unref (self->names);
  g_object_unref (self->commands);
  kassa_saved_filter_free (self->current);

  G_OBJECT_CLASS (kassa_saved_filter_menu_parent_class)->finalize (object);
}

static void
kassa_saved_filter_menu_class_init (KassaSavedFilterMenuClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = kassa_saved_filter_menu_finalize;
}

static void
kassa_saved_filter_menu_init (KassaSavedFilterMenu *self)
{
  static const GActionEntry entries[] = { { "show", show_action, "s", "''" }, { "edit", edit_action } };

  self->names = g_menu_new ();
  self->commands = g_menu_new ();
  self->current = g_new0 (KassaSavedFilter, 1);
  g_action_map_add_action_entries (G_ACTION_MAP (self), entries, G_N_ELEMENTS (entries), self);
}

KassaSavedFilterMenu *
kassa_saved_filter_menu_new (GtkWidget *page, KassaBook *book, GMenu *menu)
{
  g_autoptr (KassaSavedFilterMenu) self = g_object_new (KASSA_TYPE_SAVED_FILTER_MENU, NULL);

  self->page = page;
  self->editable = !kassa_book_is_read_only (book);
  self->filters = kassa_saved_filter_list_new (book);
  g_signal_connect_object (self->filters, "reloaded", G_CALLBACK (on_filters_reloaded), self,
                           G_CONNECT_SWAPPED);
  on_filters_reloaded (self);
  g_menu_append_section (menu, NULL, G_MENU_MODEL (self->commands));
  g_menu_append_section (menu, NULL, G_MENU_MODEL (self->names));
  gtk_widget_insert_action_group (page, "filters", G_ACTION_GROUP (self));
  return self;
}
