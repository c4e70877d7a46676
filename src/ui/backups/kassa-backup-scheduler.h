#pragma once

#include "ui/widgets/kassa-context.h"

/* Makes the automatic backups of the window's book while it is open, and offers the newest once the book
 * turns out to be damaged. */
void kassa_backup_scheduler_start (KassaContext *context);
