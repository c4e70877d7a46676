#pragma once

#include <gio/gio.h>

/* Excludes other threads and other processes. The system releases it if the holder dies. */
typedef struct KassaFileLock KassaFileLock;

/* Waits for the lock. */
KassaFileLock *kassa_file_lock_acquire (const char *path, GCancellable *cancellable, GError **error);
/* Touches the lock's file, for those who monitor it. */
void kassa_file_lock_announce (KassaFileLock *self);
void kassa_file_lock_release (KassaFileLock *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaFileLock, kassa_file_lock_release)
