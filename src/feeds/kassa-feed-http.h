#pragma once

#include "model/kassa-json.h"

#include <gio/gio.h>

#define KASSA_FEED_ERROR (kassa_feed_error_quark ())

typedef enum
{
  KASSA_FEED_ERROR_UNAVAILABLE, /* a later attempt may succeed */
  KASSA_FEED_ERROR_RATE_LIMIT,
  KASSA_FEED_ERROR_CONSENT, /* the user has to connect again */
  KASSA_FEED_ERROR_PERIOD,  /* the bank refuses the range of dates */
} KassaFeedError;

GQuark kassa_feed_error_quark (void);

/* Sets a KASSA_FEED_ERROR and is FALSE. */
#define kassa_feed_fail(error, code, ...)                                                                    \
  (g_set_error ((error), KASSA_FEED_ERROR, (code), __VA_ARGS__), FALSE)

typedef struct
{
  const char *method; /* NULL for GET */
  const char *url;    /* a user and password in it are sent as Basic authentication */
  const char *bearer_token;
  JsonObject *body;
} KassaFeedRequest;

/* Fails unless `url` has HTTPS, or HTTP to a loopback address. No error message quotes it. */
gboolean kassa_feed_http_check_url (const char *url, GError **error);
/* Blocks, and returns the body for any `status` but a redirect, which is an error and is not followed. */
GBytes *kassa_feed_http_send (const KassaFeedRequest *request, guint *status, GCancellable *cancellable,
                              GError **error);
/* NULL unless `body` is a JSON object. */
JsonObject *kassa_feed_http_parse_json (GBytes *body);
/* Sets the error for a response that the provider's protocol does not explain, and is FALSE. */
gboolean kassa_feed_http_fail (const char *service, guint status, GError **error);
