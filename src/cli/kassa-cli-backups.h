#pragma once

#include "cli/kassa-cli.h"

/* The end of every run. If the command wrote to the book it makes a backup that is due, and if the book is
 * damaged it names the newest. `error` is the command's, or NULL. */
void kassa_cli_look_after_book (KassaCli *cli, const GError *error);
