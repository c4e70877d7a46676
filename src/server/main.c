#include "config.h"

#include <locale.h>
#include <sodium.h>

#include "server/kassa-admin.h"

#define MAX_TOKEN_LIFETIME (7 * 24 * 3600)

static const char summary[] =
    "Keeps shared Kassa books in sync. Without a command, it serves them.\n"
    "\n"
    "Commands:\n"
    "  users                 List the accounts: address, ID, first day, books\n"
    "  usage                 List the accounts: address, bytes used, quota, rights\n"
    "  allow-books EMAIL     Let the account create books\n"
    "  deny-books EMAIL      Stop the account from creating books\n"
    "  disable-user EMAIL    Lock the account out\n"
    "  enable-user EMAIL     Let the account sign in again\n"
    "  delete-user EMAIL     Delete the account and the books that it owns\n"
    "  account-quota MB      Limit what the books of each account may store\n"
    "  server-quota MB       Limit what all books together may store\n"
    "  delete-receipts       Delete the server's copies of all receipts\n"
    "  confirm-members       Accept the members of a restored backup as they are\n"
    "  reset-password EMAIL  Set the password to $KASSA_PASSWORD, or print a new one\n"
    "  backup FILE           Save all accounts and books\n"
    "  restore FILE          Replace all accounts and books with a backup's\n"
    "  migrate               Install or update the SQL, also on a Supabase project";

static void
options_clear (KassaOptions *options)
{
  g_free (options->data);
  g_free (options->database);
  g_free (options->listen);
  g_free (options->tls_cert);
  g_free (options->tls_key);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (KassaOptions, options_clear)

static gboolean
check_options (const KassaOptions *options, gboolean serves, GError **error)
{
  const char *message = NULL;

  if (options->data == NULL && (serves || options->database == NULL))
    message = "Name the server's folder with --data DIR";
  else if ((options->tls_cert == NULL) != (options->tls_key == NULL))
    message = "--tls-cert and --tls-key go together";
  else if (options->no_tls && (options->tls || options->tls_cert != NULL))
    message = "--no-tls contradicts the other TLS options";
  else if (options->token_lifetime < 1 || options->token_lifetime > MAX_TOKEN_LIFETIME)
    message = "--token-lifetime must be between one second and one week";
  if (message != NULL)
    g_set_error_literal (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, message);
  return message == NULL;
}

static gboolean
run_command_line (int argc, char **argv, GError **error)
{
  g_auto (KassaOptions) options = { .token_lifetime = 3600 };
  g_auto (GStrv) words = NULL;
  gboolean version = FALSE;
  const GOptionEntry entries[] = {
    { "data", 0, 0, G_OPTION_ARG_FILENAME, &options.data, "The server's folder", "DIR" },
    { "listen", 0, 0, G_OPTION_ARG_STRING, &options.listen,
      "Where to listen (127.0.0.1:" G_STRINGIFY (KASSA_DEFAULT_PORT) "); port 0 picks a free one",
      "HOST:PORT" },
    { "database", 0, 0, G_OPTION_ARG_STRING, &options.database,
      "Use this PostgreSQL instead of a private one", "URL" },
    { "open-signup", 0, 0, G_OPTION_ARG_NONE, &options.open_signup, "Let anyone make an account", NULL },
    { "tls", 0, 0, G_OPTION_ARG_NONE, &options.tls,
      "Use a self-made certificate, as is the default beyond loopback", NULL },
    { "tls-cert", 0, 0, G_OPTION_ARG_FILENAME, &options.tls_cert, "Use this PEM certificate chain", "FILE" },
    { "tls-key", 0, 0, G_OPTION_ARG_FILENAME, &options.tls_key, "The certificate's private key", "FILE" },
    { "no-tls", 0, 0, G_OPTION_ARG_NONE, &options.no_tls, "Serve plain HTTP to a proxy that adds TLS", NULL },
    { "token-lifetime", 0, 0, G_OPTION_ARG_INT, &options.token_lifetime,
      "How long an access token lasts (3600)", "SECONDS" },
    { "version", 0, 0, G_OPTION_ARG_NONE, &version, "Print the version", NULL },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &words, NULL, "[COMMAND]" },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);

  g_option_context_set_summary (context, summary);
  g_option_context_add_main_entries (context, entries, NULL);
  if (!g_option_context_parse (context, &argc, &argv, error))
    return FALSE;
  if (version)
    {
      g_print ("kassa-server " PACKAGE_VERSION "\n");
      return TRUE;
    }
  if (!check_options (&options, words == NULL, error))
    return FALSE;
  return words != NULL ? kassa_admin_run (&options, (const char *const *) words, error)
                       : kassa_serve (&options, error);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  setlocale (LC_ALL, "");
  if (sodium_init () < 0)
    g_error ("libsodium cannot start");
  if (run_command_line (argc, argv, &error))
    return EXIT_SUCCESS;
  g_printerr ("kassa-server: %s\n", error->message);
  return EXIT_FAILURE;
}
