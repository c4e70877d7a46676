#pragma once

#include "server/kassa-call.h"
#include "server/kassa-pg-notification-listener.h"

/* Supabase Realtime's private broadcast channels, in protocol version 1.0.0, on the main thread. */
typedef struct _KassaRealtimeServer KassaRealtimeServer;

KassaRealtimeServer *kassa_realtime_server_new (const KassaService *service, KassaPgListener *listener);
void kassa_realtime_server_free (KassaRealtimeServer *self);

/* Any thread may ask. */
guint kassa_realtime_server_get_n_sockets (KassaRealtimeServer *self);
/* Takes over a connection whose websocket handshake is done. */
void kassa_realtime_server_adopt (KassaRealtimeServer *self, GIOStream *stream, GUri *uri);
