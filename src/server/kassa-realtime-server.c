#include "server/kassa-realtime-server.h"

#include "server/kassa-wire.h"

#define MAX_CHANNELS 100
#define MAX_FRAME_SIZE (16 * 1024)
#define MAX_NAME_LENGTH 100
#define MAX_FRAMES_A_MINUTE 1000
#define TOPIC_PREFIX "realtime:"

struct _KassaRealtimeServer
{
  const KassaService *service;
  KassaPgListener *listener;
  GHashTable *sockets;
  GHashTable *topics; /* topic without its prefix → GPtrArray of the channels that have joined it */
  guint n_checks;
  int n_sockets; /* atomic */
};

typedef struct
{
  KassaRealtimeServer *realtime;
  SoupWebsocketConnection *connection;
  GHashTable *channels; /* topic → Channel */
  guint n_frames;
  guint timeout_source;
} Socket;

/* Reference-counted, because its membership check may outlast it. */
typedef struct
{
  KassaRealtimeServer *realtime;
  Socket *socket; /* NULL once it has ended */
  char *topic;
  char *join_ref;
  KassaClaims claims;
  gboolean wants_ready;
  guint expiry;
} Channel;

static void
send_frame (Socket *socket, const char *topic, const char *event, const char *ref, const char *payload)
{
  g_autofree char *quoted_topic = kassa_wire_quote (topic);
  g_autofree char *quoted_ref = kassa_wire_quote (ref);
  g_autofree char *frame = g_strdup_printf ("{\"topic\":%s,\"event\":\"%s\",\"ref\":%s,\"payload\":%s}",
                                            quoted_topic, event, quoted_ref, payload);

  if (soup_websocket_connection_get_state (socket->connection) == SOUP_WEBSOCKET_STATE_OPEN)
    soup_websocket_connection_send_text (socket->connection, frame);
}

static void
send_reply (Socket *socket, const char *topic, const char *ref, const char *refusal)
{
  g_autofree char *payload =
      refusal != NULL ? g_strdup_printf ("{\"status\":\"error\",\"response\":{\"reason\":\"%s\"}}", refusal)
                      : g_strdup ("{\"status\":\"ok\",\"response\":{\"postgres_changes\":[]}}");

  send_frame (socket, topic, "phx_reply", ref, payload);
}

static const char *
get_name (Channel *channel)
{
  return channel->topic + strlen (TOPIC_PREFIX);
}

static void
send_system (Channel *channel, const char *status, const char *message)
{
  g_autofree char *name = kassa_wire_quote (get_name (channel));
  g_autofree char *payload =
      g_strdup_printf ("{\"extension\":\"system\",\"status\":\"%s\",\"message\":\"%s\",\"channel\":%s}",
                       status, message, name);

  send_frame (channel->socket, channel->topic, "system", NULL, payload);
}

static void
channel_clear (gpointer data)
{
  Channel *channel = data;

  g_free (channel->topic);
  g_free (channel->join_ref);
  kassa_claims_clear (&channel->claims);
}

static void
channel_unref (gpointer data)
{
  g_atomic_rc_box_release_full (data, channel_clear);
}

/* Called as the channel leaves its socket's table. */
static void
channel_detach (gpointer data)
{
  Channel *channel = data;
  GPtrArray *audience = g_hash_table_lookup (channel->realtime->topics, get_name (channel));

  if (audience != NULL && g_ptr_array_remove_fast (audience, channel) && audience->len == 0)
    g_hash_table_remove (channel->realtime->topics, get_name (channel));
  g_clear_handle_id (&channel->expiry, g_source_remove);
  channel->socket = NULL;
  channel_unref (channel);
}

static void
close_channel (Channel *channel, const char *message)
{
  if (message != NULL)
    send_system (channel, "error", message);
  send_frame (channel->socket, channel->topic, "phx_close", channel->join_ref, "{}");
  g_hash_table_remove (channel->socket->channels, channel->topic);
}

