#include "feeds/kassa-enable-banking.h"

#include "feeds/kassa-feed-http.h"
#include "feeds/kassa-jwt.h"
#include "formats/banks/kassa-bank-entry.h"
#include "model/kassa-error.h"

#include <glib/gi18n.h>

#define BASE_URL "https://api.enablebanking.com"
#define TOKEN_SECONDS 3600
#define DEFAULT_CONSENT_SECONDS (90 * KASSA_SECONDS_PER_DAY)
/* Keeps "valid_until" within the bank's maximum if this computer's clock is ahead. */
#define CONSENT_MARGIN_SECONDS 600
#define MAX_PAGE_COUNT 1000
#define MAX_KEY_BYTES (64 * 1024)

typedef struct
{
  const char *application_id, *private_key;
  GCancellable *cancellable;
  char *token; /* signed for the first call */
} Client;

static void
client_clear (Client *client)
{
  g_free (client->token);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Client, client_clear)

static gboolean
fail_with_response (JsonObject *response, guint status, GError **error)
{
  const char *code = kassa_json_get_string (response, "error"),
             *message = kassa_json_get_string (response, "message");
  const char *label = kassa_enable_banking_provider.label;

  if (code
      && g_strv_contains ((const char *[]){ "EXPIRED_SESSION", "REVOKED_SESSION", "CLOSED_SESSION",
                                            "SESSION_DOES_NOT_EXIST", NULL },
                          code))
    return kassa_feed_fail (error, KASSA_FEED_ERROR_CONSENT,
                            _ ("Your consent at the bank has ended; reconnect to renew it"));
  if (status == 429 || g_strcmp0 (code, "ASPSP_RATE_LIMIT_EXCEEDED") == 0)
    return kassa_feed_http_fail (label, 429, error);
  if (!message)
    return kassa_feed_http_fail (label, status, error);

  g_autofree char *text = kassa_text_collapse_spaces (message);
  return kassa_feed_fail (error,
                          g_strcmp0 (code, "WRONG_TRANSACTIONS_PERIOD") == 0 ? KASSA_FEED_ERROR_PERIOD
                                                                             : KASSA_FEED_ERROR_UNAVAILABLE,
                          "%s: %s", label, text);
}

/* A successful response must have the member `required`. */
static JsonObject *
call_api (Client *client, const char *method, const char *path, JsonObject *body, const char *required,
          GError **error)
{
  const char *base_url = g_getenv ("KASSA_ENABLE_BANKING_URL");
  g_autofree char *url = g_strconcat (base_url ? base_url : BASE_URL, path, NULL);
  g_autoptr (JsonObject) claims =
      kassa_json_new_strings ("iss", "enablebanking.com", "aud", "api.enablebanking.com", NULL);
  gint64 now = g_get_real_time () / G_USEC_PER_SEC;
  guint status;

  json_object_set_int_member (claims, "iat", now);
  json_object_set_int_member (claims, "exp", now + TOKEN_SECONDS);

  if (!client->token)
    client->token = kassa_jwt_sign (claims, client->application_id, client->private_key, error);

  const char *token = client->token;
  g_autoptr (GBytes) bytes = token ? kassa_feed_http_send (&(KassaFeedRequest){ method, url, token, body },
                                                           &status, client->cancellable, error)
                                   : NULL;
  if (!bytes)
    return NULL;

  g_autoptr (JsonObject) response = kassa_feed_http_parse_json (bytes);
  if (status == 200 && kassa_json_get (response, required))
    return g_steal_pointer (&response);
  fail_with_response (response, status, error);
  return NULL;
}

void
kassa_authorization_clear (KassaAuthorization *self)
{
  g_clear_pointer (&self->application_id, g_free);
  g_clear_pointer (&self->private_key, g_free);
  g_clear_pointer (&self->redirect_url, g_free);
  g_clear_pointer (&self->banks, json_array_unref);
  g_clear_pointer (&self->state, g_free);
  g_clear_pointer (&self->consent_url, g_free);
}

