#pragma once

#include <libsoup/soup.h>

/* Limits the number of connections, and the size and duration of requests. */
void kassa_request_limits_install (SoupServer *server);
/* Starts the clock for a new connection, unless there are too many. */
gboolean kassa_request_limits_admit (GSocket *socket);
/* Has the server read requests from the stream of an admitted socket. */
void kassa_request_limits_serve (SoupServer *server, GSocket *socket, GIOStream *stream);
