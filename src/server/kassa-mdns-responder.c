/* The wire format is that of RFC 1035, and the rules are those of RFC 6762. */

#include "server/kassa-mdns-responder.h"

#include <net/if.h>
#include <netinet/in.h>

#define GROUP "224.0.0.251"
#define PORT 5353
#define HEADER_SIZE 12
/* The length-prefixed labels, with the string's terminator as the root label. */
#define NAME_FORMAT "\046kassa-%.32s\005local"
#define NAME_SIZE 46
#define TYPE_AND_CLASS "\0\1\0\1"
#define TTL_SECONDS 10
#define JOIN_INTERVAL_SECONDS 5

struct _KassaMdnsResponder
{
  char name[NAME_SIZE];
  GSocket *socket;
  GSocketAddress *group;
  GSource *source;
  guint join_timer;
};

/* Interfaces come and go. Joining fails harmlessly on one that has joined already. */
static gboolean
join_on_all_interfaces (gpointer data)
{
  KassaMdnsResponder *self = data;
  struct if_nameindex *interfaces = if_nameindex ();

  for (const struct if_nameindex *interface = interfaces; interface && interface->if_index; interface++)
    g_socket_join_multicast_group (self->socket,
                                   g_inet_socket_address_get_address (G_INET_SOCKET_ADDRESS (self->group)),
                                   FALSE, interface->if_name, NULL);
  if (interfaces != NULL)
    if_freenameindex (interfaces);
  return G_SOURCE_CONTINUE;
}

static gboolean
is_query_for_name (KassaMdnsResponder *self, const char *packet, gssize size)
{
  /* The first byte of the flags has the response bit and the opcode. */
  return size >= HEADER_SIZE + NAME_SIZE + 4 && (packet[2] & 0xf8) == 0
         && g_ascii_strncasecmp (packet + HEADER_SIZE, self->name, NAME_SIZE) == 0
         && memcmp (packet + HEADER_SIZE + NAME_SIZE, TYPE_AND_CLASS, 2) == 0;
}

/* Connecting a datagram socket sends nothing, and makes the kernel choose the source address. */
static GSocketAddress *
find_source_address (GSocketAddress *peer)
{
  g_autoptr (GSocket) probe =
      g_socket_new (G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_DATAGRAM, G_SOCKET_PROTOCOL_UDP, NULL);

  return probe != NULL && g_socket_connect (probe, peer, NULL, NULL)
             ? g_socket_get_local_address (probe, NULL)
             : NULL;
}

static void
send_response (KassaMdnsResponder *self, GSocketAddress *peer)
{
  static const guint8 header[HEADER_SIZE] = { 0, 0, 0x84, 0, 0, 0, 0, 1 };
  static const guint8 record[] = { 0, 1, 0x80, 1, 0, 0, 0, TTL_SECONDS, 0, 4 };
  g_autoptr (GSocketAddress) source = find_source_address (peer);
  g_autoptr (GByteArray) packet = g_byte_array_new ();

  if (source == NULL)
    return;

  const guint8 *address =
      g_inet_address_to_bytes (g_inet_socket_address_get_address (G_INET_SOCKET_ADDRESS (source)));
  g_byte_array_append (packet, header, sizeof header);
  g_byte_array_append (packet, (const guint8 *) self->name, NAME_SIZE);
  g_byte_array_append (packet, record, sizeof record);
  g_byte_array_append (packet, address, sizeof (struct in_addr));
  if (setsockopt (g_socket_get_fd (self->socket), IPPROTO_IP, IP_MULTICAST_IF, address,
                  sizeof (struct in_addr))
      == 0)
    g_socket_send_to (self->socket, self->group, (const char *) packet->data, packet->len, NULL, NULL);
}

static gboolean
on_readable (GSocket *socket, GIOCondition condition, gpointer data)
{
  char packet[512];
  g_autoptr (GSocketAddress) peer = NULL;
  gssize size = g_socket_receive_from (socket, &peer, packet, sizeof packet, NULL, NULL);

  if (is_query_for_name (data, packet, size))
    send_response (data, peer);
  return G_SOURCE_CONTINUE;
}

KassaMdnsResponder *
kassa_mdns_responder_new (const char *fingerprint)
{
  if (g_strcmp0 (g_getenv ("KASSA_DISCOVERY"), "0") == 0)
    return NULL;

  g_autoptr (GError) error = NULL;
  g_autoptr (GSocketAddress) group = g_inet_socket_address_new_from_string (GROUP, PORT);
  g_autoptr (GSocket) socket =
      g_socket_new (G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_DATAGRAM, G_SOCKET_PROTOCOL_UDP, &error);

  /* Bound to the group, it gets no unicast: neither from the internet, nor that meant for Avahi. */
  if (socket == NULL || !g_socket_bind (socket, group, TRUE, &error))
    {
      g_printerr ("Devices will not find this server if its address changes: %s\n", error->message);
      return NULL;
    }
  g_socket_set_blocking (socket, FALSE);
  g_socket_set_multicast_ttl (socket, 255);

  KassaMdnsResponder *self = g_new0 (KassaMdnsResponder, 1);
  g_snprintf (self->name, sizeof self->name, NAME_FORMAT, fingerprint);
  self->socket = g_steal_pointer (&socket);
  self->group = g_steal_pointer (&group);
  self->source = g_socket_create_source (self->socket, G_IO_IN, NULL);
  g_source_set_callback (self->source, G_SOURCE_FUNC (on_readable), self, NULL);
  g_source_attach (self->source, NULL);
  join_on_all_interfaces (self);
  self->join_timer = g_timeout_add_seconds (JOIN_INTERVAL_SECONDS, join_on_all_interfaces, self);
  return self;
}

void
kassa_mdns_responder_free (KassaMdnsResponder *self)
{
  g_source_remove (self->join_timer);
  g_source_destroy (self->source);
  g_source_unref (self->source);
  g_object_unref (self->group);
  g_object_unref (self->socket);
  g_free (self);
}
