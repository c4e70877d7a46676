/* The commands for bank feeds and the ECB's rates. */

#include "cli/kassa-cli.h"
#include "cli/kassa-password.h"
#include "feeds/kassa-ecb.h"
#include "feeds/kassa-enable-banking.h"
#include "feeds/kassa-feed-fetch.h"
#include "feeds/kassa-feed-providers.h"
#include "feeds/kassa-simplefin.h"
#include "model/kassa-error.h"
#include "store/book/kassa-book-private.h"
#include "store/kassa-queries.h"
#include "sync/kassa-keyring.h"

#include <glib/gi18n.h>
#include <stdio.h>

typedef struct
{
  const char *application_id, *key_path, *country, *bank;
} ApplicationOptions;

static char *
claim_setup_token (GError **error)
{
  g_autofree char *token = kassa_password_require_feed_token (error);

  return token && kassa_feeds_check_keyring (error) ? kassa_simplefin_claim_token (token, NULL, error) : NULL;
}

static char *
authorize_application (const KassaFeed *feed, const ApplicationOptions *options, GError **error)
{
  g_auto (KassaAuthorization) authorization = { NULL };
  g_autofree char *previous = kassa_keyring_lookup_feed (feed->id.text, NULL);
  g_autoptr (GFile) key_file = options->key_path ? g_file_new_for_path (options->key_path) : NULL;
  char final_url[8192];

  kassa_authorization_load_application (&authorization, previous);
  if (options->application_id)
    g_set_str (&authorization.application_id, options->application_id);
  if ((key_file && !kassa_authorization_load_key (&authorization, key_file, error))
      || !kassa_cli_require (authorization.application_id, "--application", error)
      || !kassa_cli_require (authorization.private_key, "--key", error)
      || !kassa_cli_require (options->country, "--country", error)
      || !kassa_cli_require (options->bank, "--bank", error) || !kassa_feeds_check_keyring (error)
      || !kassa_authorization_list_banks (&authorization, options->country, NULL, error)
      || !kassa_authorization_start (&authorization, options->bank, NULL, error))
    return NULL;
  g_printerr ("%s\n%s\n",
              _ ("Give your consent at this address, then paste the address at which the browser ends:"),
              authorization.consent_url);
  return kassa_authorization_finish (
      &authorization, fgets (final_url, sizeof final_url, stdin) ? final_url : "", NULL, error);
}

/* For both "feeds add" and "feeds reconnect". */
static gboolean
run_connect (KassaCli *cli, GError **error)
{
  const char *operand = NULL, *private_text = NULL;
  ApplicationOptions application = { NULL };
  const GOptionEntry options[] = {
    KASSA_OPTION ("private", &private_text, "yes|no", N_ ("Link only to private accounts")),
    KASSA_OPTION ("application", &application.application_id, "ID",
                  N_ ("Your application at Enable Banking")),
    KASSA_OPTION ("key", &application.key_path, N_ ("FILE"), N_ ("That application’s private key")),
    KASSA_OPTION ("country", &application.country, "DE|FI|…", N_ ("The bank’s country")),
    KASSA_OPTION ("bank", &application.bank, N_ ("NAME"), N_ ("The bank’s name at Enable Banking")),
    { NULL },
  };
  gboolean is_new = g_str_equal (cli->command->name, "feeds add"), is_private = FALSE;

  if (!kassa_cli_start (cli, options, error, &operand, NULL)
      || !kassa_cli_parse_switch (private_text, &is_private, error))
    return FALSE;

  const KassaFeedProvider *provider = kassa_feed_provider_find (operand);
  if (is_new && !provider)
    return kassa_fail (error, KASSA_ERROR_INVALID,
                       _ ("“%s” is not a provider; use simplefin or enable-banking"), operand);

  g_autoptr (KassaFeed) feed =
      is_new ? kassa_feed_new (provider) : kassa_feeds_find (cli->book, operand, error);
  g_autofree char *credentials = !feed ? NULL
                                 : feed->provider == &kassa_simplefin_provider
                                     ? claim_setup_token (error)
                                     : authorize_application (feed, &application, error);
  if (!credentials)
    return FALSE;
  if (is_new)
    {
      feed->links_automatically = TRUE;
      feed->links_privately = is_private;
    }
  return kassa_feed_connect (feed, cli->book, credentials, error) && kassa_cli_print_id (cli, feed->id.text);
}

static gboolean
run_fetch (KassaCli *cli, GError **error)
{
  g_auto (KassaFeedResult) result = { 0 };

  if (!kassa_cli_start (cli, NULL, error, NULL)
      || !kassa_feeds_fetch (cli->book, g_get_real_time () / G_USEC_PER_SEC, FALSE, &result, NULL, error))
    return FALSE;

  gboolean has_failed = result.fetched_feed_count == 0 && result.added_count == 0;
  g_autoptr (JsonArray) warnings = json_array_new ();
  for (guint i = 0; result.warnings && i < result.warnings->len; i++)
    {
      json_array_add_string_element (warnings, result.warnings->pdata[i]);
      if (has_failed || !cli->json)
        kassa_cli_warn (result.warnings->pdata[i]);
    }
  if (has_failed && result.failed_feed_count > 0)
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("No feed could be fetched"));

  JsonObject *object = json_object_new ();
  g_autofree char *text = g_strdup_printf (ngettext ("%u new booking", "%u new bookings", result.added_count),
                                           result.added_count);
  json_object_set_int_member (object, "added", result.added_count);
  json_object_set_int_member (object, "duplicates", result.duplicate_count);
  json_object_set_array_member (object, "warnings", g_steal_pointer (&warnings));
  return kassa_cli_print (cli, object, text);
}

