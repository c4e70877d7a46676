#pragma once

#include "store/book/kassa-book.h"

/* Runs a book's transfers of attachments, one at a time on a GTask, and tries again after a failure.
 *
 * Signal: "done" after each transfer. */
#define KASSA_TYPE_ATTACHMENT_SCHEDULER (kassa_attachment_scheduler_get_type ())
G_DECLARE_FINAL_TYPE (KassaAttachmentScheduler, kassa_attachment_scheduler, KASSA, ATTACHMENT_SCHEDULER,
                      GObject)

/* It stops for good when `cancellable` is cancelled. */
KassaAttachmentScheduler *kassa_attachment_scheduler_new (KassaBook *book, GCancellable *cancellable);
/* Starts a transfer now, or after the one that is running. */
void kassa_attachment_scheduler_wake (KassaAttachmentScheduler *self);
/* For when the server may have lost files, or is another. */
void kassa_attachment_scheduler_forget_server (KassaAttachmentScheduler *self);
gboolean kassa_attachment_scheduler_is_busy (KassaAttachmentScheduler *self);
/* Why the last transfer failed; NULL if it did not. */
const GError *kassa_attachment_scheduler_get_error (KassaAttachmentScheduler *self);
/* NULL unless the last transfer found most of the server's quota used. */
char *kassa_attachment_scheduler_format_storage_warning (KassaAttachmentScheduler *self);
