#include "crypto/kassa-password-keys.h"

#include <sodium.h>

/* Between libsodium's "interactive" and "moderate" limits. They are part of the protocol. */
#define ARGON2_PASS_COUNT 3
#define ARGON2_MEMORY_BYTES ((gsize) 128 * 1024 * 1024)
/* Has each character class that a Supabase project can require of a password. */
#define LOGIN_SECRET_PREFIX "Kassa1-"

gboolean
kassa_password_is_acceptable (const char *password)
{
  glong length = g_utf8_validate (password, -1, NULL) ? g_utf8_strlen (password, -1) : 0;

  return length >= KASSA_PASSWORD_MIN_LENGTH && length <= KASSA_PASSWORD_MAX_LENGTH;
}

static gsize
get_memory_limit (void)
{
#ifdef KASSA_BUILT_WITH_TESTS
  if (g_getenv ("KASSA_TEST_FAST_KDF"))
    return crypto_pwhash_argon2id_MEMLIMIT_MIN;
#endif
  return ARGON2_MEMORY_BYTES;
}

gboolean
kassa_password_keys_derive (KassaPasswordKeys *self, const char *email, const char *password)
{
  g_autofree char *address = g_strstrip (g_ascii_strdown (email, -1));
  g_autofree char *salt_input = g_strconcat ("Kassa password salt ", address, NULL);
  /* Keyboards differ in whether they send an accented letter as one code point. */
  g_autoptr (KassaSecretText) normalized = g_utf8_normalize (password, -1, G_NORMALIZE_NFC);
  const char *input = normalized ? normalized : password;
  guchar salt[crypto_pwhash_SALTBYTES];
  g_auto (KassaSecretKey) hash = { 0 };
  g_auto (KassaSecretKey) login = { 0 };

  kassa_crypto_init ();
  crypto_generichash (salt, sizeof salt, (const guchar *) salt_input, strlen (salt_input), NULL, 0);
  if (crypto_pwhash (hash.bytes, sizeof hash.bytes, input, strlen (input), salt, ARGON2_PASS_COUNT,
                     get_memory_limit (), crypto_pwhash_ALG_ARGON2ID13)
      != 0)
    return FALSE;

  kassa_secret_key_derive (&hash, KASSA_SUBKEY_PASSWORD_WRAPPING, &self->wrapping_key);
  kassa_secret_key_derive (&hash, KASSA_SUBKEY_LOGIN, &login);

  gsize offset = g_strlcpy (self->login_secret, LOGIN_SECRET_PREFIX, sizeof self->login_secret);
  sodium_bin2base64 (self->login_secret + offset, sizeof self->login_secret - offset, login.bytes,
                     sizeof login.bytes, sodium_base64_VARIANT_URLSAFE_NO_PADDING);
  return TRUE;
}

void
kassa_password_keys_clear (KassaPasswordKeys *self)
{
  sodium_memzero (self, sizeof *self);
}
