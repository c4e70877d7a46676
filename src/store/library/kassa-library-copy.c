#include "store/library/kassa-library-copy.h"

#include "store/library/kassa-backups.h"
#include "store/library/kassa-library.h"

gboolean
kassa_library_needs_copy (const char *path)
{
  return kassa_path_is_from_portal (path);
}

static gboolean
write_file (const char *path, GMappedFile *file, GError **error)
{
  return g_file_set_contents_full (path, g_mapped_file_get_contents (file), g_mapped_file_get_length (file),
                                   G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0600, error);
}

static void
add_to_checksum (GChecksum *checksum, GMappedFile *file)
{
  if (file)
    g_checksum_update (checksum, (const guchar *) g_mapped_file_get_contents (file),
                       g_mapped_file_get_length (file));
}

KassaBook *
kassa_library_open_copy (const char *path, GError **error)
{
  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, error);
  g_autofree char *wal_path = g_strconcat (path, "-wal", NULL);
  /* The portal shows it only if the whole directory was chosen. */
  g_autoptr (GMappedFile) wal = g_mapped_file_new (wal_path, FALSE, NULL);
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);

  if (!file)
    return NULL;
  add_to_checksum (checksum, file);
  add_to_checksum (checksum, wal);

  const char *digest = g_checksum_get_string (checksum);
  g_autofree char *sibling = kassa_library_new_path ();
  g_autofree char *directory = g_path_get_dirname (sibling);
  g_autofree char *copy = g_strdup_printf ("%s/%.32s%s", directory, digest, strrchr (sibling, '.'));
  g_autofree char *wal_copy = g_strconcat (copy, "-wal", NULL);

  if (g_file_test (copy, G_FILE_TEST_EXISTS))
    return kassa_book_open (copy, error);
  if ((wal && !write_file (wal_copy, wal, error)) || !write_file (copy, file, error))
    return NULL;

  g_autoptr (GError) refusal = NULL;
  KassaBook *book = kassa_book_open (copy, &refusal);
  if (book)
    return book;

  /* People know the file by its own name. */
  g_autoptr (GString) message = g_string_new (refusal->message);
  g_autofree char *copy_name = g_filename_display_name (copy);
  g_autofree char *name = g_filename_display_basename (path);

  g_string_replace (message, copy_name, name, 1);
  g_set_error_literal (error, refusal->domain, refusal->code, message->str);
  kassa_book_remove_files (copy);
  return NULL;
}
