#include "crypto/kassa-codec.h"

#include <sodium.h>
#include <zstd.h>

#define TAG_BYTES 16
#define PADDING_BLOCK_BYTES 32
/* A sign and 15 digits. Each number is padded to this width, so that a length says nothing about an amount.
 */
#define NUMBER_WIDTH 16
#define PACK_PADDING_BLOCK_BYTES 1024
#define PACK_COMPRESSION_LEVEL 1
#define PACK_NONCE_BYTES crypto_aead_xchacha20poly1305_ietf_NPUBBYTES
#define PACK_TAG_BYTES crypto_aead_xchacha20poly1305_ietf_ABYTES
#define FEISTEL_ROUND_COUNT 10
/* At least the number of objects and arrays around a value in an answer. */
#define ENCLOSING_DEPTH 8
#define UUID_VERSION_OFFSET 14
/* The bits of each half of a UUID that are neither its version nor its variant. */
#define HIGH_HALF_MASK G_GUINT64_CONSTANT (0xffffffffffff0fff)
#define LOW_HALF_MASK G_GUINT64_CONSTANT (0x3fffffffffffffff)

struct KassaCodec
{
  KassaSecretKey value_tag_key;
  KassaSecretKey value_cipher_key;
  KassaSecretKey record_id_key;
  KassaSecretKey file_hash_key;
  KassaSecretKey file_nonce_key;
  KassaSecretKey file_cipher_key;
  KassaSecretKey pack_cipher_key;
};

static void
compute_mac (const KassaSecretKey *key, const char *message, gsize length, guchar *mac, gsize mac_size)
{
  crypto_generichash (mac, mac_size, (const guchar *) message, length, key->bytes, sizeof key->bytes);
}

KassaCodec *
kassa_codec_new (const char *server_book, const KassaSecretKey *book_key)
{
  KassaCodec *self = g_new (KassaCodec, 1);
  g_auto (KassaSecretKey) unbound = { 0 };
  g_auto (KassaSecretKey) bound = { 0 };

  kassa_secret_key_derive (book_key, KASSA_SUBKEY_CODEC, &unbound);
  compute_mac (&unbound, server_book, strlen (server_book), bound.bytes, sizeof bound.bytes);
  kassa_secret_key_derive (&bound, KASSA_SUBKEY_VALUE_TAG, &self->value_tag_key);
  kassa_secret_key_derive (&bound, KASSA_SUBKEY_VALUE_CIPHER, &self->value_cipher_key);
  kassa_secret_key_derive (&bound, KASSA_SUBKEY_RECORD_ID, &self->record_id_key);
  kassa_secret_key_derive (&bound, KASSA_SUBKEY_FILE_HASH, &self->file_hash_key);
  kassa_secret_key_derive (&bound, KASSA_SUBKEY_FILE_NONCE, &self->file_nonce_key);
  kassa_secret_key_derive (&bound, KASSA_SUBKEY_FILE_CIPHER, &self->file_cipher_key);
  kassa_secret_key_derive (&bound, KASSA_SUBKEY_PACK_CIPHER, &self->pack_cipher_key);
  return self;
}

void
kassa_codec_free (KassaCodec *self)
{
  sodium_memzero (self, sizeof *self);
  g_free (self);
}

/* Values use the SIV construction: the tag is a keyed BLAKE2b of the address and the padded plaintext, and is
 * the nonce of XChaCha20. `scratch` holds the address followed by the plaintext. No part of an address
 * contains NUL. */
static gsize
write_address (GString *scratch, const KassaFieldAddress *address)
{
  const KassaSpan parts[] = { address->type, address->id, address->name };

  g_string_truncate (scratch, 0);
  for (guint i = 0; i < G_N_ELEMENTS (parts); i++)
    {
      g_string_append_len (scratch, parts[i].data, (gssize) parts[i].length);
      g_string_append_c (scratch, '\0');
    }
  return scratch->len;
}

static void
xor_value (const KassaCodec *self, const guchar tag[TAG_BYTES], char *bytes, gsize size)
{
  guchar nonce[crypto_stream_xchacha20_NONCEBYTES] = { 0 };

  memcpy (nonce, tag, TAG_BYTES);
  crypto_stream_xchacha20_xor ((guchar *) bytes, (guchar *) bytes, size, nonce, self->value_cipher_key.bytes);
}

