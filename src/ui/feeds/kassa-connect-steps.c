#include "ui/feeds/kassa-connect-steps.h"

#include "feeds/kassa-simplefin.h"
#include "store/kassa-queries.h"
#include "sync/kassa-keyring.h"
#include "ui/feeds/kassa-feed-runner.h"

#include <glib/gi18n.h>

#define CHOICES_KEY "kassa-link-choices"
#define SIMPLEFIN_URL "https://bridge.simplefin.org/simplefin/create"
#define ENABLE_BANKING_URL "https://enablebanking.com/cp/applications"

typedef struct
{
  KassaLinkMode mode;
  gboolean is_private;
  KassaId account;
} LinkChoice;

KassaFeedSession *
kassa_feed_session_new (KassaContext *window)
{
  KassaFeedSession *self = g_new0 (KassaFeedSession, 1);

  self->window = window;
  self->book = g_object_ref (kassa_context_get_book (window));
  self->is_private = kassa_book_get_view (self->book) == KASSA_VIEW_MINE;
  self->link_rows = g_ptr_array_new ();
  return self;
}

void
kassa_feed_session_set_feed (KassaFeedSession *self, KassaFeed *feed)
{
  g_clear_pointer (&self->feed, kassa_feed_free);
  g_clear_pointer (&self->input, g_free);
  g_clear_pointer (&self->spent_input, g_free);
  kassa_authorization_clear (&self->authorization);
  self->feed = feed;
}

void
kassa_feed_session_free (gpointer session)
{
  KassaFeedSession *self = session;

  kassa_feed_session_set_feed (self, NULL);
  kassa_feed_result_clear (&self->result);
  g_ptr_array_unref (self->link_rows);
  g_object_unref (self->book);
  g_free (self);
}

void
kassa_connect_finish (KassaStep *step, gpointer session)
{
  KassaFeedSession *self = session;

  kassa_step_close (step);
  kassa_book_refresh (self->book);
  if (self->result.added_count > 0)
    gtk_widget_activate_action (GTK_WIDGET (self->window), "win.show-page", "s", "review");
  kassa_feed_result_announce (&self->result, self->window);
}

static gboolean
import_linked_accounts (gpointer session, GCancellable *cancellable, GError **error)
{
  KassaFeedSession *self = session;
  gboolean needs_fetch = FALSE;

  for (guint i = 0; i < self->feed->accounts->len; i++)
    {
      const KassaFeedAccount *account = self->feed->accounts->pdata[i];

      needs_fetch |= kassa_feed_account_is_linked (account) && !account->statement && !account->first_date;
    }
  kassa_feed_result_clear (&self->result);
  return kassa_feed_save_links (self->feed, self->book, &self->result, error)
         && (!needs_fetch
             || kassa_feeds_fetch (self->book, g_get_real_time () / G_USEC_PER_SEC, FALSE, &self->result,
                                   cancellable, error));
}

static LinkChoice
get_link_choice (AdwComboRow *row)
{
  return g_array_index ((GArray *) g_object_get_data (G_OBJECT (row), CHOICES_KEY), LinkChoice,
                        adw_combo_row_get_selected (row));
}

static void
apply_links (KassaStep *step, gpointer session)
{
  KassaFeedSession *self = session;

  for (guint i = 0; i < self->link_rows->len; i++)
    {
      LinkChoice choice = get_link_choice (self->link_rows->pdata[i]);
      KassaFeedAccount *account = self->feed->accounts->pdata[i];

      for (guint j = 0; choice.account.text[0] && j < i; j++)
        if (g_str_equal (get_link_choice (self->link_rows->pdata[j]).account.text, choice.account.text)
            && account->is_listed == ((KassaFeedAccount *) self->feed->accounts->pdata[j])->is_listed)
          {
            kassa_step_refuse (step, self->link_rows->pdata[i],
                               _ ("Two of the bank’s accounts cannot go to the same account"));
            return;
          }
      kassa_feed_account_link (account, choice.mode, choice.account.text);
      account->is_private = choice.is_private;
    }
  kassa_step_run (step, _ ("Importing…"), import_linked_accounts, kassa_connect_finish);
}

static void
add_choice (GArray *choices, GtkStringList *labels, LinkChoice choice, const char *label)
{
  g_array_append_val (choices, choice);
  gtk_string_list_append (labels, label);
}

