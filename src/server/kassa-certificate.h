#pragma once

#include <gio/gio.h>

/* The directory's self-signed certificate, made on first use. */
GTlsCertificate *kassa_certificate_load_own (const char *directory, GError **error);
/* The SHA-256 of the DER form, in lower-case hexadecimal. */
char *kassa_certificate_dup_fingerprint (GTlsCertificate *certificate);
