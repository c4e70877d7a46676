#pragma once

#include <libsoup/soup.h>

/* Accepts connections in the thread-default context, does their TLS handshake unless the certificate is
 * NULL, and passes them to the server. */
typedef struct _KassaAcceptor KassaAcceptor;

KassaAcceptor *kassa_acceptor_new (SoupServer *server, GSocket *socket, GTlsCertificate *certificate);
/* Iterates the context until the handshakes under way have given up. */
void kassa_acceptor_free (KassaAcceptor *self);
