#include "feeds/kassa-simplefin.h"

#include "feeds/kassa-feed-http.h"
#include "formats/banks/kassa-bank-entry.h"
#include "model/kassa-error.h"
#include "store/matching/kassa-bank-id.h"

#include <glib/gi18n.h>

/* The Bridge warns of ranges from 45 days. Each request starts WINDOW_MARGIN_DAYS before its window, for
 * servers that filter by the day of purchase. */
#define WINDOW_DAYS 39
#define WINDOW_MARGIN_DAYS 5
#define MAX_WINDOW_COUNT 10

/* A window's lines are those posted from `first` to `last`. A day is in one window, whatever its lines' IDs.
 */
typedef struct
{
  KassaDate first, last;
  JsonObject *response;
} Window;

char *
kassa_simplefin_claim_token (const char *setup_token, GCancellable *cancellable, GError **error)
{
  gsize size;
  guint status;
  /* The padding is often lost in copying. */
  g_autofree char *padded = g_strconcat (setup_token, "==", NULL);
  g_autofree guchar *decoded = g_base64_decode (padded, &size);
  g_autofree char *url = g_strstrip (g_strndup ((char *) decoded, size));

  if (!g_str_has_prefix (url, "http") || !g_utf8_validate (url, -1, NULL))
    {
      g_set_error_literal (error, KASSA_ERROR, KASSA_ERROR_INVALID,
                           _ ("This is not a SimpleFIN setup token"));
      return NULL;
    }

  g_autoptr (GBytes) body =
      kassa_feed_http_send (&(KassaFeedRequest){ "POST", url }, &status, cancellable, error);
  if (!body)
    return NULL;

  const char *data = g_bytes_get_data (body, &size);
  g_autofree char *access_url = g_strstrip (g_strndup (data ? data : "", size));
  if (status == 403)
    g_set_error_literal (
        error, KASSA_FEED_ERROR, KASSA_FEED_ERROR_CONSENT,
        _ ("The token is unknown or has been used. If you have not used it, someone else may have: disable it at SimpleFIN"));
  else if (status != 200 || !g_str_has_prefix (access_url, "http") || !g_utf8_validate (access_url, -1, NULL))
    kassa_feed_http_fail (kassa_simplefin_provider.label, status, error);
  else if (kassa_feed_http_check_url (access_url, error))
    return g_steal_pointer (&access_url);
  return NULL;
}

static gboolean
request_window (KassaFeed *feed, const char *access_url, Window *window, GCancellable *cancellable,
                GError **error)
{
  guint status = 0;
  g_autofree char *url =
      g_strdup_printf ("%s%saccounts?version=2&start-date=%" G_GINT64_FORMAT "&end-date=%" G_GINT64_FORMAT,
                       access_url, g_str_has_suffix (access_url, "/") ? "" : "/",
                       kassa_feed_date_to_time (kassa_date_add_days (window->first, -WINDOW_MARGIN_DAYS)),
                       kassa_feed_date_to_time (kassa_date_add_days (window->last, 1)));

  if (!kassa_feed_count_request (feed, error))
    return FALSE;

  g_autoptr (GBytes) body =
      kassa_feed_http_send (&(KassaFeedRequest){ .url = url }, &status, cancellable, error);
  /* A request that got no connection does not count against the limit. */
  if (status == 0 && !g_cancellable_is_cancelled (cancellable))
    g_array_set_size (feed->request_times, feed->request_times->len - 1);
  if (!body)
    return FALSE;
  if (status == 402)
    return kassa_feed_fail (error, KASSA_FEED_ERROR_UNAVAILABLE, _ ("The SimpleFIN subscription is unpaid"));
  if (status == 401 || status == 403)
    return kassa_feed_fail (error, KASSA_FEED_ERROR_CONSENT,
                            _ ("SimpleFIN has revoked the access; reconnect with a new setup token"));
  window->response = status == 200 ? kassa_feed_http_parse_json (body) : NULL;
  return kassa_json_get_array (window->response, "accounts")
         || kassa_feed_http_fail (feed->provider->label, status, error);
}

static const char *
get_institution (JsonObject *response, JsonObject *remote)
{
  JsonArray *connections = kassa_json_get_array (response, "connections");
  JsonObject *organization = kassa_json_get_object (remote, "org");
  const char *name = kassa_json_get_string (organization, "name");

  for (guint i = 0; i < kassa_json_array_length (connections); i++)
    {
      JsonObject *connection = kassa_json_array_get_object (connections, i);

      if (g_strcmp0 (kassa_json_get_string (connection, "conn_id"), kassa_json_get_string (remote, "conn_id"))
          == 0)
        return kassa_json_get_string (connection, "name");
    }
  return name ? name : kassa_json_get_string (organization, "domain");
}

