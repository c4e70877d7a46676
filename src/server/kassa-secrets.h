#pragma once

#include <gio/gio.h>

typedef enum
{
  KASSA_TOKEN_VALID,
  KASSA_TOKEN_EXPIRED,
  KASSA_TOKEN_INVALID,
} KassaTokenState;

typedef struct
{
  char *json;
  char *user;
  gint64 expires_at;
} KassaClaims;

void kassa_claims_clear (KassaClaims *claims);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (KassaClaims, kassa_claims_clear)

char *kassa_token_sign (const char *key, const char *user, const char *session, gint64 expires_at);
/* Fills in the claims only for a valid token. */
KassaTokenState kassa_token_verify (const char *key, const char *token, KassaClaims *claims);

/* So many random bytes, in hexadecimal. */
char *kassa_secret_new (gsize size);
/* The refresh token that follows this one. */
char *kassa_secret_next (const char *key, const char *secret);
char *kassa_secret_hash (const char *secret);
gboolean kassa_secret_equal (const char *a, const char *b);
/* Writes a file durably, for its owner's eyes only. */
gboolean kassa_secret_save (const char *path, const char *secret, GError **error);

/* Argon2id, so these two are slow. Hashing fails with G_IO_ERROR_INVALID_ARGUMENT for an unfit password. */
char *kassa_password_hash (const char *password, GError **error);
/* Takes as long with a NULL hash, so that the time does not tell which accounts exist. */
gboolean kassa_password_verify (const char *hash, const char *password);
