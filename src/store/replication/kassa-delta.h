#pragma once

#include "store/book/kassa-transaction.h"

/* The one path by which the server's data enters the book. */

/* Chooses the scope whose server book the rest of the transaction is about. It starts as the household's. */
void kassa_delta_select_scope (KassaTransaction *transaction, KassaScope scope);

/* The request for sync_all, as the members of a JSON object. */
char *kassa_delta_print_request (KassaTransaction *transaction);
/* An answer of sync_all is stored by these two, in one transaction. Between them, the next request can be
 * printed. The second returns the number of records that were news. */
gboolean kassa_delta_store_cursors (KassaTransaction *transaction, JsonObject *page, GError **error);
guint kassa_delta_store_records (KassaTransaction *transaction, JsonObject *page);
/* After a page of a first download: the request for the bookings that were saved last, or NULL if the cursor
 * is near those. Its answer is stored by the second function, which leaves the cursors as they are. */
char *kassa_delta_print_recent_request (KassaTransaction *transaction, JsonObject *page);
guint kassa_delta_store_recent_bookings (KassaTransaction *transaction, JsonObject *page);
/* Stores a record as the server sent it, under any pending changes. Returns whether it was news. */
gboolean kassa_delta_store_record (KassaTransaction *transaction, JsonObject *sent);
/* Validates again the records that were kept raw, which a newer Kassa may understand. */
void kassa_delta_retry_unreadable (KassaTransaction *transaction);

/* The newest version that this device has heard of, as JSON. */
char *kassa_delta_print_head (KassaTransaction *transaction);
void kassa_delta_store_head (KassaTransaction *transaction, JsonObject *head);
/* Whether a pull would bring nothing of this version: it is this device's own, or the one just pulled. */
gboolean kassa_delta_has_version (KassaDb *db, KassaScope scope, gint64 version);

/* Whether all versions up to `head` are pulled or this device's own. */
gboolean kassa_delta_is_current (KassaDb *db, KassaScope scope, gint64 head);
