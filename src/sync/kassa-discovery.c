/* docs/protocol.md describes the query and its response. */

#include "sync/kassa-discovery.h"

#include "sync/kassa-http.h"

#include <ifaddrs.h>
#include <net/if.h>
#include <netinet/in.h>

#define GROUP "224.0.0.251"
#define PORT 5353
#define HEADER_SIZE 12
#define NAME_FORMAT "\046kassa-%.32s\005local"
#define NAME_SIZE 46
#define QUERY_SIZE (HEADER_SIZE + NAME_SIZE + 4)
#define RESPONSE_SIZE (HEADER_SIZE + NAME_SIZE + 10 + sizeof (struct in_addr))
#define QUERY_COUNT 2
#define QUERY_INTERVAL G_TIME_SPAN_SECOND

static gboolean
is_local_address (GInetAddress *address)
{
  return address && g_inet_address_get_family (address) == G_SOCKET_FAMILY_IPV4
         && (g_inet_address_get_is_site_local (address) || g_inet_address_get_is_link_local (address));
}

static void
send_on_all_interfaces (GSocket *socket, GSocketAddress *group, const char *query)
{
  const guint flags = IFF_RUNNING | IFF_MULTICAST;
  struct ifaddrs *interfaces = NULL;

  getifaddrs (&interfaces);
  for (const struct ifaddrs *interface = interfaces; interface; interface = interface->ifa_next)
    {
      if (!interface->ifa_addr || interface->ifa_addr->sa_family != AF_INET
          || (interface->ifa_flags & flags) != flags)
        continue;

      const struct in_addr *source = &((const struct sockaddr_in *) interface->ifa_addr)->sin_addr;
      g_socket_join_multicast_group (socket,
                                     g_inet_socket_address_get_address (G_INET_SOCKET_ADDRESS (group)), FALSE,
                                     interface->ifa_name, NULL);
      if (setsockopt (g_socket_get_fd (socket), IPPROTO_IP, IP_MULTICAST_IF, source, sizeof *source) == 0)
        g_socket_send_to (socket, group, query, QUERY_SIZE, NULL, NULL);
    }
  freeifaddrs (interfaces);
}

/* The URL that the next packet names, if it is a response to `query`. */
static char *
receive_url (GSocket *socket, const char *query, GUri *previous)
{
  guint8 packet[RESPONSE_SIZE + 1];

  if (g_socket_receive (socket, (char *) packet, sizeof packet, NULL, NULL) != RESPONSE_SIZE
      || !(packet[2] & 0x80) || memcmp (packet + HEADER_SIZE, query + HEADER_SIZE, NAME_SIZE) != 0)
    return NULL;

  g_autoptr (GInetAddress) address =
      g_inet_address_new_from_bytes (packet + RESPONSE_SIZE - sizeof (struct in_addr), G_SOCKET_FAMILY_IPV4);
  g_autofree char *host = g_inet_address_to_string (address);

  return is_local_address (address)
             ? g_uri_join (G_URI_FLAGS_ENCODED, "https", NULL, host, g_uri_get_port (previous),
                           g_uri_get_path (previous), NULL, NULL)
             : NULL;
}

static gboolean
has_certificate (const KassaServer *server, const char *url, GCancellable *cancellable)
{
  g_autofree char *fingerprint =
      kassa_http_fetch_fingerprint (&(KassaServer){ .url = (char *) url }, cancellable, NULL);

  return g_strcmp0 (fingerprint, server->fingerprint) == 0;
}

char *
kassa_discovery_find_server (const KassaServer *server, GCancellable *cancellable)
{
  g_autoptr (GUri) uri = g_uri_parse (server->url, G_URI_FLAGS_ENCODED, NULL);
  g_autoptr (GInetAddress) address =
      uri && g_uri_get_host (uri) ? g_inet_address_new_from_string (g_uri_get_host (uri)) : NULL;

  if (!server->fingerprint || !is_local_address (address)
      || g_strcmp0 (g_getenv ("KASSA_DISCOVERY"), "0") == 0)
    return NULL;

  g_autoptr (GSocketAddress) group = g_inet_socket_address_new_from_string (GROUP, PORT);
  g_autoptr (GSocket) socket =
      g_socket_new (G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_DATAGRAM, G_SOCKET_PROTOCOL_UDP, NULL);
  /* One question, of type A and class IN. */
  char query[QUERY_SIZE] = { [5] = 1, [QUERY_SIZE - 3] = 1, [QUERY_SIZE - 1] = 1 };

  if (!socket || !g_socket_bind (socket, group, TRUE, NULL))
    return NULL;
  g_socket_set_blocking (socket, FALSE);
  g_snprintf (query + HEADER_SIZE, NAME_SIZE, NAME_FORMAT, server->fingerprint);

  for (int i = 0; i < QUERY_COUNT && !g_cancellable_is_cancelled (cancellable); i++)
    {
      gint64 deadline = g_get_monotonic_time () + QUERY_INTERVAL, remaining;

      send_on_all_interfaces (socket, group, query);
      while ((remaining = deadline - g_get_monotonic_time ()) > 0
             && g_socket_condition_timed_wait (socket, G_IO_IN, remaining, cancellable, NULL))
        {
          g_autofree char *url = receive_url (socket, query, uri);

          if (url && !g_str_equal (url, server->url) && has_certificate (server, url, cancellable))
            return g_steal_pointer (&url);
        }
    }
  return NULL;
}
