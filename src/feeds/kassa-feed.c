#include "feeds/kassa-feed.h"

#include "feeds/kassa-feed-http.h"
#include "formats/banks/kassa-bank-entry.h"

#include <glib/gi18n.h>

/* Many banks refuse to go back 90 days or more. */
#define FIRST_FETCH_DAYS 89
/* Banks add lines with past dates. */
#define OVERLAP_DAYS 14
#define MAX_NAME_LENGTH 80

static const char *const link_modes[] = { "undecided", "ignored", "automatic", "new", "existing", NULL };

static char *
dup_name (const char *text)
{
  g_autofree char *collapsed = kassa_text_collapse_spaces (text);

  return g_utf8_substring (collapsed, 0, MIN (g_utf8_strlen (collapsed, -1), MAX_NAME_LENGTH));
}

KassaFeedAccount *
kassa_feed_account_new (const char *key, const char *name, const char *institution,
                        const KassaCurrency *currency)
{
  KassaFeedAccount *self = g_new0 (KassaFeedAccount, 1);

  self->key = g_strdup (key ? key : "");
  self->name = dup_name (name);
  if (!*self->name)
    g_set_str (&self->name, _ ("Bank Account"));
  self->institution = dup_name (institution);
  self->currency = currency;
  return self;
}

void
kassa_feed_account_free (KassaFeedAccount *self)
{
  g_free (self->key);
  g_free (self->name);
  g_free (self->institution);
  g_free (self->number);
  g_free (self->problem);
  g_clear_pointer (&self->statement, kassa_statement_unref);
  g_free (self);
}

KassaFeed *
kassa_feed_new (const KassaFeedProvider *provider)
{
  KassaFeed *self = g_new0 (KassaFeed, 1);

  self->id = kassa_id_new ();
  self->provider = provider;
  self->accounts = g_ptr_array_new_with_free_func ((GDestroyNotify) kassa_feed_account_free);
  self->request_times = g_array_new (FALSE, FALSE, sizeof (gint64));
  self->now = g_get_real_time () / G_USEC_PER_SEC;
  return self;
}

void
kassa_feed_free (KassaFeed *self)
{
  g_ptr_array_unref (self->accounts);
  g_array_unref (self->request_times);
  g_free (self->problem);
  g_free (self);
}

static JsonObject *
serialize_account (const KassaFeedAccount *account)
{
  JsonObject *object =
      kassa_json_new_strings ("key", account->key, "name", account->name, "institution", account->institution,
                              "number", account->number, "currency", account->currency->code, "kind",
                              kassa_account_kind_to_string (account->kind), "mode", link_modes[account->mode],
                              "account", account->account.text, "problem", account->problem, NULL);

  json_object_set_boolean_member (object, "private", account->is_private);
  kassa_json_set_date (object, "first_date", account->first_date);
  kassa_json_set_date (object, "complete_until", account->complete_until);
  kassa_json_set_date (object, "last_line_date", account->last_line_date);
  return object;
}

JsonObject *
kassa_feed_to_json (const KassaFeed *self)
{
  JsonObject *object = kassa_json_new_strings ("id", self->id.text, "provider", self->provider->name,
                                               "problem", self->problem, NULL);
  JsonArray *accounts = json_array_new (), *times = json_array_new ();

  for (guint i = 0; i < self->accounts->len; i++)
    json_array_add_object_element (accounts, serialize_account (self->accounts->pdata[i]));
  for (guint i = 0; i < self->request_times->len; i++)
    json_array_add_int_element (times, g_array_index (self->request_times, gint64, i));
  json_object_set_array_member (object, "accounts", accounts);
  json_object_set_array_member (object, "request_times", times);
  json_object_set_int_member (object, "attempted_at", self->attempted_at);
  json_object_set_int_member (object, "fetched_at", self->fetched_at);
  json_object_set_int_member (object, "consent_ends_at", self->consent_ends_at);
  json_object_set_int_member (object, "retry_at", self->retry_at);
  json_object_set_boolean_member (object, "needs_consent", self->needs_consent);
  json_object_set_boolean_member (object, "links_automatically", self->links_automatically);
  json_object_set_boolean_member (object, "links_privately", self->links_privately);
  return object;
}

