#pragma once

#include "store/book/kassa-sync-state.h"

#define KASSA_INVITATION_SCHEME "kassa"

/* Fills `server` from what a person typed. It refuses plain http except to this computer, and Supabase's
 * secret keys. `api_key` and `fingerprint` may be NULL or empty. */
gboolean kassa_server_parse (KassaServer *server, const char *url, const char *api_key,
                             const char *fingerprint, GError **error);
gboolean kassa_server_is_loopback (const KassaServer *server);
/* A pinned certificate names its server better than an address that may change. */
const char *kassa_server_identify (const KassaServer *server);

/* `code` is for the server. `secret` opens the book's key and is never sent; it is NULL for an unencrypted
 * book. */
char *kassa_invitation_format (const KassaServer *server, const char *code, const char *secret);
/* Finds the link in `text`, which may be a whole message. */
gboolean kassa_invitation_parse (const char *text, KassaServer *server, char **code, char **secret,
                                 GError **error);
