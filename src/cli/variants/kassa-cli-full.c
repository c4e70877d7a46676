#include "cli/kassa-password.h"
#include "cli/variants/kassa-cli-variant.h"
#include "sync/kassa-session.h"
#include "sync/kassa-sync-error.h"

#include <glib/gi18n.h>
#include <unistd.h>

const KassaCommand *const kassa_cli_variant_command_lists[] = {
  kassa_import_commands,
  kassa_feed_commands,
  kassa_receipt_commands,
  kassa_login_commands,
  kassa_sharing_commands,
  kassa_sync_commands,
  NULL,
};

void
kassa_cli_variant_init (void)
{
  kassa_session_set_password_func (kassa_password_ask);
}

gboolean
kassa_cli_variant_ensure_full (char **arguments, GError **error)
{
  return TRUE;
}

void
kassa_cli_variant_print_hints (const GError *error)
{
  if (g_error_matches (error, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_CERTIFICATE))
    kassa_cli_warn (
        _ ("If the server made its own certificate, sign in with the --fingerprint that it prints"));
  if (g_error_matches (error, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_SIGN_IN) && !g_getenv ("KASSA_PASSWORD")
      && !isatty (STDIN_FILENO))
    kassa_cli_warn (_ ("The password comes from a terminal or from KASSA_PASSWORD"));
}
