#pragma once

#include "cli/kassa-cli.h"

/* Appends the inbox's groups to the rows of `review`. */
void kassa_cli_add_inbox_rows (KassaCli *cli, JsonArray *rows);
/* Gives `answer` to the inbox's item `id`. `is_found` is FALSE if there is no such item. */
gboolean kassa_cli_answer_inbox_item (KassaTransaction *transaction, const char *id, const char *answer,
                                      gboolean *is_found, GError **error);
gboolean kassa_cli_run_review_accept (KassaCli *cli, GError **error);
