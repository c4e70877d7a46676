#pragma once

#include "store/book/kassa-sync-state.h"

/* Asks the local network by multicast DNS where the server with this certificate is now, and waits up to two
 * seconds. Returns its new URL once it has shown the certificate there, and else NULL. It asks only for a
 * server with a fingerprint and a private IPv4 address, and not if KASSA_DISCOVERY is 0. */
char *kassa_discovery_find_server (const KassaServer *server, GCancellable *cancellable);
