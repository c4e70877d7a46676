#include "sync/kassa-resume-monitor.h"

#include <errno.h>
#include <glib-unix.h>
#include <sys/timerfd.h>

#define A_CENTURY ((time_t) 100 * 365 * 24 * 3600)

typedef struct
{
  int fd;
  GSourceOnceFunc func;
  gpointer data;
} Watch;

/* The timer never expires, but the kernel cancels it whenever the real-time clock jumps. */
static void
arm_timer (int fd)
{
  struct itimerspec never = { .it_value.tv_sec = time (NULL) + A_CENTURY };

  timerfd_settime (fd, TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET, &never, NULL);
}

static gboolean
on_readable (int fd, GIOCondition condition, gpointer data)
{
  Watch *watch = data;
  guint64 expirations;
  gboolean has_clock_changed = read (fd, &expirations, sizeof expirations) < 0 && errno == ECANCELED;

  arm_timer (fd);
  if (has_clock_changed)
    watch->func (watch->data);
  return G_SOURCE_CONTINUE;
}

static void
watch_free (gpointer data)
{
  close (((Watch *) data)->fd);
  g_free (data);
}

guint
kassa_resume_monitor_add (GSourceOnceFunc func, gpointer data)
{
  Watch watch = { timerfd_create (CLOCK_REALTIME, TFD_NONBLOCK | TFD_CLOEXEC), func, data };

  if (watch.fd < 0)
    return 0;
  arm_timer (watch.fd);
  return g_unix_fd_add_full (G_PRIORITY_DEFAULT, watch.fd, G_IO_IN, on_readable,
                             g_memdup2 (&watch, sizeof watch), watch_free);
}