void
kassa_authorization_load_application (KassaAuthorization *self, const char *credentials)
{
  g_autoptr (JsonObject) object = kassa_json_parse (credentials, -1);

  g_set_str (&self->application_id, kassa_json_get_string (object, "application_id"));
  g_set_str (&self->private_key, kassa_json_get_string (object, "private_key"));
}

gboolean
kassa_authorization_load_key (KassaAuthorization *self, GFile *file, GError **error)
{
  g_autoptr (GFileInputStream) stream = g_file_read (file, NULL, error);
  g_autofree char *text = g_malloc0 (MAX_KEY_BYTES + 1);

  if (!stream || !g_input_stream_read_all (G_INPUT_STREAM (stream), text, MAX_KEY_BYTES, NULL, NULL, error))
    return FALSE;
  g_free (self->private_key);
  self->private_key = g_utf8_make_valid (text, -1);
  return TRUE;
}

gboolean
kassa_authorization_list_banks (KassaAuthorization *self, const char *country, GCancellable *cancellable,
                                GError **error)
{
  g_auto (Client) client = { self->application_id, self->private_key, cancellable };

  if (!g_regex_match_simple ("^[A-Za-z]{2}\\z", country, 0, 0))
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("“%s” is not a country code such as DE"), country);

  g_autoptr (JsonObject) application = call_api (&client, NULL, "/application", NULL, "redirect_urls", error);
  JsonArray *urls = kassa_json_get_array (application, "redirect_urls");
  if (!application)
    return FALSE;
  if (kassa_json_array_length (urls) == 0
      || !kassa_json_holds (json_array_get_element (urls, 0), G_TYPE_STRING))
    return kassa_fail (error, KASSA_ERROR_INVALID,
                       _ ("The application has no redirect URL; add one in Enable Banking’s control panel"));
  g_set_str (&self->redirect_url, json_array_get_string_element (urls, 0));

  g_autofree char *code = g_ascii_strup (country, -1),
                  *path = g_strconcat ("/aspsps?psu_type=personal&country=", code, NULL);
  g_autoptr (JsonObject) response = call_api (&client, NULL, path, NULL, "aspsps", error);
  JsonArray *banks = kassa_json_get_array (response, "aspsps");
  if (!response)
    return FALSE;
  g_clear_pointer (&self->banks, json_array_unref);
  self->banks = json_array_new ();
  for (guint i = 0; i < kassa_json_array_length (banks); i++)
    if (kassa_json_get_string (kassa_json_array_get_object (banks, i), "name"))
      json_array_add_object_element (self->banks, json_object_ref (kassa_json_array_get_object (banks, i)));
  return json_array_get_length (self->banks) > 0
         || kassa_fail (error, KASSA_ERROR_NOT_FOUND, _ ("Enable Banking lists no bank in %s"), code);
}

gboolean
kassa_authorization_start (KassaAuthorization *self, const char *bank_name, GCancellable *cancellable,
                           GError **error)
{
  g_auto (Client) client = { self->application_id, self->private_key, cancellable };
  JsonObject *bank = NULL;

  for (guint i = 0; !bank && i < kassa_json_array_length (self->banks); i++)
    if (kassa_text_equal (kassa_json_get_string (kassa_json_array_get_object (self->banks, i), "name"),
                          bank_name))
      bank = kassa_json_array_get_object (self->banks, i);
  if (!bank)
    return kassa_fail (error, KASSA_ERROR_NOT_FOUND, _ ("Enable Banking lists no bank named “%s”"),
                       bank_name);

  gint64 validity = MIN (kassa_json_get_int (bank, "maximum_consent_validity"), 730 * KASSA_SECONDS_PER_DAY);
  g_autoptr (GDateTime) end = g_date_time_new_from_unix_utc (
      g_get_real_time () / G_USEC_PER_SEC - CONSENT_MARGIN_SECONDS
      + (validity > CONSENT_MARGIN_SECONDS ? validity : DEFAULT_CONSENT_SECONDS));
  g_autofree char *valid_until = g_date_time_format (end, "%Y-%m-%dT%H:%M:%S+00:00");

  g_set_str (&self->state, kassa_id_new ().text);

  g_autoptr (JsonObject) body = kassa_json_new_strings ("state", self->state, "redirect_url",
                                                        self->redirect_url, "psu_type", "personal", NULL);
  json_object_set_object_member (body, "access", kassa_json_new_strings ("valid_until", valid_until, NULL));
  json_object_set_object_member (body, "aspsp",
                                 kassa_json_new_strings ("name", kassa_json_get_string (bank, "name"),
                                                         "country", kassa_json_get_string (bank, "country"),
                                                         NULL));

  g_autoptr (JsonObject) response = call_api (&client, "POST", "/auth", body, "url", error);
  g_set_str (&self->consent_url, kassa_json_get_string (response, "url"));
  return response && kassa_feed_http_check_url (self->consent_url ? self->consent_url : "", error);
}

