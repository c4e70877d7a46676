#include "feeds/kassa-feed-fetch.h"

#include "feeds/kassa-feed-http.h"
#include "feeds/kassa-feed-providers.h"
#include "feeds/kassa-local-state.h"
#include "model/kassa-error.h"
#include "store/book/kassa-book-private.h"
#include "sync/kassa-keyring.h"

#include <glib/gi18n.h>

#define STATE_NAME "feeds"
/* Three automatic fetches a day leave one of Enable Banking's four for a request. */
#define FETCH_INTERVAL_SECONDS ((gint64) 8 * 60 * 60)
#define RETRY_INTERVAL_SECONDS ((gint64) 2 * 60 * 60)
#define RATE_LIMIT_SECONDS ((gint64) 6 * 60 * 60)

GPtrArray *
kassa_feeds_load (KassaBook *book)
{
  g_autoptr (JsonObject) state = kassa_local_state_load (book, STATE_NAME);
  GPtrArray *feeds = g_ptr_array_new_with_free_func ((GDestroyNotify) kassa_feed_free);
  g_autoptr (GList) ids = json_object_get_members (state);

  for (GList *id = ids; id; id = id->next)
    {
      JsonObject *object = kassa_json_get_object (state, id->data);
      const KassaFeedProvider *provider =
          kassa_feed_provider_find (kassa_json_get_string (object, "provider"));

      if (provider)
        g_ptr_array_add (feeds, kassa_feed_from_json (object, provider));
    }
  return feeds;
}

KassaFeed *
kassa_feeds_find (KassaBook *book, const char *id, GError **error)
{
  g_autoptr (GPtrArray) feeds = kassa_feeds_load (book);

  for (guint i = 0; i < feeds->len; i++)
    if (g_str_equal (((KassaFeed *) feeds->pdata[i])->id.text, id))
      return g_ptr_array_steal_index (feeds, i);
  g_set_error (error, KASSA_ERROR, KASSA_ERROR_NOT_FOUND, _ ("This computer has no feed with the ID “%s”"),
               id);
  return NULL;
}

/* The caller holds the lock. */
static gboolean
save_feed (const KassaFeed *feed, KassaBook *book, GError **error)
{
  g_autoptr (JsonObject) state = kassa_local_state_load (book, STATE_NAME);

  json_object_set_object_member (state, feed->id.text, kassa_feed_to_json (feed));
  return kassa_local_state_save (book, STATE_NAME, state, error);
}

static gboolean
store_credentials (const char *id, const char *credentials, GError **error)
{
  return kassa_keyring_store_feed (id, credentials)
         || kassa_fail (error, KASSA_ERROR_STORAGE,
                        _ ("A bank feed needs a keyring for its credentials, and none is unlocked"));
}

gboolean
kassa_feeds_check_keyring (GError **error)
{
  if (!store_credentials ("probe", "probe", error))
    return FALSE;
  kassa_keyring_store_feed ("probe", NULL);
  return TRUE;
}

gboolean
kassa_feed_connect (KassaFeed *feed, KassaBook *book, const char *credentials, GError **error)
{
  if (!store_credentials (feed->id.text, credentials, error))
    return FALSE;

  g_autoptr (KassaFileLock) lock = kassa_local_state_lock (book, STATE_NAME, NULL, error);
  feed->needs_consent = FALSE;
  feed->attempted_at = feed->retry_at = 0;
  g_array_set_size (feed->request_times, 0);
  g_clear_pointer (&feed->problem, g_free);
  return lock && save_feed (feed, book, error);
}

static void
clear_download (KassaFeed *feed)
{
  g_clear_pointer (&feed->problem, g_free);
  for (guint i = 0; i < feed->accounts->len; i++)
    {
      KassaFeedAccount *account = feed->accounts->pdata[i];

      account->is_listed = FALSE;
      account->downloaded_until = 0;
      g_clear_pointer (&account->statement, kassa_statement_unref);
      g_clear_pointer (&account->problem, g_free);
    }
}