/* For an undecided account, `account->account` has the suggestion. */
static GtkWidget *
create_link_row (KassaFeedSession *self, const KassaFeedAccount *account, GPtrArray *candidates)
{
  GArray *choices = g_array_new (FALSE, FALSE, sizeof (LinkChoice));
  g_autoptr (GtkStringList) labels = gtk_string_list_new (NULL);
  gboolean has_scopes =
      self->is_private || kassa_book_is_shared (self->book) || kassa_book_has_private_accounts (self->book);
  guint selected = account->mode == KASSA_LINK_IGNORED || account->mode == KASSA_LINK_EXISTING
                       ? 0
                       : 1 + (has_scopes && account->is_private);

  add_choice (choices, labels, (LinkChoice){ KASSA_LINK_IGNORED }, _ ("Do Not Import"));
  add_choice (choices, labels, (LinkChoice){ KASSA_LINK_NEW },
              has_scopes ? _ ("New Household Account") : _ ("New Account"));
  if (has_scopes)
    add_choice (choices, labels, (LinkChoice){ KASSA_LINK_NEW, TRUE }, _ ("New Private Account"));
  for (guint i = 0; i < candidates->len; i++)
    {
      const KassaAccount *candidate = candidates->pdata[i];

      if (candidate->orphaned || candidate->currency != account->currency)
        continue;
      if (g_str_equal (candidate->id.text, account->account.text))
        selected = choices->len;
      add_choice (choices, labels,
                  (LinkChoice){ KASSA_LINK_EXISTING, candidate->scope == KASSA_SCOPE_PRIVATE, candidate->id },
                  candidate->name);
    }

  GtkWidget *row = g_object_new (ADW_TYPE_COMBO_ROW, "use-markup", FALSE, NULL);
  g_autofree char *title =
      g_strjoin (" · ", account->name, *account->institution ? account->institution : NULL, NULL);
  g_object_set (row, "title", title, "use-subtitle", TRUE, "model", labels, NULL);
  adw_combo_row_set_selected (ADW_COMBO_ROW (row), selected);
  g_object_set_data_full (G_OBJECT (row), CHOICES_KEY, choices, (GDestroyNotify) g_array_unref);
  return row;
}

static void
show_link_step (KassaStep *previous, gpointer session)
{
  KassaFeedSession *self = session;

  if (self->feed->accounts->len == 0)
    {
      kassa_step_refuse (previous, NULL,
                         self->feed->problem
                             ? self->feed->problem
                             : _ ("The service lists no account. Add your bank there, and try again"));
      return;
    }

  KassaStep *step = kassa_step_new (
      _ ("Link Accounts"),
      _ ("Choose where each account’s bookings go. Those that the book has already are not added again."),
      _ ("_Import"), apply_links);
  GtkListBox *list = kassa_step_add_list (step);
  g_autoptr (GPtrArray) candidates = kassa_book_load_accounts (self->book);
  g_ptr_array_set_size (self->link_rows, 0);
  for (guint i = 0; i < self->feed->accounts->len; i++)
    {
      KassaFeedAccount *account = self->feed->accounts->pdata[i];

      g_ptr_array_add (self->link_rows, create_link_row (self, account, candidates));
      gtk_list_box_append (list, self->link_rows->pdata[i]);
    }
  kassa_step_push (previous, step);
}

static gboolean
suggest_links (gpointer session, GCancellable *cancellable, GError **error)
{
  KassaFeedSession *self = session;

  if ((self->spent_input || !self->feed->fetched_at)
      && !kassa_feed_preview (self->feed, self->book, cancellable, error))
    return FALSE;
  for (guint i = 0; i < self->feed->accounts->len; i++)
    {
      KassaFeedAccount *account = self->feed->accounts->pdata[i];

      if (account->mode != KASSA_LINK_UNDECIDED)
        continue;
      account->is_private |= self->is_private;
      account->account = kassa_feed_find_suggestion (self->feed, account, self->book);
    }
  return TRUE;
}

void
kassa_connect_link_accounts (KassaStep *step, gpointer session)
{
  kassa_step_run (step, _ ("Loading accounts…"), suggest_links, show_link_step);
}

/* After a failed download, the same input tries only the download again. */
static gboolean
connect_feed (gpointer session, GCancellable *cancellable, GError **error)
{
  KassaFeedSession *self = session;

  if (g_strcmp0 (self->input, self->spent_input) != 0)
    {
      if (!kassa_feeds_check_keyring (error))
        return FALSE;

      g_autofree char *credentials =
          self->feed->provider == &kassa_simplefin_provider
              ? kassa_simplefin_claim_token (self->input, cancellable, error)
              : kassa_authorization_finish (&self->authorization, self->input, cancellable, error);
      if (!credentials || !kassa_feed_connect (self->feed, self->book, credentials, error))
        return FALSE;
      g_set_str (&self->spent_input, self->input);
    }
  return suggest_links (self, cancellable, error);
}

