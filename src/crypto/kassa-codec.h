#pragma once

#include "crypto/kassa-json-scanner.h"
#include "crypto/kassa-secret-key.h"

/* Encrypts the values, IDs and files of one server book. It is immutable, so any thread may use it. */
typedef struct KassaCodec KassaCodec;

#define KASSA_UUID_LENGTH 36
/* Of the plaintext. */
#define KASSA_PACK_MAX_BYTES 500000

/* The field that a value is bound to. `id` is the record's ID on the device. */
typedef struct
{
  KassaSpan type;
  KassaSpan id;
  KassaSpan name;
} KassaFieldAddress;

KassaCodec *kassa_codec_new (const char *server_book, const KassaSecretKey *book_key);
void kassa_codec_free (KassaCodec *self);

/* Reads a JSON value and appends its ciphertext as a JSON string. Equal values at one address have equal
 * ciphertexts. `scratch` is a buffer that the caller may reuse. */
void kassa_codec_encrypt_value (const KassaCodec *self, const KassaFieldAddress *address,
                                KassaJsonScanner *input, GString *scratch, GString *output);
/* Appends the JSON value in the JSON string `ciphertext`. FALSE, with nothing appended, if it fails
 * authentication. */
gboolean kassa_codec_decrypt_value (const KassaCodec *self, const KassaFieldAddress *address,
                                    KassaSpan ciphertext, GString *scratch, GString *output);

/* Compresses and encrypts a JSON value, and returns Base64. */
char *kassa_codec_encrypt_pack (const KassaCodec *self, KassaSpan pack_id, KassaSpan plaintext);
/* Appends the JSON value in the Base64 text `ciphertext`. FALSE, with nothing appended, if it fails
 * authentication. */
gboolean kassa_codec_decrypt_pack (const KassaCodec *self, KassaSpan pack_id, KassaSpan ciphertext,
                                   GString *scratch, GString *output);

/* These permute a derived (version 5 or 8) UUID in place, and keep its version and variant. Any other text
 * stays. */
void kassa_codec_encrypt_id (const KassaCodec *self, char id[KASSA_UUID_LENGTH]);
void kassa_codec_decrypt_id (const KassaCodec *self, char id[KASSA_UUID_LENGTH]);

/* The server's name for the file with this SHA-256. Both are 64 hexadecimal digits. */
char *kassa_codec_compute_file_name (const KassaCodec *self, const char *hash);
/* Encrypts or decrypts a chunk in place. The file is authenticated as a whole, by comparing it with `hash`,
 * which comes from an authenticated field. */
void kassa_codec_xor_chunk (const KassaCodec *self, const char *hash, guint part, guchar *bytes, gsize size);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaCodec, kassa_codec_free)
