#pragma once

#include "crypto/kassa-password-keys.h"
#include "store/book/kassa-sync-state.h"

/* One account's sign-in on one server. Any thread may use it, and the functions that take a cancellable wait
 * for the network. The refresh token is kept in the keyring, or only in memory if there is none. The server
 * gets a password's login secret, not the password. */
#define KASSA_TYPE_SESSION (kassa_session_get_type ())
G_DECLARE_FINAL_TYPE (KassaSession, kassa_session, KASSA, SESSION, GObject)

/* Asked, on any thread, when there is no token to sign in with. NULL means that the user has to be told. */
typedef char *(*KassaPasswordFunc) (const char *email);

/* The process has one session for each account, which its books share. */
KassaSession *kassa_session_obtain (const KassaServer *server, const char *email);
/* The session of the account that the book remembers; an error if it remembers none. */
KassaSession *kassa_session_obtain_for (const KassaSyncState *sharing, GError **error);
void kassa_session_set_password_func (KassaPasswordFunc func);

const KassaServer *kassa_session_get_server (KassaSession *self);
const char *kassa_session_get_email (KassaSession *self);
KassaId kassa_session_get_user (KassaSession *self);
/* Whether the sign-in will outlive this process. */
gboolean kassa_session_is_remembered (KassaSession *self);
/* The access token, or NULL if getting one needs the network. */
char *kassa_session_dup_token (KassaSession *self);
void kassa_session_drop_token (KassaSession *self);

gboolean kassa_session_sign_in (KassaSession *self, const char *password, GCancellable *cancellable,
                                GError **error);
/* Signs in with a password from the KassaPasswordFunc, although there may be a token. */
gboolean kassa_session_sign_in_again (KassaSession *self, GCancellable *cancellable, GError **error);
/* Release 0.1.0 sent the password itself. This sends it once more, if the server refuses the login secret,
 * and has it replaced by that. Call it only at the user's explicit request. */
gboolean kassa_session_convert_account (KassaSession *self, const char *password, GCancellable *cancellable,
                                        GError **error);
/* Makes each sign-in do that until one has succeeded, unless the keyring shows that the account is converted.
 */
void kassa_session_allow_conversion (KassaSession *self);
/* `code` is the server's setup code or an invitation's, and may be NULL. */
gboolean kassa_session_sign_up (KassaSession *self, const char *password, const char *code,
                                GCancellable *cancellable, GError **error);
/* Forgets the sign-in, whatever the server answers. */
void kassa_session_sign_out (KassaSession *self, GCancellable *cancellable);
/* Asks the server to mail a reset code. */
gboolean kassa_session_request_reset (KassaSession *self, GCancellable *cancellable, GError **error);
/* Signs in with the mailed code or its unopened link. */
gboolean kassa_session_verify_reset (KassaSession *self, const char *code, GCancellable *cancellable,
                                     GError **error);

/* For kassa-account-key.c. The wrapping key is available from a sign-in with a password until it is
 * forgotten; `key` may be NULL. Deriving refuses a password that is too short or too long. */
gboolean kassa_session_get_wrapping_key (KassaSession *self, KassaSecretKey *key);
void kassa_session_forget_wrapping_key (KassaSession *self);
/* Whether the wrapping key is from a sign-up, whose password the server's operator cannot have chosen. */
gboolean kassa_session_is_password_new (KassaSession *self);
gboolean kassa_session_derive_new_keys (KassaSession *self, const char *password, KassaPasswordKeys *keys,
                                        GError **error);
gboolean kassa_session_set_login_secret (KassaSession *self, const char *login_secret,
                                         GCancellable *cancellable, GError **error);

/* Requests are assembled as text, because their parts are JSON that SQLite has stored or printed, and
 * building a json-glib tree would parse every record only to print it again. Users' text is never formatted
 * into one.
 *
 * Calls a function of the sync protocol. `book` may be NULL, and `members` has the request's other JSON
 * members. */
JsonObject *kassa_session_call (KassaSession *self, const char *function, const char *book,
                                const char *members, GCancellable *cancellable, GError **error);
/* The same without parsing the answer. */
char *kassa_session_call_text (KassaSession *self, const char *function, const char *book,
                               const char *members, GCancellable *cancellable, GError **error);
/* The same with the members of an object, which it takes. */
JsonObject *kassa_session_call_object (KassaSession *self, const char *function, const char *book,
                                       JsonObject *members, GCancellable *cancellable, GError **error);
