#pragma once

#include <gio/gio.h>

typedef struct
{
  GFile *backup;
  char *path; /* of the book to replace or make; NULL for a new one in the data directory, until it is done */
  gboolean as_copy; /* makes a private book with an ID of its own */
  char *kept;       /* afterwards: where the replaced book is now, or NULL if there was none */
} KassaRestore;

/* Puts a backup in the place of its book, which is kept: a sound one as a backup, a damaged one under another
 * name. A sound shared book is never replaced, because the next sync would only bring it back. Whoever has
 * the book open can no longer write to it. It reads both files whole, on any thread. */
gboolean kassa_restore_run (KassaRestore *self, GError **error);
void kassa_restore_free (KassaRestore *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaRestore, kassa_restore_free)