static void
add_feed_row (KassaCli *cli, JsonArray *rows, const KassaFeed *feed, const KassaFeedAccount *account)
{
  g_autofree char *linked = account && account->account.text[0]
                                ? kassa_book_dup_record_name (cli->book, account->account.text)
                                : NULL;
  JsonObject *row =
      kassa_cli_add_row (rows, "id", feed->id.text, "provider", feed->provider->name, "bank_account",
                         account ? account->name : NULL, "account", linked, "problem",
                         account && account->problem ? account->problem : feed->problem, NULL);

  kassa_json_set_date (row, "fetched", kassa_feed_time_to_date (feed->fetched_at));
  kassa_json_set_date (row, "consent_ends", kassa_feed_time_to_date (feed->consent_ends_at));
}

static gboolean
run_list (KassaCli *cli, GError **error)
{
  if (!kassa_cli_start (cli, NULL, error, NULL))
    return FALSE;

  g_autoptr (GPtrArray) feeds = kassa_feeds_load (cli->book);
  JsonArray *rows = json_array_new ();
  for (guint i = 0; i < feeds->len; i++)
    {
      const KassaFeed *feed = feeds->pdata[i];

      for (guint j = 0; j < MAX (feed->accounts->len, 1); j++)
        add_feed_row (cli, rows, feed, j < feed->accounts->len ? feed->accounts->pdata[j] : NULL);
    }
  return kassa_cli_print_table (
      cli, rows,
      (const char *[]){ "id", "bank_account", "account", "fetched", "consent_ends", "problem", NULL }, error);
}

static gboolean
run_link (KassaCli *cli, GError **error)
{
  const char *id = NULL, *bank_account = NULL, *name = NULL;
  g_auto (KassaFeedResult) result = { 0 };
  KassaFeedAccount *found = NULL;

  if (!kassa_cli_start (cli, NULL, error, &id, &bank_account, &name, NULL))
    return FALSE;

  g_autoptr (KassaFeed) feed = kassa_feeds_find (cli->book, id, error);
  if (!feed)
    return FALSE;
  for (guint i = 0; i < feed->accounts->len; i++)
    if (kassa_text_equal (((KassaFeedAccount *) feed->accounts->pdata[i])->name, bank_account))
      {
        if (found)
          return kassa_fail (error, KASSA_ERROR_AMBIGUOUS,
                             _ ("The feed has several accounts named “%s”; link them in the window"),
                             bank_account);
        found = feed->accounts->pdata[i];
      }
  if (!found)
    return kassa_fail (error, KASSA_ERROR_NOT_FOUND, _ ("The feed has no account named “%s”"), bank_account);

  g_autoptr (KassaAccount) account =
      *name ? kassa_account_find (kassa_book_get_db (cli->book), name, error) : NULL;
  if (*name && !account)
    return FALSE;
  kassa_feed_account_link (found, account ? KASSA_LINK_EXISTING : KASSA_LINK_IGNORED,
                           account ? account->id.text : NULL);
  return kassa_feed_save_links (feed, cli->book, &result, error) && kassa_cli_print_id (cli, id);
}

static gboolean
run_remove (KassaCli *cli, GError **error)
{
  const char *id = NULL;
  g_autoptr (KassaFeed) feed =
      kassa_cli_start (cli, NULL, error, &id, NULL) ? kassa_feeds_find (cli->book, id, error) : NULL;

  return feed && kassa_feed_disconnect (feed, cli->book, NULL, error) && kassa_cli_print_id (cli, id);
}

static gboolean
print_rate_count (KassaCli *cli, guint count)
{
  JsonObject *result = json_object_new ();
  g_autofree char *text = g_strdup_printf (ngettext ("%u exchange rate", "%u exchange rates", count), count);

  json_object_set_int_member (result, "count", count);
  return kassa_cli_print (cli, result, text);
}

static gboolean
run_rates_fetch (KassaCli *cli, GError **error)
{
  guint count;

  return kassa_cli_start (cli, NULL, error, NULL) && kassa_ecb_fetch (cli->book, &count, NULL, error)
         && print_rate_count (cli, count);
}

static gboolean
run_rates_import (KassaCli *cli, GError **error)
{
  const char *path = NULL;
  guint count;
  g_autoptr (GFile) file =
      kassa_cli_start (cli, NULL, error, &path, NULL) ? g_file_new_for_path (path) : NULL;

  return file && kassa_ecb_import_file (cli->book, file, &count, error) && print_rate_count (cli, count);
}

const KassaCommand kassa_feed_commands[] = {
  { "feeds", "", N_ ("List this computer’s bank feeds and their accounts"), run_list },
  { "feeds add", "PROVIDER", N_ ("Connect through simplefin or enable-banking, and link all accounts"),
    run_connect },
  { "feeds fetch", "", N_ ("Import the new bookings of all feeds"), run_fetch },
  { "feeds link", "ID BANK_ACCOUNT ACCOUNT", N_ ("Link a feed’s account to one of the book; “” for none"),
    run_link },
  { "feeds reconnect", "ID", N_ ("Give a feed a new token or consent"), run_connect },
  { "feeds remove", "ID", N_ ("Disconnect a feed; its bookings stay"), run_remove },
  { "rates fetch", "", N_ ("Download the ECB’s exchange rates"), run_rates_fetch },
  { "rates import", "FILE", N_ ("Read exchange rates from one of the ECB’s files"), run_rates_import },
  { NULL },
};
