#pragma once

#include "store/library/kassa-backups.h"

#include <adwaita.h>

/* Asks how to restore `backup`, which `label` names, and does it. It can replace the book of `window`, if
 * that is a book's window. */
void kassa_restore_prompt_open (GtkWindow *window, GFile *backup, const char *label);
/* Says that the book at `path` is damaged, and offers its newest backup. */
void kassa_restore_prompt_offer (GtkWindow *window, const char *path, const KassaBackup *newest);
