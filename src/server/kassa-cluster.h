#pragma once

#include <gio/gio.h>

/* A data directory and the private PostgreSQL in it. Use it from the main thread only. */
typedef struct _KassaCluster KassaCluster;

KassaCluster *kassa_cluster_open (const char *directory, gboolean create, GError **error);
/* Stops PostgreSQL if this process started it. */
void kassa_cluster_free (KassaCluster *self);

/* Takes the directory for this process. Fails with G_IO_ERROR_BUSY if another has it. */
gboolean kassa_cluster_claim (KassaCluster *self, GError **error);
/* Starts PostgreSQL in a claimed directory. While the main loop runs, it is restarted whenever it dies. With
 * `may_replace`, data of a major version that is not installed is set aside for an empty database. */
gboolean kassa_cluster_start (KassaCluster *self, gboolean may_replace, GError **error);
/* TRUE from then on, also in later processes, until the caller has filled the database and finishes. */
gboolean kassa_cluster_is_replacing (KassaCluster *self);
gboolean kassa_cluster_finish_replacing (KassaCluster *self, GError **error);
/* Waits until PostgreSQL answers, whoever started it, and returns its connection string. */
char *kassa_cluster_await (KassaCluster *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaCluster, kassa_cluster_free)