static void
add_stored_account (KassaFeed *self, JsonObject *object)
{
  const char *code = kassa_json_get_string (object, "currency");
  const KassaCurrency *currency = code ? kassa_currency_lookup (code, NULL) : NULL;
  int mode = kassa_text_find (link_modes, kassa_json_get_string (object, "mode"));

  if (!currency || mode < 0)
    return;

  KassaFeedAccount *account =
      kassa_feed_account_new (kassa_json_get_string (object, "key"), kassa_json_get_string (object, "name"),
                              kassa_json_get_string (object, "institution"), currency);
  account->number = g_strdup (kassa_json_get_string (object, "number"));
  account->kind = kassa_account_kind_from_string (kassa_json_get_string (object, "kind"));
  account->mode = mode;
  account->is_private = kassa_json_get_boolean (object, "private");
  account->account = kassa_id_from_string (kassa_json_get_string (object, "account"));
  account->first_date = kassa_json_get_date (object, "first_date");
  account->complete_until = kassa_json_get_date (object, "complete_until");
  account->last_line_date = kassa_json_get_date (object, "last_line_date");
  account->problem = g_strdup (kassa_json_get_string (object, "problem"));
  g_ptr_array_add (self->accounts, account);
}

KassaFeed *
kassa_feed_from_json (JsonObject *object, const KassaFeedProvider *provider)
{
  KassaFeed *self = kassa_feed_new (provider);
  JsonArray *accounts = kassa_json_get_array (object, "accounts"),
            *times = kassa_json_get_array (object, "request_times");

  self->id = kassa_id_from_string (kassa_json_get_string (object, "id"));
  for (guint i = 0; i < kassa_json_array_length (accounts); i++)
    add_stored_account (self, kassa_json_array_get_object (accounts, i));
  for (guint i = 0; i < kassa_json_array_length (times); i++)
    {
      gint64 time = json_array_get_int_element (times, i);

      g_array_append_val (self->request_times, time);
    }
  self->attempted_at = kassa_json_get_int (object, "attempted_at");
  self->fetched_at = kassa_json_get_int (object, "fetched_at");
  self->consent_ends_at = kassa_json_get_int (object, "consent_ends_at");
  self->retry_at = kassa_json_get_int (object, "retry_at");
  self->links_automatically = kassa_json_get_boolean (object, "links_automatically");
  self->links_privately = kassa_json_get_boolean (object, "links_privately");
  self->needs_consent = kassa_json_get_boolean (object, "needs_consent");
  self->problem = g_strdup (kassa_json_get_string (object, "problem"));
  return self;
}

char *
kassa_feed_dup_title (const KassaFeed *self)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (0, NULL, TRUE);

  for (guint i = 0; i < self->accounts->len; i++)
    {
      char *name = ((KassaFeedAccount *) self->accounts->pdata[i])->institution;

      if (*name && !g_ptr_array_find_with_equal_func (names, name, g_str_equal, NULL))
        g_ptr_array_add (names, name);
    }
  return names->len > 0 ? g_strjoinv (", ", (GStrv) names->pdata) : g_strdup (self->provider->label);
}

KassaDate
kassa_feed_time_to_date (gint64 time)
{
  g_autoptr (GDateTime) moment = time > 0 ? g_date_time_new_from_unix_utc (time) : NULL;

  return moment ? kassa_date_from_parts (g_date_time_get_year (moment), g_date_time_get_month (moment),
                                         g_date_time_get_day_of_month (moment))
                : 0;
}

gint64
kassa_feed_date_to_time (KassaDate date)
{
  return kassa_date_days_between (19700101, date) * KASSA_SECONDS_PER_DAY;
}

gboolean
kassa_feed_count_request (KassaFeed *self, GError **error)
{
  for (guint i = self->request_times->len; i-- > 0;)
    if (ABS (self->now - g_array_index (self->request_times, gint64, i)) >= KASSA_SECONDS_PER_DAY)
      g_array_remove_index (self->request_times, i);
  if (self->request_times->len >= self->provider->daily_limit)
    {
      self->retry_at = g_array_index (self->request_times, gint64, 0) + KASSA_SECONDS_PER_DAY;
      return kassa_feed_http_fail (self->provider->label, 429, error);
    }
  g_array_append_val (self->request_times, self->now);
  return TRUE;
}

static KassaFeedAccount *
find_by_key (GPtrArray *accounts, const char *key)
{
  for (guint i = 0; i < accounts->len; i++)
    if (g_str_equal (((KassaFeedAccount *) accounts->pdata[i])->key, key))
      return accounts->pdata[i];
  return NULL;
}

KassaFeedAccount *
kassa_feed_find_account (KassaFeed *self, const char *key)
{
  return find_by_key (self->accounts, key);
}

