#include "server/kassa-certificate.h"

#include <gnutls/crypto.h>
#include <gnutls/x509.h>

#include "server/kassa-secrets.h"

G_DEFINE_AUTO_CLEANUP_FREE_FUNC (gnutls_x509_crt_t, gnutls_x509_crt_deinit, NULL);
G_DEFINE_AUTO_CLEANUP_FREE_FUNC (gnutls_x509_privkey_t, gnutls_x509_privkey_deinit, NULL);

static gboolean
check_status (int status, GError **error)
{
  if (status < 0)
    g_set_error (error, G_TLS_ERROR, G_TLS_ERROR_MISC, "Cannot make a certificate: %s",
                 gnutls_strerror (status));
  return status >= 0;
}

/* Devices pin the fingerprint, so the certificate names no host and is valid whatever a clock says. */
static gboolean
sign_certificate (gnutls_x509_crt_t certificate, gnutls_x509_privkey_t key, GError **error)
{
  guint8 serial[16] = { 1 };

  return check_status (gnutls_rnd (GNUTLS_RND_NONCE, serial + 1, sizeof serial - 1), error)
         && check_status (gnutls_x509_crt_set_version (certificate, 3), error)
         && check_status (gnutls_x509_crt_set_serial (certificate, serial, sizeof serial), error)
         && check_status (gnutls_x509_crt_set_dn (certificate, "CN=kassa-server", NULL), error)
         && check_status (gnutls_x509_crt_set_activation_time (certificate, 0), error)
         && check_status (gnutls_x509_crt_set_expiration_time (certificate, (time_t) -1), error)
         && check_status (gnutls_x509_crt_set_key (certificate, key), error)
         && check_status (gnutls_x509_crt_set_key_usage (certificate, GNUTLS_KEY_DIGITAL_SIGNATURE), error)
         && check_status (gnutls_x509_crt_sign2 (certificate, certificate, key, GNUTLS_DIG_SHA256, 0), error);
}

static gboolean
create_certificate (const char *path, GError **error)
{
  g_auto (gnutls_x509_privkey_t) key = NULL;
  g_auto (gnutls_x509_crt_t) certificate = NULL;
  char key_pem[4096] = "";
  char certificate_pem[4096] = "";
  size_t key_size = sizeof key_pem;
  size_t certificate_size = sizeof certificate_pem;
  g_autofree char *pem = NULL;

  if (!check_status (gnutls_x509_privkey_init (&key), error)
      || !check_status (gnutls_x509_crt_init (&certificate), error)
      || !check_status (gnutls_x509_privkey_generate (key, GNUTLS_PK_ECDSA,
                                                      GNUTLS_CURVE_TO_BITS (GNUTLS_ECC_CURVE_SECP256R1), 0),
                        error)
      || !sign_certificate (certificate, key, error)
      || !check_status (gnutls_x509_privkey_export_pkcs8 (key, GNUTLS_X509_FMT_PEM, NULL, GNUTLS_PKCS_PLAIN,
                                                          key_pem, &key_size),
                        error)
      || !check_status (
          gnutls_x509_crt_export (certificate, GNUTLS_X509_FMT_PEM, certificate_pem, &certificate_size),
          error))
    return FALSE;

  pem = g_strconcat (certificate_pem, key_pem, NULL);
  return kassa_secret_save (path, pem, error);
}

GTlsCertificate *
kassa_certificate_load_own (const char *directory, GError **error)
{
  g_autofree char *path = g_build_filename (directory, "tls.pem", NULL);

  if (!g_file_test (path, G_FILE_TEST_EXISTS) && !create_certificate (path, error))
    return NULL;
  return g_tls_certificate_new_from_files (path, path, error);
}

char *
kassa_certificate_dup_fingerprint (GTlsCertificate *certificate)
{
  g_autoptr (GByteArray) der = NULL;

  g_object_get (certificate, "certificate", &der, NULL);
  return g_compute_checksum_for_data (G_CHECKSUM_SHA256, der->data, der->len);
}
