#include "formats/common/kassa-archive.h"

#include "model/kassa-error.h"

#include <archive.h>
#include <archive_entry.h>
#include <glib/gi18n.h>

#define MAX_UNPACKED_BYTES ((gint64) KASSA_MAX_UNPACKED_MIB * 1024 * 1024)
#define BLOCK_BYTES (64 * 1024)

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Archive, archive_read_free)

static gboolean
starts_with (GBytes *bytes, const char *signature)
{
  const char *start = g_bytes_get_region (bytes, 1, 0, strlen (signature));

  return start && memcmp (start, signature, strlen (signature)) == 0;
}

static gboolean
is_zip (GBytes *bytes)
{
  return starts_with (bytes, "PK\3\4") || starts_with (bytes, "PK\5\6");
}

gboolean
kassa_archive_recognise (GBytes *bytes)
{
  return is_zip (bytes) || starts_with (bytes, "\x1f\x8b\x08");
}

static void
member_clear (gpointer data)
{
  KassaArchiveMember *member = data;

  g_free (member->name);
  g_bytes_unref (member->bytes);
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return g_strcmp0 (((const KassaArchiveMember *) a)->name, ((const KassaArchiveMember *) b)->name);
}

static gboolean
fail_corrupt (Archive *archive, GError **error)
{
  const char *cause = archive_error_string (archive);
  g_autofree char *valid = g_utf8_make_valid (cause ? cause : _ ("its content is incomplete"), -1);

  return kassa_fail (error, KASSA_ERROR_INVALID, _ ("The archive is damaged or cut off: %s"),
                     g_strstrip (valid));
}

static gboolean
check_capacity (gint64 size, gint64 unpacked_bytes, GError **error)
{
  return size <= MAX_UNPACKED_BYTES - unpacked_bytes
         || kassa_fail (error, KASSA_ERROR_LIMIT,
                        _ ("The archive is too large when unpacked; the limit is %d MiB"),
                        KASSA_MAX_UNPACKED_MIB);
}

static GBytes *
read_content (Archive *archive, gint64 *unpacked_bytes, GCancellable *cancellable, GError **error)
{
  g_autoptr (GByteArray) content = g_byte_array_new ();
  guint8 block[BLOCK_BYTES];

  for (la_ssize_t size; (size = archive_read_data (archive, block, sizeof block)) != 0;
       *unpacked_bytes += size)
    {
      if (!(size > 0 ? check_capacity (size, *unpacked_bytes, error) : fail_corrupt (archive, error))
          || g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;
      g_byte_array_append (content, block, size);
    }
  return g_byte_array_free_to_bytes (g_steal_pointer (&content));
}

static gboolean
read_members (Archive *archive, GArray *members, gint64 *unpacked_bytes, GCancellable *cancellable,
              GError **error)
{
  struct archive_entry *entry;

  for (int count = 1, status; (status = archive_read_next_header (archive, &entry)) != ARCHIVE_EOF; count++)
    {
      /* A warning is about the name, which may be in any encoding. */
      if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
        return fail_corrupt (archive, error);
      if (count > KASSA_MAX_ARCHIVE_FILES)
        return kassa_fail (error, KASSA_ERROR_LIMIT, _ ("The archive has too many files; the limit is %d"),
                           KASSA_MAX_ARCHIVE_FILES);
      if (archive_entry_is_encrypted (entry))
        return kassa_fail (error, KASSA_ERROR_INVALID, _ ("The archive has a password; unpack it first"));

      const char *path = archive_entry_pathname (entry) ? archive_entry_pathname (entry) : "?";
      const char *slash = strrchr (path, '/');
      if (archive_entry_filetype (entry) != AE_IFREG || *(slash ? slash + 1 : path) == '.')
        continue;
      if (!check_capacity (archive_entry_size (entry), *unpacked_bytes, error))
        return FALSE;

      KassaArchiveMember member = { .bytes = read_content (archive, unpacked_bytes, cancellable, error) };
      if (!member.bytes)
        return FALSE;
      if (archive_format (archive) != ARCHIVE_FORMAT_RAW)
        member.name = g_utf8_make_valid (path, -1);
      g_array_append_val (members, member);
    }
  return TRUE;
}

GArray *
kassa_archive_unpack_counted (GBytes *bytes, gint64 *unpacked_bytes, GCancellable *cancellable,
                              GError **error)
{
  g_autoptr (Archive) archive = archive_read_new ();
  g_autoptr (GArray) members = g_array_new (FALSE, FALSE, sizeof (KassaArchiveMember));

  g_array_set_clear_func (members, member_clear);
  /* Only a zip's directory, at its end, shows that no file is missing. */
  if (is_zip (bytes))
    archive_read_support_format_zip_seekable (archive);
  else
    {
      archive_read_support_filter_gzip (archive);
      archive_read_support_format_raw (archive);
    }
  if (archive_read_open_memory (archive, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes))
      != ARCHIVE_OK)
    {
      fail_corrupt (archive, error);
      return NULL;
    }
  if (!read_members (archive, members, unpacked_bytes, cancellable, error))
    return NULL;
  g_array_sort (members, compare_names);
  return g_steal_pointer (&members);
}

GArray *
kassa_archive_unpack (GBytes *bytes, GCancellable *cancellable, GError **error)
{
  return kassa_archive_unpack_counted (bytes, &(gint64){ 0 }, cancellable, error);
}

GBytes *
kassa_archive_find_member (GArray *members, const char *name)
{
  for (guint i = 0; i < members->len; i++)
    {
      const KassaArchiveMember *member = &g_array_index (members, KassaArchiveMember, i);

      if (member->name && g_ascii_strcasecmp (member->name, name) == 0)
        return member->bytes;
    }
  return NULL;
}

int
kassa_archive_find_name (GBytes *bytes, const char *const *names)
{
  g_autoptr (Archive) archive = archive_read_new ();
  struct archive_entry *entry;
  int index = -1;

  archive_read_support_format_zip_seekable (archive);
  if (!is_zip (bytes)
      || archive_read_open_memory (archive, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes))
             != ARCHIVE_OK)
    return -1;
  for (int count = 0; count < KASSA_MAX_ARCHIVE_FILES && index != 0; count++)
    {
      int status = archive_read_next_header (archive, &entry);

      if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
        break;

      const char *path = archive_entry_pathname (entry);
      for (int i = 0; path && names[i] && i != index; i++)
        if (g_ascii_strcasecmp (path, names[i]) == 0)
          {
            index = i;
            break;
          }
    }
  return index;
}
