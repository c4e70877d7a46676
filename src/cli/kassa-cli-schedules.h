#pragma once

#include "cli/kassa-cli.h"

extern const KassaCommand kassa_forecast_commands[];

/* kassa_cli_start() for a command whose only option is --date, which defaults to today. */
gboolean kassa_cli_start_with_day (KassaCli *cli, KassaDate *day, GError **error);
