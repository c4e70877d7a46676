#pragma once

#include "store/book/kassa-blob-store.h"
#include "store/book/kassa-scope.h"

/* Frees the file of a removed attachment, unless another attachment has it. The book erases it at once, or
 * after 30 days if someone can still undo the removal. The server cannot tell which files are in use, so a
 * device deletes them there. */

/* Files to delete from the server book of `scope`. */
typedef struct
{
  KassaScope scope;
  GArray *hashes; /* of KassaHash */
} KassaReleasedFiles;

/* At most `limit` of them. A file that has moved to the other scope is listed once it is whole here. */
KassaReleasedFiles kassa_released_files_load (KassaDb *db, KassaScope scope, guint limit);
gboolean kassa_released_files_exist (KassaDb *db);
/* A write function that takes the KassaReleasedFiles. */
gboolean kassa_released_files_forget (KassaTransaction *transaction, gpointer files, GError **error);
/* Leaves the files of records that another member has taken out of the household to that member, who may not
 * have downloaded them yet. */
void kassa_released_files_forget_retracted (KassaDb *db);
void kassa_released_files_clear (KassaReleasedFiles *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (KassaReleasedFiles, kassa_released_files_clear)
