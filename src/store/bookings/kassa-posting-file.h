#pragma once

#include "store/bookings/kassa-posting-scan.h"

/* An array of KassaPosting that takes a few hundred kilobytes of memory at any length. The rest is in one of
 * SQLite's temporary files, which have no name. Several threads may read it. */
typedef struct KassaPostingFile KassaPostingFile;

KassaPostingFile *kassa_posting_file_new (void);
KassaPostingFile *kassa_posting_file_ref (KassaPostingFile *self);
void kassa_posting_file_unref (KassaPostingFile *self);
void kassa_posting_file_append (KassaPostingFile *self, const KassaPosting *posting);
/* Call it after the last append and before the first read. Fails if the file could not be written. */
gboolean kassa_posting_file_finish (KassaPostingFile *self, GError **error);
guint kassa_posting_file_get_count (KassaPostingFile *self);
/* All zeros if `index` is out of range. */
KassaPosting kassa_posting_file_get (KassaPostingFile *self, guint index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaPostingFile, kassa_posting_file_unref)