static char *
extract_code (const KassaAuthorization *self, const char *final_url, GError **error)
{
  g_autofree char *trimmed = g_strstrip (g_strdup (final_url));
  g_autoptr (GUri) uri = g_uri_parse (trimmed, G_URI_FLAGS_ENCODED_QUERY, NULL);
  const char *query = uri ? g_uri_get_query (uri) : NULL;
  g_autoptr (GHashTable) parameters =
      query ? g_uri_parse_params (query, -1, "&", G_URI_PARAMS_WWW_FORM, NULL) : NULL;
  const char *description = parameters ? g_hash_table_lookup (parameters, "error_description") : NULL;
  const char *refusal = parameters ? g_hash_table_lookup (parameters, "error") : NULL;

  if (refusal)
    g_set_error (error, KASSA_ERROR, KASSA_ERROR_INVALID, _ ("The bank gave no consent: %s"),
                 description ? description : refusal);
  else if (!parameters || !g_hash_table_contains (parameters, "code")
           || g_strcmp0 (g_hash_table_lookup (parameters, "state"), self->state) != 0)
    g_set_error_literal (error, KASSA_ERROR, KASSA_ERROR_INVALID,
                         _ ("This is not the address at which the browser ended after this consent"));
  else
    return g_strdup (g_hash_table_lookup (parameters, "code"));
  return NULL;
}

char *
kassa_authorization_finish (KassaAuthorization *self, const char *final_url, GCancellable *cancellable,
                            GError **error)
{
  g_auto (Client) client = { self->application_id, self->private_key, cancellable };
  g_autofree char *code = extract_code (self, final_url, error);
  g_autoptr (JsonObject) body = kassa_json_new_strings ("code", code, NULL);
  JsonObject *session = code ? call_api (&client, "POST", "/sessions", body, "session_id", error) : NULL;

  if (!session)
    return NULL;

  g_autoptr (JsonObject) credentials =
      kassa_json_new_strings ("application_id", self->application_id, "private_key", self->private_key, NULL);
  json_object_set_object_member (credentials, "session", session);
  return kassa_json_print (credentials);
}

static KassaDate
read_date (JsonObject *object, const char *name)
{
  const char *text = kassa_json_get_string (object, name);

  return text ? kassa_date_parse_iso (text, NULL) : 0;
}