void
kassa_codec_encrypt_value (const KassaCodec *self, const KassaFieldAddress *address, KassaJsonScanner *input,
                           GString *scratch, GString *output)
{
  gsize offset = write_address (scratch, address);
  gsize shortfall = kassa_json_scanner_append_canonical (input, scratch, NUMBER_WIDTH);
  gsize length = scratch->len - offset;
  gsize padded_length =
      (length + shortfall + PADDING_BLOCK_BYTES - 1) / PADDING_BLOCK_BYTES * PADDING_BLOCK_BYTES;
  guchar tag[TAG_BYTES];

  /* The padding is spaces, in which canonical JSON never ends. */
  g_string_set_size (scratch, offset + padded_length);
  memset (scratch->str + offset + length, ' ', padded_length - length);
  compute_mac (&self->value_tag_key, scratch->str, scratch->len, tag, sizeof tag);
  xor_value (self, tag, scratch->str + offset, padded_length);
  g_string_append_len (scratch, (const char *) tag, sizeof tag);

  gsize size = padded_length + sizeof tag, end = g_string_append_c (output, '"')->len;
  int state = 0, save = 0;

  g_string_set_size (output, end + (size / 3 + 2) * 4 + 1);
  end += g_base64_encode_step ((const guchar *) scratch->str + offset, size, FALSE, output->str + end, &state,
                               &save);
  end += g_base64_encode_close (FALSE, output->str + end, &state, &save);
  g_string_append_c (g_string_truncate (output, end), '"');
}

/* A member's faulty client must not make the rest of the answer unparsable. */
static gboolean
append_checked_value (const char *plaintext, GString *output)
{
  KassaJsonScanner scanner = { plaintext, .depth = ENCLOSING_DEPTH };
  KassaSpan value = kassa_json_scanner_read_value (&scanner);

  if (scanner.has_failed || !g_utf8_validate_len (value.data, value.length, NULL))
    return FALSE;
  g_string_append_len (output, value.data, (gssize) value.length);
  return TRUE;
}

gboolean
kassa_codec_decrypt_value (const KassaCodec *self, const KassaFieldAddress *address, KassaSpan ciphertext,
                           GString *scratch, GString *output)
{
  gsize offset = write_address (scratch, address);
  guchar tag[TAG_BYTES], expected_tag[TAG_BYTES];
  int state = 0;
  guint save = 0;

  if (ciphertext.length < 2 || ciphertext.data[0] != '"')
    return FALSE;
  g_string_set_size (scratch, offset + ciphertext.length + 3);

  char *plaintext = scratch->str + offset;
  gsize size =
      g_base64_decode_step (ciphertext.data + 1, ciphertext.length - 2, (guchar *) plaintext, &state, &save);
  if (size <= TAG_BYTES)
    return FALSE;
  size -= TAG_BYTES;
  memcpy (tag, plaintext + size, sizeof tag);
  xor_value (self, tag, plaintext, size);
  compute_mac (&self->value_tag_key, scratch->str, offset + size, expected_tag, sizeof expected_tag);
  if (crypto_verify_16 (tag, expected_tag) != 0)
    return FALSE;

  plaintext[size] = '\0';
  return append_checked_value (plaintext, output);
}

/* A pack is the nonce, followed by the encrypted and padded Zstandard frame, followed by the tag. */
char *
kassa_codec_encrypt_pack (const KassaCodec *self, KassaSpan pack_id, KassaSpan plaintext)
{
  gsize capacity = ZSTD_compressBound (plaintext.length) + PACK_PADDING_BLOCK_BYTES;
  g_autofree guchar *nonce = g_malloc (PACK_NONCE_BYTES + capacity + PACK_TAG_BYTES);
  guchar *frame = nonce + PACK_NONCE_BYTES;
  gsize size = ZSTD_compress (frame, capacity, plaintext.data, plaintext.length, PACK_COMPRESSION_LEVEL);

  if (ZSTD_isError (size) || sodium_pad (&size, frame, size, PACK_PADDING_BLOCK_BYTES, capacity) != 0)
    g_error ("Cannot compress a pack of %zu bytes", plaintext.length);
  randombytes_buf (nonce, PACK_NONCE_BYTES);
  crypto_aead_xchacha20poly1305_ietf_encrypt (frame, NULL, frame, size, (const guchar *) pack_id.data,
                                              pack_id.length, NULL, nonce, self->pack_cipher_key.bytes);
  return g_base64_encode (nonce, PACK_NONCE_BYTES + size + PACK_TAG_BYTES);
}

