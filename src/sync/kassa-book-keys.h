#pragma once

#include "store/book/kassa-book.h"
#include "store/keys/kassa-key-store.h"
#include "sync/kassa-session.h"

/* Moves the key of a server book between the server and a book file. `description` is the server's answer to
 * get_book, or an element of list_books. Functions with a cancellable wait, and any thread may call them. */

/* Creates `server_book` with a new key, wrapped under the account key. With a `parent`, it is the caller's
 * private book of that household. If the server has the book already, the result is that book's key. */
KassaBookKey *kassa_book_keys_create (KassaSession *session, const char *server_book, const char *parent,
                                      const char *name, GCancellable *cancellable, GError **error);
/* Stores a key that the user has chosen to trust, unless the file knows that it was replaced. */
void kassa_book_keys_store (KassaTransaction *transaction, const char *server_book, const KassaBookKey *key);
/* Sets `*key` to the file's key, or to NULL. */
gboolean kassa_book_keys_load (KassaBook *book, const char *server_book, KassaBookKey **key, GError **error);

/* The key that `description` holds for this account, if it is authentic and current. `known` may be NULL. */
KassaBookKey *kassa_book_keys_open (JsonObject *description, const KassaSecretKey *account_key,
                                    const KassaBookKey *known);
/* Makes the file and the server agree on the key: it fetches a newer one, and as the owner gives back one
 * that the server has lost. It never accepts plaintext or a replaced key. */
KassaBookKey *kassa_book_keys_fetch (KassaBook *book, KassaSession *session, const char *server_book,
                                     GCancellable *cancellable, GError **error);
/* Stores the file's key on the server under the account key, unless it is there. A failure leaves that to the
 * next call. */
void kassa_book_keys_publish (KassaBook *book, KassaSession *session, const char *server_book,
                              GCancellable *cancellable);
/* Erases the server's records and files, and gives the book a new key that is offered to the other members.
 * It fails with KASSA_SYNC_ERROR_BOOK_CHANGED unless `version` is the book's. */
gboolean kassa_book_keys_replace (KassaBook *book, KassaSession *session, const char *server_book,
                                  gint64 version, GCancellable *cancellable, GError **error);

/* Adds the key to a request for create_invitation, and returns the secret for the link. */
char *kassa_book_keys_add_to_invitation (JsonObject *request, const char *server_book,
                                         const KassaBookKey *key);
/* Opens the key in an answer of accept_invitation, and stores it for the account, which uses up the
 * invitation. */
KassaBookKey *kassa_book_keys_redeem_invitation (KassaSession *session, JsonObject *description,
                                                 const char *code, const char *secret,
                                                 GCancellable *cancellable, GError **error);
/* NULL if the name fails authentication. */
char *kassa_book_keys_decrypt_name (JsonObject *description, const KassaBookKey *key);
