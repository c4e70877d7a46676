#pragma once

#include "cli/kassa-cli.h"

/* The libraries for statements, receipts and the network take longer to load than most commands take to run.
 * `kassa-cli` therefore lacks the commands that use them, and executes `kassa-cli-full`, which has all. Each
 * program links one implementation of this header. */

/* The variant's further command lists, terminated by NULL. */
extern const KassaCommand *const kassa_cli_variant_command_lists[];

void kassa_cli_variant_init (void);
/* Replaces the process by `kassa-cli-full` with `arguments`. Returns TRUE if it is that program already. */
gboolean kassa_cli_variant_ensure_full (char **arguments, GError **error);
/* Prints the hints for an `error` of the variant's commands. `error` may be NULL. */
void kassa_cli_variant_print_hints (const GError *error);
