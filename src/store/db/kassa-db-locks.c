#include "store/db/kassa-db-locks.h"

#include <fcntl.h>
#include <glib.h>
#include <sqlite3.h>

static int
lock_by_descriptor (int fd, int command, ...)
{
  va_list arguments;

  va_start (arguments, command);
  struct flock *lock = va_arg (arguments, struct flock *);
  va_end (arguments);

  if (command != F_SETLK && command != F_SETLKW && command != F_GETLK)
    return fcntl (fd, command, lock);
  lock->l_pid = 0;
  return fcntl (fd, command == F_GETLK ? F_OFD_GETLK : command == F_SETLK ? F_OFD_SETLK : F_OFD_SETLKW, lock);
}

void
kassa_db_use_own_locks (void)
{
  static gsize done;

  if (!g_once_init_enter (&done))
    return;

  /* The statistics take a global lock for each allocation. This is SQLite's first use, as the option
   * requires. */
  sqlite3_config (SQLITE_CONFIG_MEMSTATUS, 0);
  /* Otherwise each temporary table of a statement allocates 20 pages, which malloc then returns to the
   * kernel. */
  sqlite3_config (SQLITE_CONFIG_PAGECACHE, NULL, 0, 0);

  sqlite3_vfs *files = sqlite3_vfs_find (NULL);
  if (files->xSetSystemCall (files, "fcntl", (sqlite3_syscall_ptr) lock_by_descriptor) != SQLITE_OK)
    g_error ("This SQLite cannot lock books safely");
  g_once_init_leave (&done, TRUE);
}