/* A download that may lack lines does not advance the account's date, and its balance is not used. */
static void
finish_statement (KassaFeedAccount *account, const KassaFeed *feed, gboolean is_complete)
{
  g_autoptr (GError) failure = NULL;

  if (is_complete && !account->is_listed && kassa_feed_account_is_linked (account) && !account->problem)
    account->problem = g_strdup (_ ("The bank no longer lists this account"));
  if (!account->statement)
    return;
  if (!is_complete || account->problem || feed->problem)
    account->downloaded_until = 0;
  if (!is_complete || account->problem)
    kassa_feed_account_get_source (account)->closing.known = FALSE;
  if (!kassa_statement_finish (account->statement, &failure))
    {
      g_set_str (&account->problem, failure->message);
      g_clear_pointer (&account->statement, kassa_statement_unref);
    }
}

static gboolean
request_download (KassaFeed *feed, GCancellable *cancellable, GError **error)
{
  if (feed->retry_at > feed->now && feed->retry_at <= feed->now + KASSA_SECONDS_PER_DAY)
    return kassa_feed_http_fail (feed->provider->label, 429, error);

  g_autofree char *credentials = kassa_keyring_lookup_feed (feed->id.text, cancellable);
  if (!credentials)
    return kassa_fail (error, KASSA_ERROR_STORAGE,
                       _ ("The keyring is locked or lacks this feed’s credentials; unlock it or reconnect"));
  return feed->provider->download (feed, credentials, cancellable, error);
}

