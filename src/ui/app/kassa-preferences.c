#include "ui/app/kassa-preferences.h"

#include "store/kassa-queries.h"
#include "ui/app/kassa-pages.h"
#include "ui/app/kassa-rename-editor.h"
#include "ui/backups/kassa-backup-dialogs.h"
#include "ui/budget/kassa-budget-settings.h"
#include "ui/widgets/kassa-app-settings.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

typedef struct
{
  const char *title;
  void (*open) (KassaContext *context);
  gboolean edits;
} Link;

static const Link links[] = {
  { N_ ("Rename Book"), kassa_rename_editor_open, TRUE },
  { N_ ("Budget Settings"), kassa_budget_settings_open, TRUE },
  { N_ ("Backups"), kassa_backups_dialog_open, FALSE },
};

static gboolean
page_to_position (GValue *position, GVariant *name, gpointer data)
{
  for (guint i = 0; kassa_pages[i].icon; i++)
    if (g_str_equal (kassa_pages[i].name, g_variant_get_string (name, NULL)))
      {
        g_value_set_uint (position, i);
        return TRUE;
      }
  return FALSE;
}

static GVariant *
position_to_page (const GValue *position, const GVariantType *type, gpointer data)
{
  guint index = g_value_get_uint (position);

  return index == GTK_INVALID_LIST_POSITION ? NULL : g_variant_new_string (kassa_pages[index].name);
}

static AdwPreferencesGroup *
computer_group_new (GSettings *settings)
{
  AdwPreferencesGroup *group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", _ ("This Computer"), NULL);
  g_autoptr (GtkStringList) titles = gtk_string_list_new (NULL);

  for (const KassaPageInfo *info = kassa_pages; info->icon; info++)
    gtk_string_list_append (titles, _ (info->title));

  GtkWidget *start = g_object_new (ADW_TYPE_COMBO_ROW, "title", _ ("Start Page"), "model", titles, NULL);
  GtkWidget *notify = g_object_new (ADW_TYPE_SWITCH_ROW, "title", _ ("Notify When Bills Are Due"), NULL);

  g_settings_bind_with_mapping (settings, "start-page", start, "selected", G_SETTINGS_BIND_DEFAULT,
                                page_to_position, position_to_page, NULL, NULL);
  g_settings_bind (settings, "notify-due", notify, "active", G_SETTINGS_BIND_DEFAULT);
  adw_preferences_group_add (group, start);
  adw_preferences_group_add (group, notify);
  return group;
}

static void
follow_link (GtkWidget *row, const Link *link)
{
  KassaContext *context = kassa_context_find (row);

  adw_dialog_close (ADW_DIALOG (gtk_widget_get_ancestor (row, ADW_TYPE_DIALOG)));
  link->open (context);
}

static AdwPreferencesGroup *
book_group_new (gboolean read_only)
{
  AdwPreferencesGroup *group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", _ ("This Book"), NULL);

  for (guint i = 0; i < G_N_ELEMENTS (links); i++)
    {
      GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", _ (links[i].title), "activatable", TRUE,
                                     "visible", !(read_only && links[i].edits), NULL);

      adw_action_row_add_suffix (ADW_ACTION_ROW (row),
                                 g_object_new (GTK_TYPE_IMAGE, "icon-name", "go-next-symbolic",
                                               "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
      g_signal_connect (row, "activated", G_CALLBACK (follow_link), (gpointer) &links[i]);
      adw_preferences_group_add (group, row);
    }
  return group;
}

void
kassa_preferences_open (KassaContext *context)
{
  AdwDialog *dialog = adw_preferences_dialog_new ();
  AdwPreferencesPage *page = g_object_new (ADW_TYPE_PREFERENCES_PAGE, "title", _ ("Preferences"), NULL);
  KassaBook *book = kassa_context_get_book (context);

  adw_preferences_page_add (page, computer_group_new (kassa_app_settings_get ()));
  adw_preferences_page_add (page, book_group_new (kassa_book_is_read_only (book)));
  adw_preferences_dialog_add (ADW_PREFERENCES_DIALOG (dialog), page);
  kassa_present_dialog (dialog, GTK_WIDGET (context));
}
