#pragma once

#include "server/kassa-cluster.h"

/* The private PostgreSQL is backed up into DIRECTORY/backups: in full once a day, and as a snapshot every few
 * minutes and at shutdown. A failed backup is reported on standard error. */

/* Starts a claimed cluster and returns its connection string. If the PostgreSQL version that wrote the data
 * is not installed, it makes a new cluster and fills it from the backups. */
char *kassa_automatic_backups_start_cluster (KassaCluster *cluster, const char *directory, GError **error);
gboolean kassa_automatic_backups_write_snapshot (const char *directory, const char *url);

typedef struct _KassaBackupScheduler KassaBackupScheduler;

/* Writes the backups on a thread of its own. */
KassaBackupScheduler *kassa_backup_scheduler_new (const char *directory, const char *url);
/* Waits for the last snapshot. */
void kassa_backup_scheduler_free (KassaBackupScheduler *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaBackupScheduler, kassa_backup_scheduler_free)
