#pragma once

#include "store/book/kassa-blob-store.h"
#include "store/book/kassa-book.h"

/* A photo or PDF that belongs to a booking. It is a record of its own, so that two people who attach at once
 * both keep theirs. It shows wherever its booking does. */
typedef struct
{
  KassaId id;
  KassaHash hash;
  char *name;
  gint64 size; /* 0 until its contents have reached this device */
} KassaAttachment;

void kassa_attachment_free (KassaAttachment *self);
/* Oldest first. */
GPtrArray *kassa_attachments_load (KassaDb *db, const char *booking);
/* The KassaHash of each file that a booking outside the trash has, newest first: the files that are whole on
 * this device, or else those that are not. */
GArray *kassa_attachments_list_files (KassaDb *db, KassaScope scope, gboolean whole);
gboolean kassa_attachments_exist (KassaDb *db);

/* `text` is what a search finds, and may be NULL. A booking that has these contents already stays as it is.
 * `id`, which may be NULL, gets the attachment's. */
gboolean kassa_attachments_add (KassaTransaction *transaction, const char *booking, const char *name,
                                GBytes *contents, const char *text, KassaId *id, GError **error);
/* It is no error if another member has removed it meanwhile. */
gboolean kassa_attachments_remove (KassaTransaction *transaction, const char *id, GError **error);
/* Hands the attachments of merged bookings to those that were kept. `booking` is one of them, or NULL for
 * all.
 */
void kassa_attachments_follow_merges (KassaTransaction *transaction, const char *booking);