/* An account's ID is unique only within its connection. */
static char *
build_key (JsonObject *response, JsonObject *remote)
{
  const char *connection = kassa_json_get_string (remote, "conn_id"),
             *id = kassa_json_get_string (remote, "id");

  return g_strjoin ("/", id ? id : "", connection ? connection : get_institution (response, remote), NULL);
}

/* Accounts in a custom currency, such as air miles, are left out. */
static void
update_accounts (KassaFeed *feed, JsonObject *response)
{
  JsonArray *remotes = kassa_json_get_array (response, "accounts");
  g_autoptr (GPtrArray) listed = g_ptr_array_new_with_free_func ((GDestroyNotify) kassa_feed_account_free);

  for (guint i = 0; i < kassa_json_array_length (remotes); i++)
    {
      JsonObject *remote = kassa_json_array_get_object (remotes, i);
      const char *code = kassa_json_get_string (remote, "currency");
      const KassaCurrency *currency = code ? kassa_currency_lookup (code, NULL) : NULL;
      g_autofree char *key = build_key (response, remote);

      if (currency)
        g_ptr_array_add (listed, kassa_feed_account_new (key, kassa_json_get_string (remote, "name"),
                                                         get_institution (response, remote), currency));
    }
  kassa_feed_update_accounts (feed, listed);
}

static JsonObject *
find_remote_account (JsonObject *response, const KassaFeedAccount *account)
{
  JsonArray *remotes = kassa_json_get_array (response, "accounts");

  for (guint i = 0; i < kassa_json_array_length (remotes); i++)
    {
      g_autofree char *key = build_key (response, kassa_json_array_get_object (remotes, i));

      if (g_str_equal (key, account->key))
        return kassa_json_array_get_object (remotes, i);
    }
  return NULL;
}

/* The text of an element of "errlist", or of version 1's "errors". */
static char *
dup_error_text (JsonNode *node)
{
  const char *text = JSON_NODE_HOLDS_OBJECT (node)
                         ? kassa_json_get_string (json_node_get_object (node), "msg")
                     : kassa_json_holds (node, G_TYPE_STRING) ? json_node_get_string (node)
                                                              : NULL;

  return kassa_text_collapse_spaces (text ? text : _ ("The bank reported an error"));
}

static gboolean
is_error_of_account (JsonNode *node, JsonObject *remote, const KassaFeedAccount *account)
{
  if (!JSON_NODE_HOLDS_OBJECT (node))
    {
      g_autofree char *text = dup_error_text (node);

      return *account->institution && strstr (text, account->institution);
    }

  const char *id = kassa_json_get_string (json_node_get_object (node), "account_id");
  const char *connection = kassa_json_get_string (json_node_get_object (node), "conn_id");
  return (id || connection) && (!id || g_strcmp0 (id, kassa_json_get_string (remote, "id")) == 0)
         && (!connection || g_strcmp0 (connection, kassa_json_get_string (remote, "conn_id")) == 0);
}

/* Gives each error to the accounts that it names, or else to the feed. */
static void
read_errors (KassaFeed *feed, JsonObject *response)
{
  JsonArray *errors = kassa_json_get_array (response, "errlist");

  if (!errors)
    errors = kassa_json_get_array (response, "errors");
  for (guint i = 0; i < kassa_json_array_length (errors); i++)
    {
      JsonNode *node = json_array_get_element (errors, i);
      g_autofree char *text = dup_error_text (node);
      gboolean is_assigned = FALSE;

      for (guint j = 0; j < feed->accounts->len; j++)
        {
          KassaFeedAccount *account = feed->accounts->pdata[j];

          if (is_error_of_account (node, find_remote_account (response, account), account))
            is_assigned = (g_set_str (&account->problem, text), TRUE);
        }
      if (!is_assigned)
        g_set_str (&feed->problem, text);
    }
}

