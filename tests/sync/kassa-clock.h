#pragma once

#include <glib.h>

/* The linker puts these clocks, timers and random numbers in the place of the real ones, for Kassa's code in
 * the test programs only. Time stands still until a test moves it. */

void kassa_clock_set_skew (gint64 seconds);
/* Sets the local date, as YYYYMMDD. With 0 it is the real one. */
void kassa_clock_set_today (gint32 date);
/* Moves the monotonic clock, and fires no timer. Any thread may call it. */
void kassa_clock_skip (gint64 milliseconds);
/* How long until the next timer is due; -1 if there is none. */
gint64 kassa_clock_peek (void);
/* Moves to the next timer and fires it. Returns the milliseconds that passed. */
gint64 kassa_clock_fire_next (void);
/* As after a suspend. */
void kassa_clock_wake (void);
/* Makes new IDs repeat from run to run. */
void kassa_clock_seed_ids (guint32 seed);