static void
on_token_expired (gpointer data)
{
  Channel *channel = data;

  channel->expiry = 0;
  close_channel (channel, "Token has expired 0 seconds ago");
}

static void
expire_at (Channel *channel, gint64 expires_at)
{
  gint64 milliseconds = (expires_at + 1) * 1000 - g_get_real_time () / 1000;

  g_clear_handle_id (&channel->expiry, g_source_remove);
  channel->expiry = g_timeout_add_once (CLAMP (milliseconds, 0, G_MAXINT), on_token_expired, channel);
}

static void
authorize_channel (Channel *channel)
{
  GPtrArray *audience = g_hash_table_lookup (channel->realtime->topics, get_name (channel));

  if (audience == NULL)
    {
      audience = g_ptr_array_new ();
      g_hash_table_insert (channel->realtime->topics, g_strdup (get_name (channel)), audience);
    }
  g_ptr_array_add (audience, channel);
  send_reply (channel->socket, channel->topic, channel->join_ref, NULL);
  if (channel->wants_ready)
    send_system (channel, "ok", "Replication connection established");
}

static void
check_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Channel *channel = data;

  g_task_return_pointer (task,
                         kassa_pool_query (channel->realtime->service->pool,
                                           "select gateway.may_join($1, $2)",
                                           KASSA_PARAMS (get_name (channel), channel->claims.json)),
                         (GDestroyNotify) PQclear);
}

static void
on_checked (GObject *source, GAsyncResult *task, gpointer data)
{
  Channel *channel = data;
  g_autoptr (PGresult) result = g_task_propagate_pointer (G_TASK (task), NULL);
  gboolean connected =
      kassa_result_is_ok (result) && kassa_pg_listener_is_active (channel->realtime->listener);

  channel->realtime->n_checks--;
  if (channel->socket == NULL)
    return;
  if (connected && kassa_result_is_true (result))
    {
      authorize_channel (channel);
      return;
    }
  send_reply (channel->socket, channel->topic, channel->join_ref,
              connected ? "Unauthorized: You are not a member of this book"
                        : "UnableToConnectToProject: The database cannot be reached");
  g_hash_table_remove (channel->socket->channels, channel->topic);
}

static gboolean
is_set (JsonObject *object, const char *name)
{
  JsonNode *node = object != NULL ? json_object_get_member (object, name) : NULL;

  return node != NULL && json_node_get_value_type (node) == G_TYPE_BOOLEAN && json_node_get_boolean (node);
}

/* Returns the reason if the payload's token is no good. */
static const char *
read_token (Socket *socket, JsonObject *payload, KassaClaims *claims)
{
  const char *token = kassa_wire_get_string (payload, "access_token");

  if (token == NULL || g_str_has_prefix (token, "sb_"))
    return "Unauthorized: Sign in first";
  switch (kassa_token_verify (socket->realtime->service->signing_key, token, claims))
    {
    case KASSA_TOKEN_VALID:
      return NULL;
    case KASSA_TOKEN_EXPIRED:
      return "InvalidJWTToken: Token has expired";
    default:
      return "JwtSignatureError: The access token is not valid";
    }
}

