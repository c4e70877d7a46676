#pragma once

#include "server/kassa-call.h"

/* The HTTP server. Each turn of a main loop looks at all of its sockets, so HTTP has a loop and a thread
 * apart from the doorbell's many idle ones. Only worker threads wait for the database. */
typedef struct _KassaGateway KassaGateway;

/* Serves on a listening socket, with TLS unless the certificate is NULL. */
KassaGateway *kassa_gateway_new (const KassaService *service, GSocket *socket, GTlsCertificate *certificate,
                                 GError **error);
/* Finishes the calls under way first. */
void kassa_gateway_free (KassaGateway *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaGateway, kassa_gateway_free)
