#include "crypto/kassa-key-exchange.h"

#include <sodium.h>

#define RECIPIENT_PREFIX "recipient:"
#define TIME_PREFIX "time:"
#define OFFER_BYTES (crypto_box_SEALBYTES + KASSA_SECRET_KEY_BYTES)

G_STATIC_ASSERT (crypto_box_PUBLICKEYBYTES == KASSA_SECRET_KEY_BYTES);
G_STATIC_ASSERT (crypto_box_SECRETKEYBYTES == KASSA_SECRET_KEY_BYTES);
G_STATIC_ASSERT (crypto_box_SEEDBYTES == KASSA_SECRET_KEY_BYTES);

static char *
compute_mac (const KassaSecretKey *token, const char *message)
{
  KassaSecretKey mac;

  crypto_generichash (mac.bytes, sizeof mac.bytes, (const guchar *) message, strlen (message), token->bytes,
                      sizeof token->bytes);
  return kassa_secret_key_format (&mac);
}

static char *
compute_key_id (const KassaSecretKey *token)
{
  return compute_mac (token, "key ID");
}

char *
kassa_book_key_compute_id (const KassaSecretKey *book_key)
{
  g_auto (KassaSecretKey) token = { 0 };

  kassa_secret_key_derive (book_key, KASSA_SUBKEY_MEMBERSHIP, &token);
  return compute_key_id (&token);
}

char *
kassa_book_key_compute_proof (const KassaSecretKey *book_key, const char *user, const char *public_key)
{
  g_auto (KassaSecretKey) token = { 0 };
  g_autofree char *message = g_strdup_printf ("member %zu %s %s", strlen (user), user, public_key);

  kassa_secret_key_derive (book_key, KASSA_SUBKEY_MEMBERSHIP, &token);
  return compute_mac (&token, message);
}

gboolean
kassa_book_key_verify_proof (const KassaSecretKey *book_key, const char *user, const char *public_key,
                             const char *proof)
{
  g_autofree char *expected =
      user && public_key && proof ? kassa_book_key_compute_proof (book_key, user, public_key) : NULL;

  return expected && strlen (proof) == strlen (expected)
         && sodium_memcmp (proof, expected, strlen (proof)) == 0;
}

static void
derive_key_pair (const KassaSecretKey *account_key, KassaSecretKey *public_key, KassaSecretKey *private_key)
{
  g_auto (KassaSecretKey) seed = { 0 };

  kassa_secret_key_derive (account_key, KASSA_SUBKEY_KEY_PAIR, &seed);
  crypto_box_seed_keypair (public_key->bytes, private_key->bytes, seed.bytes);
}

char *
kassa_account_key_compute_public_key (const KassaSecretKey *account_key)
{
  g_auto (KassaSecretKey) private_key = { 0 };
  KassaSecretKey public_key;

  derive_key_pair (account_key, &public_key, &private_key);
  return kassa_secret_key_format (&public_key);
}

char *
kassa_offer_seal (const char *public_key, const KassaSecretKey *book_key)
{
  KassaSecretKey recipient;
  guchar offer[OFFER_BYTES];

  if (!kassa_secret_key_parse (&recipient, public_key)
      || crypto_box_seal (offer, book_key->bytes, sizeof book_key->bytes, recipient.bytes) != 0)
    return NULL;
  return g_base64_encode (offer, sizeof offer);
}

gboolean
kassa_offer_open (const KassaSecretKey *account_key, const char *offer, KassaSecretKey *book_key)
{
  g_auto (KassaSecretKey) private_key = { 0 };
  KassaSecretKey public_key;
  gsize size = 0;
  g_autofree guchar *bytes = g_base64_decode (offer ? offer : "", &size);

  derive_key_pair (account_key, &public_key, &private_key);
  return size == OFFER_BYTES
         && crypto_box_seal_open (book_key->bytes, bytes, size, public_key.bytes, private_key.bytes) == 0;
}

gboolean
kassa_lineage_has_key_id (const char *lineage, const char *key_id)
{
  g_auto (GStrv) tokens = g_strsplit (lineage ? lineage : "", " ", -1);

  for (guint i = 0; tokens[i]; i++)
    {
      g_auto (KassaSecretKey) token = { 0 };
      g_autofree char *token_id = kassa_secret_key_parse (&token, tokens[i]) ? compute_key_id (&token) : NULL;

      if (token_id && g_strcmp0 (token_id, key_id) == 0)
        return TRUE;
    }
  return FALSE;
}

gboolean
kassa_lineage_has_key (const char *lineage, const KassaSecretKey *book_key)
{
  g_autofree char *key_id = kassa_book_key_compute_id (book_key);

  return kassa_lineage_has_key_id (lineage, key_id);
}

void
kassa_lineage_add_recipient (GString *lineage, const char *proof)
{
  g_string_append_printf (lineage, " " RECIPIENT_PREFIX "%s", proof);
}

gboolean
kassa_lineage_has_recipient (const char *lineage, const char *proof)
{
  g_autofree char *token = g_strconcat (RECIPIENT_PREFIX, proof, NULL);

  return lineage && strstr (lineage, token);
}

void
kassa_lineage_add_time (GString *lineage, gint64 time)
{
  g_string_append_printf (lineage, " " TIME_PREFIX "%" G_GINT64_FORMAT, time);
}

gint64
kassa_lineage_get_time (const char *lineage)
{
  const char *token = lineage ? strstr (lineage, TIME_PREFIX) : NULL;

  return token ? g_ascii_strtoll (token + strlen (TIME_PREFIX), NULL, 10) : 0;
}

static void
append_missing_tokens (GString *merged, const char *lineage)
{
  g_auto (GStrv) tokens = g_strsplit (lineage ? lineage : "", " ", -1);

  for (guint i = 0; tokens[i]; i++)
    if (!strchr (tokens[i], ':') && !strstr (merged->str, tokens[i]))
      g_string_append_printf (merged, "%s%s", merged->len > 0 ? " " : "", tokens[i]);
}

char *
kassa_lineage_merge (const char *first, const char *second, const KassaSecretKey *book_key)
{
  GString *merged = g_string_new (first);

  append_missing_tokens (merged, second);
  if (book_key)
    {
      g_auto (KassaSecretKey) token = { 0 };

      kassa_secret_key_derive (book_key, KASSA_SUBKEY_MEMBERSHIP, &token);

      g_autofree char *text = kassa_secret_key_format (&token);
      append_missing_tokens (merged, text);
    }
  return g_string_free_and_steal (merged);
}
