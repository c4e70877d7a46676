#pragma once

#include "server/kassa-serve.h"

/* Runs a command and its argument. Without a running server it starts PostgreSQL for as long as it takes. */
gboolean kassa_admin_run (const KassaOptions *options, const char *const *words, GError **error);
