#include "server/kassa-secrets.h"

#include <sodium.h>

#include "crypto/kassa-password-keys.h"
#include "server/kassa-wire.h"

#define BASE64 sodium_base64_VARIANT_URLSAFE_NO_PADDING
/* OWASP's parameters for Argon2id. */
#define ARGON2_PASSES 2
#define ARGON2_MEMORY (19 * 1024 * 1024)

static char *
encode_base64 (const void *data, gsize size)
{
  gsize length = sodium_base64_encoded_len (size, BASE64);

  return sodium_bin2base64 (g_malloc (length), length, data, size, BASE64);
}

static char *
compute_hmac (const char *key, const char *text)
{
  g_autoptr (GHmac) hmac = g_hmac_new (G_CHECKSUM_SHA256, (const guchar *) key, strlen (key));
  guint8 digest[32];
  gsize size = sizeof digest;

  g_hmac_update (hmac, (const guchar *) text, -1);
  g_hmac_get_digest (hmac, digest, &size);
  return encode_base64 (digest, size);
}

static char *
sign_payload (const char *key, const char *payload)
{
  static const char algorithm[] = "{\"alg\":\"HS256\",\"typ\":\"JWT\"}";
  g_autofree char *header = encode_base64 (algorithm, strlen (algorithm));
  g_autofree char *text = g_strconcat (header, ".", payload, NULL);
  g_autofree char *signature = compute_hmac (key, text);

  return g_strconcat (text, ".", signature, NULL);
}

void
kassa_claims_clear (KassaClaims *claims)
{
  g_clear_pointer (&claims->json, g_free);
  g_clear_pointer (&claims->user, g_free);
}

char *
kassa_token_sign (const char *key, const char *user, const char *session, gint64 expires_at)
{
  g_autofree char *claims = g_strdup_printf (
      "{\"sub\":\"%s\",\"session_id\":\"%s\",\"aud\":\"authenticated\",\"role\":\"authenticated\","
      "\"iat\":%" G_GINT64_FORMAT ",\"exp\":%" G_GINT64_FORMAT "}",
      user, session, g_get_real_time () / G_USEC_PER_SEC, expires_at);
  g_autofree char *payload = encode_base64 (claims, strlen (claims));

  return sign_payload (key, payload);
}

KassaTokenState
kassa_token_verify (const char *key, const char *token, KassaClaims *claims)
{
  g_auto (GStrv) parts = g_strsplit (token, ".", 3);
  g_autofree char *expected = g_strv_length (parts) == 3 ? sign_payload (key, parts[1]) : NULL;
  g_autofree char *json = NULL;
  g_autoptr (JsonObject) object = NULL;
  gsize length;

  /* Comparing the whole token also pins the header, and with it the algorithm. */
  if (expected == NULL || !kassa_secret_equal (token, expected))
    return KASSA_TOKEN_INVALID;

  length = strlen (parts[1]);
  json = g_malloc0 (length + 1);
  if (sodium_base642bin ((guchar *) json, length, parts[1], length, NULL, &length, NULL, BASE64) != 0
      || (object = kassa_wire_parse (json, length)) == NULL)
    return KASSA_TOKEN_INVALID;

  claims->expires_at = json_object_get_int_member_with_default (object, "exp", 0);
  if (g_get_real_time () / G_USEC_PER_SEC > claims->expires_at)
    return KASSA_TOKEN_EXPIRED;
  claims->user = g_strdup (kassa_wire_get_string (object, "sub"));
  claims->json = g_steal_pointer (&json);
  return KASSA_TOKEN_VALID;
}

char *
kassa_secret_new (gsize size)
{
  g_autofree guchar *bytes = g_malloc (size);

  randombytes_buf (bytes, size);
  return sodium_bin2hex (g_malloc (2 * size + 1), 2 * size + 1, bytes, size);
}

char *
kassa_secret_next (const char *key, const char *secret)
{
  /* The prefix keeps a refresh token from ever being the signature of an access token. */
  g_autofree char *text = g_strconcat ("refresh ", secret, NULL);

  return compute_hmac (key, text);
}

char *
kassa_secret_hash (const char *secret)
{
  return g_compute_checksum_for_string (G_CHECKSUM_SHA256, secret, -1);
}

gboolean
kassa_secret_equal (const char *a, const char *b)
{
  return strlen (a) == strlen (b) && sodium_memcmp (a, b, strlen (a)) == 0;
}

gboolean
kassa_secret_save (const char *path, const char *secret, GError **error)
{
  return g_file_set_contents_full (path, secret, -1,
                                   G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0600, error);
}

char *
kassa_password_hash (const char *password, GError **error)
{
  char hash[crypto_pwhash_STRBYTES];

  if (!kassa_password_is_acceptable (password))
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT, "A password must have %d to %d characters.",
                 KASSA_PASSWORD_MIN_LENGTH, KASSA_PASSWORD_MAX_LENGTH);
  else if (crypto_pwhash_str_alg (hash, password, strlen (password), ARGON2_PASSES, ARGON2_MEMORY,
                                  crypto_pwhash_ALG_ARGON2ID13)
           != 0)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NO_SPACE, "The server is out of memory.");
  else
    return g_strdup (hash);
  return NULL;
}

gboolean
kassa_password_verify (const char *hash, const char *password)
{
  if (hash != NULL)
    return crypto_pwhash_str_verify (hash, password, strlen (password)) == 0;
  g_free (kassa_password_hash (password, NULL));
  return FALSE;
}