gboolean
kassa_codec_decrypt_pack (const KassaCodec *self, KassaSpan pack_id, KassaSpan ciphertext, GString *scratch,
                          GString *output)
{
  g_autofree guchar *nonce = g_malloc (ciphertext.length + 3);
  int state = 0;
  guint save = 0;
  gsize size =
      ciphertext.data ? g_base64_decode_step (ciphertext.data, ciphertext.length, nonce, &state, &save) : 0;

  if (size < PACK_NONCE_BYTES + PACK_TAG_BYTES)
    return FALSE;

  guchar *frame = nonce + PACK_NONCE_BYTES;
  size -= PACK_NONCE_BYTES;
  if (crypto_aead_xchacha20poly1305_ietf_decrypt (frame, NULL, NULL, frame, size,
                                                  (const guchar *) pack_id.data, pack_id.length, nonce,
                                                  self->pack_cipher_key.bytes)
          != 0
      || sodium_unpad (&size, frame, size - PACK_TAG_BYTES, PACK_PADDING_BLOCK_BYTES) != 0)
    return FALSE;

  g_string_set_size (scratch, KASSA_PACK_MAX_BYTES);
  size = ZSTD_decompress (scratch->str, scratch->len, frame, size);
  return !ZSTD_isError (size) && append_checked_value (g_string_truncate (scratch, size)->str, output);
}

static gboolean
is_dash_offset (int offset)
{
  return offset == 8 || offset == 13 || offset == 18 || offset == 23;
}

/* A Feistel network over the two halves of the UUID, with SipHash as the round function. It is invertible, so
 * a device needs no table to find the record of a tombstone, a conflict or a history entry. */
static void
permute_id (const KassaCodec *self, char id[KASSA_UUID_LENGTH], gboolean is_inverse)
{
  static const guint64 masks[] = { HIGH_HALF_MASK, LOW_HALF_MASK };
  guint64 halves[2] = { 0, 0 };

  if (id[UUID_VERSION_OFFSET] != '5' && id[UUID_VERSION_OFFSET] != '8')
    return;
  for (int offset = 0, nibble = 0; offset < KASSA_UUID_LENGTH; offset++)
    {
      if (is_dash_offset (offset) ? id[offset] != '-' : !g_ascii_isxdigit (id[offset]))
        return;
      if (is_dash_offset (offset))
        continue;
      halves[nibble / 16] = halves[nibble / 16] << 4 | g_ascii_xdigit_value (id[offset]);
      nibble++;
    }

  for (int i = 0; i < FEISTEL_ROUND_COUNT; i++)
    {
      guint64 round = is_inverse ? FEISTEL_ROUND_COUNT - 1 - i : i, digest;
      guint64 message[] = { GUINT64_TO_LE (round), GUINT64_TO_LE (halves[1 - round % 2]) };

      crypto_shorthash_siphash24 ((guchar *) &digest, (const guchar *) message, sizeof message,
                                  self->record_id_key.bytes);
      halves[round % 2] ^= GUINT64_FROM_LE (digest) & masks[round % 2];
    }

  for (int offset = 0, nibble = 0; offset < KASSA_UUID_LENGTH; offset++)
    if (!is_dash_offset (offset))
      {
        id[offset] = "0123456789abcdef"[halves[nibble / 16] >> (60 - 4 * (nibble % 16)) & 0x0f];
        nibble++;
      }
}

void
kassa_codec_encrypt_id (const KassaCodec *self, char id[KASSA_UUID_LENGTH])
{
  permute_id (self, id, FALSE);
}

void
kassa_codec_decrypt_id (const KassaCodec *self, char id[KASSA_UUID_LENGTH])
{
  permute_id (self, id, TRUE);
}

char *
kassa_codec_compute_file_name (const KassaCodec *self, const char *hash)
{
  KassaSecretKey mac;

  compute_mac (&self->file_hash_key, hash, strlen (hash), mac.bytes, sizeof mac.bytes);
  return kassa_secret_key_format (&mac);
}

void
kassa_codec_xor_chunk (const KassaCodec *self, const char *hash, guint part, guchar *bytes, gsize size)
{
  g_autofree char *address = g_strdup_printf ("%s %u", hash, part);
  guchar nonce[crypto_stream_xchacha20_NONCEBYTES];

  compute_mac (&self->file_nonce_key, address, strlen (address), nonce, sizeof nonce);
  crypto_stream_xchacha20_xor (bytes, bytes, size, nonce, self->file_cipher_key.bytes);
}
