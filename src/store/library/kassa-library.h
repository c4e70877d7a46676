#pragma once

#include "store/book/kassa-book.h"

/* The user's books: those in the data directory, and the one used last, wherever it is. */

typedef struct
{
  KassaId id;
  char *path;
  char *name;
} KassaLibraryEntry;

/* KassaLibraryEntry by name. Files that cannot be opened are left out, unless they have a backup. */
GPtrArray *kassa_library_list (void);
/* A path for a new book in the data directory, which is made if need be. */
char *kassa_library_new_path (void);
/* Gives an empty book its record and the starter categories. */
gboolean kassa_library_fill_book (KassaTransaction *transaction, const char *name,
                                  const KassaCurrency *currency, GError **error);
/* A new book with the starter categories. A NULL `path` puts it in the data directory. */
KassaBook *kassa_library_create (const char *path, const char *name, const KassaCurrency *currency,
                                 GError **error);
/* NULL if no book has been used, or its file is gone. */
char *kassa_library_dup_last_used (void);
void kassa_library_set_last_used (KassaBook *book);
