#pragma once

#include "store/book/kassa-book.h"
#include "sync/kassa-session.h"

/* Calls the functions of one server book, and encrypts what they send and decrypts what they answer. One
 * thread at a time may use it. */
typedef struct KassaBookClient KassaBookClient;

/* Fetches the key if `book` has none for `server_book`. */
KassaBookClient *kassa_book_client_new (KassaBook *book, KassaSession *session, const char *server_book,
                                        GCancellable *cancellable, GError **error);
void kassa_book_client_free (KassaBookClient *self);

gboolean kassa_book_client_is_encrypted (KassaBookClient *self);

/* Like kassa_session_call(), with the entries and records in plaintext. If the book's key has been replaced,
 * it stores the new one and repeats the call, so the calling thread must not be inside a transaction. */
JsonObject *kassa_book_client_call (KassaBookClient *self, const char *function, const char *members,
                                    GCancellable *cancellable, GError **error);
/* Call it after a successful sync cycle. It brings the account's keys on the server and in the keyring up to
 * date. */
void kassa_book_client_publish_keys (KassaBookClient *self, GCancellable *cancellable);

/* For the functions on files, whose `members` depend on the key. It fails if that has been replaced. */
JsonObject *kassa_book_client_call_once (KassaBookClient *self, const char *function, const char *members,
                                         GCancellable *cancellable, GError **error);
/* The server's name for the file with this SHA-256. */
char *kassa_book_client_compute_file_name (KassaBookClient *self, const char *hash);
/* Encrypts or decrypts a chunk of that file in place. */
void kassa_book_client_xor_chunk (KassaBookClient *self, const char *hash, guint part, guchar *bytes,
                                  gsize size);

/* Call it before signing in. It tells `session` which account key `book` has used, and lets it convert its
 * account if release 0.1.0 signed `book` in with that address. The caller has made sure that the session is
 * with the book's own server. */
void kassa_book_prepare_session (KassaBook *book, KassaSession *session);
/* Makes `book` expect the account key that `session` has now, if any. */
void kassa_book_pin_account_key (KassaBook *book, KassaSession *session);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaBookClient, kassa_book_client_free)
