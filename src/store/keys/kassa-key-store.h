#pragma once

#include "store/book/kassa-book.h"

/* The keys of the server books that this file syncs with. Keys and lineages are opaque text here. */

typedef struct
{
  char *secret;        /* NULL for a book that release 0.1.0 shared and that has not been encrypted */
  char *lineage;       /* identifies the keys that this one replaces; may be NULL */
  gint64 version;      /* the book's version when it got this key */
  char *published_for; /* the public key of the account key under which the server has it; may be NULL */
} KassaBookKey;

typedef enum
{
  KASSA_ENCRYPTION_UNKNOWN,
  KASSA_ENCRYPTION_NONE,
  /* A former member knows the key. */
  KASSA_ENCRYPTION_EXPOSED,
  KASSA_ENCRYPTION_CURRENT,
} KassaEncryption;

void kassa_book_key_free (KassaBookKey *self);

/* NULL if the file knows neither a key of `server_book` nor that it is unencrypted. */
KassaBookKey *kassa_key_store_load (KassaDb *db, const char *server_book);
void kassa_key_store_save (KassaTransaction *transaction, const char *server_book, const KassaBookKey *key);
/* For a key that replaces the file's own. The server's log of the household has been erased, and the owner's
 * upload has its effect, so the recovery that follows must not take the log's entries for lost. */
void kassa_key_store_expect_upload (KassaTransaction *transaction, const char *server_book);
void kassa_key_store_set_published (KassaTransaction *transaction, const char *server_book,
                                    const char *public_key);
/* Whether a membership has ended since the household's server book got its key. */
gboolean kassa_key_store_is_exposed (KassaDb *db);
/* That of the household's server book. */
KassaEncryption kassa_book_get_encryption (KassaBook *book);
/* The household book's version up to which this file has all records. */
gint64 kassa_key_store_get_pulled_version (KassaDb *db);

/* The public key of the account key that this file has used with the account, or NULL. */
char *kassa_key_store_dup_pinned_key (KassaDb *db, const char *server, const char *email);
void kassa_key_store_pin_key (KassaTransaction *transaction, const char *server, const char *email,
                              const char *public_key);

/* Whether release 0.1.0 signed this file in as `email`, so that the server may still expect the password
 * itself. */
gboolean kassa_key_store_has_legacy_account (KassaDb *db, const char *email);
void kassa_key_store_forget_legacy_account (KassaTransaction *transaction, const char *email);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaBookKey, kassa_book_key_free)
