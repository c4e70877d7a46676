#include "kassa-proxy.h"

#include <gio/gio.h>

#define TUNNEL_TICK_MS 10

static struct
{
  GMutex mutex;
  GPtrArray *log;
  KassaProxyFunc func;
  gpointer data;
  int upstream;
  int sockets;
  int n_open_sockets;
} proxy;

static void
exchange_clear (gpointer data)
{
  KassaExchange *self = data;

  g_free (self->head);
  g_free (self->body);
  g_clear_pointer (&self->request, json_object_unref);
}

KassaExchange *
kassa_exchange_ref (KassaExchange *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
kassa_exchange_unref (KassaExchange *self)
{
  g_atomic_rc_box_release_full (self, exchange_clear);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaExchange, kassa_exchange_unref)

static void
set_header (KassaExchange *self, const char *name, const char *value)
{
  g_autofree char *prefix = g_strdup_printf ("\r\n%s: ", name);
  g_autofree char *old = self->head;
  const char *line = strstr (old, prefix);

  if (!line)
    line = strstr (old, "\r\n\r\n");
  self->head =
      g_strdup_printf ("%.*s%s%s%s", (int) (line - old), old, prefix, value, strstr (line + 2, "\r\n"));
}

void
kassa_exchange_set_token (KassaExchange *self, const char *token)
{
  g_autofree char *value = g_strconcat ("Bearer ", token, NULL);

  set_header (self, "Authorization", value);
}

static gboolean
receive_bytes (GSocket *socket, GString *into)
{
  char buffer[16384];
  gssize size = g_socket_receive (socket, buffer, sizeof buffer, NULL, NULL);

  g_string_append_len (into, buffer, MAX (size, 0));
  return size > 0;
}

static gboolean
send_all (GSocket *socket, const char *bytes, gsize size)
{
  for (gssize sent; size > 0; bytes += sent, size -= sent)
    if ((sent = g_socket_send (socket, bytes, size, NULL, NULL)) < 0)
      return FALSE;
  return TRUE;
}

static GSocket *
socket_new (void)
{
  return g_socket_new (G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_TCP, NULL);
}

static GSocket *
send_upstream (const KassaExchange *exchange)
{
  g_autoptr (GSocket) server = socket_new ();
  g_autoptr (GSocketAddress) address =
      g_inet_socket_address_new_from_string ("127.0.0.1", g_atomic_int_get (&proxy.upstream));
  g_autofree char *text = g_strconcat (exchange->head, exchange->body, NULL);

  if (!g_socket_connect (server, address, NULL, NULL) || !send_all (server, text, strlen (text)))
    return NULL;
  return g_steal_pointer (&server);
}

char *
kassa_exchange_forward (const KassaExchange *self)
{
  g_autoptr (GSocket) server = send_upstream (self);
  GString *response = g_string_new (NULL);

  while (server && receive_bytes (server, response))
    ;
  return g_string_free (response, response->len == 0);
}

char *
kassa_response_new (guint status, const char *body)
{
  return g_strdup_printf ("HTTP/1.1 %u Test\r\nContent-Length: %zu\r\n\r\n%s", status, strlen (body), body);
}

static KassaExchange *
read_exchange (GSocket *client)
{
  g_autoptr (GString) text = g_string_new (NULL);

  while (!strstr (text->str, "\r\n\r\n"))
    if (!receive_bytes (client, text))
      return NULL;

  g_autoptr (KassaExchange) self = g_atomic_rc_box_new0 (KassaExchange);
  gsize head_size = strstr (text->str, "\r\n\r\n") + 4 - text->str;

  self->head = g_strndup (text->str, head_size);
  const char *length = strstr (self->head, "Content-Length:");
  while (length && text->len < head_size + g_ascii_strtoull (strchr (length, ':') + 1, NULL, 10))
    if (!receive_bytes (client, text))
      return NULL;
  self->body = g_strdup (text->str + head_size);

  const char *path = strchr (self->head, '/');
  g_autofree char *bare_path = g_strndup (path, strcspn (path, "? "));
  g_autoptr (JsonObject) body = *self->body ? kassa_json_parse (self->body, -1) : NULL;

  self->function = g_intern_string (strrchr (bare_path, '/') + 1);
  if (kassa_json_get_object (body, "request"))
    self->request = json_object_ref (kassa_json_get_object (body, "request"));
  return g_steal_pointer (&self);
}

static gboolean
relay_bytes (GSocket *from, GSocket *to)
{
  g_autoptr (GString) bytes = g_string_new (NULL);

  return receive_bytes (from, bytes)
         && (g_atomic_int_get (&proxy.sockets) == KASSA_SOCKETS_MUTE
             || send_all (to, bytes->str, bytes->len));
}

static gboolean
passes_sockets (void)
{
  return g_atomic_int_get (&proxy.sockets) != KASSA_SOCKETS_BLOCKED;
}

static void
tunnel_websocket (GSocket *client, const KassaExchange *upgrade)
{
  g_autoptr (GSocket) server = passes_sockets () ? send_upstream (upgrade) : NULL;

  if (!server)
    return;

  GPollFD ends[] = { { g_socket_get_fd (client), G_IO_IN }, { g_socket_get_fd (server), G_IO_IN } };
  g_atomic_int_inc (&proxy.n_open_sockets);
  while (passes_sockets ())
    if (g_poll (ends, 2, TUNNEL_TICK_MS) > 0
        && ((ends[0].revents && !relay_bytes (client, server))
            || (ends[1].revents && !relay_bytes (server, client))))
      break;
  g_atomic_int_add (&proxy.n_open_sockets, -1);
}

static void
serve_connection (gpointer socket, gpointer unused)
{
  g_autoptr (GSocket) client = socket;
  g_autoptr (KassaExchange) exchange = read_exchange (client);

  if (!exchange)
    return;
  if (g_str_equal (exchange->function, "websocket"))
    {
      tunnel_websocket (client, exchange);
      return;
    }

  set_header (exchange, "Connection", "close");
  g_mutex_lock (&proxy.mutex);
  g_ptr_array_add (proxy.log, kassa_exchange_ref (exchange));
  KassaProxyFunc func = proxy.func;
  gpointer data = proxy.data;
  g_mutex_unlock (&proxy.mutex);

  g_autofree char *response = func ? func (exchange, data) : kassa_exchange_forward (exchange);
  const char *headers = response ? strstr (response, "\r\n") : NULL;
  if (!headers)
    return;

  /* The server does not repeat this header, and the client would use the connection again. */
  g_autofree char *closing =
      g_strdup_printf ("%.*s\r\nConnection: close%s", (int) (headers - response), response, headers);
  send_all (client, closing, strlen (closing));
}

static gpointer
accept_clients (gpointer listener)
{
  GThreadPool *pool = g_thread_pool_new (serve_connection, NULL, -1, FALSE, NULL);

  for (GSocket *client; (client = g_socket_accept (listener, NULL, NULL));)
    g_thread_pool_push (pool, client, NULL);
  return NULL;
}

const char *
kassa_proxy_start (void)
{
  GSocket *listener = socket_new ();
  g_autoptr (GSocketAddress) any_port = g_inet_socket_address_new_from_string ("127.0.0.1", 0);

  g_assert_true (g_socket_bind (listener, any_port, FALSE, NULL) && g_socket_listen (listener, NULL));
  proxy.log = g_ptr_array_new_with_free_func ((GDestroyNotify) kassa_exchange_unref);

  g_autoptr (GSocketAddress) bound = g_socket_get_local_address (listener, NULL);
  g_autofree char *url =
      g_strdup_printf ("http://127.0.0.1:%u", g_inet_socket_address_get_port (G_INET_SOCKET_ADDRESS (bound)));

  g_thread_unref (g_thread_new ("proxy", accept_clients, listener));
  return g_intern_string (url);
}

void
kassa_proxy_set_upstream (guint16 port)
{
  g_atomic_int_set (&proxy.upstream, port);
}

void
kassa_proxy_set_func (KassaProxyFunc func, gpointer data)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&proxy.mutex);

  proxy.func = func;
  proxy.data = data;
}

void
kassa_proxy_set_sockets (KassaSockets sockets)
{
  g_atomic_int_set (&proxy.sockets, sockets);
}

int
kassa_proxy_count_open_sockets (void)
{
  return g_atomic_int_get (&proxy.n_open_sockets);
}

void
kassa_proxy_clear_log (void)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&proxy.mutex);

  g_ptr_array_set_size (proxy.log, 0);
}

static GPtrArray *
list_requests (const char *function)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&proxy.mutex);
  GPtrArray *requests = g_ptr_array_new ();

  for (guint i = 0; i < proxy.log->len; i++)
    if (g_str_equal (((KassaExchange *) proxy.log->pdata[i])->function, function))
      g_ptr_array_add (requests, ((KassaExchange *) proxy.log->pdata[i])->request);
  return requests;
}

guint
kassa_proxy_count (const char *function)
{
  g_autoptr (GPtrArray) requests = list_requests (function);

  return requests->len;
}

JsonObject *
kassa_proxy_get_request (const char *function, int index)
{
  g_autoptr (GPtrArray) requests = list_requests (function);
  guint position = index < 0 ? requests->len + index : (guint) index;

  g_assert_cmpuint (position, <, requests->len);
  return requests->pdata[position];
}
