#pragma once

#include "cli/kassa-cli.h"
#include "sync/kassa-session.h"

/* The options that name an account on a server. */
typedef struct
{
  const char *url, *api_key, *fingerprint, *email;
} KassaLogin;

#define KASSA_LOGIN_OPTIONS(login)                                                                           \
  KASSA_OPTION ("server", &(login).url, N_ ("URL"), N_ ("The server’s address")),                            \
      KASSA_OPTION ("email", &(login).email, N_ ("ADDRESS"), N_ ("Your e-mail address")),                    \
      KASSA_OPTION ("fingerprint", &(login).fingerprint, N_ ("SHA256"),                                      \
                    N_ ("Trust the certificate that has this fingerprint")),                                 \
      KASSA_OPTION ("api-key", &(login).api_key, N_ ("KEY"), N_ ("A Supabase project’s publishable key"))

/* The session that the options name, with what they leave out taken from the book. It opens the book if there
 * is one, and works without. */
KassaSession *kassa_cli_obtain_session (KassaCli *cli, const KassaLogin *login, GError **error);
/* Calls kassa_book_prepare_session() if `session` is with the server of `cli->book`. */
void kassa_cli_prepare_session (KassaCli *cli, KassaSession *session);
