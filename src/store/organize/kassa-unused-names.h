#pragma once

#include "store/book/kassa-transaction.h"

/* A payee, tag or category tells of the bookings that it came with. One that no household record uses is
 * therefore not sent: it becomes private if the member has private accounts, and goes to the trash otherwise.
 */

/* The keys of what the household's records outside the trash refer to, with the names merged into those. */
GHashTable *kassa_names_list_used (KassaDb *db);
/* Before a book is uploaded. */
void kassa_names_withhold_unused (KassaTransaction *transaction, GHashTable *used);
/* Makes the names private that only private records use. */
gboolean kassa_names_make_unshared_private (KassaTransaction *transaction, GError **error);
