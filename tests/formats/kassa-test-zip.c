#include "kassa-test-zip.h"

#include <archive.h>
#include <archive_entry.h>

#define MARKER "==> "

static la_ssize_t
append_output (struct archive *archive, void *output, const void *data, size_t size)
{
  g_byte_array_append (output, data, size);
  return size;
}

static void
write_member (struct archive *archive, const char *listing)
{
  gsize name_length = strcspn (listing, "\n");
  g_autofree char *name = g_strndup (listing, name_length);
  const char *content = listing + name_length + (listing[name_length] != '\0');
  struct archive_entry *entry = archive_entry_new ();

  archive_entry_set_pathname (entry, *name != '\0' ? name : "unnamed");
  archive_entry_set_filetype (entry, AE_IFREG);
  archive_entry_set_size (entry, strlen (content));
  if (archive_write_header (archive, entry) == ARCHIVE_OK)
    archive_write_data (archive, content, strlen (content));
  archive_entry_free (entry);
}

GBytes *
pack_listed_members (GBytes *bytes)
{
  const char *start = g_bytes_get_region (bytes, 1, 0, strlen (MARKER));

  if (!start || memcmp (start, MARKER, strlen (MARKER)) != 0)
    return g_bytes_ref (bytes);

  g_autofree char *text = g_strndup (start + strlen (MARKER), g_bytes_get_size (bytes) - strlen (MARKER));
  g_auto (GStrv) listings = g_strsplit (text, "\n" MARKER, -1);
  GByteArray *output = g_byte_array_new ();
  struct archive *archive = archive_write_new ();

  archive_write_set_format_zip (archive);
  archive_write_set_options (archive, "zip:compression=store");
  archive_write_set_bytes_per_block (archive, 0);
  archive_write_open (archive, output, NULL, append_output, NULL);
  for (GStrv listing = listings; *listing; listing++)
    write_member (archive, *listing);
  archive_write_free (archive);
  return g_byte_array_free_to_bytes (output);
}
