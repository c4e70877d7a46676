#include "store/db/kassa-wal.h"

#define READER_TIMEOUT_MS 200

gboolean
kassa_wal_mark_pending (KassaDb *db)
{
  kassa_db_run (db, "INSERT OR IGNORE INTO wal_pending VALUES (1)");
  return sqlite3_changes (kassa_db_get_handle (db)) > 0;
}

/* The caller holds the write lock, so it waits only briefly for a reader such as a backup. */
static gboolean
run_checkpoint (KassaDb *db, int mode)
{
  sqlite3 *handle = kassa_db_get_handle (db);

  sqlite3_busy_timeout (handle, READER_TIMEOUT_MS);
  int result = sqlite3_wal_checkpoint_v2 (handle, "main", mode, NULL, NULL);
  sqlite3_busy_timeout (handle, KASSA_DB_BUSY_TIMEOUT_MS);
  return result == SQLITE_OK;
}

gboolean
kassa_wal_publish_mark (KassaDb *db)
{
  return run_checkpoint (db, SQLITE_CHECKPOINT_FULL);
}

gboolean
kassa_wal_is_pending (KassaDb *db)
{
  return kassa_db_get_int (db, "SELECT 1 FROM wal_pending") != 0;
}

void
kassa_wal_checkpoint (KassaDb *db)
{
  kassa_db_run (db, "DELETE FROM wal_pending WHERE marked");
  if (kassa_db_check (db, NULL))
    run_checkpoint (db, SQLITE_CHECKPOINT_TRUNCATE);
}

gboolean
kassa_wal_is_missing (KassaDb *db)
{
  /* The snapshot keeps another process from emptying the log in between. */
  KASSA_HOLD_SNAPSHOT (db);

  return kassa_wal_is_pending (db) && !kassa_db_has_wal_frames (db);
}
