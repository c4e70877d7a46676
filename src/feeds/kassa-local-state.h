#pragma once

#include "store/book/kassa-book.h"

/* What this computer keeps about a book's feeds, rates and inbox directory. It is in JSON files outside the
 * book, so it reaches no backup, server or other member. Any thread may call these. */

/* An empty object if the file `name` is missing or damaged. */
JsonObject *kassa_local_state_load (KassaBook *book, const char *name);
gboolean kassa_local_state_save (KassaBook *book, const char *name, JsonObject *state, GError **error);
/* Hold it from loading `name` to saving it. */
KassaFileLock *kassa_local_state_lock (KassaBook *book, const char *name, GCancellable *cancellable,
                                       GError **error);