static void
read_transaction (KassaFeedAccount *account, const Window *window, JsonObject *transaction)
{
  KassaStatement *statement = account->statement;
  GArray *lines = kassa_feed_account_get_source (account)->lines;
  KassaStatementLine line = { lines->len + 1,
                              kassa_feed_time_to_date (kassa_json_get_int (transaction, "posted")),
                              .cleared = TRUE };
  KassaDate purchase_date = kassa_feed_time_to_date (kassa_json_get_int (transaction, "transacted_at"));
  const char *id = kassa_json_get_string (transaction, "id"),
             *payee = kassa_json_get_string (transaction, "payee"),
             *memo = kassa_json_get_string (transaction, "memo");

  if (kassa_json_get_boolean (transaction, "pending")
      || line.date < MAX (window->first, account->downloaded_from) || line.date > window->last)
    return;
  if (!kassa_feed_read_amount (transaction, "amount", &line.amount))
    {
      g_set_str (&account->problem, _ ("The bank sent a booking without a valid date or amount"));
      return;
    }

  g_auto (KassaNarrative) narrative = { .purpose =
                                            g_strdup (kassa_json_get_string (transaction, "description")) };
  g_autofree char *bank_id = id && *id ? g_strconcat (KASSA_FEED_ID_PREFIX, id, NULL) : NULL;
  kassa_narrative_describe (&narrative, statement, &line);
  /* The Bridge's "payee" and "memo" stay out of the text, from which the line's ID derives. */
  if (payee && *payee)
    line.payee = kassa_statement_store_trimmed (statement, payee, KASSA_MAX_NAME_LENGTH);
  if (memo && g_strcmp0 (memo, narrative.purpose) != 0)
    line.note = kassa_statement_store_trimmed (statement, memo, KASSA_MAX_TEXT_LENGTH);
  line.bank_id = kassa_statement_keep_bank_id (statement, bank_id);
  line.purchase_date = purchase_date < line.date ? purchase_date : 0;
  g_array_append_val (lines, line);
}

static void
read_window (KassaFeed *feed, const Window *window, gboolean is_newest)
{
  for (guint i = 0; i < feed->accounts->len; i++)
    {
      KassaFeedAccount *account = feed->accounts->pdata[i];
      KassaDate start = kassa_feed_account_get_start (account, feed);

      if (!start || start > window->last)
        continue;

      JsonObject *remote = find_remote_account (window->response, account);
      JsonArray *transactions = kassa_json_get_array (remote, "transactions");
      g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

      if (is_newest)
        {
          kassa_feed_account_begin_statement (account, start);

          KassaStatementBalance *closing = &kassa_feed_account_get_source (account)->closing;
          closing->date =
              MIN (kassa_feed_time_to_date (kassa_json_get_int (remote, "balance-date")), window->last);
          closing->known = closing->date && kassa_feed_read_amount (remote, "balance", &closing->amount);
          /* A connection that has stopped refreshing keeps its old balance date. */
          account->downloaded_until = closing->date ? closing->date : window->last;
        }
      if (!remote)
        g_set_str (&account->problem, _ ("The bank no longer lists this account"));
      for (guint j = 0; j < kassa_json_array_length (transactions); j++)
        {
          JsonObject *transaction = kassa_json_array_get_object (transactions, j);

          /* The same object with the same ID is a repetition. */
          if (transaction
              && (!kassa_json_get_string (transaction, "id")
                  || g_hash_table_add (seen, kassa_json_print (transaction))))
            read_transaction (account, window, transaction);
        }
    }
}

/* The first account that needs days up to `last`, from `index` on. */
static KassaFeedAccount *
find_incomplete_account (KassaFeed *feed, KassaDate last, guint *index)
{
  while (*index < feed->accounts->len)
    {
      KassaFeedAccount *account = feed->accounts->pdata[(*index)++];

      if (account->statement && account->downloaded_from <= last)
        return account;
    }
  return NULL;
}

static gboolean
download (KassaFeed *feed, const char *access_url, GCancellable *cancellable, GError **error)
{
  /* East of Greenwich, a bank's today can be tomorrow in UTC. */
  KassaDate last = kassa_date_add_days (kassa_feed_time_to_date (feed->now), 1);
  KassaFeedAccount *account;
  guint index = 0;

  for (int count = 0; count < MAX_WINDOW_COUNT; count++)
    {
      Window window = { kassa_date_add_days (last, 1 - WINDOW_DAYS), last };
      gboolean succeeded = request_window (feed, access_url, &window, cancellable, error);
      g_autoptr (JsonObject) response = window.response;

      if (!succeeded)
        return FALSE;
      if (count == 0)
        update_accounts (feed, response);
      read_errors (feed, response);
      read_window (feed, &window, count == 0);
      last = kassa_date_add_days (window.first, -1);

      /* An account that fails would use up the daily limit as its gap grows. */
      index = 0;
      while ((account = find_incomplete_account (feed, last, &index)) && account->problem)
        ;
      if (!account)
        return TRUE;
    }
  for (index = 0; (account = find_incomplete_account (feed, last, &index));)
    account->downloaded_from = kassa_date_add_days (last, 1);
  return TRUE;
}

const KassaFeedProvider kassa_simplefin_provider = { "simplefin", "SimpleFIN", 24, download };
