#pragma once

#include "store/db/kassa-db.h"

/* A book's main file can be copied without its write-ahead log. The table `wal_pending` makes that
 * detectable: the main file has a row in it for as long as the log may hold a change that the main file
 * lacks. */

/* Call it in a transaction that has written something. If it returns TRUE, call kassa_wal_publish_mark()
 * after the commit. */
gboolean kassa_wal_mark_pending (KassaDb *db);
/* FALSE if a reader kept the mark from reaching the main file. */
gboolean kassa_wal_publish_mark (KassaDb *db);
gboolean kassa_wal_is_pending (KassaDb *db);
/* Removes the mark and empties the log into the main file. If that fails, the main file stays marked. */
void kassa_wal_checkpoint (KassaDb *db);
/* Whether the main file is marked and has no log. */
gboolean kassa_wal_is_missing (KassaDb *db);
