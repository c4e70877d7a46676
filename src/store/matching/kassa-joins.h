#pragma once

#include "store/book/kassa-record.h"
#include "store/book/kassa-transaction.h"

/* Two bookings that are one payment are joined: the target gains all that the member has, and the member
 * stays in the book without counting. A member is thus never lost. Edits that reach it late are passed on,
 * and it counts again if its target turns out not to stand for it. */

/* The booking that counts for `id`, which is `id` unless that is a member. */
KassaId kassa_joins_find_root (KassaDb *db, const char *id);
KassaKey kassa_joins_find_root_key (KassaDb *db, KassaKey key);
/* That booking's record, as kassa_record_require() gives it. */
KassaRecord *kassa_joins_require_root (KassaDb *db, const char *id, GError **error);
/* The KassaKey of the members of `target` and of their members. */
GArray *kassa_joins_list_members (KassaDb *db, const char *target);

/* Two plain bookings in different accounts become a transfer. Which is the target follows from the two alone,
 * so that all devices choose alike; with `keeps_first` the first wins a tie. */
gboolean kassa_joins_join (KassaTransaction *transaction, const char *first, const char *second,
                           gboolean keeps_first, GError **error);
/* For the two bookings of a transfer between the scopes, once they are in one scope. The one that had the
 * link is always the target, so that the pair has the same two IDs however often each computer has moved the
 * account. */
gboolean kassa_joins_join_counterpart (KassaTransaction *transaction, const char *target_id,
                                       const char *counterpart_id, GError **error);
/* Passes on what has been edited in a member since it was joined. */
gboolean kassa_joins_update (KassaTransaction *transaction, const KassaRecord *member, GError **error);
/* Makes a member count again, and takes its lines and occurrences from its target. */
gboolean kassa_joins_separate (KassaTransaction *transaction, const char *member, GError **error);
/* Takes the lines and occurrences that `source` has from the booking `id`. */
gboolean kassa_joins_unlink (KassaTransaction *transaction, const char *id, const KassaRecord *source,
                             GError **error);

/* These take the members along. */
gboolean kassa_joins_delete_booking (KassaTransaction *transaction, const char *id, GError **error);
gboolean kassa_joins_restore_booking (KassaTransaction *transaction, const char *id, GError **error);
/* For a transfer that loses its side in an account that is being deleted. */
gboolean kassa_joins_remove_account (KassaTransaction *transaction, const char *id, const char *account,
                                     GError **error);

gboolean kassa_joins_exist (KassaDb *db);
