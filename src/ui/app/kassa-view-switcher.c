#include "ui/app/kassa-view-switcher.h"

#include "model/kassa-text.h"
#include "store/kassa-queries.h"
#include "ui/widgets/kassa-app-settings.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

#define SETTING "view"

static void
on_toggled (AdwToggleGroup *group, GParamSpec *pspec, KassaBook *book)
{
  const char *name = adw_toggle_group_get_active_name (group);

  if (gtk_widget_get_visible (GTK_WIDGET (group)))
    g_settings_set_string (kassa_app_settings_get (), SETTING, name);
  kassa_book_set_view (book, MAX (kassa_text_find (kassa_view_names, name), 0));
}

static void
on_book_changed (AdwToggleGroup *group, KassaTopics topics, KassaBook *book)
{
  if (!(topics & KASSA_TOPIC_RECORDS (KASSA_RECORD_ACCOUNT)))
    return;

  gboolean has_choice = kassa_book_has_private_accounts (book);
  gtk_widget_set_visible (GTK_WIDGET (group), has_choice);
  adw_toggle_group_set_active_name (
      group, kassa_view_names[has_choice ? kassa_book_get_view (book) : KASSA_VIEW_ALL]);
}

static void
add_toggle (AdwToggleGroup *group, KassaView view, const char *label, const char *tooltip)
{
  adw_toggle_group_add (group, g_object_new (ADW_TYPE_TOGGLE, "name", kassa_view_names[view], "label", label,
                                             "tooltip", tooltip, NULL));
}

GtkWidget *
kassa_view_switcher_new (KassaBook *book)
{
  AdwToggleGroup *group = g_object_new (ADW_TYPE_TOGGLE_GROUP, "can-shrink", TRUE, "margin-start", 6,
                                        "margin-end", 6, "margin-bottom", 6, NULL);
  g_autofree char *last_chosen = g_settings_get_string (kassa_app_settings_get (), SETTING);

  gtk_widget_add_css_class (GTK_WIDGET (group), "caption-heading");
  add_toggle (group, KASSA_VIEW_HOUSEHOLD, C_ ("view", "Household"), _ ("What all members see"));
  add_toggle (group, KASSA_VIEW_MINE, C_ ("view", "Mine"), _ ("Your private accounts and their budget"));
  add_toggle (group, KASSA_VIEW_ALL, C_ ("view", "Everything"), _ ("The household’s accounts and yours"));
  kassa_set_accessible_label (group, _ ("Accounts to Show"));
  if (kassa_book_has_private_accounts (book))
    kassa_book_set_view (book, MAX (kassa_text_find (kassa_view_names, last_chosen), 0));
  on_book_changed (group, KASSA_TOPIC_RECORDS (KASSA_RECORD_ACCOUNT), book);
  g_signal_connect_object (group, "notify::active-name", G_CALLBACK (on_toggled), book, G_CONNECT_DEFAULT);
  g_signal_connect_object (book, "changed", G_CALLBACK (on_book_changed), group, G_CONNECT_SWAPPED);
  return GTK_WIDGET (group);
}
