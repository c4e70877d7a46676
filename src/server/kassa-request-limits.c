#include "server/kassa-request-limits.h"

#include "server/kassa-call.h"
#include "server/kassa-rpc.h"

#define MAX_CONNECTIONS 4000
/* Every idle connection slows each turn of the loop. */
#define MAX_KEPT_ALIVE 64
#define MAX_RPC_BODY (2 * 1024 * 1024)
#define MAX_OTHER_BODY (16 * 1024)
/* Up to here an oversized body is read and dropped, because most clients only listen once they have sent. */
#define MAX_DRAINED_BODY (16 * 1024 * 1024)
#define HANDSHAKE_SECONDS 10
#define REQUEST_SECONDS 120
#define SOCKET_KEY "kassa-socket"
#define CONNECTION_KEY "kassa-connection"
#define TOO_LARGE "The body is larger than 2 MiB for a function, or 16 KiB for anything else."

/* Lives as long as its socket speaks HTTP. */
typedef struct
{
  goffset received;
  GSource *deadline;
} Connection;

static guint n_connections;

static GSource *
attach_source (GSource *source, GSourceFunc callback, gpointer data, GDestroyNotify destroy)
{
  g_source_set_callback (source, callback, data, destroy);
  g_source_attach (source, g_main_context_get_thread_default ());
  return source;
}

static void
connection_free (gpointer data)
{
  Connection *connection = data;

  g_source_destroy (connection->deadline);
  g_source_unref (connection->deadline);
  g_free (connection);
  n_connections--;
}

/* Of all that we give libsoup for a connection, a message leads back only to the addresses. */
static GSocket *
get_socket (SoupServerMessage *message)
{
  return g_object_get_data (G_OBJECT (soup_server_message_get_remote_address (message)), SOCKET_KEY);
}

static gboolean
hang_up (gpointer socket)
{
  g_socket_shutdown (socket, TRUE, TRUE, NULL);
  return G_SOURCE_REMOVE;
}

static void
start_clock (GSocket *socket, guint seconds)
{
  Connection *connection = g_new0 (Connection, 1);

  n_connections++;
  connection->deadline = attach_source (g_timeout_source_new_seconds (seconds), hang_up, socket, NULL);
  g_object_set_data_full (G_OBJECT (socket), CONNECTION_KEY, connection, connection_free);
}

/* libsoup answers only after the whole body, so this takes the connection from it. */
static gboolean
refuse_unread (gpointer data)
{
  SoupServerMessage *message = data;
  g_autofree char *body = NULL;
  g_autofree char *response = NULL;
  g_autoptr (GIOStream) stream = NULL;

  body = kassa_format_error (g_uri_get_path (soup_server_message_get_uri (message)),
                             SOUP_STATUS_REQUEST_ENTITY_TOO_LARGE, "too_large", TOO_LARGE);
  response = g_strdup_printf ("HTTP/1.1 413 Content Too Large\r\nConnection: close\r\n"
                              "Content-Type: application/json\r\nContent-Length: %zu\r\n\r\n%s",
                              strlen (body), body);
  stream = soup_server_message_steal_connection (message);
  if (stream == NULL)
    return G_SOURCE_REMOVE;
  g_pollable_output_stream_write_nonblocking (
      G_POLLABLE_OUTPUT_STREAM (g_io_stream_get_output_stream (stream)), response, strlen (response), NULL,
      NULL);
  g_io_stream_close_async (stream, G_PRIORITY_DEFAULT, NULL, NULL, NULL);
  return G_SOURCE_REMOVE;
}

static void
check_size (SoupServerMessage *message, goffset size)
{
  GUri *uri = soup_server_message_get_uri (message);
  gboolean is_rpc = uri != NULL && g_str_has_prefix (g_uri_get_path (uri), KASSA_RPC_PREFIX);

  if (uri == NULL || size <= (is_rpc ? MAX_RPC_BODY : MAX_OTHER_BODY))
    return;
  soup_message_body_set_accumulate (soup_server_message_get_request_body (message), FALSE);
  if (size > MAX_DRAINED_BODY)
    {
      soup_server_message_pause (message);
      g_source_unref (
          attach_source (g_idle_source_new (), refuse_unread, g_object_ref (message), g_object_unref));
    }
  else if (soup_server_message_get_status (message) != SOUP_STATUS_REQUEST_ENTITY_TOO_LARGE)
    kassa_refuse (message, SOUP_STATUS_REQUEST_ENTITY_TOO_LARGE, "too_large", TOO_LARGE);
}

static void
on_got_headers (SoupServerMessage *message)
{
  SoupMessageHeaders *headers = soup_server_message_get_request_headers (message);

  if (n_connections > MAX_KEPT_ALIVE && soup_message_headers_get_one (headers, "Upgrade") == NULL)
    soup_message_headers_replace (soup_server_message_get_response_headers (message), "Connection", "close");
  check_size (message, soup_message_headers_get_content_length (headers));
}

static void
on_got_chunk (SoupServerMessage *message, GBytes *chunk)
{
  Connection *connection = g_object_get_data (G_OBJECT (get_socket (message)), CONNECTION_KEY);

  connection->received += g_bytes_get_size (chunk);
  check_size (message, connection->received);
}

/* From here on the doorbell watches the connection. */
static void
on_wrote_informational (SoupServerMessage *message)
{
  if (soup_server_message_get_status (message) == SOUP_STATUS_SWITCHING_PROTOCOLS)
    g_object_set_data (G_OBJECT (get_socket (message)), CONNECTION_KEY, NULL);
}

/* Emitted when a connection is accepted, and again whenever it is ready for another request. */
static void
on_request_started (SoupServer *server, SoupServerMessage *message)
{
  start_clock (get_socket (message), REQUEST_SECONDS);
  g_signal_connect (message, "got-headers", G_CALLBACK (on_got_headers), NULL);
  g_signal_connect (message, "got-chunk", G_CALLBACK (on_got_chunk), NULL);
  g_signal_connect (message, "wrote-informational", G_CALLBACK (on_wrote_informational), NULL);
}

void
kassa_request_limits_install (SoupServer *server)
{
  g_signal_connect (server, "request-started", G_CALLBACK (on_request_started), NULL);
}

gboolean
kassa_request_limits_admit (GSocket *socket)
{
  if (n_connections >= MAX_CONNECTIONS)
    return FALSE;
  start_clock (socket, HANDSHAKE_SECONDS);
  return TRUE;
}

void
kassa_request_limits_serve (SoupServer *server, GSocket *socket, GIOStream *stream)
{
  g_autoptr (GSocketAddress) local = g_socket_get_local_address (socket, NULL);
  g_autoptr (GSocketAddress) remote = g_socket_get_remote_address (socket, NULL);

  if (local == NULL || remote == NULL)
    return;
  g_object_set_data (G_OBJECT (remote), SOCKET_KEY, socket);
  soup_server_accept_iostream (server, stream, local, remote, NULL);
}