static gboolean
download_feed (KassaFeed *feed, KassaBook *book, GCancellable *cancellable, GError **error)
{
  g_autoptr (KassaDb) db = kassa_book_connect (book, error);
  g_autoptr (GError) failure = NULL;

  if (!db)
    return FALSE;
  clear_download (feed);
  kassa_feed_rewind_lost_imports (feed, db);
  feed->attempted_at = feed->now;

  gboolean succeeded = request_download (feed, cancellable, &failure);
  for (guint i = 0; i < feed->accounts->len; i++)
    finish_statement (feed->accounts->pdata[i], feed, succeeded);
  if (succeeded)
    {
      feed->needs_consent = FALSE;
      return TRUE;
    }
  feed->needs_consent |= g_error_matches (failure, KASSA_FEED_ERROR, KASSA_FEED_ERROR_CONSENT);
  if (g_error_matches (failure, KASSA_FEED_ERROR, KASSA_FEED_ERROR_RATE_LIMIT) && feed->retry_at <= feed->now)
    feed->retry_at = feed->now + RATE_LIMIT_SECONDS;
  if (!g_cancellable_is_cancelled (cancellable))
    g_set_str (&feed->problem, failure->message);
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

gboolean
kassa_feed_preview (KassaFeed *feed, KassaBook *book, GCancellable *cancellable, GError **error)
{
  g_autoptr (KassaFileLock) lock = kassa_local_state_lock (book, STATE_NAME, cancellable, error);

  if (!lock)
    return FALSE;
  feed->now = g_get_real_time () / G_USEC_PER_SEC;

  gboolean succeeded = download_feed (feed, book, cancellable, error);
  return save_feed (feed, book, succeeded ? error : NULL) && succeeded;
}

static void
report_accounts (KassaFeed *feed, KassaFeedResult *result)
{
  for (guint i = 0; i < feed->accounts->len; i++)
    {
      KassaFeedAccount *account = feed->accounts->pdata[i];

      if (account->problem && account->mode != KASSA_LINK_IGNORED)
        kassa_feed_result_add_warning (result, account->name, account->problem);
      else if (account->mode == KASSA_LINK_UNDECIDED && account->is_listed)
        kassa_feed_result_add_warning (result, account->name, _ ("This account is not linked yet"));
    }
}

static gboolean
import_and_save (KassaBook *book, GPtrArray *feeds, KassaFeedResult *result, GError **error)
{
  gboolean succeeded = kassa_feeds_import (book, feeds, result, error);

  for (guint i = 0; i < feeds->len; i++)
    {
      KassaFeed *feed = feeds->pdata[i];

      for (guint j = 0; succeeded && j < feed->accounts->len; j++)
        if (((KassaFeedAccount *) feed->accounts->pdata[j])->statement)
          feed->fetched_at = feed->now;
      report_accounts (feed, result);
      succeeded &= save_feed (feed, book, succeeded ? error : NULL);
    }
  return succeeded;
}

gboolean
kassa_feed_save_links (KassaFeed *feed, KassaBook *book, KassaFeedResult *result, GError **error)
{
  g_autoptr (KassaFileLock) lock = kassa_local_state_lock (book, STATE_NAME, NULL, error);
  g_autoptr (GPtrArray) feeds = g_ptr_array_new ();

  g_ptr_array_add (feeds, feed);
  return lock && import_and_save (book, feeds, result, error);
}

gboolean
kassa_feed_disconnect (const KassaFeed *feed, KassaBook *book, GCancellable *cancellable, GError **error)
{
  g_autoptr (KassaFileLock) lock = kassa_local_state_lock (book, STATE_NAME, cancellable, error);

  /* A locked keyring would keep credentials that nothing refers to. */
  if (!lock || !kassa_feeds_check_keyring (error))
    return FALSE;

  g_autofree char *credentials = kassa_keyring_lookup_feed (feed->id.text, cancellable);
  g_autoptr (JsonObject) state = kassa_local_state_load (book, STATE_NAME);
  if (credentials && feed->provider->revoke)
    feed->provider->revoke (credentials, cancellable);
  kassa_keyring_store_feed (feed->id.text, NULL);
  json_object_remove_member (state, feed->id.text);
  return kassa_local_state_save (book, STATE_NAME, state, error);
}

static gboolean
is_due (const KassaFeed *feed)
{
  gboolean has_link = feed->links_automatically && !feed->fetched_at;

  for (guint i = 0; i < feed->accounts->len; i++)
    has_link |= kassa_feed_account_is_linked (feed->accounts->pdata[i]);
  return has_link && !feed->needs_consent
         && ABS (feed->now - feed->attempted_at)
                >= (feed->attempted_at != feed->fetched_at ? RETRY_INTERVAL_SECONDS : FETCH_INTERVAL_SECONDS);
}

gboolean
kassa_feeds_fetch (KassaBook *book, gint64 now, gboolean only_due, KassaFeedResult *result,
                   GCancellable *cancellable, GError **error)
{
  g_autoptr (KassaFileLock) lock = kassa_local_state_lock (book, STATE_NAME, cancellable, error);
  g_autoptr (GPtrArray) feeds = kassa_feeds_load (book);
  g_autoptr (GPtrArray) attempted = g_ptr_array_new ();

  if (!lock)
    return FALSE;
  for (guint i = 0; i < feeds->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      KassaFeed *feed = feeds->pdata[i];
      g_autoptr (GError) failure = NULL;

      feed->now = now;
      if (only_due && !is_due (feed))
        continue;
      g_ptr_array_add (attempted, feed);
      if (download_feed (feed, book, cancellable, &failure))
        result->fetched_feed_count++;
      else
        result->failed_feed_count++;

      g_autofree char *title = kassa_feed_dup_title (feed);
      if (failure || feed->problem)
        kassa_feed_result_add_warning (result, title, failure ? failure->message : feed->problem);
    }
  return import_and_save (book, attempted, result, error);
}

KassaId
kassa_feed_find_suggestion (const KassaFeed *feed, const KassaFeedAccount *account, KassaBook *book)
{
  g_autoptr (KassaDb) db = kassa_book_connect (book, NULL);

  return db ? kassa_feed_suggest_account (db, feed, account) : (KassaId){ "" };
}
