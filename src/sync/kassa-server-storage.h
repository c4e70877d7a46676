#pragma once

#include "store/book/kassa-book.h"

/* The space that a book takes on its server. These wait for the network, on any thread. */

typedef struct
{
  gint64 used_bytes;
  gint64 quota_bytes; /* 0 if it is not known */
} KassaServerStorage;

/* Deletes the files of removed attachments, and then empties the set `confirmed`. */
gboolean kassa_server_storage_delete_unused (KassaBook *book, GHashTable *confirmed,
                                             GCancellable *cancellable, GError **error);
/* Leaves `storage` as it is if the server does not answer. */
void kassa_server_storage_measure (KassaBook *book, KassaServerStorage *storage, GCancellable *cancellable);
/* A translated sentence if most of the quota is used, and else NULL. */
char *kassa_server_storage_format_warning (const KassaServerStorage *storage);
