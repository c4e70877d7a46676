#pragma once

#include "formats/apps/kassa-migration-data.h"

/* A reader adds each transfer in a split as a line of its own, followed by a line with the split's other
 * parts. Only when all lines are read is it known which of those transfers can be parts. */

/* Marks the last line of `account` as a split that the `transfer_count` lines before it belong to. */
void kassa_transfer_parts_mark (KassaMigration *migration, KassaStatementAccount *account,
                                guint transfer_count);
/* Makes a part of each marked transfer whose other side has the same date and currency, and is in no split
 * itself. */
void kassa_transfer_parts_merge (KassaStatement *statement);
