#include "config.h"

#include "sync/kassa-http.h"

#include "crypto/kassa-wire-codec.h"
#include "sync/kassa-address.h"
#include "sync/kassa-sync-error.h"

#include <glib/gi18n.h>

/* Longer than the server's statement time-out, so that its own answer comes first. */
#define TIMEOUT_SECONDS 20
#define IDLE_TIMEOUT_SECONDS 20

SoupSession *
kassa_http_session_new (const KassaServer *server)
{
  SoupSession *session =
      soup_session_new_with_options ("timeout", TIMEOUT_SECONDS, "idle-timeout", IDLE_TIMEOUT_SECONDS,
                                     "user-agent", "Kassa/" PACKAGE_VERSION, NULL);

  /* Without authorities, every certificate comes to the fingerprint check. */
  if (server->fingerprint)
    soup_session_set_tls_database (session, NULL);
  /* Plain http is allowed there only because it stays on this computer. */
  if (kassa_server_is_loopback (server))
    soup_session_set_proxy_resolver (session, NULL);
  return session;
}

static char *
compute_fingerprint (GTlsCertificate *certificate)
{
  g_autoptr (GByteArray) der = NULL;

  g_object_get (certificate, "certificate", &der, NULL);
  return g_compute_checksum_for_data (G_CHECKSUM_SHA256, der->data, der->len);
}

static gboolean
has_fingerprint (SoupMessage *message, GTlsCertificate *certificate, GTlsCertificateFlags errors,
                 gpointer expected)
{
  g_autofree char *fingerprint = compute_fingerprint (certificate);

  return g_str_equal (fingerprint, expected);
}

static void
free_closure_data (gpointer data, GClosure *closure)
{
  g_free (data);
}

static gboolean
is_idempotent (const char *path)
{
  static const char *const functions[] = { "/sync_all",   "/sync_push", "/unpack_bookings",
                                           "/find_files", "/get_chunk", "/put_chunk",
                                           NULL };

  return g_strv_contains (functions, strrchr (path, '/'));
}

SoupMessage *
kassa_http_message_new (const KassaServer *server, const char *method, const char *path, GError **error)
{
  /* The address comes from the book's file, which may come from anywhere. */
  g_auto (KassaServer) checked = { NULL };
  if (!kassa_server_parse (&checked, server->url, server->api_key, server->fingerprint, error))
    return NULL;

  g_autofree char *url = g_strconcat (checked.url, path, NULL);
  SoupMessage *message = soup_message_new (method, url);

  soup_message_add_flags (message, SOUP_MESSAGE_NO_REDIRECT);
  /* libsoup opens a new connection for any other POST, which costs a round trip and a TLS handshake. */
  if (is_idempotent (path))
    soup_message_add_flags (message, SOUP_MESSAGE_IDEMPOTENT);
  /* HTTP/2 connections cannot pass between the threads that take turns at sending. */
  soup_message_set_force_http1 (message, TRUE);
  if (checked.api_key)
    soup_message_headers_replace (soup_message_get_request_headers (message), "apikey", checked.api_key);
  if (checked.fingerprint)
    g_signal_connect_data (message, "accept-certificate", G_CALLBACK (has_fingerprint),
                           g_strdup (checked.fingerprint), free_closure_data, 0);
  return message;
}

static GError *
explain_network_error (const KassaServer *server, const GError *cause)
{
  if (g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return g_error_copy (cause);
  if (g_error_matches (cause, G_TLS_ERROR, G_TLS_ERROR_BAD_CERTIFICATE))
    return g_error_new (KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_CERTIFICATE,
                        server->fingerprint ? _ ("The certificate of %s is not the one that this book trusts")
                                            : _ ("The certificate of %s is not signed by a known authority"),
                        server->url);
  return g_error_new (KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_UNREACHABLE, _ ("Cannot reach the server at %s: %s"),
                      server->url, cause->message);
}

char *
kassa_http_send_text (SoupSession *session, const KassaServer *server, const char *method, const char *path,
                      const char *token, const char *body, GCancellable *cancellable, GError **error)
{
  g_autoptr (SoupMessage) message = kassa_http_message_new (server, method, path, error);
  g_autoptr (GError) cause = NULL;

  if (!message)
    return NULL;
  if (token)
    {
      g_autofree char *authorization = g_strconcat ("Bearer ", token, NULL);

      soup_message_headers_replace (soup_message_get_request_headers (message), "Authorization",
                                    authorization);
    }
  if (body)
    {
      g_autoptr (GBytes) bytes = g_bytes_new (body, strlen (body));

      soup_message_set_request_body_from_bytes (message, "application/json", bytes);
    }

  g_autoptr (GBytes) answer = soup_session_send_and_read (session, message, cancellable, &cause);
  guint status = soup_message_get_status (message);

  if (!answer || !SOUP_STATUS_IS_SUCCESSFUL (status))
    {
      g_propagate_error (error, answer ? kassa_sync_error_from_answer (server->url, status, answer)
                                       : explain_network_error (server, cause));
      return NULL;
    }
  if (status == SOUP_STATUS_NO_CONTENT)
    return g_strdup ("{}");

  GByteArray *text = g_bytes_unref_to_array (g_steal_pointer (&answer));
  return (char *) g_byte_array_free (g_byte_array_append (text, (const guint8 *) "", 1), FALSE);
}

JsonObject *
kassa_http_parse_answer (const KassaServer *server, const char *text, GError **error)
{
  JsonObject *object = kassa_json_parse_except (text, -1, KASSA_PACK_BOOKINGS_FIELD);

  /* A hotel's sign-in page looks like this, and goes away. */
  if (!object)
    g_set_error (error, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_UNREACHABLE,
                 _ ("What answers at %s is not a Kassa server (HTTP status %u)"), server->url,
                 SOUP_STATUS_OK);
  return object;
}

JsonObject *
kassa_http_send (SoupSession *session, const KassaServer *server, const char *method, const char *path,
                 const char *token, const char *body, GCancellable *cancellable, GError **error)
{
  g_autofree char *text =
      kassa_http_send_text (session, server, method, path, token, body, cancellable, error);

  return text ? kassa_http_parse_answer (server, text, error) : NULL;
}

static gboolean
note_fingerprint (SoupMessage *message, GTlsCertificate *certificate, GTlsCertificateFlags errors,
                  gpointer data)
{
  char **fingerprint = data;

  g_free (*fingerprint);
  *fingerprint = compute_fingerprint (certificate);
  return FALSE;
}

char *
kassa_http_fetch_fingerprint (const KassaServer *server, GCancellable *cancellable, GError **error)
{
  KassaServer unpinned = { .url = server->url };
  g_autoptr (SoupSession) session = kassa_http_session_new (&unpinned);
  g_autoptr (SoupMessage) message = kassa_http_message_new (&unpinned, SOUP_METHOD_HEAD, "/", error);
  g_autoptr (GError) cause = NULL;
  char *fingerprint = NULL;

  if (!message)
    return NULL;
  soup_session_set_tls_database (session, NULL);
  g_signal_connect (message, "accept-certificate", G_CALLBACK (note_fingerprint), &fingerprint);

  g_autoptr (GBytes) answer = soup_session_send_and_read (session, message, cancellable, &cause);
  if (answer)
    g_set_error (error, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_REFUSED, _ ("The server at %s has no certificate"),
                 server->url);
  else if (!fingerprint)
    g_propagate_error (error, explain_network_error (server, cause));
  return fingerprint;
}
