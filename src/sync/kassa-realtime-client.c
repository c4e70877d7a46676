#include "sync/kassa-realtime-client.h"

#include "sync/kassa-backoff.h"
#include "sync/kassa-http.h"

#define HEARTBEAT_SECONDS 25
#define FIRST_RECONNECT_MS 500
#define LONGEST_RECONNECT_MS 30000
#define JOIN_REF "join"

struct _KassaRealtimeClient
{
  GObject parent_instance;

  KassaSession *session;
  SoupSession *http;
  char *topic;
  GCancellable *connecting;
  SoupWebsocketConnection *socket;
  char *offered_token;
  gboolean joined;
  gboolean awaits_heartbeat;
  guint failures;
  guint timer_id; /* the heartbeat while connected, and the next attempt otherwise */
};

enum
{
  NOTIFIED,
  JOINED,
  LEFT,
  TOKEN_NEEDED,
  N_SIGNALS,
};

G_DEFINE_FINAL_TYPE (KassaRealtimeClient, kassa_realtime_client, G_TYPE_OBJECT)

static guint signals[N_SIGNALS];

static gboolean
is_open (KassaRealtimeClient *self)
{
  return self->socket && soup_websocket_connection_get_state (self->socket) == SOUP_WEBSOCKET_STATE_OPEN;
}

/* Takes `payload`. */
static void
send_frame (KassaRealtimeClient *self, const char *topic, const char *event, const char *ref,
            JsonObject *payload)
{
  g_autoptr (JsonObject) frame = kassa_json_new_strings (
      "topic", topic, "event", event, "ref", ref, "join_ref", topic == self->topic ? JOIN_REF : NULL, NULL);

  json_object_set_object_member (frame, "payload", payload);

  g_autofree char *text = kassa_json_print (frame);
  if (is_open (self))
    soup_websocket_connection_send_text (self->socket, text);
}

static void
on_reconnect_due (gpointer data)
{
  KassaRealtimeClient *self = data;

  self->timer_id = 0;
  kassa_realtime_client_reconnect (self);
}

static void
reconnect_later (KassaRealtimeClient *self)
{
  gboolean was_joined = self->joined;

  kassa_realtime_client_stop (self);
  self->timer_id = g_timeout_add_once (
      kassa_backoff_get_delay (self->failures++, FIRST_RECONNECT_MS, LONGEST_RECONNECT_MS, 0.5),
      on_reconnect_due, self);
  if (was_joined)
    g_signal_emit (self, signals[LEFT], 0);
}

static gboolean
on_heartbeat_due (gpointer data)
{
  KassaRealtimeClient *self = data;

  if (self->awaits_heartbeat)
    {
      reconnect_later (self);
      return G_SOURCE_REMOVE;
    }
  self->awaits_heartbeat = TRUE;
  send_frame (self, "phoenix", "heartbeat", "heartbeat", json_object_new ());
  return G_SOURCE_CONTINUE;
}

static void
on_channel_failed (KassaRealtimeClient *self, const char *reason)
{
  if (reason && (strstr (reason, "JWT") || strstr (reason, "expired")))
    kassa_session_drop_token (self->session);
  reconnect_later (self);
}

static void
on_channel_frame (KassaRealtimeClient *self, const char *event, const char *ref, JsonObject *payload)
{
  gboolean ok = g_strcmp0 (kassa_json_get_string (payload, "status"), "ok") == 0;
  gboolean answers_join = g_str_equal (event, "phx_reply") && g_strcmp0 (ref, JOIN_REF) == 0;

  if (g_str_equal (event, "broadcast"))
    g_signal_emit (self, signals[NOTIFIED], 0,
                   kassa_json_get_int (kassa_json_get_object (payload, "payload"), "v"));
  else if ((answers_join || g_str_equal (event, "system")) && ok)
    {
      /* Supabase delivers only from its "system" message on, so that counts as joining too. */
      self->joined = TRUE;
      self->failures = 0;
      g_signal_emit (self, signals[JOINED], 0);
    }
  else if (answers_join)
    on_channel_failed (self, kassa_json_get_string (kassa_json_get_object (payload, "response"), "reason"));
  else if (g_str_equal (event, "system") || g_str_equal (event, "phx_close")
           || g_str_equal (event, "phx_error"))
    on_channel_failed (self, kassa_json_get_string (payload, "message"));
}

static void
on_message (KassaRealtimeClient *self, SoupWebsocketDataType type, GBytes *message)
{
  g_autoptr (JsonObject) frame =
      kassa_json_parse (g_bytes_get_data (message, NULL), g_bytes_get_size (message));
  const char *event = kassa_json_get_string (frame, "event");
  G_GNUC_UNUSED g_autoptr (KassaRealtimeClient) kept = g_object_ref (self);

  self->awaits_heartbeat = FALSE;
  if (event && g_strcmp0 (kassa_json_get_string (frame, "topic"), self->topic) == 0)
    on_channel_frame (self, event, kassa_json_get_string (frame, "ref"),
                      kassa_json_get_object (frame, "payload"));
}

