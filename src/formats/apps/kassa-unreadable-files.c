#include "formats/apps/kassa-unreadable-files.h"

#include "formats/apps/kassa-app-readers.h"
#include "formats/common/kassa-archive.h"
#include "formats/common/kassa-xml.h"
#include "model/kassa-error.h"

#include <glib/gi18n.h>

/* Files that Kassa detects only to name the export that it can read. */

#define ENTROPY_SAMPLE_BYTES 256
/* So many random bytes have 162 distinct values on average, with a standard deviation of 5. */
#define MIN_DISTINCT_RANDOM_BYTES 142
#define MIN_ENCRYPTED_PAGE_BYTES 1024
#define BYTES(literal) { (literal), sizeof (literal) - 1 }

typedef struct
{
  const char *data;
  gsize size;
} Pattern;

/* A file matches by `prefix`, and `infix` anywhere after it; or by an XML element; or by an SQLite table. */
typedef struct
{
  const char *app_name; /* NULL if `advice` is the whole message */
  const char *advice;
  Pattern prefix, infix;
  const char *element, *table;
} Signature;

static const char export_qif[] = N_ ("Export the accounts as QIF there, and import those files.");
static const char export_csv[] = N_ ("Export the transactions as CSV there, and import that file.");
static const char encrypted_database[] = N_ (
    "The file seems to be an encrypted database, which Kassa cannot read. If it is Money Manager Ex’s .emb, use Save Database As there to save an .mmb file, and import that.");
static const char encrypted_with_gpg[] = N_ (
    "The file is encrypted with GnuPG, which Kassa cannot read. If it is KMyMoney’s, use Save As there without encryption, and import that file.");

static const Signature signatures[] = {
  { "Quicken", export_qif, BYTES ("\xac\x9e\xbd\x8f") },
  { "Quicken", export_qif, BYTES ("\xd0\xcf\x11\xe0"), BYTES (".\0Q\0D\0F\0\0") },
  { "Quicken", export_csv, .table = "ZCASHFLOWTRANSACTIONENTRY" },
  { "Microsoft Money", export_qif, BYTES ("\0\1\0\0MSISAM Database") },
  { "Moneydance", export_qif, BYTES ("PK\3\4"), BYTES ("/tiksync/") },
  { "Moneydance", export_qif, .element = "moneydance" },
  { "Banktivity", export_qif, .table = "ZLINEITEM" },
  { "MoneyWiz", export_csv, .table = "ZSYNCOBJECT" },
  { "Skrooge", N_ ("Export it as a KMyMoney file there, and import that."), .table = "suboperation" },
  { "Skrooge", N_ ("Export it as a KMyMoney file there, and import that."), BYTES ("SKROOGE_ENCRYPT") },
  { "Grisbi", export_qif, .element = "Grisbi" },
  { "Grisbi", export_qif, BYTES ("Grisbi encrypt") },
  { "Eqonomize!", export_qif, .element = "EqonomizeDoc" },
  { "jGnash", export_csv, .element = "jgnash.engine.Config" },
  { "KMyMoney SQLite", N_ ("Use Save As there to save it as XML, and import that file."),
    .table = "kmmFileInfo" },
  { NULL, encrypted_with_gpg, BYTES ("-----BEGIN PGP MESSAGE-----") },
  /* OpenPGP packets with a session key for an RSA-2048, RSA-3072, RSA-4096 or Curve25519 key. */
  { NULL, encrypted_with_gpg, BYTES ("\x85\x01\x0c\x03") },
  { NULL, encrypted_with_gpg, BYTES ("\x85\x01\x8c\x03") },
  { NULL, encrypted_with_gpg, BYTES ("\x85\x02\x0c\x03") },
  { NULL, encrypted_with_gpg, BYTES ("\x84\x5e\x03") },
};

static gboolean
matches_signature (GBytes *bytes, const Signature *signature)
{
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);
  const Pattern *prefix = &signature->prefix, *infix = &signature->infix;

  if (signature->element)
    return kassa_xml_starts_with (bytes, signature->element);
  return prefix->data && size >= prefix->size && memcmp (data, prefix->data, prefix->size) == 0
         && (!infix->data || memmem (data, size, infix->data, infix->size));
}

/* An encrypted SQLite file has no signature, only whole pages of random bytes. */
static gboolean
is_encrypted_database (GBytes *bytes)
{
  gsize size;
  const guint8 *data = g_bytes_get_data (bytes, &size);
  gboolean seen[G_MAXUINT8 + 1] = { 0 };
  guint distinct_count = 0;

  if (size == 0 || size % MIN_ENCRYPTED_PAGE_BYTES != 0 || kassa_archive_recognise (bytes))
    return FALSE;
  for (guint i = 0; i < ENTROPY_SAMPLE_BYTES; i++)
    {
      distinct_count += !seen[data[i]];
      seen[data[i]] = TRUE;
    }
  return distinct_count >= MIN_DISTINCT_RANDOM_BYTES;
}

static const Signature *
find_signature (GBytes *bytes)
{
  static const Signature encrypted = { NULL, encrypted_database };

  for (guint i = 0; i < G_N_ELEMENTS (signatures); i++)
    if (matches_signature (bytes, &signatures[i]))
      return &signatures[i];
  return is_encrypted_database (bytes) ? &encrypted : NULL;
}

static gboolean
fail_with_advice (const Signature *signature, GError **error)
{
  if (!signature->app_name)
    return kassa_fail (error, KASSA_ERROR_INVALID, "%s", _ (signature->advice));
  /* Translators: the first %s is an app's name, and the second a sentence that says what to export. */
  return kassa_fail (error, KASSA_ERROR_INVALID, _ ("This is a file of %s, which Kassa cannot read. %s"),
                     signature->app_name, _ (signature->advice));
}

gboolean
kassa_unreadable_database_fail (KassaSqlSource *source, GError **error)
{
  for (guint i = 0; i < G_N_ELEMENTS (signatures); i++)
    if (signatures[i].table && kassa_sql_source_has_table (source, signatures[i].table))
      return fail_with_advice (&signatures[i], error);
  if (kassa_sql_source_has_table (source, "queue_items"))
    return kassa_fail (error, KASSA_ERROR_INVALID,
                       _ ("The file is not a bank statement but a book or backup of Kassa; open it instead"));
  return kassa_fail (
      error, KASSA_ERROR_INVALID,
      _ ("The file is an SQLite database of an app that Kassa does not know. Export QIF, OFX or CSV there, and import that."));
}

static gboolean
detect_format (GBytes *bytes)
{
  return find_signature (bytes) != NULL;
}

static gboolean
refuse_file (GBytes *bytes, KassaStatement *statement, GCancellable *cancellable, GError **error)
{
  return fail_with_advice (find_signature (bytes), error);
}

const KassaReader kassa_unreadable_file_reader = { .detect_bytes = detect_format, .read_bytes = refuse_file };
