#pragma once

#include "store/bookings/kassa-posting-file.h"
#include "store/bookings/kassa-postings.h"

/* Sorting postings by a column, and comparing two sorted arrays. Both take time in proportion to the number
 * of postings, so they belong on a worker thread. */

typedef struct
{
  KassaBookingColumn column;
  gboolean descending;
} KassaBookingOrder;

/* Replaces `n_removed` rows at `position` with `n_added`. */
typedef struct
{
  guint position, n_removed, n_added;
} KassaSplice;

/* Whether both are the same side of one booking, whatever its date and amount. */
static inline gboolean
kassa_posting_is_same_side (const KassaPosting *a, const KassaPosting *b)
{
  return a->booking == b->booking && a->side == b->side;
}

/* The KassaPosting that `filter` finds. Equal values are newest first, and empty texts are last in both
 * directions. Amounts compare by their value in the book's currency. */
KassaPostingFile *kassa_postings_load_sorted (KassaDb *db, const KassaFilter *filter, KassaBookingOrder order,
                                              GError **error);
/* The KassaSplice that turn `before` into `after` when applied in order. Past a few hundred differences, the
 * last one replaces all the rest. */
GArray *kassa_postings_diff (KassaPostingFile *before, KassaPostingFile *after);
