#pragma once

#include "store/book/kassa-sync-state.h"

#include <libsoup/soup.h>

/* A libsoup session for talking to this server and no other. */
SoupSession *kassa_http_session_new (const KassaServer *server);
/* A request that follows no redirect and, if the server has a fingerprint, accepts only that certificate.
 * NULL if the server's address is not one that Kassa would have stored. */
SoupMessage *kassa_http_message_new (const KassaServer *server, const char *method, const char *path,
                                     GError **error);
/* Sends JSON and waits. `token` and `body` may be NULL. An answer without a body is an empty object. */
JsonObject *kassa_http_send (SoupSession *session, const KassaServer *server, const char *method,
                             const char *path, const char *token, const char *body, GCancellable *cancellable,
                             GError **error);
/* The two halves of that, for a caller that transforms the answer's text. Parsing NULL fails. */
char *kassa_http_send_text (SoupSession *session, const KassaServer *server, const char *method,
                            const char *path, const char *token, const char *body, GCancellable *cancellable,
                            GError **error);
JsonObject *kassa_http_parse_answer (const KassaServer *server, const char *text, GError **error);
/* Connects only to learn the fingerprint of the server's certificate, for a person to compare. */
char *kassa_http_fetch_fingerprint (const KassaServer *server, GCancellable *cancellable, GError **error);
