#pragma once

#include <glib.h>

/* Returns a source that calls its GSourceFunc after kassa_file_lock_announce() on the lock at `path`, or NULL
 * if the system has no watch left. GFileMonitor would report that up to 100 ms later, because it pauses after
 * each write to another file in the directory. */
GSource *kassa_lock_monitor_new (const char *path);
