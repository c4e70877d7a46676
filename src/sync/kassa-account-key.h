#pragma once

#include "sync/kassa-session.h"

/* The account key, which wraps the keys of a user's books. The server has it under the password's wrapping
 * key, and a device in its keyring. These functions wait for the network and the keyring. */

typedef enum
{
  /* The password opens the server's copy. */
  KASSA_ACCOUNT_KEY_UNLOCKED,
  /* The password was reset, and this device has the key. Someone else may know that password, so the key is
   * wrapped again only by kassa_account_change_password(). */
  KASSA_ACCOUNT_KEY_UNWRAPPED,
  /* The password was reset and this device lacks the key, or the key is not the one that it has used. */
  KASSA_ACCOUNT_KEY_LOCKED,
} KassaAccountKeyState;

/* A sign-in accepts no account key but the one with `public_key`, unless the keyring has another. */
void kassa_account_key_pin (KassaSession *session, const char *public_key);
/* Call it after signing in. It makes the key of an account that has none. */
gboolean kassa_account_key_unlock (KassaSession *session, KassaAccountKeyState *state,
                                   GCancellable *cancellable, GError **error);
/* Never asks for a password. */
gboolean kassa_account_key_find (KassaSession *session, KassaSecretKey *key, GCancellable *cancellable);
/* Fails with KASSA_SYNC_ERROR_SIGN_IN if this device lacks the key. */
gboolean kassa_account_key_require (KassaSession *session, KassaSecretKey *key, GCancellable *cancellable,
                                    GError **error);
/* The key as people write it down. */
char *kassa_account_key_dup_recovery_code (KassaSession *session, GCancellable *cancellable, GError **error);

typedef struct
{
  const char *password;
  const char *recovery_code; /* for a device that lacks the account key; may be NULL */
  gboolean
      replaces_key; /* a device that lacks the key makes a new one, which opens none of the books' keys */
} KassaPasswordChange;

/* Sets the password, and wraps the account key under it if that is available. `state` may be NULL. */
gboolean kassa_account_change_password (KassaSession *session, const KassaPasswordChange *change,
                                        KassaAccountKeyState *state, GCancellable *cancellable,
                                        GError **error);
/* Ends the session, and removes the account key from this device. */
void kassa_account_sign_out (KassaSession *session, GCancellable *cancellable);