static void
read_transaction (KassaFeedAccount *account, JsonObject *transaction)
{
  GArray *lines = kassa_feed_account_get_source (account)->lines;
  JsonObject *amount = kassa_json_get_object (transaction, "transaction_amount");
  const char *direction = kassa_json_get_string (transaction, "credit_debit_indicator"),
             *code = kassa_json_get_string (amount, "currency");
  gboolean is_debit = g_strcmp0 (direction, "DBIT") == 0;
  KassaDate purchase_date = read_date (transaction, "transaction_date");
  KassaStatementLine line = { lines->len + 1, read_date (transaction, "booking_date"), .cleared = TRUE };

  if (g_strcmp0 (kassa_json_get_string (transaction, "status"), "BOOK") != 0)
    return;
  line.date = line.date ? line.date : read_date (transaction, "value_date");
  line.date = line.date ? line.date : purchase_date;
  if (!line.date || !direction || !kassa_feed_read_amount (amount, "amount", &line.amount))
    {
      g_set_str (&account->problem, _ ("The bank sent a booking without a valid date or amount"));
      return;
    }
  if (code && !g_str_equal (code, account->currency->code))
    {
      g_free (account->problem);
      account->problem =
          g_strdup_printf (_ ("Bookings that are not in %s were left out"), account->currency->code);
      return;
    }
  /* Equal lines of a day are counted, so a part of a day must not be imported. */
  if (line.date < account->downloaded_from)
    return;

  JsonArray *remittance = kassa_json_get_array (transaction, "remittance_information");
  g_autoptr (GString) purpose = g_string_new (NULL);
  for (guint i = 0; i < kassa_json_array_length (remittance); i++)
    if (kassa_json_holds (json_array_get_element (remittance, i), G_TYPE_STRING))
      kassa_bank_append (purpose, json_array_get_string_element (remittance, i));

  const char *name =
      kassa_json_get_string (kassa_json_get_object (transaction, is_debit ? "creditor" : "debtor"), "name");
  g_auto (KassaNarrative) narrative = {
    .name = name && *name ? g_strdup (name) : NULL,
    .number = g_strdup (kassa_json_get_string (
        kassa_json_get_object (transaction, is_debit ? "creditor_account" : "debtor_account"), "iban")),
    .purpose = purpose->len > 0 ? g_strdup (purpose->str) : NULL,
  };
  /* The line gets no bank ID: both of the provider's can be missing, change, or pass to another line. */
  kassa_narrative_describe (&narrative, account->statement, &line);
  line.amount = is_debit ? -ABS (line.amount) : ABS (line.amount);
  line.purchase_date = purchase_date < line.date ? purchase_date : 0;
  g_array_append_val (lines, line);
}

static gboolean
download_transactions (Client *client, KassaFeedAccount *account, const char *uid, KassaDate start,
                       GError **error)
{
  g_autoptr (GHashTable) seen_keys = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) seen_pages = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char *key = NULL;

  kassa_feed_account_begin_statement (account, start);
  for (int count = 0; count < MAX_PAGE_COUNT; count++)
    {
      g_autofree char *path =
          g_strconcat ("/accounts/", uid, "/transactions?date_from=", kassa_date_to_iso (start).text,
                       key ? "&continuation_key=" : NULL, key, NULL);
      g_autoptr (JsonObject) page = call_api (client, NULL, path, NULL, "transactions", error);
      JsonArray *transactions = kassa_json_get_array (page, "transactions");
      const char *next_key = kassa_json_get_string (page, "continuation_key");
      g_autoptr (GString) content = g_string_new (NULL);

      if (!page)
        return FALSE;

      /* "transaction_id" can change with each request. */
      for (guint i = 0; i < kassa_json_array_length (transactions); i++)
        {
          g_autoptr (JsonObject) copy =
              kassa_json_merge (kassa_json_array_get_object (transactions, i), NULL);

          json_object_remove_member (copy, "transaction_id");

          g_autofree char *text = kassa_json_print (copy);
          g_string_append (content, text);
        }

      gboolean is_new_page =
          g_hash_table_add (seen_pages, g_compute_checksum_for_string (G_CHECKSUM_SHA256, content->str, -1));
      for (guint i = 0; is_new_page && i < kassa_json_array_length (transactions); i++)
        read_transaction (account, kassa_json_array_get_object (transactions, i));
      if (!next_key || !*next_key)
        return TRUE;
      if (!g_hash_table_add (seen_keys, g_strdup (next_key)))
        break;
      g_free (key);
      key = g_uri_escape_string (next_key, NULL, FALSE);
    }
  g_set_str (&account->problem,
             _ ("The bank’s pages of bookings do not end, so some may be missing until the next fetch"));
  return TRUE;
}