/* Returns the reason if it refuses at once. */
static const char *
join_channel (Socket *socket, const char *topic, const char *ref, JsonObject *payload)
{
  JsonObject *config = kassa_wire_get_object (payload, "config");
  g_auto (KassaClaims) claims = { 0 };
  g_autoptr (GTask) task = NULL;
  const char *refusal = read_token (socket, payload, &claims);
  Channel *channel;

  if (refusal != NULL)
    return refusal;
  if (!g_str_has_prefix (topic, TOPIC_PREFIX) || !is_set (config, "private"))
    return "PrivateOnly: This server has only private channels";
  if (g_hash_table_size (socket->channels) >= MAX_CHANNELS)
    return "ChannelRateLimitReached: Too many channels";

  channel = g_atomic_rc_box_new0 (Channel);
  channel->realtime = socket->realtime;
  channel->socket = socket;
  channel->topic = g_strdup (topic);
  channel->join_ref = g_strdup (ref);
  channel->claims.json = g_steal_pointer (&claims.json);
  channel->claims.user = g_steal_pointer (&claims.user);
  channel->wants_ready = is_set (kassa_wire_get_object (config, "broadcast"), "replication_ready");
  expire_at (channel, claims.expires_at);
  g_hash_table_insert (socket->channels, channel->topic, channel);

  socket->realtime->n_checks++;
  task = g_task_new (NULL, NULL, on_checked, channel);
  g_task_set_task_data (task, g_atomic_rc_box_acquire (channel), channel_unref);
  g_task_run_in_thread (task, check_in_thread);
  return NULL;
}

/* The same user needs no new check, because losing membership evicts them. */
static void
renew_token (Channel *channel, JsonObject *payload)
{
  g_auto (KassaClaims) claims = { 0 };
  const char *refusal = read_token (channel->socket, payload, &claims);

  if (refusal != NULL)
    close_channel (channel, refusal);
  else if (g_strcmp0 (claims.user, channel->claims.user) != 0)
    close_channel (channel, "Unauthorized: The token is another user's");
  else
    expire_at (channel, claims.expires_at);
}

static void
handle_frame (Socket *socket, const char *topic, const char *event, const char *ref, JsonObject *payload)
{
  Channel *channel = g_hash_table_lookup (socket->channels, topic);
  const char *refusal;

  if (g_str_equal (topic, "phoenix") && g_str_equal (event, "heartbeat"))
    send_reply (socket, topic, ref, NULL);
  else if (g_str_equal (event, "phx_join"))
    {
      if (channel != NULL)
        close_channel (channel, NULL);
      if ((refusal = join_channel (socket, topic, ref, payload)) != NULL)
        send_reply (socket, topic, ref, refusal);
    }
  else if (channel == NULL)
    send_reply (socket, topic, ref, "unmatched topic");
  else if (g_str_equal (event, "access_token"))
    renew_token (channel, payload);
  else if (g_str_equal (event, "phx_leave"))
    {
      send_reply (socket, topic, ref, NULL);
      close_channel (channel, NULL);
    }
}

static void
close_socket (Socket *socket, SoupWebsocketCloseCode code, const char *reason)
{
  if (soup_websocket_connection_get_state (socket->connection) == SOUP_WEBSOCKET_STATE_OPEN)
    soup_websocket_connection_close (socket->connection, code, reason);
}

static void
on_message (Socket *socket, int type, GBytes *message)
{
  g_autoptr (JsonObject) frame =
      kassa_wire_parse (g_bytes_get_data (message, NULL), g_bytes_get_size (message));
  const char *topic = kassa_wire_get_string (frame, "topic");
  const char *event = kassa_wire_get_string (frame, "event");
  const char *ref = kassa_wire_get_string (frame, "ref");

  if (++socket->n_frames > MAX_FRAMES_A_MINUTE)
    close_socket (socket, SOUP_WEBSOCKET_CLOSE_POLICY_VIOLATION, "Too many messages");
  else if (topic != NULL && event != NULL && strlen (topic) <= MAX_NAME_LENGTH
           && (ref == NULL || strlen (ref) <= MAX_NAME_LENGTH))
    handle_frame (socket, topic, event, ref, kassa_wire_get_object (frame, "payload"));
}

static void
socket_free (gpointer data)
{
  Socket *socket = data;

  g_signal_handlers_disconnect_by_data (socket->connection, socket);
  g_source_remove (socket->timeout_source);
  g_hash_table_unref (socket->channels);
  close_socket (socket, SOUP_WEBSOCKET_CLOSE_GOING_AWAY, NULL);
  g_object_unref (socket->connection);
  g_atomic_int_add (&socket->realtime->n_sockets, -1);
  g_free (socket);
}

