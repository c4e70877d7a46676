#pragma once

#include <gio/gio.h>

/* Hears PostgreSQL's notifications on the main loop, and reconnects by itself. Signals:
 *   broadcast (topic, payload)  a message for a topic's channels
 *   evict (topic, user)         this user may no longer listen
 *   lost ()                     notifications may be missed from now until it is active again */
#define KASSA_TYPE_PG_LISTENER (kassa_pg_listener_get_type ())
G_DECLARE_FINAL_TYPE (KassaPgListener, kassa_pg_listener, KASSA, PG_LISTENER, GObject)

/* Blocks for the first connection. */
KassaPgListener *kassa_pg_listener_new (const char *database_url, GError **error);
/* Any thread may ask. */
gboolean kassa_pg_listener_is_active (KassaPgListener *self);
