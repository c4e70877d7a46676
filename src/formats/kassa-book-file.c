#include "formats/kassa-book-file.h"

#include "model/kassa-application-id.h"
#include "model/kassa-error.h"

#include <glib/gi18n.h>

/* The start of an SQLite file. Integers are big-endian. */
typedef struct
{
  char signature[40];
  guint32 schema_cookie;
  char unused[24];
  guint32 application_id;
} SqliteHeader;

gboolean
kassa_file_is_book (GFile *file)
{
  static const char signature[] = "SQLite format 3";
  SqliteHeader header = { 0 };

  /* Reading from a pipe would consume its bytes. */
  if (g_file_query_file_type (file, G_FILE_QUERY_INFO_NONE, NULL) != G_FILE_TYPE_REGULAR)
    return FALSE;

  g_autoptr (GFileInputStream) stream = g_file_read (file, NULL, NULL);
  if (!stream || !g_input_stream_read_all (G_INPUT_STREAM (stream), &header, sizeof header, NULL, NULL, NULL)
      || memcmp (header.signature, signature, sizeof signature) != 0)
    return FALSE;

  /* Until its first checkpoint, a new book has its schema and its application ID only in the WAL file. */
  guint32 application_id = GUINT32_FROM_BE (header.application_id);
  return application_id == KASSA_BOOK_APPLICATION_ID || application_id == KASSA_BACKUP_APPLICATION_ID
         || header.schema_cookie == 0;
}

gboolean
kassa_file_check_overwrite (GFile *file, GError **error)
{
  g_autofree char *name = g_file_get_parse_name (file);

  return !kassa_file_is_book (file)
         || kassa_fail (error, KASSA_ERROR_EXISTS,
                        _ ("“%s” is a book or a backup, which is never overwritten"), name);
}
