#pragma once

#include "cli/kassa-cli.h"

gboolean kassa_cli_run_category (KassaCli *cli, GError **error);
