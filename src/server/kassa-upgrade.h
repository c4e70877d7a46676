#pragma once

#include "server/kassa-realtime-server.h"

/* Answers websocket handshakes on the server's thread, and passes their connections to the realtime. */
void kassa_upgrade_install (SoupServer *server, KassaRealtimeServer *realtime);
