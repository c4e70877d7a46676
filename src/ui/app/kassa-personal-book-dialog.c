#include "ui/app/kassa-personal-book-dialog.h"

#include "store/kassa-queries.h"
#include "store/library/kassa-library.h"
#include "store/library/kassa-personal-book.h"
#include "ui/widgets/kassa-app-settings.h"
#include "ui/widgets/kassa-feedback.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

#define DECLINED_SETTING "personal-book-declined"
#define ENTRIES_KEY "kassa-entries"

static void
on_response (AdwAlertDialog *dialog, const char *response, KassaContext *context)
{
  GPtrArray *entries = g_object_get_data (G_OBJECT (dialog), ENTRIES_KEY);
  GtkWidget *choice = adw_alert_dialog_get_extra_child (dialog);

  if (g_str_equal (response, "add"))
    {
      const KassaLibraryEntry *entry = entries->pdata[gtk_drop_down_get_selected (GTK_DROP_DOWN (choice))];

      kassa_write_with_toast (context, _ ("Add Private Accounts"), _ ("Private accounts added"),
                              kassa_personal_book_add, g_strdup (entry->path), g_free);
    }
  else
    g_settings_set_boolean (kassa_app_settings_get (), DECLINED_SETTING, TRUE);
}

static void
present_dialog (KassaContext *context, const char *proposed_path)
{
  GPtrArray *entries = kassa_library_list ();
  GtkStringList *names = gtk_string_list_new (NULL);
  GtkWidget *choice = gtk_drop_down_new (G_LIST_MODEL (names), NULL);
  AdwAlertDialog *dialog =
      ADW_ALERT_DIALOG (adw_alert_dialog_new (_ ("Add a Book as Private Accounts?"), NULL));

  for (guint i = entries->len; i-- > 0;)
    if (g_str_equal (((KassaLibraryEntry *) entries->pdata[i])->path,
                     kassa_book_get_path (kassa_context_get_book (context))))
      g_ptr_array_remove_index (entries, i);
  for (guint i = 0; i < entries->len; i++)
    {
      const KassaLibraryEntry *entry = entries->pdata[i];

      gtk_string_list_append (names, entry->name);
      if (g_strcmp0 (entry->path, proposed_path) == 0)
        gtk_drop_down_set_selected (GTK_DROP_DOWN (choice), i);
    }
  adw_alert_dialog_set_body (
      dialog,
      entries->len > 0
          ? _ ("Its accounts are copied into this book with their bookings, and only you see them. Its budget is not copied. The other book stays as it is.")
          : _ ("You have no other book on this computer."));
  gtk_widget_set_visible (choice, entries->len > 0);
  gtk_accessible_update_property (GTK_ACCESSIBLE (choice), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Book"), -1);
  adw_alert_dialog_set_extra_child (dialog, choice);
  adw_alert_dialog_add_responses (dialog, "close", _ ("_Cancel"), "add", _ ("_Add"), NULL);
  adw_alert_dialog_set_response_appearance (dialog, "add", ADW_RESPONSE_SUGGESTED);
  adw_alert_dialog_set_response_enabled (dialog, "add", entries->len > 0);
  g_object_set_data_full (G_OBJECT (dialog), ENTRIES_KEY, entries, (GDestroyNotify) g_ptr_array_unref);
  g_signal_connect_object (dialog, "response", G_CALLBACK (on_response), context, G_CONNECT_DEFAULT);
  kassa_present_dialog (ADW_DIALOG (dialog), GTK_WIDGET (context));
}

void
kassa_personal_book_dialog_open (KassaContext *context)
{
  present_dialog (context, NULL);
}

void
kassa_personal_book_dialog_offer (KassaContext *context)
{
  KassaBook *book = kassa_context_get_book (context);
  g_autoptr (KassaSyncState) sharing = kassa_book_load_sync_state (book);

  /* Only a shared book can have such a book, so the others spare the search. */
  if (sharing->stage != KASSA_STAGE_LIVE || kassa_book_has_private_accounts (book)
      || g_settings_get_boolean (kassa_app_settings_get (), DECLINED_SETTING))
    return;

  g_autofree char *path = kassa_personal_book_find (book);
  if (path)
    present_dialog (context, path);
}
