#include "ui/feeds/kassa-feeds-dialog.h"

#include "feeds/kassa-drop-directory.h"
#include "feeds/kassa-ecb.h"
#include "ui/feeds/kassa-connect-steps.h"
#include "ui/feeds/kassa-feed-runner.h"
#include "ui/widgets/kassa-dates.h"
#include "ui/widgets/kassa-feedback.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

#define FEED_ID_KEY "kassa-feed-id"
#define CLEAR_BUTTON_KEY "kassa-clear-button"

static char *
describe_feed (const KassaFeed *feed)
{
  g_autofree char *fetched = feed->fetched_at ? kassa_moment_format (feed->fetched_at) : NULL;
  GString *text = g_string_new (fetched ? NULL : _ ("Not fetched yet"));
  KassaDate consent_end = kassa_feed_time_to_date (feed->consent_ends_at);

  if (fetched)
    g_string_append_printf (text, _ ("Last fetch: %s"), fetched);
  if (consent_end)
    {
      g_autofree char *day = kassa_day_format_short (consent_end, TRUE);

      g_string_append_printf (g_string_append_c (text, '\n'), _ ("End of consent: %s"), day);
    }
  if (feed->problem)
    g_string_append_printf (text, "\n%s", feed->problem);
  for (guint i = 0; i < feed->accounts->len; i++)
    {
      const KassaFeedAccount *account = feed->accounts->pdata[i];

      if (account->mode == KASSA_LINK_UNDECIDED || (account->problem && account->mode != KASSA_LINK_IGNORED))
        g_string_append_printf (text, "\n%s: %s", account->name,
                                account->problem ? account->problem : _ ("This account is not linked yet"));
    }
  return g_string_free (text, FALSE);
}

static gboolean
fetch_feeds (gpointer session, GCancellable *cancellable, GError **error)
{
  KassaFeedSession *self = session;

  kassa_feed_result_clear (&self->result);
  return kassa_feeds_fetch (self->book, g_get_real_time () / G_USEC_PER_SEC, FALSE, &self->result,
                            cancellable, error);
}

static void
start_fetch (KassaStep *step, gpointer session)
{
  kassa_step_run (step, _ ("Fetching…"), fetch_feeds, kassa_connect_finish);
}

static gboolean
disconnect_feed (gpointer session, GCancellable *cancellable, GError **error)
{
  KassaFeedSession *self = session;

  return kassa_feed_disconnect (self->feed, self->book, cancellable, error);
}

static void
close_dialog (KassaStep *step, gpointer session)
{
  kassa_step_close (step);
}

static void
start_disconnect (KassaStep *step, gpointer session)
{
  kassa_step_run (step, _ ("Disconnecting…"), disconnect_feed, close_dialog);
}

static void
confirm_disconnect (KassaStep *previous, gpointer session)
{
  KassaStep *step =
      kassa_step_new (_ ("Disconnect"),
                      _ ("Kassa erases this feed’s credentials. Its accounts and bookings stay in the book."),
                      _ ("_Disconnect"), start_disconnect);

  kassa_step_set_destructive (step);
  kassa_step_push (previous, step);
}

static void
on_feed_activated (GtkWidget *row, KassaFeedSession *self)
{
  KassaFeed *feed = kassa_feeds_find (self->book, g_object_get_data (G_OBJECT (row), FEED_ID_KEY), NULL);

  if (!feed)
    return;

  g_autofree char *title = kassa_feed_dup_title (feed), *state = describe_feed (feed);
  KassaStep *step = kassa_step_new (title, state, NULL, NULL);
  GtkListBox *list = kassa_step_add_list (step);
  kassa_feed_session_set_feed (self, feed);
  kassa_step_add_row (list, NULL, _ ("Link Accounts"), NULL, kassa_connect_link_accounts);
  kassa_step_add_row (list, NULL, _ ("Reconnect"), _ ("With a new token or consent"),
                      kassa_connect_renew_feed);
  kassa_step_add_row (list, NULL, _ ("Disconnect"), NULL, confirm_disconnect);
  kassa_step_push (KASSA_STEP (gtk_widget_get_ancestor (row, KASSA_TYPE_STEP)), step);
}

