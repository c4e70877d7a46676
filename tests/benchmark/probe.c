/* Preloaded into a GTK 3 or GTK 4 program, this logs each turn of its main loop to the file that PROBE_LOG
 * names. A line has the turn's start, its end and the duration of its painting, first by the monotonic clock
 * and then by the main thread's CPU clock, in microseconds; and whether the loop had been asleep. */

#include <glib-object.h>
#include <stdio.h>
#include <time.h>

/* Resolved in the program's own GTK, whose major version the probe must not fix. */
GType gdk_frame_clock_get_type (void);

typedef struct
{
  clockid_t id;
  gint64 turn_start, paint_start, paint_duration;
} Clock;

static Clock clocks[] = { { CLOCK_MONOTONIC }, { CLOCK_THREAD_CPUTIME_ID } };
static FILE *log_file;
static gboolean was_suspended = TRUE;

static gint64
read_clock (const Clock *clock)
{
  struct timespec time;

  clock_gettime (clock->id, &time);
  return time.tv_sec * G_USEC_PER_SEC + time.tv_nsec / 1000;
}

static gboolean
on_paint (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer is_over)
{
  for (Clock *clock = clocks; clock < clocks + G_N_ELEMENTS (clocks); clock++)
    {
      if (is_over && clock->paint_start)
        clock->paint_duration += read_clock (clock) - clock->paint_start;
      clock->paint_start = is_over ? 0 : read_clock (clock);
    }
  return TRUE;
}

static int
poll_between_turns (GPollFD *fds, guint n_fds, int timeout)
{
  for (const Clock *clock = clocks; clock < clocks + G_N_ELEMENTS (clocks); clock++)
    fprintf (log_file, "%" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %" G_GINT64_FORMAT " ", clock->turn_start,
             read_clock (clock), clock->paint_duration);
  fprintf (log_file, "%d\n", was_suspended);

  int n_ready = g_poll (fds, n_fds, timeout);

  for (Clock *clock = clocks; clock < clocks + G_N_ELEMENTS (clocks); clock++)
    *clock = (Clock){ clock->id, read_clock (clock) };
  was_suspended = timeout != 0;
  return n_ready;
}

__attribute__ ((constructor)) static void
start_probing (void)
{
  log_file = fopen (g_getenv ("PROBE_LOG"), "we");
  g_assert_nonnull (log_file);
  setlinebuf (log_file);
  g_unsetenv ("LD_PRELOAD");

  for (Clock *clock = clocks; clock < clocks + G_N_ELEMENTS (clocks); clock++)
    clock->turn_start = read_clock (clock);
  g_type_class_ref (gdk_frame_clock_get_type ());
  g_signal_add_emission_hook (g_signal_lookup ("paint", gdk_frame_clock_get_type ()), 0, on_paint, NULL,
                              NULL);
  g_signal_add_emission_hook (g_signal_lookup ("after-paint", gdk_frame_clock_get_type ()), 0, on_paint,
                              clocks, NULL);
  g_main_context_set_poll_func (NULL, poll_between_turns);
}
