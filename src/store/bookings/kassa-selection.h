#pragma once

#include "store/book/kassa-transaction.h"
#include "store/bookings/kassa-postings.h"

/* Some of the bookings that a filter finds: a few, or all but a few. Its size is that of the few. Both sides
 * of a transfer are one booking. */
typedef struct KassaSelection KassaSelection;

/* Starts with none. */
KassaSelection *kassa_selection_new (const KassaFilter *filter);
KassaSelection *kassa_selection_copy (const KassaSelection *self);
void kassa_selection_free (KassaSelection *self);
const KassaFilter *kassa_selection_get_filter (const KassaSelection *self);

/* Selects all, or none. */
void kassa_selection_set_all (KassaSelection *self, gboolean selected);
void kassa_selection_set (KassaSelection *self, KassaKey booking, gboolean selected);
gboolean kassa_selection_contains (const KassaSelection *self, KassaKey booking);
/* Whether it is all but `n_exceptions`, rather than none but these. */
gboolean kassa_selection_is_all (const KassaSelection *self, guint *n_exceptions);
/* The IDs of those that are not deleted. With all selected it reads the whole book. */
GStrv kassa_selection_list_ids (const KassaSelection *self, KassaDb *db);
GStrv kassa_selection_list_for_write (const KassaSelection *self, KassaTransaction *transaction);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaSelection, kassa_selection_free)
