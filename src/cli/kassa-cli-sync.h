#pragma once

#include "cli/kassa-cli.h"

/* Pushes and pulls until nothing is left or the outbox pauses. `result`, if not NULL, gets what `sync`
 * prints. */
gboolean kassa_cli_sync (KassaCli *cli, JsonObject **result, GError **error);