static void
add_feed_row (GtkListBox *list, const KassaFeed *feed, KassaFeedSession *session)
{
  g_autofree char *title = kassa_feed_dup_title (feed), *state = describe_feed (feed);
  AdwActionRow *row = kassa_step_add_row (
      list, feed->problem ? "dialog-warning-symbolic" : "kassa-bank-symbolic", title, state, NULL);

  gtk_list_box_row_set_activatable (GTK_LIST_BOX_ROW (row), TRUE);
  adw_action_row_add_suffix (row, g_object_new (GTK_TYPE_IMAGE, "icon-name", "go-next-symbolic",
                                                "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
  g_object_set_data_full (G_OBJECT (row), FEED_ID_KEY, g_strdup (feed->id.text), g_free);
  g_signal_connect (row, "activated", G_CALLBACK (on_feed_activated), session);
}

static void
show_directory (AdwActionRow *row, GFile *directory)
{
  g_autofree char *name = directory ? g_file_get_parse_name (directory) : NULL;

  adw_action_row_set_subtitle (row,
                               name ? name : _ ("Statements and receipt photos in it come into the book"));
  gtk_widget_set_visible (g_object_get_data (G_OBJECT (row), CLEAR_BUTTON_KEY), directory != NULL);
}

static void
set_directory (AdwActionRow *row, GFile *directory)
{
  KassaContext *window = kassa_context_find (row);
  g_autoptr (GError) error = NULL;

  if (!kassa_drop_directory_set (kassa_context_get_book (window), directory, &error))
    {
      kassa_show_error (GTK_WIDGET (row), _ ("Inbox Folder"), error);
      return;
    }
  show_directory (row, directory);
  kassa_feed_runner_refresh (window);
}

static void
on_directory_chosen (GObject *dialog, GAsyncResult *result, gpointer data)
{
  g_autoptr (AdwActionRow) row = data;
  g_autoptr (GFile) directory = gtk_file_dialog_select_folder_finish (GTK_FILE_DIALOG (dialog), result, NULL);

  if (directory && kassa_context_find (row))
    set_directory (row, directory);
}

static void
choose_directory (AdwActionRow *row)
{
  g_autoptr (GtkFileDialog) dialog = g_object_new (GTK_TYPE_FILE_DIALOG, "title", _ ("Inbox Folder"), NULL);

  gtk_file_dialog_select_folder (dialog, GTK_WINDOW (kassa_context_find (row)), NULL, on_directory_chosen,
                                 g_object_ref (row));
}

static void
clear_directory (AdwActionRow *row)
{
  set_directory (row, NULL);
}

static void
add_directory_row (GtkListBox *list, KassaBook *book)
{
  AdwActionRow *row = kassa_step_add_row (list, NULL, _ ("Inbox Folder"), NULL, NULL);
  GtkWidget *clear =
      g_object_new (GTK_TYPE_BUTTON, "icon-name", "edit-clear-symbolic", "valign", GTK_ALIGN_CENTER,
                    "has-frame", FALSE, "tooltip-text", _ ("Stop Watching the Folder"), NULL);
  g_autoptr (GFile) directory = kassa_drop_directory_get (book);

  kassa_set_accessible_label (clear, _ ("Stop Watching the Folder"));
  gtk_list_box_row_set_activatable (GTK_LIST_BOX_ROW (row), TRUE);
  adw_action_row_add_suffix (row, clear);
  adw_action_row_add_suffix (row, g_object_new (GTK_TYPE_IMAGE, "icon-name", "folder-open-symbolic",
                                                "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
  g_object_set_data (G_OBJECT (row), CLEAR_BUTTON_KEY, clear);
  g_signal_connect (row, "activated", G_CALLBACK (choose_directory), NULL);
  g_signal_connect_swapped (clear, "clicked", G_CALLBACK (clear_directory), row);
  show_directory (row, directory);
}

static void
on_rates_switched (AdwSwitchRow *row)
{
  KassaContext *window = kassa_context_find (row);
  g_autoptr (GError) error = NULL;

  if (kassa_ecb_set_consent (kassa_context_get_book (window),
                             adw_switch_row_get_active (row) ? KASSA_ECB_AGREED : KASSA_ECB_DECLINED, &error))
    kassa_feed_runner_refresh (window);
  else
    kassa_show_error (GTK_WIDGET (row), _ ("Exchange Rates"), error);
}

void
kassa_feeds_dialog_open (KassaContext *context)
{
  KassaFeedSession *session = kassa_feed_session_new (context);
  g_autoptr (GPtrArray) feeds = kassa_feeds_load (session->book);
  gboolean has_feeds = feeds->len > 0;
  KassaStep *step = kassa_step_new (
      _ ("Bank Feeds"),
      has_feeds ? NULL : _ ("Kassa can fetch your bookings through a service that connects to your bank."),
      has_feeds ? _ ("_Fetch Now") : NULL, has_feeds ? start_fetch : NULL);
  GtkListBox *list = has_feeds ? kassa_step_add_list (step) : NULL;

  for (guint i = 0; i < feeds->len; i++)
    add_feed_row (list, feeds->pdata[i], session);

  list = kassa_step_add_list (step);
  kassa_step_add_row (list, "list-add-symbolic", _ ("Connect With SimpleFIN"),
                      _ ("Banks in the United States and Canada"), kassa_connect_simplefin);
  kassa_step_add_row (list, "list-add-symbolic", _ ("Connect With Enable Banking"), _ ("Banks in Europe"),
                      kassa_connect_enable_banking);

  GtkWidget *rates = g_object_new (ADW_TYPE_SWITCH_ROW, "title", _ ("Download Exchange Rates"), "subtitle",
                                   _ ("From the European Central Bank"), "active",
                                   kassa_ecb_get_consent (session->book) == KASSA_ECB_AGREED, NULL);
  list = kassa_step_add_list (step);
  add_directory_row (list, session->book);
  gtk_list_box_append (list, rates);
  g_signal_connect (rates, "notify::active", G_CALLBACK (on_rates_switched), NULL);
  kassa_step_present (step, GTK_WIDGET (context), TRUE, session, kassa_feed_session_free);
}
