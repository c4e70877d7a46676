#include "feeds/kassa-jwt.h"

#include "model/kassa-error.h"

#include <glib/gi18n.h>
#include <gnutls/abstract.h>

static void
append_base64url (GString *token, gconstpointer data, gsize size)
{
  g_autofree char *text = g_base64_encode (data, size);

  g_strdelimit (g_strdelimit (text, "+", '-'), "/", '_');
  g_string_append_len (token, text, (gssize) strcspn (text, "="));
}

char *
kassa_jwt_sign (JsonObject *claims, const char *key_id, const char *private_key, GError **error)
{
  g_autoptr (JsonObject) header = kassa_json_new_strings ("typ", "JWT", "alg", "RS256", "kid", key_id, NULL);
  g_autofree char *header_text = kassa_json_print (header), *claims_text = kassa_json_print (claims);
  g_autoptr (GString) token = g_string_new (NULL);
  gnutls_datum_t pem = { (guchar *) private_key, private_key ? strlen (private_key) : 0 },
                 signature = { NULL };
  gnutls_privkey_t key = NULL;

  append_base64url (token, header_text, strlen (header_text));
  append_base64url (g_string_append_c (token, '.'), claims_text, strlen (claims_text));

  gboolean is_signed =
      pem.size > 0 && gnutls_privkey_init (&key) == 0
      && gnutls_privkey_import_x509_raw (key, &pem, GNUTLS_X509_FMT_PEM, NULL, 0) == 0
      && gnutls_privkey_sign_data2 (key, GNUTLS_SIGN_RSA_SHA256, 0,
                                    &(gnutls_datum_t){ (guchar *) token->str, token->len }, &signature)
             == 0;
  gnutls_privkey_deinit (key);
  if (!is_signed)
    {
      g_set_error_literal (error, KASSA_ERROR, KASSA_ERROR_INVALID,
                           _ ("The key file is not an RSA private key in PEM format"));
      return NULL;
    }
  append_base64url (g_string_append_c (token, '.'), signature.data, signature.size);
  gnutls_free (signature.data);
  return g_string_free (g_steal_pointer (&token), FALSE);
}