static void
submit_input (KassaStep *step, KassaFeedSession *self, GtkEditable *entry)
{
  g_set_str (&self->input, gtk_editable_get_text (entry));
  kassa_step_run (step, _ ("Connecting…"), connect_feed, show_link_step);
}

static void
submit_token (KassaStep *step, gpointer session)
{
  submit_input (step, session, ((KassaFeedSession *) session)->token_entry);
}

static void
submit_address (KassaStep *step, gpointer session)
{
  submit_input (step, session, ((KassaFeedSession *) session)->address_entry);
}

static void
add_web_link (KassaStep *step, const char *label, const char *url)
{
  gtk_widget_set_halign (kassa_step_add (step, gtk_link_button_new_with_label (url, label)),
                         GTK_ALIGN_CENTER);
}

static void
show_token_step (KassaStep *previous, KassaFeedSession *self)
{
  KassaStep *step = kassa_step_new (
      kassa_simplefin_provider.label,
      _ ("Connect your bank at the SimpleFIN Bridge, a paid service, and create a setup token there. Kassa gets read-only access, and keeps it in your keyring."),
      _ ("C_onnect"), submit_token);

  add_web_link (step, _ ("Get a Setup Token"), SIMPLEFIN_URL);
  self->token_entry =
      kassa_step_add_entry (kassa_step_add_list (step), ADW_TYPE_PASSWORD_ENTRY_ROW, _ ("Setup Token"), NULL);
  kassa_step_push (previous, step);
}

static void
show_consent_step (KassaStep *previous, gpointer session)
{
  KassaFeedSession *self = session;
  KassaStep *step = kassa_step_new (
      _ ("Give Consent"),
      _ ("Sign in at your bank and allow the access. The browser then goes to a page that may not load. Copy that page’s address and paste it here."),
      _ ("C_onnect"), submit_address);

  add_web_link (step, _ ("Open the Bank’s Page"), self->authorization.consent_url);
  self->address_entry = kassa_step_add_entry (kassa_step_add_list (step), ADW_TYPE_ENTRY_ROW,
                                              _ ("Address From the Browser"), NULL);
  kassa_step_push (previous, step);
}

static gboolean
start_authorization (gpointer session, GCancellable *cancellable, GError **error)
{
  KassaFeedSession *self = session;

  return kassa_authorization_start (&self->authorization, self->input, cancellable, error);
}

static void
submit_bank (KassaStep *step, gpointer session)
{
  KassaFeedSession *self = session;
  GtkStringObject *bank = adw_combo_row_get_selected_item (self->bank_row);

  g_set_str (&self->input, bank ? gtk_string_object_get_string (bank) : "");
  kassa_step_run (step, _ ("Connecting…"), start_authorization, show_consent_step);
}

static void
show_bank_step (KassaStep *previous, gpointer session)
{
  KassaFeedSession *self = session;
  KassaStep *step = kassa_step_new (_ ("Choose Your Bank"), NULL, _ ("_Continue"), submit_bank);
  g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);
  g_autoptr (GtkExpression) expression = gtk_property_expression_new (GTK_TYPE_STRING_OBJECT, NULL, "string");
  g_autofree char *previous_name = kassa_feed_dup_title (self->feed);
  guint selected = 0;

  for (guint i = 0; i < kassa_json_array_length (self->authorization.banks); i++)
    {
      const char *name =
          kassa_json_get_string (kassa_json_array_get_object (self->authorization.banks, i), "name");

      gtk_string_list_append (names, name);
      selected = g_str_equal (name, previous_name) ? i : selected;
    }
  self->bank_row = g_object_new (ADW_TYPE_COMBO_ROW, "use-markup", FALSE, "title", _ ("Bank"), "expression",
                                 expression, "model", names, "enable-search", TRUE, "search-match-mode",
                                 GTK_STRING_FILTER_MATCH_MODE_SUBSTRING, "use-subtitle", TRUE, NULL);
  adw_combo_row_set_selected (self->bank_row, selected);
  gtk_list_box_append (kassa_step_add_list (step), GTK_WIDGET (self->bank_row));
  kassa_step_push (previous, step);
}

static gboolean
list_banks (gpointer session, GCancellable *cancellable, GError **error)
{
  KassaFeedSession *self = session;

  return kassa_authorization_list_banks (&self->authorization, self->input, cancellable, error);
}

