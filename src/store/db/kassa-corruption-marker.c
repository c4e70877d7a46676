#include "store/db/kassa-corruption-marker.h"

#include "model/kassa-error.h"

#include <glib/gstdio.h>
#include <stdint.h>

static char *
describe_file (const char *path)
{
  GStatBuf file = { 0 };

  g_stat (path, &file);
  return g_strdup_printf ("%ju %jd %jd.%ld\n", (uintmax_t) file.st_ino, (intmax_t) file.st_size,
                          (intmax_t) file.st_mtim.tv_sec, file.st_mtim.tv_nsec);
}

void
kassa_corruption_marker_write (const char *path)
{
  g_autofree char *note = g_strconcat (path, KASSA_CORRUPTION_MARKER_SUFFIX, NULL);
  g_autofree char *description = describe_file (path);

  g_file_set_contents (note, description, -1, NULL);
}

gboolean
kassa_corruption_marker_exists (const char *path)
{
  g_autofree char *note = g_strconcat (path, KASSA_CORRUPTION_MARKER_SUFFIX, NULL);
  g_autofree char *marker_text = NULL;

  if (!g_file_get_contents (note, &marker_text, NULL, NULL))
    return FALSE;

  g_autofree char *description = describe_file (path);
  return g_str_equal (marker_text, description);
}

gboolean
kassa_error_is_corruption (const GError *error)
{
  return g_error_matches (error, KASSA_ERROR, KASSA_ERROR_CORRUPT)
         || g_error_matches (error, KASSA_ERROR, KASSA_ERROR_NOT_A_BOOK);
}
