#pragma once

#include "store/book/kassa-transaction.h"

/* What a device does when the server no longer has the versions that it was told of: it downloads afresh and
 * gives back what the server lost. */

/* The request of the call restore_members. Call it before the recovery starts. */
char *kassa_recovery_print_members (KassaDb *db);
void kassa_recovery_start (KassaTransaction *transaction);
/* Call it before `record` takes the values that the server has sent. */
void kassa_recovery_compare (KassaTransaction *transaction, const KassaRecord *record, JsonObject *fields,
                             gboolean deleted);
/* Call it when a viewer's device pulls `fields` as a new version of `record`, which an editor may have given
 * back. It reduces a create that a recovery has queued for another member to the edits that `fields` lacks,
 * and retries edits, which the server may now replay. */
void kassa_recovery_update_viewer_entries (KassaTransaction *transaction, const KassaRecord *record,
                                           JsonObject *fields);
/* Call it once the download is complete. */
void kassa_recovery_finish (KassaTransaction *transaction);
/* For a book that has just been restored from a backup: it pulls before it pushes, and
 * kassa_recovery_finish() then drops those of its waiting changes that later ones have overtaken. */
void kassa_recovery_start_from_backup (KassaTransaction *transaction);
