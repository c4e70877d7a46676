#pragma once

#include "ui/widgets/kassa-context.h"

/* Offers the book as CSV, as a journal or as a backup. */
void kassa_export_dialog_open (KassaContext *context);
/* Lists the book's backups, and saves and restores backup files. */
void kassa_backups_dialog_open (KassaContext *context);
