#include "sync/kassa-backoff.h"

#define DEBOUNCE_MS 250
#define DEBOUNCE_CEILING_MS 2000

guint
kassa_backoff_get_delay (guint attempt, guint first, guint longest, double jitter)
{
  double span = (double) MIN ((guint64) first << MIN (attempt, 20), longest);

  return (guint) (span * (1 - jitter * g_random_double ()));
}

guint
kassa_debounce_get_delay (KassaDebounce *self, gint64 now)
{
  gboolean quiet = self->last_ring == 0 || now - self->last_ring >= DEBOUNCE_MS;

  self->last_ring = now;
  if (quiet)
    return 0;
  if (self->waiting_since == 0)
    self->waiting_since = now;
  return (guint) CLAMP (self->waiting_since + DEBOUNCE_CEILING_MS - now, 0, DEBOUNCE_MS);
}
