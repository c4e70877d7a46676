#pragma once

#include "server/kassa-database.h"

typedef enum
{
  /* All accounts, books and receipts. */
  KASSA_BACKUP_FULL,
  /* The same without receipts, and with the sessions. It is quick to write, and restoring it goes unnoticed.
   */
  KASSA_BACKUP_SNAPSHOT,
} KassaBackupKind;

/* After a failure of either, `connection` is only fit to be closed. */

/* Writes from one transaction, to a file that only its owner can read. */
gboolean kassa_backup_write (PGconn *connection, KassaBackupKind kind, const char *path, GError **error);
/* Replaces the tables of that kind of backup in one transaction. */
gboolean kassa_backup_restore (PGconn *connection, KassaBackupKind kind, const char *path, GError **error);
