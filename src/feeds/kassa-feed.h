#pragma once

#include "formats/common/kassa-statement.h"
#include "model/kassa-id.h"
#include "model/kassa-json.h"

#include <gio/gio.h>

#define KASSA_SECONDS_PER_DAY ((gint64) 24 * 60 * 60)

typedef struct KassaFeed KassaFeed;

typedef struct
{
  const char *name; /* in commands and in the stored state */
  const char *label;
  guint daily_limit; /* of kassa_feed_count_request() in 24 hours */
  /* Downloads the bookings of each account from its kassa_feed_account_get_start(), if that is not 0. The
   * failure of one account goes to its `problem`. */
  gboolean (*download) (KassaFeed *feed, const char *credentials, GCancellable *cancellable, GError **error);
  /* Ends the consent if the service can be reached. May be NULL. */
  void (*revoke) (const char *credentials, GCancellable *cancellable);
} KassaFeedProvider;

typedef enum
{
  KASSA_LINK_UNDECIDED,
  KASSA_LINK_IGNORED,
  KASSA_LINK_AUTOMATIC, /* to the account that kassa_feed_suggest_account() finds, or else a new one */
  KASSA_LINK_NEW,
  KASSA_LINK_EXISTING,
} KassaLinkMode;

/* An account at the bank. */
typedef struct
{
  char *key; /* the provider's ID of it */
  char *name, *institution;
  char *number; /* or NULL */
  const KassaCurrency *currency;
  KassaAccountKind kind;

  KassaLinkMode mode;
  gboolean is_private;                                  /* the account that is still to be found or created */
  KassaId account;                                      /* for KASSA_LINK_EXISTING */
  KassaDate first_date, complete_until, last_line_date; /* of what was imported */
  char *problem;                                        /* of the last fetch, or NULL */

  /* The current download. These are not stored. */
  gboolean is_listed;
  KassaStatement *statement;                   /* with one account; NULL if nothing was downloaded */
  KassaDate downloaded_from, downloaded_until; /* the latter is 0 if lines may be missing */
} KassaFeedAccount;

/* A connection to a provider. Its credentials are in the keyring under its `id`. */
struct KassaFeed
{
  KassaId id;
  const KassaFeedProvider *provider;
  GPtrArray *accounts;   /* KassaFeedAccount */
  GArray *request_times; /* gint64; all times are Unix seconds */
  gint64 attempted_at, fetched_at, consent_ends_at, retry_at;
  gboolean needs_consent;
  /* How accounts are linked that the provider lists before the first fetch has succeeded. */
  gboolean links_automatically, links_privately;
  char *problem; /* of the last fetch, or NULL */

  gint64 now; /* of the current download; not stored */
};

KassaFeed *kassa_feed_new (const KassaFeedProvider *provider);
void kassa_feed_free (KassaFeed *self);
JsonObject *kassa_feed_to_json (const KassaFeed *self);
KassaFeed *kassa_feed_from_json (JsonObject *object, const KassaFeedProvider *provider);
/* Its banks' names, or else the provider's. */
char *kassa_feed_dup_title (const KassaFeed *self);

/* The day in UTC, so that all computers give a line the same date. 0 if it is out of range. */
KassaDate kassa_feed_time_to_date (gint64 time);
gint64 kassa_feed_date_to_time (KassaDate date);
/* Fails if the provider's `daily_limit` is reached. */
gboolean kassa_feed_count_request (KassaFeed *self, GError **error);

/* `name` and `institution` may be NULL. */
KassaFeedAccount *kassa_feed_account_new (const char *key, const char *name, const char *institution,
                                          const KassaCurrency *currency);
void kassa_feed_account_free (KassaFeedAccount *self);
/* Marks the accounts that `listed` (KassaFeedAccount) has as `is_listed`, and adds those that are new. An
 * account whose key has changed is found by its number, or by its name. */
void kassa_feed_update_accounts (KassaFeed *self, GPtrArray *listed);
KassaFeedAccount *kassa_feed_find_account (KassaFeed *self, const char *key);
/* `account_id` is NULL unless `mode` is KASSA_LINK_EXISTING. Another link starts with a first fetch. */
void kassa_feed_account_link (KassaFeedAccount *self, KassaLinkMode mode, const char *account_id);
gboolean kassa_feed_account_is_linked (const KassaFeedAccount *self);
/* The first day to download, or 0 for none. */
KassaDate kassa_feed_account_get_start (const KassaFeedAccount *self, const KassaFeed *feed);
/* Replaces `statement` with an empty one that starts on `start`. */
void kassa_feed_account_begin_statement (KassaFeedAccount *self, KassaDate start);
KassaStatementAccount *kassa_feed_account_get_source (const KassaFeedAccount *self);
/* Reads the member `name`, which is a decimal string. */
gboolean kassa_feed_read_amount (JsonObject *object, const char *name, KassaMilli *amount);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaFeed, kassa_feed_free)
