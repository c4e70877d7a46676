#include "ui/feeds/kassa-drop-section.h"

#include "feeds/kassa-drop-directory.h"
#include "ui/widgets/kassa-context.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

#define LIST_KEY "kassa-drop-list"

GListModel *
kassa_drop_list_get (KassaBook *book)
{
  if (!g_object_get_data (G_OBJECT (book), LIST_KEY))
    {
      g_object_set_data_full (G_OBJECT (book), LIST_KEY, g_list_store_new (G_TYPE_FILE_INFO), g_object_unref);
      kassa_drop_list_reload (book);
    }
  return g_object_get_data (G_OBJECT (book), LIST_KEY);
}

void
kassa_drop_list_reload (KassaBook *book)
{
  GListModel *list = kassa_drop_list_get (book);
  g_autoptr (GPtrArray) items = kassa_drop_directory_list_items (book);

  g_list_store_splice (G_LIST_STORE (list), 0, g_list_model_get_n_items (list), items->pdata, items->len);
}

void
kassa_drop_list_dismiss (KassaBook *book, GFile *file)
{
  if (g_list_model_get_n_items (kassa_drop_list_get (book)) > 0
      && kassa_drop_directory_dismiss (book, file, NULL))
    kassa_drop_list_reload (book);
}

static void
on_dismiss (GtkWidget *button, GFileInfo *item)
{
  g_autoptr (GFile) file =
      g_file_new_for_uri (g_file_info_get_attribute_string (item, KASSA_DROP_ATTRIBUTE_URI));

  kassa_drop_list_dismiss (kassa_context_get_book (kassa_context_find (button)), file);
}

static GtkWidget *
create_row (gpointer item, gpointer data)
{
  AdwActionRow *row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, NULL);
  GtkWidget *open = g_object_new (
      GTK_TYPE_BUTTON, "valign", GTK_ALIGN_CENTER, "label",
      g_file_info_get_attribute_boolean (item, KASSA_DROP_ATTRIBUTE_IS_RECEIPT) ? _ ("Add…") : _ ("Open…"),
      NULL);
  GtkWidget *dismiss =
      g_object_new (GTK_TYPE_BUTTON, "valign", GTK_ALIGN_CENTER, "icon-name", "window-close-symbolic",
                    "tooltip-text", _ ("Ignore File"), "has-frame", FALSE, NULL);

  g_object_set (row, "title", g_file_info_get_display_name (item), "subtitle",
                g_file_info_get_attribute_string (item, KASSA_DROP_ATTRIBUTE_SUMMARY), "activatable-widget",
                open, NULL);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (open), "s",
                                    g_file_info_get_attribute_string (item, KASSA_DROP_ATTRIBUTE_URI));
  gtk_actionable_set_action_name (GTK_ACTIONABLE (open), "win.open-file");
  kassa_set_accessible_label (dismiss, _ ("Ignore File"));
  g_signal_connect_object (dismiss, "clicked", G_CALLBACK (on_dismiss), item, G_CONNECT_DEFAULT);
  adw_action_row_add_suffix (row, open);
  adw_action_row_add_suffix (row, dismiss);
  return GTK_WIDGET (row);
}

GtkWidget *
kassa_drop_section_new (KassaBook *book)
{
  GtkWidget *section =
      g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", _ ("From the Inbox Folder"), "description",
                    _ ("These are not in the book yet, and only this computer lists them."), NULL);
  GtkWidget *list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);

  gtk_widget_add_css_class (list, "boxed-list");
  gtk_list_box_bind_model (GTK_LIST_BOX (list), kassa_drop_list_get (book), create_row, NULL, NULL);
  adw_preferences_group_add (ADW_PREFERENCES_GROUP (section), list);
  g_object_bind_property (kassa_drop_list_get (book), "n-items", section, "visible", G_BINDING_SYNC_CREATE);
  return section;
}
