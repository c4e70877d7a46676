#pragma once

#include "store/accounts/kassa-rates.h"
#include "store/bookings/kassa-sorted-bookings.h"

/* Adds up rows of a KassaSortedBookings in slices of a few milliseconds, from the main loop. */
typedef struct KassaTotalJob KassaTotalJob;

typedef struct
{
  guint start, length;
} KassaRowRange;

typedef struct
{
  KassaAmount amount;
  const KassaCurrency *currency;
  /* The rows have several currencies, so each counts in the book's at the rate of its day. */
  gboolean converted;
  KassaMissingRate missing;
} KassaBookingTotal;

typedef void (*KassaTotalFunc) (gpointer data, const KassaBookingTotal *total);

/* `ranges` has KassaRowRange, or is NULL for all rows. `done` is called once, before this returns if the
 * first slice is enough, and must not free the job. Free the job when the rows change. */
KassaTotalJob *kassa_total_job_start (KassaBook *book, KassaSortedBookings *rows, GArray *ranges,
                                      KassaTotalFunc done, gpointer data);
void kassa_total_job_free (KassaTotalJob *self);