/* Without a booked balance there is none: an available one includes pending lines and overdrafts. */
static void
download_balance (Client *client, KassaFeedAccount *account, const char *uid, KassaDate today)
{
  g_autofree char *path = g_strconcat ("/accounts/", uid, "/balances", NULL);
  g_autoptr (JsonObject) response = call_api (client, NULL, path, NULL, "balances", NULL);
  JsonArray *balances = kassa_json_get_array (response, "balances");
  KassaStatementAccount *source = kassa_feed_account_get_source (account);
  KassaStatementBalance *closing = &source->closing;

  for (guint i = 0; i < kassa_json_array_length (balances); i++)
    {
      JsonObject *balance = kassa_json_array_get_object (balances, i),
                 *amount = kassa_json_get_object (balance, "balance_amount");
      const char *type = kassa_json_get_string (balance, "balance_type");
      gboolean is_interim = g_strcmp0 (type, "ITBD") == 0;
      KassaStatementBalance candidate = { TRUE, .date = read_date (balance, "reference_date") };

      candidate.date = candidate.date ? candidate.date : today;
      if ((is_interim || g_strcmp0 (type, "CLBD") == 0)
          && g_strcmp0 (kassa_json_get_string (amount, "currency"), account->currency->code) == 0
          && kassa_feed_read_amount (amount, "amount", &candidate.amount)
          && (candidate.date > closing->date || (candidate.date == closing->date && is_interim)))
        *closing = candidate;
    }
}

/* The order within a day tells the importer which lines came after an earlier balance. */
static void
order_oldest_first (GArray *lines)
{
  KassaStatementLine *all = (gpointer) lines->data;

  if (lines->len == 0 || all[0].date <= all[lines->len - 1].date)
    return;
  for (guint first = 0, last = lines->len - 1; first < last; first++, last--)
    {
      KassaStatementLine line = all[first];

      all[first] = all[last];
      all[last] = line;
    }
}

static gboolean
download_account (Client *client, KassaFeed *feed, KassaFeedAccount *account, const char *uid, GError **error)
{
  static const int fallback_days[] = { 89, 29 };
  KassaDate start = kassa_feed_account_get_start (account, feed), today = kassa_feed_time_to_date (feed->now);
  g_autofree char *escaped_uid = g_uri_escape_string (uid, NULL, FALSE);
  g_autoptr (GError) failure = NULL;

  download_transactions (client, account, escaped_uid, start, &failure);
  for (guint i = 0; i < G_N_ELEMENTS (fallback_days); i++)
    if (g_error_matches (failure, KASSA_FEED_ERROR, KASSA_FEED_ERROR_PERIOD)
        && start < kassa_date_add_days (today, -fallback_days[i]))
      {
        g_clear_error (&failure);
        download_transactions (client, account, escaped_uid, kassa_date_add_days (today, -fallback_days[i]),
                               &failure);
      }
  if (!failure)
    {
      order_oldest_first (kassa_feed_account_get_source (account)->lines);
      account->downloaded_until = today;
      download_balance (client, account, escaped_uid, today);
      return TRUE;
    }
  g_clear_pointer (&account->statement, kassa_statement_unref);
  if (g_error_matches (failure, KASSA_FEED_ERROR, KASSA_FEED_ERROR_CONSENT)
      || g_error_matches (failure, KASSA_FEED_ERROR, KASSA_FEED_ERROR_RATE_LIMIT)
      || failure->domain != KASSA_FEED_ERROR)
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }
  g_set_str (&account->problem, failure->message);
  return TRUE;
}

