#pragma once

#include "store/book/kassa-book.h"
#include "sync/kassa-session.h"

/* What a sync cycle does about a server that was restored, has a new address, or was left. These wait for the
 * network. */

/* Call it before a recovery starts. The owner's device removes again whoever was removed after the backup.
 * Any other device fails until that has happened, and so sends nothing that they could download. */
gboolean kassa_server_restore_members (KassaBook *book, KassaSession *session, GCancellable *cancellable,
                                       GError **error);
/* If `cause` may mean that the book's server has a new address, looks for it. TRUE once the book has that. */
gboolean kassa_server_follow_address (KassaBook *book, const GError *cause, GCancellable *cancellable);
/* Tells the server that the book has moved away from, if that is still due. */
void kassa_server_send_move_notice (KassaBook *book, GCancellable *cancellable);
