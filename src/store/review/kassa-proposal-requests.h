#pragma once

#include "store/book/kassa-book.h"

/* The viewer's side of kassa-proposals.h. */

gboolean kassa_proposals_have_requests (KassaDb *db);
/* The members of a propose_changes request for the next records after `*last_row`, or NULL if none is left.
 */
char *kassa_proposals_print_request (KassaDb *db, gint64 *last_row);
/* Drops the entries of each proposal in the answer of propose_changes that an editor has deleted. */
void kassa_proposals_store_answer (KassaTransaction *transaction, JsonObject *answer);
