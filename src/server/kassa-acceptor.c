/* libsoup could do this itself, but it does not require a close-notify during the handshake. GIO's OpenSSL
 * backend then takes a peer that hangs up for a finished handshake, and crashes. */

#include "server/kassa-acceptor.h"

#include <netinet/in.h>
#include <netinet/tcp.h>

#include "server/kassa-request-limits.h"

#define PAUSE_AFTER_FAILURE (10 * G_TIME_SPAN_MILLISECOND)

struct _KassaAcceptor
{
  SoupServer *server;
  GTlsCertificate *certificate;
  GCancellable *cancellable;
  GSource *source;
  GMainContext *idle_context;
  guint n_pending_connections;
};

typedef struct
{
  KassaAcceptor *acceptor;
  GSocket *socket;
  GIOStream *stream;
} PendingConnection;

static void
finish_handshake (PendingConnection *pending, gboolean welcome)
{
  if (welcome)
    kassa_request_limits_serve (pending->acceptor->server, pending->socket, pending->stream);
  else
    g_socket_close (pending->socket, NULL);
  pending->acceptor->n_pending_connections--;
  g_object_unref (pending->stream);
  g_object_unref (pending->socket);
  g_free (pending);
}

static void
on_handshake_done (GObject *source, GAsyncResult *result, gpointer pending)
{
  gboolean done = g_tls_connection_handshake_finish (G_TLS_CONNECTION (source), result, NULL);

  /* HTTP and websockets mark their own ends. */
  g_tls_connection_set_require_close_notify (G_TLS_CONNECTION (source), FALSE);
  finish_handshake (pending, done);
}

/* A handshake occupies a thread, so it waits for the peer to speak. */
static gboolean
on_first_bytes (GSocket *socket, GIOCondition condition, gpointer data)
{
  PendingConnection *pending = data;
  KassaAcceptor *self = pending->acceptor;
  GIOStream *secured = g_socket_get_available_bytes (socket) > 0
                           ? g_tls_server_connection_new (pending->stream, self->certificate, NULL)
                           : NULL;

  if (secured == NULL)
    {
      finish_handshake (pending, FALSE);
      return G_SOURCE_REMOVE;
    }
  g_object_unref (pending->stream);
  pending->stream = secured;
  g_tls_connection_handshake_async (G_TLS_CONNECTION (secured), G_PRIORITY_DEFAULT, self->cancellable,
                                    on_handshake_done, pending);
  return G_SOURCE_REMOVE;
}

static GSource *
watch_socket (KassaAcceptor *self, GSocket *socket, GSocketSourceFunc callback, gpointer data)
{
  GSource *source = g_socket_create_source (socket, G_IO_IN, self->cancellable);

  g_source_set_callback (source, G_SOURCE_FUNC (callback), data, NULL);
  g_source_attach (source, g_main_context_get_thread_default ());
  return source;
}

static gboolean
on_incoming (GSocket *listening, GIOCondition condition, gpointer data)
{
  KassaAcceptor *self = data;
  g_autoptr (GSocket) socket = g_socket_accept (listening, NULL, NULL);
  PendingConnection *pending;

  /* With no descriptor left, the socket stays readable. */
  if (socket == NULL)
    g_usleep (PAUSE_AFTER_FAILURE);
  if (socket == NULL || !kassa_request_limits_admit (socket))
    return G_SOURCE_CONTINUE;

  g_socket_set_option (socket, IPPROTO_TCP, TCP_NODELAY, TRUE, NULL);
  pending = g_new0 (PendingConnection, 1);
  pending->acceptor = self;
  pending->socket = g_object_ref (socket);
  pending->stream = G_IO_STREAM (g_socket_connection_factory_create_connection (socket));
  self->n_pending_connections++;
  if (self->certificate != NULL)
    g_source_unref (watch_socket (self, socket, on_first_bytes, pending));
  else
    finish_handshake (pending, TRUE);
  return G_SOURCE_CONTINUE;
}

KassaAcceptor *
kassa_acceptor_new (SoupServer *server, GSocket *socket, GTlsCertificate *certificate)
{
  KassaAcceptor *self = g_new0 (KassaAcceptor, 1);

  self->server = server;
  self->certificate = certificate;
  self->cancellable = g_cancellable_new ();

  /* libsoup keeps connections alive only while it has a listener. It gets one in a context that never runs.
   */
  self->idle_context = g_main_context_new ();
  g_main_context_push_thread_default (self->idle_context);
  soup_server_listen_socket (server, socket, 0, NULL);
  g_main_context_pop_thread_default (self->idle_context);

  g_socket_set_blocking (socket, FALSE);
  self->source = watch_socket (self, socket, on_incoming, self);
  return self;
}

void
kassa_acceptor_free (KassaAcceptor *self)
{
  g_source_destroy (self->source);
  g_source_unref (self->source);
  g_cancellable_cancel (self->cancellable);
  while (self->n_pending_connections > 0)
    g_main_context_iteration (g_main_context_get_thread_default (), TRUE);
  g_object_unref (self->cancellable);
  g_main_context_unref (self->idle_context);
  g_free (self);
}