static void
on_connected (GObject *http, GAsyncResult *result, gpointer data)
{
  g_autoptr (KassaRealtimeClient) self = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (SoupWebsocketConnection) socket =
      soup_session_websocket_connect_finish (SOUP_SESSION (http), result, &error);

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  if (!socket)
    {
      reconnect_later (self);
      return;
    }

  self->socket = g_steal_pointer (&socket);
  g_signal_connect_object (self->socket, "message", G_CALLBACK (on_message), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->socket, "closed", G_CALLBACK (reconnect_later), self, G_CONNECT_SWAPPED);
  self->timer_id = g_timeout_add_seconds (HEARTBEAT_SECONDS, on_heartbeat_due, self);
  kassa_realtime_client_offer_token (self);
  if (!self->offered_token)
    g_signal_emit (self, signals[TOKEN_NEEDED], 0);
}

static void
kassa_realtime_client_finalize (GObject *object)
{
  KassaRealtimeClient *self = KASSA_REALTIME_CLIENT (object);

  kassa_realtime_client_stop (self);
  g_object_unref (self->http);
  g_object_unref (self->session);
  g_free (self->topic);

  G_OBJECT_CLASS (kassa_realtime_client_parent_class)->finalize (object);
}

static void
kassa_realtime_client_class_init (KassaRealtimeClientClass *klass)
{
  GType type = KASSA_TYPE_REALTIME_CLIENT;

  G_OBJECT_CLASS (klass)->finalize = kassa_realtime_client_finalize;

  signals[NOTIFIED] =
      g_signal_new ("rang", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_INT64);
  signals[JOINED] = g_signal_new ("joined", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[LEFT] = g_signal_new ("left", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[TOKEN_NEEDED] =
      g_signal_new ("token-needed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
kassa_realtime_client_init (KassaRealtimeClient *self)
{
}

KassaRealtimeClient *
kassa_realtime_client_new (KassaSession *session, const char *book)
{
  KassaRealtimeClient *self = g_object_new (KASSA_TYPE_REALTIME_CLIENT, NULL);

  self->session = g_object_ref (session);
  self->http = kassa_http_session_new (kassa_session_get_server (session));
  self->topic = g_strconcat ("realtime:book:", book, NULL);
  kassa_realtime_client_reconnect (self);
  return self;
}

gboolean
kassa_realtime_client_is_joined (KassaRealtimeClient *self)
{
  return self->joined;
}

void
kassa_realtime_client_offer_token (KassaRealtimeClient *self)
{
  static const char config[] = "{\"private\":true,\"broadcast\":{\"replication_ready\":true},"
                               "\"presence\":{\"key\":\"\",\"enabled\":false},\"postgres_changes\":[]}";
  g_autofree char *token = kassa_session_dup_token (self->session);

  if (!token || !is_open (self) || g_strcmp0 (token, self->offered_token) == 0)
    return;

  JsonObject *payload = kassa_json_new_strings ("access_token", token, NULL);
  if (self->offered_token)
    send_frame (self, self->topic, "access_token", "token", payload);
  else
    {
      json_object_set_object_member (payload, "config", kassa_json_parse (config, -1));
      send_frame (self, self->topic, "phx_join", JOIN_REF, payload);
    }
  g_set_str (&self->offered_token, token);
}

void
kassa_realtime_client_reconnect (KassaRealtimeClient *self)
{
  const KassaServer *server = kassa_session_get_server (self->session);
  g_autofree char *key = g_uri_escape_string (server->api_key ? server->api_key : "", NULL, FALSE);
  g_autofree char *path = g_strconcat ("/realtime/v1/websocket?vsn=1.0.0&apikey=", key, NULL);
  g_autoptr (SoupMessage) message = kassa_http_message_new (server, SOUP_METHOD_GET, path, NULL);

  kassa_realtime_client_stop (self);
  if (!message)
    return;
  self->connecting = g_cancellable_new ();
  soup_session_websocket_connect_async (self->http, message, NULL, NULL, G_PRIORITY_DEFAULT, self->connecting,
                                        on_connected, g_object_ref (self));
}

void
kassa_realtime_client_stop (KassaRealtimeClient *self)
{
  g_cancellable_cancel (self->connecting);
  g_clear_object (&self->connecting);
  g_clear_handle_id (&self->timer_id, g_source_remove);
  if (self->socket)
    g_signal_handlers_disconnect_by_data (self->socket, self);
  if (is_open (self))
    soup_websocket_connection_close (self->socket, SOUP_WEBSOCKET_CLOSE_NORMAL, NULL);
  g_clear_object (&self->socket);
  g_clear_pointer (&self->offered_token, g_free);
  self->joined = FALSE;
  self->awaits_heartbeat = FALSE;
}
