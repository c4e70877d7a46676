#pragma once

#include <glib.h>

#define KASSA_SECRET_KEY_BYTES 32

/* 256 secret bits. Declare one with g_auto(), so that it is wiped. */
typedef struct
{
  guint8 bytes[KASSA_SECRET_KEY_BYTES];
} KassaSecretKey;

/* The subkey IDs of crypto_kdf_derive_from_key(). They are part of the protocol. */
typedef enum
{
  /* Of the password's hash. */
  KASSA_SUBKEY_LOGIN = 1,
  KASSA_SUBKEY_PASSWORD_WRAPPING = 2,
  /* Of any key that wraps another. */
  KASSA_SUBKEY_WRAPPING = 3,
  /* Of an account key. */
  KASSA_SUBKEY_KEY_PAIR = 4,
  /* Of a book key. */
  KASSA_SUBKEY_MEMBERSHIP = 5,
  KASSA_SUBKEY_CODEC = 6,
  /* Of the codec's key. */
  KASSA_SUBKEY_VALUE_TAG = 7,
  KASSA_SUBKEY_VALUE_CIPHER = 8,
  KASSA_SUBKEY_RECORD_ID = 9,
  KASSA_SUBKEY_FILE_HASH = 10,
  KASSA_SUBKEY_FILE_NONCE = 11,
  KASSA_SUBKEY_FILE_CIPHER = 12,
  KASSA_SUBKEY_PACK_CIPHER = 13,
} KassaSubkey;

/* Initializes libsodium. Every function that makes a KassaSecretKey calls it. */
void kassa_crypto_init (void);

void kassa_secret_key_generate (KassaSecretKey *self);
void kassa_secret_key_derive (const KassaSecretKey *self, KassaSubkey purpose, KassaSecretKey *subkey);
void kassa_secret_key_clear (KassaSecretKey *self);
/* 64 lower-case hexadecimal digits. */
char *kassa_secret_key_format (const KassaSecretKey *self);
/* Accepts either case, and white space or dashes between bytes. FALSE for NULL. */
gboolean kassa_secret_key_parse (KassaSecretKey *self, const char *text);

/* Encrypts `plaintext` with XChaCha20-Poly1305 and a random nonce, and returns Base64. `context` is
 * authenticated, so that a ciphertext cannot be used for another purpose or book. */
char *kassa_secret_key_wrap (const KassaSecretKey *self, const char *context, const char *plaintext);
/* NULL if `wrapped` is NULL or fails authentication. */
char *kassa_secret_key_unwrap (const KassaSecretKey *self, const char *context, const char *wrapped);
/* The same for another key. */
char *kassa_secret_key_wrap_key (const KassaSecretKey *self, const char *context, const KassaSecretKey *key);
gboolean kassa_secret_key_unwrap_key (const KassaSecretKey *self, const char *context, const char *wrapped,
                                      KassaSecretKey *key);

/* A string that is wiped when it is freed. */
typedef char KassaSecretText;
void kassa_secret_text_free (KassaSecretText *text);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (KassaSecretKey, kassa_secret_key_clear)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaSecretText, kassa_secret_text_free)
