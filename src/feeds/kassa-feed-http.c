#include "config.h"

#include "feeds/kassa-feed-http.h"

#include "model/kassa-error.h"
#include "sync/kassa-address.h"

#include <glib/gi18n.h>
#include <libsoup/soup.h>

/* A provider may ask the bank before it responds. */
#define TIMEOUT_SECONDS 120
#define MAX_RESPONSE_MIB 32
#define READ_SIZE (64 * 1024)

G_DEFINE_QUARK (kassa_feed_error, kassa_feed_error)

static gboolean
is_loopback_url (const char *url)
{
  return kassa_server_is_loopback (&(KassaServer){ .url = (char *) url });
}

gboolean
kassa_feed_http_check_url (const char *url, GError **error)
{
  g_autoptr (GUri) uri = g_uri_parse (url, SOUP_HTTP_URI_FLAGS, NULL);
  const char *host = uri ? g_uri_get_host (uri) : NULL;

  return (host && *host
          && (g_str_equal (g_uri_get_scheme (uri), "https")
              || (g_str_equal (g_uri_get_scheme (uri), "http") && is_loopback_url (url))))
         || kassa_fail (error, KASSA_ERROR_INVALID, _ ("The service’s address must start with https://"));
}

static SoupMessage *
create_message (const KassaFeedRequest *request)
{
  g_autoptr (GUri) uri = g_uri_parse (request->url, SOUP_HTTP_URI_FLAGS, NULL);
  g_autofree char *url = g_uri_to_string_partial (uri, G_URI_HIDE_USERINFO), *authorization = NULL;
  SoupMessage *message = soup_message_new (request->method ? request->method : "GET", url);
  SoupMessageHeaders *headers = soup_message_get_request_headers (message);

  soup_message_add_flags (message, SOUP_MESSAGE_NO_REDIRECT);
  if (request->bearer_token)
    authorization = g_strconcat ("Bearer ", request->bearer_token, NULL);
  else if (g_uri_get_userinfo (uri))
    {
      g_autofree char *credentials = g_uri_unescape_string (g_uri_get_userinfo (uri), NULL);
      g_autofree char *encoded =
          g_base64_encode ((guchar *) credentials, credentials ? strlen (credentials) : 0);

      authorization = g_strconcat ("Basic ", encoded, NULL);
    }
  if (authorization)
    soup_message_headers_replace (headers, "Authorization", authorization);
  if (request->body)
    {
      char *text = kassa_json_print (request->body);
      g_autoptr (GBytes) bytes = g_bytes_new_take (text, strlen (text));

      soup_message_set_request_body_from_bytes (message, "application/json", bytes);
    }
  else if (request->method)
    soup_message_headers_set_content_length (headers, 0);
  return message;
}

static GBytes *
read_body (GInputStream *stream, GCancellable *cancellable, GError **error)
{
  g_autoptr (GByteArray) body = g_byte_array_new ();
  g_autofree guint8 *buffer = g_malloc (READ_SIZE);

  for (gssize size; (size = g_input_stream_read (stream, buffer, READ_SIZE, cancellable, error)) != 0;)
    {
      if (size < 0)
        return NULL;
      if (g_byte_array_append (body, buffer, size)->len > MAX_RESPONSE_MIB * 1024 * 1024)
        {
          g_set_error (error, KASSA_ERROR, KASSA_ERROR_LIMIT, _ ("The response is larger than %d MiB"),
                       MAX_RESPONSE_MIB);
          return NULL;
        }
    }
  return g_byte_array_free_to_bytes (g_steal_pointer (&body));
}

static GBytes *
send_message (SoupMessage *message, gboolean is_loopback, GCancellable *cancellable, GError **error)
{
  g_autoptr (SoupSession) session = soup_session_new_with_options ("timeout", TIMEOUT_SECONDS, "user-agent",
                                                                   "Kassa/" PACKAGE_VERSION, NULL);

  if (is_loopback)
    soup_session_set_proxy_resolver (session, NULL);
  soup_session_remove_feature_by_type (session, SOUP_TYPE_AUTH_MANAGER);

  g_autoptr (GInputStream) stream = soup_session_send (session, message, cancellable, error);
  return stream ? read_body (stream, cancellable, error) : NULL;
}

GBytes *
kassa_feed_http_send (const KassaFeedRequest *request, guint *status, GCancellable *cancellable,
                      GError **error)
{
  if (!kassa_feed_http_check_url (request->url, error))
    return NULL;

  /* libsoup dispatches some of its work on the thread's default context. */
  g_autoptr (GMainContext) context = g_main_context_new ();
  g_autoptr (GMainContextPusher) pusher G_GNUC_UNUSED = g_main_context_pusher_new (context);
  g_autoptr (SoupMessage) message = create_message (request);
  g_autoptr (GError) cause = NULL;
  g_autoptr (GBytes) body = send_message (message, is_loopback_url (request->url), cancellable, &cause);
  const char *host = g_uri_get_host (soup_message_get_uri (message));

  while (g_main_context_iteration (context, FALSE))
    ;
  *status = soup_message_get_status (message);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;
  if (!body)
    g_set_error (error, KASSA_FEED_ERROR, KASSA_FEED_ERROR_UNAVAILABLE,
                 _ ("Cannot reach the server at %s: %s"), host, cause->message);
  else if (SOUP_STATUS_IS_REDIRECTION (*status))
    g_set_error (error, KASSA_FEED_ERROR, KASSA_FEED_ERROR_UNAVAILABLE,
                 _ ("%s responded with a redirect, which Kassa does not follow"), host);
  else
    return g_steal_pointer (&body);
  return NULL;
}

JsonObject *
kassa_feed_http_parse_json (GBytes *body)
{
  gsize size;
  const char *text = g_bytes_get_data (body, &size);

  return size > 0 ? kassa_json_parse (text, (gssize) size) : NULL;
}

gboolean
kassa_feed_http_fail (const char *service, guint status, GError **error)
{
  if (status == 429)
    return kassa_feed_fail (error, KASSA_FEED_ERROR_RATE_LIMIT,
                            _ ("The rate limit of %s is reached; try again later"), service);
  return kassa_feed_fail (error, KASSA_FEED_ERROR_UNAVAILABLE,
                          _ ("%s sent a response that Kassa cannot read (HTTP status %u); try again later"),
                          service, status);
}
