#include "cli/variants/kassa-cli-variant.h"
#include "model/kassa-error.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <unistd.h>

const KassaCommand *const kassa_cli_variant_command_lists[] = { NULL };

void
kassa_cli_variant_init (void)
{
}

gboolean
kassa_cli_variant_ensure_full (char **arguments, GError **error)
{
  g_autofree char *own_path = g_file_read_link ("/proc/self/exe", error);

  if (!own_path)
    return FALSE;

  g_autofree char *directory = g_path_get_dirname (own_path);
  g_autofree char *path = g_build_filename (directory, "kassa-cli-full", NULL);

  execv (path, arguments);

  const char *reason = g_strerror (errno);
  return kassa_fail (error, KASSA_ERROR_NOT_FOUND, _ ("Cannot run “%s”: %s"), path, reason);
}

void
kassa_cli_variant_print_hints (const GError *error)
{
}