static void
submit_application (KassaStep *step, gpointer session)
{
  KassaFeedSession *self = session;

  g_set_str (&self->authorization.application_id, gtk_editable_get_text (self->application_entry));
  g_set_str (&self->input, gtk_editable_get_text (self->country_entry));
  g_strstrip (self->input);
  if (!self->authorization.private_key)
    kassa_step_refuse (step, NULL, _ ("Choose the application’s key file"));
  else if (!*g_strstrip (self->authorization.application_id))
    kassa_step_refuse (step, self->application_entry, _ ("Enter the application’s ID"));
  else
    kassa_step_run (step, _ ("Connecting…"), list_banks, show_bank_step);
}

static void
on_key_chosen (GObject *dialog, GAsyncResult *result, gpointer data)
{
  g_autoptr (KassaStep) step = data;
  g_autoptr (GFile) file = gtk_file_dialog_open_finish (GTK_FILE_DIALOG (dialog), result, NULL);
  g_autoptr (GError) error = NULL;
  KassaFeedSession *self = g_object_get_data (dialog, "session");

  if (!file || !gtk_widget_get_root (GTK_WIDGET (step)))
    return;
  if (!kassa_authorization_load_key (&self->authorization, file, &error))
    {
      kassa_step_refuse (step, NULL, error->message);
      return;
    }

  g_autofree char *name =
      g_filename_display_basename (g_file_peek_path (file) ? g_file_peek_path (file) : "");
  KassaId id = kassa_id_from_string (g_strdelimit (name, ".", '\0'));
  adw_action_row_set_subtitle (self->key_row, name);
  /* The control panel names the file after the application. */
  if (id.text[0])
    gtk_editable_set_text (self->application_entry, id.text);
}

static void
choose_key (KassaStep *step, gpointer session)
{
  g_autoptr (GtkFileDialog) dialog = g_object_new (GTK_TYPE_FILE_DIALOG, "title", _ ("Key File"), NULL);

  g_object_set_data (G_OBJECT (dialog), "session", session);
  gtk_file_dialog_open (dialog, GTK_WINDOW (((KassaFeedSession *) session)->window), NULL, on_key_chosen,
                        g_object_ref (step));
}

static void
show_application_step (KassaStep *previous, gpointer session)
{
  KassaFeedSession *self = session;
  KassaStep *step = kassa_step_new (
      kassa_enable_banking_provider.label,
      _ ("Register a production application at Enable Banking with the redirect URL https://localhost, link your accounts there, and save its key file. Kassa keeps the key in your keyring."),
      _ ("_Continue"), submit_application);
  const char *territory = strchr (g_get_language_names ()[0], '_');
  g_autofree char *country = territory ? g_strndup (territory + 1, 2) : NULL;

  add_web_link (step, _ ("Open the Control Panel"), ENABLE_BANKING_URL);

  GtkListBox *list = kassa_step_add_list (step);
  self->key_row = kassa_step_add_row (
      list, NULL, _ ("Key File"), self->authorization.private_key ? _ ("In the keyring") : NULL, choose_key);
  self->application_entry = kassa_step_add_entry (list, ADW_TYPE_ENTRY_ROW, _ ("Application ID"),
                                                  self->authorization.application_id);
  self->country_entry =
      kassa_step_add_entry (list, ADW_TYPE_ENTRY_ROW, _ ("Country Code, Such as DE"), country);
  kassa_step_push (previous, step);
}

static void
start_feed (KassaFeedSession *self, const KassaFeedProvider *provider)
{
  kassa_feed_session_set_feed (self, kassa_feed_new (provider));
  self->feed->links_privately = self->is_private;
}

void
kassa_connect_simplefin (KassaStep *step, gpointer session)
{
  start_feed (session, &kassa_simplefin_provider);
  show_token_step (step, session);
}

void
kassa_connect_enable_banking (KassaStep *step, gpointer session)
{
  start_feed (session, &kassa_enable_banking_provider);
  show_application_step (step, session);
}

static gboolean
load_application (gpointer session, GCancellable *cancellable, GError **error)
{
  KassaFeedSession *self = session;
  g_autofree char *credentials = kassa_keyring_lookup_feed (self->feed->id.text, cancellable);

  kassa_authorization_load_application (&self->authorization, credentials);
  return TRUE;
}

void
kassa_connect_renew_feed (KassaStep *step, gpointer session)
{
  if (((KassaFeedSession *) session)->feed->provider == &kassa_simplefin_provider)
    show_token_step (step, session);
  else
    kassa_step_run (step, _ ("Connecting…"), load_application, show_application_step);
}
