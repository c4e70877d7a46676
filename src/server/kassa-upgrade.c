#include "server/kassa-upgrade.h"

#define MAX_SOCKETS 4000

typedef struct
{
  KassaRealtimeServer *realtime;
  GUri *uri;
  GIOStream *stream;
} PendingUpgrade;

static gboolean
hand_over (gpointer data)
{
  g_autofree PendingUpgrade *pending = data;

  kassa_realtime_server_adopt (pending->realtime, pending->stream, pending->uri);
  g_object_unref (pending->stream);
  g_uri_unref (pending->uri);
  return G_SOURCE_REMOVE;
}

static void
on_handshake_sent (SoupServerMessage *message, KassaRealtimeServer *realtime)
{
  PendingUpgrade *pending = g_new0 (PendingUpgrade, 1);

  pending->realtime = realtime;
  pending->uri = g_uri_ref (soup_server_message_get_uri (message));
  pending->stream = soup_server_message_steal_connection (message);
  g_idle_add_full (G_PRIORITY_DEFAULT, hand_over, pending, NULL);
}

static void
on_handshake (SoupServer *server, SoupServerMessage *message, const char *path, GHashTable *query,
              gpointer realtime)
{
  const char *version = query != NULL ? g_hash_table_lookup (query, "vsn") : NULL;

  if (version != NULL && !g_str_equal (version, "1.0.0"))
    kassa_refuse (message, SOUP_STATUS_BAD_REQUEST, "unsupported_protocol", "Connect with vsn=1.0.0.");
  else if (kassa_realtime_server_get_n_sockets (realtime) >= MAX_SOCKETS)
    kassa_refuse (message, SOUP_STATUS_SERVICE_UNAVAILABLE, "busy", "The server has too many open sockets.");
  else if (soup_websocket_server_process_handshake (message, NULL, NULL, NULL, NULL))
    g_signal_connect (message, "wrote-informational", G_CALLBACK (on_handshake_sent), realtime);
}

void
kassa_upgrade_install (SoupServer *server, KassaRealtimeServer *realtime)
{
  soup_server_add_handler (server, "/realtime/v1/websocket", on_handshake, realtime, NULL);
}
