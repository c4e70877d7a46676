#pragma once

#include "crypto/kassa-secret-key.h"

#define KASSA_PASSWORD_MIN_LENGTH 6
#define KASSA_PASSWORD_MAX_LENGTH 256

/* The two independent secrets that a password yields. */
typedef struct
{
  char login_secret[64];       /* sent to the server instead of the password */
  KassaSecretKey wrapping_key; /* encrypts the account key, and never leaves the process */
} KassaPasswordKeys;

/* Whether `password` is UTF-8 with an allowed number of characters. */
gboolean kassa_password_is_acceptable (const char *password);
/* Runs Argon2id. The parameters are constants and the salt follows from `email`, so a server chooses neither.
 * FALSE if the memory cannot be allocated. */
gboolean kassa_password_keys_derive (KassaPasswordKeys *self, const char *email, const char *password);
void kassa_password_keys_clear (KassaPasswordKeys *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (KassaPasswordKeys, kassa_password_keys_clear)
