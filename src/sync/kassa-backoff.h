#pragma once

#include <glib.h>

/* When to try again and when to answer the doorbell. All times are in milliseconds. */

/* A wait of up to `first` × 2^`attempt`, but no more than `longest`. It is drawn evenly from the upper
 * `jitter` part of that span, where 1 is all of it. */
guint kassa_backoff_get_delay (guint attempt, guint first, guint longest, double jitter);

typedef struct
{
  gint64 last_ring;
  gint64 waiting_since; /* the first ring that has not been answered; 0 for none */
} KassaDebounce;

/* How long to wait before the pull that answers a ring. Set `waiting_since` to 0 when it starts. */
guint kassa_debounce_get_delay (KassaDebounce *self, gint64 now);
