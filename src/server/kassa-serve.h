#pragma once

#include "server/kassa-database.h"

#define KASSA_DEFAULT_PORT 8470

typedef struct
{
  char *data;
  char *database;
  char *listen;
  char *tls_cert;
  char *tls_key;
  gboolean tls;
  gboolean no_tls;
  gboolean open_signup;
  int token_lifetime;
} KassaOptions;

/* Serves until SIGTERM or SIGINT. */
gboolean kassa_serve (const KassaOptions *options, GError **error);
