#include "store/db/kassa-lock-monitor.h"

#include <glib/gstdio.h>
#include <limits.h>
#include <sys/inotify.h>

typedef struct
{
  GSource source;
  int fd;
  char *name;
} Monitor;

static gboolean
dispatch_events (GSource *source, GSourceFunc callback, gpointer data)
{
  Monitor *self = (Monitor *) source;
  _Alignas (struct inotify_event) char buffer[16 * (sizeof (struct inotify_event) + NAME_MAX + 1)];
  gssize length = read (self->fd, buffer, sizeof buffer);

  for (gssize offset = 0; offset < length;)
    {
      const struct inotify_event *event = (const struct inotify_event *) (buffer + offset);

      if ((event->mask & IN_Q_OVERFLOW) || (event->len > 0 && g_str_equal (event->name, self->name)))
        return callback (data);
      offset += (gssize) (sizeof *event + event->len);
    }
  return G_SOURCE_CONTINUE;
}

static void
finalize_monitor (GSource *source)
{
  g_close (((Monitor *) source)->fd, NULL);
  g_free (((Monitor *) source)->name);
}

GSource *
kassa_lock_monitor_new (const char *path)
{
  static GSourceFuncs functions = { .dispatch = dispatch_events, .finalize = finalize_monitor };
  g_autofree char *directory = g_path_get_dirname (path);
  g_autofd int fd = inotify_init1 (IN_NONBLOCK | IN_CLOEXEC);

  if (fd < 0 || inotify_add_watch (fd, directory, IN_ATTRIB) < 0)
    return NULL;

  Monitor *self = (Monitor *) g_source_new (&functions, sizeof (Monitor));
  self->fd = g_steal_fd (&fd);
  self->name = g_path_get_basename (path);
  g_source_add_unix_fd (&self->source, self->fd, G_IO_IN);
  return &self->source;
}