static void
drop_socket (Socket *socket)
{
  g_hash_table_remove (socket->realtime->sockets, socket);
}

static gboolean
on_timeout_check (gpointer data)
{
  Socket *socket = data;

  if (socket->n_frames == 0)
    drop_socket (socket);
  else
    socket->n_frames = 0;
  return G_SOURCE_CONTINUE;
}

static void
on_broadcast (KassaRealtimeServer *self, const char *name, const char *payload)
{
  GPtrArray *audience = g_hash_table_lookup (self->topics, name);

  for (guint i = 0; audience != NULL && i < audience->len; i++)
    {
      Channel *channel = g_ptr_array_index (audience, i);

      send_frame (channel->socket, channel->topic, "broadcast", NULL, payload);
    }
}

/* Looks at every socket, so that it also catches a join whose check is still under way. */
static void
on_evict (KassaRealtimeServer *self, const char *name, const char *user)
{
  g_autofree char *topic = g_strconcat (TOPIC_PREFIX, name, NULL);
  GHashTableIter iter;
  Socket *socket;

  g_hash_table_iter_init (&iter, self->sockets);
  while (g_hash_table_iter_next (&iter, (gpointer *) &socket, NULL))
    {
      Channel *channel = g_hash_table_lookup (socket->channels, topic);

      if (channel != NULL && g_strcmp0 (channel->claims.user, user) == 0)
        close_channel (channel, "Unauthorized: You are no longer a member of this book");
    }
}

static void
drop_all_sockets (KassaRealtimeServer *self)
{
  g_hash_table_remove_all (self->sockets);
}

KassaRealtimeServer *
kassa_realtime_server_new (const KassaService *service, KassaPgListener *listener)
{
  KassaRealtimeServer *self = g_new0 (KassaRealtimeServer, 1);

  self->service = service;
  self->listener = g_object_ref (listener);
  self->sockets = g_hash_table_new_full (NULL, NULL, socket_free, NULL);
  self->topics = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);
  g_signal_connect_swapped (listener, "broadcast", G_CALLBACK (on_broadcast), self);
  g_signal_connect_swapped (listener, "evict", G_CALLBACK (on_evict), self);
  /* Rings may go missing now. Clients pull when they have joined again. */
  g_signal_connect_swapped (listener, "lost", G_CALLBACK (drop_all_sockets), self);
  return self;
}

void
kassa_realtime_server_free (KassaRealtimeServer *self)
{
  drop_all_sockets (self);
  while (self->n_checks > 0)
    g_main_context_iteration (NULL, TRUE);
  g_signal_handlers_disconnect_by_data (self->listener, self);
  g_object_unref (self->listener);
  g_hash_table_unref (self->sockets);
  g_hash_table_unref (self->topics);
  g_free (self);
}

guint
kassa_realtime_server_get_n_sockets (KassaRealtimeServer *self)
{
  return g_atomic_int_get (&self->n_sockets);
}

void
kassa_realtime_server_adopt (KassaRealtimeServer *self, GIOStream *stream, GUri *uri)
{
  Socket *socket = g_new0 (Socket, 1);

  socket->realtime = self;
  socket->connection =
      soup_websocket_connection_new (stream, uri, SOUP_WEBSOCKET_CONNECTION_SERVER, NULL, NULL, NULL);
  socket->channels = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, channel_detach);
  socket->timeout_source = g_timeout_add_seconds (60, on_timeout_check, socket);
  g_hash_table_add (self->sockets, socket);
  g_atomic_int_inc (&self->n_sockets);
  soup_websocket_connection_set_max_incoming_payload_size (socket->connection, MAX_FRAME_SIZE);
  g_signal_connect_swapped (socket->connection, "message", G_CALLBACK (on_message), socket);
  g_signal_connect_swapped (socket->connection, "closed", G_CALLBACK (drop_socket), socket);
}
