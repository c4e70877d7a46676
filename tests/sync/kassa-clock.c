#include "kassa-clock.h"

#include <stdatomic.h>

#define NEVER_MS G_MAXINT
#define EPOCH_SECONDS 1800000000

typedef struct
{
  guint id;
  gint64 interval;
  gint64 due;
} Timer;

static _Atomic gint64 now = 1000000, skew;
static _Atomic gint32 today;
static GArray *timers;
static GSourceOnceFunc wake_func;
static gpointer wake_data;
static GRand *id_source;
G_LOCK_DEFINE_STATIC (id_source);

guint __real_g_timeout_add_once (guint interval, GSourceOnceFunc func, gpointer data);
guint __wrap_g_timeout_add_once (guint interval, GSourceOnceFunc func, gpointer data);
guint __wrap_g_timeout_add_seconds_once (guint interval, GSourceOnceFunc func, gpointer data);
guint __wrap_g_timeout_add_seconds (guint interval, GSourceFunc func, gpointer data);
GDateTime *__real_g_date_time_new_now_local (void);
GDateTime *__wrap_g_date_time_new_now_local (void);
gint64 __wrap_g_get_monotonic_time (void);
gint64 __wrap_g_get_real_time (void);
int __wrap_getentropy (void *buffer, size_t size);
guint __real_kassa_resume_monitor_add (GSourceOnceFunc func, gpointer data);
guint __wrap_kassa_resume_monitor_add (GSourceOnceFunc func, gpointer data);

static guint
track_timeout (guint id, gint64 interval)
{
  Timer timer = { id, interval, now + interval };

  if (!timers)
    timers = g_array_new (FALSE, FALSE, sizeof (Timer));
  g_array_append_val (timers, timer);
  return id;
}

guint
__wrap_g_timeout_add_once (guint interval, GSourceOnceFunc func, gpointer data)
{
  return track_timeout (__real_g_timeout_add_once (NEVER_MS, func, data), interval);
}

guint
__wrap_g_timeout_add_seconds_once (guint interval, GSourceOnceFunc func, gpointer data)
{
  return __wrap_g_timeout_add_once (interval * 1000, func, data);
}

guint
__wrap_g_timeout_add_seconds (guint interval, GSourceFunc func, gpointer data)
{
  return track_timeout (g_timeout_add (NEVER_MS, func, data), interval * 1000);
}

GDateTime *
__wrap_g_date_time_new_now_local (void)
{
  gint32 date = today;

  return date ? g_date_time_new_local (date / 10000, date / 100 % 100, date % 100, 12, 0, 0)
              : __real_g_date_time_new_now_local ();
}

void
kassa_clock_set_today (gint32 date)
{
  today = date;
}

gint64
__wrap_g_get_monotonic_time (void)
{
  return now * 1000;
}

gint64
__wrap_g_get_real_time (void)
{
  return (EPOCH_SECONDS + skew) * G_USEC_PER_SEC;
}

int
__wrap_getentropy (void *buffer, size_t size)
{
  G_LOCK (id_source);
  if (!id_source)
    id_source = g_rand_new ();
  for (size_t i = 0; i < size; i++)
    ((guint8 *) buffer)[i] = g_rand_int (id_source);
  G_UNLOCK (id_source);
  return 0;
}

guint
__wrap_kassa_resume_monitor_add (GSourceOnceFunc func, gpointer data)
{
  wake_func = func;
  wake_data = data;
  return __real_kassa_resume_monitor_add (func, data);
}

void
kassa_clock_wake (void)
{
  wake_func (wake_data);
}

void
kassa_clock_seed_ids (guint32 seed)
{
  g_clear_pointer (&id_source, g_rand_free);
  id_source = g_rand_new_with_seed (seed);
}

void
kassa_clock_set_skew (gint64 seconds)
{
  skew = seconds;
}

void
kassa_clock_skip (gint64 milliseconds)
{
  now += milliseconds;
}

static Timer *
find_next (void)
{
  Timer *next = NULL;

  for (guint i = timers ? timers->len : 0; i-- > 0;)
    if (!g_main_context_find_source_by_id (NULL, g_array_index (timers, Timer, i).id))
      g_array_remove_index (timers, i);
  for (guint i = 0; timers && i < timers->len; i++)
    if (!next || g_array_index (timers, Timer, i).due < next->due)
      next = &g_array_index (timers, Timer, i);
  return next;
}

gint64
kassa_clock_peek (void)
{
  const Timer *next = find_next ();

  return next ? MAX (next->due - now, 0) : -1;
}

gint64
kassa_clock_fire_next (void)
{
  gint64 wait = kassa_clock_peek ();
  Timer *next = find_next ();

  g_assert_nonnull (next);
  now += wait;
  next->due = now + next->interval;
  g_source_set_ready_time (g_main_context_find_source_by_id (NULL, next->id), 0);
  g_main_context_iteration (NULL, FALSE);
  return wait;
}
