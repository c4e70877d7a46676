#include "store/db/kassa-file-lock.h"

#include "model/kassa-error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/file.h>

#define CANCELLATION_POLL_US 5000

struct KassaFileLock
{
  int fd;
};

static gboolean
wait_for_lock (int fd, GCancellable *cancellable)
{
  /* A blocked flock() cannot be cancelled. */
  while (flock (fd, LOCK_EX | (cancellable ? LOCK_NB : 0)) != 0)
    {
      if ((errno != EWOULDBLOCK && errno != EINTR) || g_cancellable_is_cancelled (cancellable))
        return FALSE;
      g_usleep (CANCELLATION_POLL_US);
    }
  return TRUE;
}

KassaFileLock *
kassa_file_lock_acquire (const char *path, GCancellable *cancellable, GError **error)
{
  g_autofd int fd = open (path, O_RDONLY | O_CREAT | O_CLOEXEC, 0600);

  if (fd < 0 || !wait_for_lock (fd, cancellable))
    {
      const char *cause = g_strerror (errno);

      if (!g_cancellable_set_error_if_cancelled (cancellable, error))
        g_set_error (error, KASSA_ERROR, KASSA_ERROR_STORAGE,
                     _ ("The book’s file cannot be read or written: %s"), cause);
      return NULL;
    }

  KassaFileLock *self = g_new (KassaFileLock, 1);
  self->fd = g_steal_fd (&fd);
  return self;
}

void
kassa_file_lock_announce (KassaFileLock *self)
{
  futimens (self->fd, NULL);
}

void
kassa_file_lock_release (KassaFileLock *self)
{
  /* Closing alone is not enough while a child that is being spawned shares the descriptor. */
  flock (self->fd, LOCK_UN);
  g_close (self->fd, NULL);
  g_free (self);
}