/* NULL for an account that cannot be read or has no single currency. */
static KassaFeedAccount *
read_account (JsonObject *session, JsonObject *remote)
{
  const char *code = kassa_json_get_string (remote, "currency"),
             *type = kassa_json_get_string (remote, "cash_account_type");
  const char *iban = kassa_json_get_string (kassa_json_get_object (remote, "account_id"), "iban");
  const char *hash = kassa_json_get_string (remote, "identification_hash"),
             *name = kassa_json_get_string (remote, "product");
  const KassaCurrency *currency = code ? kassa_currency_lookup (code, NULL) : NULL;

  if (!currency || !hash || !kassa_json_get_string (remote, "uid"))
    return NULL;
  /* "name" is often the holder's. */
  name = name ? name : kassa_json_get_string (remote, "name");

  g_autofree char *key = g_strjoin ("/", hash, code, NULL);
  KassaFeedAccount *account = kassa_feed_account_new (
      key, name ? name : iban, kassa_json_get_string (kassa_json_get_object (session, "aspsp"), "name"),
      currency);
  account->number = g_strdup (iban);
  account->kind = g_strcmp0 (type, "CARD") == 0   ? KASSA_ACCOUNT_CARD
                  : g_strcmp0 (type, "SVGS") == 0 ? KASSA_ACCOUNT_SAVINGS
                  : g_strcmp0 (type, "LOAN") == 0 ? KASSA_ACCOUNT_LOAN
                                                  : KASSA_ACCOUNT_BANK;
  return account;
}

static Client
get_client (JsonObject *credentials, GCancellable *cancellable)
{
  return (Client){ kassa_json_get_string (credentials, "application_id"),
                   kassa_json_get_string (credentials, "private_key"), cancellable };
}

static gboolean
download (KassaFeed *feed, const char *credentials_text, GCancellable *cancellable, GError **error)
{
  g_autoptr (JsonObject) credentials = kassa_json_parse (credentials_text, -1);
  JsonObject *session = kassa_json_get_object (credentials, "session");
  JsonArray *remotes = kassa_json_get_array (session, "accounts");
  const char *valid_until = kassa_json_get_string (kassa_json_get_object (session, "access"), "valid_until");
  g_autoptr (GTimeZone) utc = g_time_zone_new_utc ();
  g_autoptr (GDateTime) end = valid_until ? g_date_time_new_from_iso8601 (valid_until, utc) : NULL;
  g_autoptr (GPtrArray) listed = g_ptr_array_new_with_free_func ((GDestroyNotify) kassa_feed_account_free);
  g_autoptr (GPtrArray) uids = g_ptr_array_new ();
  g_auto (Client) client = get_client (credentials, cancellable);

  feed->consent_ends_at = end ? g_date_time_to_unix (end) : 0;
  for (guint i = 0; i < kassa_json_array_length (remotes); i++)
    {
      JsonObject *remote = kassa_json_array_get_object (remotes, i);
      KassaFeedAccount *account = read_account (session, remote);

      if (!account)
        continue;
      g_ptr_array_add (listed, account);
      g_ptr_array_add (uids, (gpointer) kassa_json_get_string (remote, "uid"));
    }
  kassa_feed_update_accounts (feed, listed);
  /* Banks count fetches of each account, not requests. */
  if (!kassa_feed_count_request (feed, error))
    return FALSE;
  for (guint i = 0; i < listed->len; i++)
    {
      KassaFeedAccount *account =
          kassa_feed_find_account (feed, ((KassaFeedAccount *) listed->pdata[i])->key);

      if (kassa_feed_account_get_start (account, feed)
          && !download_account (&client, feed, account, uids->pdata[i], error))
        return FALSE;
    }
  return TRUE;
}

static void
revoke_session (const char *credentials_text, GCancellable *cancellable)
{
  g_autoptr (JsonObject) credentials = kassa_json_parse (credentials_text, -1);
  const char *id = kassa_json_get_string (kassa_json_get_object (credentials, "session"), "session_id");
  g_autofree char *escaped_id = g_uri_escape_string (id ? id : "", NULL, FALSE),
                  *path = g_strconcat ("/sessions/", escaped_id, NULL);
  g_auto (Client) client = get_client (credentials, cancellable);
  JsonObject *response = call_api (&client, "DELETE", path, NULL, "message", NULL);

  g_clear_pointer (&response, json_object_unref);
}

const KassaFeedProvider kassa_enable_banking_provider = { "enable-banking", "Enable Banking", 4, download,
                                                          revoke_session };