static gboolean
is_same_account (const KassaFeedAccount *a, const KassaFeedAccount *b)
{
  return a->currency == b->currency
         && (a->number && b->number
                 ? g_str_equal (a->number, b->number)
                 : g_str_equal (a->name, b->name) && g_str_equal (a->institution, b->institution));
}

/* The only one of `candidates` that fits `account` and whose key `excluded` lacks; or NULL. */
static KassaFeedAccount *
find_only_match (GPtrArray *candidates, GPtrArray *excluded, const KassaFeedAccount *account)
{
  KassaFeedAccount *found = NULL;

  for (guint i = 0; i < candidates->len; i++)
    {
      KassaFeedAccount *candidate = candidates->pdata[i];

      if (!is_same_account (candidate, account) || find_by_key (excluded, candidate->key))
        continue;
      if (found)
        return NULL;
      found = candidate;
    }
  return found;
}

void
kassa_feed_update_accounts (KassaFeed *self, GPtrArray *listed)
{
  for (guint i = 0; i < listed->len; i++)
    {
      const KassaFeedAccount *remote = listed->pdata[i];
      KassaFeedAccount *account = find_by_key (self->accounts, remote->key);

      if (!account && find_only_match (listed, self->accounts, remote))
        account = find_only_match (self->accounts, listed, remote);
      if (!account)
        {
          account = kassa_feed_account_new (NULL, NULL, NULL, remote->currency);
          account->mode =
              self->links_automatically && !self->fetched_at ? KASSA_LINK_AUTOMATIC : KASSA_LINK_UNDECIDED;
          account->is_private = self->links_privately;
          g_ptr_array_add (self->accounts, account);
        }
      g_set_str (&account->key, remote->key);
      g_set_str (&account->name, remote->name);
      g_set_str (&account->institution, remote->institution);
      g_set_str (&account->number, remote->number);
      account->currency = remote->currency;
      account->kind = remote->kind;
      account->is_listed = TRUE;
    }
}

void
kassa_feed_account_link (KassaFeedAccount *self, KassaLinkMode mode, const char *account_id)
{
  KassaId id = kassa_id_from_string (account_id);

  if (mode != self->mode || !g_str_equal (id.text, self->account.text))
    self->first_date = self->complete_until = self->last_line_date = 0;
  self->mode = mode;
  self->account = id;
}

gboolean
kassa_feed_account_is_linked (const KassaFeedAccount *self)
{
  return self->mode >= KASSA_LINK_AUTOMATIC;
}

static int
get_week_index (KassaDate date)
{
  return kassa_date_days_between (kassa_date_from_parts (1970, 1, 5), date) / 7;
}

KassaDate
kassa_feed_account_get_start (const KassaFeedAccount *self, const KassaFeed *feed)
{
  KassaDate today = kassa_feed_time_to_date (feed->now);

  /* The first download has the lines from which links are suggested. */
  if (!self->is_listed || (!kassa_feed_account_is_linked (self) && feed->fetched_at))
    return 0;

  KassaDate earliest = kassa_date_add_days (today, -FIRST_FETCH_DAYS);
  if (!self->complete_until)
    return self->first_date ? MIN (self->first_date, today) : earliest;

  /* Services deliver old lines late, so the first fetch of each week repeats all days that they keep. */
  KassaDate start = kassa_date_add_days (MIN (self->complete_until, today), -OVERLAP_DAYS);
  gboolean is_new_week = get_week_index (self->complete_until) < get_week_index (today);

  return is_new_week ? MIN (start, MAX (self->first_date, earliest)) : start;
}

void
kassa_feed_account_begin_statement (KassaFeedAccount *self, KassaDate start)
{
  g_clear_pointer (&self->statement, kassa_statement_unref);
  self->statement = kassa_statement_new ();
  self->downloaded_from = start;

  KassaStatementAccount *source = kassa_statement_add_account (self->statement);
  source->number =
      self->number ? kassa_statement_keep (self->statement, self->number, KASSA_MAX_NAME_LENGTH) : NULL;
  source->currency = self->currency;
  source->kind = self->kind;
}

KassaStatementAccount *
kassa_feed_account_get_source (const KassaFeedAccount *self)
{
  return self->statement->accounts->pdata[0];
}

gboolean
kassa_feed_read_amount (JsonObject *object, const char *name, KassaMilli *amount)
{
  return kassa_bank_read_amount (kassa_json_get_string (object, name), 0, amount, NULL);
}
