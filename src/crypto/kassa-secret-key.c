#include "crypto/kassa-secret-key.h"

#include <sodium.h>

#define KDF_CONTEXT "Kassa_v1"
#define NONCE_BYTES crypto_aead_xchacha20poly1305_ietf_NPUBBYTES
#define WRAPPING_OVERHEAD_BYTES (NONCE_BYTES + crypto_aead_xchacha20poly1305_ietf_ABYTES)

G_STATIC_ASSERT (sizeof KDF_CONTEXT - 1 == crypto_kdf_CONTEXTBYTES);
G_STATIC_ASSERT (KASSA_SECRET_KEY_BYTES == crypto_kdf_KEYBYTES);

void
kassa_crypto_init (void)
{
  if (sodium_init () < 0)
    g_error ("sodium_init() failed");
}

void
kassa_secret_key_generate (KassaSecretKey *self)
{
  kassa_crypto_init ();
  crypto_kdf_keygen (self->bytes);
}

void
kassa_secret_key_derive (const KassaSecretKey *self, KassaSubkey purpose, KassaSecretKey *subkey)
{
  crypto_kdf_derive_from_key (subkey->bytes, sizeof subkey->bytes, purpose, KDF_CONTEXT, self->bytes);
}

void
kassa_secret_key_clear (KassaSecretKey *self)
{
  sodium_memzero (self, sizeof *self);
}

char *
kassa_secret_key_format (const KassaSecretKey *self)
{
  gsize size = 2 * sizeof self->bytes + 1;

  return sodium_bin2hex (g_malloc (size), size, self->bytes, sizeof self->bytes);
}

gboolean
kassa_secret_key_parse (KassaSecretKey *self, const char *text)
{
  gsize size = 0;

  kassa_crypto_init ();
  return text
         && sodium_hex2bin (self->bytes, sizeof self->bytes, text, strlen (text), " \t\r\n-", &size, NULL)
                == 0
         && size == sizeof self->bytes;
}

char *
kassa_secret_key_wrap (const KassaSecretKey *self, const char *context, const char *plaintext)
{
  g_auto (KassaSecretKey) key = { 0 };
  gsize length = strlen (plaintext);
  g_autofree guchar *wrapped = g_malloc (length + WRAPPING_OVERHEAD_BYTES);

  kassa_secret_key_derive (self, KASSA_SUBKEY_WRAPPING, &key);
  randombytes_buf (wrapped, NONCE_BYTES);
  crypto_aead_xchacha20poly1305_ietf_encrypt (wrapped + NONCE_BYTES, NULL, (const guchar *) plaintext, length,
                                              (const guchar *) context, strlen (context), NULL, wrapped,
                                              key.bytes);
  return g_base64_encode (wrapped, length + WRAPPING_OVERHEAD_BYTES);
}

char *
kassa_secret_key_unwrap (const KassaSecretKey *self, const char *context, const char *wrapped)
{
  g_auto (KassaSecretKey) key = { 0 };
  gsize size = 0;
  g_autofree guchar *bytes = g_base64_decode (wrapped ? wrapped : "", &size);
  g_autofree guchar *plaintext = g_malloc0 (size + 1);

  kassa_secret_key_derive (self, KASSA_SUBKEY_WRAPPING, &key);
  if (size < WRAPPING_OVERHEAD_BYTES
      || crypto_aead_xchacha20poly1305_ietf_decrypt (plaintext, NULL, NULL, bytes + NONCE_BYTES,
                                                     size - NONCE_BYTES, (const guchar *) context,
                                                     strlen (context), bytes, key.bytes)
             != 0)
    return NULL;
  return (char *) g_steal_pointer (&plaintext);
}

char *
kassa_secret_key_wrap_key (const KassaSecretKey *self, const char *context, const KassaSecretKey *key)
{
  g_autoptr (KassaSecretText) text = kassa_secret_key_format (key);

  return kassa_secret_key_wrap (self, context, text);
}

gboolean
kassa_secret_key_unwrap_key (const KassaSecretKey *self, const char *context, const char *wrapped,
                             KassaSecretKey *key)
{
  g_autoptr (KassaSecretText) text = kassa_secret_key_unwrap (self, context, wrapped);

  return kassa_secret_key_parse (key, text);
}

void
kassa_secret_text_free (KassaSecretText *text)
{
  sodium_memzero (text, strlen (text));
  g_free (text);
}
