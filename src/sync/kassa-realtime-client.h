#pragma once

#include "sync/kassa-session.h"

/* Keeps a websocket on the book's channel for as long as it lives, and only ever says "pull".
 *
 * Signals: "rang" (gint64 version); "joined", after which rings may have been missed; "left" when the socket
 * is lost; "token-needed" when the server is there but the session has no token, so that
 * kassa_realtime_client_offer_token() should follow. */
#define KASSA_TYPE_REALTIME_CLIENT (kassa_realtime_client_get_type ())
G_DECLARE_FINAL_TYPE (KassaRealtimeClient, kassa_realtime_client, KASSA, REALTIME_CLIENT, GObject)

KassaRealtimeClient *kassa_realtime_client_new (KassaSession *session, const char *book);
gboolean kassa_realtime_client_is_joined (KassaRealtimeClient *self);
/* Joins with the session's token, or hands the channel a renewed one. */
void kassa_realtime_client_offer_token (KassaRealtimeClient *self);
/* Drops the socket, which may be dead without knowing it, and connects at once. */
void kassa_realtime_client_reconnect (KassaRealtimeClient *self);
/* Closes the socket for good. */
void kassa_realtime_client_stop (KassaRealtimeClient *self);
